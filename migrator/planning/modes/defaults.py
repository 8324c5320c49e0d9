"""The mode that each test has as it stands, before any conversion."""

import ast
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec import Struct

from migrator import knowledge
from migrator.analysis.calls.call_graph import CallGraph, combined, first_cause
from migrator.analysis.calls.entry_points import calls_at_once, commands, launches
from migrator.analysis.calls.import_time import is_pin, pins_test
from migrator.analysis.calls.kinds import USES_TENSORFLOW, is_plain_package
from migrator.analysis.calls.loading import Loading
from migrator.analysis.calls.summary import ANY_ATTRIBUTE, Effects
from migrator.analysis.calls.switches import Switch, When, loaded_switches, switches_in
from migrator.analysis.flow.values import Values
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.references import callee_name, name_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.skips import skipped_lines
from migrator.analysis.tests.discovery import Case, Suite, Test, functions_of
from migrator.analysis.tests.evaluators import evaluating_helpers
from migrator.analysis.tests.passed_sessions import PassedSessions
from migrator.analysis.tests.sessions import Sessions
from migrator.analysis.versions import process
from migrator.knowledge.effects import Effect
from migrator.model.options import Options
from migrator.model.results import Mode
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.dialect import Dialect
from migrator.planning.effect_causes import obstacle_at
from migrator.planning.modes.both_modes import (
    has_both_passes,
    is_both_modes,
    runs_in_both_modes,
    why_pin_both_modes,
)
from migrator.planning.modes.fixtures import (
    EACH_TEST,
    OTHER_HOOKS,
    Fixtures,
    Need,
    is_transparent,
    wraps_plainly,
)
from migrator.planning.modes.hooks import is_hook
from migrator.planning.modes.needs import (
    GRAPH_ERA,
    is_written_for_eager,
    why_graph,
    why_in_own_graph,
    why_own_code_needs_graph,
)
from migrator.planning.modes.surroundings import SurroundingCode
from migrator.planning.policy import Policy, allows_all

if TYPE_CHECKING:
    from migrator.planning.eager.conversion import Conversion


class Choice(Struct, frozen=True):
    why: Obstacle | str  # What keeps it in a graph, or why it can run eagerly.
    decorate: bool = False  # Nothing else puts this test in graph mode.
    conversion: "Conversion | None" = None

    @property
    def mode(self) -> Mode:
        return Mode.GRAPH if isinstance(self.why, Obstacle) else Mode.EAGER


class Defaults:
    """What is known of a file's tests, and the choice for each at the default level."""

    def __init__(
        self, module: Module, project: Project, options: Options, read_as: Dialect
    ) -> None:
        self.module = module
        self.project = project
        self.options = options
        self._read_as = read_as
        self.reach = CallGraph(module, project)
        self.suite = Suite(module, self.reach, project)
        self.fixtures = Fixtures(module, self.reach, self.suite)
        self.surroundings = SurroundingCode(module, self.reach, self.suite, self.fixtures)
        self.sessions = Sessions(module, self.suite, self.surroundings.given)
        self._passed = PassedSessions(module, self.sessions)
        self.policy = Policy(module, project, options, self.reach, self.suite)
        self._values: dict[Function, Values] = {}

    @property
    def is_tensorflow_2(self) -> bool:
        """Whether a name that both versions have means what it does on TensorFlow 2."""
        return self._read_as is not Dialect.TF1

    @cached_property
    def is_eager_throughout(self) -> bool:
        """Whether the file ran eagerly before the migration too, or has no ops to run."""
        if not self.uses_tensorflow:
            return True
        if self._read_as in (Dialect.TF2, Dialect.MIXED_EAGER):
            return True
        own = (switch for call, switch in self.switches.items() if self._reaches_all(call))
        return any(s.sets_mode and s.turns_on and s.is_sure for s in [*own, *self.loaded_switches])

    def _reaches_all(self, switch: ast.Call) -> bool:
        """Whether it comes before all code of the file, in the way that the file is run."""
        when, function = self.switches[switch].when, self.module.function_of(switch)
        if self.suite.is_for_testing:  # A test runner passes over the main guard.
            return when is not When.AS_PROGRAM or function is not None
        return when is When.ON_IMPORT or function is None

    @cached_property
    def switches(self) -> dict[ast.Call, Switch]:
        return switches_in(self.module)

    @cached_property
    def loaded_switches(self) -> list[Switch]:
        return loaded_switches(self.loading, self.project)

    @cached_property
    def loading(self) -> Loading:
        beside = self.reach.conftests() if self.suite.is_for_testing else []
        return Loading(self.module, self.project, beside)

    @cached_property
    def is_imported(self) -> bool:
        """Whether another file may import this one."""
        stem = PurePosixPath(self.module.path).stem
        return stem == "__init__" or self.project.is_named_elsewhere(self.module.path, stem)

    @cached_property
    def uses_tensorflow(self) -> bool:
        module = self.module
        if module.tensorflow_references or process.imports_tensorflow(module.source.text):
            return True
        if any(map(self.sessions.method_of, module.nodes(ast.Call))):
            return True
        return self._runs_unasked() and any(
            process.imports_tensorflow(self.project.saved(path)) for path in self.loading.imported()
        )

    def _runs_unasked(self) -> bool:
        """Whether the file has code that no other code of the project has to call."""
        module = self.module
        calls = (call for each in module.tree.body for call in calls_at_once(module, each))
        return (
            self.suite.is_for_testing
            or process.main_guard(module) is not None
            or any(_may_be_of_project(module, call) for call in calls)
            or any(launches(module, statement) for statement in module.tree.body)
            or any(is_hook(module, function) for function in functions_of(module))
            or bool(commands(module, self.project))
        )

    @cached_property
    def skipped_lines(self) -> set[int]:
        return skipped_lines(self.module)

    def values(self, test: Test) -> Values:
        if test.node not in self._values:
            shared = self.reach, self.suite, self.sessions, self._passed, self._values
            self._values[test.node] = Values(self.module, test, *shared)
        return self._values[test.node]

    @cached_property
    def in_both_modes(self) -> set[Test]:
        """These are neither converted nor held back."""
        module, suite = self.module, self.suite
        return {test for test in suite.tests if has_both_passes(module, self.reach, suite, test)}

    def class_pins(self, decorated: list[Test], freed: set[Case]) -> dict[Case, Obstacle]:
        """The classes whose tests are all in graph mode from `setUp` on, and why."""
        if self.is_eager_throughout:
            return {}
        pins = {}
        for case in self.suite.cases:
            need = self.fixtures.need(case)
            if need and need.from_set_up and case not in freed:
                pins[case] = need.obstacle
            elif case.is_test_case and (reason := self.inherits_need(case)):
                pins[case] = reason
        for test in decorated:
            if test.case and not self.can_decorate(test):
                reason = Obstacle.at(Cause.PINNED_CLASS, test.node, test.node.name)
                pins = {u: reason for u in self.suite.users(test.case) if u.is_test_case} | pins
        for case, reason in list(pins.items()):
            pins = dict.fromkeys(self.suite.users(case), reason) | pins
        return pins

    def can_decorate(self, test: Test) -> bool:
        module = self.module
        if test.case and any(is_both_modes(module, d) for d in test.case.node.decorator_list):
            return False  # The class's decorator would go outside the pin, and never run eagerly.
        decorators = test.node.decorator_list
        return all(is_transparent(module, d) or wraps_plainly(module, d) for d in decorators)

    def inherits_need(self, case: Case) -> Obstacle | None:
        """Why a test from another file needs a graph here, through a method that is overridden."""
        for path, ancestor in case.lineage.classes:
            if path == self.module.path:
                continue
            for member in ancestor.members.values():
                called = [m for m in member.own_calls if m in case.methods]
                hooks = [code for m in called for code in case.lineage.members(m)[:1]]
                effects = self.reach.effects(hooks, case.lineage) if hooks else {}
                if site := first_cause(effects, USES_TENSORFLOW):
                    return obstacle_at(Cause.PINNED_CLASS, site, self.module.path)
        return None

    @cached_property
    def evaluators(self) -> dict[Function, list[ast.Call]]:
        """The helpers that will be right in both modes, with their `.eval()` calls to rewrite."""
        module, options = self.module, self.options
        if self.is_eager_throughout or not self.suite.tests or not allows_all(options, "evaluate"):
            return {}
        with_eval = options.eager and allows_all(options, "eager-") and not self.reach.defines_eval
        found = evaluating_helpers(module, self.suite, self.sessions, with_eval=with_eval)
        return {method: evals for method, evals in found.items() if not self.is_skipped(method)}

    def is_skipped(self, function: Function) -> bool:
        lines = range(function.lineno, (function.end_lineno or 0) + 1)
        return not self.skipped_lines.isdisjoint(lines)

    @cached_property
    def default_choices(self) -> dict[Test, Choice]:
        for method in self.evaluators:
            case = self.suite.case(self.module.scope_of(method).node)  # type: ignore[arg-type]
            effects = case.lineage.own.members[method.name].effects
            effects[Effect.EVALUATE] = effects.pop(Effect.SESSION)
        return {test: self._choose(test) for test in self.suite.tests}

    def _choose(self, test: Test) -> Choice:
        module = self.module
        decorators = test.node.decorator_list
        of_class = test.case.node.decorator_list if test.case else ()
        if any(map(is_pin, decorators)) or any(pins_test(d, test.node.name) for d in of_class):
            return Choice(Obstacle.at(Cause.PINNED_ALREADY, test.node))
        if not self.uses_tensorflow:
            return Choice("it does not use TensorFlow")
        if self.is_eager_throughout:
            met = self._surroundings_need(test) if self._has_pins else None
            if met and met.is_met:
                return Choice(met.obstacle)
            graph = (
                None if runs_in_both_modes(module, test) else why_in_own_graph(self.values(test))
            )
            return Choice(graph or "its file ran eagerly before")
        if any(callee_name(module, d).endswith(".run_v2_only") for d in decorators):
            return Choice("it is written for TensorFlow 2")
        if need := self._surroundings_need(test):
            covered = need.from_set_up or need.is_met
            return Choice(need.obstacle, decorate=not covered)
        values = self.values(test)
        if runs_in_both_modes(module, test):
            pin = why_pin_both_modes(values)
            return Choice(pin or "it runs in both modes already", decorate=pin is not None)
        own = values.own.effects
        if reason := why_own_code_needs_graph(values):
            return Choice(reason, decorate=True)  # No other file need be read.
        beyond = values.beyond.effects
        if is_written_for_eager(values, own, beyond | own):
            return Choice("it is written for eager execution")
        if self._was_left_eager(test, own):
            return Choice("an earlier migration left it eager")
        if reason := why_graph(values, own, beyond):
            return Choice(reason, decorate=True)
        if first_cause(beyond | own, USES_TENSORFLOW):
            return Choice("its ops give the same values whenever they run")
        return Choice("it builds no ops")

    def _was_left_eager(self, test: Test, own: Effects) -> bool:
        """Whether a migration passed over this test: others are pinned, and it has no old name."""
        module = self.module
        if not self._has_pins or combined(own) & GRAPH_ERA:
            return False
        names = (module.resolve(node) for node in module.walk(test.node))
        return not any(name and knowledge.only_in_v1(name) for name in names)

    @cached_property
    def _has_pins(self) -> bool:
        return any(map(is_pin, self.module.nodes(ast.Call)))

    def _surroundings_need(self, test: Test) -> Need | None:
        users = self.suite.users(test.case) if test.case else []
        needs = [self.fixtures.need(user) for user in users]
        if found := [need for need in needs if need]:
            # A class that enters graph mode in `setUp` does so for itself alone.
            is_alike = len(set(needs)) == 1 or all(need and need.is_met for need in needs)
            return found[0] if is_alike else Need(found[0].obstacle)
        if need := self.fixtures.for_function(test.node, test.case):
            return need
        return Need(value) if (value := self.tensor_of_its_class(test)) else None

    def tensor_of_its_class(self, test: Test) -> Obstacle | None:
        """One that is built on import, and that the test or a hook before it may use."""
        for user in self.suite.users(test.case) if test.case else []:
            if built := self.fixtures.built_on_import(user):
                hooks = [
                    code for n in (*EACH_TEST, *OTHER_HOOKS) for code in user.lineage.members(n)
                ]
                code = [(self.module.path, self.values(test).own), *hooks]
                used = self.reach.closure(code + self.fixtures.fixture_methods(user), user.lineage)
                names = {getattr(node, "id", "") for node in self.module.walk(test.node)}
                is_open = Effect.UNKNOWN in used.effects or ANY_ATTRIBUTE in used.attributes
                for name, obstacle in built.items():
                    if is_open or name in used.attributes or name in names:
                        return obstacle
        return None

    def is_used_elsewhere(self, name: str) -> bool:
        """Whether another file may import or inherit this definition, and not just a namesake."""
        return self.is_imported and self.project.is_named_elsewhere(self.module.path, name)


def _may_be_of_project(module: Module, call: ast.Call) -> bool:
    names = (name_of(module, node) for node in module.walk(call) if isinstance(node, ast.Name))
    return any(name and not is_plain_package(name.partition(".")[0]) for name in names)


def decorated_in(choices: dict[Test, Choice]) -> list[Test]:
    """The tests that need a pin of their own."""
    return [test for test, each in choices.items() if each.decorate and each.mode is Mode.GRAPH]
