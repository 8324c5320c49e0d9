"""Where a module uses something that native TensorFlow 2 code would not, however it is spelled."""

import ast
from collections import Counter
from typing import NamedTuple

from migrator.analysis.names.module import Module
from migrator.knowledge.native import cause_of, short_name
from migrator.model.support import HELPER_PREFIX

_OF_TEST_CASES = ("session", "cached_session", "test_session")


class OldUse(NamedTuple):
    line: int
    name: str

    @property
    def cause(self) -> str:
        return cause_of(self.name).code


def old_uses(module: Module) -> list[OldUse]:
    """A helper of ours counts where it is used, and not by what is inside it."""
    found = [(r.node.lineno, _old_name(r.dotted)) for r in module.references]
    found += [
        (call.lineno, "Session")
        for call, method in module.method_calls(*_OF_TEST_CASES)
        if getattr(method.value, "id", "") == "self" and module.tensorflow_references
    ]
    helpers = [each for each in module.tree.body if _is_a_helper(each)]
    for helper in helpers:
        word = getattr(helper, "name", "")
        found += [(name.lineno, short_name(word)) for name in module.names(word)]
    inside = {n for each in helpers for n in range(each.lineno, (each.end_lineno or 0) + 1)}
    return sorted(OldUse(line, name) for line, name in found if name and line not in inside)


def count_by_cause(module: Module) -> dict[str, int]:
    return dict(sorted(Counter(use.cause for use in old_uses(module)).items()))


def _old_name(dotted: str) -> str:
    return "Graph" if dotted == "tensorflow.Graph" else short_name(dotted)


def _is_a_helper(statement: ast.stmt) -> bool:
    return getattr(statement, "name", "").startswith(HELPER_PREFIX)
