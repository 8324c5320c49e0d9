"""Decides which arm stays of each branch on the mode, in code that will only run eagerly."""

import ast

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.suite.mode_branches import ModeBranch, mode_branches
from migrator.syntax.statements import owns_lines


class Fold(Struct, eq=False):
    statement: ast.If
    kept: list[ast.stmt]


def plan_folds(module: Module, function: Function, *, ran_eagerly: bool) -> list[Fold]:
    source, folds = module.source, []
    gone: set[ast.AST] = set()
    for branch in mode_branches(module, function):
        arms = [*branch.eager, *branch.graph]
        # An `elif` has no lines of its own to take out.
        is_plain = source.code(branch.statement).startswith("if") and all(
            owns_lines(source, each) and not source.code(each).startswith("elif") for each in arms
        )
        if is_plain and branch.statement not in gone:
            folds.append(Fold(branch.statement, _kept(branch, ran_eagerly=ran_eagerly)))
            gone |= dropped_by(module, folds[-1])
    return folds


def _kept(branch: ModeBranch, *, ran_eagerly: bool) -> list[ast.stmt]:
    """The author's eager arm, unless it leaves out what the graph's arm did."""
    if ran_eagerly or (branch.eager and not all(map(_gives_up, branch.eager))):
        return branch.eager
    return branch.graph


def _gives_up(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(None) | ast.Pass():
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr="skipTest" | "skip"))):
            return True
    return False


def dropped_by(module: Module, fold: Fold) -> set[ast.AST]:
    """The test and the other arm."""
    statement = fold.statement
    parts = (p for p in [statement.test, *statement.body, *statement.orelse] if p not in fold.kept)
    return {node for part in parts for node in module.walk(part)}
