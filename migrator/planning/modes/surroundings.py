"""The fixtures and hooks of pytest that use TensorFlow, and what each means for an eager test."""

import ast
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct, field

from migrator.analysis.calls.call_graph import CallGraph, combined, first_cause
from migrator.analysis.calls.declared_fixtures import REQUEST, fixture_decorator
from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.calls.kinds import BUILDS, PIN
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.summary import Site, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.skips import skipped_lines
from migrator.analysis.tests.discovery import Case, Suite, Test
from migrator.analysis.tests.fixture_lookup import Fixture, Received
from migrator.analysis.tests.given import Given
from migrator.analysis.tests.scaffolds import Scaffold, ScaffoldReader, handle_name
from migrator.knowledge.effects import Effect
from migrator.model.ids import (
    join_id,
)
from migrator.planning.causes import Cause, Obstacle, RefusalKind
from migrator.planning.effect_causes import obstacle_at, obstacle_of
from migrator.planning.modes.fixtures import Fixtures, is_transparent
from migrator.source.statements import owns_lines

FOLLOWING_PIN = f"{PIN}_of_test"
_HOOKS_OF_A_TEST = ("setup_method", "teardown_method", "setup_function", "teardown_function")
_NOSE = ("setup", "teardown")
_LEAVES = (ast.Yield, ast.Return)


class Surrounding(Struct, eq=False):
    module: Module
    function: Function
    scaffold: Scaffold
    rest: Summary  # Of all but its scaffolding.
    site: Site  # Where it uses TensorFlow.
    is_per_test: bool
    is_pure: bool  # It is scaffolding alone, as are the fixtures that it asks for.
    builds: bool  # The rest of it makes ops, so a test gets tensors of the mode that it ran in.
    may_build: bool
    refusal: Obstacle | None = None

    @property
    def key(self) -> str:
        return join_id(self.module.path, qualified(self.module, self.function))

    @property
    def pin(self) -> ast.Call | None:
        pins = (each for each in self.function.decorator_list if isinstance(each, ast.Call))
        return next(filter(is_pin, pins), None)

    @property
    def follows(self) -> bool:
        """Whether an earlier run has made it take the mode of each test."""
        return self.pin is not None and getattr(self.pin.func, "id", "") == FOLLOWING_PIN


class Around(Struct):
    """Those of one test, in one class that runs it."""

    received: Received
    fixtures: dict[Fixture, Surrounding] = field(default_factory=dict)
    hooks: list[Surrounding] = field(default_factory=list)

    @property
    def all(self) -> list[Surrounding]:
        return [*self.hooks, *self.fixtures.values()]


class SurroundingCode:
    def __init__(self, module: Module, reach: CallGraph, suite: Suite, fixtures: Fixtures) -> None:
        self._module, self._reach, self._suite, self._fixtures = module, reach, suite, fixtures
        self._lookup = fixtures.lookup
        self._read: dict[tuple[Summary, Case | None], Surrounding | None] = {}
        self._around: dict[Test, list[Around]] = {}
        self._given: dict[ast.AST, Given] = {}
        self._fields: dict[Case | None, set[str]] = {}

    def of(self, test: Test) -> list[Around]:
        if test not in self._around:
            users = self._suite.users(test.case) if test.case else [None]
            self._around[test] = [
                self.around(self._lookup.of_test(test.node, user), user) for user in users
            ]
        return self._around[test]

    def all_of(self, test: Test) -> list[Surrounding]:
        return [each for around in self.of(test) for each in around.all]

    def around(self, received: Received, case: Case | None) -> Around:
        fixtures = {each: self.of_fixture(each, case) for each in received.askers}
        hooks = (self._of(path, code, case) for path, code in self._fixtures.hooks_around(case))
        return Around(received, {k: v for k, v in fixtures.items() if v}, [*filter(None, hooks)])

    def of_fixture(self, fixture: Fixture, case: Case | None) -> Surrounding | None:
        return self._of(fixture.path, fixture.summary, case, fixture)

    def own(self) -> list[Surrounding]:
        """Those that this file defines."""
        found = [self.of_fixture(fixture, case) for fixture, case in self._lookup.own()]
        path = self._module.path
        for case in [None, *self._suite.classes]:
            hooks = (
                self._fixtures.pytest_methods(case) if case else self._fixtures.hooks_around(None)
            )
            own = [code for at, code in hooks if at == path]
            own = [code for code in own if not case or code in case.lineage.own.members.values()]
            found += (self._of(path, code, case) for code in own)
        return list(filter(None, found))

    def given(self, function: ast.AST) -> Given:
        """To a test, or to another method of its class."""
        if function not in self._given:
            self._given[function] = given = Given()
            own = self._tests.get(function)
            test = own or self._tests.get(self._module.parent(function))
            for around in self.of(test) if test else ():
                _add_fields(given, around)
                if own:
                    _add_parameters(given, around)
        return self._given[function]

    @cached_property
    def _tests(self) -> dict[ast.AST | None, Test]:
        """Each by its function, and one by each class."""
        tests = self._suite.tests
        of_classes: dict[ast.AST | None, Test] = {t.case.node: t for t in tests if t.case}
        return of_classes | {test.node: test for test in tests}

    def _of(
        self, path: str, code: Summary, case: Case | None, fixture: Fixture | None = None
    ) -> Surrounding | None:
        """None for one that has nothing to do with TensorFlow."""
        if (code, case) not in self._read:
            self._read[code, case] = None  # Ends cycles.
            asked = self._lookup.asked_by(fixture, case) if fixture else {}
            others = {n: [self.of_fixture(f, case) for f in found] for n, found in asked.items()}
            sites = (each.site for found in others.values() for each in found if each)
            site = self._fixtures.cause([(path, code)], case) or next(sites, None)
            fields = {each.removeprefix("self.") for each in self._fields_of(case)}
            if site or fields & code.attributes or any(PIN in name for name in code.names):
                self._read[code, case] = self._describe(path, code, case, fixture, others, site)
        return self._read[code, case]

    def _describe(
        self,
        path: str,
        code: Summary,
        case: Case | None,
        fixture: Fixture | None,
        asked: dict[str, list[Surrounding | None]],
        site: Site | None,
    ) -> Surrounding | None:
        module, function = self._definition(path, code)
        if not isinstance(function, Function):
            return None
        pure = {n for n, found in asked.items() if found and all(f and f.is_pure for f in found)}
        is_method = isinstance(module.parent(function), ast.ClassDef)
        handles = {*pure, *(self._fields_of(case) if is_method else ())}
        scaffold = ScaffoldReader(module, self._reach, function, handles).read()
        decorators = [each for each in function.decorator_list if not is_pin(each)]
        nodes = [node for part in [*decorators, *scaffold.rest] for node in module.walk(part)]
        rest = summarize(module, nodes, function)
        effects = combined(self._reach.effects([(path, rest)], case.lineage if case else None))
        takes_tensors = any(f and f.builds for found in asked.values() for f in found)
        has_options = any(w.arg == "params" for d in decorators for w in getattr(d, "keywords", ()))
        is_pure = not (scaffold.rest or scaffold.chained or has_options) and (
            asked.keys() <= {*pure, REQUEST} and all(is_transparent(module, d) for d in decorators)
        )
        name = function.name
        found = Surrounding(
            module,
            function,
            scaffold,
            rest,
            site or Site(name, path, function.lineno, function=qualified(module, function)),
            fixture.declared.is_per_test
            if fixture
            else name in _HOOKS_OF_A_TEST or (is_method and name in _NOSE),
            is_pure,
            builds=bool(effects & BUILDS & ~Effect.SEED) or takes_tensors,
            may_build=bool(effects & (BUILDS | Effect.UNKNOWN)) or takes_tensors,
        )
        found.refusal = next(_refusals(found, handles, self._module.path), None)
        return found

    def _definition(self, path: str, code: Summary) -> tuple[Module, ast.stmt | None]:
        module = self._module if path == self._module.path else self._reach.project.module(path)
        assert module, "it was parsed for its summary"
        return module, module.statement_at(code.statements[-1]) if code.statements else None

    def _fields_of(self, case: Case | None) -> set[str]:
        """Those in which a hook or fixture of the class keeps a session or a graph."""
        if case not in self._fields:
            found = self._fields[case] = set()
            methods = self._fixtures.pytest_methods(case) if case else []
            methods += self._fixtures.fixture_methods(case) if case else []
            for path, code in reversed(methods):  # Those of the bases come first.
                if code.assigned and self._fixtures.cause([(path, code)], case):
                    module, function = self._definition(path, code)
                    if isinstance(function, Function):
                        found |= ScaffoldReader(module, self._reach, function, found).read().fields
        return self._fields[case]


def qualified(module: Module, function: Function) -> str:
    classes = [each.name for each in module.ancestors(function) if isinstance(each, ast.ClassDef)]
    return join_id(*reversed(classes), function.name)


def _add_fields(given: Given, around: Around) -> None:
    for each in around.all:
        given.handles |= each.scaffold.fields
        given.tensors.update(f"self.{name}" for name in each.rest.assigned if each.may_build)


def _add_parameters(given: Given, around: Around) -> None:
    for name, fixtures in around.received.by_name.items():
        found = [around.fixtures.get(each) for each in fixtures]
        if found and all(each and each.is_pure for each in found):
            given.handles.add(name)
        elif any(each and each.may_build for each in found):
            given.tensors.add(name)
    given.code += ((each.module.path, each.rest) for each in around.all)
    # A test may call the methods of an object that one of the others has made.
    given.code += ((f.path, f.summary) for f in around.received.askers if f not in around.fixtures)


def _refusals(found: Surrounding, handles: set[str], seen_from: str) -> Iterator[Obstacle]:
    module, function, scaffold = found.module, found.function, found.scaffold

    def at(cause: Cause, node: ast.AST) -> Obstacle:
        return obstacle_at(cause, Site.of(module, node), seen_from)

    lines = range(function.lineno, (function.end_lineno or 0) + 1)
    if not skipped_lines(module).isdisjoint(lines):
        yield at(Cause.SKIP_COMMENT, function.body[0])
    for statement in [*scaffold.rest, *filter(None, [fixture_decorator(module, function)])]:
        nodes = module.walk(statement)
        effects = summarize(module, nodes, function).effects
        if isinstance(statement, ast.expr) and first_cause(effects, BUILDS):
            yield at(Cause.IMPORT_TIME_TENSOR, statement)
        if site := effects.get(Effect.SESSION):
            yield obstacle_at(Cause.MIXED_FIXTURE, site, seen_from)
        obstacles = (obstacle_of(effect, effects[effect], seen_from) for effect in sorted(effects))
        yield from (each for each in obstacles if each.cause.kind is RefusalKind.UNWRITABLE)
        yield from (at(Cause.MIXED_FIXTURE, n) for n in nodes if handle_name(n) in handles)
        # What it checks of a tensor may be what only a graph's can lack.
        checks = (node for node in nodes if isinstance(node, ast.Assert) and found.builds)
        yield from (at(Cause.CHECKING_FIXTURE, node) for node in checks)
    for statement in () if found.is_pure or not scaffold.opens else scaffold.statements:
        leaves = any(isinstance(node, _LEAVES) for node in module.walk(statement))
        if leaves or not owns_lines(module.source, statement):
            yield at(Cause.MIXED_FIXTURE, statement)
