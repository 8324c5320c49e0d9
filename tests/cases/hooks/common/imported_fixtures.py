import pytest

import probe


@pytest.fixture
def imported():
    yield probe.visit("imported fixture")
