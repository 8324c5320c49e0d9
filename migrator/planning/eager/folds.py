"""Of each branch on the mode, the graph's arm stays: it holds the checks that were made."""

import ast

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.mode_branches import mode_branches
from migrator.source.statements import owns_lines


class Fold(Struct, eq=False):
    statement: ast.If
    kept: list[ast.stmt]


def plan_folds(module: Module, function: Function) -> list[Fold]:
    source, folds = module.source, []
    gone: set[ast.AST] = set()
    for branch in mode_branches(module, function):
        arms = [*branch.eager, *branch.graph]
        # An `elif` has no lines of its own to take out.
        is_plain = source.code(branch.statement).startswith("if") and all(
            owns_lines(source, each) and not source.code(each).startswith("elif") for each in arms
        )
        if is_plain and branch.statement not in gone:
            folds.append(Fold(branch.statement, branch.graph))
            gone |= dropped_by(module, folds[-1])
    return folds


def dropped_by(module: Module, fold: Fold) -> set[ast.AST]:
    """The test and the other arm."""
    statement = fold.statement
    parts = (p for p in [statement.test, *statement.body, *statement.orelse] if p not in fold.kept)
    return {node for part in parts for node in module.walk(part)}
