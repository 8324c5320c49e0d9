"""Groups the runs that fetch and feed the same, and finds the scope for the function of each."""

import ast
from collections.abc import Hashable
from dataclasses import dataclass, field

from migrator.native.flow.references import key_of, uses_in, uses_of
from migrator.native.graph.sites import Item, Placed, Site
from migrator.native.graph.steps import Home, Phase, Read, Value
from migrator.native.program import Program
from migrator.native.tree.names import (
    LOOPS,
    class_of,
    last_word,
    owner_of,
    scope_of,
    scopes_around,
    statements_in,
)


@dataclass(eq=False)
class Kind:
    home: Home
    items: list[Item]  # Those that are returned, and with `has_gaps` the others too.
    roots: list[Value]
    placed: list[Placed]
    inputs: list[Value]
    has_gaps: bool  # It returns None for each op.
    sites: dict[Site, str] = field(default_factory=dict)  # Each with its receiver.
    writer: str = ""
    step: str = ""  # Of its summaries, if the function itself knows it.
    name: str = ""
    definition: ast.FunctionDef | None = None
    time: float = 0  # Of its definition.

    @property
    def trains(self) -> bool:
        return any(step.phase is Phase.UPDATE for _, step in self.placed)


def targets_of(program: Program, site: Site) -> list[ast.expr] | None:
    """If the statement gives each thing that is fetched a name, and no op's is ever read."""
    statement = program.statement_of(site.call)
    if not (
        isinstance(statement, ast.Assign)
        and statement.value is site.call
        and len(statement.targets) == 1
    ):
        return None
    target = statement.targets[0]
    targets = list(getattr(target, "elts", ())) if site.is_listed else [target]
    if len(targets) != len(site.items) or any(isinstance(each, ast.Starred) for each in targets):
        return None
    later = list(statements_in(scope_of(program, statement)))
    read = {
        key_of(program, r)
        for s in later[later.index(statement) + 1 :]
        for r in uses_of(program, s).reads
    }
    dropped = (
        key_of(program, t) for t, item in zip(targets, site.items, strict=True) if item.is_void
    )
    return None if any(each != "_" and each in read for each in dropped) else targets


def is_discarded(program: Program, site: Site) -> bool:
    return isinstance(program.parent(site.call), ast.Expr)


def kinds_of(program: Program, sites: list[Site]) -> list[Kind]:
    found: dict[Hashable, Kind] = {}
    for site in sites:
        writer, step = _writer(program, site), _own_step(program, site)
        statics = [
            n
            for n in (*(i.node for i in site.items if not i.is_void or i.reads), writer, step)
            if n
        ]
        home, receiver = _home(program, site, statics)

        def own(value: Value, receiver: str = receiver) -> Value:
            is_under = receiver and f"{value.receiver}.".startswith(f"{receiver}.")
            return (
                value._replace(receiver="self" + value.receiver[len(receiver) :])
                if is_under
                else value
            )

        def spelled(node: ast.expr | None, receiver: str = receiver) -> str:
            text = program.text(node) if node else ""
            return (
                "self" + text[len(receiver) :]
                if receiver and text.startswith(f"{receiver}.")
                else text
            )

        has_gaps = site.is_listed and not (targets_of(program, site) or is_discarded(program, site))
        has_gaps = has_gaps and any(item.is_void for item in site.items)
        items = [
            Item(i.node, [Read(r.node, own(r.value)) for r in i.reads], i.is_void)
            for i in site.items
        ]
        roots = [read.value for item in items for read in item.reads]
        items = [
            item
            for item in items
            if has_gaps or not item.is_void or not (item.is_a_name or not item.reads)
        ]
        placed = [(own(Value(r, s, "")).receiver, s) for r, s in site.placed]
        texts = [None if item.is_a_name else spelled(item.node) for item in items]
        inputs = list(map(own, site.inputs))
        varies = site.call if loop_that_binds(program, site) else None
        key = (
            home,
            tuple(roots),
            frozenset(placed),
            tuple(texts),
            tuple(inputs),
            tuple(site.keys.values()),
            has_gaps,
            spelled(writer),
            varies,
            bool(site.writing and site.writing.condition),
        )
        kind = Kind(
            home, items, roots, placed, inputs, has_gaps, writer=spelled(writer), step=spelled(step)
        )
        found.setdefault(key, kind).sites[site] = receiver
    return list(found.values())


def _static_names(program: Program, site: Site, nodes: list[ast.expr]) -> list[ast.Name]:
    flowing = [read.node for item in site.items for read in item.reads]
    names = (
        n
        for node in nodes
        for n in uses_in(program, ast.walk(node)).reads
        if isinstance(n, ast.Name)
    )
    return [name for name in names if not any(program.is_within(name, each) for each in flowing)]


def loop_that_binds(program: Program, site: Site) -> bool:
    """Whether what is fetched is built anew from something that changes from round to round."""
    names = {each.id for each in _static_names(program, site, [item.node for item in site.items])}
    loops = [each for each in program.ancestors(site.call) if isinstance(each, LOOPS)]
    return any(key_of(program, w) in names for loop in loops for w in uses_of(program, loop).writes)


def _home(program: Program, site: Site, statics: list[ast.expr]) -> tuple[Home, str]:
    """And for a class, the object on which the site calls the function."""
    computed = site.placed or [(value.receiver, value.step) for value in site.inputs]
    scopes = {step.home for _, step in computed if not isinstance(step.home, ast.ClassDef)}
    inner = [(receiver, step) for receiver, step in computed if isinstance(step.home, ast.ClassDef)]
    receiver = min((each for each, _ in inner), key=len, default="")
    is_one_object = all(f"{each}.".startswith(f"{receiver}.") for each, _ in inner)
    for name in _static_names(program, site, statics):
        owner = (
            owner_of(program, name)
            if program.is_attached(name)
            else program.owner_near(name, site.call)
        )
        is_of_the_object = receiver and name.id == receiver.partition(".")[0]
        is_shared = isinstance(owner, ast.Module) and all(
            program.file_of(s.home) is program.file_of(owner) for _, s in inner
        )
        if owner and not (inner and not scopes and (is_of_the_object or is_shared)):
            scopes.add(owner)
    if inner and is_one_object and not scopes:
        own = [step for each, step in inner if each == receiver]
        return max(own, key=lambda step: step.time).home, receiver
    if inner:
        root = program.expression(receiver.partition(".")[0])
        is_spelled_here = any(
            not isinstance(r.value.step.home, ast.ClassDef) for i in site.items for r in i.reads
        )
        scopes |= (
            set()
            if is_spelled_here and scopes
            else {program.owner_near(root, site.call) or scope_of(program, site.call)}
        )
    innermost = max(scopes, key=lambda scope: len(scopes_around(program, scope)))
    return innermost, ""


def _writer(program: Program, site: Site) -> ast.expr | None:
    """By the name under which it was made, as a function may be given it under another."""
    if site.writing is None:
        return None
    writer, own = site.writing.writer, program.note(site.writing.writer).elements
    owner = program.owner_near(writer, site.call) if isinstance(writer, ast.Name) else None
    is_given = isinstance(owner, ast.FunctionDef) and last_word(writer) in [
        a.arg for a in owner.args.args
    ]
    holders = [
        s.targets[0] for s in program.nodes(ast.Assign) if program.note(s.value).elements == own
    ]
    if is_given and not (len(own) == 1 and holders):
        program.decline(
            site.call, "its summaries go to several writers; write them with tf.summary"
        )
    is_held = is_given and not class_of(program, scope_of(program, holders[0]))
    return holders[0] if is_held else writer


def _own_step(program: Program, site: Site) -> ast.expr | None:
    """The variable that the run fetches, if that is the step of its summaries."""
    step = site.writing.step if site.writing else None
    if step is None:
        return None
    statement = program.statement_of(site.call)
    for target, item in zip(targets_of(program, site) or (), site.items, strict=False):
        if program.text(target) == program.text(step) and not item.reads:
            return item.node
    block = program.block_of(statement)
    assert site.writing is not None
    between = [
        s for s in block[block.index(statement) :] if (program.time(s) or 0) < site.writing.time
    ]
    names = {key_of(program, each) for each in ast.walk(step)} - {""}
    if any(key_of(program, w) in names for each in between for w in uses_of(program, each).writes):
        program.decline(
            site.call, "the step of its summaries is worked out after it; do that before"
        )
    return None
