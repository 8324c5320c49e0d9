"""Writes a successor's name in place of the old one."""

import ast
import re

from migrator import knowledge
from migrator.analysis.names.module import Module, Reference, is_within
from migrator.knowledge import homes
from migrator.knowledge.symbols import look_up
from migrator.model.support import HELPER_PREFIX
from migrator.rules.api.renaming.bridge import spell_bridged
from migrator.rules.helpers import helper
from migrator.source.edits import Edit, Part, Symbol, replace
from migrator.source.source import Span

REMOVED = (HELPER_PREFIX + "removed", HELPER_PREFIX + "removed_function")


def removed(dotted: str, is_called_later: bool = False) -> list[Part]:
    """An expression that stands in for `dotted` and fails once it is used.

    A call in a function may fail on the spot, which takes a far smaller helper.
    """
    return [helper("removed_function" if is_called_later else "removed"), f'("{display(dotted)}")']


def display(dotted: str) -> str:
    """`dotted` as people write it."""
    is_private = dotted.startswith(("tensorflow.python", "tensorflow.core"))
    return dotted if is_private else re.sub(r"^tensorflow\b", "tf", dotted)


def spell(target: str, at: ast.AST, is_module: bool = False) -> Part:
    if target.startswith("_"):
        return spell_bridged(target) or helper(target)
    module, attribute = homes.split(target, is_module)
    same_in_v1 = look_up(target) is None and not knowledge.only_in_v2(target)
    return Symbol(module, attribute, at, same_in_v1 and ".compat.v2." not in target)


def rename(
    module: Module, reference: Reference, node: ast.expr, target: str, is_module: bool = False
) -> list[Edit]:
    """Makes `node`, a part of `reference`, name `target`, keeping what they have in common."""
    source = module.source
    steps = reference.chain[: reference.chain.index(node) + 1]
    for kept in range(len(steps) - 1, 0, -1):
        stem = module.resolve(steps[kept - 1]) or ""
        if _leads_to(stem, target) and look_up(module.resolve(steps[0]) or "") is None:
            old = [step for step in steps[kept:] if isinstance(step, ast.Attribute)]
            return _replace_attributes(module, old, target[len(stem) + 1 :])
    return [replace(source, node, spell(target, node, is_module))]


def _leads_to(stem: str, target: str) -> bool:
    """Whether `target` is reached through attributes of `stem`, which stays as it is."""
    if not target.startswith(stem + ".") or look_up(stem) is not None:
        return False
    return is_within(stem, homes.split(target)[0])


def _replace_attributes(module: Module, old: list[ast.Attribute], new: str) -> list[Edit]:
    source = module.source
    ends = [source.span(step).end for step in old]
    start = ends[0] - len(old[0].attr)
    if re.fullmatch(r"[\w.]*", source.text[start : ends[-1]]):
        return [Edit(Span(start, ends[-1]), [new])]
    # Comments, line breaks or brackets lie between the attributes, and must stay.
    edits = [Edit(Span(start, ends[0]), [new])]
    for step, before, end in zip(old[1:], ends, ends[1:], strict=False):
        dot = source.text.rindex(".", before, end)
        edits += [Edit(Span(dot, dot + 1), []), Edit(Span(end - len(step.attr), end), [])]
    return edits
