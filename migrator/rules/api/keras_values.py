"""What tf-keras has under its old name, and that gives other results."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module, is_within
from migrator.analysis.versions.standalone import keras_references, keras_version
from migrator.knowledge.standalone import USUAL, chief_name, is_standalone
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import Symbol, replace

_KERAS = re.compile(r"tensorflow\.(?:compat\.v1\.|python\.|contrib\.)?keras\.(\w+\.\w+)")
_KERAS_ROOT = re.compile(r"tensorflow\.(?:compat\.v1\.|python\.|contrib\.)?keras\b")
_OPTIMIZERS = {
    "adagrad": "Adagrad(initial_accumulator_value=0.0)",
    **{
        name.lower(): f"{name}()"
        for name in ("Adadelta", "Adam", "Adamax", "Ftrl", "Nadam", "RMSprop", "SGD")
    },
}
# The helper for each name, and the arguments without which nothing has changed, by position.
_CHANGED: dict[str, tuple[str, dict[str, int]]] = {
    "callbacks.EarlyStopping": ("early_stopping", {"baseline": 5, "restore_best_weights": 6}),
    "losses.CosineSimilarity": ("cosine_similarity", {}),
    "losses.Huber": ("huber", {"reduction": 1}),
    **{
        name: ("cosine_proximity", {})
        for name in (
            *("losses.cosine", "losses.cosine_proximity", "losses.cosine_similarity"),
            *("metrics.cosine", "metrics.cosine_proximity"),
        )
    },
}


class KerasValues(Rule):
    name = "keras-values"
    summary = "Keeps the cosine losses, Huber, EarlyStopping and optimizers given by name."
    why_safe = (
        "Each helper derives from what tf-keras has, and undoes the one change since 1.15. Huber "
        "and EarlyStopping are replaced only if they are given an argument that shows the change."
    )
    order = 10
    before = """\
import tensorflow as tf

loss = tf.keras.losses.CosineSimilarity()
"""
    after = f"""\
import tf_keras


{example_of("cosine_similarity")}

loss = _tf1_cosine_similarity()
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        references = [*module.tensorflow_references, *keras_references(module)]
        for reference in [] if file.modes.is_tensorflow_2 else references:
            if (name := _short_name(file, reference.dotted)) in _CHANGED:
                own, arguments = _CHANGED[name]
                call = module.call_of(reference.node)
                if not arguments or (call and _shows_change(module, call, own, arguments)):
                    edit = replace(file.source, reference.node, helper(own))
                    yield Rewrite.of(edit, requires=["tf-keras"])
        yield from _optimizers_by_name(file)


def _short_name(file: File, dotted: str) -> str:
    """Of something that did what it did in the tf.keras of 1.15; else empty."""
    if not is_standalone(dotted):
        return match[1] if (match := _KERAS.fullmatch(dotted)) else ""
    name = chief_name(dotted)
    if name.startswith("metrics.cosine") and (keras_version(file.project) or USUAL) >= (2, 3):
        return "metrics.cosine_proximity"
    return name if name in ("callbacks.EarlyStopping", "losses.Huber") else ""


def _optimizers_by_name(file: File) -> Iterator[Rewrite]:
    """Outside a graph, such a name now means a rewritten optimizer with other checkpoint keys."""
    module = file.module
    calls = [call for call, method in module.method_calls("compile") if not module.resolve(method)]
    names = [each.dotted for each in module.references] if calls else []
    if not any(map(_KERAS_ROOT.match, names)) or any(is_within(name, "keras") for name in names):
        return
    for call in calls:
        for given in call.args[:1] + [w.value for w in call.keywords if w.arg == "optimizer"]:
            match given:
                case ast.Constant(str(text)) if text.lower() in _OPTIMIZERS:
                    kind, _, arguments = _OPTIMIZERS[text.lower()].partition("(")
                    maker = Symbol("tf_keras", f"optimizers.legacy.{kind}", given)
                    edit = replace(file.source, given, maker, f"({arguments}")
                    yield Rewrite.of(edit, requires=["tf-keras"])


def _shows_change(module: Module, call: ast.Call, own: str, arguments: dict[str, int]) -> bool:
    is_affected = _may_be_weighted if own == "huber" else _may_turn_round
    return _may_be_given(call, arguments) or is_affected(module, call)


def _may_be_weighted(module: Module, loss: ast.Call) -> bool:
    """Weights met the loss of each element, and now meet the mean of the last axis."""
    calls = (call for call in module.nodes(ast.Call) if len(call.args) == 3)
    is_called_so = any(module.value_of(call.func) is loss for call in calls)
    return is_called_so or module.source.mentions("sample_weight")


def _may_turn_round(module: Module, stopping: ast.Call) -> bool:
    """Without a mode the metric's name says whether more is better, and now in another way."""
    given = {word.arg: word.value for word in stopping.keywords}
    given |= zip(
        ("monitor", "min_delta", "patience", "verbose", "mode"), stopping.args, strict=False
    )
    monitor, mode = (
        getattr(module.value_of(given[name]), "value", None) if name in given else default
        for name, default in (("monitor", "val_loss"), ("mode", "auto"))
    )
    if mode in ("min", "max"):
        return False
    if not isinstance(monitor, str):
        return True
    return ("acc" in monitor) != monitor.endswith(("acc", "accuracy", "auc"))


def _may_be_given(call: ast.Call, arguments: dict[str, int]) -> bool:
    return len(call.args) > min(arguments.values()) or any(
        word.arg in (*arguments, None) and ast.unparse(word.value) not in ("None", "False")
        for word in call.keywords
    )
