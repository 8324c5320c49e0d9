"""The cause that each effect is, when it keeps a test in a graph."""

import re

from migrator.analysis.calls.call_graph import gravest
from migrator.analysis.calls.summary import IMPORT_TIME, Effects, Site
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Obstacle

_BY_EFFECT = {
    Effect.SESSION: Cause.SESSION,
    Effect.PLACEHOLDER: Cause.PLACEHOLDER,
    Effect.INITIALIZER: Cause.INITIALIZER,
    Effect.ITERATOR: Cause.ITERATOR,
    Effect.GRADIENT: Cause.GRADIENT,
    Effect.TAPE: Cause.GRAPH_OP,
    Effect.VARIABLE: Cause.VARIABLE,
    Effect.ASSIGN: Cause.VARIABLE,
    Effect.TABLE: Cause.TABLE,
    Effect.DEVICE: Cause.DEVICE,
    Effect.SEED: Cause.SEED,
    Effect.RANDOM: Cause.RANDOM,
    Effect.CONTROL: Cause.CONTROL_FLOW,
    Effect.CHECK: Cause.ASSERTION_OP,
    Effect.SHAPE: Cause.STATIC_SHAPE,
    Effect.RAISES: Cause.EXPECTED_ERROR,
    Effect.EAGER_ONLY: Cause.PY_FUNC,
    Effect.ASKS_FOR_MODE: Cause.ASKS_FOR_MODE,
    Effect.UNKNOWN: Cause.UNKNOWN_CODE,
}
# These only choose the cause. Whether a name needs a graph comes from the table of effects.
_BY_NAME = [
    (re.compile(pattern), cause)
    for pattern, cause in (
        (IMPORT_TIME, Cause.IMPORT_TIME_TENSOR),
        (r"compute_gradient(_error)?$", Cause.GRADIENT_CHECKER),
        (r"\.(minimize|compute_gradients)$", Cause.TRAINING_OP),
        (r"Optimizer|\.apply_gradients$", Cause.OPTIMIZER),
        (r"variables_initializer|initialize_variables", Cause.INITIALIZER),
        (r"placeholder", Cause.PLACEHOLDER),
        (r"Session|session", Cause.SESSION),
        (r"Iterator|string_handle|make_initializer|make_\w+_iterator", Cause.ITERATOR),
        (r"Graph\b|_graph|as_default|\.graph$|kernel_label", Cause.EXPLICIT_GRAPH),
        (r"Queue|queue|Reader\b|_producer|train\.\w*batch|Coordinator", Cause.QUEUE),
        (r"Accumulator|Barrier|StagingArea|data_flow_ops\._?stack", Cause.QUEUE),
        (r"Saver|[Cc]heckpoint", Cause.SAVER),
        (r"\.summary\.", Cause.SUMMARY),
        (r"^tensorflow[\w.]*\.metrics(_impl)?\.[a-z]|\.streaming_", Cause.METRIC),
        (r"[Dd]efun", Cause.GRAPH_FUNCTION),
        (r"_to_device$", Cause.DEVICE),
        (r"partitioned_variables$", Cause.VARIABLE_SCOPE),
        # Eagerly these find nothing, so a test that expects nothing would stay green.
        (r"collection|_variables$|variables_initialized$|get_\w*loss", Cause.COLLECTION),
        (
            r"get_variable|variable_scope|make_template|_slot$|_rnn$|_initializer$|layers\.|slim\.",
            Cause.VARIABLE_SCOPE,
        ),
        (r"py_func|numpy_function", Cause.PY_FUNC),
        (r"^\.(op|name|value|consumers)$|Dimension", Cause.TENSOR_INTERNALS),
    )
]


def obstacle_in(effects: Effects, wanted: Effect, seen_from: str) -> Obstacle | None:
    """The gravest of the `wanted` effects."""
    effect = gravest(effects, wanted)
    return obstacle_of(effect, effects[effect], seen_from) if effect else None


def obstacle_of(effect: Effect, site: Site, seen_from: str) -> Obstacle:
    cause = _BY_EFFECT.get(effect, Cause.GRAPH_OP)
    if effect & (Effect.GRAPH | Effect.UNKNOWN):
        cause = next((each for pattern, each in _BY_NAME if pattern.search(site.name)), cause)
    return obstacle_at(cause, site, seen_from)


def obstacle_at(cause: Cause, site: Site, seen_from: str) -> Obstacle:
    path = "" if site.path == seen_from else site.path
    return Obstacle(cause, site.line, path, site.what, site.function)
