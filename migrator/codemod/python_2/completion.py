"""The steps that add lines. They run with the other rules, so that no finding moves."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.versions.python import has_fallback, is_unbound
from migrator.codemod.python_2 import imports
from migrator.codemod.python_2.file import OWN_HELPERS, Python2File, Step
from migrator.codemod.python_2.outline import RULE, ProjectOutline
from migrator.knowledge import python_2 as table
from migrator.model.results import Finding
from migrator.model.support import HELPER_PREFIX
from migrator.rules.api.renaming.aliases import rename_aliases
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import Edit, Symbol, insert, replace
from migrator.source.source import Span
from migrator.source.statements import insert_after, owns_lines


class Completion(Rule):
    name = RULE
    tensorflow = False

    def __init__(self, around: ProjectOutline, *, is_for_both: bool) -> None:
        self._around, self._is_for_both = around, is_for_both

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, source = file.module, file.source
        original = Python2File(module, self._around, is_for_both=self._is_for_both)
        for node in module.nodes(ast.Name):
            if node.id.startswith(OWN_HELPERS) and is_unbound(module, node):
                definition = helper(node.id.removeprefix(HELPER_PREFIX))
                yield Rewrite.of(replace(source, node, definition))
        for node in original.builtins(*table.MOVED_BUILTINS):
            symbol = Symbol(table.MOVED_BUILTINS[node.id], node.id, node)
            yield Rewrite.of(replace(source, node, symbol))
        yield from rename_aliases(module, _moved_without_fallback(module))
        for step in (*imports.steps(original), *_sorts(original), *_classes(original)):
            yield step if isinstance(step, Finding) else Rewrite.of(step)


def _moved_without_fallback(module: Module) -> dict[str, str]:
    uses: list[tuple[str, ast.AST]] = [(module.imported(a), a) for a in module.nodes(ast.alias)]
    uses += [(each.dotted, each.node) for each in module.references if len(each.chain) > 1]
    spared = {name for name, node in uses if name in table.MOVED and has_fallback(module, node)}
    return {old: new for old, new in table.MOVED.items() if old not in spared}


def _sorts(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    calls = [(call, call.args[1:]) for call in file.calls("sorted")]
    # The first argument of an array's `sort` is an axis.
    calls += [
        (call, call.args if call.args and _is_function(module, call.args[0]) else [])
        for call, method in file.methods("sort")
        if not module.resolve(method)
    ]
    for call, positional in calls:
        words = {word.arg: word for word in call.keywords}
        if not positional and "cmp" not in words:
            continue
        if len(positional) > 1 or "key" in words:
            message = "sorting takes no cmp now; join it with the key, in functools.cmp_to_key"
            yield file.finding(call, "sort", message)
            continue
        function = positional[0] if positional else words["cmp"].value
        place = source.span(positional[0] if positional else words["cmp"])
        if isinstance(function, ast.Constant):
            yield Edit(place, ["key=None"])
        else:
            wrapper = Symbol("functools", "cmp_to_key", call)
            yield Edit(place, ["key=", wrapper, "(", source.span(function), ")"])


def _is_function(module: Module, node: ast.expr) -> bool:
    value = module.value_of(node)
    if isinstance(value, ast.Name):
        bindings = module.flow.reaching(value)
        return "cmp" in value.id or any(isinstance(each, ast.FunctionDef) for each in bindings)
    return isinstance(value, ast.Lambda) or "cmp" in getattr(value, "attr", "")


def _classes(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    for node in module.nodes(ast.ClassDef):
        bound = module.index.scopes[node].bindings
        for method in (each for each in node.body if isinstance(each, ast.FunctionDef)):
            if (line := _addition(file, node, method)) and owns_lines(source, method):
                yield insert_after(source, method, [line])
            advice = table.LOST_SPECIAL_METHODS.get(method.name)
            if advice and "__lt__" not in bound and not file.is_for_both:
                message = f"Python 3 does not call {method.name}; {advice}"
                yield file.finding(method, "special-method", message)
        for binding in [] if file.is_for_both else bound.get("__metaclass__", [])[-1:]:
            if (value := module.assigned_value(binding)) and not node.keywords:
                yield _with_metaclass(file, node, source.code(value))


def _addition(file: Python2File, owner: ast.ClassDef, method: ast.FunctionDef) -> str:
    bound = file.module.index.scopes[owner].bindings
    new = table.SPECIAL_METHODS.get(method.name)
    required = len(method.args.args) - len(method.args.defaults)
    if new and new not in bound and (method.name != "next" or required == 1):
        return f"{new} = {method.name}"
    if method.name == "__eq__" and "__hash__" not in bound and not file.is_for_both:
        # Python 3 takes the inherited hash from a class that defines equality.
        return f"__hash__ = {ast.unparse(owner.bases[0])}.__hash__" if owner.bases else ""
    return ""


def _with_metaclass(file: Python2File, node: ast.ClassDef, metaclass: str) -> Edit:
    source = file.source
    if node.bases:
        return insert(source.span(node.bases[-1]).end, f", metaclass={metaclass}")
    start = source.text.index(node.name, source.span(node).start + len("class")) + len(node.name)
    return Edit(Span(start, source.text.index(":", start)), [f"(metaclass={metaclass})"])
