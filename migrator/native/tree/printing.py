"""Prints blocks of statements with their comments. What is unchanged keeps each of its bytes."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from migrator.native.tree.expressions import KEPT_BREAK, Expressions, on_one_line
from migrator.native.tree.origins import VERBATIM, Comments, Origin, header_dump, is_compound
from migrator.source.layout.statement import Statement
from migrator.source.layout.wrapping import Style, wrap

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Printer:
    def __init__(
        self, origins: Mapping[ast.AST, Origin], comments: Mapping[ast.AST, Comments], style: Style
    ) -> None:
        self._origins, self._comments, self._style = origins, comments, style
        self._expressions = Expressions(origins)

    def module(self, tree: ast.Module) -> str:
        lines = [*self._block(tree.body, ""), *self._comments[tree].lead]
        return "\n".join(lines).replace(KEPT_BREAK, "\n") + "\n"

    def _is_new(self, node: ast.AST) -> bool:
        return node not in self._origins or not self._origins[node].line

    def _was_first(self, node: ast.AST, indent: str) -> bool:
        return self._origins[node].is_first and self._origins[node].indent == indent

    def _block(self, body: Sequence[ast.stmt], indent: str) -> Iterator[str]:
        if not body:
            yield indent + "pass"
        for position, node in enumerate(body):
            lead = list(self._lead(node, indent))
            near = body[max(position - 1, 0) : position + 1]
            if any(isinstance(each, _DEFINITIONS) and self._is_new(each) for each in near):
                while lead and not lead[0]:
                    del lead[0]
                lead[:0] = [""] * (1 if indent else 2)
            is_now_first = not position and (
                self._is_new(node) or (indent and not self._was_first(node, indent))
            )
            while lead and not lead[0] and is_now_first:
                del lead[0]
            yield from lead
            yield from self._statement(node, indent)

    def _lead(self, node: ast.stmt, indent: str) -> Iterator[str]:
        is_in_place = not self._is_new(node) and self._origins[node].indent == indent
        for line in self._comments.get(node, Comments()).lead:
            yield (
                line
                if not line or (is_in_place and line.startswith(indent))
                else indent + line.lstrip()
            )

    def _statement(self, node: ast.stmt, indent: str) -> Iterator[str]:
        origin, comments = self._origins.get(node), self._comments.get(node, Comments())
        is_same = origin is not None and origin.line > 0 and origin.dump == ast.dump(node)
        if origin and origin.header == VERBATIM:
            yield origin.text
        elif origin and is_same and origin.indent == indent:
            last = node
            while is_compound(last):
                last = max(
                    (e for e in ast.walk(last) if isinstance(e, ast.stmt) and e is not last),
                    key=_end,
                )
            yield indent + origin.text + self._comments.get(last, Comments()).tail
        elif is_compound(node):
            yield from self._compound(node, indent)
        else:
            text = self._expressions.text(node)
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                text = text.replace(KEPT_BREAK, "\n")  # A docstring moves with its code.
            yield from (indent + each for each in comments.inner if each not in text)
            yield self._laid_out(text, origin, indent) + comments.tail

    def _laid_out(self, text: str, origin: Origin | None, indent: str, end: str = "") -> str:
        old = origin.indent if origin and origin.line else ""
        text = indent + re.sub(rf"\n{old}(?=.)", "\n" + indent, text) + end
        is_old = origin is not None and origin.line > 0
        if KEPT_BREAK in text or "\\\n" in text or text.lstrip().startswith(("'", '"')):
            return text
        statement = Statement(text)
        if origin and is_old and statement.may_align:
            statement.align_like(Statement(old + (origin.header or origin.text)))
        was_too_long = (
            origin and is_old and len(old + origin.text.partition("\n")[0]) > self._style.width
        )
        return "".join(
            (statement if was_too_long else wrap(statement, self._style)).by_first_lines()
        )

    def _compound(self, node: ast.AST, indent: str, prefix: str = "") -> Iterator[str]:
        origin, deeper = self._origins.get(node), indent + self._style.indent_unit
        tail = self._comments.get(node, Comments()).tail
        if origin and origin.header and origin.header_dump == header_dump(node):
            header = prefix + re.sub("^elif", "if", origin.header)
            yield indent + re.sub(rf"\n{origin.indent}(?=.)", "\n" + indent, header) + ":" + tail
        else:
            for decorator in getattr(node, "decorator_list", ()):
                yield self._laid_out("@" + self._expressions.item(decorator), None, indent)
            yield self._laid_out(prefix + self._header(node), None, indent, ":") + tail
        yield from self._block(node.body, deeper)  # type: ignore[attr-defined]
        for handler in getattr(node, "handlers", ()):
            yield from self._compound(handler, indent)
        otherwise = getattr(node, "orelse", [])
        if isinstance(node, ast.If) and [type(each) for each in otherwise] == [ast.If]:
            yield from self._lead(otherwise[0], indent)
            yield from self._compound(otherwise[0], indent, "el")
            return
        for word, block in (("else", otherwise), ("finally", getattr(node, "finalbody", []))):
            if block:
                yield f"{indent}{word}:"
                yield from self._block(block, deeper)

    def _header(self, node: ast.AST) -> str:
        def text(part: ast.AST) -> str:
            return on_one_line(self._expressions.text(part))

        match node:
            case ast.If(test) | ast.While(test):
                return f"{type(node).__name__.lower()} {text(test)}"
            case ast.For(target, items):
                return f"for {text(target)} in {text(items)}"
            case ast.With(items):
                named = [f" as {text(i.optional_vars)}" if i.optional_vars else "" for i in items]
                return "with " + ", ".join(
                    text(i.context_expr) + n for i, n in zip(items, named, strict=True)
                )
            case ast.FunctionDef(name, parameters):
                returns = f" -> {text(node.returns)}" if node.returns else ""
                return f"def {name}({self._expressions.parameters(parameters)}){returns}"
            case ast.ClassDef(name, bases, keywords):
                listed = ", ".join([*map(text, bases), *map(ast.unparse, keywords)])
                return f"class {name}({listed})" if listed else f"class {name}"
            case ast.ExceptHandler(kind, name):
                return "except" + (f" {text(kind)}" if kind else "") + f" as {name}" * bool(name)
        return ast.unparse(node).partition(":")[0]


def _end(node: ast.stmt) -> tuple[int, int, int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0, node.lineno, node.col_offset
