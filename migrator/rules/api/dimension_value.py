"""`shape[i].value`: an entry of a TensorFlow 2 shape is a plain number."""

from collections.abc import Iterator

from migrator.analysis.names.shape_entries import is_dimension_value
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Symbol, replace


class DimensionValue(Rule):
    name = "dimension-value"
    summary = "Reads the size of a shape's entry with tf.compat.dimension_value."
    why_safe = (
        "That function unwraps the Dimension of a version 1 shape and passes on the number or "
        "None of a version 2 shape, so the code works with either."
    )
    mechanical = True
    before = """\
import tensorflow as tf


def depth(images):
    return images.get_shape()[-1].value
"""
    after = """\
import tensorflow as tf


def depth(images):
    return tf.compat.dimension_value(images.get_shape()[-1])
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        for node in module.attributes("value"):
            if is_dimension_value(module, node):
                start, end = source.span(node)
                # Everything before the dot, so that brackets and comments are kept.
                dot = source.text.rindex(".", start, end)
                inner = source.span(node.value)
                if "#" in source.text[start : inner.start] + source.text[inner.end : dot]:
                    inner = inner._replace(start=start, end=dot)
                function = Symbol("tensorflow", "compat.dimension_value", node, same_in_v1=True)
                yield Rewrite.of(replace(source, node, function, "(", inner, ")"))
