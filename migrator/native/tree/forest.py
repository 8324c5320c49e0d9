"""The trees of several files, and the ways to change them."""

import ast
import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from migrator.native.tree.expressions import Expressions, on_one_line
from migrator.native.tree.origins import BLOCKS, VERBATIM, Comments, Origin, comments_in, origins_in
from migrator.native.tree.printing import Printer
from migrator.source.layout.lines import Lines
from migrator.source.layout.wrapping import Style
from migrator.source.source import Source

Node = TypeVar("Node", bound=ast.AST)
# A text is written as it is, and a list is joined with commas.
Hole = ast.AST | str | Sequence[ast.AST | str]
_HOLE = "_hole_"
_WIDEST = 100
_SHARED = (ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop)


@dataclass(eq=False)
class File:
    path: str
    source: Source
    tree: ast.Module
    dump: str = ""
    helpers: set[str] = field(default_factory=set)  # Definitions of ours that it is to hold.


class Forest:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.comments: dict[ast.AST, Comments] = {}
        self._origins: dict[ast.AST, Origin] = {}
        self._parents: dict[ast.AST, ast.AST] = {}
        self._expressions = Expressions(self._origins)
        # What is known of a node is known of its copies.
        self._tables: list[dict[ast.AST, Any]] = [self._origins]

    def add(self, path: str, source: Source) -> File:
        file = self.files[path] = File(path, source, source.tree, ast.dump(source.tree))
        _ = source.indent_unit  # It is read from the tree, once.
        self._origins |= origins_in(source, is_ours=False)
        self.comments |= comments_in(source)
        self.adopt(source.tree)
        return file

    def printed(self, file: File) -> str:
        source = file.source
        if ast.dump(file.tree) == file.dump:
            return source.text
        width = min(Lines(source.text).width(source.indent_unit), _WIDEST)
        printer = Printer(self._origins, self.comments, Style(width, "\n", source.indent_unit))
        return printer.module(file.tree)

    def text(self, node: ast.AST) -> str:
        return on_one_line(self._expressions.text(node))

    def adopt(self, node: ast.AST) -> None:
        """Call it after changing what is below a node by hand."""
        for parent in ast.walk(node):
            self._parents.update(dict.fromkeys(ast.iter_child_nodes(parent), parent))

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while parent := self._parents.get(node):
            yield (node := parent)

    def enclosing(self, node: ast.AST, kinds: type[Node] | tuple[type[Node], ...]) -> Node | None:
        return next((each for each in self.ancestors(node) if isinstance(each, kinds)), None)

    def statement_of(self, node: ast.AST) -> ast.stmt:
        found = node if isinstance(node, ast.stmt) else self.enclosing(node, ast.stmt)
        assert found is not None
        return found

    def is_within(self, node: ast.AST, outer: ast.AST) -> bool:
        return node is outer or outer in self.ancestors(node)

    def is_attached(self, node: ast.AST) -> bool:
        """Whether it is still a part of a file."""
        while parent := self._parents.get(node):
            if not any(each is node for each in ast.iter_child_nodes(parent)):
                return False
            node = parent
        return isinstance(node, ast.Module)

    def file_of(self, node: ast.AST) -> File:
        top = [node, *self.ancestors(node)][-1]
        return next(file for file in self.files.values() if file.tree is top)

    def line_of(self, node: ast.AST) -> int:
        """In the text that was read. For what we wrote, that of something near."""
        near = (*ast.walk(node), *self.ancestors(node))
        return next(filter(None, (self._origins[n].line for n in near if n in self._origins)), 1)

    def is_ours(self, node: ast.AST) -> bool:
        return node in self._origins and not self._origins[node].line

    def nodes(self, kind: type[Node], under: ast.AST | None = None) -> Iterator[Node]:
        """Inner ones first, in the order of the text. One that is removed meanwhile is left out."""
        tops = [under] if under else [file.tree for file in self.files.values()]
        found = [node for top in tops for node in _inner_first(top) if isinstance(node, kind)]
        return (node for node in found if under or self.is_attached(node))

    def statements(self, template: str, **holes: Hole) -> list[ast.stmt]:
        """`$name` stands for a hole."""
        nodes: list[ast.AST] = []

        def filled(hole: Hole) -> str:
            if isinstance(hole, ast.AST):
                nodes.append(self.copy(hole) if any(hole is each for each in nodes) else hole)
                return f"{_HOLE}{len(nodes) - 1}"
            return hole if isinstance(hole, str) else ", ".join(map(filled, hole))

        source = Source(re.sub(r"\$(\w+)", lambda found: filled(holes[found[1]]), template))
        self._origins |= origins_in(source, is_ours=True)
        self.adopt(source.tree)
        for name in [each for each in ast.walk(source.tree) if isinstance(each, ast.Name)]:
            if name.id.startswith(_HOLE):
                node = nodes[int(name.id.removeprefix(_HOLE))]
                self._put(self._parents[name], name, [_in_context(node, name.ctx)])
        self.adopt(source.tree)
        for statement in source.tree.body:
            del self._parents[statement]
        return source.tree.body

    def statement(self, template: str, **holes: Hole) -> Any:
        (found,) = self.statements(template, **holes)
        return found

    def verbatim(self, code: str) -> ast.stmt:
        """A definition that is printed just as it is given."""
        (found,) = self.statements(code)
        self._origins[found] = replace(self._origins[found], header=VERBATIM)
        return found

    def expression(self, template: str, **holes: Hole) -> ast.expr:
        found: ast.expr = self.statement(template, **holes).value
        del self._parents[found]
        return found

    def copy(self, node: Node) -> Node:
        if isinstance(node, _SHARED):
            return node
        twin = copy.copy(node)
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(twin, name, [self.copy(v) if isinstance(v, ast.AST) else v for v in value])
            elif isinstance(value, ast.AST):
                setattr(twin, name, self.copy(value))
        self._parents.update(dict.fromkeys(ast.iter_child_nodes(twin), twin))
        for table in self._tables:
            if node in table:
                table[twin] = table[node]
        return twin

    def _put(self, parent: ast.AST, old: ast.AST, new: Sequence[ast.AST]) -> None:
        for name, value in ast.iter_fields(parent):
            if value is old:
                setattr(parent, name, new[0])
            elif isinstance(value, list) and old in value:
                value[value.index(old) : value.index(old) + 1] = new
        self._parents.update(dict.fromkeys(new, parent))

    def rewrite(self, old: ast.AST, template: str, **holes: Hole) -> Any:
        """Replaces an expression, which may itself be a hole."""
        parent = self._parents[old]
        stand_in = ast.Name(_HOLE)
        self._put(parent, old, [stand_in])
        new = self.expression(template, **holes)
        self._put(parent, stand_in, [_in_context(new, getattr(old, "ctx", ast.Load()))])
        return new

    def replace(self, old: ast.stmt, new: Sequence[ast.stmt]) -> None:
        """The comments go to the first of the new statements."""
        if new and old not in new and old in self.comments:
            self.comments[new[0]] = self.comments.pop(old)
        self._put(self._parents[old], old, new)

    def insert_before(self, anchor: ast.stmt, new: Sequence[ast.stmt]) -> None:
        self._put(self._parents[anchor], anchor, [*new, anchor])

    def insert_after(self, anchor: ast.stmt, new: Sequence[ast.stmt]) -> None:
        self._put(self._parents[anchor], anchor, [anchor, *new])

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        parent = self._parents[statement]
        blocks = (getattr(parent, name, []) for name in BLOCKS)
        return next(block for block in blocks if statement in block)

    def remove(self, statement: ast.stmt, *, with_its_comment: bool = True) -> None:
        """The comment right above it goes too. Those further up are about more than it."""
        block, lead = self.block_of(statement), self.comments.get(statement, Comments()).lead
        following = block[block.index(statement) + 1 :][:1]
        while with_its_comment and lead and lead[-1] and not lead[-1].startswith("#!"):
            lead = lead[:-1]
        for each in following:
            own = self.comments.setdefault(each, Comments())
            while lead and not lead[-1] and own.lead[:1] == [""]:
                lead = lead[:-1]
            own.lead[:0] = lead
        block.remove(statement)

    def unwrap(
        self, compound: ast.With | ast.If | ast.Try, *, with_its_comment: bool = True
    ) -> None:
        body, compound.body = compound.body, []
        self.insert_after(compound, body)
        self.remove(compound, with_its_comment=with_its_comment or not body)

    def comments_of(self, statement: ast.AST) -> Comments:
        return self.comments.setdefault(statement, Comments())

    def hand_comments(self, old: ast.stmt, new: ast.stmt) -> None:
        """Those above it."""
        if old in self.comments:
            self.comments.setdefault(new, Comments()).lead[:0] = self.comments[old].lead
            self.comments[old].lead = []


def _inner_first(top: ast.AST) -> list[ast.AST]:
    found, waiting = [], [top]
    while waiting:
        found.append(waiting.pop())
        waiting += ast.iter_child_nodes(found[-1])
    return found[::-1]


def _in_context(node: Node, context: ast.expr_context) -> Node:
    if hasattr(node, "ctx"):
        node.ctx = context
        for each in getattr(node, "elts", ()):
            _in_context(each, context)
    return node
