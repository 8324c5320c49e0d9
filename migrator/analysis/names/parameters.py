"""From an argument to the parameter that takes it, in a function or class of the project."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.model.support import HELPER_PREFIX
from migrator.source.calls import bind


def parameter_for(
    project: Project, module: Module, call: ast.Call, slot: int | str | None
) -> tuple[Module, ast.arg] | None:
    """`slot` is the argument's position or keyword."""
    home: Module | None = module
    name = call.func.id if isinstance(call.func, ast.Name) else ""
    if dotted := module.resolve(call.func):
        path, names = project.locate(module.path, dotted) or ("", [])
        home, name = (project.module(path), names[0]) if len(names) == 1 else (None, "")
    for definition in home.index.top.bindings.get(name, []) if home else ():
        for position, parameter in enumerate(_parameters(definition)):
            if home and slot in (position, parameter.arg):
                return home, parameter
    return None


def arguments_for(module: Module, parameter: ast.arg) -> list[ast.expr] | None:
    """What its own file may give a parameter. None for a test that pytest gives a fixture."""
    function = module.index.parents[module.index.parents[parameter]]
    if not isinstance(function, ast.FunctionDef):
        return []
    names = [each.arg for each in _parameters(function)]
    is_method = isinstance(module.parent(function), ast.ClassDef) and names[:1] == ["self"]
    if is_method and parameter.arg == "self":
        return []
    calls = module.calls_by_name.get(function.name, [])
    givers = [each for each in function.decorator_list if _may_give(module, each, parameter.arg)]
    if function.name.startswith("test") and not (calls or givers):
        return None
    defaults = dict(zip(names[::-1], function.args.defaults[::-1], strict=False))
    found = [*givers, *filter(None, [defaults.get(parameter.arg)])]
    found += getattr(module.parent(function), "decorator_list", []) if not calls else []
    for call in calls:
        bound = bind(call, names[is_method:])
        if bound is None or parameter.arg not in names:
            found += [*call.args, *(word.value for word in call.keywords)]
        else:
            found += filter(None, [bound.get(parameter.arg)])
    return found


def _may_give(module: Module, decorator: ast.expr, parameter: str) -> bool:
    """A pin gives no argument, and a mark of pytest only one that it names."""
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    name = module.resolve(callee) or module.source.code(callee)
    if name == "pytest.mark.parametrize":
        return parameter in re.findall(r"\w+", module.source.code(decorator))
    return not name.startswith("pytest.mark.") and HELPER_PREFIX not in name


def uses_of(module: Module, parameter: ast.arg) -> list[ast.Name]:
    function = module.index.parents[module.index.parents[parameter]]
    names = (node for node in module.walk(function) if isinstance(node, ast.Name))
    return [n for n in names if n.id == parameter.arg and parameter in module.flow.reaching(n)]


def _parameters(definition: ast.AST) -> list[ast.arg]:
    """What a call of this function or class can pass by position."""
    if isinstance(definition, ast.ClassDef):
        methods = [node for node in definition.body if getattr(node, "name", "") == "__init__"]
        return _parameters(methods[-1])[1:] if methods else []
    if isinstance(definition, ast.FunctionDef):
        return [*definition.args.posonlyargs, *definition.args.args]
    return []
