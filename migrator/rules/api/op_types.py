"""`tf.add` now builds an op of another type."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.project import Project
from migrator.knowledge.effects import public_name
from migrator.rules.api.raw_ops import PARAMETERS, as_raw_op
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.calls import bind
from migrator.source.words import mentions

_SUMS = ("add", "math.add")
_OLD_TYPE = re.compile(r"""Add["'](?<=["']Add.)""")
_READS_TYPES = re.compile(r"\.(op|type)\b|gradient_override_map")


class OpTypes(Rule):
    name = "op-types"
    summary = 'Keeps the op type "Add" of tf.add, in a project that looks for it.'
    why_safe = 'The raw op is what tf.add built. Now that builds "AddV2", as + did already.'
    order = 40
    before = """\
import tensorflow as tf


def is_sum(x):
    return tf.add(x, 1).op.type == "Add"
"""
    after = """\
import tensorflow as tf


def is_sum(x):
    return tf.raw_ops.Add(x=x, y=1).op.type == "Add"
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        sums = [r for r in module.tensorflow_references if public_name(r.dotted) in _SUMS]
        if not sums or file.source.mentions("AddV2"):
            return
        if not (_seeks_it(file.source.text) or file.project.overall(_any_seeks_it)):
            return
        for reference in sums:
            call = module.call_of(reference.node)
            if isinstance(call, ast.Call) and bind(call, PARAMETERS):
                yield Rewrite.of(as_raw_op(file.source, call, "Add"))


def _seeks_it(text: str) -> bool:
    return (
        mentions(text, _OLD_TYPE) and mentions(text, _READS_TYPES) and not mentions(text, "AddV2")
    )


def _any_seeks_it(project: Project) -> bool:
    return any(_seeks_it(project.saved(path)) for path in project.paths)
