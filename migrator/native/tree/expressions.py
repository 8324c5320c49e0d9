"""Prints an expression or a simple statement: its old text, with its children as they now are."""

import ast
import re
from collections.abc import Mapping

from migrator.native.tree.origins import Origin, child_at, form_of

KEPT_BREAK = "\0"  # A line break inside a string, which no indentation may follow.
_LOOSE = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda, ast.UnaryOp, ast.NamedExpr)
_OPERATORS = (ast.BinOp, ast.BoolOp, ast.Compare, ast.UnaryOp, ast.Starred, ast.Await)
_LEVELS = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.FloorDiv: 2, ast.MatMult: 2}


class Expressions:
    def __init__(self, origins: Mapping[ast.AST, Origin]) -> None:
        self._origins = origins

    def text(self, node: ast.AST) -> str:
        origin = self._origins.get(node)
        if isinstance(node, ast.Name):
            return node.id
        if origin is None or isinstance(node, ast.JoinedStr):
            is_kept = origin is not None and origin.dump == ast.dump(node)
            return (origin.text if origin and is_kept else ast.unparse(node)).replace("\n", "\0")
        if isinstance(node, ast.Constant):
            is_one = '"""' in origin.text or "'''" in origin.text or "\\\n" in origin.text
            return origin.text.replace("\n", KEPT_BREAK) if is_one else origin.text
        if origin.form != form_of(node):
            return self._anew(node)
        pieces, done = [], 0
        for start, end, path, kind in origin.slots:
            child, before = child_at(node, path), origin.text[done:start]
            text = self.text(child)
            if not origin.line or text != origin.text[start:end] or type(child) is not kind:
                is_enclosed = (
                    before.rstrip().endswith("(") and origin.text[end:].lstrip()[:1] == ")"
                )
                text = text if origin.line else on_one_line(text)
                if not is_enclosed and _needs_brackets(node, path[0], child, text):
                    text = f"({text})"
            pieces += [before, text]
            done = end
        return "".join(pieces) + origin.text[done:]

    def item(self, node: ast.AST) -> str:
        """As one of a list."""
        text = on_one_line(self.text(node))
        return f"({text})" if _is_bare_tuple(node, text) else text

    def _anew(self, node: ast.AST) -> str:
        match node:
            case ast.Attribute(value, name):
                return (
                    f"({self.text(value)}).{name}"
                    if isinstance(value, _LOOSE)
                    else f"{self.text(value)}.{name}"
                )
            case ast.Call(function, arguments, keywords):
                words = [f"{w.arg}=" if w.arg else "**" for w in keywords]
                named = [word + self.item(w.value) for word, w in zip(words, keywords, strict=True)]
                return f"{self.text(function)}({', '.join([*map(self.item, arguments), *named])})"
            case ast.List(items):
                return f"[{', '.join(map(self.item, items))}]"
            case ast.Tuple(items):
                text = ", ".join(map(self.item, items)) + "," * (len(items) == 1)
                return text if isinstance(node.ctx, ast.Store) else f"({text})"
            case ast.Assign(targets, value):
                return " = ".join(map(self.text, [*targets, value]))
        return ast.unparse(node)

    def parameters(self, node: ast.arguments) -> str:
        def each(parameter: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
            equals = " = " if parameter.annotation else "="
            return stars + self.text(parameter) + (equals + self.item(default) if default else "")

        plain = [*node.posonlyargs, *node.args]
        defaults = [None] * (len(plain) - len(node.defaults)) + node.defaults
        found = list(map(each, plain, defaults))
        found[len(node.posonlyargs) : len(node.posonlyargs)] = ["/"] * bool(node.posonlyargs)
        found += [each(node.vararg, stars="*")] if node.vararg else ["*"] * bool(node.kwonlyargs)
        found += map(each, node.kwonlyargs, node.kw_defaults)
        return ", ".join(found + ([each(node.kwarg, stars="**")] if node.kwarg else []))


def on_one_line(text: str) -> str:
    """Unless a comment is in the way."""
    if "\n" not in text or "#" in text:
        return text
    text = re.sub(r"(?<=[(\[{])\s*\n\s*|\s*\n\s*(?=[)\]}])", "", text)
    return re.sub(r"\s*\\?\n\s*", " ", text)


def _is_bare_tuple(node: ast.AST, text: str) -> bool:
    if not isinstance(node, ast.Tuple) or not node.elts:
        return False
    try:
        return len(ast.parse(f"[{text}]".replace(KEPT_BREAK, ""), mode="eval").body.elts) > 1  # type: ignore[attr-defined]
    except SyntaxError:
        return False


def _needs_brackets(parent: ast.AST, field: object, child: ast.AST, text: str) -> bool:
    if isinstance(child, ast.Tuple):
        is_free = isinstance(parent, ast.stmt) or field in ("slice", "generators")
        return not is_free and _is_bare_tuple(child, text)
    if not isinstance(child, _LOOSE):
        return False
    if isinstance(parent, ast.BinOp) and isinstance(child, ast.BinOp):
        outer, inner = _LEVELS.get(type(parent.op), 9), _LEVELS.get(type(child.op), 0)
        return inner < outer or (inner == outer and field == "right")
    if isinstance(parent, ast.IfExp | ast.ListComp | ast.GeneratorExp):
        return isinstance(child, ast.IfExp | ast.Lambda) and field != "elt"
    is_tight = field in ("value", "func") and isinstance(
        parent, ast.Attribute | ast.Subscript | ast.Call
    )
    return is_tight or isinstance(parent, _OPERATORS)
