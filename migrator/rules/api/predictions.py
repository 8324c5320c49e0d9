"""`predict_classes` and `predict_proba`, which a `Sequential` has lost."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.references import makers_of
from migrator.analysis.versions.survey import survey
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import replace

_OTHER_MODELS = ("sklearn.", "xgboost.", "lightgbm.", "catboost.")


class Predictions(Rule):
    name = "predictions"
    summary = "Keeps predict_classes and predict_proba of a Keras Sequential."
    why_safe = "An object that still has the method, as those of scikit-learn do, keeps its own."
    before = """\
import tensorflow as tf


def scores(model: tf.keras.Sequential, rows):
    return model.predict_proba(rows)
"""
    after = f"""\
import tensorflow as tf


{example_of("predict_proba")}

def scores(model: tf.keras.Sequential, rows):
    return _tf1_predict_proba(model)(rows)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        found = module.attributes("predict_classes", "predict_proba")
        if not found or file.modes.is_tensorflow_2:
            return
        has_models = source.mentions("keras") or file.project.overall(_has_old_keras)
        for node in found if has_models else ():
            if isinstance(node.ctx, ast.Load) and _may_be_sequential(module, node):
                named, model = helper(node.attr), source.span(node.value)
                yield Rewrite.of(replace(source, node, named, "(", model, ")"))


def _has_old_keras(project: Project) -> bool:
    found = survey(project, as_before=True)
    return found.old > found.new and project.mentions_anywhere("keras")


def _may_be_sequential(module: Module, method: ast.Attribute) -> bool:
    if getattr(method.value, "id", "") == "self":  # Which has it from its own class, if at all.
        classes = (each for each in module.ancestors(method) if isinstance(each, ast.ClassDef))
        return any("Sequential" in ast.unparse(base) for each in classes for base in each.bases)
    return not all(name.startswith(_OTHER_MODELS) for name in makers_of(module, method.value))
