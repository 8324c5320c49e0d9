"""Takes sessions and graphs out of the fixtures and hooks of pytest, and out of their tests."""

import ast
from collections.abc import Iterator
from itertools import groupby

from migrator.analysis.calls.declared_fixtures import fixture_decorator
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function, bound_name
from migrator.model.fixtures import Fate
from migrator.planning.modes.surroundings import Surrounding
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.writing import EagerRule, tensorflow
from migrator.rules.sessions.graph_helpers import Pin, pin_of
from migrator.source.calls import arguments_of, rewrite_call
from migrator.source.edits import Edit, Part, insert
from migrator.source.imports import rewrite_import
from migrator.source.parameters import remove_parameters
from migrator.source.statements import (
    remove_decorator,
    remove_definitions,
    remove_statement,
    wrap_statements,
)


class EagerFixtures(EagerRule):
    name = "eager-fixtures"
    summary = "A converted test no longer gets a session or graph from a fixture or hook of pytest."
    why_safe = (
        "Only statements that open, reset or close one are dropped. Tests that stay in a graph "
        "get all that they had, and a fixture goes only with its last user in the tree."
    )
    is_bold = True
    before = """\
import pytest
import tensorflow as tf


@pytest.fixture
def sess():
    with tf.Session() as session:
        yield session


@pytest.mark.parametrize("n", [1, 2])
def test_double(sess, n):
    assert sess.run(tf.add(n, n)) == 2 * n
"""
    after = """\
import pytest
import tensorflow as tf


@pytest.mark.parametrize("n", [1, 2])
def test_double(n):
    assert tf.add(n, n).numpy() == 2 * n
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        if file.modes.has_eager_edits:
            yield from map(Rewrite.of, _edits(file))


def _edits(file: File) -> Iterator[Edit]:
    module, plan = file.module, file.modes.fixture_plan
    gone = {
        each.function
        for each, fate in plan.fates.items()
        if fate is Fate.FREED and _goes(file, each)
    }
    for each, fate in plan.fates.items():
        if each.function not in gone:
            yield from _free(file, each) if fate is Fate.FREED else _follow(file, each)
    for signature, parameters in groupby(dict.fromkeys(plan.parameters), module.parent):
        function = signature and module.parent(signature)
        if isinstance(function, Function) and function not in gone:
            yield from remove_parameters(file.source, function, list(parameters))
    of_marks = list(_marks(file, plan.marks))
    yield from (each for each in of_marks if isinstance(each, Edit))
    yield from _remove(file, [*gone, *(each for each in of_marks if isinstance(each, ast.stmt))])
    yield from _imports(file, plan.imports)


def _goes(file: File, each: Surrounding) -> bool:
    """A hook stays if another one calls it."""
    name = each.function.name
    is_hook = not fixture_decorator(file.module, each.function)
    is_called = is_hook and (file.module.names(name) or file.project.overall(_is_called, name))
    return each.is_pure and not (is_called or (is_hook and file.module.attributes(name)))


def _is_called(project: Project, name: str) -> bool:
    return project.mentions_anywhere(f".{name}(")


def _remove(file: File, gone: list[ast.stmt]) -> Iterator[Edit]:
    blocks = (file.module.flow.block_of(each) for each in gone)
    emptied = {b[0] for b in blocks if b is not file.module.tree.body and {*b} <= {*gone}}
    yield from (remove_statement(file.source, each, leave_pass=True) for each in emptied)
    yield from remove_definitions(file.source, (each for each in gone if each not in emptied))


def _free(file: File, each: Surrounding) -> Iterator[Edit]:
    if each.pin:
        yield remove_decorator(file.source, each.pin)
    statements = each.scaffold.statements
    is_emptied = len(statements) == len(each.function.body)
    for statement in statements:
        leave_pass = is_emptied and statement is statements[0]
        yield remove_statement(file.source, statement, leave_pass=leave_pass)


def _follow(file: File, each: Surrounding) -> Iterator[Edit]:
    source, function = file.source, each.function
    if each.follows:
        return
    if each.pin:
        pin = Pin([[source.code(given)] for given in [*each.pin.args, *each.pin.keywords]])
        yield Edit(source.span(each.pin), pin.of_test(skip_if_eager=each.is_pure))
    else:
        fixture = fixture_decorator(file.module, function)
        decorators = function.decorator_list
        below = decorators[decorators.index(fixture) + 1 :] if fixture else decorators
        start = source.line_start(source.span(below[0] if below else function).start)
        call = pin_of(file).of_test(skip_if_eager=each.is_pure)
        yield insert(start, source.indent_of(function), "@", *call, "\n")
    if each.scaffold.opens and not each.is_pure:
        for is_guarded, group in groupby(function.body, each.scaffold.statements.__contains__):
            first, *others = group
            if is_guarded:
                header: list[Part] = ["if not ", tensorflow("executing_eagerly", first), "():"]
                yield wrap_statements(source, first, [first, *others][-1], header)


def _marks(file: File, names: list[ast.expr]) -> Iterator[Edit | ast.stmt]:
    """A statement is one that goes."""
    module, source = file.module, file.source
    emptied = []
    for mark in dict.fromkeys(map(module.parent, names)):
        assert isinstance(mark, ast.Call)
        left = [each for each in arguments_of(source, mark) if each.node not in names]
        if left:
            yield rewrite_call(source, mark, left)
        else:
            emptied.append(mark)
    for holder, marks in groupby(emptied, module.parent):
        gone = list(marks)
        others = [each for each in getattr(holder, "elts", ()) if each not in gone]
        if isinstance(holder, Function | ast.ClassDef):
            yield from (remove_decorator(source, mark) for mark in gone)
        elif isinstance(holder, ast.List | ast.Tuple) and others:
            parts = [part for each in others for part in (", ", source.span(each))]
            yield Edit(source.span(holder), ["[", *parts[1:], "]"])
        else:
            yield module.flow.statement_of(gone[0])


def _imports(file: File, names: set[str]) -> Iterator[Edit]:
    """An import is how a file gets a fixture, so nothing else need name it."""
    module = file.module
    if module.path.endswith("conftest.py") or file.modes.is_imported:
        return
    for statement in module.tree.body:
        if isinstance(statement, ast.ImportFrom):
            unused = [
                alias
                for alias in statement.names
                if (name := bound_name(alias)) in names
                and not any(alias in module.flow.reaching(use) for use in module.names(name))
            ]
            if unused:
                yield rewrite_import(file.source, statement, unused)
