"""Within one test: which expressions build the graph, and which run it."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.calls.call_graph import CallGraph, Closure, View, combined
from migrator.analysis.calls.identity import identity_uses
from migrator.analysis.calls.kinds import BUILDS, STATIC_ATTRIBUTES, effect_of_attribute
from migrator.analysis.calls.lineage import Definition
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.summary import ANY_ATTRIBUTE, Effects, Site, Summary
from migrator.analysis.flow.holding import Holding
from migrator.analysis.flow.project_code import MAY_BUILD, ProjectCode
from migrator.analysis.names.module import Module
from migrator.analysis.names.parameters import arguments_for
from migrator.analysis.names.references import (
    callee_name,
    makers_of,
    name_of,
    source_of,
)
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Suite, Test
from migrator.analysis.tests.given import Given, is_given
from migrator.analysis.tests.passed_sessions import PassedSession, PassedSessions
from migrator.analysis.tests.sessions import RUN_PARAMETERS, Sessions
from migrator.knowledge.effects import Effect, effect_of, public_name
from migrator.model.support import HELPER_PREFIX
from migrator.source.calls import bind

# Assertions of `tf.test.TestCase` that evaluate a tensor that they are given.
EVALUATING = ("assertAll", "assertNotAll", "assertDTypeEqual", "assertDatasetProduces")
_GIVE_PLAIN = STATIC_ATTRIBUTES | {"run", "eval", "evaluate", "numpy"}
_PLAIN_BUILTINS = ("len", "isinstance", "range")
_COLLECTORS = ("append", "extend", "insert", "add", "update", "setdefault")
_NOTHING = Closure()
_TEST_CASE = "test_case"


class Run(Struct, eq=False):
    """A call that runs the graph. `kind` is `run`, `eval`, `op`, `evaluate` or `assertion`."""

    call: ast.Call
    kind: str
    fetch: ast.expr
    feed: ast.expr | None = None
    session: ast.expr | None = None


def _calls_code(caller: Summary, called: Closure) -> bool:
    """Whether it does more with the project than read data, which was computed on import."""
    calls_a_name = bool(caller.now.names.keys() - caller.now.uncalled)
    members = (
        member
        for key, lineage in called.classes.items()
        for name in called.methods_of(key)
        for _, member in lineage.methods[name]
    )
    return calls_a_name or not all(each.is_value for each in members)


class Values:
    """Errs towards taking a value for part of the graph."""

    def __init__(
        self,
        module: Module,
        test: Test,
        reach: CallGraph,
        suite: Suite,
        sessions: Sessions,
        passed: PassedSessions,
        others: "dict[Function, Values]",
    ) -> None:
        self.module = module
        self.project = reach.project
        self.test = test
        self.suite = suite
        self.sessions = sessions
        self.passed = passed
        self.nodes = [node for statement in test.node.body for node in module.walk(statement)]
        self.calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        self._reach = reach
        self._others = others  # One for each function of the file.
        self._is_asked = False
        self._graph: Holding | None = None
        self._callees: dict[str, Closure] = {}
        self._runs: dict[ast.Call, Run | None] = {}

    def without(self, nodes: set[ast.AST]) -> "Values":
        """The same for a test that has lost these nodes."""
        shared = self._reach, self.suite, self.sessions, self.passed, self._others
        rest = Values(self.module, self.test, *shared)
        rest.nodes = [node for node in self.nodes if node not in nodes]
        rest.calls = [call for call in self.calls if call not in nodes]
        return rest

    def own_method(self, node: ast.AST) -> str:
        """`name` for `self.name` or `self.name(...)`, otherwise empty."""
        callee = node.func if isinstance(node, ast.Call) else node
        is_own = isinstance(callee, ast.Attribute) and (
            self.suite.case_of_self(callee.value) or self.sessions.is_made_case(callee.value)
        )
        return callee.attr if is_own else ""  # type: ignore[attr-defined]

    def tensorflow_name(self, node: ast.expr) -> str:
        """The public name of what `node` is or calls, without `tf.`; otherwise empty."""
        return public_name(callee_name(self.module, node)) or ""

    @cached_property
    def runs(self) -> list[Run]:
        """In source order, with one for each tensor that an assertion is given."""
        found = []
        for call in self.calls:
            if run := self.run_of(call):
                found.append(run)
            elif self.own_method(call).startswith(EVALUATING):
                operands = [*call.args, *(word.value for word in call.keywords)]
                found += [Run(call, "assertion", x) for x in operands if self.is_graph(x)]
        return found

    def run_of(self, call: ast.Call) -> Run | None:
        if call not in self._runs:
            self._runs[call] = self._read_run(call)
        return self._runs[call]

    def _read_run(self, call: ast.Call) -> Run | None:
        callee = call.func
        if not isinstance(callee, ast.Attribute) or self.module.resolve(callee):
            return None
        if callee.attr == "evaluate" and self.own_method(call) and len(call.args) == 1:
            return Run(call, "evaluate", call.args[0]) if self.sessions.evaluator(call) else None
        if callee.attr == "run" and self.is_session(callee.value):
            bound = bind(call, RUN_PARAMETERS[:2])
            if bound and "fetches" in bound:
                return Run(call, "run", bound["fetches"], bound.get("feed_dict"), callee.value)
        elif callee.attr in ("eval", "run") and self._may_be_run(call, callee):
            bound = bind(call, ("feed_dict", "session"))
            if bound is not None:
                kind = "eval" if callee.attr == "eval" else "op"
                return Run(call, kind, callee.value, bound.get("feed_dict"), bound.get("session"))
        return None

    def _may_be_run(self, call: ast.Call, method: ast.Attribute) -> bool:
        """Whether `x.eval()` or `x.run()` is that of a tensor or an op."""
        if self.is_graph(method.value):
            return True
        # What a helper is given, or a test finds on `self`, was built out of sight.
        return method.attr == "eval" and not call.args and not self._reach.defines_eval

    def is_session(self, node: ast.expr) -> bool:
        if self.sessions.is_handle(node) or self.sessions.block_of(node) is not None:
            return True
        is_passed = isinstance(node, ast.Name) and self._is_parameter(node) and self.passed_session
        return bool(is_passed and self.module.flow.reaching(node) == [is_passed.parameter])  # type: ignore[arg-type]

    @property
    def passed_session(self) -> PassedSession | None:
        return self.passed.by_helper.get(self.test.node)

    def evaluator(self, node: ast.AST) -> str | None:
        """The name of the test case at `node`, once it is passed in place of a session."""
        if (passed := self.passed_session) and passed.becomes_a_case:
            is_free = _TEST_CASE not in self.module.source.code(self.test.node)
            return _TEST_CASE if is_free else None
        return self.sessions.evaluator(node)

    @cached_property
    def given(self) -> Given:
        return self.sessions.given_at(self.test.node)

    @cached_property
    def own(self) -> Summary:
        """What the test's own code does."""
        function, case = self.test.node, self.test.case
        if case:
            return case.lineage.own.members[function.name]
        return summarize(self.module, self.module.walk(function), function)

    @cached_property
    def beyond(self) -> Closure:
        """What everything that the test calls does, in each class that inherits it."""
        attributes = self._attributes | self.own.attributes & {ANY_ATTRIBUTE}
        roots = [(self.module.path, replace(self.own, attributes=attributes)), *self.given.code]
        total = Closure()
        for user in self.suite.users(self.test.case) if self.test.case else [None]:
            total.add(self._reach.closure(roots, user.lineage if user else None, beyond=True))
        return total

    @cached_property
    def identity_use(self) -> Site | None:
        """Where the test, or what it calls, may compare or hash a tensor."""
        for summary, path in [(self.own, self.module.path), *self.beyond.reached.items()]:
            module, nodes = self._reach.code_of(path, summary)
            for node in identity_uses(module, nodes):
                return Site.of(module, node)
        return None

    @cached_property
    def project_code(self) -> ProjectCode:
        return ProjectCode(self)

    def callee_effects(self, node: ast.expr) -> Effects:
        """What the project's code behind a name, or behind `self.name`, may do."""
        return self.callee(node).effects

    def called(self, node: ast.expr) -> Closure:
        """As `callee`, but of a class only what makes an object."""
        name = name_of(self.module, node)
        found, rest = self._reach.look_up(self.module.path, name) if name else ("", ())
        if isinstance(found, str) or rest or not (lineage := self._reach.class_at(found)):
            return self.callee(node)
        return self._reach.closure(lineage.members("__init__"), lineage)

    @cached_property
    def built_by_fixtures(self) -> Site | None:
        """Where project code builds ops for a fixture or a hook of pytest."""
        for path, summary in self.given.code:
            called = self._reach.closure([(path, summary)], None, View.NOW, beyond=True)
            builds = summary.now.effects.keys() - {Effect.SESSION, Effect.GRAPH, Effect.SEED}
            builds_there = combined(called.effects) & MAY_BUILD
            if called.reached and (builds_there or (builds and _calls_code(summary, called))):
                return next(iter(summary.now.names.values()))
        return None

    def method(self, name: str) -> Closure:
        """What may run behind this method of an object of the project."""
        lineages = (each for key, each in self._with_fields.classes.items() if key)
        return self._reach.closure([code for each in lineages for code in each.members(name)], None)

    def helpers_of(self, callee: ast.expr) -> "list[Values]":
        """The functions of this file, other than local ones, that `callee` may be."""
        found: list[Test] = []
        if name := self.own_method(callee):
            case = self.suite.case_of_self(callee.value) if type(callee) is ast.Attribute else None
            users = self.suite.users(case) if case else []
            code = {each for user in users for _, each in user.lineage.members(name)}
            owners = (each for each in self.suite.cases if name in each.methods)
            found += (
                Test(c.methods[name], c) for c in owners if c.lineage.own.members[name] in code
            )
        elif isinstance(callee, ast.Name) and name_of(self.module, callee) == f":{callee.id}":
            bindings = self.module.flow.reaching(callee)
            found += (Test(each, None) for each in bindings if isinstance(each, Function))
        return [self.of(each) for each in found if not each.node.name.startswith(HELPER_PREFIX)]

    def of(self, function: Test) -> "Values":
        """The same for another function of the file."""
        if function.node not in self._others:
            shared = self._reach, self.suite, self.sessions, self.passed, self._others
            self._others[function.node] = Values(self.module, function, *shared)
        return self._others[function.node]

    def code_reached(self, of: Closure | None = None) -> Iterator[tuple[Module, list[ast.AST]]]:
        """By default, of the whole test."""
        reached = (of or self._with_fields).reached
        return (self._reach.code_of(path, each) for each, path in reached.items())

    @cached_property
    def results(self) -> list[ast.expr]:
        """What the function returns."""
        returns = (node for node in self.nodes if isinstance(node, ast.Return))
        own = (each for each in returns if self.module.function_of(each) is self.test.node)
        return [each.value for each in own if each.value]

    @cached_property
    def _with_fields(self) -> Closure:
        """`beyond`, and what the members reach that may have set a field which the test uses."""
        total = Closure()
        total.add(self.beyond)
        for user in self.suite.users(self.test.case) if self.test.case else []:
            setters = [
                (path, replace(member, attributes=member.attributes | self._attributes))
                for members in user.lineage.methods.values()
                for path, member in members
                if not self._attributes.isdisjoint(member.assigned)
            ]
            total.add(self._reach.closure(setters, user.lineage, beyond=True))
        return total

    def _key(self, node: ast.expr) -> str | None:
        key = f"@{self.own_method(node)}" if self.own_method(node) else name_of(self.module, node)
        return None if key is None or key.partition(".")[0] == "tensorflow" else key

    def callee(self, node: ast.expr) -> Closure:
        """The project's code behind a name, or behind `self.name`."""
        key = self._key(node)
        if key is None:
            return _NOTHING
        if key not in self._callees:
            summary = summarize(self.module, self.module.walk(node), None)
            summary.attributes |= self.beyond.attributes if key[0] != "@" else set()
            case = self.test.case if key[0] == "@" else None
            lineages = [user.lineage for user in self.suite.users(case)] if case else [None]
            self._callees[key] = Closure()
            for lineage in lineages:
                roots = [(self.module.path, summary)]
                self._callees[key].add(self._reach.closure(roots, lineage, beyond=True))
        return self._callees[key]

    def look_up(self, name: str) -> Definition | str:
        return self._reach.look_up(self.module.path, name)[0]

    def effect(self, node: ast.expr) -> Effect:
        """What calling `node` may do."""
        dotted = self.module.resolve(node) or ""
        if public_name(dotted) is not None:
            return effect_of(dotted)
        return combined(self.callee_effects(node))

    def is_graph(self, node: ast.AST) -> bool:
        """Whether `node` may be, or hold, a tensor, an op or a dataset."""
        if self._graph is None:
            self._graph = Holding(self.module, self._shows_graph, self._sources_of_graph)
            for binding in self._bindings:  # In source order, so that no chain of names is deep.
                self._graph.by_binding(binding)
        return self._graph(node)

    @cached_property
    def _bindings(self) -> dict[ast.AST, None]:
        return dict.fromkeys(
            node
            for node in self.nodes
            if isinstance(node, Function)
            or (type(node) is ast.Name and type(node.ctx) is ast.Store)
        )

    def _shows_graph(self, node: ast.AST) -> bool | None:
        if is_given(self.module, node, self.given.tensors):
            return True
        if isinstance(node, ast.Attribute) and node.attr in STATIC_ATTRIBUTES:
            return False
        if not isinstance(node, ast.Call):
            return None
        method = "" if self.module.resolve(node.func) else getattr(node.func, "attr", "")
        is_plain = method in _GIVE_PLAIN or getattr(node.func, "id", "") in _PLAIN_BUILTINS
        if is_plain or self._gives_data(node):
            return False
        if self.effect(node.func) & BUILDS or self.own_method(node) == "getNext":
            return True
        if self._may_build(node.func) or effect_of_attribute(method) is Effect.ITERATOR:
            return True
        code = self.project_code
        builds = code.builds_unnamed(node) or code.builds_through_object(node)
        return builds or self._is_fetched(node) or None

    def _is_fetched(self, call: ast.Call) -> bool:
        """Whether it calls code that names no op, and what that gives is run all the same."""
        is_value = self.own_method(call) or isinstance(call.func, ast.Name | ast.Subscript)
        is_known = name_of(self.module, call.func) or self.callee(call.func).reached
        is_unknown = (is_value and not is_known) or self.project_code.is_named_by(call.func)
        return bool(is_unknown) and self.project_code.is_fetched(call)

    def _gives_data(self, call: ast.Call) -> bool:
        """Whether it calls a helper that runs the graph, and returns no part of it."""
        helpers = self.helpers_of(call.func)
        return (
            bool(helpers)
            and self.project_code.evaluates(call)
            and all(each._returns_data() for each in helpers)
        )

    def _returns_data(self) -> bool:
        if self._is_asked:  # It calls itself.
            return True
        self._is_asked = True
        is_data = not any(map(self.is_graph, self.results))
        self._is_asked = False
        return is_data

    def _may_build(self, callee: ast.expr, depth: int = 3) -> bool:
        """Whether `callee` is a parameter, for which not every caller gives one of NumPy's."""
        bindings = self.module.flow.reaching(callee) if isinstance(callee, ast.Name) else []
        for parameter in (each for each in bindings if isinstance(each, ast.arg)):
            given = arguments_for(self.module, parameter)
            if not (given and depth) or not all(self._is_of_numpy(g, depth) for g in given):
                return True
        return False

    def _is_of_numpy(self, function: ast.expr, depth: int) -> bool:
        if self._is_parameter(function):
            return not self._may_build(function, depth - 1)
        code = self.module.walk(self.module.value_of(function))
        names = [self.module.resolve(node) or "" for node in code]
        return any(name.startswith(("numpy.", "scipy.", "math.")) for name in names) and not any(
            self.effect(node) & MAY_BUILD for node in code if isinstance(node, ast.expr)
        )

    def _is_parameter(self, node: ast.expr) -> bool:
        bindings = self.module.flow.reaching(node) if isinstance(node, ast.Name) else []
        return any(isinstance(binding, ast.arg) for binding in bindings)

    def _sources_of_graph(self, binding: ast.AST) -> Iterable[ast.AST] | bool:
        if binding not in self._bindings:
            return False
        if isinstance(binding, Function):
            return binding.body
        value = source_of(self.module, binding)
        is_callable = value is not None and any(
            isinstance(node, ast.Name | ast.Attribute)
            and not isinstance(self.module.parent(node), ast.Attribute)
            and not self.module.call_of(node)
            and self.effect(node) & BUILDS
            for node in self.module.walk(value)
        )
        return is_callable or self.put_into(binding)

    def put_into(self, binding: ast.AST) -> list[ast.expr]:
        """What a name is assigned, and what is added to it afterwards."""
        added = self.additions.get(getattr(binding, "id", None) or getattr(binding, "arg", ""), [])
        return [*filter(None, [source_of(self.module, binding)]), *added]

    @cached_property
    def additions(self) -> dict[str, list[ast.expr]]:
        """What is put into each local container after it was made."""
        found: dict[str, list[ast.expr]] = {}
        for node in self.nodes:
            if not isinstance(node, ast.Attribute | ast.Subscript):
                continue
            call = self.module.call_of(node) if getattr(node, "attr", "") in _COLLECTORS else None
            if call or isinstance(node.ctx, ast.Store):
                owner: ast.expr = node
                while isinstance(owner, ast.Attribute | ast.Subscript):
                    owner = owner.value
                values = call.args if call else [source_of(self.module, node) or node]
                if isinstance(owner, ast.Name):
                    found.setdefault(owner.id, []).extend(values)
        return found

    @cached_property
    def _attributes(self) -> set[str]:
        """The attributes that the test may look up on objects of the project's classes."""
        module = self.module
        return {
            node.attr
            for node in self.nodes
            if isinstance(node, ast.Attribute)
            and not module.resolve(node)
            and not (
                node.attr == "eval"
                and self._reach.makes_tensor(module.path, makers_of(module, node.value))
            )
        }
