"""Puts a call of its function in the place of each run."""

import ast

from migrator.native.arguments import add_parameter
from migrator.native.graph.kinds import Kind, is_discarded, targets_of
from migrator.native.graph.sites import Item, Site
from migrator.native.program import Program
from migrator.native.tree.names import parameters_of, scope_of


def _is_nested(program: Program, item: Item) -> bool:
    return not isinstance(program.note(item.node).layout, int)


def _nested(program: Program, site: Site) -> str:
    return f"{program.helper('as_numpy', site.scope)}($value)"


def _read(program: Program, site: Site, value: ast.expr, item: Item) -> ast.expr:
    template = _nested(program, site) if _is_nested(program, item) else "$value.numpy()"
    return program.expression(template, value=value)


def read_in_place(program: Program, site: Site) -> None:
    """What needs no statement of the graph, such as a variable, is simply read."""
    statement, targets = program.statement_of(site.call), targets_of(program, site)
    if is_discarded(program, site):
        effects = [
            i.node
            for i in site.items
            if any(isinstance(n, ast.Call) for n in ast.walk(i.node))
            and not program.holds_only(i.node, "void")
        ]
        program.replace(statement, [program.statement("$effect", effect=each) for each in effects])
        return
    values: list[ast.AST | str] = [
        "None" if i.is_void else _read(program, site, i.node, i) for i in site.items
    ]
    template = "$values" if not site.is_listed else "[$values]"
    if targets and len(values) > 1:
        program.replace(
            statement, program.statements("$targets = $values", targets=targets, values=values)
        )
    else:
        program.rewrite(site.call, template, values=values)


def call_the_function(program: Program, kind: Kind, site: Site) -> ast.stmt:
    """Returns the statement of the call."""
    statement, targets = program.statement_of(site.call), targets_of(program, site)
    call = program.expression(
        "$function($arguments)",
        function=_function(program, kind, site),
        arguments=_arguments(program, kind, site),
    )
    program.changes.functions.append(
        (program.file_of(statement).path, site.line, program.file_of(kind.home).path, kind.name)
    )
    items = [item for item in site.items if not item.is_void]
    if is_discarded(program, site) or (targets and not items):
        program.replace(statement, program.statements("$call", call=call))
        return program.statement_of(call)
    if kind.has_gaps or (len(items) > 1 and any(_is_nested(program, item) for item in items)):
        result = program.expression(_nested(program, site), value=call)
    elif len(items) > 1:
        result = program.expression("[each.numpy() for each in $call]", call=call)
    else:
        result = _read(program, site, call, items[0]) if items else call
        result = (
            program.expression("[$result]", result=result)
            if site.is_listed and not targets
            else result
        )
    if targets:
        kept = [
            target for target, item in zip(targets, site.items, strict=True) if not item.is_void
        ]
        program.replace(
            statement, program.statements("$targets = $result", targets=kept, result=result)
        )
    else:
        program.rewrite(site.call, "$result", result=result)
    return program.statement_of(call)


def _arguments(program: Program, kind: Kind, site: Site) -> list[ast.AST | str]:
    found: list[ast.AST | str] = list(site.inputs.values())
    if site.writing and not kind.step:
        found.append(site.writing.step or "0")
    if site.writing and site.writing.condition:
        found.append(program.expression("bool($condition)", condition=site.writing.condition))
    return found


def _function(program: Program, kind: Kind, site: Site) -> str:
    """A function that was given tensors to run is given the function for them."""
    receiver, scope = kind.sites[site], scope_of(program, site.call)
    if receiver or program.is_within(site.call, kind.home):
        return f"{receiver}.{kind.name}" if receiver else kind.name
    calls = program.callers(scope) if isinstance(scope, ast.FunctionDef) else []
    if not (
        isinstance(scope, ast.FunctionDef)
        and calls
        and all(program.is_within(c, kind.home) for c in calls)
    ):
        program.decline(
            site.call,
            "it runs what another function or module built; build that in a class, and pass "
            "its object",
        )
    if kind.name not in parameters_of(scope):
        add_parameter(
            program, scope, kind.name, {call: program.expression(kind.name) for call in calls}
        )
    return kind.name
