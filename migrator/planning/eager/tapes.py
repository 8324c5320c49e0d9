"""Reads each `tf.gradients`, and finds the statements that a tape must record for it."""

import ast
from dataclasses import dataclass

from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Program
from migrator.syntax.calls import bind
from migrator.syntax.statements import owns_lines
from migrator.tables.effects import Effect


@dataclass(eq=False)
class Tape:
    call: ast.Call
    target: ast.expr
    sources: ast.expr
    watched: list[ast.Name]  # The sources that a tape does not watch by itself.
    recorded: list[ast.stmt]  # They end right before the statement of `call`.


def read_tapes(program: Program) -> list[Tape]:
    calls = [c for c in program.values.calls if program.values.tensorflow_name(c) == "gradients"]
    return [_read_tape(program, call) for call in calls]


def _read_tape(program: Program, call: ast.Call) -> Tape:
    module = program.module
    arguments, statement = bind(call, ("ys", "xs")), program.statement_of(call)
    if arguments is None or len(arguments) != 2:
        raise Refusal(Cause.GRADIENT, call)
    if program.context(call) != program.context(statement) or not isinstance(statement, ast.Assign):
        raise Refusal(Cause.GRADIENT, call)
    sources = arguments["xs"]
    names = sources.elts if isinstance(sources, ast.List | ast.Tuple) else [sources]
    bindings = [program.binding_of(name) for name in names]
    for binding in bindings:
        value = module.assigned_value(binding) if binding else None
        if not (isinstance(value, ast.Call) and program.values.tensorflow_name(value)):
            raise Refusal(Cause.GRADIENT, call)

    block = module.flow.block_of(statement)
    end = block.index(statement)
    dependents = dependents_of(program, [binding for binding in bindings if binding])
    dependents = {s for s in dependents if s.lineno < statement.lineno}
    if not dependents <= set(block):
        raise Refusal(Cause.GRADIENT, call)
    recorded = block[min(map(block.index, dependents), default=end) : end]
    for member in [*recorded, statement]:
        runs = any(
            isinstance(n, ast.Call) and program.values.run_of(n) for n in module.walk(member)
        )
        makes_source = any(
            node in bindings or node in program.opaque for node in module.walk(member)
        )
        plain = isinstance(member, ast.Assign) and owns_lines(module.source, member)
        if runs or makes_source or not plain or member in program.removed:
            raise Refusal(Cause.GRADIENT, member)
    calls = [
        n for member in [*recorded, call] for n in module.walk(member) if isinstance(n, ast.Call)
    ]
    if any(program.values.effect(each.func) & Effect.CONTROL for each in calls):
        program.doubt(Cause.GRADIENT_THROUGH_CONTROL, call)
    program.merge([*recorded, statement])
    program.understood.add(call.func)
    watched = [n for n in names if isinstance(n, ast.Name) and not _is_trainable(program, n)]
    return Tape(call, arguments["ys"], sources, watched, recorded)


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
