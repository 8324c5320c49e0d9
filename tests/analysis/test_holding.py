import ast
from itertools import permutations

import pytest

from migrator.analysis.flow.holding import Holding
from migrator.analysis.names.references import source_of
from tests.driver import project_of

LOOP = """\
plain = 1
for _ in range(3):
    first = [second, plain]
    second = first + third
    third = thing()
print(plain, first, second, third)
"""


@pytest.mark.parametrize("order", permutations(range(4)))
def test_a_value_that_a_loop_feeds_back_is_found_whichever_is_asked_first(order):
    module = project_of().parse("a.py", LOOP)
    holds = Holding(
        module,
        lambda node: (isinstance(node, ast.Name) and node.id == "thing") or None,
        lambda binding: [source_of(module, binding)],
    )
    printed = module.tree.body[-1].value.args
    answers = {printed[position].id: holds(printed[position]) for position in order}
    assert answers == {"plain": False, "first": True, "second": True, "third": True}
