"""What the eager rules share: their base class, fresh names, and templates for runs and steps."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from migrator.analysis.names.module import Module
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.resources import TrainingStep
from migrator.planning.eager.scaffolding import Placeholder
from migrator.planning.eager.steps import Program, Step
from migrator.planning.eager.tapes import Tape, is_named
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.blocks import CommentsAbove, Compound, Copy, Line, Statement
from migrator.syntax.edits import Edit, Part, Reindented, Symbol
from migrator.syntax.source import Source


class EagerRule(Rule):
    eager: ClassVar[bool] = True
    order: ClassVar[int] = 10
    # The tests that an earlier migration pinned are in files for TensorFlow 2.
    tensorflow: ClassVar[bool] = False

    def apply(self, file: File) -> Iterator[Rewrite]:
        for conversion in file.modes.conversions:
            for edit in self.edits(conversion, file.source):
                yield Rewrite.of(edit)

    def edits(self, conversion: Conversion, source: Source) -> Iterable[Edit]:
        raise NotImplementedError


def example(body: str) -> str:
    """A test file around the body of one test."""
    lines = "".join(f"        {line}" if line.strip() else line for line in body.splitlines(True))
    head = "import tensorflow as tf\n\n\nclass ExampleTest(tf.test.TestCase):\n"
    return f"{head}    def test_example(self):\n{lines}"


def tensorflow(name: str, at: ast.AST) -> Symbol:
    return Symbol("tensorflow", name, at, same_in_v1=True)


def fresh_name(program: Program, wanted: str, taken: Iterable[str] = ()) -> str:
    """`wanted`, numbered if the test or its file has that name already."""
    used = {node.id for node in program.values.nodes if isinstance(node, ast.Name)}
    used |= {*program.module.index.scopes[program.function].bindings, *taken}
    name, number = wanted, 1
    while name in used or name in program.module.index.top.bindings:
        number += 1
        name = f"{wanted}_{number}"
    return name


def fed_tensor(module: Module, placeholder: Placeholder, value: ast.expr) -> list[Part]:
    """The value as the session would have taken it: cast to the placeholder's dtype."""
    source = module.source
    constant = tensorflow("cast" if _needs_cast(module, placeholder, value) else "constant", value)
    return [constant, "(", source.span(value), ", ", source.span(placeholder.dtype), ")"]


def _needs_cast(module: Module, placeholder: Placeholder, value: ast.expr) -> bool:
    """`tf.constant` makes no booleans of Python's numbers, and no integers of its floats."""
    dtype = module.source.code(placeholder.dtype)
    if dtype.endswith("bool"):
        return not re.search(r"\b(True|False)\b", module.source.code(value))
    literal = module.value_of(value)
    if not re.search(r"int\d+$", dtype) or isinstance(literal, ast.Call):
        return False
    return any(
        isinstance(getattr(node, "value", None), float)
        or isinstance(getattr(node, "op", None), ast.Div)
        for part in module.walk(literal)
        for node in module.walk(module.value_of(part) if isinstance(part, ast.Name) else part)
    )


def at_margin(source: Source, node: ast.expr) -> Part:
    """`node`, for a new statement."""
    span = source.span(node)
    return Reindented([span], source.indent_at(span.start), "")


def has_own_comments(program: Program, step: Step) -> bool:
    """Comments that open the test describe the test, and stay."""
    return step.first is not program.function.body[0]


def training_names(program: Program, step: TrainingStep) -> tuple[str, str, str]:
    """Of the tape, the loss and the variables."""
    loss = getattr(step.loss, "id", None) or fresh_name(program, "loss")
    variables = getattr(step.variables, "id", None) or fresh_name(program, "trained")
    return fresh_name(program, "tape"), loss, variables


def tape_block(program: Program, tape: Tape, recorded: Sequence[Statement]) -> Compound:
    name = fresh_name(program, "tape")
    body: list[Statement] = [Line([f"{name}.watch({watched.id})"]) for watched in tape.watched]
    body += recorded
    if not is_named(tape.target):
        value = at_margin(program.module.source, tape.target)
        body.append(Line([f"{fresh_name(program, 'target')} = ", value]))
    rest = f"({'persistent=True' * tape.is_persistent}) as {name}:"
    return Compound(["with ", tensorflow("GradientTape", tape.call), rest], body)


def moved_step(
    conversion: Conversion, step: Step, last: Statement | None = None
) -> list[Statement]:
    """A step for another place, with its comments. `last` replaces its last statement."""
    program = conversion.program
    new: list[Statement] = [CommentsAbove(step.first)] if has_own_comments(program, step) else []
    for tape in conversion.tapes:
        if program.statement_of(tape.call) is step.last:
            new.append(tape_block(program, tape, [Copy(tape.recorded)] if tape.recorded else []))
            new += [CommentsAbove(step.last, all=True)] if tape.recorded else []
    return [*new, last or Copy([step.last])]
