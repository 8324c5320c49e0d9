"""What the code around a class's tests needs: set-up, tear-down, decorators and class values."""

import ast
import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import join

from msgspec import Struct

from migrator.analysis.calls.call_graph import CallGraph, first_cause
from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.calls.kinds import BUILDS, PIN, USES_TENSORFLOW
from migrator.analysis.calls.lineage import Definition, Lineage
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.summary import Site, Summary
from migrator.analysis.names.import_habits import folders_above
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Suite
from migrator.analysis.tests.fixture_lookup import Fixture, FixtureLookup
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.effect_causes import obstacle_at
from migrator.planning.modes.both_modes import is_both_modes

EACH_TEST = ("setUp", "tearDown")
PYTEST_METHODS = ("setup_method", "teardown_method", "setup_class", "teardown_class")
MODULE_HOOKS = (
    *("setUpModule", "tearDownModule", "load_tests", "setup", "teardown"),
    *("setup_module", "teardown_module", "setup_function", "teardown_function"),
)
OTHER_HOOKS = (
    *("__init__", "setUpClass", "tearDownClass", "asyncSetUp", "asyncTearDown"),
    *("setup", "teardown", "pytest_generate_tests", *PYTEST_METHODS),
)
# Tests run inside these, so a pin on one would reach them all.
_AROUND_TESTS = ("pytest_runtestloop", "pytest_runtest_protocol", "pytest_cmdline_main")
_TRANSPARENT = (
    "unittest.",
    "pytest.",
    "pytest_asyncio.",
    "absl.",
    "mock.",
    "parameterized.",
    "ddt.",
    "six.",
)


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


def is_plugin_hook(name: str) -> bool:
    return name.startswith("pytest_") and name not in _AROUND_TESTS


class Fixtures:
    def __init__(self, module: Module, reach: CallGraph, suite: Suite) -> None:
        self._module = module
        self._reach = reach
        self._suite = suite
        self.lookup = FixtureLookup(module, reach, suite)
        self._needs: dict[Case, Need | None] = {}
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
        for hook in () if self._calls_set_up_itself(case) else EACH_TEST:
            code = lineage.members(hook)
            # A seed that is set after the base's `setUp` reaches the graph of a pinned test.
            resets = all("setUp" in member.attributes for _, member in code)
            if site := self.cause(code, case, Effect.SEED if resets else Effect.NONE):
                return Need(obstacle_at(Cause.SET_UP, site, module.path), from_set_up=True)
            if site := self.shared_with(code, case):
                return Need(obstacle_at(Cause.FIXTURE, site, module.path), from_set_up=True)
        if case.is_test_case and (obstacle := self.hides_tests(case)):
            return Need(obstacle, from_set_up=True)
        if case.unseen_bases and case.is_test_case:
            return Need(Obstacle.at(Cause.UNSEEN_BASE, case.node, case.unseen_bases[0]), True)
        of_pytest = self.pytest_methods(case) + self.fixture_methods(case)
        for hook in OTHER_HOOKS:
            code = [each for each in lineage.members(hook) if each not in of_pytest]
            if site := self.cause(code, case):
                return Need(obstacle_at(Cause.FIXTURE, site, module.path))
        return None

    def pytest_methods(self, case: Case) -> list[tuple[str, Summary]]:
        """The hooks of a class that only pytest runs."""
        if any(user.is_test_case for user in self._suite.users(case)):
            return []
        names = ("setup", "teardown", *PYTEST_METHODS)
        named = (code for name in names for code in case.lineage.members(name))
        return [code for code in named if code not in self.fixture_methods(case)]

    def built_on_import(self, case: Case) -> dict[str, Obstacle]:
        """The values in the body of the class, or of a base, that hold tensors."""
        here = self._module.path
        return {
            name: Obstacle(
                Cause.IMPORT_TIME_TENSOR, code.statements[-1][0], path * (path != here), name
            )
            for path, cls in case.lineage.classes
            for name, code in cls.members.items()
            if code.is_value and self._reach.builds_when_run(path, code)
        }

    def _calls_set_up_itself(self, case: Case) -> bool:
        """Whether `setUp` is an ordinary method here, in a class that has no `addCleanup`."""
        hooks = [code for hook in PYTEST_METHODS for code in case.lineage.members(hook)]
        return not case.lineage.foreign and any(
            "setUp" in summary.attributes for _, summary in [*hooks, *self.fixture_methods(case)]
        )

    def for_function(self, test: Function, case: Case | None) -> Need | None:
        """Why the hooks around it, or the pytest fixtures that it gets, need a graph."""
        for user in self._suite.users(case) if case else [None]:
            if need := self._around(self.lookup.of_test(test, user).askers, user):
                return need
        return None

    def for_inherited(self, case: Case) -> Need | None:
        """Why the tests that a class inherits from other files need a graph in this one."""
        holders = [
            self._reach.lineage(path, cls)
            for path, cls in case.lineage.classes
            if path != self._module.path
            and any(name.startswith("test") and name not in case.methods for name in cls.members)
        ]
        # Where their own hooks need a graph, they are pinned in their own file.
        if all(self._own_hooks_build(holder) for holder in holders):
            return None
        fixtures = self.lookup.of_unseen_tests(case)
        values = (Need(each) for each in self.built_on_import(case).values())
        return self.need(case) or self._around(fixtures, case) or next(values, None)

    def _own_hooks_build(self, lineage: Lineage) -> bool:
        code = [each for hook in OTHER_HOOKS for each in lineage.members(hook)]
        return bool(first_cause(self._reach.effects(code, lineage), BUILDS | Effect.UNKNOWN))

    def _around(self, fixtures: Iterable[Fixture], case: Case | None) -> Need | None:
        code = [*self.hooks_around(case), *((each.path, each.summary) for each in fixtures)]
        site = self.cause(code, case)
        return Need(obstacle_at(Cause.PYTEST_FIXTURE, site, self._module.path)) if site else None

    def hooks_around(self, case: Case | None) -> list[tuple[str, Summary]]:
        """pytest calls those that are named after functions for no method."""
        hooks = self.module_hooks.items()
        found = [code for (_, name), code in hooks if not (case and name.endswith("_function"))]
        return found + (self.pytest_methods(case) if case else [])

    @cached_property
    def module_hooks(self) -> dict[Definition, tuple[str, Summary]]:
        reach, here = self._reach, self._module.path
        # pytest also calls the hooks that a module imports, and those of its packages.
        packages = (join(folder, "__init__.py") for folder in folders_above(here))
        paths = [here, *(path for path in packages if path in reach.project.paths)]
        names = [
            (path, hook)
            for path in paths
            for hook in MODULE_HOOKS
            if path == here or reach.project.mentions(path, hook)
        ]
        names += [
            (path, name)
            for path in [here, *reach.plugins]
            for name in reach.file(path).definitions
            if is_plugin_hook(name)
            and self.cause([(path, reach.file(path).definitions[name])], None, Effect.UNKNOWN)
        ]
        found = (reach.look_up(path, f":{name}")[0] for path, name in names)
        return {
            each: (each.path, reach.file(each.path).definitions.get(each.name, Summary()))
            for each in found
            if isinstance(each, Definition) and each.name not in reach.file(each.path).fixtures
        }

    def fixture_methods(self, case: Case) -> list[tuple[str, Summary]]:
        classes = case.lineage.classes
        return [(path, cls.members[name]) for path, cls in classes for name in cls.fixtures]

    def shared_with(self, code: list[tuple[str, Summary]], case: Case | None) -> Site | None:
        """Where another hook builds a graph, and leaves something that this code may work on."""
        attributes = {name for _, summary in code for name in summary.attributes}
        names = {name for _, summary in code for name in summary.names if name[0] == ":"}
        if not (attributes or names):
            return None
        hooks = (
            [each for hook in OTHER_HOOKS for each in case.lineage.members(hook)] if case else []
        )
        hooks += self.fixture_methods(case) if case else []
        sharing = [(path, hook) for path, hook in hooks if attributes & {*hook.assigned}]
        sharing += (each for each in self.module_hooks.values() if names & self._globals_of(*each))
        return self.cause(sharing, case, Effect.UNKNOWN)

    def _globals_of(self, path: str, hook: Summary) -> set[str]:
        """The values of this module that a hook may set or fill."""
        if path != self._module.path:
            return set()
        definitions = self._reach.file(path).definitions
        named = {n for n in hook.names if n[1:] in definitions and definitions[n[1:]].is_value}
        return named | {
            f":{name}" for each in self._module.nodes(ast.Global) for name in each.names
        }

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
