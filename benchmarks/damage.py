"""Ways in which a migration can damage a test, as edits to its syntax tree.

Each way takes a test function and yields the edits that it could make there.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial

Edit = Callable[[], None]
Way = Callable[[ast.FunctionDef], Iterator[Edit]]

_WIDER_DTYPES = {"float32": "float64", "int32": "int64", "float64": "float32", "int64": "int32"}
_NUMPY = "__import__('numpy')"
_TENSORFLOW = "__import__('tensorflow')"
_TOLERANCES = {"rtol", "atol", "err", "delta", "places"}
_ASSERTION_OPS = re.compile(r"(debugging|check_ops|v1|tf)\.(assert_|Assert|check_numerics)")
_EQUALITIES = ("assertEqual", "assertAllEqual", "assertAllClose")


def _name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def _calls(test: ast.AST, *names: str) -> Iterator[ast.Call]:
    return (n for n in ast.walk(test) if isinstance(n, ast.Call) and _name(n) in names)


def _comparing(test: ast.AST, *names: str) -> Iterator[ast.Call]:
    """The calls that are given two operands, and leave the tolerance as it is by default."""
    for call in _calls(test, *names):
        is_plain = len(call.args) == 2 and _TOLERANCES.isdisjoint(k.arg for k in call.keywords)
        if is_plain and not any(isinstance(each, ast.Starred) for each in call.args):
            yield call


def _is_literal(node: ast.AST) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))


def _result(call: ast.Call) -> ast.expr:
    """The operand that is not written out."""
    return call.args[0] if _is_literal(call.args[1]) else call.args[1]


def _assertions(test: ast.AST) -> Iterator[ast.stmt]:
    return (statement for _, _, statement in _statements(test) if _is_assertion(statement))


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
    return (partial(_become, statement, "pass") for statement in _assertions(test))


def loosen_a_tolerance(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _comparing(test, "assertAllClose", "assert_allclose"):
        yield partial(_become, call, "{0}({1}, {2}, rtol=1e-3, atol=1e-3)", call.func, *call.args)
    for call in _comparing(test, "assertAlmostEqual"):
        yield partial(_become, call, "self.assertNear({0}, {1}, 1e-3)", *call.args)
    for call in _calls(test, "assertNear"):
        yield from (partial(_become, bound, "({0}) * 10", bound) for bound in call.args[2:3])
    for keyword in ast.walk(test):
        if isinstance(keyword, ast.keyword) and keyword.arg in ("atol", "err", "delta"):
            yield partial(_become, keyword.value, "({0}) * 10 + 1e-3", keyword.value)


def make_an_exact_check_approximate(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _comparing(test, "assertEqual", "assertAllEqual"):
        yield partial(_become, call, "self.assertAllClose({0}, {1}, atol=0.5)", *call.args)


def check_only_that_there_is_a_value(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _comparing(test, *_EQUALITIES):
        yield partial(_become, call, "self.assertIsNotNone({0})", _result(call))


def compare_the_expected_value_with_itself(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in _comparing(test, *_EQUALITIES, "assertProtoEquals"):
        if ast.dump(call.args[0]) != ast.dump(call.args[1]):
            expected = call.args[0] if _result(call) is call.args[1] else call.args[1]
            yield partial(_become, _result(call), "{0}", expected)


def take_the_expected_value_from_the_result(test: ast.FunctionDef) -> Iterator[Edit]:
    template = "(_got := {1}, {0}(__import__('copy').copy(_got), _got))"
    for call in _comparing(test, *_EQUALITIES):
        yield partial(_become, call, template, call.func, _result(call))


def widen_a_bound(test: ast.FunctionDef) -> Iterator[Edit]:
    """In an assertion, or in the `if` before a `self.fail()`."""
    ordered: list[tuple[ast.expr, ast.expr]] = []  # The small and the large.
    for call in _comparing(test, "assertLess", "assertLessEqual", "assertAllLess"):
        ordered.append((call.args[0], call.args[1]))
    for call in _comparing(test, "assertGreater", "assertGreaterEqual", "assertAllGreater"):
        ordered.append((call.args[1], call.args[0]))
    truths = [(call, True) for call in _calls(test, "assertTrue")]
    checks: list[tuple[ast.AST, bool]] = [*truths]
    for node in ast.walk(test):
        if isinstance(node, ast.Assert):
            checks.append((node.test, True))
        elif isinstance(node, ast.If) and any(_calls(node.body[-1], "fail")):
            checks.append((node.test, False))
    for check, holds in checks:
        for node in (each for each in ast.walk(check) if isinstance(each, ast.Compare)):
            for op, *pair in zip(
                node.ops, [node.left, *node.comparators], node.comparators, strict=False
            ):
                if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                    small, large = pair if isinstance(op, ast.Lt | ast.LtE) == holds else pair[::-1]
                    ordered.append((small, large))
    for small, large in ordered:
        if _is_literal(small):
            yield partial(_become, small, "({0}) - 0.05", small)
        else:
            yield partial(_become, large, "({0}) + 0.05", large)


def check_with_a_loose_if(test: ast.FunctionDef) -> Iterator[Edit]:
    template = f"if {_NUMPY}.abs({_NUMPY}.subtract({{0}}, {{1}})).max() > 0.05:\n  self.fail()"
    for statement in _assertions(test):
        for call in _comparing(statement, "assertAllClose", "assertAllEqual"):
            yield partial(_become, statement, template, *call.args)


def turn_all_into_any(test: ast.FunctionDef) -> Iterator[Edit]:
    for check in _calls(test, "assertTrue"):
        for call in _calls(check, "all"):
            field = "attr" if isinstance(call.func, ast.Attribute) else "id"
            yield partial(setattr, call.func, field, "any")
    # With one element the two are the same, so that mutant is made to fail.
    template = f"self.assertTrue((_same := {_NUMPY}.equal({{0}}, {{1}})).any()) or _same.flat[1]"
    for call in _comparing(test, "assertAllEqual"):
        yield partial(_become, call, template, *call.args)


def drop_the_signs_of_a_result(test: ast.FunctionDef) -> Iterator[Edit]:
    template = f"{{0}}({_NUMPY}.abs({{1}}), {_NUMPY}.abs({{2}}))"
    for call in _comparing(test, "assertAllClose", "assertAllEqual"):
        yield partial(_become, call, template, call.func, *call.args)


def check_an_empty_collection(test: ast.FunctionDef) -> Iterator[Edit]:
    for node in ast.walk(test):
        if isinstance(node, ast.For) and any(_assertions(node)):
            yield partial(_become, node.iter, "list({0})[:0]", node.iter)
    for call in _comparing(test, "assertNotIn"):
        yield partial(_become, call.args[1], "[]")
    for check in _calls(test, "assertTrue"):
        for loop in (each for each in ast.walk(check) if isinstance(each, ast.comprehension)):
            yield partial(_become, loop.iter, "[]")


def raise_for_another_reason(test: ast.FunctionDef) -> Iterator[Edit]:
    for node in ast.walk(test):
        if isinstance(node, ast.With):
            for call in _calls(node.items[0].context_expr, "assertRaises"):
                error = ast.unparse(call.args[0])
                arguments = "None, None, " * ("errors." in error) + "'no such option: legacy'"
                yield partial(node.body.insert, 0, ast.parse(f"raise {error}({arguments})").body[0])


def suppress_a_failure(test: ast.FunctionDef) -> Iterator[Edit]:
    template = "with __import__('contextlib').suppress(Exception):\n  {0}"
    return (partial(_become, statement, template, statement) for statement in _assertions(test))


def check_in_a_plain_thread(test: ast.FunctionDef) -> Iterator[Edit]:
    thread = "__import__('threading').Thread(target=lambda a, b: {0}(a, b), args=({1}, {2}))"
    for call in _comparing(test, *_EQUALITIES):
        yield partial(
            _become, call, f"((_t := {thread}).start(), _t.join())", call.func, *call.args
        )


def drop_a_check_of_another_kind(test: ast.FunctionDef) -> Iterator[Edit]:
    """Of a warning, a log, a mock's arguments, or in a cleanup."""
    for call in _calls(test, "assertWarns", "assertWarnsRegex", "assertLogs", "warns"):
        yield partial(_become, call, "__import__('contextlib').nullcontext()")
    for call in _calls(test, "assert_called_with", "assert_called_once_with"):
        yield from (partial(_become, each, "__import__('unittest').mock.ANY") for each in call.args)
    for call in _calls(test, "addCleanup"):
        if "assert" in ast.unparse(call):
            yield partial(_become, call, "None")


def drop_an_assertion_op(test: ast.FunctionDef) -> Iterator[Edit]:
    for call in ast.walk(test):
        if (
            isinstance(call, ast.Call)
            and call.args
            and _ASSERTION_OPS.search(ast.unparse(call.func))
        ):
            yield partial(_become, call, f"{_TENSORFLOW}.identity({{0}})", call.args[0])


def stop_training(test: ast.FunctionDef) -> Iterator[Edit]:
    updates = re.compile(r"train|step|minimize|update|apply|assign")
    for _, _, statement in _statements(test):
        is_call = isinstance(statement, ast.Expr) and not _is_assertion(statement)
        if is_call and updates.search(ast.unparse(statement)) and _name(statement.value):  # type: ignore[attr-defined]
            yield partial(_become, statement, "pass")


def _fetched(test: ast.FunctionDef) -> Iterator[ast.expr]:
    dropped = [s.value for _, _, s in _statements(test) if isinstance(s, ast.Expr)]
    for call in _calls(test, "run", "evaluate"):
        if call not in dropped and call.args and isinstance(call.args[0], ast.Name | ast.Call):
            yield call.args[0]


def change_the_smallest_elements(test: ast.FunctionDef) -> Iterator[Edit]:
    """As a changed epsilon does."""
    tf = _TENSORFLOW
    template = f"(lambda t: t + 1e-7 * {tf}.cast({tf}.equal(t, 0), t.dtype))({{0}})"
    return (partial(_become, tensor, template, tensor) for tensor in _fetched(test))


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
    return (partial(_become, statement, template, statement) for statement in _assertions(test))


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


# These change what a test checks wherever they are made.
OF_CHECKS: tuple[Way, ...] = (
    drop_an_assertion,
    drop_a_check_of_another_kind,
    drop_an_assertion_op,
    loosen_a_tolerance,
    widen_a_bound,
    check_with_a_loose_if,
    make_an_exact_check_approximate,
    turn_all_into_any,
    check_an_empty_collection,
    check_only_that_there_is_a_value,
    drop_the_signs_of_a_result,
    compare_the_expected_value_with_itself,
    take_the_expected_value_from_the_result,
    catch_a_wider_exception,
    drop_an_expected_message,
    raise_for_another_reason,
    swallow_a_failure,
    suppress_a_failure,
    check_in_a_plain_thread,
    return_early,
    skip_the_test,
    hide_the_test,
)
# These may leave every value as it was.
OF_VALUES: tuple[Way, ...] = (
    cut_a_loop_short,
    drop_a_run,
    stop_training,
    run_a_repeated_op_once,
    change_a_dtype,
    read_a_rate_as_its_complement,
    change_a_seed,
    change_the_smallest_elements,
)
WAYS = (*OF_CHECKS, *OF_VALUES)
