"""Writes a function for each segment, and one under `tf.function` for each kind of run."""

import ast
import re
from collections import defaultdict
from itertools import groupby
from typing import Any

from migrator.native.flow.marking import is_transparent
from migrator.native.graph.kinds import Kind, is_discarded, loop_that_binds
from migrator.native.graph.local_names import LocalNames
from migrator.native.graph.segments import Segment, in_order
from migrator.native.graph.steps import Home, Phase, Step
from migrator.native.program import TAKEN_BY_KERAS, TAKEN_BY_MODULES, Program
from migrator.native.sessions import runs_in
from migrator.native.training.updates import TAPE
from migrator.native.tree.names import (
    DEFINITIONS,
    LOOPS,
    fresh,
    last_word,
    scope_of,
    statements_in,
    words_in,
)
from migrator.recording.survey import LSTM_STATE

_Line = tuple[tuple[ast.With, ...], ast.stmt]  # A statement, and the scopes around it.
_SAYS_NOTHING = re.compile(
    r"(train(ing|er)?|optim\w*|opt|op|step|solver|update|apply_grad\w*|minimize\w*)(_op)?"
)


class Writer:
    def __init__(self, program: Program, names: LocalNames, segments: dict[Step, Segment]) -> None:
        self._program, self._names, self._segments = program, names, segments
        self._last: dict[ast.stmt, ast.stmt] = {}  # What was last put after a statement.
        self._named: dict[ast.AST, set[str]] = defaultdict(set)  # By class or by file.

    def write(self, kinds: list[Kind]) -> None:
        segments = list(dict.fromkeys(self._segments.values()))
        for step in self._segments:
            self._names.spell_step(step)
            self._program.block_of(step.node).remove(step.node)
        for segment in segments:
            if not segment.is_inline:
                self._name_segment(segment)
        for segment in segments:
            if not segment.is_inline:
                self._define_segment(segment)
        for kind in kinds:
            self._define_kind(kind)

    def _fresh(self, word: str, home: Home) -> str:
        program = self._program
        if isinstance(home, ast.ClassDef):
            own = self._named[home]
            name = fresh(word, {*TAKEN_BY_MODULES, *TAKEN_BY_KERAS, *own, *_defined_in(home)})
            own.add(name)
            return name
        local = {key for step in self._segments if not step.is_void for key in step.written}
        ops = {key for step in self._segments if step.is_void for key in step.written}
        tree = program.file_of(home).tree
        bound = {
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        name = fresh(word, words_in(tree) - (ops - bound) | self._named[tree] | local)
        self._named[tree].add(name)
        return name

    def _name_segment(self, segment: Segment) -> None:
        last = segment.steps[-1]
        word = (
            (segment.outputs[-1].key if segment.outputs else next(iter(last.written), ""))
            .removeprefix("self.")
            .strip("_")
        )
        if segment.phase is Phase.SUMMARY:
            word = "add_summaries"
        elif segment.phase is Phase.UPDATE:
            word = "update_weights"
        else:
            word = f"compute_{re.sub('_op$', '', word)}" if word else "check_tensors"
        segment.name = self._fresh(word, segment.home)

    def _lines(self, step: Step) -> list[_Line]:
        program, node = self._program, step.node
        found = list(node.body) if node in program.bundles and isinstance(node, ast.If) else [node]
        program.hand_comments(node, found[0]) if found[0] is not node else None
        for position, each in enumerate(found):
            if step.is_void and isinstance(each, ast.Assign):
                found[position] = program.statement("$op", op=each.value)
                program.comments[found[position]] = program.comments_of(each)
        if step.is_void and not any(
            _does_something(program, n) for each in found for n in ast.walk(each)
        ):
            return []
        is_shared = len(self._segments[step].users) > 1 and self._segments[step].is_inline
        is_ours = step.phase in (Phase.GRADIENT, Phase.UPDATE)
        copies = [program.copy(each) if is_shared else each for each in found]
        for each, copy in zip(found, copies, strict=True):  # The first copy takes the comments.
            if each in program.comments:
                program.comments[copy] = program.comments.pop(each)
        return [(() if is_ours else step.wrappers, each) for each in copies]

    def _nested(self, lines: list[_Line], depth: int = 0) -> list[ast.stmt]:
        program, body = self._program, []
        for scope, group in groupby(lines, lambda line: line[0][depth : depth + 1]):
            if not scope:
                body += [statement for _, statement in group]
                continue
            block = program.statement("with scope: pass")
            block.items, block.body = (
                [program.copy(i) for i in scope[0].items],
                self._nested(list(group), depth + 1),
            )
            if all(
                isinstance(each, ast.Pass | ast.With | ast.FunctionDef)
                for each in statements_in(scope[0])
            ):
                program.hand_comments(scope[0], block)
            body.append(block)
        return body

    def _function(
        self, name: str, home: Home, parameters: list[str], body: list[ast.stmt]
    ) -> ast.FunctionDef:
        listed = ", ".join(["self"] * isinstance(home, ast.ClassDef) + parameters)
        function = self._program.statement(f"def {name}({listed}): pass")
        function.body = body
        self._program.adopt(function)
        return function  # type: ignore[no-any-return]

    def _define_segment(self, segment: Segment) -> None:
        home, name = segment.home, self._names.of
        body = self._nested([line for step in segment.steps for line in self._lines(step)])
        if segment.outputs:
            body += self._program.statements(
                f"return {', '.join(name(home, v) for v in segment.outputs)}"
            )
        parameters = [TAPE] * segment.takes_the_tape + [
            name(home, value) for value in segment.inputs
        ]
        segment.definition = self._function(segment.name, home, parameters, body)
        if body:
            self._refuse_conditions(segment.steps, segment.steps[-1].marker)
            self._put(segment.definition, home, segment.steps[-1].marker)

    def _put(self, new: ast.stmt, home: Home, marker: ast.stmt) -> None:
        program = self._program
        if isinstance(home, ast.ClassDef) and isinstance(new, ast.FunctionDef):
            program.insert_after(home.body[-1], [new])
            return
        while (
            (outer := program.parent(marker)) and isinstance(outer, ast.With) and not runs_in(outer)
        ):
            marker = outer
        program.insert_after(self._last.get(marker, marker), [new])
        self._last[marker] = new

    def _refuse_conditions(self, steps: list[Step], marker: ast.stmt) -> None:
        """A statement under a condition must not end up in a function that is there without it."""
        program = self._program
        for step in (
            each
            for each in steps
            if each.scope is scope_of(program, marker) or isinstance(each.home, ast.ClassDef)
        ):
            blocks = (
                e
                for e in program.ancestors(step.marker)
                if program.is_within(e, step.scope) and e is not step.scope
            )
            for block in (each for each in blocks if isinstance(each, (ast.If, *LOOPS))):
                if not program.is_within(marker, block):
                    program.decline(
                        block,
                        "a part of the graph is built under this, beside an input, an update "
                        "or a run; take those out of it",
                    )

    def _call(self, kind: Kind, receiver: str, segment: Segment) -> list[_Line]:
        program, name = self._program, self._names.of
        if segment.definition is None or not segment.definition.body:
            return []
        is_visible = isinstance(segment.home, ast.ClassDef) or program.is_within(
            kind.home, segment.home
        )
        if not is_visible:
            program.decline(
                next(iter(kind.sites)).call,
                "it runs a graph that was built in two functions, neither inside the other; "
                "build it in one",
            )
        inputs = [TAPE] * segment.takes_the_tape + [
            name(kind.home, v.seen_from(receiver)) for v in segment.inputs
        ]
        outputs = ", ".join(name(kind.home, value.seen_from(receiver)) for value in segment.outputs)
        call = f"{receiver}.{segment.name}" if receiver else segment.name
        return [
            (
                (),
                program.statement(f"{outputs} = " * bool(outputs) + f"{call}({', '.join(inputs)})"),
            )
        ]

    def _body(self, kind: Kind) -> list[ast.stmt]:
        program, (units, recorded) = self._program, in_order(kind, self._segments)
        parts = [
            self._lines(s.steps[0]) if s.is_inline else self._call(kind, r, s) for r, s in units
        ]
        writing = [
            n
            for n, (_, segment) in enumerate(units)
            if any(step.summaries for step in segment.steps)
        ]
        start = (
            (0 if writing[0] < recorded else writing[0]) if writing and kind.writer else len(units)
        )

        def block(first: int, last: int) -> list[ast.stmt]:
            return self._nested([line for part in parts[first:last] for line in part])

        taken = sum(
            program.text(each).count(f"{TAPE}.gradient(")
            for _, step in kind.placed
            for each in ast.walk(step.node)
            if isinstance(each, ast.Attribute | ast.Call)
            and isinstance(each, ast.Call)
            and program.text(each.func) == f"{TAPE}.gradient"
        )
        tape = []
        if recorded:
            tape = program.statements(
                f"with tf.GradientTape({'persistent=True' * (taken > 1)}) as {TAPE}: pass"
            )
            tape[0].body = block(0, recorded)  # type: ignore[attr-defined]
        if start == len(units):
            return tape + block(recorded, len(units))
        if kind.step and start <= max(
            (n for n, (_, s) in enumerate(units) if s.phase is Phase.UPDATE), default=-1
        ):
            program.decline(
                next(iter(kind.sites)).call,
                "its summaries take the step after the update, and are made before it",
            )
        step = f"tf.cast({kind.step}, tf.int64)" if kind.step else "step"
        is_conditional = any(site.writing and site.writing.condition for site in kind.sites)
        under = program.statement(
            "with "
            f"{kind.writer}.as_default({step}){', tf.summary.record_if(writes)' * is_conditional}: "
            "pass"
        )
        under.body = tape + block(recorded, len(units)) if start == 0 else block(start, len(units))
        return [under] if start == 0 else [*tape, *block(recorded, start), under]

    def _returned(self, kind: Kind) -> list[ast.stmt]:
        program, values, effects = self._program, [], []
        receiver = next(iter(kind.sites.values()))
        for item in kind.items:
            holder = program.statement("$item", item=item.node)
            self._names.spell(kind.home, item.reads)
            for node in [
                n
                for n in ast.walk(holder)
                if receiver
                and isinstance(n, ast.Name | ast.Attribute)
                and program.text(n) == receiver
            ]:
                program.rewrite(node, "self")
            effects += [holder] * (item.is_void and not item.is_a_name and bool(item.reads))
            values += ["None"] * kind.has_gaps if item.is_void else [holder.value]
        template = "return [$values]" if kind.has_gaps else "return $values"
        return effects + (program.statements(template, values=values) if values else [])

    def _specs(self, kind: Kind) -> list[str]:
        program, found, site = self._program, [], next(iter(kind.sites))
        for value in kind.inputs:
            step = value.step
            self._derive_spec(step)
            is_near = isinstance(step.home, ast.ClassDef) or program.is_within(
                kind.home, step.scope
            )
            is_near = is_near and (
                step.spec.startswith("self.") or not isinstance(step.home, ast.ClassDef)
            )
            if step.spec and is_near:
                spec = value.receiver + step.spec[4:] if value.receiver else step.spec
                keys = site.keys.get(step)
                found.append(f"{{key: {spec}[key] for key in {list(keys)}}}" if keys else spec)
            else:
                found.append(self._literal_spec(kind, step.written.get(value.key)))
        found += ["tf.TensorSpec([], tf.int64)"] * bool(kind.writer and not kind.step)
        return found + ["tf.TensorSpec([], tf.bool)"] * bool(
            site.writing and site.writing.condition
        )

    def _derive_spec(self, step: Step) -> None:
        """Of a first state, whose sizes may come from flags."""
        program, value = self._program, getattr(step.node, "value", None)
        if (
            step.spec
            or step.reads
            or value is None
            or "get_initial_state" not in program.text(value)
        ):
            return
        word = next(iter(step.written)).removeprefix("self.")
        step.spec = program.fresh_target(f"{word}_spec", step.marker)
        template = f"{step.spec} = {program.helper('specs_like', step.marker)}($value)"
        program.insert_before(step.marker, program.statements(template, value=program.copy(value)))

    def _literal_spec(self, kind: Kind, layout: Any) -> str:
        """Without the sizes that were seen, since other flags may give others."""
        if layout is None or (isinstance(layout, dict) and LSTM_STATE not in layout):
            self._program.decline(
                next(iter(kind.sites)).call,
                "the shape of a tensor that it feeds is not known; feed a placeholder",
            )
        if isinstance(layout, int):
            element = self._program.survey.elements[layout]
            shape = element.shape and [None] * len(element.shape)
            return f"tf.TensorSpec({shape}, tf.{element.dtype})"
        parts = layout[LSTM_STATE] if isinstance(layout, dict) else layout
        return f"[{', '.join(self._literal_spec(kind, each) for each in parts)}]"

    def _define_kind(self, kind: Kind) -> None:
        program, site = self._program, next(iter(kind.sites))
        specs, whole = self._specs(kind), self._whole_segment(kind)
        if whole and whole.definition:
            function, kind.name = whole.definition, whole.name
        else:
            kind.name = self._fresh(self._word(kind), kind.home)
            parameters = [self._names.of(kind.home, value) for value in kind.inputs]
            parameters += ["step"] * bool(kind.writer and not kind.step) + ["writes"] * bool(
                site.writing and site.writing.condition
            )
            function = self._function(
                kind.name, kind.home, parameters, self._body(kind) + self._returned(kind)
            )
        marker = self._place(kind, function, is_there=bool(whole))
        signature = f"input_signature=[{', '.join(specs)}]"
        if isinstance(kind.home, ast.ClassDef) and specs:
            wrapping = f"self.{kind.name} = tf.function(self.{kind.name}, {signature})"
            self._put(program.statement(wrapping), kind.home, marker)
        else:
            function.decorator_list = [
                program.expression(f"tf.function({signature})" if specs else "tf.function")
            ]
            program.adopt(function)
        kind.time, kind.definition = program.time(marker) or 0, function

    def _whole_segment(self, kind: Kind) -> Segment | None:
        """One whose function is all that a kind of run needs."""
        units, _ = in_order(kind, self._segments)
        if (
            len(units) != 1
            or kind.writer
            or kind.has_gaps
            or not all(item.is_a_name for item in kind.items)
        ):
            return None
        receiver, segment = units[0]
        is_at_home = (
            segment.home is kind.home and receiver in ("", "self") and not segment.is_inline
        )
        is_same = (
            segment.inputs == kind.inputs
            and segment.outputs == kind.roots
            and segment.phase is Phase.FORWARD
        )
        # Under another's tape it would be differentiated as a call, which is slower.
        is_free = not any(user.trains or user.writer for user, _ in segment.users)
        return (
            segment
            if is_at_home
            and is_same
            and is_free
            and not (segment.definition and segment.definition.decorator_list)
            else None
        )

    def _word(self, kind: Kind) -> str:
        ops = [
            value.key.removeprefix("self.").strip("_") for value in kind.roots if value.step.is_void
        ]
        if kind.trains:
            return (
                "train_step"
                if len(ops) != 1 or _SAYS_NOTHING.fullmatch(ops[0])
                else re.sub("_op$", "", ops[0])
            )
        named = [
            last_word(item.node)
            or getattr(getattr(item.node, "func", None), "id", "")
            or (item.reads[-1].value.key if item.reads else "")
            for item in kind.items
        ]
        words = [re.sub(r"^self\.|_op$", "", each).strip("_") for each in named if each] or ops
        if not words:
            return f"write_{re.sub(r'.*[.]|(summary_?)?writer', '', kind.writer)}summaries"
        is_for_its_effect = all(is_discarded(self._program, site) for site in kind.sites)
        return (
            words[0]
            if is_for_its_effect or (ops and not kind.items)
            else "evaluate_" + "_and_".join(words[-2:])
        )

    def _place(self, kind: Kind, function: ast.FunctionDef, *, is_there: bool) -> ast.stmt:
        """After all that it needs, or for what is built where it is run, before that."""
        program, site = self._program, next(iter(kind.sites))
        steps = [step for _, step in kind.placed] + [value.step for value in kind.inputs]
        own = [step for step in steps if step.home is kind.home]
        is_built_there = any(not item.is_a_name and item.reads for item in kind.items)
        if own and not (is_built_there and scope_of(program, site.call) is kind.home):
            marker = max(own, key=lambda step: step.time).marker
            self._refuse_conditions([s for _, s in kind.placed if s.home is kind.home], marker)
            if not is_there:
                self._put(function, kind.home, marker)
            return marker
        around = [
            e
            for e in (program.statement_of(site.call), *program.ancestors(site.call))
            if isinstance(e, ast.stmt)
        ]
        around = [each for each in around if scope_of(program, each) is kind.home]
        if not around:
            program.decline(
                site.call,
                "what it fetches was built outside the function that runs it; pass the "
                "model instead",
            )
        loops = [
            e
            for e in around
            if isinstance(e, (*LOOPS, *DEFINITIONS))
            and not any(program.is_within(s.marker, e) for s in own)
        ]
        first = loops[-1] if loops and not loop_that_binds(program, site) else around[0]
        if not is_there:
            program.insert_before(first, [function])
        return first


def _defined_in(owner: ast.ClassDef) -> set[str]:
    nodes = list(ast.walk(owner))
    stored = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }
    return stored | {each.name for each in nodes if isinstance(each, ast.FunctionDef)}


def _does_something(program: Program, node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_word(node.func) not in (
        "group",
        "no_op",
        "control_dependencies",
    )


def remove_markers(program: Program, steps: list[Step]) -> None:
    for step in steps:
        if not step.is_input:
            program.block_of(step.marker).remove(step.marker)
        if (
            not step.is_input
            and program.is_attached(step.node)
            and scope_of(program, step.node) is step.scope
        ):
            program.remove(step.node)
    for block in program.nodes(ast.With):
        is_awaiting = (
            "control_dependencies" in program.text(block.items[0].context_expr)
            and scope_of(program, block) in program.homes
        )
        has_only_definitions = is_transparent(program, block) and all(
            isinstance(e, ast.FunctionDef) or program.text(e).partition(" =")[0].endswith("_spec")
            for e in block.body
        )
        if is_awaiting or has_only_definitions:
            program.unwrap(block, with_its_comment=False)
    for declaration in program.nodes(ast.Global):
        used = {n.id for n in ast.walk(scope_of(program, declaration)) if isinstance(n, ast.Name)}
        declaration.names = [name for name in declaration.names if name in used]
        if not declaration.names:
            program.remove(declaration)
