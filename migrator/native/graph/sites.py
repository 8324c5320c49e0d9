"""What each run fetches and feeds, and the statements that it needs for that."""

import ast
from dataclasses import dataclass, field

from migrator.native.flow.marking import flows
from migrator.native.flow.references import key_of, uses_in
from migrator.native.graph.resolving import Resolver
from migrator.native.graph.specs import as_fed
from migrator.native.graph.steps import Read, Step, Value
from migrator.native.graph.tables import argument_for, fed_keys
from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.training.summaries import Writing
from migrator.native.tree.names import Scope, last_word, scope_of
from migrator.recording.survey import OP, PLACEHOLDER, SUMMARY, TENSOR, VOID

Placed = tuple[str, Step]  # With its receiver.


@dataclass
class Item:
    """One of the things that a run fetches."""

    node: ast.expr
    reads: list[Read]
    is_void: bool

    @property
    def is_a_name(self) -> bool:
        return [read.node for read in self.reads] == [self.node]


@dataclass(eq=False)
class Site:
    call: ast.Call
    items: list[Item]
    is_listed: bool
    writing: Writing | None
    scope: Scope
    line: int
    placed: list[Placed] = field(default_factory=list)
    inputs: dict[Value, ast.expr] = field(default_factory=dict)  # With what each is given.
    keys: dict[Step, tuple[str, ...]] = field(default_factory=dict)  # Of tables fed in part.


def name_the_keys(program: Program) -> None:
    """In feeds that are put together apart from their runs, a name stands for each placeholder."""
    runs = [call for call in program.nodes(ast.Call) if is_run(call)]
    fed = {number for call in runs for ran in program.note(call).runs for number in ran.fed}
    own = {call.args[1] for call in runs}
    for statement in program.nodes(ast.Assign):
        elements = program.note(statement.value).elements
        is_single = program.is_a(statement.value, PLACEHOLDER)  # Not each program feeds its own.
        is_fed = fed.intersection(elements) if is_single else fed.issuperset(elements)
        if elements and is_fed and last_word(statement.targets[0]):
            program.fed_names |= {
                e: last_word(statement.targets[0]) for e in elements if e not in program.fed_names
            }
    keys = [key for node in program.nodes(ast.Dict) if node not in own for key in node.keys if key]
    keys += [
        node.slice
        for node in program.nodes(ast.Subscript)
        if "dict" in program.note(node.value).types
    ]
    for key in keys:
        names = {program.fed_names.get(each) for each in program.note(key).elements}
        if len(names) == 1 and None not in names and program.holds_only(key, PLACEHOLDER, TENSOR):
            program.flowing[program.rewrite(key, f'"{names.pop()}"')] = False


def sites_of(program: Program, resolver: Resolver, writings: dict[ast.Call, Writing]) -> list[Site]:
    runs = sorted(
        (c for c in program.nodes(ast.Call) if is_run(c)), key=lambda c: program.note(c).time
    )
    return [_Slicer(program, resolver, call).site(writings.get(call)) for call in runs]


class _Slicer:
    def __init__(self, program: Program, resolver: Resolver, call: ast.Call) -> None:
        self._program, self._resolver, self._call = program, resolver, call
        self._time = program.time(call) or 0
        self._ran = program.note(call).runs

    def site(self, writing: Writing | None) -> Site:
        program, fetches = self._program, self._call.args[0]
        is_listed = isinstance(fetches, ast.List | ast.Tuple)
        nodes = fetches.elts if isinstance(fetches, ast.List | ast.Tuple) else [fetches]
        site = Site(
            self._call,
            list(map(self._item, nodes)),
            is_listed,
            writing,
            scope_of(program, self._call),
            program.line_of(self._call),
        )
        roots = [read.value for item in site.items for read in item.reads]
        self._slice(site, roots)
        wanted = {number for ran in self._ran for number in ran.summaries}
        if wanted and writing is None:
            program.decline(
                self._call, "the summaries that it fetches are not added to a writer right after it"
            )
        self._slice(site, self._summaries(site, wanted))
        written = {number for _, step in site.placed for number in step.summaries}
        if writing and written != wanted and not any(receiver for receiver, _ in site.placed):
            program.decline(
                self._call, "it fetches only some of the summaries that the same code makes"
            )
        self._add_checks(site)
        site.inputs = dict(sorted(site.inputs.items(), key=lambda each: each[0].step.time))
        for step in (value.step for value in site.inputs):
            keys = fed_keys(program, step.table, self._call) if step.table else []
            if step.table and len(keys) < len(step.table.entries):
                site.keys[step] = tuple(keys)
        return site

    def _item(self, node: ast.expr) -> Item:
        program, note = self._program, self._program.note(node)
        is_void = program.holds_only(node, OP, SUMMARY, VOID)
        if program.holds_only(node, SUMMARY, VOID):
            return Item(node, [], True)
        is_picked = (
            isinstance(node, ast.Subscript | ast.Attribute)
            and not note.builds_flow
            and not key_of(program, node)
        )
        found = (
            self._resolver.by_element(note.elements, note.layout)
            if is_picked and flows(program, node)
            else None
        )
        if found:
            return Item(node, [Read(node, found)], is_void)
        return Item(
            node,
            self._resolver.reads_in(uses_in(program, ast.walk(node)).reads, self._time),
            is_void,
        )

    def _summaries(self, site: Site, wanted: set[int]) -> list[Value]:
        receivers = {step.home: receiver for receiver, step in site.placed}
        receivers |= {v.step.home: v.receiver for v in site.inputs}
        owners = (i.node.value for i in site.items if isinstance(i.node, ast.Attribute))
        receivers |= {c: self._program.text(o) for o in owners for c in self._program.classes(o)}
        steps = (step for step in self._resolver.steps if step.summaries & wanted)
        return [
            Value(receivers.get(s.home, "self") * isinstance(s.home, ast.ClassDef), s, "")
            for s in steps
        ]

    def _slice(self, site: Site, roots: list[Value]) -> None:
        waiting = list(roots)
        while waiting:
            value = waiting.pop()
            place = value.receiver, value.step
            if value in site.inputs or place in site.placed:
                continue
            if (given := self._fed(value)) is not None:
                site.inputs[value] = given
            elif value.step.is_input:
                self._program.decline(
                    self._call,
                    f"it does not feed `{value.key}`, which the statements that it needs also "
                    "use; split those",
                )
            else:
                site.placed.append(place)
                waiting += [read.value.seen_from(value.receiver) for read in value.step.reads]

    def _add_checks(self, site: Site) -> None:
        """A statement that only prints or asserts goes wherever all that it looks at is."""
        for step in self._resolver.steps:
            is_idle = not (step.written or step.summaries or step.phase) and step.reads
            for receiver in (
                {own for own, each in site.placed if each.home is step.home} if is_idle else ()
            ):
                values = [read.value.seen_from(receiver) for read in step.reads]
                is_there = all(
                    v in site.inputs or (v.receiver, v.step) in site.placed for v in values
                )
                is_an_op = self._program.note(getattr(step.node, "value", None)).builds_flow
                site.placed += [(receiver, step)] * (
                    is_there and not is_an_op and (receiver, step) not in site.placed
                )

    def _fed(self, value: Value) -> ast.expr | None:
        program, feeds = self._program, self._call.args[1]
        if self._resolver.is_an_iterator(value.step):
            return program.expression(value.key)
        if table := value.step.table:
            if not fed_keys(program, table, self._call):
                return None
            self._name_the_feeds()
            return argument_for(program, table, self._call)
        if isinstance(feeds, ast.Dict):
            pairs = zip(feeds.keys, feeds.values, strict=True)
            found = [(key, given) for key, given in pairs if self._is_for(key, value)]
            elements = program.note(found[0][0]).elements if found else []
            return self._as_an_array(found[0][1], elements) if found else None
        word = value.key.removeprefix("self.")
        own = [n for ran in self._ran for n in ran.fed if program.fed_names.get(n) == word]
        if not own or not (value.step.is_input or value.step.written.get(value.key) is not None):
            return None
        self._name_the_feeds()
        return self._as_an_array(
            program.expression(f'{program.text(self._call.args[1])}["{word}"]'), own
        )

    def _name_the_feeds(self) -> None:
        program, feeds = self._program, self._call.args[1]
        if not isinstance(feeds, ast.Name | ast.Attribute | ast.Dict):
            name, statement = program.fresh_name("feeds", feeds), program.statement_of(feeds)
            program.rewrite(feeds, name)
            program.insert_before(statement, program.statements(f"{name} = $feeds", feeds=feeds))

    def _is_for(self, key: ast.expr | None, value: Value) -> bool:
        program = self._program
        if key in program.entry_keys:
            return False
        if key is None or isinstance(key, ast.Constant):
            program.decline(
                self._call,
                "it feeds by a tensor's name or with **; feed the placeholders themselves",
            )
        if not flows(program, key):
            program.decline(key, "it feeds a variable, which has no native form; assign to it")
        return self._resolver.value_of(key, self._time) == value

    def _as_an_array(self, given: ast.expr, elements: list[int]) -> ast.expr:
        is_listed = any(set(ran.listed) & set(elements) for ran in self._ran)
        return as_fed(self._program, given, elements, is_listed)
