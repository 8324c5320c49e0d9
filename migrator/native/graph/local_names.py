"""The names that tensors have inside the new functions."""

import ast
from collections import defaultdict

from migrator.native.flow.marking import flows
from migrator.native.flow.references import key_of, rename, uses_of
from migrator.native.graph.kinds import Kind
from migrator.native.graph.segments import Segment, own_value
from migrator.native.graph.steps import Home, Read, Step, Value
from migrator.native.program import Program
from migrator.native.tree.names import (
    bound_in,
    fresh,
    owner_of,
    parameters_of,
    statements_in,
    words_in,
)


class LocalNames:
    def __init__(self, program: Program, steps: list[Step]) -> None:
        self._program = program
        self._given: dict[tuple[Home, str, str], str] = {}
        self._taken: dict[Home, set[str]] = defaultdict(set)
        for step in steps:
            names = (
                n.id for n in ast.walk(step.node) if isinstance(n, ast.Name) and not step.is_input
            )
            self._taken[step.home].update(names, step.written)

    def of(self, home: Home, value: Value) -> str:
        receiver, word = value.receiver, value.key.removeprefix("self.")
        if word == value.key and receiver in ("", "self"):
            return word
        key, taken = (home, receiver, value.key), self._taken[home]
        if key not in self._given:
            prefix = f"{receiver.rpartition('.')[2]}_" * (word in taken and receiver != "self")
            self._given[key] = fresh(prefix + word, taken)
            taken.add(self._given[key])
        return self._given[key]

    def spell(self, home: Home, reads: list[Read]) -> None:
        """An op has no value, and is only waited for."""
        program = self._program
        for node, value in reads:
            holder = program.parent(node)
            is_awaited = isinstance(holder, ast.List) and "control_dep" in program.text(
                program.parent(holder) or holder
            )
            if not value.step.is_void:
                program.rewrite(node, self.of(home, value))
            elif isinstance(holder, ast.Call) and node in holder.args:
                holder.args.remove(node)
            elif isinstance(holder, ast.List) and is_awaited:
                holder.elts.remove(node)
            else:
                program.rewrite(node, "None")

    def spell_step(self, step: Step) -> None:
        program = self._program
        inside = [read for read in step.reads if program.is_within(read.node, step.node)]
        own = [
            n
            for n in ast.walk(step.node)
            if isinstance(n, ast.Attribute) and key_of(program, n) in step.written
        ]
        own = [
            n for n in own if n not in [read.node for read in inside] and n not in self._kept(step)
        ]
        self.spell(step.home, inside)
        for node in own:
            program.rewrite(node, self.of(step.home, own_value(step, key_of(program, node))))

    def _kept(self, step: Step) -> list[ast.AST]:
        """A variable that a first call makes is still held by its object."""
        program = self._program
        lazies = [
            each for each in (step.node, *statements_in(step.node)) if each in program.effects
        ]
        held = {program.text(each.test.left) for each in lazies}  # type: ignore[attr-defined]
        return [
            n
            for n in ast.walk(step.node)
            if isinstance(n, ast.Attribute) and program.text(n) in held
        ]


def drop_suffixes(program: Program) -> None:
    """A name of ours that has ended up in one function need not differ from another's."""
    for function in program.nodes(ast.FunctionDef):
        path, names = program.file_of(function).path, list(program.nodes(ast.Name, function))
        for name in sorted(bound_in(program, function) - set(parameters_of(function))):
            if (wanted := program.wanted.get((path, name), name)) == name:
                continue
            own = [each for each in names if each.id == name]
            is_plain = all(owner_of(program, each) is function for each in own)
            if own and is_plain and name not in _defined_in(function):
                rename(program, own if wanted not in words_in(function) else (), wanted)


def _defined_in(function: ast.FunctionDef) -> set[object]:
    return {getattr(each, "name", None) for each in ast.walk(function)}


def capture(program: Program, segments: dict[Step, Segment], kinds: list[Kind]) -> None:
    """A function reads a plain value when it is first called, and the graph did as it was built."""
    copies: dict[tuple[ast.AST, str, float], str] = {}
    for step, segment in segments.items():
        calls = [program.time(site.call) or 0 for kind, _ in segment.users for site in kind.sites]
        others = [
            s for kind, _ in segment.users for _, s in kind.placed if s.home is step.home
        ] + segment.steps
        others += [value.step for kind, _ in segment.users for value in kind.inputs]
        local = {key for each in others for key in each.written}
        linked = [read.node for read in step.reads]
        for node in uses_of(program, step.node).reads:
            if (
                not isinstance(node, ast.Name)
                or node in linked
                or flows(program, node)
                or owner_of(program, node) is not step.scope
            ):
                continue
            times = [
                program.time(s) or 0
                for s in statements_in(step.scope)
                if node.id in _bound_by(program, s)
            ]
            if node.id in local or any(step.time < time < max(calls, default=0) for time in times):
                key = (
                    step.scope,
                    node.id,
                    max((time for time in times if time < step.time), default=0),
                )
                if key not in copies:
                    copies[key] = program.fresh_name(f"{node.id}_1", step.marker)
                    program.insert_before(
                        step.marker, program.statements(f"{copies[key]} = {node.id}")
                    )
                rename(program, [node], copies[key])


def _bound_by(program: Program, statement: ast.stmt) -> set[str]:
    targets = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
    names = (n for target in targets if target for n in ast.walk(target) if isinstance(n, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
