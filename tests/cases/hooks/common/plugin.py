import pytest

import probe


@pytest.fixture(name="of_plugin")
def _of_plugin():
    return probe.visit("fixture of a plugin")
