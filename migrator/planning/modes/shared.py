"""The code that several tests run: helpers with sessions, and what is set up around a class."""

import ast
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.analysis.calls.call_graph import Closure, View, combined
from migrator.analysis.calls.kinds import BUILDS
from migrator.analysis.calls.summary import Effects, Summary
from migrator.analysis.graph.graph_checks import GraphChecks
from migrator.analysis.names.bindings import start_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Test, is_generator
from migrator.knowledge.effects import Effect
from migrator.model.support import HELPER_PREFIX
from migrator.planning.causes import Cause, Obstacle, Refusal, RefusalKind
from migrator.planning.eager.conversion import Conversion, plan_conversion
from migrator.planning.eager.gradient_checks import CHECKERS
from migrator.planning.effect_causes import obstacle_of
from migrator.planning.modes.defaults import Defaults
from migrator.planning.modes.fixtures import EACH_TEST, OTHER_HOOKS, Need

_SCAFFOLDING = Effect.SESSION | Effect.PLACEHOLDER | Effect.INITIALIZER | Effect.ITERATOR


class Shared(Struct, eq=False):
    """A helper's conversion or, without one, the pin of some classes that can be lifted."""

    name: str
    node: ast.stmt
    conversion: Conversion | None = None
    cases: list[Case] = field(default_factory=list)
    refusal: Obstacle | None = None
    doubts: list[Obstacle] = field(default_factory=list)
    is_required: bool = True  # Its users cannot run eagerly without it.
    suits_graphs: bool = False  # It can be tried under users that stay pinned.
    is_safe_in_graphs: bool = False  # That needs no trying.
    builds_in_set_up: bool = False  # Users that stay pinned must be set up in their graph.
    has_other_users: bool = False  # Code that is no test of this file runs it.
    users: list[Test] = field(default_factory=list)

    @property
    def form(self) -> str:
        return self.conversion.form if self.conversion else ""

    @property
    def is_traced(self) -> bool:
        return bool(self.conversion and self.conversion.traces.has_any)

    @property
    def changes_its_calls(self) -> bool:
        return bool(self.conversion and self.conversion.program.values.passed_session)


class SharedCode:
    def __init__(self, defaults: Defaults) -> None:
        self._defaults = defaults
        self._module = defaults.module
        self._helpers: dict[Summary, Shared | None] = {}
        self._pins: dict[Obstacle, Shared] = {}

    def of(self, test: Test) -> list[Shared]:
        """What the test runs of it, in each class that inherits the test."""
        reached = dict(self._defaults.values(test).beyond.reached)
        found = []
        for case in self._classes_around(test):
            if need := self._defaults.fixtures.need(case):
                found.append(self._pin(case, need))
                reached |= self._hooks(case).reached
        helpers = (self._helper(summary) for summary in reached if summary in self._functions)
        return list(dict.fromkeys([*found, *filter(None, helpers)]))

    def effects_after(self, closure: Closure) -> Effects:
        """What the code of a closure does once its helpers are converted."""
        effects = dict(closure.foreign)
        for summary in closure.reached:
            helper = self._helper(summary) if summary in self._functions else None
            conversion = helper.conversion if helper else None
            effects = (conversion.effects if conversion else summary.effects) | effects
        return effects

    def _classes_around(self, test: Test) -> list[Case]:
        users = self._defaults.suite.users(test.case) if test.case else []
        ancestors = {id(cls) for user in users for _, cls in user.lineage.classes}
        return [case for case in self._defaults.suite.cases if id(case.lineage.own) in ancestors]

    @cached_property
    def _functions(self) -> dict[Summary, Test]:
        """The functions and methods that are no tests, each described as a test is."""
        module, suite = self._module, self._defaults.suite
        tests = {test.node for test in suite.tests}
        definitions = self._defaults.reach.file(module.path).definitions
        found = {
            definitions[name]: Test(bindings[0], None)
            for name, bindings in module.index.top.bindings.items()
            if len(bindings) == 1 and isinstance(bindings[0], Function)
        }
        for case in suite.cases:
            found |= {case.lineage.own.members[n]: Test(f, case) for n, f in case.methods.items()}
        return {
            summary: each
            for summary, each in found.items()
            if each.node not in tests and not each.node.name.startswith(HELPER_PREFIX)
        }

    def _helper(self, summary: Summary) -> Shared | None:
        if summary not in self._helpers:
            self._helpers[summary] = self._plan_helper(self._functions[summary], summary)
        return self._helpers[summary]

    def _plan_helper(self, helper: Test, summary: Summary) -> Shared | None:
        defaults, node = self._defaults, helper.node
        values = defaults.values(helper)
        names = set(map(values.tensorflow_name, values.calls))
        is_required = bool(combined(summary.effects) & _SCAFFOLDING or names & {"Graph", *CHECKERS})
        checks = GraphChecks(values)
        if node.name in (*EACH_TEST, *OTHER_HOOKS) and checks.found:
            # What it builds is kept for the tests, which no function could trace it for.
            first = min(checks.found, key=start_of)
            return Shared(helper.name, node, refusal=Obstacle.at(Cause.UNTRACEABLE, first))
        is_whole = checks.stands_alone or Effect.EVALUATE in values.beyond.effects | summary.effects
        is_required |= is_whole and bool(checks.found or checks.out_of_reach or checks.handed)
        if not (is_required or "reset_default_graph" in names or node in defaults.evaluators):
            return None
        if defaults.is_skipped(node) or node in self._of_pytest:
            return None
        shared = Shared(helper.name, node, is_required=is_required)
        try:
            shared.conversion = conversion = plan_conversion(values, None)
        except Refusal as refusal:
            shared.refusal = refusal.obstacle.within(helper.name)
            return shared if is_required else None
        shared.doubts = [doubt.within(helper.name) for doubt in conversion.program.doubts]
        shared.suits_graphs = conversion.suits_graphs and not is_generator(self._module, node)
        shared.has_other_users = self._has_other_users(helper, set())
        owner = helper.case.node.name if helper.case else node.name
        if defaults.is_used_elsewhere(owner):
            shared.refusal = Obstacle.at(Cause.SHARED_CODE, node).within(helper.name)
        # One that works as it is in both modes is not worth a risk.
        return shared if is_required or not (shared.doubts or shared.refusal) else None

    @cached_property
    def _of_pytest(self) -> set[Function]:
        return {each.function for each in self._defaults.surroundings.own()}

    def _has_other_users(self, helper: Test, seen: set[ast.AST]) -> bool:
        """Whether code that the file's tests do not account for names it: a benchmark, say."""
        module, name = self._module, helper.node.name
        seen.add(helper.node)
        for use in [*module.attributes(name), *module.names(name)]:
            holder = next((a for a in module.ancestors(use) if a in self._holders), None)
            if holder is None:
                return True
            caller = self._holders[holder]
            if caller and holder not in seen and self._has_other_users(caller, seen):
                return True
        return False

    @cached_property
    def _holders(self) -> dict[ast.AST, Test | None]:
        """Helpers by their node, and None for tests."""
        found: dict[ast.AST, Test | None] = {each.node: each for each in self._functions.values()}
        return found | dict.fromkeys(test.node for test in self._defaults.suite.tests)

    def _hooks(
        self, case: Case, hooks: Sequence[str] = (*EACH_TEST, *OTHER_HOOKS), view: View = View.EVER
    ) -> Closure:
        code = [each for hook in hooks for each in case.lineage.members(hook)]
        return self._defaults.reach.closure(code, case.lineage, view)

    def _pin(self, case: Case, need: Need) -> Shared:
        """Classes that need a graph for the same reason are lifted together."""
        if need.obstacle not in self._pins:
            name = f"{case.node.name}::<set-up>"
            node = case.methods.get("setUp", case.node)
            self._pins[need.obstacle] = Shared(name, node, suits_graphs=True)
            if need.is_met and need.obstacle.path:  # The pin is in another file.
                self._pins[need.obstacle].refusal = replace(need.obstacle, cause=Cause.SHARED_CODE)
        pin = self._pins[need.obstacle]
        if case not in pin.cases:
            pin.cases.append(case)
            self._add_class(pin, case, self._defaults.fixtures.need_without_pin(case))
        return pin

    def _add_class(self, pin: Shared, case: Case, need: Need | None) -> None:
        path, hooks = self._module.path, self._hooks(case)
        obstacles = [
            obstacle_of(effect, site, path)
            for effect, site in self.effects_after(hooks).items()
            if effect & (BUILDS | Effect.UNKNOWN) and not site.name.endswith("reset_default_graph")
        ]
        if need and (obstacles or need.obstacle.cause not in (Cause.SET_UP, Cause.FIXTURE)):
            pin.doubts.append(need.obstacle)
            obstacles.append(need.obstacle)
        obstacles += filter(None, [self._defaults.fixtures.hides_tests(case)])
        if self._defaults.fixtures.added_tests(case):  # Each gets a pin of its own.
            obstacles = [each for each in obstacles if each.cause is not Cause.GENERATED_TESTS]
            pin.has_other_users = True
        if self._defaults.is_used_elsewhere(case.node.name):
            obstacles.append(Obstacle.at(Cause.SHARED_CODE, case.node))
        # Only a run can show which paths through a library are taken.
        own = (each for each in obstacles if not each.path)
        unwritable = (each for each in own if each.cause.kind is RefusalKind.UNWRITABLE)
        pin.refusal = pin.refusal or next(unwritable, None)
        # A pinned test cannot use eager tensors, and only `setUp` can be repeated for it.
        pin.builds_in_set_up |= self._builds(case, EACH_TEST)
        pin.suits_graphs &= not (case.unseen_bases or self._builds(case, OTHER_HOOKS))
        pin.is_safe_in_graphs = pin.suits_graphs and not (pin.doubts or pin.builds_in_set_up)

    def _builds(self, case: Case, hooks: Sequence[str]) -> bool:
        return any(
            effect is not Effect.SEED and not site.name.endswith("reset_default_graph")
            for effect, site in self._hooks(case, hooks, View.NOW).effects.items()
            if effect & BUILDS
        )
