"""The requirements that a `setup.py` spells out. The file is read, and never run."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from migrator.project.dependencies.formats.text import beside_item, requirement
from migrator.project.dependencies.model import Declarations, Slot
from migrator.syntax.source import Source, SourceError

_MAIN = "install_requires"
_KEYWORDS = (_MAIN, "extras_require", "tests_require")
_NAMES_A_FILE = re.compile(r"requirements[^\s]*\.(txt|in)\b")


def read(text: str) -> Declarations:
    try:
        return _Reader(Source(text)).read()
    except SourceError as error:
        raise ValueError(error.message) from error


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._found = Declarations()
        self._seen: set[ast.AST] = set()
        # What each variable or keyword is given anywhere in the file, on any branch.
        self._values: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._additions: defaultdict[str, list[ast.expr]] = defaultdict(list)
        for node in ast.walk(source.tree):
            table = self._additions if isinstance(node, ast.AugAssign | ast.Call) else self._values
            for name, value in _given(node):
                table[name].append(value)

    def read(self) -> Declarations:
        for keyword in _KEYWORDS:
            self._follow(keyword, "" if keyword == _MAIN else keyword, is_certain=True)
        has_list = self._found.slot is not None
        self._found.reads_files = not has_list and bool(_NAMES_A_FILE.search(self._source.text))
        return self._found

    def _follow(self, name: str, group: str, is_certain: bool) -> None:
        values = self._values[name]
        for value in values:
            self._visit(value, group, is_certain and len(values) == 1)
        for value in self._additions[name]:
            self._visit(value, group, is_certain=False)

    def _visit(self, node: ast.expr, group: str, is_certain: bool, in_list: bool = False) -> None:
        if node in self._seen:
            return
        self._seen.add(node)
        match node:
            case ast.Constant(str(value)):
                self._string(node, value, group, is_certain, in_list)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                if not items and isinstance(node, ast.List) and is_certain and not group:
                    self._found.slot = Slot(self._source.span(node).start + 1, '"', '", ')
                # What is added to the list of one branch is missing from the others.
                group += "" if is_certain else f"@{node.lineno}:{node.col_offset}"
                for item in items:
                    self._visit(item, group, is_certain, in_list=True)
            case ast.Dict(_, values):
                for value in values:
                    self._visit(value, f"{group}:{value.lineno}:{value.col_offset}", is_certain)
            case ast.Name(name):
                self._follow(name, group, is_certain)
            case ast.Starred(value) | ast.Call(ast.Name("list" | "sorted" | "tuple"), [value]):
                self._visit(value, group, is_certain)
            case ast.IfExp(_, one, other):
                for value in (one, other):
                    self._visit(value, group, is_certain=False)
            case ast.BinOp(one, ast.Add(), other) if not in_list:
                for value in (one, other):
                    self._visit(value, group, is_certain, in_list=False)

    def _string(
        self, node: ast.expr, value: str, group: str, is_certain: bool, in_list: bool
    ) -> None:
        start, end = self._source.span(node)
        if self._source.text[start + 1 : end - 1] != value:
            return  # It has a prefix or escapes, or is in pieces.
        slot = beside_item(self._source.text, start, end) if in_list else None
        if slot and is_certain and not group:
            self._found.slot = slot
        if group.startswith("@") and self._found.slot:
            slot = None  # The list that always counts serves every branch.
        branch = group if is_certain or in_list else f"{group}@{start}"
        if declared := requirement(value, start + 1, branch, slot):
            self._found.declared.append(declared)


def _given(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets, value):
            for target in targets:
                match target:
                    case ast.Name(name):
                        yield name, value
                    case ast.Subscript(_, ast.Constant(str(key))) if key in _KEYWORDS:
                        yield key, value
                    case ast.Subscript(ast.Name(name)):
                        yield name, value
        case ast.AugAssign(ast.Name(name), _, value):
            yield name, value
        case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            yield name, value
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend"), [value]):
            yield name, value
        case ast.keyword(str(name), value) if name in _KEYWORDS:
            yield name, value
        case ast.Dict(keys, values):
            for word, value in zip(keys, values, strict=True):
                if isinstance(word, ast.Constant) and word.value in _KEYWORDS:
                    yield str(word.value), value
