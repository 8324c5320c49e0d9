"""Rewrites the syntax of Python 2 as that of Python 3. Every statement keeps its line.

fissix parses, and its fixers do what they can without adding a line.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from fissix import pygram, pytree
from fissix.pgen2 import driver, token
from fissix.pgen2.parse import ParseError
from fissix.pgen2.tokenize import TokenError
from fissix.refactor import RefactoringTool

from migrator.source.source import LINE_END, SourceError
from migrator.source.tokens import scan

_FIXERS = ("except", "exec", "ne", "numliterals", "paren", "raise", "repr")
_SYMBOLS = pygram.python_symbols
_FUTURE = re.compile(r"(?m)^from[ \t]+__future__[ \t]+import[ \t]*(\([^)]*|(?:.*\\\r?\n)*[^#\n]*)")
_PREFIX = re.compile(r"[A-Za-z]*")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_INDENT = re.compile(r"(?m)^[ \t]+")
_ENDS_LINE = re.compile(r"""\\[nrt]['"]+\Z""")
_Tree = Any  # A node or a leaf. fissix has no types.


def futures_of(text: str) -> frozenset[str]:
    """What is imported from `__future__`."""
    return frozenset(re.findall(r"\w+", " ".join(_FUTURE.findall(text))))


@lru_cache(128)  # For its evidence, for the files that import it, and for itself.
def translate(text: str) -> str | None:
    """None if it is not Python 2. Raises `SourceError` where a line would have to be added."""
    futures, ending = futures_of(text), "" if text.endswith("\n") else "\n"
    tree = _parse(text + ending, has_print="print_function" not in futures)
    if tree is None:
        return None
    nodes = list(tree.post_order())
    prints = [node for node in nodes if node.type == _SYMBOLS.print_stmt]
    # Where every print has brackets, they were meant as those of a call.
    means_tuples = not all(map(_looks_like_call, prints))
    for node in nodes:
        if node.type == token.STRING:
            node.value = _string(node.value, "unicode_literals" in futures)
        elif node.type in (_SYMBOLS.funcdef, _SYMBOLS.lambdef, _SYMBOLS.old_lambdef):
            _unpack_parameters(node, tree.used_names)
        elif node.type == _SYMBOLS.print_stmt:
            _call_print(node, means_tuples)
        elif node.type == _SYMBOLS.simple_stmt and "print_function" not in futures:
            for bare in (each for each in node.children if _is_leaf(each, "print")):
                bare.value = "print()"
    tree.future_features = futures
    _fixers().refactor_tree(tree, "source")
    _keep_lines(tree)
    return _with_even_tabs(str(tree).removesuffix(ending))


@cache
def _fixers() -> Any:
    return RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXERS], explicit=True)


def _parse(text: str, *, has_print: bool) -> _Tree | None:
    grammar = pygram.python_grammar if has_print else pygram.python_grammar_no_print_statement
    try:
        tree = driver.Driver(grammar, pytree.convert).parse_string(text)
    except (ParseError, TokenError, SyntaxError):
        return None
    return tree if str(tree) == text else None


def _is_leaf(node: _Tree, value: str) -> bool:
    return getattr(node, "value", None) == value


def _string(literal: str, is_unicode: bool) -> str:
    """Python 2 read `\\u` only in a unicode string, and there even in a raw one."""
    body = _PREFIX.sub("", literal, count=1)
    prefix = literal.removesuffix(body).lower()
    if prefix == "ur" or (prefix == "r" and is_unicode):
        if not {"u", "U"}.intersection(_ESCAPE.findall(body)):
            return literal[len(prefix) - 1 :]
        return _ESCAPE.sub(lambda e: e[0] if e[1] in "uU" else _as_written(e[1]), body)
    if prefix or is_unicode:
        return literal
    return _ESCAPE.sub(lambda escape: "\\" * (escape[1] in "uUN") + escape[0], body)


def _as_written(escaped: str) -> str:
    return "\\\\" + "\\" * (escaped in "\\'\"") + escaped


def _looks_like_call(statement: _Tree) -> bool:
    _, first, *others = statement.children
    return not others and first.type == _SYMBOLS.atom and _is_leaf(first.children[0], "(")


def _call_print(statement: _Tree, means_tuples: bool) -> None:
    keyword, *parts = statement.children
    if _looks_like_call(statement):
        inside = parts[0].children[1]
        is_tuple = _is_leaf(inside, ")") or any(_is_leaf(c, ",") for c in inside.children)
        if not (means_tuples and is_tuple and inside.type != _SYMBOLS.power):
            return
    keywords = []
    if _is_leaf(parts[0], ">>"):
        keywords.append(("file=", parts[1].clone()))
        keywords[0][1].prefix, parts = "", parts[3:]
    if parts and _is_leaf(parts[-1], ","):
        parts.pop()
        last = parts[-1].children[0] if parts[-1].type == _SYMBOLS.term else parts[-1]
        end = '""' if _ENDS_LINE.search(str(last)) else '" "'
        keywords.insert(0, ("end=", pytree.Leaf(token.STRING, end)))
    arguments = [part.clone() for part in parts]
    if arguments and "\n" not in arguments[0].prefix:
        arguments[0].prefix = ""
    for name, value in keywords:
        arguments += [pytree.Leaf(token.NAME, ", " * bool(arguments) + name), value]
    opening = pytree.Leaf(token.NAME, "print(", prefix=keyword.prefix)
    statement.replace(
        pytree.Node(_SYMBOLS.power, [opening, *arguments, pytree.Leaf(token.RPAR, ")")])
    )


def _unpack_parameters(function: _Tree, taken: set[str]) -> None:
    """Gives one name to each parameter such as `(key, value)`."""
    is_lambda = function.type != _SYMBOLS.funcdef
    listed = function.children[1] if is_lambda else function.children[2].children[1]
    tuples = (_SYMBOLS.vfpdef, _SYMBOLS.tfpdef)
    for parameter in [listed] if listed.type in tuples else list(listed.children):
        if parameter.type not in tuples:
            continue
        places = dict(_places(parameter))
        name = "_".join(places)
        if any(places.values()):
            while name in taken:
                name += "_"
            if is_lambda:
                _index_into(function.children[-1], name, places)
            else:
                target = " ".join(leaf.value for leaf in parameter.leaves())
                _start_with(function, re.sub(r"(?<=\() | (?=[,)])", "", target) + f" = {name}")
        prefix = parameter.prefix or " " * (is_lambda and parameter is listed)
        parameter.replace(pytree.Leaf(token.NAME, name, prefix=prefix))


def _places(parameter: _Tree, path: str = "") -> Iterator[tuple[str, str]]:
    if parameter.type == token.NAME:
        yield parameter.value, path
    elif _is_leaf(parameter.children[0], "("):
        yield from _places(parameter.children[1], path)
    else:
        for index, part in enumerate(parameter.children[::2]):
            yield from _places(part, f"{path}[{index}]")


def _index_into(body: _Tree, name: str, places: dict[str, str]) -> None:
    for node in body.pre_order():
        binds = node.type in (_SYMBOLS.lambdef, _SYMBOLS.comp_for)
        if binds and any(leaf.value in places for leaf in node.children[1].leaves()):
            raise _needs_a_line(node)
    for leaf in body.leaves():
        is_keyword = leaf.parent.type == _SYMBOLS.argument and _is_leaf(leaf.next_sibling, "=")
        if leaf.value in places and not is_keyword and not _is_leaf(leaf.prev_sibling, "."):
            leaf.value = name + places[leaf.value]


def _start_with(function: _Tree, assignment: str) -> None:
    body = function.children[-1]
    first = body.children[2] if body.type == _SYMBOLS.suite else body
    if first.type != _SYMBOLS.simple_stmt:
        raise _needs_a_line(function)
    leaf = next(first.leaves())
    if first.children[0].type == token.STRING:
        leaf.value += f"; {assignment}"
    else:
        first.insert_child(0, pytree.Leaf(token.NAME, f"{assignment};", prefix=leaf.prefix))
        leaf.prefix = " "


def _needs_a_line(node: _Tree) -> SourceError:
    message = "Python 3 unpacks no tuple here; give it one name, unpack that below, and run again"
    return SourceError(node.get_lineno(), message)


def _keep_lines(tree: _Tree) -> None:
    """A statement that has become shorter is followed by blank lines."""
    line = 1
    for leaf in tree.leaves():
        line += leaf.prefix.count("\n")
        if leaf.type == token.NEWLINE:
            if line > leaf.lineno:
                raise _needs_a_line(leaf.parent)
            leaf.value *= 1 + leaf.lineno - line
        line += leaf.value.count("\n")


def _with_even_tabs(text: str) -> str:
    """For Python 2 a tab went on to the next multiple of eight, also among spaces."""
    if "\t" not in text or not _has_uneven_tabs(text):
        return text
    pieces, position = [], 0
    for string in (each for each in scan(text) if each.kind == "string" and "\n" in each.text):
        pieces += [text[position : string.start], string.text]
        position = string.end
    pieces.append(text[position:])
    for index in range(0, len(pieces), 2):
        start = "x" * bool(index)  # After a string, no line starts.
        pieces[index] = _INDENT.sub(lambda i: i[0].expandtabs(), start + pieces[index])[
            len(start) :
        ]
    return "".join(pieces)


def _has_uneven_tabs(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(LINE_END.sub("\n", text))
    except SyntaxError as error:
        return isinstance(error, IndentationError)
    return False
