"""From an argument to the parameter that takes it, in a function or class of the project."""

import ast

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project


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
