"""A word means one thing throughout the source."""

import ast
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "migrator"


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py"))
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
