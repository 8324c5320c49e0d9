"""Which values are sessions, and which of their runs `self.evaluate` can stand for."""

import ast
from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Suite, is_generator
from migrator.analysis.tests.given import Given, is_given
from migrator.analysis.tests.scaffolds import SESSIONS, TEST_CASE
from migrator.knowledge.effects import public_name
from migrator.source.calls import bind

SESSION_METHODS = ("test_session", "cached_session", "session")
SESSION_PARAMETERS = ("graph", "config", "use_gpu", "force_gpu")
RUN_PARAMETERS = ("fetches", "feed_dict", "options", "run_metadata")
_NEUTRAL_SCOPES = {"device", "name_scope", "variable_scope", "control_dependencies", "GradientTape"}


class SessionBlock(Struct, eq=False):
    """`with <call> [as <name>]`, where the call opens a session."""

    statement: ast.With
    item: ast.withitem
    call: ast.Call
    method: str | None  # The test case's method; None for `tf.Session`.
    uses: list[ast.Name]


class Sessions:
    def __init__(self, module: Module, suite: Suite, given: Callable[[ast.AST], Given]) -> None:
        self._module = module
        self._suite = suite
        self._given = given

    def given_at(self, node: ast.AST) -> Given:
        """To the test or method that `node` is, or is in."""
        holders = [a for a in [node, *self._module.ancestors(node)] if isinstance(a, Function)]
        return self._given(holders[-1]) if holders else Given()

    def is_handle(self, node: ast.expr) -> bool:
        """Whether it is a session or graph that is not that of a plain `with` block."""
        module = self._module
        if is_given(module, node, self.given_at(node).handles):
            return True
        bindings = module.flow.reaching(node) if isinstance(node, ast.Name) else []
        if bindings:
            sources = (module.assigned_value(b) or self._entered_as(b) for b in bindings)
            function = module.function_of(bindings[0])
            return function is not None and all(
                each is not None
                and not isinstance(each, ast.Name)
                and self.is_handle(each)
                and (each.lineno, each.col_offset) < (node.lineno, node.col_offset)
                for each in sources
            )
        match node:
            case ast.Call(ast.Attribute(owner, "test_session" | "cached_session" | "session")):
                return self.is_made_case(owner)
            case ast.Call(ast.Attribute(owner, "as_default")) | ast.Attribute(owner, "graph"):
                return self.is_handle(owner) or self.block_of(owner) is not None
            case ast.Call():
                return public_name(callee_name(module, node)) in (*SESSIONS, "get_default_session")
        return False

    def _entered_as(self, binding: ast.AST) -> ast.expr | None:
        item = self._module.parent(binding)
        return (
            item.context_expr
            if isinstance(item, ast.withitem) and item not in self.blocks
            else None
        )

    def is_made_case(self, node: ast.expr) -> bool:
        """Whether it is a `tf.test.TestCase()` that a plain function made for its methods."""
        made = self._module.value_of(node)
        is_bare = isinstance(made, ast.Call) and not made.args and not made.keywords
        return is_bare and public_name(callee_name(self._module, made)) == TEST_CASE

    def method_of(self, call: ast.AST) -> str | None:
        """Which session method of `tf.test.TestCase` this calls, if any."""
        callee = call.func if isinstance(call, ast.Call) else None
        if not isinstance(callee, ast.Attribute) or callee.attr not in SESSION_METHODS:
            return None
        return callee.attr if self._is_inherited(callee) else None

    def is_stock_method(self, method: ast.Attribute) -> bool:
        """Whether it is a session method of `tf.test.TestCase`, on a test case or on `super()`."""
        match method.value:
            case ast.Call(ast.Name("super")):
                classes = (a for a in self._module.ancestors(method) if isinstance(a, ast.ClassDef))
                return any(
                    case.is_tensorflow_case
                    and not any(method.attr in base.members for _, base in case.lineage.classes[1:])
                    for case in map(self._suite.case, list(classes)[:1])
                )
        return self._is_inherited(method)

    def _is_inherited(self, method: ast.Attribute) -> bool:
        cases = self._suite.cases_in(method.value)
        return bool(cases) and all(self._inherits(case, method.attr) for case in cases)

    def _inherits(self, case: Case, method: str) -> bool:
        # Only TensorFlow has the two longer names, so they need no base in sight.
        return not self._suite.overrides(case, method) and (
            any(user.is_tensorflow_case for user in self._suite.users(case))
            or (method != "session" and case in self._suite.cases)
        )

    @cached_property
    def blocks(self) -> dict[ast.withitem, SessionBlock]:
        module = self._module
        found = {}
        for statement in module.nodes(ast.With):
            for item in statement.items:
                call = item.context_expr
                method = self.method_of(call)
                is_session = method or public_name(callee_name(module, call)) == "Session"
                if is_session and isinstance(call, ast.Call):
                    found[item] = SessionBlock(statement, item, call, method, [])
        names = {getattr(item.optional_vars, "id", None) for item in found}
        for use in module.nodes(ast.Name) if found else []:
            if use.id in names and not _is_plain_store(module, use):
                for binding in module.flow.reaching(use):
                    if block := found.get(module.index.parents[binding]):  # type: ignore[call-overload]
                        block.uses.append(use)
        return found

    def block_of(self, name: ast.expr) -> SessionBlock | None:
        """The block whose session `name` certainly is."""
        bindings = self._module.flow.reaching(name) if isinstance(name, ast.Name) else []
        item = self._module.parent(bindings[0]) if len(bindings) == 1 else None
        return self.blocks.get(item) if isinstance(item, ast.withitem) else None

    def default_at(self, node: ast.AST) -> SessionBlock | None:
        """The block whose session is certainly the default one where `node` runs."""
        for ancestor in self._module.ancestors(node):
            if isinstance(ancestor, Function | ast.Lambda | ast.GeneratorExp | ast.AsyncWith):
                return None
            if isinstance(ancestor, ast.With) and isinstance(node, ast.stmt):
                for item in reversed(ancestor.items):
                    if item in self.blocks:
                        return self.blocks[item]
                    if not self._is_neutral(item.context_expr):
                        return None
            node = ancestor
        return None

    def evaluable(self, block: SessionBlock) -> list[ast.Call]:
        """The runs of this session that `self.evaluate` would do in the same way."""
        if self.evaluator(block.statement) is None or self._has_interactive_session:
            return []
        found = []
        for use in block.uses:
            callee = self._module.parent(use)
            if isinstance(callee, ast.Attribute) and callee.attr == "run":
                call = self._module.call_of(callee)
                plain = call is not None and set(bind(call, RUN_PARAMETERS) or ()) == {"fetches"}
                if call and plain and self.block_of(use) is block is self.default_at(call):
                    found.append(call)
        return found

    def is_mode_neutral(self, block: SessionBlock) -> bool:
        """Whether the block does nothing eagerly, once its runs are `self.evaluate`."""
        arguments = bind(block.call, SESSION_PARAMETERS)
        return (
            block.method is not None
            and arguments is not None
            and set(arguments) <= {"use_gpu"}
            and self.evaluator(block.statement) is not None
            and len(self.evaluable(block)) == len(block.uses)
        )

    def evaluator(self, node: ast.AST) -> str | None:
        """The name of the test case whose `evaluate` can be called at `node`."""
        module = self._module
        function = module.function_of(node)
        while function and (outer := module.function_of(function)):
            if isinstance(module.parent(function), ast.ClassDef):
                break
            function = outer
        if not isinstance(function, Function) or is_generator(module, function):
            return None
        if this := self._suite.self_of(function):
            scope = module.scope_of(function).node
            assert isinstance(scope, ast.ClassDef)
            cases = [self._suite.case(scope)]
        else:
            this, cases = self._handed_cases.get(function, (None, []))
        owner = module.scope_of(node).owner(this.arg) if this else None
        if this is None or owner is None or owner.bindings[this.arg] != [this]:
            return None
        return this.arg if all(self._suite.has_stock(case, "evaluate") for case in cases) else None

    @cached_property
    def _handed_cases(self) -> dict[ast.AST | None, tuple[ast.arg, list[Case]]]:
        """By helper, the parameter on which it opens a session: a test case, whoever calls it."""
        module, found = self._module, {}
        for block in self.blocks.values():
            match block.call.func:
                case ast.Attribute(ast.Name() as receiver) if block.method:
                    (parameter,) = module.flow.reaching(receiver)
                    assert isinstance(parameter, ast.arg)
                    helper = module.parent(module.index.parents[parameter])
                    found[helper] = parameter, self._suite.cases_in(receiver)
        return found

    @cached_property
    def _has_interactive_session(self) -> bool:
        return self._module.source.mentions("InteractiveSession")

    def _is_neutral(self, manager: ast.expr) -> bool:
        """Whether entering `manager` leaves the default session and the mode as they are."""
        dotted = callee_name(self._module, manager)
        callee = manager.func if isinstance(manager, ast.Call) else None
        if isinstance(callee, ast.Attribute) and self._suite.case_of_self(callee.value):
            return callee.attr.startswith(("assertRaises", "assertWarns", "assertLogs", "subTest"))
        return (
            public_name(dotted) in _NEUTRAL_SCOPES
            or dotted.startswith(("pytest.", "warnings.", "tempfile.", "numpy.", "unittest.mock."))
            or getattr(callee, "id", None) == "open"
        )


def _is_plain_store(module: Module, name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store) and not isinstance(module.parent(name), ast.AugAssign)
