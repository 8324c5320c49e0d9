"""Transforms of the Graph Transform Tool that its stand-in does not have."""

import ast
import re
from collections.abc import Iterator

from migrator.model.results import Finding
from migrator.rules.base import File, Rule

_LOST = re.compile(
    r"\b(backport_\w+|flatten_atrous_conv|freeze_requantization_ranges|fuse_\w+|inline_partitionedcall"
    r"|insert_logging|obfuscate_names|quantize_(nodes|weights)|rename_node|round_weights"
    r"|sparsify_gather)\b(?=\(|\s|$)"
)


class GraphTransforms(Rule):
    name = "graph-transforms"
    summary = "Reports the transforms that the helper for TransformGraph lacks."
    why_safe = "It changes nothing. The stand-in raises NotImplementedError for each of these."
    before = after = """\
from tensorflow.tools.graph_transforms import TransformGraph


def shrunk(graph_def):
    return TransformGraph(graph_def, ["x"], ["y"], ["quantize_weights"])
"""

    def apply(self, file: File) -> Iterator[Finding]:
        if not file.source.mentions("TransformGraph"):
            return
        for node in file.module.nodes(ast.Constant):
            is_prose = isinstance(file.module.parent(node), ast.Expr)
            if isinstance(node.value, str) and not is_prose and (lost := _LOST.search(node.value)):
                advice = "leave it out; tf.lite.TFLiteConverter quantizes and fuses"
                yield self.finding(node, f"TensorFlow 2 has no transform {lost[0]}: {advice}")
