"""Decides which devices a job's TensorFlow finds, and how it sets them up."""

from __future__ import annotations

import os
import re
from typing import Any

from tensorflow.python.client import device_lib
from tensorflow.python.framework import config, versions
from tensorflow.python.platform import test

from ...recording.job import Job
from ...recording.records import Gpus
from ..basics.hooks import Function, around

_VISIBLE = "CUDA_VISIBLE_DEVICES"
_NO_CARD = "-1"
_hidden_by_the_test = False


def prepare_environment(job: Job) -> None:
    """Sets what TensorFlow reads when it first looks for devices."""
    if job.device != "gpu":
        _show_only(_NO_CARD)
    else:
        if job.card:
            _show_only(job.card)
        os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
        # Unlike `enable_op_determinism`, this does not fail ops that have no such kernel.
        os.environ["TF_CUDNN_DETERMINISTIC"] = "1"
        if not job.tf32:
            os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
            if hasattr(config, "enable_tensor_float_32_execution"):
                config.enable_tensor_float_32_execution(False)
    if job.device == "xla_cpu" and not versions.VERSION.startswith("1."):
        flags = os.environ.get("TF_XLA_FLAGS", "")
        os.environ["TF_XLA_FLAGS"] = flags + " --tf_xla_enable_xla_devices"


def _show_only(card: str) -> None:
    """A test may hide the card, but not pick another. `os.environ` still shows what it chose."""
    os.environ[_VISIBLE] = card

    def set_variable(original: Function, name: Any, value: Any) -> None:
        global _hidden_by_the_test
        is_about_cards = os.fsdecode(name) == _VISIBLE
        hides = is_about_cards and os.fsdecode(value) in ("", _NO_CARD)
        _hidden_by_the_test |= hides
        original(name, card if is_about_cards and not hides else value)

    def unset_variable(original: Function, name: Any) -> None:
        if os.fsdecode(name) == _VISIBLE:
            os.putenv(name, card)
        else:
            original(name)

    for owner in (os, os.environ):  # Before Python 3.9, `os.environ` has its own two.
        around(owner, "putenv")(set_variable)
        around(owner, "unsetenv")(unset_variable)


def is_lost(job: Job) -> bool:
    """TensorFlow carries on without a card that it cannot open, and runs everything on the CPU."""
    is_needed = job.device != "cpu" and job.action != "probe"
    if not is_needed or (job.device == "gpu" and _hidden_by_the_test):
        return False
    return not config.list_physical_devices(job.device.upper())


def probe() -> Gpus:
    gpus = [device for device in device_lib.list_local_devices() if device.device_type == "GPU"]
    places = [re.match(r"device: (\d+)", gpu.physical_device_desc) for gpu in gpus]
    cards = [int(place[1]) if place else index for index, place in enumerate(places)]
    return Gpus(cards, bool(test.is_built_with_gpu_support()))
