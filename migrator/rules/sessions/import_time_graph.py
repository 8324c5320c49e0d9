"""Keeps code that runs outside any test in graph mode: on import, in scripts, in notebooks."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from migrator.analysis.effects.call_graph import first_cause
from migrator.analysis.effects.import_time import ImportTime
from migrator.analysis.effects.kinds import BUILDS
from migrator.analysis.effects.summaries import summarize
from migrator.analysis.versions import process
from migrator.model import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.sessions.graph_helpers import patches, pin_of
from migrator.syntax.edits import Part, Symbol
from migrator.syntax.statements import insert_after, insert_before, owns_lines, wrap_statements
from migrator.tables.effects import Effect

_RUNS_A_MODEL = re.compile(
    r"(fit|evaluate|predict)(_generator)?|\w+_on_batch|train(_and_evaluate)?"
)
_HAS_MODELS = re.compile(r"\.keras|\.estimator|Estimator")


class ImportTimeGraph(Rule):
    name = "import-time-graph"
    summary = "Builds tensors that are made on import in a graph; switches scripts to graph mode."
    why_safe = (
        "TensorFlow 1 built these in its default graph, where the code that uses them still looks. "
        "Only a script or notebook, which owns its process, gets a switch that lasts."
    )
    order = 21
    before = """\
import tensorflow as tf

x = tf.compat.v1.placeholder(tf.int32)
print(tf.compat.v1.Session().run(x * 2, {x: 3}))
"""
    after = """\
import tensorflow as tf
tf.compat.v1.disable_v2_behavior()

x = tf.compat.v1.placeholder(tf.int32)
print(tf.compat.v1.Session().run(x * 2, {x: 3}))
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, modes = file.module, file.modes
        guard = process.main_guard(module)
        if not (module.tensorflow_references or guard) or modes.is_eager_throughout:
            return
        is_script = not modes.suite.is_for_testing
        thrown = [
            call
            for name, call in process.switches(module)
            if name.endswith(("v2_behavior", "eager_execution"))
        ]
        statements = ImportTime(module, modes.reach).statements()
        lasting = [s for s in module.tree.body if isinstance(s, ast.Expr) and s.value in thrown]
        if is_script and lasting:
            is_program = guard or self._owns_process(file, statements)
            lines = _patches(file, lasting[0]) if is_program else []
            yield Rewrite([insert_after(file.source, lasting[0], line) for line in lines])
            return
        if is_script and self._owns_process(file, statements):
            yield self._switch_after_imports(file, statements)
            return
        yield from self._wrap(file, statements)
        if is_script and guard and not thrown and _uses(file, module.walk(guard), BUILDS):
            yield _switch_before(file, guard.body[0])

    def _owns_process(self, file: File, statements: list[ast.stmt]) -> bool:
        if file.notebook:
            return _uses(file, file.module.index.order, BUILDS)
        nodes = [node for statement in statements for node in file.module.walk(statement)]
        stem = PurePosixPath(file.module.path).stem
        return (
            (_uses(file, nodes, Effect.SESSION) or _runs_a_model(file, nodes))
            and stem != "__init__"
            and not file.project.is_named_elsewhere(file.module.path, stem)
        )

    def _switch_after_imports(self, file: File, statements: list[ast.stmt]) -> Rewrite:
        module = file.module
        body = module.tree.body
        imports = [
            statement
            for statement in body
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef)
            and (not statements or statement.lineno < statements[0].lineno)
            and any(
                isinstance(node, ast.alias) and module.imported(node).startswith("tensorflow")
                for node in module.walk(statement)
            )
        ]
        whole = [
            s for s in imports if "tensorflow" in map(module.imported, getattr(s, "names", []))
        ]
        if not imports:
            first = next(s for s in body if s.end_lineno >= (statements or body)[0].lineno)  # type: ignore[operator]
            return _switch_before(file, first)
        position = body.index((whole or imports)[0])
        # A notebook's cells are parted by comments, and the switch belongs in the import's cell.
        while not file.notebook and isinstance(body[position + 1], ast.Import | ast.ImportFrom):
            position += 1
        lines = _switches(file, body[position])
        return Rewrite([insert_after(file.source, body[position], line) for line in lines])

    def _wrap(self, file: File, statements: list[ast.stmt]) -> Iterator[Rewrite | Finding]:
        source = file.source
        runs: list[list[ast.stmt]] = []
        positions: dict[ast.stmt, int] = {}
        for statement in statements:
            if statement not in positions:
                block = file.module.flow.block_of(statement)
                positions |= {member: number for number, member in enumerate(block)}
            if not owns_lines(source, statement):
                advice = "put it on a line of its own and migrate again"
                yield self.finding(statement, f"this builds a graph on import; {advice}")
            elif (
                runs
                and file.module.parent(runs[-1][-1]) is file.module.parent(statement)
                and positions[runs[-1][-1]] + 1 == positions[statement]
            ):
                runs[-1].append(statement)
            else:
                runs.append([statement])
        header: list[Part] = ["with ", *pin_of(file).call(), ":"] if runs else []
        for run in runs:
            yield Rewrite.of(wrap_statements(source, run[0], run[-1], header))


def _runs_a_model(file: File, nodes: list[ast.AST]) -> bool:
    """Keras and Estimators opened a session of their own for these."""
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return any(_RUNS_A_MODEL.fullmatch(getattr(callee, "attr", "")) for callee in calls) and any(
        _HAS_MODELS.search(reference.dotted) for reference in file.module.tensorflow_references
    )


def _switch_before(file: File, statement: ast.stmt) -> Rewrite:
    lines = _switches(file, statement)
    return Rewrite([insert_before(file.source, statement, line) for line in lines])


def _switches(file: File, at: ast.AST) -> list[list[Part]]:
    switch = Symbol("tensorflow", "compat.v1.disable_v2_behavior", at)
    return [[switch, "()"], *_patches(file, at)]


def _patches(file: File, at: ast.AST) -> list[list[Part]]:
    """Their stack is never closed, so they last as the switch does."""
    missing = [patch for patch in patches(file) if patch.name not in file.source.text]
    return [[patch, "(", Symbol("contextlib", "ExitStack", at), "())"] for patch in missing]


def _uses(file: File, nodes: list[ast.AST], wanted: Effect) -> bool:
    """Whether the code, or a `main` that `app.run` would call, has one of these effects."""
    module = file.module
    if not nodes:
        return False
    code = [(module.path, summarize(module, nodes, None))]
    if main := file.modes.reach.file(module.path).definitions.get("main"):
        code.append((module.path, main))
    if module.tensorflow_references and any(first_cause(s.effects, wanted) for _, s in code):
        return True
    effects = file.modes.reach.effects(code, None)
    # Attributes such as `.run` and `.name` prove nothing in a program without tensors.
    certain = Effect.TENSORS | Effect.PLACEHOLDER | Effect.VARIABLE | Effect.DATASET
    has_tensors = first_cause(effects, certain) or module.tensorflow_references
    return bool(has_tensors and first_cause(effects, wanted))
