"""What the code around a class's tests needs: set-up, tear-down, decorators and class values."""

import ast
import re

from msgspec import Struct

from migrator.analysis.effects.call_graph import CallGraph, first_cause
from migrator.analysis.effects.import_time import is_pin
from migrator.analysis.effects.kinds import BUILDS, PIN, USES_TENSORFLOW
from migrator.analysis.effects.summaries import fixture_decorator, summarize
from migrator.analysis.effects.summary import Site, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.analysis.suite.discovery import Case, Suite
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.effect_causes import obstacle_at
from migrator.planning.modes.both_modes import is_both_modes
from migrator.tables.effects import Effect

EACH_TEST = ("setUp", "tearDown")
OTHER_HOOKS = (
    *("__init__", "setUpClass", "tearDownClass", "setUpModule", "tearDownModule"),
    *("setup", "setup_method", "teardown_method", "setup_class", "setup_function", "setup_module"),
)
_TRANSPARENT = ("unittest.", "pytest.", "absl.", "mock.", "parameterized.", "ddt.", "six.")


class Need(Struct, frozen=True):
    obstacle: Obstacle
    # Graph mode must start in `setUp`, since decorating the tests would not be enough.
    from_set_up: bool = False
    is_met: bool = False  # An earlier run has seen to it.


def is_transparent(module: Module, decorator: ast.expr) -> bool:
    """Whether a decorator calls the test as it is, in whatever mode."""
    builtin = getattr(decorator, "id", "") in ("classmethod", "staticmethod")
    return builtin or is_pin(decorator) or callee_name(module, decorator).startswith(_TRANSPARENT)


def wraps_plainly(module: Module, decorator: ast.expr) -> bool:
    """Whether a decorator of TensorFlow gives back one function, which can be decorated again."""
    dotted = callee_name(module, decorator)
    return dotted.startswith(
        ("tensorflow.python.framework.test_util.", "tensorflow.contrib.eager.")
    )


def _starts_with_test(module: Module, name: ast.expr) -> bool:
    return re.match(r"""\(?f?["']test""", module.source.code(module.value_of(name))) is not None


class Fixtures:
    def __init__(self, module: Module, reach: CallGraph, suite: Suite) -> None:
        self._module = module
        self._reach = reach
        self._suite = suite
        self._needs: dict[Case, Need | None] = {}
        self._fixtures: dict[Case, list[tuple[str, Summary]]] = {}
        self._filled: dict[str | None, list[ast.Call]] = {}
        for call in module.nodes(ast.Call):
            if getattr(call.func, "id", "") == "setattr" and call.args:
                self._filled.setdefault(getattr(call.args[0], "id", None), []).append(call)

    def need(self, case: Case) -> Need | None:
        """Why every test of this class needs a graph."""
        if case not in self._needs:
            self._needs[case] = self._need(case)
        return self._needs[case]

    def _need(self, case: Case) -> Need | None:
        for _, set_up in case.lineage.members("setUp"):
            for name, site in set_up.names.items():
                if PIN in name:
                    pin = obstacle_at(Cause.PINNED_ALREADY, site, self._module.path)
                    return Need(pin, is_met=True)
        return self.need_without_pin(case)

    def need_without_pin(self, case: Case) -> Need | None:
        module, lineage = self._module, case.lineage
        for hook in EACH_TEST:
            code = lineage.members(hook)
            # A seed that is set after the base's `setUp` reaches the graph of a pinned test.
            resets = all("setUp" in member.attributes for _, member in code)
            if site := self.cause(code, case, Effect.SEED if resets else Effect.NONE):
                return Need(obstacle_at(Cause.SET_UP, site, module.path), from_set_up=True)
        if case.is_test_case and (obstacle := self.hides_tests(case)):
            return Need(obstacle, from_set_up=True)
        if case.unseen_bases and case.is_test_case:
            return Need(Obstacle.at(Cause.UNSEEN_BASE, case.node, case.unseen_bases[0]), True)
        for hook in OTHER_HOOKS:
            if site := self.cause(lineage.members(hook), case):
                return Need(obstacle_at(Cause.FIXTURE, site, module.path))
        for path, cls in lineage.classes:
            for name, member in cls.members.items():
                if member.is_value and self._reach.builds_when_run(path, member):
                    return Need(Obstacle.at(Cause.IMPORT_TIME_TENSOR, case.node, name))
        return None

    def for_function(self, test: Function, case: Case | None) -> Need | None:
        """Why the file's hooks, or the pytest fixtures that it may get, need a graph."""
        path = self._module.path
        definitions = self._reach.file(path).definitions
        code = [(path, definitions[hook]) for hook in OTHER_HOOKS if hook in definitions]
        is_pytest = case is None or not case.is_test_case
        requested = [a.arg for a in test.args.args[case is not None :]] if is_pytest else []
        code += self._reach.fixtures(requested)
        if case:
            code += self._fixture_methods(case)
        site = self.cause(code, case)
        return Need(obstacle_at(Cause.PYTEST_FIXTURE, site, path)) if site else None

    def _fixture_methods(self, case: Case) -> list[tuple[str, Summary]]:
        if case not in self._fixtures:
            methods = [f for f in case.methods.values() if fixture_decorator(self._module, f)]
            self._fixtures[case] = [code for f in methods for code in case.lineage.members(f.name)]
        return self._fixtures[case]

    def graph_hooks(self) -> list[Function]:
        """The hooks and pytest fixtures of this file that must run in graph mode themselves."""
        module = self._module
        cases = {case.node: case for case in self._suite.cases}
        found: list[Function] = []
        for function in module.nodes(ast.FunctionDef):
            if function.name in OTHER_HOOKS or fixture_decorator(module, function):
                owner = module.scope_of(function).node
                case = cases.get(owner) if isinstance(owner, ast.ClassDef) else None
                summary = summarize(module, module.walk(function), function)
                is_hook = case or (owner is module.tree and self._suite.is_for_testing)
                if (is_hook or function.name not in OTHER_HOOKS) and self.cause(
                    [(module.path, summary)], case
                ):
                    found.append(function)
        return found

    def cause(
        self, code: list[tuple[str, Summary]], case: Case | None, harmless: Effect = Effect.NONE
    ) -> Site | None:
        """What in this code needs a graph, if anything."""
        effects = self._reach.effects(code, case.lineage if case else None) if code else {}
        return first_cause(effects, (BUILDS | Effect.UNKNOWN) & ~harmless)

    def added_tests(self, case: Case) -> list[ast.expr]:
        """The functions that `setattr` makes tests of the class; none if it hides others too."""
        calls = self._filled.get(case.node.name, [])
        is_plain = all(
            len(call.args) == 3 and _starts_with_test(self._module, call.args[1]) for call in calls
        )
        return (
            [call.args[2] for call in calls] if is_plain and not self._assigns_tests(case) else []
        )

    def _assigns_tests(self, case: Case) -> bool:
        bindings = self._module.index.scopes[case.node].bindings
        return any(name.startswith("test") and name not in case.methods for name in bindings)

    def hides_tests(self, case: Case) -> Obstacle | None:
        module = self._module
        if self._assigns_tests(case) or case.node.name in self._filled:
            everything = [(module.path, summarize(module, module.index.order, None))]
            if first_cause(self._reach.effects(everything, None), USES_TENSORFLOW):
                return Obstacle.at(Cause.GENERATED_TESTS, case.node)
        for decorator in case.node.decorator_list:
            if not (is_transparent(module, decorator) or is_both_modes(module, decorator)):
                return obstacle_at(Cause.UNKNOWN_DECORATOR, Site.of(module, decorator), module.path)
        return None
