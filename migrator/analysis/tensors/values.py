"""Within one test: which expressions build the graph, and which run it."""

import ast
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.effects.call_graph import CallGraph, Closure, combined
from migrator.analysis.effects.identity import identity_uses
from migrator.analysis.effects.kinds import BUILDS, STATIC_ATTRIBUTES, effect_of_attribute
from migrator.analysis.effects.lineage import Definition
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.effects.summary import ANY_ATTRIBUTE, Effects, Site, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import (
    callee_name,
    is_builtin,
    makers_of,
    name_of,
    source_of,
)
from migrator.analysis.names.scopes import Function, children
from migrator.analysis.suite.discovery import Suite, Test
from migrator.analysis.suite.given import Given, is_given
from migrator.analysis.suite.passed_sessions import PassedSession, PassedSessions
from migrator.analysis.suite.sessions import RUN_PARAMETERS, Sessions
from migrator.syntax.calls import bind
from migrator.tables.effects import Effect, effect_of, public_name

# Assertions of `tf.test.TestCase` that evaluate a tensor that they are given.
EVALUATING = ("assertAll", "assertNotAll", "assertDTypeEqual", "assertDatasetProduces")
_GIVE_PLAIN = STATIC_ATTRIBUTES | {"run", "eval", "evaluate", "numpy"}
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
        self._graph: dict[ast.AST, bool] = {}
        self._graph_bindings: set[ast.AST] | None = None
        self._callees: dict[str, Closure] = {}
        self._runs: dict[ast.Call, Run | None] = {}

    def without(self, nodes: set[ast.AST]) -> "Values":
        """The same for a test that has lost these nodes."""
        rest = Values(self.module, self.test, self._reach, self.suite, self.sessions, self.passed)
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

    def callee_effects(self, node: ast.expr) -> Effects:
        """What the project's code behind a name, or behind `self.name`, may do."""
        return self._callee(node).effects

    def reads_shapes(self, call: ast.Call) -> bool:
        """Whether the project's code that a call may run looks at the static shape of a tensor."""
        operands = [*call.args, *(word.value for word in call.keywords)]
        named = [node for node in operands if isinstance(node, ast.Name | ast.Attribute)]
        closures = [self._callee(node) for node in (call.func, *named)]
        if any(map(self.is_graph, operands)):
            if self._is_parameter(call.func):  # Its callers may give any function.
                return True
            closures.append(self._unnamed_callee(call.func))
        return any(Effect.SHAPE in each.effects or "shape" in each.attributes for each in closures)

    def _unnamed_callee(self, node: ast.expr) -> Closure:
        """What may run behind a variable, a field of `self`, or the method of some object."""
        if name_of(self.module, node) or is_builtin(self.module, node, getattr(node, "id", "")):
            return _NOTHING
        name, reach = getattr(node, "attr", ""), self._with_fields
        if any(lineage.assigns(name) for lineage in reach.classes.values()) or not name:
            return reach
        code = [member for lineage in reach.classes.values() for member in lineage.members(name)]
        return _NOTHING if self.own_method(node) else self._reach.closure(code, None)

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

    def _callee(self, node: ast.expr) -> Closure:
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
        if self._graph_bindings is None:
            self._find_graph_bindings()
        if node not in self._graph:
            self._graph[node] = self._is_graph(node)
        return self._graph[node]

    def _find_graph_bindings(self) -> None:
        """Repeats until nothing is added, since a loop feeds later values to earlier code."""
        found = self._graph_bindings = set()
        pending = [
            node
            for node in self.nodes
            if isinstance(node, Function)
            or (type(node) is ast.Name and type(node.ctx) is ast.Store)
        ]
        size = -1
        while size < len(found):
            size = len(found)
            self._graph.clear()
            for binding in pending:
                if binding not in found and self._binds_graph(binding):
                    found.add(binding)

    def _is_graph(self, node: ast.AST) -> bool:
        if is_given(self.module, node, self.given.tensors):
            return True
        if isinstance(node, ast.Name):
            bindings = self._graph_bindings
            return bool(bindings and not bindings.isdisjoint(self.module.flow.reaching(node)))
        if isinstance(node, ast.Attribute):
            return node.attr not in STATIC_ATTRIBUTES and self.is_graph(node.value)
        if isinstance(node, ast.Call):
            method = "" if self.module.resolve(node.func) else getattr(node.func, "attr", "")
            if method in _GIVE_PLAIN or getattr(node.func, "id", "") in (
                "len",
                "isinstance",
                "range",
            ):
                return False
            if self.effect(node.func) & BUILDS or self.own_method(node) == "getNext":
                return True
            if self._is_parameter(node.func) or effect_of_attribute(method) is Effect.ITERATOR:
                return True
        return any(self.is_graph(child) for child in children(node))

    def _is_parameter(self, node: ast.expr) -> bool:
        bindings = self.module.flow.reaching(node) if isinstance(node, ast.Name) else []
        return any(isinstance(binding, ast.arg) for binding in bindings)

    def _binds_graph(self, binding: ast.AST) -> bool:
        if isinstance(binding, Function):
            return any(self.is_graph(statement) for statement in binding.body)
        if not isinstance(binding, ast.Name):
            return False
        value = source_of(self.module, binding)
        added = self.additions.get(binding.id, [])
        is_callable = value is not None and any(
            isinstance(node, ast.Name | ast.Attribute)
            and not isinstance(self.module.parent(node), ast.Attribute)
            and not self.module.call_of(node)
            and self.effect(node) & BUILDS
            for node in self.module.walk(value)
        )
        return is_callable or any(self.is_graph(part) for part in [value, *added] if part)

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
