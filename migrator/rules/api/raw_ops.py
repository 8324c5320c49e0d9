"""Writes a call of a function of two tensors as one of its raw op."""

import ast

from msgspec.structs import replace

from migrator.source.calls import arguments_of, rewrite_call
from migrator.source.edits import Edit, Symbol
from migrator.source.source import Source

PARAMETERS = ("x", "y", "name")


def as_raw_op(source: Source, call: ast.Call, op: str) -> Edit:
    """A raw op takes only keywords."""
    given = zip(arguments_of(source, call), PARAMETERS, strict=False)
    arguments = [replace(each, keyword=each.keyword or name) for each, name in given]
    raw = Symbol("tensorflow", f"raw_ops.{op}", call, same_in_v1=True)
    return rewrite_call(source, call, arguments, [raw])
