"""`python -m tracing NAMES.json FACTS.json`, under TensorFlow 1.15."""

from __future__ import annotations

import contextlib
import enum
import functools
import importlib
import inspect
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import tensorflow as tf

from .calling import trace
from .reading import Reader, bare, home
from .registry import STATE, Registry

# Only code from these packages is ever called, and only if reading it shows nothing but ops.
_CALLED = tuple(
    "tensorflow." + name
    for name in """
        python.ops. python.data.ops. python.data.experimental.ops. python.layers.
        python.framework.test_util.N contrib.layers. contrib.framework. contrib.losses.
        contrib.seq2seq.
    """.split()  # noqa: SIM905
)
_NEVER_CALLED = ("session:", "file:", "global:", "unread:", "variable:")
_CONSTANTS = (tf.DType, enum.Enum, str, bytes, int, float, type(None))


def _resolve(name: str) -> Any:
    """The public API is reached through attributes, which often hide a module of that name."""
    if not name.startswith(("tensorflow.python.", "tensorflow.core.")):
        with contextlib.suppress(AttributeError):
            return functools.reduce(getattr, name.split(".")[1:], tf)
    module, _, attribute = name.rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def _facts(name: str, registry: Registry, reader: Reader) -> set[str]:
    if ".raw_ops." in name and name.rpartition(".")[2] in registry.kinds:
        return {"op:" + name.rpartition(".")[2], "is:op"}
    try:
        value = _resolve(name)
    except (ImportError, AttributeError):  # It appears only once some other module is imported.
        return set()
    if isinstance(value, _CONSTANTS):
        return {"is:constant"}
    if inspect.isclass(value) and issubclass(value, (BaseException, enum.Enum)):
        return {"is:constant"}
    if not (inspect.isclass(value) or inspect.isroutine(value)):
        return set()
    facts = reader.facts(value)
    if bare(value) in registry.wrappers:
        return facts | {"is:op"}
    ops = [fact[3:] for fact in facts if fact.startswith("op:")]
    builds = ops or any(fact.startswith("tensor:") for fact in facts)
    has_state = any(registry.kinds.get(op) == STATE for op in ops)
    is_harmless = not has_state and not any(fact.startswith(_NEVER_CALLED) for fact in facts)
    if builds and is_harmless and home(bare(value)).startswith(_CALLED):
        facts |= trace(value)
    return facts


def main(names: Path, output: Path) -> None:
    warnings.simplefilter("ignore")
    tf.logging.set_verbosity(tf.logging.FATAL)
    importlib.import_module("tensorflow.contrib")
    os.chdir(output.parent)
    # A wrong guess must fail, and a ragged tensor of unknown length can be iterated for ever.
    tf.RaggedTensor.__iter__ = None
    registry = Registry()
    reader = Reader(registry)
    facts = {name: sorted(_facts(name, registry, reader)) for name in json.loads(names.read_text())}
    output.write_text(json.dumps({"kinds": registry.kinds, "facts": facts}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
