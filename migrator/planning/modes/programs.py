"""Decides how the code that runs outside tests gets into graph mode."""

import ast
import re
from functools import cached_property
from posixpath import basename

from migrator.analysis.calls.call_graph import first_cause
from migrator.analysis.calls.entry_points import (
    calls_at_once,
    commands,
    is_test_runner,
    launches,
    reads_command_line,
    workers,
)
from migrator.analysis.calls.import_time import ImportTime, is_pin
from migrator.analysis.calls.kinds import BUILDS
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.calls.switches import When
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.references import callee_name
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions import process
from migrator.analysis.versions.evidence import Sign, evidence_of
from migrator.analysis.versions.standalone import keras_references
from migrator.knowledge.effects import Effect, effect_of
from migrator.planning.modes.defaults import Defaults

_RUNS_A_MODEL = re.compile(
    r"(fit|evaluate|predict)(_generator)?|\w+_on_batch|train(_and_evaluate)?"
)
_HAS_MODELS = re.compile(r"^keras\b|\.keras|\.estimator|Estimator")
# Unknown to the table of effects, and alike in both modes.
_NEEDS_NO_GRAPH = re.compile(r"\.(en|dis)able_|\.train\.(\w*Example|Feature\w*|\w+List)\b")
_BUILT_ON_TENSORFLOW = re.compile(r"tensorflow_\w+|tf_\w+|keras")
_MAY_USE_TENSORFLOW = re.compile(r"\btf|tensorflow|keras")
_SPAWNS = (re.compile(r"multiprocessing\b(?<!\wmultiprocessing)"), "ProcessPoolExecutor")
_MAY_NEED_GRAPH = BUILDS | Effect.UNKNOWN


class Executable:
    def __init__(self, modes: Defaults, *, is_notebook: bool) -> None:
        self._modes, self._module = modes, modes.module
        self._is_notebook = is_notebook
        self.guard = process.main_guard(modes.module)

    @cached_property
    def reaches_tensorflow(self) -> bool:
        """Whether any code that its process loads depends on the mode.

        Not only what the call graph reaches: a program finds its work through registries,
        frameworks and computed names.
        """
        project, module = self._modes.project, self._module
        return _depends_on_mode(module) or any(
            _is_old_code(project, path) for path in self._modes.loading.imported()
        )

    @cached_property
    def on_import(self) -> list[ast.stmt]:
        """The statements that build a graph, or start a program that does, on import."""
        module = self._module
        found = ImportTime(module, self._modes.reach).statements()
        found += (
            statement
            for statement in module.tree.body
            if statement is not self.guard and statement not in found and self._starts(statement)
        )
        return sorted(found, key=lambda statement: statement.lineno)

    def _starts(self, statement: ast.stmt) -> bool:
        module = self._module
        return (
            launches(module, statement)
            and not self._runs_tests
            and not any(is_pin(call) for call in calls_at_once(module, statement))
            and self._uses(module.walk(statement), _MAY_NEED_GRAPH)
        )

    @cached_property
    def owns_process(self) -> bool:
        """Whether its top level is a program, and it is never imported."""
        modes, module = self._modes, self._module
        if self._is_notebook:
            is_used = module.tensorflow_references or self._does_work(module.tree.body)
            return bool(is_used) and self.reaches_tensorflow
        if modes.suite.is_for_testing or modes.is_imported:
            return False
        is_script = basename(module.path) == "__main__.py" or not module.path.endswith(".py")
        starts = any(launches(module, s) for s in module.tree.body if s is not self.guard)
        if not self.guard and (is_script or starts or reads_command_line(module)):
            return self._does_work(module.tree.body) and self.reaches_tensorflow
        nodes = [node for statement in self.on_import for node in module.walk(statement)]
        if not self.guard and keras_references(module):  # A wrapper may be what builds the model.
            nodes += (call for each in module.tree.body for call in calls_at_once(module, each))
        return self._uses(nodes, Effect.SESSION) or _runs_a_model(module, nodes)

    @cached_property
    def own_switch(self) -> ast.stmt | None:
        """The statement with which the author has switched all of it, on import or as a program."""
        module = self._module
        body = self.guard.body if self.guard else []
        places = [*module.tree.body, *[each for each in body if calls_at_once(module, each)][:1]]
        whole = [c for c, s in self._modes.switches.items() if s.name == "disable_v2_behavior"]
        return next((s for s in places if isinstance(s, ast.Expr) and s.value in whole), None)

    @property
    def switches_in_guard(self) -> bool:
        if self.guard is None or self._modes.suite.is_for_testing:
            return False
        if self._turns_eager or self._runs_tests:
            return False
        return self._does_work(self.guard.body) and self.reaches_tensorflow

    @property
    def beside_tests(self) -> list[ast.stmt]:
        """What builds a graph under the main guard of a file that has tests too."""
        module, modes = self._module, self._modes
        if self.guard is None or not modes.suite.is_for_testing:
            return []
        if self._turns_eager or self._runs_tests:
            return []
        tests = {test.node.name for test in modes.suite.tests}
        building = ImportTime(module, modes.reach).statements(self.guard.body)
        return [
            statement
            for statement in self.guard.body
            if (statement in building or self._starts(statement))
            and not _only_calls(statement, tests)
        ]

    @cached_property
    def commands(self) -> list[Function | ast.expr]:
        """Those that need a graph, where no switch for the whole process comes first."""
        module = self._module
        if self._turns_eager or self._modes.suite.tests:
            return []
        found = commands(module, self._modes.project)
        return [
            command
            for command in dict.fromkeys(
                [*found, *(workers(module) if found and self.spawns else ())]
            )
            if not any(map(is_pin, getattr(command, "decorator_list", ())))
            and not is_pin(getattr(command, "func", command))
            and self.reaches_tensorflow
        ]

    @property
    def may_turn_eager(self) -> bool:
        return any(s.sets_mode and s.turns_on for s in self._modes.switches.values())

    @property
    def has_features_on(self) -> bool:
        """Whether a feature may have been switched on by the time its imports have run."""
        switches = [*self._modes.loaded_switches]
        switches += () if self.owns_process else self._modes.switches.values()
        return any(s.turns_on and not s.sets_mode and s.when is When.ON_IMPORT for s in switches)

    @property
    def spawns(self) -> bool:
        """Whether it may start workers that import it anew, without running its guard."""
        module, project = self._module, self._modes.project
        others = (project.mentions(path, _SPAWNS) for path in self._modes.loading.imported())
        return module.source.mentions(_SPAWNS) or any(others)

    @cached_property
    def _runs_tests(self) -> bool:
        """Whether it starts a test runner, under which each test has its own mode."""
        names = [callee_name(self._module, call) for call in self._module.nodes(ast.Call)]
        # A test module may do so through a `main` of the project's own.
        is_wrapped = self._modes.suite.is_for_testing and any(n.endswith(".main") for n in names)
        return is_wrapped or any(map(is_test_runner, names))

    @cached_property
    def _turns_eager(self) -> bool:
        return any(
            s.sets_mode and s.turns_on and s.is_sure and s.when is When.AS_PROGRAM
            for s in self._modes.switches.values()
        )

    def _does_work(self, block: list[ast.stmt]) -> bool:
        calls = (call for statement in block for call in calls_at_once(self._module, statement))
        return any(getattr(call.func, "id", "") != "print" for call in calls)

    def _uses(self, nodes: list[ast.AST], wanted: Effect) -> bool:
        """Whether the code, or a `main` that `app.run` would call, has one of these effects."""
        module, reach = self._module, self._modes.reach
        if not nodes:
            return False
        code = [(module.path, summarize(module, nodes, None))]
        if main := reach.file(module.path).definitions.get("main"):
            code.append((module.path, main))
        # Attributes such as `.run` and `.name` prove nothing in a program without tensors.
        return bool(first_cause(reach.effects(code, None), wanted)) and self.reaches_tensorflow


def _only_calls(statement: ast.stmt, functions: set[str]) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name), [], [])):
            return name in functions
    return False


def _runs_a_model(module: Module, nodes: list[ast.AST]) -> bool:
    """Keras and Estimators opened a session of their own for these."""
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return any(_RUNS_A_MODEL.fullmatch(getattr(callee, "attr", "")) for callee in calls) and any(
        _HAS_MODELS.search(reference.dotted)
        for reference in [*module.tensorflow_references, *keras_references(module)]
    )


def _depends_on_mode(module: Module) -> bool:
    names = (reference.dotted for reference in module.tensorflow_references)
    packages = (callee_name(module, call).partition(".")[0] for call in module.nodes(ast.Call))
    return any(
        effect_of(name) & (_MAY_NEED_GRAPH | Effect.SHAPE) and not _NEEDS_NO_GRAPH.search(name)
        for name in names
    ) or (
        process.imports_tensorflow(module.source.text)
        and any(map(_BUILT_ON_TENSORFLOW.fullmatch, packages))
    )


def _is_old_code(project: Project, path: str) -> bool:
    def decide() -> bool:
        module = project.module(path) if project.mentions(path, _MAY_USE_TENSORFLOW) else None
        if module is None or not _depends_on_mode(module):
            return False
        clues = evidence_of(module)
        is_old = clues.first(Sign.OLD, Sign.LEFTOVER, Sign.OLD_HINT, Sign.COMPAT, Sign.MIGRATED)
        return bool(is_old) or not clues.first(Sign.NEW, Sign.NEW_HINT, Sign.EAGER_STYLE)

    return project.remember(("old code", path), decide)
