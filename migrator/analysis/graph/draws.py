"""The seeds of random ops, and assertions on the very numbers that an op without one draws."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.flow.values import Values
from migrator.knowledge import store
from migrator.knowledge.effects import Effect

_EQUALITIES = ("Equal", "Equals", "Close", "Near", "_equal", "_allclose")
_SAME_NUMBERS = ("tolist", "flatten", "ravel", "numpy", "list", "tuple", "float", "int", "round")


def seed_of(values: Values, call: ast.Call) -> ast.expr | None:
    """The seed that a call gives a random op. A dataset's has a stream of its own in any mode."""
    name = values.tensorflow_name(call)
    if "set_" in name or (getattr(call.func, "attr", "") == "shuffle" and not name):
        return None
    parameters = re.findall(r"[( ](\w+)[=,)]", store.v1().get(name, ""))
    given = dict(zip(parameters, call.args, strict=False))
    seed = next((word.value for word in call.keywords if word.arg == "seed"), given.get("seed"))
    is_none = isinstance(seed, ast.Constant) and seed.value is None
    return None if is_none or name.startswith("data.") or "stateless" in name else seed


def asserted_draws(values: Values) -> Iterator[tuple[ast.Call, ast.Call]]:
    """Each such op, with the assertion."""
    for call in values.calls:
        if getattr(call.func, "attr", "").endswith(_EQUALITIES) and len(call.args) >= 2:
            for actual, expected in (call.args[:2], call.args[1::-1]):
                if _is_literal(values, expected) and (op := _unseeded_draw(values, actual)):
                    yield op, call


def _is_literal(values: Values, node: ast.expr) -> bool:
    node = values.module.value_of(node)
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "array" and node.args:
        node = node.args[0]
    literals = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp)
    return all(isinstance(part, literals) for part in values.module.walk(node))


def _draws_from_tests_seed(values: Values, call: ast.Call) -> bool:
    """Whether `call` is of project code that draws, in a test that sets the graph's seed for it."""
    sets_seed = Effect.SEED in values.own.effects
    if not sets_seed or any("seed" in (word.arg or "seed") for word in call.keywords):
        return False
    return Effect.RANDOM in values.callee_effects(call.func)


def _unseeded_draw(values: Values, node: ast.expr) -> ast.Call | None:
    """The random op whose numbers `node` holds, more or less as they were drawn."""
    node = values.module.value_of(node)
    if isinstance(node, ast.Subscript):
        return _unseeded_draw(values, node.value)
    if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Sub | ast.Div):
        return _unseeded_draw(values, node.left) or _unseeded_draw(values, node.right)
    if not isinstance(node, ast.Call):
        return None
    if run := values.run_of(node):
        return _unseeded_draw(values, run.fetch)
    if values.tensorflow_name(node) and values.effect(node.func) is Effect.RANDOM:
        has_seed = any(word.arg in ("seed", None) for word in node.keywords) or len(node.args) > 4
        return None if has_seed or "dropout" in values.tensorflow_name(node) else node
    if _draws_from_tests_seed(values, node):
        return node
    if isinstance(node.func, ast.Attribute) and node.func.attr in _SAME_NUMBERS:
        return _unseeded_draw(values, node.func.value)
    if getattr(node.func, "id", "") in _SAME_NUMBERS and node.args:
        return _unseeded_draw(values, node.args[0])
    return None
