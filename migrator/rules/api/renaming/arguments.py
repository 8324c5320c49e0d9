"""Fits the arguments of a TensorFlow 1 call to a successor."""

import ast
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.graph import op_names
from migrator.knowledge.overrides.equivalents import STILL_TAKE_NONE
from migrator.knowledge.signature import Signature
from migrator.knowledge.successor import Successor
from migrator.rules.api.renaming.conditions import holds, is_text
from migrator.rules.base import File
from migrator.source.calls import Argument, arguments_of, rewrite_call
from migrator.source.edits import Edit, Symbol, Template, operand
from migrator.source.statements import comments_in


class Misfit(Struct, frozen=True):
    """Why a successor cannot take a call."""

    reason: str


def is_valid_call(call: ast.Call, signature: Signature | None) -> bool:
    """Whether TensorFlow 1 could have taken `call`."""
    if signature is None:
        return True
    fits = len(call.args) <= len(signature.positional) or signature.takes_more_positionals
    words = [word.arg for word in call.keywords if word.arg]
    return (fits or _is_unpacked(call)) and all(map(signature.accepts, words))


def fit(file: File, call: ast.Call, old: Signature | None, to: Successor) -> list[Edit] | Misfit:
    """The edits, perhaps none, after which `call` means to `to` what it meant before."""
    if to.signature is None and not to.renamed:
        return []
    if to.calls_only and _is_unpacked(call):
        return Misfit("its arguments are unpacked")
    before = arguments_of(file.source, call)
    names = _names(before, old)
    bound = {name: arg.node for name, arg in zip(names, before, strict=True) if name and arg.node}
    if to.condition and not holds(to.condition, file, call, bound):
        return Misfit(f"it cannot be shown that {to.condition}")
    if to.calls_only and (lost := _maybe_none(file, bound, old, to)):
        return Misfit(f"`{lost}` may be None, which it no longer takes")
    if to.op_names and op_names.are_seen(file.module, file.project, to.op_names):
        if "name" in bound and not is_text(file.module.value_of(bound["name"])):
            return Misfit("its op may get another name")
        to = replace(to, added={**to.added, "name": f'"{to.op_names[0]}"'})

    after: list[Argument] = []
    given: set[str] = set()
    for name, argument in zip(names, before, strict=True):
        if name is None:
            after.append(argument)
        elif name not in to.dropped:
            new_name = to.renamed.get(name, name)
            if new_name in given or not _takes(to, new_name, old):
                return Misfit(f"it no longer takes `{name}`")
            given.add(new_name)
            after.append(_carry(file, argument, name, to, after))
    if not _is_unpacked(call):
        for name, value in _additions(old, to, given).items():
            given.add(name)
            by_position = name != "name" and _is_next_position(name, to, after)
            after.append(Argument(_template(value, call), None if by_position else name))
        if missing := _missing(to.signature, given):
            return Misfit(f"it now needs `{missing[0]}`")
    return [] if after == before else [rewrite_call(file.source, call, after)]


def _takes(to: Successor, name: str, old: Signature | None) -> bool:
    """In a function that was written anew, `**kwargs` may swallow what the old one named."""
    if to.signature and to.calls_only and old and name in old.names:
        return name in to.signature.names
    return to.signature is None or to.signature.accepts(name)


def _maybe_none(
    file: File, bound: dict[str, ast.expr], old: Signature | None, to: Successor
) -> str | None:
    """An argument for which None stood for a default that the successor spells out."""
    before, after = (each.defaults if each else {} for each in (old, to.signature))
    for name, node in bound.items():
        new_name = to.renamed.get(name, name)
        is_lost = before.get(name) == "None" and after.get(new_name, "None") != "None"
        if is_lost and new_name not in STILL_TAKE_NONE:
            value = file.module.value_of(node)
            if not isinstance(value, ast.Constant) or value.value is None:
                return name
    return None


def _is_unpacked(call: ast.Call) -> bool:
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return starred or any(word.arg is None for word in call.keywords)


def _names(arguments: list[Argument], old: Signature | None) -> list[str | None]:
    """The old parameter of each argument, as far as that can be seen."""
    # With a `*args` anywhere, no positional argument can become a keyword.
    starred = any(argument.star == "*" for argument in arguments)
    positional = iter(() if old is None or starred else old.positional)
    return [a.keyword or (None if a.star else next(positional, None)) for a in arguments]


def _carry(
    file: File, argument: Argument, name: str, to: Successor, earlier: list[Argument]
) -> Argument:
    new_name = to.renamed.get(name, name)
    if name in to.complemented and argument.node:
        # Always by keyword, so that nobody reads it as the old parameter again.
        return replace(argument, keyword=new_name, value=_complement(file, argument.node))
    if argument.keyword is None and _is_next_position(new_name, to, earlier):
        return argument
    return replace(argument, keyword=new_name)


def _complement(file: File, node: ast.expr) -> Template:
    """`1 - node`, worked out as far as a person would."""
    source = file.source
    if comments_in(source, source.span(node)) or node.lineno != node.end_lineno:
        return ["1 - ", *operand(source, node)]
    if number := _complement_of_number(node):
        return [number]
    match node:
        case ast.BinOp(ast.Constant(1), ast.Sub(), rate):
            return operand(source, rate) if isinstance(rate, ast.NamedExpr) else [source.span(rate)]
        case ast.IfExp(ast.Name() as test, ast.Constant() as one, ast.Constant() as other):
            if (first := _complement_of_number(one)) and (second := _complement_of_number(other)):
                return [f"{first} if ", source.span(test), f" else {second}"]
    return ["1 - ", *operand(source, node)]


def _complement_of_number(node: ast.expr) -> str | None:
    match node:
        case ast.Constant(int() | float() as value) if (
            not isinstance(value, bool) and 0 <= value <= 1
        ):
            return repr(float(1 - Decimal(repr(value))))
    return None


def _is_next_position(name: str, to: Successor, earlier: list[Argument]) -> bool:
    if any(argument.keyword for argument in earlier):
        return False
    return to.signature is None or to.signature.positional[len(earlier) :][:1] == (name,)


def _additions(old: Signature | None, to: Successor, given: set[str]) -> dict[str, str]:
    """New arguments, and old defaults that now have to be spelled out."""
    # The overrides vouch for the defaults of the functions that they call equivalent.
    defaults = old.changed_defaults(to.signature) if old and to.signature else {}
    wanted = {**({} if to.calls_only else defaults), **to.added}
    return {name: value for name, value in wanted.items() if name not in given}


def _missing(new: Signature | None, given: set[str]) -> list[str]:
    return sorted(new.names - given - new.defaults.keys()) if new else []


def _template(value: str, call: ast.Call) -> Template:
    if value.startswith("tf."):
        return [Symbol("tensorflow", value.removeprefix("tf."), call, same_in_v1=True)]
    return [value]
