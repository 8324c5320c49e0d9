"""Tests that TensorFlow's own decorators run in a graph and then eagerly."""

import ast

from migrator.analysis.effects.call_graph import combined
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.suite.discovery import Test
from migrator.analysis.tensors.data_order import has_fused_shuffle
from migrator.analysis.tensors.values import Values
from migrator.planning.causes import Obstacle
from migrator.planning.effect_causes import obstacle_in
from migrator.tables.effects import Effect

# The decorator brings a graph, but not the variables, shapes and Keras of TensorFlow 1.
_OLD_BEHAVIOR = Effect.GRAPH | Effect.UNKNOWN | Effect.VARIABLE | Effect.PLACEHOLDER


def is_both_modes(module: Module, decorator: ast.expr) -> bool:
    name = callee_name(module, decorator)
    return name.startswith("tensorflow.") and name.endswith("_in_graph_and_eager_modes")


def runs_in_both_modes(module: Module, test: Test) -> ast.expr | None:
    decorators = [*test.node.decorator_list, *(test.case.node.decorator_list if test.case else ())]
    return next((each for each in decorators if is_both_modes(module, each)), None)


def why_pin_both_modes(values: Values) -> Obstacle | None:
    module, function = values.module, values.test.node
    others = [each for each in function.decorator_list if not is_both_modes(module, each)]
    nodes = [*values.nodes, *(node for each in others for node in module.walk(each))]
    effects = values.beyond.effects | summarize(module, nodes, function).effects
    shuffles = combined(effects) & Effect.RANDOM and has_fused_shuffle(module)
    wanted = _OLD_BEHAVIOR | (Effect.RANDOM if shuffles else Effect.NONE)
    return obstacle_in(effects, wanted, module.path) or obstacle_in(
        values.tensor_uses, ~Effect.SHAPE, module.path
    )


def can_be_dropped(decorator: ast.expr) -> bool:
    """Whether the decorator's eager pass is a plain call of the test."""
    if not isinstance(decorator, ast.Call):
        return True
    return not decorator.args and all(
        word.arg == "use_gpu" and getattr(word.value, "value", None) is True
        for word in decorator.keywords
    )
