"""Which tests of a file are converted, given that they stand or fall with the code they share."""

from migrator.analysis.tests.discovery import Test
from migrator.analysis.versions import process
from migrator.knowledge.effects import Effect
from migrator.model.results import Mode
from migrator.planning.causes import Cause, Obstacle, Refusal
from migrator.planning.eager.conversion import plan_conversion
from migrator.planning.effect_causes import obstacle_at
from migrator.planning.modes.defaults import Defaults, decorated_in
from migrator.planning.modes.file_plan import FilePlan
from migrator.planning.modes.fixture_plan import plan_fixtures, why_not_eager
from migrator.planning.modes.fixtures import is_transparent
from migrator.planning.modes.needs import why_not_plain
from migrator.planning.modes.shared import Shared, SharedCode


def plan_file(defaults: Defaults) -> FilePlan:
    return _Planner(defaults).plan()


class _Planner:
    def __init__(self, defaults: Defaults) -> None:
        self._defaults = defaults
        self._policy = defaults.policy
        self._code = SharedCode(defaults)
        self._plan = FilePlan()
        self._needs: dict[Test, list[Shared]] = {}
        self._unrun: dict[Test, Obstacle] = {}  # These lack the evidence of a run.

    def plan(self) -> FilePlan:
        defaults = self._defaults
        candidates = [test for test in defaults.default_choices if self._is_worth_a_try(test)]
        for test in defaults.default_choices if candidates or defaults.evaluators else ():
            self._needs[test] = self._code.of(test)
            for shared in self._needs[test]:
                shared.users.append(test)
        for test in candidates:
            if obstacle := self._convert(test):
                self._refuse(test, obstacle)
        # A test is said to await a run only if that would convert it.
        self._settle(as_if_run=True)
        if self._unrun:
            self._plan.hoped_uses = plan_fixtures(defaults, self._plan.converted).uses
        for test in self._unrun.keys() & self._plan.converted.keys():
            self._refuse(test, self._unrun[test])
        self._settle(as_if_run=False)
        return self._plan

    def _settle(self, *, as_if_run: bool) -> None:
        # Each round takes back some of a finite set of conversions, so the loop ends.
        while self._take_back(as_if_run):
            pass

    def _is_worth_a_try(self, test: Test) -> bool:
        defaults = self._defaults
        if test in defaults.in_both_modes:
            return False
        if self._enters_a_graph(test):
            return True
        is_settled = defaults.is_eager_throughout
        return not is_settled and Effect.SESSION in defaults.values(test).own.effects

    def _enters_a_graph(self, test: Test) -> bool:
        """Whether it does so unless it is converted."""
        is_pinned = self._defaults.default_choices[test].mode is Mode.GRAPH
        return is_pinned or test in self._defaults.in_both_modes

    def _refuse(self, test: Test, obstacle: Obstacle) -> None:
        self._plan.converted.pop(test, None)
        self._plan.bold.discard(test)
        self._plan.refused[test] = obstacle

    def _convert(self, test: Test) -> Obstacle | None:
        """Adds the test's conversion to the plan, or says why not."""
        defaults, node = self._defaults, test.node
        required = [shared for shared in self._needs[test] if shared.is_required]
        refusals = (shared.refusal for shared in required if shared.refusal)
        if obstacle := self._never(test) or next(refusals, None):
            return obstacle
        values = defaults.values(test)
        try:
            beyond = self._code.effects_after(values.beyond)
            conversion = plan_conversion(values, beyond)
        except Refusal as refusal:
            return refusal.obstacle
        # One that runs eagerly as it is has been read already, or has no ops.
        odd = why_not_plain(values, follows_functions=True) if self._enters_a_graph(test) else None
        doubts = [*self._doubts_around(test), *(each for s in required for each in s.doubts)]
        doubts += [*filter(None, [odd]), *conversion.program.doubts]
        if doubts:
            # A test that runs eagerly as it is has nothing to gain from a risk.
            if not self._enters_a_graph(test):
                return doubts[0]
            if obstacle := self._policy.lacks_evidence(test.name, node, conversion.form, doubts[0]):
                self._unrun[test] = obstacle
            self._plan.bold.add(test)
        self._plan.converted[test] = conversion
        return None

    def _never(self, test: Test) -> Obstacle | None:
        defaults = self._defaults
        if obstacle := self._policy.forbids(test.name, test.node):
            return obstacle
        if defaults.is_skipped(test.node):
            return Obstacle.at(Cause.SKIP_COMMENT, test.node)
        for switch in defaults.loaded_switches:
            if switch.sets_mode and not switch.turns_on:
                return Obstacle(Cause.SWITCHED, switch.line, switch.path, switch.name)
        if defaults.module.path.endswith(".ipynb"):
            return Obstacle.at(Cause.SWITCHED, test.node)
        return why_not_eager(defaults, test) or defaults.tensor_of_its_class(test)

    def _doubts_around(self, test: Test) -> list[Obstacle]:
        module, node = self._defaults.module, test.node
        doubts = [
            Obstacle.at(Cause.UNKNOWN_DECORATOR, decorator)
            for decorator in node.decorator_list
            if not is_transparent(module, decorator)
        ]
        # Converted code is wrong in a graph, where a subclass or a caller might run it.
        is_inherited = test.case and self._defaults.is_used_elsewhere(test.case.node.name)
        guard = process.main_guard(module)
        mentions = [*module.attributes(node.name), *module.names(node.name)]
        if is_inherited or any(guard not in [*module.ancestors(each)] for each in mentions):
            doubts.append(Obstacle.at(Cause.SHARED_TEST, node))
        doubts += (
            obstacle_at(Cause.PYTEST_FIXTURE, each.site, module.path)
            for each in self._defaults.surroundings.all_of(test)
        )
        return doubts

    def _take_back(self, as_if_run: bool) -> bool:
        """Settles the shared code, and says whether that cost a test its conversion."""
        plan, count = self._plan, len(self._plan.converted)
        plan.shared = []
        plan.bold = {each for each in plan.bold if isinstance(each, Test)}
        choices = self._defaults.default_choices
        eager = (t for t in self._needs if t in plan.converted or choices[t].mode is Mode.EAGER)
        used = (
            s for t in eager for s in self._needs[t] if t in plan.converted or not s.is_required
        )
        for shared in dict.fromkeys(used):
            if (obstacle := self._why_not(shared, as_if_run)) is None:
                plan.shared.append(shared)
            elif shared.is_required:
                for test in plan.converted.keys() & shared.users:
                    self._refuse(test, obstacle)
        if len(plan.converted) == count:
            self._take_back_in_pinned_classes()
            for test, obstacle in plan_fixtures(self._defaults, plan.converted).denied.items():
                self._refuse(test, obstacle)
        return len(plan.converted) < count

    def _take_back_in_pinned_classes(self) -> None:
        defaults, plan = self._defaults, self._plan
        choices = {test: plan.choice(test, c) for test, c in defaults.default_choices.items()}
        pins = defaults.class_pins(decorated_in(choices), plan.freed)
        for test in list(plan.converted):
            users = defaults.suite.users(test.case) if test.case else []
            if pinned := [user for user in users if user in pins]:
                self._refuse(test, pins[pinned[0]])

    def _why_not(self, shared: Shared, as_if_run: bool) -> Obstacle | None:
        defaults, plan = self._defaults, self._plan
        if obstacle := self._policy.forbids(shared.name, shared.node):
            return obstacle
        pinned = [t for t in shared.users if t not in plan.converted and self._enters_a_graph(t)]
        doubts = list(shared.doubts)
        # A helper is read as a part of each test, so it is as plain as they all are.
        if shared.conversion and not plan.bold.isdisjoint(shared.users):
            doubts.append(Obstacle.at(Cause.NOT_PLAIN, shared.node).within(shared.name))
        in_the_way = Obstacle.at(Cause.SHARED_CODE, shared.node).within(shared.name)
        choices = defaults.default_choices
        eager = (
            t for t in shared.users if choices[t].mode is Mode.EAGER or t in defaults.in_both_modes
        )
        if shared.is_traced and any(eager):  # They would lose what they check eagerly.
            return in_the_way
        if pinned or shared.has_other_users:
            can_be_pinned = not shared.cases or all(map(defaults.can_decorate, pinned))
            if shared.changes_its_calls and defaults.in_both_modes.intersection(pinned):
                return in_the_way
            if not (shared.suits_graphs and can_be_pinned):
                return in_the_way
            doubts += [] if shared.is_safe_in_graphs else [in_the_way]
        if as_if_run or not doubts:
            return None
        obstacle = self._policy.lacks_evidence(shared.name, shared.node, shared.form, doubts[0])
        plan.bold.update([] if obstacle else [shared])
        return obstacle
