"""Refuses a test whose subject is a call that its conversion would replace."""

import ast

from migrator.analysis.calls.kinds import BUILDS
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.resources import Resource, Resources
from migrator.planning.eager.steps import Origin, Program

# These pass a value on as it is, and so cannot be what a test of another call is about.
_NEUTRAL = ("constant", "convert_to_tensor", "identity", "zeros", "ones")
_SOURCES = ("data.Dataset.range", "data.Dataset.from_tensors", "data.Dataset.from_tensor_slices")


def check_subject(program: Program, resources: Resources) -> None:
    """It is the subject where the test builds nothing else."""
    values = program.values
    nodes = [
        n for n in values.nodes if not isinstance(n, ast.Call) or n.func not in program.understood
    ]
    replaced = [call for call in values.calls if values.tensorflow_name(call) == "placeholder"]
    replaced += (r.initializers[0].call for r in resources.all if _is_prepared(r))
    starts = (word for each in resources.all for word in each.call.keywords)
    has_more = any(word.arg == "initializer" for word in starts) or any(
        _takes_part(program, resources, node) for node in nodes
    )
    if replaced and not has_more and Origin.ASSIGN not in program.origins.values():
        raise Refusal(Cause.REPLACED_SUBJECT, min(replaced, key=lambda call: call.lineno))


def _is_prepared(resource: Resource) -> bool:
    """A variable by its initializer, or an iterator by being started over with nothing new."""
    runs = resource.initializers
    if resource.kind == "iterator":
        return len(runs) > 1 and not any(run.feed for run in runs)
    return resource.kind == "variable" and bool(runs)


def _takes_part(program: Program, resources: Resources, node: ast.AST) -> bool:
    values = program.values
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Compare):
        return program.tensors.are_in(node)
    if not isinstance(node, ast.Call):
        return False
    name = values.tensorflow_name(node)
    if name in _NEUTRAL or values.run_of(node) or values.own_method(node).startswith("assert"):
        return False
    if name in _SOURCES:
        return not any(map(_is_prepared, resources.iterators))
    return program.tensors.are_in(node) or bool(values.effect(node.func) & BUILDS)
