"""The aliases of assertions that Python 3.12 removed."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import rename_attribute

_ALIASES = {
    "assertAlmostEquals": "assertAlmostEqual",
    "assertEquals": "assertEqual",
    "assertNotAlmostEquals": "assertNotAlmostEqual",
    "assertNotEquals": "assertNotEqual",
    "assertNotRegexpMatches": "assertNotRegex",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "assert_": "assertTrue",
    "failIf": "assertFalse",
    "failIfAlmostEqual": "assertNotAlmostEqual",
    "failIfEqual": "assertNotEqual",
    "failUnless": "assertTrue",
    "failUnlessAlmostEqual": "assertAlmostEqual",
    "failUnlessEqual": "assertEqual",
    "failUnlessRaises": "assertRaises",
}


class UnittestAliases(Rule):
    name = "unittest-aliases"
    summary = "Replaces assertRaisesRegexp, assertEquals and the other old names of assertions."
    why_safe = "Each old name called the new one. A name that the file defines itself is kept."
    mechanical = True
    tensorflow = False
    before = """\
import unittest


class ParseTest(unittest.TestCase):
    def test_rejects_words(self):
        self.assertRaisesRegexp(ValueError, "literal", int, "seven")
"""
    after = """\
import unittest


class ParseTest(unittest.TestCase):
    def test_rejects_words(self):
        self.assertRaisesRegex(ValueError, "literal", int, "seven")
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        uses = module.attributes(*_ALIASES)
        if not uses:
            return
        defined = {name for scope in module.index.scopes.values() for name in scope.bindings}
        defined |= {node.attr for node in uses if isinstance(node.ctx, ast.Store)}
        for node in uses:
            new = _ALIASES[node.attr]
            # An override of the new name may itself call the old one.
            if not {node.attr, new} & defined and _is_test_case(module, node):
                yield Rewrite.of(rename_attribute(file.source, node, new))


def _is_test_case(module: Module, use: ast.Attribute) -> bool:
    if module.resolve(use.value):
        return False  # Such as `numpy.testing.assert_`.
    is_distinctive = use.attr not in ("assert_", "failIf", "failUnless")
    return is_distinctive or getattr(use.value, "id", "") == "self"
