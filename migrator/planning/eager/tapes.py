"""Reads each `tf.gradients`, and finds the statements that a tape must record for it."""

import ast
from itertools import pairwise

from msgspec import Struct

from migrator.analysis.names.flow import end_of, start_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Program
from migrator.syntax.calls import bind
from migrator.syntax.statements import owns_lines

_LISTS = (ast.List, ast.Tuple, ast.ListComp)


class Tape(Struct, eq=False):
    call: ast.Call
    target: ast.expr
    sources: ast.expr
    is_list: bool  # Of sources.
    weights: ast.expr | None  # `grad_ys`.
    watched: list[ast.Name]  # The sources that a tape does not watch by itself.
    recorded: list[ast.stmt]
    is_apart: bool = False  # `recorded` does not end right before the statement of `call`.
    is_persistent: bool = False


def read_tapes(program: Program) -> list[Tape]:
    calls = [c for c in program.values.calls if program.values.tensorflow_name(c) == "gradients"]
    tapes = [_read_tape(program, call) for call in calls]
    for tape, later in pairwise(tapes):
        # They have one name, and one statement cannot be under two of them.
        start = later.recorded[0] if later.recorded else later.call
        if start_of(start) < end_of(tape.call):
            raise Refusal(Cause.GRADIENT, later.call)
    return tapes


def _read_tape(program: Program, call: ast.Call) -> Tape:
    module = program.module
    arguments = bind(call, ("ys", "xs", "grad_ys")) or {}
    if not arguments.keys() >= {"ys", "xs"} or module.function_of(call) is not program.function:
        raise Refusal(Cause.GRADIENT, call)
    sources = arguments["xs"]
    names = _source_names(call, sources)
    bindings = [binding for name in names if (binding := program.binding_of(name))]
    if len(bindings) < len(names):
        raise Refusal(Cause.GRADIENT, call)
    is_list = isinstance(sources, ast.BinOp) or isinstance(module.value_of(sources), _LISTS)
    watched = [name for name in names if not _is_trainable(program, name)]
    tape = Tape(call, arguments["ys"], sources, is_list, arguments.get("grad_ys"), watched, [])
    statement = program.statement_of(call)
    dependents = {s for s in dependents_of(program, [*bindings]) if s.lineno < statement.lineno}
    if not _record_up_to_call(program, tape, dependents, bindings):
        _record_apart(program, tape, dependents, bindings)
    program.understood.add(call.func)
    return tape


def _source_names(call: ast.Call, sources: ast.expr) -> list[ast.Name]:
    match sources:
        case ast.Name():
            return [sources]
        case ast.List(parts) | ast.Tuple(parts):
            return [name for part in parts for name in _source_names(call, part)]
        case ast.BinOp(left, ast.Add(), right):
            return _source_names(call, left) + _source_names(call, right)
    raise Refusal(Cause.GRADIENT, call)


def _record_up_to_call(
    program: Program, tape: Tape, dependents: set[ast.stmt], bindings: list[ast.AST]
) -> bool:
    """Makes one step of the recording and the gradient, which can then be moved to a run."""
    module, statement = program.module, program.statement_of(tape.call)
    block = module.flow.block_of(statement)
    if program.context(tape.call) != program.context(statement) or not dependents <= set(block):
        return False
    end = block.index(statement)
    recorded = block[min(map(block.index, dependents), default=end) : end]
    for member in [*recorded, statement]:
        nodes = module.walk(member)
        runs = any(isinstance(n, ast.Call) and program.values.run_of(n) for n in nodes)
        makes_source = any(node in bindings or node in program.opaque for node in nodes)
        plain = isinstance(member, ast.Assign) and owns_lines(module.source, member)
        if runs or makes_source or not plain or member in program.removed:
            return False
    program.merge([*recorded, statement])
    tape.recorded = recorded
    return True


def _record_apart(
    program: Program, tape: Tape, dependents: set[ast.stmt], bindings: list[ast.AST]
) -> None:
    """Records only what the target needs, wherever that is."""
    module = program.module
    needed = sorted(dependents & program.trace(tape.target).statements, key=start_of)
    if not needed or not is_named(tape.target):
        raise Refusal(Cause.GRADIENT, tape.call)
    block = module.flow.block_of(needed[0])
    if not set(block).issuperset(needed) or max(map(start_of, bindings)) > start_of(needed[0]):
        raise Refusal(Cause.GRADIENT, tape.call)
    tape.recorded = block[block.index(needed[0]) : block.index(needed[-1]) + 1]
    for member in tape.recorded:
        is_plain = owns_lines(module.source, member) and not isinstance(member, ast.With)
        is_before = program.always_precedes(member, tape.call)
        if not (is_plain and is_before) or member in program.removed:
            raise Refusal(Cause.GRADIENT, member)
    program.doubt(Cause.GRADIENT, tape.call)
    tape.is_apart = True
    tape.is_persistent = program.context(tape.call) != program.context(needed[0])


def is_named(target: ast.expr) -> bool:
    """Whether the target is there already, and need not be computed under the tape."""
    parts = target.elts if isinstance(target, ast.List | ast.Tuple) else [target]
    return all(isinstance(part, ast.Name) for part in parts)


def _is_trainable(program: Program, name: ast.Name) -> bool:
    """A tape watches no other variable by itself."""
    made_by = program.module.value_of(name)
    is_frozen = any(word.arg == "trainable" for word in getattr(made_by, "keywords", ()))
    return program.binding_of(name) in program.opaque and not is_frozen


def dependents_of(program: Program, bindings: list[ast.AST]) -> set[ast.stmt]:
    """The statements that compute with these names, directly or not."""
    found: set[ast.stmt] = set()
    while bindings:
        for use in program.uses.get(bindings.pop(), []):
            statement = program.statement_of(use)
            if statement not in found and statement not in program.removed:
                found.add(statement)
                stores = program.module.walk(statement)
                bindings += [n for n in stores if isinstance(getattr(n, "ctx", None), ast.Store)]
    return found
