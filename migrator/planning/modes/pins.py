"""Decides where the pin of each test goes: on its class where that says the same, or on itself."""

import ast
from collections import defaultdict

from msgspec import Struct, field

from migrator.analysis.calls.declared_fixtures import fixture_decorator
from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case
from migrator.planning.modes.choices import Modes
from migrator.planning.modes.fixtures import is_transparent, wraps_plainly

# These leave a function in the class, which does the same inside the pin as outside it.
_GIVE_A_FUNCTION = ("unittest.", "mock.", "pytest.mark.", "absl.testing.flagsaver.", "ddt.")
_WRAPPED = ("test", "benchmark")  # The names that a pin on a class takes for tests.
_PARAMETERIZED = "absl.testing.parameterized."
# Beyond these, a list of exceptions reads worse than a pin on each test.
_MOST_EXCEPTIONS, _PINS_PER_EXCEPTION = 2, 4


class Pins(Struct):
    """A pin on a class wraps the tests that the class itself defines, and nothing else."""

    # Each with the names of the tests that it leaves out.
    classes: dict[ast.ClassDef, list[str]] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    set_ups: list[Case] = field(default_factory=list)
    heirs: list[ast.ClassDef] = field(default_factory=list)  # Pinned for the tests they inherit.


def place_pins(module: Module, modes: Modes) -> Pins:
    by_case: dict[Case | None, list[Function]] = defaultdict(list)
    for test, choice in modes.choices.items():
        if choice.decorate:
            by_case[test.case].append(test.node)
    pins = Pins()
    for whole in modes.set_up_pins:
        if _is_benchmark(whole):  # Nothing calls its `setUp`.
            by_case[whole] += [f for f in whole.methods.values() if f.name.startswith("benchmark")]
        else:
            pins.set_ups.append(whole)
    pins.heirs = [case.node for case in modes.suite.cases if _pins_inherited(modes, case)]
    for case, tests in by_case.items():
        others = _exceptions(module, modes, case, tests) if case else []
        is_plain = len(tests) > 1 and not modes.plan.sets_up_again(tests[0])
        if case and is_plain and _is_whole_class(module, modes, case, tests + others):
            pins.classes[case.node] = [test.name for test in others]
        else:
            pins.functions += tests
    return pins


def _pins_inherited(modes: Modes, case: Case) -> bool:
    """Whether tests that it has from another file need a graph here, and nothing gives them one."""
    is_settled = case in modes.set_up_pins or case in modes.plan.freed
    if is_settled or any(map(is_pin, case.node.decorator_list)):
        return False
    if need := modes.fixtures.for_inherited(case):
        return not need.is_met
    return modes.suite.is_for_pytest(case) and modes.inherits_need(case) is not None


def first_under_pin(modes: Modes, function: Function) -> ast.expr | Function:
    """The decorator above which the pin goes, or the function itself.

    One that builds ops or switches modes must do so inside ours, as it did inside TensorFlow 1.
    """
    module = modes.module
    owner = module.parent(function)
    users = modes.suite.users(modes.suite.case(owner)) if isinstance(owner, ast.ClassDef) else []
    # On a test of unittest, an unknown decorator may give something that is no function.
    is_test = function.name.startswith("test")
    gives_a_function = (
        not any(u.is_test_case for u in users) if is_test else function in modes.graph_hooks
    )
    decorators = function.decorator_list
    if fixture := fixture_decorator(module, function):
        decorators = decorators[decorators.index(fixture) :]
    for decorator in decorators:
        is_unknown = gives_a_function and not is_transparent(module, decorator)
        if is_unknown or wraps_plainly(module, decorator):
            return decorator
    return function


def _is_benchmark(case: Case) -> bool:
    bases = case.lineage.foreign
    return bool(bases) and all(
        b.startswith("tensorflow.") and b.endswith("Benchmark") for b in bases
    )


def _exceptions(module: Module, modes: Modes, case: Case, pinned: list[Function]) -> list[Function]:
    """The other tests of the class, if they are few and keep their names when it is made."""
    others = [test.node for test in modes.choices if test.case is case and test.node not in pinned]
    names = {test.name for test in pinned}
    decorators = [each for node in [case.node, *others] for each in node.decorator_list]
    is_clear = not any(test.name in names for test in others) and not any(
        is_pin(each) or callee_name(module, each).startswith((_PARAMETERIZED, "ddt."))
        for each in decorators
    )
    are_few = len(others) <= min(_MOST_EXCEPTIONS, len(pinned) // _PINS_PER_EXCEPTION)
    return others if are_few and is_clear else []


def _is_whole_class(module: Module, modes: Modes, case: Case, tests: list[Function]) -> bool:
    bindings = module.index.scopes[case.node].bindings
    members = [node for name in bindings if name.startswith(_WRAPPED) for node in bindings[name]]
    names = {test.name for test in tests}
    return (
        # A test that a later one of its name hides never runs.
        {getattr(member, "name", "") for member in members} == names
        and not case.node.keywords  # A metaclass sees the tests before a decorator does.
        and not any(map(is_pin, case.node.decorator_list))
        and not any(node.lineno in modes.skipped_lines for node in [case.node, *tests])
        and all(_stays_a_function(module, case, test) for test in tests)
    )


def _stays_a_function(module: Module, case: Case, test: Function) -> bool:
    # The metaclass of absl turns a test with parameters into functions. A mixin has none.
    is_expanded = any(base.startswith(_PARAMETERIZED) for base in case.lineage.foreign)
    allowed = (*_GIVE_A_FUNCTION, *[_PARAMETERIZED] * is_expanded)
    return isinstance(test, ast.FunctionDef) and all(
        callee_name(module, decorator).startswith(allowed) or wraps_plainly(module, decorator)
        for decorator in test.decorator_list
    )
