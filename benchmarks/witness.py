"""A pytest plugin that digests, bit for bit, what each test fetches and hands to an assertion.

It shares no code with the checker, whose misses it sorts: a mutant with the same digest as the
undamaged test changed nothing that a checker could see.
"""

import functools
import hashlib
import json
import os
import random
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

REPORT = "WITNESS_REPORT"  # The variable that names the file to write.

_seen: list[bytes] = []
_digests: dict[str, str] = {}


def _note(value: Any) -> None:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            _note(item)
    elif isinstance(value, np.ndarray | np.generic | int | float | str | bytes | None):
        array = np.asarray(value)
        data = repr(array.tolist()).encode() if array.dtype == object else array.tobytes()
        _seen.append(f"{array.dtype}{array.shape}".encode() + data)


def _watch(owner: type, name: str, *, arguments: bool) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def watched(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        _note([name, args[1:] if arguments else result])
        return result

    setattr(owner, name, watched)


def pytest_collection_finish() -> None:
    """Not earlier, since a test file may choose its Keras before TensorFlow is imported."""
    test_util = sys.modules["tensorflow.python.framework.test_util"]
    _watch(sys.modules["tensorflow.python.client.session"].BaseSession, "run", arguments=False)
    _watch(sys.modules["tensorflow.python.framework.ops"].EagerTensor, "numpy", arguments=False)
    for owner in (unittest.TestCase, test_util.TensorFlowTestCase):
        for name in [name for name in vars(owner) if name.startswith("assert")]:
            _watch(owner, name, arguments=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    _seen.clear()
    random.seed(0)
    np.random.seed(0)
    result = yield
    _digests[item.nodeid] = hashlib.sha256(b"\0".join(_seen)).hexdigest()
    Path(os.environ[REPORT]).write_text(json.dumps(_digests), encoding="utf-8")
    return result
