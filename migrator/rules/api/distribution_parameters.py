"""A distribution of TensorFlow Probability no longer works out the parameter it was not given."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import makers_of
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import rename_attribute, replace

_PACKAGE = "tensorflow_probability"
_NAMED = re.compile(r"tensorflow_probability|contrib(\.| import )distributions")
_DISTRIBUTIONS = re.compile(
    r"tensorflow_probability\..*\.(\w*Bernoulli|\w*Categorical|\w*Binomial|Geometric|Multinomial)"
)


class DistributionParameters(Rule):
    name = "distribution-parameters"
    summary = "Keeps .probs and .logits of a distribution that was made from the other of the two."
    why_safe = (
        "They are now None, and the methods give what they were. Where the object may be "
        "something else, a helper asks it when the code runs."
    )
    tensorflow = False
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import tensorflow_probability as tfp

chances = tfp.distributions.Categorical(logits=[0.0, 1.0]).probs
"""
    after = """\
import tensorflow_probability as tfp

chances = tfp.distributions.Categorical(logits=[0.0, 1.0]).probs_parameter()
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        found = [n for n in module.attributes("probs", "logits") if isinstance(n.ctx, ast.Load)]
        if not found or file.modes.is_tensorflow_2:
            return
        has_distributions = source.mentions(_NAMED) or file.project.mentions_anywhere(_NAMED)
        for node in found if has_distributions else ():
            makers = makers_of(module, node.value)
            if all(map(_DISTRIBUTIONS.fullmatch, makers)):
                yield Rewrite.of(rename_attribute(source, node, f"{node.attr}_parameter()"))
            elif _may_be_distribution(module, node.value, makers):
                owner, name = source.span(node.value), f', "{node.attr}")'
                yield Rewrite.of(replace(source, node, helper("tfp_parameter"), "(", owner, name))


def _may_be_distribution(module: Module, node: ast.expr, makers: set[str]) -> bool:
    if module.resolve(node):
        return False
    if getattr(node, "id", "") == "self":
        classes = (each for each in module.ancestors(node) if isinstance(each, ast.ClassDef))
        bases = (module.resolve(base) or "" for each in classes for base in each.bases)
        return any(base.startswith(_PACKAGE) for base in bases)
    return any(".distributions." in name or not name.startswith("tensorflow") for name in makers)
