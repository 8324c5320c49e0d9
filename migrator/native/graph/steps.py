"""Takes the statements that compute out of their places, and notes what each reads."""

import ast
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from migrator.native.arguments import required
from migrator.native.flow.homes import stores_flow
from migrator.native.flow.marking import (
    Flow,
    flows,
    is_an_input,
    is_transparent,
    leaves_of,
    mark_as_plain,
)
from migrator.native.flow.references import key_of, outside_runs, uses_of
from migrator.native.graph.specs import as_a_spec, inputs_of, spec_of
from migrator.native.models.hoisting import keep_in_self
from migrator.native.program import Program, Table
from migrator.native.sessions import runs_in
from migrator.native.training.updates import TAPE
from migrator.native.tree.names import DEFINITIONS, Scope, class_of, own_parts, statements_in
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OP

Home = ast.Module | ast.FunctionDef | ast.ClassDef


class Phase(IntEnum):
    """In the order in which one step of training has them."""

    FORWARD = 0
    GRADIENT = 1
    UPDATE = 2
    SUMMARY = 3


@dataclass(eq=False)
class Step:
    node: ast.stmt
    scope: Scope
    home: Home
    marker: ast.stmt  # What now stands in its place.
    time: float
    wrappers: tuple[ast.With, ...] = ()
    written: dict[str, Any] = field(default_factory=dict)  # Layouts by keys, where they are known.
    reads: list["Read"] = field(default_factory=list)
    after: list[ast.expr] = field(default_factory=list)  # What must have run before it.
    spec: str = ""  # If it may be fed.
    is_input: bool = False  # It must be.
    table: Table | None = None  # If it is an input of several parts.
    is_void: bool = False  # What it writes was an op, and has no value.
    phase: Phase = Phase.FORWARD
    takes_the_tape: bool = False
    lists_variables: bool = False
    summaries: set[int] = field(default_factory=set)


class Value(NamedTuple):
    receiver: str  # The object whose class is the step's home, as the reader spells it.
    step: Step
    key: str

    def seen_from(self, receiver: str) -> "Value":
        """By those who call the reader's own object `receiver`."""
        is_own = receiver and self.receiver.partition(".")[0] == "self"
        return self._replace(receiver=receiver + self.receiver[4:]) if is_own else self


class Read(NamedTuple):
    node: ast.expr
    value: Value


def collect_steps(program: Program) -> list[Step]:
    scopes: list[Any] = [
        each for each in program.homes if isinstance(each, ast.Module) or program.is_attached(each)
    ]
    scopes.sort(key=lambda scope: (program.file_of(scope).path, program.line_of(scope)))
    homes = {scope: _home_of(program, scope) for scope in scopes}
    found = [
        step for scope, home in homes.items() for step in _Collector(program, scope, home).steps()
    ]
    return sorted(found, key=lambda step: step.time)


def _home_of(program: Program, scope: Any) -> Home:
    owner = class_of(program, scope)
    return owner if owner and stores_flow(program, scope) else scope


class _Collector:
    def __init__(self, program: Program, scope: Scope, home: Home) -> None:
        self._program, self._scope, self._home = program, scope, home
        self._inputs = set(inputs_of(program))
        # Placeholders that have one, and their specs.
        self._defaults: list[tuple[ast.stmt, str]] = []

    def steps(self) -> list[Step]:
        program, scope = self._program, self._scope
        inputs = [step for each in list(statements_in(scope)) for step in self._inputs_in(each)]
        flow = Flow(program, scope)
        self._refuse_what_cannot_move(flow)
        moving = [each for each in leaves_of(program, scope, is_home=True) if flow.moves(each)]
        if isinstance(self._home, ast.ClassDef) and isinstance(scope, ast.FunctionDef):
            moving += keep_in_self(program, scope, moving, self._home)
        found = list(map(self._step, moving))
        for step in found:
            step.spec = next((spec for each, spec in self._defaults if each is step.node), "")
        return inputs + found

    def _inputs_in(self, statement: ast.stmt) -> list[Step]:
        """A placeholder leaves its shape behind, for the signatures of the functions."""
        program = self._program
        calls = [n for n in own_parts(statement) if isinstance(n, ast.Call)]
        calls = [each for each in calls if is_an_input(program, each)]
        if not calls or not program.is_reached(statement):
            return []
        if statement not in self._inputs:
            program.decline(
                statement,
                "only a placeholder with a name of its own, or in a dictionary or a list that is "
                "written out, becomes a parameter",
            )
        assert isinstance(statement, ast.Assign)
        key, spec = key_of(program, statement.targets[0]), spec_of(program, statement)
        table, layout = program.tables.get(statement), program.note(statement.value).layout
        default = None if table else required(program, calls[0]).get("input")
        if default:
            new = program.statement(f"{spec} = $spec", spec=as_a_spec(program, calls[0]))
            program.insert_before(statement, [new])
            function = "constant" if isinstance(default, ast.Constant) else "cast"
            value = program.rewrite(calls[0], f"tf.{function}($it, {spec}.dtype)", it=default)
            program.flowing[value] = True
            self._defaults.append((statement, spec))
            return []
        for call in calls:
            program.rewrite(call, "$spec", spec=as_a_spec(program, call))
        program.rewrite(statement.targets[0], spec)
        mark_as_plain(program, statement)
        step = Step(statement, self._scope, self._home, statement, program.time(statement) or 0)
        step.written, step.spec, step.is_input, step.table = {key: layout}, spec, True, table
        return [step]

    def _refuse_what_cannot_move(self, flow: Flow) -> None:
        program = self._program
        leaves = set(leaves_of(program, self._scope, is_home=True))
        for statement in statements_in(self._scope):
            if not flow.is_own(statement) or _awaited(program, statement):
                continue
            is_opened = is_compound(statement) and any(
                each in leaves for each in statements_in(statement)
            )
            if is_opened or runs_in(statement) or isinstance(statement, ast.Return):
                node = next(
                    (
                        n
                        for n in outside_runs(program, own_parts(statement))
                        if isinstance(n, ast.Name | ast.Attribute) and flows(program, n)
                    ),
                    statement,
                )
                program.decline(
                    node,
                    f"`{program.text(node)}` is a tensor of the graph, or comes from one, and "
                    "is used beside a run; fetch what is needed of it",
                )
            if statement in leaves and not program.is_reached(statement):
                program.decline(statement, program.why_unreached(statement))

    def _step(self, statement: ast.stmt) -> Step:
        program = self._program
        around = [
            each for each in program.ancestors(statement) if program.is_within(each, self._scope)
        ]
        marker = program.statement("pass")
        step = Step(statement, self._scope, self._home, marker, program.time(statement) or 0)
        step.wrappers = tuple(
            each
            for each in around[::-1]
            if isinstance(each, ast.With) and is_transparent(program, each)
        )
        step.after = [node for each in around for node in _awaited(program, each)]
        step.written = dict.fromkeys(
            key_of(program, each) for each in uses_of(program, statement).writes
        )
        inner = (
            [statement, *statements_in(statement)] if statement in program.bundles else [statement]
        )
        for each in (each for each in inner if isinstance(each, ast.Assign)):
            step.written |= _layouts(program, each.targets[0], program.note(each.value).layout)
            step.is_void = program.holds_only(each.value, OP)
        if _awaited(program, statement):
            values = [getattr(each, "value", each) for each in statements_in(statement)]
            step.is_void = all(program.holds_only(each, OP) for each in values)
        nodes = list(ast.walk(statement))
        step.summaries = {number for node in nodes for number in program.note(node).summaries}
        step.takes_the_tape = any(
            getattr(n, "id", "") == TAPE and program.is_ours(n) for n in nodes
        )
        step.lists_variables = program.text(getattr(statement, "value", statement)).startswith(
            "["
        ) or "trainable_variables" in program.text(statement)
        if statement in program.bundles:
            step.phase = Phase.UPDATE
        elif step.takes_the_tape:
            step.phase = Phase.GRADIENT
        program.insert_before(statement, [marker])
        return step


def _awaited(program: Program, block: ast.AST) -> list[ast.expr]:
    items = (
        block.items if isinstance(block, ast.With) and not isinstance(block, DEFINITIONS) else []
    )
    calls = [item.context_expr for item in items if isinstance(item.context_expr, ast.Call)]
    return [
        a
        for c in calls
        if program.dotted.get(c.func, "").endswith(".control_dependencies")
        for a in c.args
    ]


def _layouts(program: Program, target: ast.expr, layout: Any) -> dict[str, Any]:
    if key_of(program, target):
        return {key_of(program, target): layout}
    parts = zip(
        getattr(target, "elts", ()), layout if isinstance(layout, list) else (), strict=False
    )
    return {
        key: own for part, inner in parts for key, own in _layouts(program, part, inner).items()
    }
