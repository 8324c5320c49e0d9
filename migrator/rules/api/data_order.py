"""Keeps the order of a seeded shuffle where no test's pin restores it, or reports it."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.graph.data_order import (
    is_of_a_dataset,
    repeats_of,
    seeded_shuffles,
    shuffles_memory,
)
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import replace

_REPEATS = re.compile(r"(?<!\bnp)(?<!\btf)\.repeat\(")
_NOT_FUSING = re.compile(r"(apply_default_optimizations|shuffle_and_repeat_fusion) *= *(?! |True)")
_EAGER = (
    "this seeded shuffle gives another order on TensorFlow 2 when it is repeated or looped over "
    "again; pass reshuffle_each_iteration=False for one order in every loop, and update what "
    "relies on the old one"
)
_STREAMED = (
    "where this seeded shuffle is repeated, it gives another order on TensorFlow 2, though the "
    "same in every run; update what relies on the old order, and then skip this line"
)
_OPTIONS = (
    "the order of this seeded shuffle depended on tf.data's optimizations, which the code may "
    "switch off; compare it with --verify, and then skip this line"
)


class DataOrder(Rule):
    name = "data-order"
    summary = "Keeps the order of a seeded shuffle().repeat() outside tests, or reports it."
    why_safe = (
        "TensorFlow 1 fused the two steps, and drew their order in another way. The helper works "
        "out that order for a range or the rows of tensors, and passes on any other dataset."
    )
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import tensorflow as tf

digits = tf.data.Dataset.range(10).shuffle(10, seed=1).repeat()
"""
    after = f"""\
import tensorflow as tf


{example_of("shuffled_rows")}

{example_of("fused_shuffle")}

digits = _tf1_fused_shuffle(tf.data.Dataset.range(10).shuffle(10, seed=1).repeat())
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, modes = file.module, file.modes
        shuffles = seeded_shuffles(module)
        if not shuffles or not modes.uses_tensorflow:
            return
        if modes.is_eager_throughout:
            yield from (self.finding(call, _EAGER) for call in shuffles)
            return
        is_patched = modes.suite.is_for_testing or file.source.mentions("_tf1_data_order(")
        wrapped: dict[ast.Call, None] = {}
        for shuffle in shuffles:
            repeats = repeats_of(module, shuffle)
            in_sight = [call for call in repeats if call]
            is_lost = None in repeats and is_of_a_dataset(module, shuffle)
            is_lost = is_lost and file.project.mentions_anywhere(_REPEATS)
            if not (in_sight or is_lost):
                continue
            if _may_not_fuse(file):
                yield self.finding(shuffle, _OPTIONS, "options")
            elif not is_patched:
                is_kept = shuffles_memory(module, shuffle)
                wrapped |= dict.fromkeys(in_sight if is_kept else ())
                if is_lost or not is_kept:
                    yield self.finding(shuffle, _STREAMED, "streamed")
        named = helper("fused_shuffle")
        for call in wrapped:
            around = getattr(module.parent(call), "func", None)
            if getattr(around, "id", "") != named.name:
                yield Rewrite.of(
                    replace(file.source, call, named, "(", file.source.span(call), ")")
                )


def _may_not_fuse(file: File) -> bool:
    imported = map(file.project.text, file.modes.reach.imported_files())
    return any(map(_NOT_FUSING.search, [file.source.text, *imported]))
