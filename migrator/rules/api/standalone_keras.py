"""The `keras` package of 2.0 to 2.3, whose name now belongs to Keras 3."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.versions.standalone import keras_imports, keras_references, keras_version
from migrator.knowledge.overrides.standalone import LOST_ATTRIBUTES
from migrator.knowledge.standalone import chief_name, is_listed_module, standalone_advice
from migrator.model.results import Finding
from migrator.rules.api.renaming import RenamingRule
from migrator.rules.base import File, Rewrite
from migrator.rules.sessions.graph_helpers import reaches_standalone_keras, reaches_tf_keras
from migrator.source.edits import Symbol, replace

_ADD_ON = re.compile(r"keras_(?!preprocessing\b)\w+")
_PATH = re.compile(r"keras(\.\w+)*")
_TAKES_A_PATH = ("patch", "import_module", "importorskip", "__import__", "setattr")
_GATED = re.compile(r"layers\.(LSTM|GRU)(Cell)?")
_WEIGHTS = ("sample_weight", "class_weight", "sample_weight_mode", "mask_zero")
_UNKNOWN_RELEASE = (
    "this gives other numbers on Keras 2.2 than on later releases, and nothing shows which the "
    "project is for. It now has those of 2.2.4. To say otherwise, pin keras in requirements.txt "
    "and migrate the original again"
)
_EARLY_RELEASE = (
    "this now trains as on Keras 2.2.4. Earlier releases had other details in the epsilon of "
    "optimizers, in normal initializers and in BatchNormalization: check the run with verify"
)
_BOTH = (
    "this runs both standalone Keras and tf.keras, which become one package, and one of them "
    "takes on the other's names, seeds and losses: check the results with verify"
)


class StandaloneKeras(RenamingRule):
    name = "standalone-keras"
    summary = "Moves standalone Keras 2.0 to 2.3 to the tf-keras package."
    why_safe = (
        "tf-keras goes back to the same code, and still has its graph mode and its optimizers. "
        "Graph mode, in a test or a script, brings back the numbers that have changed since."
    )
    before = """\
from keras.engine.topology import Layer
from keras.optimizers import SGD


def optimizer_for(layer):
    return SGD(lr=0.1) if isinstance(layer, Layer) else None
"""
    after = """\
from tf_keras.layers import Layer
from tf_keras.src.optimizers.optimizer_v1 import SGD


def optimizer_for(layer):
    return SGD(lr=0.1) if isinstance(layer, Layer) else None
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        yield from super().apply(file)
        if file.modes.is_tensorflow_2:
            return
        module = file.module
        if file.source.mentions("keras"):
            yield from self._add_ons(file)
        if not (file.modes.uses_tensorflow and reaches_standalone_keras(file)):
            return
        for node in module.attributes("_keras_shape"):
            if isinstance(node.ctx, ast.Load):
                function = Symbol("tf_keras", "backend.int_shape", node)
                edit = replace(file.source, node, function, "(", file.source.span(node.value), ")")
                yield Rewrite.of(edit, requires=["tf-keras"])
        yield from self._lost_features(module)
        yield from self._depends_on_release(file)
        suite = file.modes.suite
        is_entry = suite.tests if suite.is_for_testing else not file.modes.is_imported
        if is_entry and reaches_tf_keras(file):
            first = [*keras_imports(module), *module.nodes(ast.alias), module.tree][0]
            yield self.finding(first, _BOTH, "beside-tf-keras")

    def _add_ons(self, file: File) -> Iterator[Finding]:
        module = file.module
        for alias in module.nodes(ast.alias):
            package = module.imported(alias).partition(".")[0]
            is_for_keras = _ADD_ON.fullmatch(package) or (
                package != "tensorflow" and alias.name == f"{package}.keras"
            )
            if is_for_keras and not file.project.locate(module.path, package):
                advice = (
                    "copy it into the project and migrate it too, or use a release for tf-keras"
                )
                message = f"{package} may import keras, which is now Keras 3: {advice}"
                yield self.finding(module.flow.statement_of(alias), message, "add-on")
        calls = (call for name in _TAKES_A_PATH for call in module.calls_by_name.get(name, ()))
        for call in calls if not file.project.has_module("keras") else ():
            match call.args:
                case [ast.Constant(str(path)), *_] if _PATH.fullmatch(path):
                    advice = "write the name that the migrated code has for it in tf_keras"
                    yield self.finding(call, f'"{path}" now leads to Keras 3: {advice}', "path")

    def _lost_features(self, module: Module) -> Iterator[Finding]:
        for node in module.attributes(*LOST_ATTRIBUTES):
            if isinstance(node.ctx, ast.Load) or node.attr == "_per_input_losses":
                message = f".{node.attr} is not in tf-keras: {LOST_ATTRIBUTES[node.attr]}"
                yield self.finding(node, message)
        for reference in keras_references(module):
            name, user = chief_name(reference.dotted), module.parent(reference.node)
            if module.call_of(reference.node) and is_listed_module(reference.dotted):
                message = f"{reference.dotted}() is not in tf-keras"
                yield self.finding(
                    reference.node, f"{message}: {standalone_advice(reference.dotted)}"
                )
            elif isinstance(user, ast.ClassDef) and name == "callbacks.Callback":
                yield from self._validation_data(module, user)
            elif isinstance(user, ast.ClassDef) and name == "layers.Layer" and _is_metric(user):
                advice = "derive it from tf_keras.metrics.Metric"
                yield self.finding(
                    user, f"a layer no longer serves as a metric: {advice}", "metric"
                )

    def _validation_data(self, module: Module, callback: ast.ClassDef) -> Iterator[Finding]:
        uses = [n for n in module.attributes("validation_data") if callback in module.ancestors(n)]
        if uses and all(isinstance(node.ctx, ast.Load) for node in uses):
            message = (
                "fit no longer gives callbacks its validation_data: pass it to the constructor"
            )
            yield self.finding(uses[0], message, "validation-data")

    def _depends_on_release(self, file: File) -> Iterator[Finding]:
        module, version = file.module, keras_version(file.project)
        if version is None:
            nodes = [*_default_gates(module), *_weighted(module)]
            if nodes:
                yield self.finding(min(nodes, key=lambda n: n.lineno), _UNKNOWN_RELEASE, "release")
        elif version < (2, 2):
            for call, method in module.method_calls("compile"):
                if not module.resolve(method):
                    yield self.finding(call, _EARLY_RELEASE, "release")
                    return


def _is_metric(layer: ast.ClassDef) -> bool:
    methods = (each for each in layer.body if isinstance(each, ast.FunctionDef))
    return any(m.name == "__call__" and "y_true" in [a.arg for a in m.args.args] for m in methods)


def _default_gates(module: Module) -> Iterator[ast.expr]:
    for reference in keras_references(module):
        call = module.call_of(reference.node)
        words = [word.arg for word in call.keywords] if call else []
        if _GATED.fullmatch(chief_name(reference.dotted)) and "recurrent_activation" not in words:
            yield reference.node


def _weighted(module: Module) -> Iterator[ast.expr]:
    """scikit-learn takes two of these too, in calls that start at one of its names."""
    for call in module.nodes(ast.Call):
        is_other = not (module.resolve(call.func) or "keras").startswith("keras")
        if not is_other and any(word.arg in _WEIGHTS for word in call.keywords):
            yield call
    references = keras_references(module)
    yield from (each.node for each in references if chief_name(each.dotted) == "layers.Masking")
