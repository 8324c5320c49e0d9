"""Statements that the same runs need stay together, so that none has to be written twice."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from migrator.native.flow.references import key_of, uses_of
from migrator.native.graph.kinds import Kind
from migrator.native.graph.resolving import Resolver
from migrator.native.graph.steps import Home, Phase, Step, Value
from migrator.native.program import Program
from migrator.native.tree.names import last_word

Users = frozenset[tuple[Kind, str]]  # Each with the receiver that it has for a step.


@dataclass(eq=False)
class Segment:
    steps: list[Step]
    users: Users
    is_inline: bool  # It stands in the function of its one user.
    needs: set["Segment"] = field(default_factory=set)
    inputs: list[Value] = field(default_factory=list)
    outputs: list[Value] = field(default_factory=list)
    name: str = ""
    definition: ast.FunctionDef | None = None

    @property
    def home(self) -> Home:
        return self.steps[0].home

    @property
    def phase(self) -> Phase:
        return max(step.phase for step in self.steps)

    @property
    def takes_the_tape(self) -> bool:
        return any(step.takes_the_tape for step in self.steps)

    def reaches(self, other: "Segment") -> bool:
        seen, waiting = {self}, [self]
        while waiting:
            more = waiting.pop().needs - seen
            seen |= more
            waiting += more
        return other in seen


def own_value(step: Step, key: str) -> Value:
    return Value("self" * isinstance(step.home, ast.ClassDef), step, key)


def segments_of(program: Program, resolver: Resolver, kinds: list[Kind]) -> dict[Step, Segment]:
    users: dict[Step, set[tuple[Kind, str]]] = defaultdict(set)
    for kind in kinds:
        for receiver, step in kind.placed:
            users[step].add((kind, receiver))
    steps = [
        s
        for s in resolver.steps
        if not s.is_input and (users[s] or _is_worth_keeping(program, resolver, s))
    ]
    updates = sum(step.phase is Phase.UPDATE for step in steps)
    found: dict[Step, Segment] = {}
    latest: dict[object, Segment] = {}
    for step in steps:
        own = frozenset(users[step])
        before = [read.value.step for read in step.reads] + list(
            _hazards(program, step, found, own)
        )
        needs = {found[each] for each in before if each in found}
        are_at_home = [
            kind.home is step.home and receiver in ("", "self") for kind, receiver in own
        ]
        is_inline = bool(own) and all(are_at_home) and (len(own) == 1 or bool(step.spec))
        phase = Phase.GRADIENT if step.phase is Phase.UPDATE and updates == 1 else step.phase
        key = step.home, own, phase, None if own else step.scope
        segment = None if is_inline else latest.get(key)
        if segment is None or any(each.reaches(segment) for each in needs - {segment}):
            segment = latest[key] = Segment([], own, is_inline)
        segment.steps.append(step)
        segment.needs |= needs - {segment}
        found[step] = segment
    for segment in found.values():
        segment.is_inline |= _only_passes_on(segment)
    _connect(found, kinds)
    return found


def _only_passes_on(segment: Segment) -> bool:
    """A function for `logits = net(x)` would be no more than another name for `net`."""
    is_at_home = all(k.home is segment.home and r in ("", "self") for k, r in segment.users)
    step, *others = segment.steps
    is_plain = not (others or step.wrappers) and _only_calls(getattr(step.node, "value", None))
    return bool(segment.users) and is_at_home and is_plain and isinstance(step.node, ast.Assign)


def _only_calls(node: ast.AST | None) -> bool:
    """Functions by their bare names, or an object's `connect`, on names."""
    match node:
        case ast.Call(ast.Name() | ast.Attribute(attr="connect"), arguments, []):
            return all(last_word(each) or _only_calls(each) for each in arguments)
    return False


def _is_worth_keeping(program: Program, resolver: Resolver, step: Step) -> bool:
    """Of what no run needs. A name for other tensors, or a container of them, is not."""
    if step in resolver.aliases or step.spec:
        return False
    value = getattr(step.node, "value", None)
    if last_word(getattr(value, "func", step.node)) == "dict":
        return False
    return not isinstance(value, ast.Dict | ast.List | ast.Tuple | ast.Subscript) or any(
        isinstance(n, ast.Call) for n in ast.walk(step.node)
    )


def _hazards(
    program: Program, step: Step, earlier: dict[Step, Segment], users: Users
) -> Iterator[Step]:
    """Those that read or write a name before this step binds it again."""
    for other, segment in earlier.items():
        if other.home is step.home and (segment.users & users or not (users or segment.users)):
            used = {key_of(program, each) for each in uses_of(program, other.node).reads}
            used |= {read.value.key for read in other.reads}
            if step.written.keys() & (used | other.written.keys()) - {"_"}:
                yield other


def _connect(segments: dict[Step, Segment], kinds: list[Kind]) -> None:
    wanted = [
        read.value
        for kind in kinds
        for item in kind.items
        if not (item.is_void and item.is_a_name)
        for read in item.reads
    ]
    for step, segment in segments.items():
        for value in (read.value for read in step.reads if not read.value.step.is_void):
            is_own = segments.get(value.step) is segment and value.receiver in ("", "self")
            if not is_own and value not in segment.inputs:
                segment.inputs.append(value)
                wanted += [value] * bool(
                    segment.users or not getattr(segments.get(value.step), "users", None)
                )
    for value in sorted(wanted, key=lambda each: each.step.time):
        giver, own = segments.get(value.step), own_value(value.step, value.key)
        if giver and own not in giver.outputs and not value.step.is_void:
            giver.outputs.append(own)
    for segment in set(segments.values()):
        segment.inputs.sort(key=lambda value: value.step.time)
        last = segment.steps[-1]
        if not segment.users and not last.is_void:
            segment.outputs += [
                v
                for key in list(last.written)[:1]
                if (v := own_value(last, key)) not in segment.outputs
            ]


def in_order(kind: Kind, segments: dict[Step, Segment]) -> tuple[list[tuple[str, Segment]], int]:
    """What a function calls or holds, and how many of those a tape must record."""
    units = list(dict.fromkeys((receiver, segments[step]) for receiver, step in kind.placed))
    taped = [unit for unit in units if unit[1].takes_the_tape]

    def needs(unit: tuple[str, Segment]) -> list[tuple[str, Segment]]:
        return [each for each in units if each[1] in unit[1].needs]

    def is_recorded(unit: tuple[str, Segment]) -> bool:
        return (
            unit[1].phase is Phase.FORWARD
            and any(each.reaches(unit[1]) for _, each in taped if each is not unit[1])
            and not _only_lists(unit[1])
        )

    units.sort(key=lambda unit: (unit[1].phase, not is_recorded(unit), unit[1].steps[0].time))
    ordered: list[tuple[str, Segment]] = []

    def add(unit: tuple[str, Segment]) -> None:
        if unit not in ordered:
            for each in needs(unit):
                add(each)
            ordered.append(unit)

    for unit in units:
        add(unit)
    return ordered, max((n + 1 for n, unit in enumerate(ordered) if is_recorded(unit)), default=0)


def _only_lists(segment: Segment) -> bool:
    """Variables, which have to be listed after the calls that make them."""
    return all(not step.reads and step.lists_variables for step in segment.steps)
