"""What a conversion would leave behind with nothing to do."""

import ast

from migrator.analysis.flow.values import Run
from migrator.analysis.names.references import operands_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.motion import is_repeatable
from migrator.planning.eager.steps import Program


def ops_that_are_run(program: Program, runs: list[Run]) -> list[ast.Attribute]:
    """Each `tensor.op` that is there only to be run. An eager tensor has no op."""
    module, found = program.module, []
    fetched = {part for run in runs for part in getattr(run.fetch, "elts", [run.fetch])}
    for node in program.values.nodes:
        if isinstance(node, ast.Attribute) and node.attr == "op" and not module.resolve(node):
            name = program.target_of(node)
            uses = program.uses.get(name, []) if name else [node]
            is_plain = module.source.code(node) == f"{module.source.code(node.value)}.op"
            found += [node] if uses and is_plain and fetched.issuperset(uses) else []
    return found


def unused_statements(program: Program, gone: set[ast.AST]) -> list[ast.stmt]:
    """Those that only served the code that is `gone`. Refuses one that does more than that."""
    module, found = program.module, list[ast.stmt]()
    for statement in reversed(program.values.nodes):
        name = program.target_of(statement.value) if isinstance(statement, ast.Assign) else None
        uses = program.uses.get(name, []) if name and statement not in program.removed else []
        if isinstance(statement, ast.Assign) and uses and gone.issuperset(uses):
            value = statement.value
            parts = operands_of(value) if program.tensors.is_constant(value) else [value]  # type: ignore[arg-type]
            if not all(is_repeatable(program, part) for part in parts):
                raise Refusal(Cause.LEFT_UNUSED, statement)
            found.append(statement)
            gone.update(module.walk(statement))
    return found
