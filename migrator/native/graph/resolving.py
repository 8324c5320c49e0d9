"""Finds the statement that gave a name the tensor which is read from it."""

import ast
from collections.abc import Iterable, Iterator

from migrator.native.flow.marking import flows
from migrator.native.flow.references import key_of, uses_in, uses_of
from migrator.native.graph.steps import Phase, Read, Step, Value
from migrator.native.program import Program
from migrator.native.tree.names import (
    DEFINITIONS,
    class_of,
    scope_of,
    scopes_around,
    statements_in,
    words_in,
)
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import SUMMARY, VOID


class Resolver:
    def __init__(self, program: Program, steps: list[Step]) -> None:
        self._program, self.steps = program, steps
        self.aliases: dict[Step, Value] = {}
        self._compounds: dict[ast.AST, Step] = {
            s.node: s for s in steps if is_compound(s.node) and s.node not in program.bundles
        }
        self._iterators: dict[int, Step] = {}
        for holder in program.iterators:
            key, scope = key_of(program, holder.targets[0]), scope_of(program, holder)
            step = Step(
                holder, scope, scope, holder, program.time(holder) or 0, written={key: None}
            )
            step.spec, step.is_input = f"tf.type_spec_from_value({key})", True
            self._iterators |= dict.fromkeys(program.note(holder.value).elements, step)
        for step in steps:
            self._link(step)
        for step in (each for each in steps if each.lists_variables and not each.reads):
            readers = [s.phase for s in steps if any(r.value.step is step for r in s.reads)]
            step.phase = min([*readers, Phase.GRADIENT]) if readers else step.phase

    def is_an_iterator(self, step: Step) -> bool:
        return step in self._iterators.values()

    def _link(self, step: Step) -> None:
        program = self._program
        if step.is_input:
            return
        awaited = [node for each in step.after for node in ast.walk(each)]
        nodes = uses_of(program, step.node).reads + uses_in(program, awaited).reads
        step.reads = self.reads_in(nodes, step.time) + list(self._left_as_they_were(step))
        value = getattr(step.node, "value", None)
        if (
            isinstance(step.node, ast.Assign)
            and len(step.written) == 1
            and [read.node for read in step.reads] == [value]
        ):
            self.aliases[step] = step.reads[0].value
        is_needed_by_none = not step.written or all(
            layout is None for layout in step.written.values()
        )
        if step.summaries and is_needed_by_none and not isinstance(step.node, ast.Assign):
            step.phase = Phase.SUMMARY
        step.phase = max(
            [step.phase, *(min(read.value.step.phase, Phase.UPDATE) for read in step.reads)]
        )

    def _left_as_they_were(self, step: Step) -> Iterator[Read]:
        """What a branch or a loop may not write keeps the value that it had."""
        bound: set[str] = set()
        uses_of(self._program, step.node, bound)
        for key in sorted(step.written.keys() - bound) if step.node in self._compounds else ():
            if not self._is_read_after(step, key):
                continue
            writers = [
                s
                for s in self.steps
                if s.scope is step.scope and key in s.written and s.time < step.time
            ]
            for last in (each for each in writers[-1:] if not each.is_input):
                yield Read(
                    ast.Name(key), Value("self" * isinstance(step.home, ast.ClassDef), last, key)
                )

    def _is_read_after(self, step: Step, key: str) -> bool:
        """An attribute may be read from anywhere."""
        program = self._program
        later = (s for s in statements_in(step.scope) if (program.time(s) or 0) > step.time)
        outside = [each for each in later if not program.is_within(each, step.node)]
        defined = (each for each in statements_in(step.scope) if isinstance(each, DEFINITIONS))
        inner = (node for each in defined for node in ast.walk(each))
        tops = (each for each in outside if program.parent(each) not in outside)
        reads = [*inner, *(read for each in tops for read in uses_of(program, each).reads)]
        own = (node for node in reads if key_of(program, node) == key)
        return "." in key or not all(_is_of_its_loop(program, node, key) for node in own)

    def reads_in(self, nodes: Iterable[ast.expr], time: float) -> list[Read]:
        program, found = self._program, []
        for node in nodes:
            iterator = next(
                (self._iterators[e] for e in program.note(node).elements if e in self._iterators),
                None,
            )
            if iterator:
                found.append(Read(node, Value("", iterator, key_of(program, node))))
            elif self._is_a_first_value(node, time):
                continue
            elif flows(program, node) and not program.holds_only(node, SUMMARY, VOID):
                found.append(Read(node, self.value_of(node, time)))
        return found

    def _is_a_first_value(self, node: ast.expr, time: float) -> bool:
        """The `bias` of `total = bias`, which moves only since a loop goes on from `total`."""
        program = self._program
        is_whole = isinstance(program.parent(node), ast.Assign) and program.flowing.get(node)
        is_plain = is_whole and not any(each.flows for each in program.elements(node))
        return bool(is_plain) and self._by_name(node, time) is None

    def value_of(self, node: ast.expr, time: float) -> Value:
        value = self._by_name(node, time) or self.by_element(
            self._program.note(node).elements, self._program.note(node).layout
        )
        if value is None:
            program = self._program
            program.decline(
                node,
                f"it cannot be told where `{program.text(node)}` was made; build it where it "
                "is run, or keep it in an attribute of the model",
            )
        return self._origin(value, node)

    def _origin(self, value: Value, node: ast.expr) -> Value:
        """Past `self.loss = loss`, unless `loss` has gone on to hold something else."""
        origin = self.aliases.get(value.step)
        is_changed = node in uses_in(self._program, [node]).writes
        around = (e for e in self._program.ancestors(node) if e in self._compounds)
        is_changed |= any(value.key in self._compounds[each].written for each in around)
        if origin is None or is_changed:
            return value
        later = (
            s for s in self.steps if s.time > origin.step.time and s.scope is origin.step.scope
        )
        is_rewritten = not origin.step.is_input and any(
            origin.key in step.written for step in later
        )
        return value if is_rewritten else origin.seen_from(value.receiver)

    def _by_name(self, node: ast.expr, time: float) -> Value | None:
        program = self._program
        if isinstance(node, ast.Attribute) and key_of(program, node):
            receiver, key = program.text(node.value), f"self.{node.attr}"
            classes = program.classes(node.value) or [
                class_of(program, s) for s in scopes_around(program, node)
            ]
            writers = [s for s in self.steps if s.home in classes and key in s.written]
        elif isinstance(node, ast.Name):
            receiver, key, writers = "self", node.id, []
            for scope in scopes_around(program, node):
                writers = writers or [
                    s for s in self.steps if s.scope is scope and key in s.written and s.time < time
                ]
        else:
            return None
        own = set(program.note(node).elements)
        earlier = [step for step in writers if step.time < time]
        if not earlier:
            return None
        step = max(earlier, key=lambda each: each.time)
        is_another = (
            isinstance(step.written[key], int)
            and len(own) == 1
            and isinstance(node, ast.Name)
            and step.scope is not scope_of(program, node)
            and step.written[key] not in own
        )
        return (
            None if is_another else Value(receiver * isinstance(step.home, ast.ClassDef), step, key)
        )

    def by_element(self, elements: list[int], layout: object) -> Value | None:
        """For one that was handed to a function, or kept in a container."""
        is_single = len(elements) == 1 or not isinstance(layout, int)
        for step in self.steps if is_single and layout is not None else ():
            for key in (key for key, own in step.written.items() if own == layout):
                if not isinstance(step.home, ast.ClassDef):
                    return Value("", step, key)
        return None


def _is_of_its_loop(program: Program, node: ast.AST, key: str) -> bool:
    loops = (each for each in program.ancestors(node) if isinstance(each, ast.For))
    return any(key in words_in(e.target) and not program.is_within(node, e.iter) for e in loops)
