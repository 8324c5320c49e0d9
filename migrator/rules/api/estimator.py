"""`tf.estimator`, and its spellings under `contrib` and in private modules."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import is_within
from migrator.knowledge import homes
from migrator.knowledge.effects import public_name
from migrator.knowledge.overrides.estimator import BRIDGE, MOST_POSITIONALS, NEED_HOOKS
from migrator.model.results import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.base import File, Rewrite
from migrator.rules.helpers import helper
from migrator.source.edits import Helper
from migrator.source.statements import insert_before

_PACKAGE = "tensorflow_estimator"


class Estimator(RenamingRule):
    name = "estimator"
    summary = "Runs Estimators through a bridge to the tensorflow-estimator package."
    why_safe = (
        "That package is the same code in its last release. Its first use switches tf.keras to "
        "tf-keras for the whole process. Hooks, export outputs and ModeKeys need no bridge: "
        "TensorFlow still has them under other names."
    )
    before = """\
import tensorflow as tf

hooks = [tf.estimator.StopAtStepHook(100)]
"""
    after = """\
import tensorflow as tf

hooks = [tf.compat.v1.train.StopAtStepHook(100)]
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        yield from super().apply(file)
        for reference in file.module.tensorflow_references:
            most = MOST_POSITIONALS.get(public_name(reference.dotted) or "")
            if most and (call := file.module.call_of(reference.node)) and len(call.args) > most:
                name = reference.dotted.replace("tensorflow", "tf", 1)
                advice = f"pass all but the first {most} arguments by keyword"
                yield self.finding(call, f"{name} has gained a parameter: {advice}")
        if file.source.mentions(_PACKAGE):  # It can be imported only once the bridge is up.
            yield from _before_imports(file, _PACKAGE, helper(BRIDGE), "", homes.packages(BRIDGE))
        for library in NEED_HOOKS:
            if file.source.mentions(library.partition(".")[0]):
                loader = helper("lib_load_with_hooks")
                yield from _before_imports(file, library, loader, f'"{library}"')


def _before_imports(
    file: File, package: str, function: Helper, arguments: str, requires: tuple[str, ...] = ()
) -> Iterator[Rewrite]:
    """Calls `function` before the first import of `package` in each block."""
    module, call = file.module, f"{function.name}({arguments})"
    served: set[ast.AST] = set()
    aliases = [a for a in module.nodes(ast.alias) if is_within(module.imported_path(a), package)]
    if not aliases or file.project.locate(module.path, package):
        return
    for alias in aliases:
        statement = module.flow.statement_of(alias)
        block = module.flow.block_of(statement)
        if block[0] in served or any(
            isinstance(earlier, ast.Expr) and module.source.code(earlier) == call
            for earlier in block[: block.index(statement)]
        ):
            continue
        served.add(block[0])
        edit = insert_before(file.source, statement, [function, f"({arguments})"])
        yield Rewrite.of(edit, requires=requires)
