"""What the eager rules share: their base class, fresh names, and templates for runs and steps."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from migrator.analysis.names.module import Module
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.scaffolding import Placeholder
from migrator.planning.eager.steps import Program, Step
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.edits import Edit, Part, Reindented, Symbol
from migrator.syntax.source import Source, Span


class EagerRule(Rule):
    eager: ClassVar[bool] = True
    order: ClassVar[int] = 10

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


def step_span(program: Program, step: Step) -> Span:
    """A step with its comments. Those that open the test describe the test, and stay."""
    source = program.module.source
    start = source.span(step.first).start
    while step.first is not program.function.body[0]:
        above = source.line_start(source.line_start(start) - 1)
        indent = source.indent_at(above)
        if indent != source.indent_of(step.first) or source.text[above + len(indent)] != "#":
            break
        start = above + len(indent)
    return Span(start, source.line_end(source.span(step.last).end))


def whole_lines(source: Source, span: Span) -> Span:
    return Span(source.line_start(span.start), source.next_line_start(span.end))


def step_lines(program: Program, step: Step, indent: str) -> list[Part]:
    """A step as complete lines at another indentation."""
    old = program.module.source.indent_of(step.first)
    return [indent, Reindented([step_span(program, step)], old, indent), "\n"]
