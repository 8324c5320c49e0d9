"""The `setup` and `teardown` of nose, which pytest ran until version 8."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import insert


class NoseFixtures(Rule):
    name = "nose-fixtures"
    summary = "Renames setup and teardown in pytest classes, which pytest 8 no longer calls."
    why_safe = (
        "pytest calls setup_method at the same point. A method that is also called by name, or "
        "that may be inherited, is reported instead."
    )
    before = """\
class TestCart:
    def setup(self):
        self.items = []

    def test_starts_empty(self):
        assert not self.items
"""
    after = """\
class TestCart:
    def setup_method(self):
        self.items = []

    def test_starts_empty(self):
        assert not self.items
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, source = file.module, file.source
        for method in module.nodes(ast.FunctionDef):
            if method.name not in ("setup", "teardown") or not _is_nose_fixture(module, method):
                continue
            new_name = method.name + "_method"
            owner = module.scope_of(method)
            if (
                module.attributes(method.name)
                or new_name in owner.bindings
                or _has_bases(owner.node)
            ):
                advice = f"if pytest ran it, rename it and its callers to {new_name}"
                yield self.finding(method, f"pytest 8 no longer calls {method.name}: {advice}")
            else:
                start = source.text.index(method.name, source.span(method).start)
                yield Rewrite.of(insert(start + len(method.name), "_method"))


def _has_bases(owner: ast.AST) -> bool:
    return any(getattr(base, "id", "") != "object" for base in getattr(owner, "bases", []))


def _is_nose_fixture(module: Module, method: ast.FunctionDef) -> bool:
    owner = module.parent(method)
    if not isinstance(owner, ast.ClassDef) or not owner.name.startswith("Test"):
        return False
    if any(ast.unparse(base).endswith("TestCase") for base in owner.bases):
        return False
    return not method.decorator_list and len(method.args.args) == 1
