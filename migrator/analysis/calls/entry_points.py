"""Finds the ways in which a file's code is started as a program, besides its main guard."""

import ast
import re
from posixpath import basename

from migrator.analysis.calls.definitions import Definitions
from migrator.analysis.calls.lineage import Definition
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function

_DECLARES = ("setup.py", "setup.cfg", "pyproject.toml")
# `name = package.module:object`, as setuptools, Poetry and Flit write it. A prefix may be computed.
_ENTRY_POINT = re.compile(r"""=[ \t]*["']?(?:%s|\{\w*\})?\.?(\w[\w.]*) ?: ?([A-Za-z_][\w.]*)""")
_REGISTERS = ("command", "group")  # As in click and Typer.
_LAUNCHES = re.compile(r"(.*\.)?(app\.run|app\.main|fire\.Fire|typer\.run|main)")
_HANDS_OVER = ("map", "imap", "imap_unordered", "starmap", "map_async", "apply_async", "submit")
_READS_ARGUMENTS = ("parse_args", "parse_known_args")


def commands(module: Module, project: Project) -> list[Function | ast.expr]:
    """The functions that a command line leads to, or the expressions that give them."""
    declared = (names for path, names in project.overall(_declared) if path == module.path)
    found = [each for names in declared for each in _bound_to(module, names)]
    for method in module.attributes(*_REGISTERS):
        decorator = module.call_of(method) or method
        user = module.parent(decorator)
        if isinstance(user, Function) and decorator in user.decorator_list:
            found.append(user)
        elif isinstance(user, ast.Call) and user.func is decorator:
            found += user.args[:1]
    return found


def workers(module: Module) -> list[Function]:
    """The functions of the file that it hands to other processes."""
    given = [word.value for word in module.nodes(ast.keyword) if word.arg == "target"]
    given += (call.args[0] for call, _ in module.method_calls(*_HANDS_OVER) if call.args)
    names = (name for each in given for name in module.walk(each) if isinstance(name, ast.Name))
    return [f for name in names for f in module.flow.reaching(name) if isinstance(f, Function)]


def _bound_to(module: Module, names: tuple[str, ...]) -> list[Function | ast.expr]:
    binding = module.index.top.bindings.get(names[0], [None])[-1]
    if isinstance(binding, ast.ClassDef):
        member = names[1] if names[1:] else "__init__"
        binding = module.index.scopes[binding].bindings.get(member, [None])[-1]
    elif names[1:]:  # The method of an object.
        return [f for f in module.nodes(ast.FunctionDef) if f.name == names[-1]]
    if isinstance(binding, Function):
        return [binding]
    value = module.assigned_value(binding) if binding else None
    # An application object has to keep its attributes, and its commands are found by those.
    is_object = any(isinstance(module.parent(n), ast.Attribute) for n in module.names(names[0]))
    return [value] if value and not is_object else []


def _declared(project: Project) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each entry point's file, and the names that lead to it there."""
    found = []
    for declaration in project.all_paths:
        text = project.text(declaration) if basename(declaration) in _DECLARES else ""
        for dotted, attribute in _ENTRY_POINT.findall(text):
            first, *rest = attribute.split(".")
            for module in filter(None, map(project.module, _files_of(project, dotted))):
                target, more = Definitions(module, project).look_up(module.path, f":{first}")
                if isinstance(target, Definition):
                    found.append((target.path, (target.name, *more, *rest)))
    return tuple(found)


def _files_of(project: Project, dotted: str) -> list[str]:
    """By the longest end of the name that fits, since a build may map folders to other names."""
    parts = dotted.split(".")
    for start in range(len(parts)):
        stem = "/" + "/".join(parts[start:])
        ends = (f"{stem}.py", f"{stem}/__init__.py")
        if paths := sorted(path for path in project.paths if f"/{path}".endswith(ends)):
            return paths
    return []


def launches(module: Module, statement: ast.stmt) -> bool:
    """Whether the statement hands control to a `main`, or to a library that calls one."""
    return any(
        _LAUNCHES.fullmatch(name := callee_name(module, call) or getattr(call.func, "id", ""))
        and not is_test_runner(name)
        for call in calls_at_once(module, statement)
    )


def is_test_runner(name: str) -> bool:
    return name in ("nose.main", "nose.run", "nose.runmodule") or name.endswith("test.main")


def reads_command_line(module: Module) -> bool:
    """Whether it does so on import."""
    uses = module.attributes("argv", *_READS_ARGUMENTS)
    return any(module.function_of(use) is None for use in uses)


def calls_at_once(module: Module, statement: ast.stmt) -> list[ast.Call]:
    if isinstance(statement, Function | ast.ClassDef):
        return []
    calls = (node for node in module.walk(statement) if isinstance(node, ast.Call))
    return [call for call in calls if module.function_of(call) is None]
