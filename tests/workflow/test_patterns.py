import re

import pytest

from migrator.verify.compare.exceptions import pattern_fault
from migrator.workflow.reworded_errors.patterns import new_pattern

NODE = "{{function_node __wrapped__Pack_device_/job:localhost/replica:0}} "


@pytest.mark.parametrize(
    ("old", "messages", "new"),
    [
        (
            "flat_sequence must be a sequence",
            ["Attempted to pack value:\n  ab\ninto it, but found incompatible type `<c>`."],
            "into it, but found incompatible type",
        ),
        (
            "Shapes must be equal rank",
            [NODE + "Shapes of all inputs must match: values[0].shape = [1] [Op:Pack] name: x"],
            "Shapes of all inputs must match",
        ),
        ("axis = 2 not in", ["Argument `axis` = 2 not in range [-2, 2)"], None),
        ("a long and very particular old message", ["Too big."], "Too big"),
        (
            "negative size",
            ["The size cannot be negative, got -1", "The size cannot be negative, got -2"],
            "The size cannot be negative",
        ),
    ],
)
def test_a_new_pattern_is_stable_and_as_specific(old, messages, new):
    found = new_pattern(old, messages)
    assert all(re.search(found, message) for message in messages)
    assert found == new or not new
    assert len(messages[0]) < len(old) or not pattern_fault(old, found, messages[0])


@pytest.mark.parametrize("messages", [[""], ["<object at 0x12>"], ["one wording", "another"]])
def test_there_is_no_pattern_without_common_words(messages):
    assert new_pattern("must be positive", messages) is None
