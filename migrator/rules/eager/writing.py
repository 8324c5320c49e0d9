"""What the eager rules share: their base class, fresh names, and templates for runs and steps."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from migrator.analysis.names.module import Module
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.scaffolding import Placeholder
from migrator.planning.eager.steps import Program, Step
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.blocks import CommentsAbove, Copy, Statement
from migrator.source.edits import Edit, Part, Reindented, Symbol
from migrator.source.source import Source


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


def fed_value(module: Module, placeholder: Placeholder, value: ast.expr) -> list[Part]:
    """The same for a function with an input signature, which does what `tf.constant` would."""
    if _needs_cast(module, placeholder, value):
        return fed_tensor(module, placeholder, value)
    return [module.source.span(value)]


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


def moved_step(program: Program, step: Step, last: Statement | None = None) -> list[Statement]:
    """A step for another place, with its comments. `last` replaces its statement."""
    new: list[Statement] = [CommentsAbove(step.first)] if has_own_comments(program, step) else []
    return [*new, last or Copy([step.last])]


def tensor_spec(source: Source, placeholder: Placeholder) -> list[Part]:
    shape = at_margin(source, placeholder.shape) if placeholder.shape else "None"
    dtype = at_margin(source, placeholder.dtype)
    return [tensorflow("TensorSpec", placeholder.call), "(", shape, ", ", dtype, ")"]


def tracing_decorator(source: Source, at: ast.AST, specs: Sequence[Sequence[Part]]) -> list[Part]:
    """AutoGraph would hide a branch on a tensor, at which a graph failed."""
    if not specs:
        return ["@", tensorflow("function", at), "(autograph=False)\n"]
    separator = f",\n{source.indent_unit * 2}"
    listed = [part for spec in specs for part in (separator, *spec)]
    first = separator[1:] if len(specs) > 1 else ""
    opening: list[Part] = ["@", tensorflow("function", at), "(autograph=False, input_signature=["]
    return [*opening, first, *listed[1:], "])\n"]
