"""Finds the tests for pytest that a file makes on import, which have no `def` to decorate."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.summaries import summarize
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.planning.modes.defaults import Defaults


def made_tests(modes: Defaults) -> Iterator[ast.expr]:
    """Those that need a graph. A class of unittest enters one in `setUp` instead."""
    module, suite = modes.module, modes.suite
    owners = [module.tree, *(case.node for case in suite.cases if suite.is_for_pytest(case))]
    for value in _stored(module, owners) if suite.is_test_file else ():
        code = [(module.path, summarize(module, module.walk(value), None))]
        if _is_function(module, value) and modes.fixtures.cause(code, None):
            yield value


def _stored(module: Module, owners: list[ast.AST]) -> Iterator[ast.expr]:
    for node in module.nodes(ast.Assign):
        match node.targets[0]:
            case ast.Name(name) if name.startswith("test") and module.scope_of(node).node in owners:
                yield node.value
            case ast.Subscript(ast.Call(ast.Name("globals"))):
                yield node.value
    classes = {owner.name for owner in owners if isinstance(owner, ast.ClassDef)}
    for setter in module.names("setattr"):
        match module.call_of(setter):
            case ast.Call(args=[ast.Name(owner), _, value]) if owner in classes:
                yield value


def _is_function(module: Module, value: ast.expr | None, *, may_call: bool = True) -> bool:
    match value:
        case ast.Lambda():
            return True
        case ast.Name():
            bindings = module.flow.reaching(value)
            return bool(bindings) and all(isinstance(each, Function) for each in bindings)
        case ast.Call() if callee_name(module, value) == "functools.partial":
            return True
        case ast.Call(ast.Name() as factory) if may_call and _is_function(module, factory):
            makers = module.flow.reaching(factory)
            results = [n.value for n in module.nodes(ast.Return) if module.function_of(n) in makers]
            return bool(results) and all(_is_function(module, r, may_call=False) for r in results)
    return False
