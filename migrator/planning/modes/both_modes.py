"""Tests that a decorator runs in a graph and then eagerly. They are valid TensorFlow 2."""

import ast
import re

from migrator.analysis.calls.call_graph import CallGraph, combined
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.flow.values import Values
from migrator.analysis.graph.data_order import has_fused_shuffle
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.tests.discovery import Suite, Test
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.effect_causes import obstacle_at, obstacle_in

# The decorator brings a graph, but not the variables, shapes and Keras of TensorFlow 1.
_OLD_BEHAVIOR = Effect.GRAPH | Effect.UNKNOWN | Effect.VARIABLE | Effect.PLACEHOLDER
# Of TensorFlow and the packages beside it. A decorator with `eager_mode` adds a pass to a graph's.
_GIVES_BOTH_PASSES = re.compile(
    r"tensorflow\w*\..*(graph_and_eager_modes|_in_v1_v2|also_run_as_tf_function|\.eager_mode"
    r"|run_all_keras_modes|default_test_combinations|all_tf_execution_regimes)"
)


def is_both_modes(module: Module, decorator: ast.expr) -> bool:
    """Whether it is one of TensorFlow's own, which bring a graph for that pass."""
    named = module.value_of(decorator.func if isinstance(decorator, ast.Call) else decorator)
    name = callee_name(module, named)
    return name.startswith("tensorflow.") and name.endswith("_in_graph_and_eager_modes")


def runs_in_both_modes(module: Module, test: Test) -> bool:
    """Whether a decorator of TensorFlow's own sees to it."""
    decorators = [*test.node.decorator_list, *(test.case.node.decorator_list if test.case else ())]
    return any(is_both_modes(module, each) for each in decorators)


def has_both_passes(module: Module, reach: CallGraph, suite: Suite, test: Test) -> bool:
    """Whether any decorator sees to it, in any class that has the test."""
    classes = [test.case, *suite.users(test.case)] if test.case else []
    holders = [test.node, *(case.node for case in classes)]
    decorators = dict.fromkeys(each for holder in holders for each in holder.decorator_list)
    return any(_means_both_modes(module, reach, each) for each in decorators)


def _means_both_modes(module: Module, reach: CallGraph, decorator: ast.expr) -> bool:
    nodes = module.walk(decorator)
    words = {node.value for node in nodes if isinstance(node, ast.Constant)}
    if "combinations" in callee_name(module, decorator) and words >= {"graph", "eager"}:
        return True
    own = summarize(module, nodes, None)
    # Of the project's own decorators, the code says what they do.
    reached = reach.closure([(module.path, own)], None).reached if own.names else {}
    code = [(module, nodes), *(reach.code_of(path, each) for each, path in reached.items())]
    names = (where.resolve(node) or "" for where, parts in code for node in parts)
    return any(map(_GIVES_BOTH_PASSES.fullmatch, names))


def why_pin_both_modes(values: Values) -> Obstacle | None:
    module, function = values.module, values.test.node
    others = [each for each in function.decorator_list if not is_both_modes(module, each)]
    nodes = [*values.nodes, *(node for each in others for node in module.walk(each))]
    effects = values.beyond.effects | summarize(module, nodes, function).effects
    shuffles = combined(effects) & Effect.RANDOM and has_fused_shuffle(module)
    wanted = _OLD_BEHAVIOR | (Effect.RANDOM if shuffles else Effect.NONE)
    if obstacle := obstacle_in(effects, wanted, module.path):
        return obstacle
    site = values.identity_use
    return obstacle_at(Cause.COMPARES_TENSORS, site, module.path) if site else None
