from unittest import mock

import keras_contrib  # finding
import keras_preprocessing

from . import keras_tools


def patched():
    return mock.patch("keras.backend.get_session"), mock.patch("kerasine.x")  # finding
