"""Finds the tests of a file, and knows which classes are TensorFlow test cases."""

import ast
import re
from functools import cached_property

from msgspec import Struct

from migrator.analysis.calls.call_graph import CallGraph
from migrator.analysis.calls.declared_fixtures import fixture_decorator
from migrator.analysis.calls.lineage import Lineage
from migrator.analysis.calls.summaries import summarize_class
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.naming import AddedNames
from migrator.knowledge.pytest_naming import CLASSES, FUNCTIONS
from migrator.model.ids import (
    join_id,
)
from migrator.model.support import HELPER_PREFIX
from migrator.source.calls import bind

_TEST_FILE = re.compile(r"(^|/)(test[^/]*|[^/]*_?tests?|[^/]*Test)\.py$|^-$|^<?stdin")
_TENSORFLOW_CASE = re.compile(r"(tensorflow|tf_keras)\..*(TestCase|TestBase)$")
_OF_CASES = ("test", "setUp", "tearDown", "asyncSetUp", "asyncTearDown")
_PLAIN_BASE = re.compile(r"(unittest|absl|abc|six|parameterized)\.")


class Case(Struct, eq=False):
    """A class of this file."""

    node: ast.ClassDef
    lineage: Lineage
    methods: dict[str, Function]

    @property
    def is_test_case(self) -> bool:
        return any("Test" in base or "test" in base for base in self.lineage.foreign)

    @property
    def is_tensorflow_case(self) -> bool:
        return any(_TENSORFLOW_CASE.match(base) for base in self.lineage.foreign)

    @property
    def unseen_bases(self) -> list[str]:
        """Bases whose methods are unknown."""
        foreign = self.lineage.foreign
        return [b for b in foreign if not (_TENSORFLOW_CASE.match(b) or _PLAIN_BASE.match(b))]


class Test(Struct, eq=False):
    node: Function
    case: Case | None

    @property
    def name(self) -> str:
        return join_id(self.case.node.name, self.node.name) if self.case else self.node.name


class Suite:
    def __init__(self, module: Module, reach: CallGraph, project: Project) -> None:
        self._added = AddedNames(project, module.path)
        self._module = module
        self._reach = reach
        self._cases: dict[ast.ClassDef, Case] = {}

    def case(self, node: ast.ClassDef) -> Case:
        if node not in self._cases:
            module = self._module
            if module.index.top.bindings.get(node.name, [None])[-1] is node:
                summary = self._reach.file(module.path).classes[node.name]
            else:
                summary = summarize_class(module, node)
            lineage = self._reach.lineage(module.path, summary)
            self._cases[node] = Case(node, lineage, self._functions_in(node))
        return self._cases[node]

    @cached_property
    def cases(self) -> list[Case]:
        """The classes that hold tests or fixtures, or inherit them."""
        module = self._module
        names = {function.name for function in functions_of(module)}
        if not self.is_test_file and not any(n.startswith(_OF_CASES) for n in names):
            return []
        cases = self.classes
        collected = (c for c in cases if c.is_test_case or self.is_for_pytest(c))
        mixed_in = {id(cls) for case in collected for _, cls in case.lineage.classes}
        return [c for c in cases if id(c.lineage.own) in mixed_in or self._is_mixin_for_others(c)]

    def is_for_pytest(self, case: Case) -> bool:
        """Whether pytest collects the class by its name, and not as one of unittest."""
        name = case.node.name
        is_named = name.startswith("Test") or self._added.has(CLASSES, name)
        return self.is_test_file and is_named and not case.is_test_case

    @cached_property
    def tests(self) -> list[Test]:
        found = [
            Test(function, case)
            for case in self.cases
            for function in case.methods.values()
            if self._is_test(function, is_for_pytest=not case.is_test_case)
        ]
        if self.is_test_file or found:
            functions = self._functions_in(self._module.tree).values()
            found += [Test(f, None) for f in functions if self._is_test(f) and not self._gives(f)]
        return sorted(found, key=lambda test: test.node.lineno)

    @property
    def is_for_testing(self) -> bool:
        """Whether a test runner loads this file, so that it does not own its process."""
        return bool(self.tests or self.cases) or self._module.path.endswith("conftest.py")

    def users(self, case: Case) -> list[Case]:
        """The classes of this file as whose methods those of `case` can run."""
        own = case.lineage.own
        heirs = self._heirs.get(id(own), [])
        return [heir for heir in heirs if heir.is_test_case] or heirs or [case]

    def case_of_self(self, node: ast.expr) -> Case | None:
        """The class, if `node` is the first parameter of one of its ordinary methods."""
        bindings = self._module.flow.reaching(node) if isinstance(node, ast.Name) else []
        if len(bindings) != 1 or not isinstance(bindings[0], ast.arg):
            return None
        method = self._module.parent(self._module.index.parents[bindings[0]])
        if not isinstance(method, Function) or self.self_of(method) is not bindings[0]:
            return None
        owner = self._module.scope_of(method).node
        return self.case(owner) if isinstance(owner, ast.ClassDef) else None

    def cases_in(self, node: ast.expr) -> list[Case]:
        """The classes that `node` is the `self` of, here or in every caller of its function."""
        if case := self.case_of_self(node):
            return [case]
        bindings = self._module.flow.reaching(node) if isinstance(node, ast.Name) else []
        is_parameter = len(bindings) == 1 and isinstance(bindings[0], ast.arg)
        return self._cases_passed(bindings[0]) if is_parameter else []

    def _cases_passed(self, parameter: ast.AST) -> list[Case]:
        module = self._module
        helper = module.parent(module.index.parents[parameter])
        if (
            not isinstance(helper, ast.FunctionDef)
            or module.index.top.bindings.get(helper.name) != [helper]
            or helper.decorator_list
            or helper.args.posonlyargs
        ):
            return []
        names, cases = [each.arg for each in helper.args.args], []
        for mention in module.names(helper.name):
            call = module.call_of(mention)
            given = ((call and bind(call, names)) or {}).get(getattr(parameter, "arg", ""))
            if not (given and (case := self.case_of_self(given))):
                return []
            cases.append(case)
        return list(dict.fromkeys(cases))

    def self_of(self, method: Function) -> ast.arg | None:
        decorators = {getattr(decorator, "id", "") for decorator in method.decorator_list}
        parameters = [*method.args.posonlyargs, *method.args.args]
        in_class = isinstance(self._module.scope_of(method).node, ast.ClassDef)
        is_bound = in_class and not decorators & {"staticmethod", "classmethod"}
        return parameters[0] if parameters and is_bound else None

    def has_stock(self, case: Case, method: str) -> bool:
        """Whether `self.<method>` is certainly that of `tf.test.TestCase`."""
        return all(
            user.is_tensorflow_case and not user.unseen_bases and not self.overrides(user, method)
            for user in self.users(case)
        )

    def overrides(self, case: Case, method: str) -> bool:
        return any(u.lineage.members(method) or u.lineage.assigns(method) for u in self.users(case))

    @cached_property
    def classes(self) -> list[Case]:
        nodes = self._module.nodes(ast.ClassDef)
        return [self.case(node) for node in nodes if not node.name.startswith(HELPER_PREFIX)]

    @cached_property
    def _heirs(self) -> dict[int, list[Case]]:
        heirs: dict[int, list[Case]] = {}
        for case in self.classes:
            for _, ancestor in case.lineage.classes:
                heirs.setdefault(id(ancestor), []).append(case)
        return heirs

    @cached_property
    def is_test_file(self) -> bool:
        return bool(_TEST_FILE.search(self._module.path)) or self._added.has_file()

    def _is_mixin_for_others(self, case: Case) -> bool:
        members = case.lineage.own.members
        return any(
            name.startswith(("test", "setUp"))
            and (
                name == "setUp"
                or any(called.startswith("assert") for called in members[name].own_calls)
                or (self._is_among_tests and ast.Assert in map(type, self._module.walk(method)))
            )
            for name, method in case.methods.items()
        )

    @cached_property
    def _is_among_tests(self) -> bool:
        """Whether a method `test` with an `assert` is a test, and not the evaluation of a model."""
        return "test" in self._module.path.lower()

    def _functions_in(self, node: ast.AST) -> dict[str, Function]:
        bindings = self._module.index.scopes[node].bindings
        return {name: b[-1] for name, b in bindings.items() if isinstance(b[-1], Function)}

    def _is_test(self, function: Function, is_for_pytest: bool = True) -> bool:
        name = function.name
        is_added = is_for_pytest and self.is_test_file and self._added.has(FUNCTIONS, name)
        return (
            (name.startswith("test") or name == "runTest" or is_added)
            and (name != "test_session" or self._module.parent(function) is self._module.tree)
            and not fixture_decorator(self._module, function)
            and not is_generator(self._module, function)
            and not any(getattr(d, "id", "") == "property" for d in function.decorator_list)
        )

    def _gives(self, function: Function) -> bool:
        """Whether it returns a value, as a helper or decorator that is named like a test does."""
        return any(
            isinstance(node, ast.Return)
            and node.value
            and self._module.function_of(node) is function
            for node in self._module.walk(function)
        )


def functions_of(module: Module) -> list[Function]:
    return [*module.nodes(ast.FunctionDef), *module.nodes(ast.AsyncFunctionDef)]


def is_generator(module: Module, function: ast.AST) -> bool:
    yields: list[ast.expr] = [*module.nodes(ast.Yield), *module.nodes(ast.YieldFrom)]
    return bool(yields) and any(
        isinstance(node, ast.Yield | ast.YieldFrom) and module.function_of(node) is function
        for node in module.walk(function)
    )
