"""Keeps code that runs outside any test in graph mode: on import, in scripts, in notebooks."""

import ast
from collections.abc import Iterator
from functools import partial
from posixpath import basename

from migrator.analysis.calls.entry_points import calls_at_once
from migrator.analysis.names.scopes import Function
from migrator.knowledge.standalone import is_standalone
from migrator.model.results import Finding
from migrator.planning.modes.features import plan_features
from migrator.planning.modes.programs import Executable
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.rules.sessions.graph_helpers import patches, pin_of
from migrator.source.edits import Edit, Part, Symbol, insert
from migrator.source.statements import (
    insert_after,
    insert_before,
    is_docstring,
    owns_lines,
    wrap_statements,
)


class ImportTimeGraph(Rule):
    name = "import-time-graph"
    summary = "Builds tensors that are made on import in a graph; switches scripts to graph mode."
    why_safe = (
        "TensorFlow 1 built these in its default graph, where the code that uses them still looks. "
        "Only a script or notebook, which owns its process, gets a switch that lasts; an entry "
        "point gets the graph-mode decorator."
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
        # What a build runs need not have TensorFlow, nor a support module.
        if file.modes.is_eager_throughout or basename(file.module.path) == "setup.py":
            return
        program = Executable(file.modes, is_notebook=file.notebook)
        is_script = file.notebook or not file.modes.suite.is_for_testing
        own = program.own_switch if is_script else None
        if program.owns_process and own not in file.module.tree.body:
            yield _switch_after_imports(file, program)
            return
        unswitched = [*program.on_import, *plan_features(file.modes).pinned]
        if own in file.module.tree.body:
            unswitched = [each for each in program.on_import if each.lineno < own.lineno]
        else:
            yield from (_pin_command(file, program, command) for command in program.commands)
        yield from self._wrap(file, _outermost(file, [*unswitched, *program.beside_tests]))
        if own and (program.guard or program.owns_process):
            yield Rewrite([insert_after(file.source, own, line) for line in _patches(file, own)])
        elif program.guard and program.switches_in_guard:
            yield _switch_in_guard(file, program, program.guard)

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


def _outermost(file: File, statements: list[ast.stmt]) -> list[ast.stmt]:
    """In source order, each once."""
    listed = set(statements)
    outer = (each for each in listed if listed.isdisjoint(file.module.ancestors(each)))
    return sorted(outer, key=lambda statement: (statement.lineno, statement.col_offset))


def _pin_command(file: File, program: Executable, command: Function | ast.expr) -> Rewrite:
    if isinstance(command, ast.expr) or not program.may_turn_eager:
        return Rewrite.of(pin_of(file).around(file, command))
    # Eager execution can be enabled after a switch, but not under a pin.
    switches = (call for call, s in file.modes.switches.items() if not s.turns_on)
    if command.decorator_list or command in map(file.module.function_of, switches):
        return Rewrite.of()
    first = command.body[is_docstring(command.body[0]) and len(command.body) > 1]
    return Rewrite(_switch_before(file, program, first))


def _switch_after_imports(file: File, program: Executable) -> Rewrite:
    module, body = file.module, file.module.tree.body
    work = (program.on_import or body[-1:])[0].lineno
    imports = {
        statement: [module.imported(n) for n in module.walk(statement) if isinstance(n, ast.alias)]
        for statement in body
        if statement.lineno < work and not isinstance(statement, Function | ast.ClassDef)
    }
    is_in_project = partial(file.project.locate, module.path)
    ranked = [
        *(s for s, names in imports.items() if "tensorflow" in names and hasattr(s, "names")),
        *(s for s, names in imports.items() if any(n.startswith("tensorflow") for n in names)),
        *(s for s, names in imports.items() if any(map(is_standalone, names))),
        *(s for s, names in imports.items() if any(map(is_in_project, names))),
    ]
    if not ranked:
        first = next(s for s in body if calls_at_once(module, s) or (s.end_lineno or 0) >= work)
        return Rewrite(_switch_before(file, program, first))
    position = body.index(ranked[0])
    # A notebook's cells are parted by comments, and the switch belongs in the import's cell.
    while not file.notebook and position + 1 < len(body) and hasattr(body[position + 1], "names"):
        position += 1
    lines = _switches(file, program, body[position], is_after=True)
    return Rewrite([insert_after(file.source, body[position], line) for line in lines])


def _switch_in_guard(file: File, program: Executable, guard: ast.If) -> Rewrite:
    edits = _switch_before(file, program, guard.body[0])
    if program.spawns:
        source = file.source
        lines = (["\n", source.indent_unit, *line] for line in _switches(file, program, guard))
        header = 'if __name__ == "__mp_main__":  # A worker of multiprocessing.'
        parts: list[Part] = [header, *(part for line in lines for part in line), "\n\n"]
        edits.append(insert(source.span(guard).start, *parts))
    return Rewrite(edits)


def _switch_before(file: File, program: Executable, statement: ast.stmt) -> list[Edit]:
    return [
        insert_before(file.source, statement, each) for each in _switches(file, program, statement)
    ]


def _switches(
    file: File, program: Executable, at: ast.stmt, *, is_after: bool = False
) -> list[list[Part]]:
    module = file.module
    lines: list[list[Part]] = [[Symbol("tensorflow", "compat.v1.disable_v2_behavior", at), "()"]]
    line = (at.end_lineno or 0) + 1 if is_after else at.lineno
    is_imported = any(
        alias.lineno < line and module.imported(alias).startswith("tensorflow")
        for alias in module.nodes(ast.alias)
        if module.function_of(alias) is None
    )
    if not is_imported and "tf" not in module.index.top.bindings:
        # Importing the file must not load TensorFlow any earlier than it did.
        lines = [["import tensorflow as tf"], ["tf.compat.v1.disable_v2_behavior()"]]
        if not file.modes.loading.requires_tensorflow:
            lines = [[helper("disable_v2_behavior"), "()"]]
    if program.has_features_on:
        lines.append([helper("enabled_features"), "()"])
    return [*lines, *_patches(file, at)]


def _patches(file: File, at: ast.AST) -> list[list[Part]]:
    """Their stack is never closed, so they last as the switch does."""
    missing = [patch for patch in patches(file) if not file.source.mentions(patch.name)]
    return [[patch, "(", Symbol("contextlib", "ExitStack", at), "())"] for patch in missing]
