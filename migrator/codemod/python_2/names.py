"""Built-in names and attributes that Python 3 spells otherwise, or lacks."""

import ast
import importlib
from collections.abc import Iterator

from migrator.analysis.versions.python import has_fallback
from migrator.codemod.python_2.file import Python2File, Step, helper
from migrator.knowledge import python_2 as table
from migrator.source.edits import Edit, rename_attribute, replace
from migrator.source.source import Span


def steps(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    for name in file.builtins(*{**table.BUILTINS, **table.LOST_BUILTINS}, "cmp"):
        call = module.call_of(name)
        if name.id == "cmp":
            yield replace(source, name, helper("cmp"))
        elif name.id == "unicode" and call and len(call.args) + len(call.keywords) > 1:
            yield replace(source, name, helper("decode"))
        elif name.id in table.BUILTINS and (call or name.id not in table.LOST_BUILTINS):
            yield _builtin(file, name, table.BUILTINS[name.id])
        else:
            advice = table.LOST_BUILTINS[name.id]
            yield file.finding(name, "name", f"Python 3 has no {name.id}; {advice}")
    stored = {a.attr for a in module.nodes(ast.Attribute) if not isinstance(a.ctx, ast.Load)}
    stored |= {function.name for function in module.nodes(ast.FunctionDef)}
    for node in module.attributes(*sorted(table.ATTRIBUTES.keys() - stored)):
        if not has_fallback(module, node) and not file.is_for_both:
            yield rename_attribute(source, node, table.ATTRIBUTES[node.attr])
    yield from _of_modules(file)
    first = source.text[: source.line_end(0)]
    if first.startswith("#!") and "python2" in first:
        start = first.index("python2")
        end = start + len(first[start:].split()[0])
        yield Edit(Span(start, end), ["python3"])


def _builtin(file: Python2File, name: ast.Name, new: str) -> Edit:
    """The file may have a variable of the new name, such as `input`."""
    is_shadowed = file.module.scope_of(name).owner(new)
    return replace(file.source, name, f'__import__("builtins").{new}' if is_shadowed else new)


def _of_modules(file: Python2File) -> Iterator[Step]:
    module = file.module
    for reference in module.references:
        home, *members = reference.dotted.split(".")
        call = module.call_of(reference.node)
        if has_fallback(module, reference.node) or home in file.around.modules:
            continue
        if reference.dotted == "sys.setdefaultencoding":
            if (
                call
                and isinstance(module.parent(call), ast.Expr)
                and call.lineno == call.end_lineno
            ):
                yield replace(file.source, call, "pass")
        elif home in table.THINNED_MODULES and members:
            dotted = f"{home}.{members[0]}"
            if dotted not in table.MOVED and not hasattr(importlib.import_module(home), members[0]):
                message = f"Python 3 has no {dotted}; use the built-in type, or its method"
                yield file.finding(reference.node, "name", message)
