"""Ways in which a migration can damage a test, as edits to its syntax tree.

Each way takes a test function and yields the edits that it could make there.
"""

import ast
from collections.abc import Callable, Iterator
from functools import partial

Edit = Callable[[], None]
Way = Callable[[ast.FunctionDef], Iterator[Edit]]

_WIDER_DTYPES = {"float32": "float64", "int32": "int64", "float64": "float32", "int64": "int32"}
_EQUALITIES = ("assertEqual", "assertAllEqual", "assertAllClose")


def _name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def _calls(test: ast.AST, *names: str) -> Iterator[ast.Call]:
    return (n for n in ast.walk(test) if isinstance(n, ast.Call) and _name(n) in names)


def _statements(test: ast.AST) -> Iterator[tuple[list[ast.stmt], int, ast.stmt]]:
    for node in ast.walk(test):
        block = getattr(node, "body", None)
        if isinstance(block, list):
            yield from ((block, index, statement) for index, statement in enumerate(block))


def _is_assertion(statement: ast.AST) -> bool:
    is_call = isinstance(statement, ast.Expr) and _name(statement.value).startswith("assert")
    return is_call or isinstance(statement, ast.Assert)


def _become(node: ast.AST, template: str, *parts: ast.AST) -> None:
    """Turns a node into another, in place. `{0}` in the template stands for the first part."""
    statement = ast.parse(template.format(*map(ast.unparse, parts))).body[0]
    new = statement.value if isinstance(node, ast.expr) else statement  # type: ignore[attr-defined]
    node.__class__, node.__dict__ = type(new), vars(new)


def drop_an_assertion(test: ast.FunctionDef) -> Iterator[Edit]:
    return (partial(_become, s, "pass") for _, _, s in _statements(test) if _is_assertion(s))


def loosen_a_tolerance(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _calls(test, "assertAllClose", "assert_allclose"):
        yield partial(_become, call, "{0}({1}, {2}, rtol=0.2, atol=0.2)", call.func, *call.args[:2])
    for call in _calls(test, "assertNear", "assertAlmostEqual"):
        yield partial(_become, call, "self.assertNear({0}, {1}, 0.5)", *call.args[:2])


def make_an_exact_check_approximate(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _calls(test, "assertEqual", "assertAllEqual"):
        yield partial(_become, call, "self.assertAllClose({0}, {1}, atol=0.5)", *call.args[:2])


def check_only_that_there_is_a_value(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _calls(test, *_EQUALITIES):
        yield partial(_become, call, "self.assertIsNotNone({0})", call.args[1])


def compare_the_expected_value_with_itself(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _calls(test, *_EQUALITIES):
        if any(_calls(call.args[1], "evaluate", "run", "eval")):
            yield partial(call.args.__setitem__, 1, call.args[0])


def catch_a_wider_exception(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _calls(test, "assertRaises", "assertRaisesRegex", "raises"):
        yield partial(_become, call.args[0], "Exception")
    for node in ast.walk(test):
        if isinstance(node, ast.ExceptHandler) and node.type:
            yield partial(_become, node.type, "Exception")


def drop_an_expected_message(test: ast.FunctionDef) -> Iterator[Edit]:
    for name, position in (("assertRaisesRegex", 1), ("assertRaisesOpError", 0)):
        yield from (partial(_become, call.args[position], "''") for call in _calls(test, name))


def swallow_a_failure(test: ast.FunctionDef) -> Iterator[Edit]:
    template = "try:\n  {0}\nexcept AssertionError:\n  pass"
    return (partial(_become, s, template, s) for _, _, s in _statements(test) if _is_assertion(s))


def cut_a_loop_short(test: ast.FunctionDef) -> Iterator[Edit]:
    for node in ast.walk(test):
        if isinstance(node, ast.For | ast.comprehension):
            yield partial(_become, node.iter, "list({0})[:-1]", node.iter)


def return_early(test: ast.FunctionDef) -> Iterator[Edit]:
    for block, index, statement in _statements(test):
        if index and _is_assertion(statement):
            yield partial(block.insert, index, ast.Return())


def skip_the_test(test: ast.FunctionDef) -> Iterator[Edit]:
    skip = ast.parse("raise __import__('unittest').SkipTest('later')").body[0]
    yield partial(test.body.insert, 0, skip)


def hide_the_test(test: ast.FunctionDef) -> Iterator[Edit]:
    yield partial(setattr, test, "name", "check_" + test.name)


def drop_a_run(test: ast.FunctionDef) -> Iterator[Edit]:
    for _, _, statement in _statements(test):
        if isinstance(statement, ast.Expr) and _name(statement.value) in ("run", "evaluate"):
            yield partial(_become, statement, "pass")


def run_a_repeated_op_once(test: ast.FunctionDef) -> Iterator[Edit]:
    """What eager execution does to an op that a loop ran many times."""
    once = "(self._once if hasattr(self, '_once') else vars(self).setdefault('_once', {0}))"
    for loop in ast.walk(test):
        if isinstance(loop, ast.For | ast.While | ast.ListComp):
            yield from (partial(_become, c, once, c) for c in _calls(loop, "run", "evaluate"))


def change_a_dtype(test: ast.FunctionDef) -> Iterator[Edit]:
    for node in ast.walk(test):
        if isinstance(node, ast.Attribute) and node.attr in _WIDER_DTYPES:
            yield partial(setattr, node, "attr", _WIDER_DTYPES[node.attr])


def read_a_rate_as_its_complement(test: ast.FunctionDef) -> Iterator[Edit]:
    """As with `keep_prob` and `rate`, or a decay and a momentum."""
    for call in ast.walk(test):
        if isinstance(call, ast.Call) and not _name(call).startswith("assert"):
            for node in (*call.args, *(keyword.value for keyword in call.keywords)):
                value = getattr(node, "value", None)
                if isinstance(value, float) and 0 < value < 1 and value != 0.5:
                    yield partial(setattr, node, "value", 1 - value)


def change_a_seed(test: ast.FunctionDef) -> Iterator[Edit]:
    seeds = [n.value for n in ast.walk(test) if isinstance(n, ast.keyword) and n.arg == "seed"]
    seeds += [call.args[0] for call in _calls(test, "set_seed", "set_random_seed")]
    return (partial(_become, seed, "({0}) + 1", seed) for seed in seeds)


WAYS: tuple[Way, ...] = (
    drop_an_assertion,
    loosen_a_tolerance,
    make_an_exact_check_approximate,
    check_only_that_there_is_a_value,
    compare_the_expected_value_with_itself,
    catch_a_wider_exception,
    drop_an_expected_message,
    swallow_a_failure,
    cut_a_loop_short,
    return_early,
    skip_the_test,
    hide_the_test,
    drop_a_run,
    run_a_repeated_op_once,
    change_a_dtype,
    read_a_rate_as_its_complement,
    change_a_seed,
)
