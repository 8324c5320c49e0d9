"""Brings constants into the functions that use them. Project code must get no eager tensor."""

import ast
from collections import Counter
from contextlib import suppress

from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.bindings import start_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.scaffolding import Scaffolding
from migrator.planning.eager.traces.functions import Functions, Traced
from migrator.planning.eager.traces.pieces import Pieces

_LINES_TO_COPY = 3
_READ_VALUES = ("constant_value", "constant_value_as_shape", "get_static_value", "smart_cond")


def take_in_constants(
    pieces: Pieces, scaffolding: Scaffolding, groups: list[Traced], wanted: set[ast.stmt]
) -> tuple[list[Traced], set[ast.stmt]]:
    """Also gives the constants that stay. Those in `wanted` are used outside any function."""
    needs = {g: set(filter(pieces.is_constant, pieces.needed_by_all(g.code))) for g in groups}
    users = Counter(constant for each in needs.values() for constant in each)
    functions, staying = [], set()
    for group in groups:
        is_of_project = GraphCheck.PROJECT_CODE in pieces.checks_in(group.code).values()
        traced, outside = group, set(needs[group])
        for constant in sorted(needs[group], key=start_of):
            is_alone = users[constant] == 1 and constant not in wanted
            if is_alone or (is_of_project and _can_be_copied(pieces, constant)):
                with suppress(Refusal):
                    maker = Functions(pieces, scaffolding, outside - {constant})
                    wider = maker.of(group.uses, group.ends)
                    if is_alone or wider.hiding == traced.hiding:
                        traced = wider
                        outside.remove(constant)
        staying |= outside
        if is_of_project:
            traced.arguments = _arguments(pieces, traced, outside)
        functions.append(traced)
    return functions, staying


def _can_be_copied(pieces: Pieces, constant: ast.stmt) -> bool:
    module = pieces.program.module
    names = (module.resolve(node) or "" for node in module.walk(constant))
    is_short = (constant.end_lineno or 0) - constant.lineno < _LINES_TO_COPY
    return is_short and not any("random" in name for name in names)


def _arguments(pieces: Pieces, traced: Traced, constants: set[ast.stmt]) -> list[ast.expr]:
    program, module = pieces.program, pieces.program.module
    found: dict[str, ast.expr] = {}
    for node in (node for code in traced.code for node in module.walk(code)):
        if isinstance(node, ast.Name) and type(node.ctx) is ast.Load:
            is_constant = not constants.isdisjoint(map(pieces.of, module.flow.reaching(node)))
            if is_constant or pieces.is_argument(node):
                found.setdefault(node.id, node)
        elif isinstance(node, ast.Attribute) and (kinds := program.checks.in_field(node)):
            if not all(kinds):  # `setUp` would build it eagerly, and it may be no one tensor.
                raise Refusal(Cause.UNTRACEABLE, node)
            found.setdefault(f".{node.attr}", node)
    # As an argument its value is unknown, and code that asks for that would take another path.
    for where, nodes in program.values.code_reached() if found else ():
        if any((where.resolve(node) or "").endswith(_READ_VALUES) for node in nodes):
            raise Refusal(Cause.UNTRACEABLE, next(iter(found.values())))
    return list(found.values())
