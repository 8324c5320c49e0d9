"""What the tests of a file need of their fixtures and hooks, and what they can do without."""

import ast
import re
from collections.abc import Collection, Iterator

from msgspec import Struct, field

from migrator.analysis.calls.call_graph import combined
from migrator.analysis.calls.declared_fixtures import asking_parameters, fixture_decorator
from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.calls.kinds import PIN
from migrator.analysis.names.import_habits import is_taken_from
from migrator.analysis.names.module import Module
from migrator.analysis.tests.discovery import Case, Test, functions_of
from migrator.analysis.tests.fixture_lookup import Fixture, Received
from migrator.knowledge.effects import Effect
from migrator.model.fixtures import Fate, FixtureUse, Want
from migrator.model.ids import (
    file_of,
    name_in_file,
)
from migrator.model.results import Mode
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.effect_causes import obstacle_at
from migrator.planning.fixture_fates import is_denied, settle
from migrator.planning.modes.defaults import Defaults
from migrator.planning.modes.made_tests import made_tests
from migrator.planning.modes.needs import GRAPH_ERA
from migrator.planning.modes.surroundings import Around, Surrounding

_AMONG_TESTS = re.compile(r"(^|/)(tests?/|(conftest)\.py$)")
_MAY_DRAW = Effect.RANDOM | Effect.UNKNOWN | Effect.GRAPH


class FixturePlan(Struct):
    uses: list[FixtureUse] = field(default_factory=list)  # Of those that other files share.
    denied: dict[Test, Obstacle] = field(default_factory=dict)
    fates: dict[Surrounding, Fate] = field(default_factory=dict)  # Of this file's own.
    parameters: list[ast.arg] = field(default_factory=list)  # These go, as do the next.
    marks: list[ast.expr] = field(default_factory=list)  # Arguments of `usefixtures`.
    imports: set[str] = field(default_factory=set)  # The names of fixtures.


def plan_fixtures(defaults: Defaults, converted: Collection[Test]) -> FixturePlan:
    text = defaults.module.source.text
    is_concerned = (
        defaults.suite.is_for_testing
        or defaults.suite.is_test_file
        or "fixture" in text
        or defaults.options.decided.fates
    )
    return _Planner(defaults, converted).plan() if is_concerned else FixturePlan()


def why_not_eager(defaults: Defaults, test: Test) -> Obstacle | None:
    """What around the test has no eager form, whatever its other tests do."""
    for each in defaults.surroundings.all_of(test):
        if each.refusal:
            return each.refusal
        if each.scaffold.seeds:
            values = defaults.values(test)
            around = (effect for _, code in values.given.code for effect in code.effects)
            if any(e & _MAY_DRAW for e in [*values.beyond.effects, *values.own.effects, *around]):
                return obstacle_at(Cause.MIXED_FIXTURE, each.site, defaults.module.path)
    return None


class _Planner:
    def __init__(self, defaults: Defaults, converted: Collection[Test]) -> None:
        self._defaults, self._converted = defaults, converted
        self._module, self._surroundings = defaults.module, defaults.surroundings
        self._lookup = defaults.fixtures.lookup
        self._plan = FixturePlan()
        self._known: dict[str, Surrounding] = {}
        self._given_up: set[str] = set()  # The names by which something asked, and does no more.
        self._asked: set[str] = set()

    def plan(self) -> FixturePlan:
        defaults, plan, here = self._defaults, self._plan, self._module.path
        plan.marks = list(self._dropped_marks())
        by_test = {test: list(self._uses_by(test)) for test in defaults.suite.tests}
        uses = [*(use for each in by_test.values() for use in each), *self._other_uses()]
        uses += self._by_outsiders()
        told = {
            name_in_file(key): fate
            for key, fate in defaults.options.decided.fates
            if key.startswith(f"{here}::")
        }
        settled = settle(uses)
        fates = told | {key: fate for key, fate in settled.items() if self._is_settled_here(key)}
        for test, own in by_test.items():
            for use in own:
                if is_denied(use, fates):
                    site = self._known[use.fixture].site
                    plan.denied.setdefault(test, obstacle_at(Cause.SHARED_CODE, site, here))
        if not all(map(self._is_settled_here, self._known)):
            plan.uses = sorted(set(uses))
        for each in self._surroundings.own():
            if (fate := fates.get(each.key)) in (Fate.FREED, Fate.FOLLOWS):
                plan.fates[each] = fate
        self._drop_requests_of_fixtures()
        plan.imports = self._given_up - self._asked
        return plan

    def _is_settled_here(self, key: str) -> bool:
        """Whether no other file has a say."""
        is_private = not (self._defaults.is_imported or self._module.path.endswith("conftest.py"))
        is_own = file_of(key) == self._module.path and bool(self._defaults.suite.tests)
        return (is_own and is_private) or self._defaults.options.tree is None

    def _use(self, of: Surrounding, want: Want, through: Surrounding | None = None) -> FixtureUse:
        self._known[of.key] = of
        return FixtureUse(of.key, want, through.key if through else "")

    def _dropped_marks(self) -> Iterator[ast.expr]:
        tests = self._defaults.suite.tests
        for mark, holder in self._lookup.marks.items():
            under = [t for t in tests if mark in self._lookup.marks_over(t.node)]
            has_others = not isinstance(holder, ast.FunctionDef) and self._has_hidden_tests()
            if under and not has_others and all(test in self._converted for test in under):
                for name in mark.args:
                    given = (self._surroundings.given(test.node).handles for test in under)
                    if all(getattr(name, "value", None) in each for each in given):
                        yield name

    def _uses_by(self, test: Test) -> Iterator[FixtureUse]:
        arounds = self._surroundings.of(test)
        if not any(around.all for around in arounds):
            return
        if test not in self._converted:
            for around in arounds:
                self._asked.update(around.received.by_name, _unnamed(around.received))
                yield from self._uses_as_before(test, around)
            return
        handles = self._surroundings.given(test.node).handles
        dropped = [p for p in asking_parameters(self._module, test.node) if p.arg in handles]
        self._plan.parameters += dropped
        marks = [name for mark in self._lookup.marks_over(test.node) for name in mark.args]
        kept = {getattr(name, "value", "") for name in marks if name not in self._plan.marks}
        self._given_up |= handles - kept
        for around in arounds:
            names = around.received.by_name.keys() - (handles - kept)
            self._asked.update(names, _unnamed(around.received))
            yield from self._uses_when_eager(around, names)

    def _uses_when_eager(self, around: Around, names: set[str]) -> Iterator[FixtureUse]:
        received = around.received
        named = {each for name in names for each in received.by_name[name]}
        direct = {*received.unasked, *received.anyhow, *named}

        def runs(fixture: Fixture, seen: frozenset[Fixture] = frozenset()) -> bool:
            askers = set(received.askers[fixture]) - seen
            return fixture in direct or any(runs(each, seen | {fixture}) for each in askers)

        yield from (self._use(hook, _when_eager(hook)) for hook in around.hooks)
        for fixture, each in around.fixtures.items():
            yield self._use(each, _when_eager(each) if fixture in direct else Want.NOTHING)
            if each.is_pure and fixture in {*received.anyhow, *named}:
                yield self._use(each, Want.GRAPH)  # Its name must stay.
            for asker in filter(runs, received.askers[fixture]):
                yield self._use(each, _when_eager(each), around.fixtures.get(asker))

    def _uses_as_before(self, test: Test, around: Around) -> Iterator[FixtureUse]:
        defaults, received = self._defaults, around.received
        if defaults.default_choices[test].mode is Mode.GRAPH or test in defaults.in_both_modes:
            want = Want.GRAPH if self._shows_its_pin(test) else Want.AS_IT_IS
            yield from (self._use(each, want) for each in around.all)
            return
        # An earlier run may have converted it.
        is_eager = not combined(defaults.values(test).own.effects) & (GRAPH_ERA | Effect.GRAPH)
        named = {*received.anyhow, *(f for found in received.by_name.values() for f in found)}
        needed = {each for f, each in around.fixtures.items() if each.is_pure and f in named}
        for each in around.all:
            is_served = each.pin and (each.follows or _when_eager(each) is Want.NOTHING)
            if not (is_eager and is_served) or each in needed:
                yield self._use(each, Want.AS_IT_IS)

    def _shows_its_pin(self, test: Test) -> bool:
        defaults, case = self._defaults, test.case
        peers = [each for each in defaults.suite.tests if case and each.case is case]
        users = defaults.suite.users(case) if case else []
        has_pin = defaults.default_choices[test].decorate or any(
            map(is_pin, [*test.node.decorator_list, *(case.node.decorator_list if case else ())])
        )
        is_pinned_whole = any(user.is_test_case for user in users) and (
            any(defaults.fixtures.need(user) or defaults.inherits_need(user) for user in users)
            or not all(map(defaults.can_decorate, peers))
        )
        return has_pin and not (
            is_pinned_whole or defaults.is_skipped(test.node) or _has_an_early_pin(self._module)
        )

    def _other_uses(self) -> Iterator[FixtureUse]:
        """By the fixtures of this file, used or not, and by tests that have no `def` here."""
        for fixture, case in self._lookup.own():
            asker = self._surroundings.of_fixture(fixture, case)
            for found in self._lookup.asked_by(fixture, case).values() if asker else ():
                asked = filter(None, (self._surroundings.of_fixture(f, case) for f in found))
                yield from (self._use(each, Want.GRAPH, asker) for each in asked if each.is_pure)
        holders: list[Case | None] = [c for c in self._defaults.suite.cases if self._hides_tests(c)]
        for case in holders + [None] * self._has_odd_tests():
            received = Received({each: [] for each in self._lookup.of_unseen_tests(case)})
            self._asked.update(each.declared.name for each in received.askers)
            around = self._surroundings.around(received, case)
            yield from (self._use(each, Want.AS_IT_IS) for each in around.all)

    def _has_hidden_tests(self) -> bool:
        defaults = self._defaults
        hides = any(map(self._hides_tests, defaults.suite.cases))
        return hides or defaults.is_imported or self._has_odd_tests()

    def _has_odd_tests(self) -> bool:
        """Those that are made on import, or that pytest runs though they look like helpers."""
        module, suite = self._module, self._defaults.suite
        tests = {test.node for test in suite.tests}
        return any(made_tests(self._defaults)) or any(
            each.name.startswith("test")
            and each not in tests
            and module.parent(each) is module.tree
            and not (fixture_decorator(module, each) or module.names(each.name))
            for each in (functions_of(module) if suite.is_test_file else ())
        )

    def _hides_tests(self, case: Case) -> bool:
        inherits = any(
            path != self._module.path and name.startswith("test") and name not in case.methods
            for path, cls in case.lineage.classes
            for name in cls.members
        )
        hidden = self._defaults.fixtures.hides_tests(case)
        return inherits or (hidden is not None and hidden.cause is Cause.GENERATED_TESTS)

    def _by_outsiders(self) -> Iterator[FixtureUse]:
        """What keeps one from being changed at all, or from being freed."""
        defaults = self._defaults
        for key, each in self._known.items():
            path, name = each.module.path, each.function.name
            is_shared = path != self._module.path or defaults.is_imported
            is_method = isinstance(each.module.parent(each.function), ast.ClassDef)
            if (is_shared and defaults.options.tree is None) or name.startswith("pytest_"):
                yield FixtureUse(key, Want.AS_IT_IS)
            elif is_shared and (
                not _AMONG_TESTS.search(path)  # A library has users outside the tree.
                or (each.is_pure and not is_method and is_taken_from(defaults.project, path, name))
            ):
                yield FixtureUse(key, Want.GRAPH)

    def _drop_requests_of_fixtures(self) -> None:
        for fixture, case in self._lookup.own():
            asker = self._surroundings.of_fixture(fixture, case)
            freed = {each.key for each, fate in self._plan.fates.items() if fate is Fate.FREED}
            if asker is None or asker.key not in freed:
                self._asked.update(fixture.declared.requests)
                continue
            asked = self._lookup.asked_by(fixture, case)
            for parameter in asking_parameters(self._module, asker.function):
                found = [self._surroundings.of_fixture(f, case) for f in asked[parameter.arg]]
                if found and all(each and each.is_pure for each in found):
                    self._plan.parameters.append(parameter)
                    self._given_up.add(parameter.arg)
                else:
                    self._asked.add(parameter.arg)


def _unnamed(received: Received) -> set[str]:
    return {each.declared.name for each in {*received.unasked, *received.anyhow}}


def _when_eager(each: Surrounding) -> Want:
    if each.is_per_test and (each.scaffold.opens or each.may_build or each.scaffold.chained):
        can_follow = isinstance(each.function, ast.FunctionDef)
        can_follow &= not _has_an_early_pin(each.module)
        return Want.EAGER if can_follow else Want.EAGER_FOR_ALL
    return Want.EAGER_FOR_ALL if each.builds else Want.NOTHING


def _has_an_early_pin(module: Module) -> bool:
    """The first release wrote it as a function, which leaves no trace on what it decorates."""
    return isinstance(module.index.top.bindings.get(PIN, [None])[-1], ast.FunctionDef)
