"""The requirements that a `setup.py` spells out. The file is read, and never run."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from migrator.project.dependencies.conditions import condition_of
from migrator.project.dependencies.formats.pip import read_python_bound, read_requirement
from migrator.project.dependencies.formats.text import Slot, Spelled, TextDocument
from migrator.project.dependencies.model import Declared, DependencyError, Inclusion, Notation
from migrator.source.source import Source, SourceError

_MAIN, _PYTHON = "install_requires", "python_requires"
_KEYWORDS = (_MAIN, "extras_require", "tests_require", _PYTHON)
_FILE_NAME = re.compile(r"[^\s*]+\.(?:txt|in|pip)")
_REST_OF_ITEM = re.compile(r"[ \t]*(,?)[ \t]*(#[^\r\n]*)?(?=[\r\n])")


class _Way(Struct, frozen=True):
    """How a value reaches `setup`."""

    group: str
    is_certain: bool = True  # It does on every branch.
    item: ast.expr | None = None  # The item of a list that it is the value of.
    alone: ast.expr | None = None  # The extra that it is the whole value of.
    marker: str = ""  # From the key of its extra.


class SetupPy(TextDocument):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        try:
            self._source = Source(text)
            nodes = list(ast.walk(self._source.tree))
        except SourceError as error:
            raise DependencyError(error.line, error.message) from error
        self._seen: set[tuple[ast.AST, str]] = set()
        self._open: set[str] = set()
        # What each variable or keyword is given anywhere in the file, on any branch.
        self._values: defaultdict[str, list[ast.AST]] = defaultdict(list)
        self._additions: defaultdict[str, list[ast.AST]] = defaultdict(list)
        for node in nodes:
            table = self._additions if isinstance(node, ast.AugAssign | ast.Call) else self._values
            for name, value in _given(node):
                table[name].append(value)
        for keyword in _KEYWORDS:
            self._follow(keyword, _Way("" if keyword == _MAIN else keyword))
        self.notation = Notation.PIP if self.slot else None

    def _follow(self, name: str, way: _Way) -> None:
        if name in self._open:
            return
        self._open.add(name)
        values = self._values[name]
        for value in values:
            self._visit(value, replace(way, is_certain=way.is_certain and len(values) == 1))
        for value in self._additions[name]:
            self._visit(value, replace(way, is_certain=False, alone=None))
        self._open.remove(name)

    def _visit(self, node: ast.AST, way: _Way) -> None:
        if (node, way.group) in self._seen:
            return
        self._seen.add((node, way.group))
        match node:
            case ast.Constant(str(value)):
                self._string(node, value, way)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                if not items and isinstance(node, ast.List) and way.is_certain and not way.group:
                    self.slot = Slot(self._source.span(node).start + 1, "", ", ", '"')
                # What is added to the list of one branch is missing from the others.
                group = way.group + ("" if way.is_certain else f"@{node.lineno}:{node.col_offset}")
                for item in items:
                    self._visit(item, replace(way, group=group, item=item, alone=None))
            case ast.Dict(keys, values):
                for key, extra in zip(keys, values, strict=True):
                    name = str(key.value) if isinstance(key, ast.Constant) else ""
                    self._extra(extra, replace(way, marker=name.partition(":")[2]))
            case ast.Call(ast.Name("dict"), [], keywords):
                for keyword in keywords:
                    self._extra(keyword.value, way)
            case ast.Name(name):
                self._follow(name, way)
            case ast.Starred(inner) | ast.Call(ast.Name("list" | "sorted" | "tuple"), [inner]):
                self._visit(inner, replace(way, item=None, alone=None))
            case ast.IfExp(_, one, other):
                for branch in (one, other):
                    self._visit(branch, replace(way, is_certain=False))
            case ast.BinOp(one, ast.Add(), other) if not way.item:
                for part in (one, other):
                    self._visit(part, replace(way, alone=None))
            case _:
                self._files_read_by(node, way.group)

    def _extra(self, value: ast.expr, way: _Way) -> None:
        group = f"{way.group}:{value.lineno}:{value.col_offset}"
        self._visit(value, replace(way, group=group, alone=value))

    def _files_read_by(self, computed: ast.AST, group: str) -> None:
        pending, names = [computed], set()
        while pending:
            node = pending.pop()
            if _FILE_NAME.fullmatch(path := _path_in(node)):
                self.inclusions.append(Inclusion(getattr(node, "lineno", 1), path, group=group))
            elif isinstance(node, ast.Name) and node.id not in names:
                names.add(node.id)
                pending += self._values[node.id] + self._additions[node.id]
            else:
                pending += ast.iter_child_nodes(node)

    def _string(self, node: ast.expr, value: str, way: _Way) -> None:
        start, end = self._source.span(node)
        quote, slot = self.text[end - 1], None
        if way.item:
            slot = self._beside(way.item, quote)
            self.slot = slot if way.is_certain and not way.group else self.slot
        elif way.alone:
            first, last = self._source.span(way.alone)
            slot = Slot(last, ", ", "", quote, openings=((first, "["),), closing="]")
        if declared := self._declared(value.strip(), node.lineno, way):
            if declared.group.startswith("@") and self.slot and not way.marker:
                slot = None  # The list that always counts serves every branch.
            group = declared.group if way.is_certain or slot else f"{declared.group}@{start}"
            declared = replace(
                declared, group=group, is_removable=False, takes_neighbours=slot is not None
            )
            self.note(declared, Spelled(start, end, value.strip(), slot, quote))

    def _declared(self, code: str, line: int, way: _Way) -> Declared | None:
        if way.group.startswith(_PYTHON):
            return read_python_bound(code, line)
        declared = read_requirement(code, line, way.group)
        try:
            condition = condition_of(way.marker)
        except ValueError:
            return None
        if declared and condition.is_outdated:
            obstacle = "the key of its list leaves out every Python that TensorFlow runs on"
            return replace(declared, condition=condition, obstacle=obstacle)
        return declared

    def _beside(self, item: ast.expr, quote: str) -> Slot:
        """Laid out as the item is."""
        start, end = self._source.span(item)
        margin = len(self.text[:start].rstrip(" \t"))
        rest = _REST_OF_ITEM.match(self.text, end)
        if self.text[margin - 1] == "(" and self.text[end:].lstrip().startswith(")"):
            # The brackets around an item are no part of its span.
            return Slot(margin - 1, "", ", ", quote)
        if not rest or self.text[margin - 1] not in "\r\n":
            return Slot(end, ", ", "", quote)
        new_line = self.newline + self.text[margin:start]
        if rest[1]:
            return Slot(rest.end(), new_line, ",", quote)
        if rest[2]:  # A comma could not go between the item and its comment without moving that.
            return Slot(start, "", f",{new_line}", quote)
        return Slot(end, f",{new_line}", "", quote)


def _path_in(node: ast.AST) -> str:
    """The constant end of a path, such as that of `os.path.join(here, "deps", "base.txt")`."""
    match node:
        case ast.Constant(str(text)):
            return text.lstrip("/")
        case ast.BinOp(one, ast.Div(), other):
            return "/".join(filter(None, map(_path_in, (one, other))))
        case ast.Call(ast.Attribute(_, "join" | "joinpath") | ast.Name("join" | "Path"), parts):
            return "/".join(filter(None, map(_path_in, parts)))
    return ""


def _given(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.Assign(targets, value):
            for target in targets:
                match target:
                    case ast.Name(name):
                        yield name, value
                    case ast.Subscript(_, ast.Constant(str(key))) if key in _KEYWORDS:
                        yield key, value
                    case ast.Subscript(ast.Name(name), index):
                        yield name, ast.Dict([index], [value])
        case ast.AugAssign(ast.Name(name), _, value):
            yield name, value
        case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            yield name, value
        case ast.withitem(value, ast.Name(name)) | ast.For(ast.Name(name), ast.Call() as value):
            yield name, value
        case ast.FunctionDef(name):
            yield name, node
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update"), [value]):
            yield name, value
        case ast.keyword(str(name), value) if name in _KEYWORDS:
            yield name, value
        case ast.Dict(keys, values):
            for word, value in zip(keys, values, strict=True):
                if isinstance(word, ast.Constant) and word.value in _KEYWORDS:
                    yield str(word.value), value
