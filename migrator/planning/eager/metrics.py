"""Reads streaming metrics, whose successors in Keras hold their state themselves."""

import ast

from msgspec import Struct

from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Origin, Program
from migrator.syntax.calls import bind
from migrator.syntax.statements import owns_lines

_DATA = ("values", "labels", "predictions")
_PAIR = "labels predictions"
_COUNTS = {
    "precision": "Precision",
    "recall": "Recall",
    "true_positives": "TruePositives",
    "true_negatives": "TrueNegatives",
    "false_positives": "FalsePositives",
    "false_negatives": "FalseNegatives",
}
# The successor, and the leading parameters. Keras has the same names for the settings.
_SUCCESSORS = {
    "mean": ("Mean", "values weights"),
    "accuracy": ("Accuracy", f"{_PAIR} weights"),
    "auc": ("AUC", f"{_PAIR} weights num_thresholds"),
    "mean_absolute_error": ("MeanAbsoluteError", f"{_PAIR} weights"),
    "mean_squared_error": ("MeanSquaredError", f"{_PAIR} weights"),
    "root_mean_squared_error": ("RootMeanSquaredError", f"{_PAIR} weights"),
    "mean_iou": ("MeanIoU", f"{_PAIR} num_classes weights"),
    "sensitivity_at_specificity": (
        "SensitivityAtSpecificity",
        f"{_PAIR} specificity weights num_thresholds",
    ),
    "specificity_at_sensitivity": (
        "SpecificityAtSensitivity",
        f"{_PAIR} sensitivity weights num_thresholds",
    ),
    **{old: (new, f"{_PAIR} weights") for old, new in _COUNTS.items()},
    **{
        f"{old}_at_thresholds": (new, f"{_PAIR} thresholds weights") for old, new in _COUNTS.items()
    },
}


class Metric(Struct, eq=False):
    """`name, update = tf.metrics.old(...)`."""

    call: ast.Call
    name: ast.Name
    update: ast.Name
    successor: str
    settings: dict[str, ast.expr]
    data: list[ast.expr]
    weights: ast.expr | None
    update_method: str  # The old update gave the new value, as a call does, unless this is set.
    lacks_an_axis: bool  # For a list of one threshold, Keras gives a scalar.


def read_metrics(program: Program) -> list[Metric]:
    found = []
    for call in program.values.calls:
        module, _, function = program.values.tensorflow_name(call).partition(".")
        if module == "metrics" and function in _SUCCESSORS:
            found.append(_read(program, call, function))
    return found


def _read(program: Program, call: ast.Call, function: str) -> Metric:
    successor, parameters = _SUCCESSORS[function]
    arguments = bind(call, [*parameters.split(), *["curve"] * (function == "auc")])
    statement = program.module.parent(call)
    match statement:
        case ast.Assign([ast.Tuple([ast.Name() as name, ast.Name() as update])]) if (
            arguments
            and name.id != update.id
            and owns_lines(program.module.source, statement)
            and program.module.function_of(call) is program.function
        ):
            pass
        case _:
            raise Refusal(Cause.METRIC, call)
    reads = program.uses.get(name, [])
    if any(program.binding_of(read) is None for read in reads):
        raise Refusal(Cause.METRIC, call)
    program.understood.add(call.func)
    program.opaque.add(name)
    program.targets[call] = update
    program.origins[call] = Origin.ASSIGN
    program.origins |= dict.fromkeys(reads, Origin.READ)
    weights = arguments.pop("weights", None)
    data = [arguments.pop(each) for each in _DATA if each in arguments]
    method = "update_state" if function == "mean_iou" else ""  # It gives the confusion matrix.
    thresholds = arguments.get("thresholds")
    is_single = len(getattr(thresholds and program.module.value_of(thresholds), "elts", ())) == 1
    return Metric(call, name, update, successor, arguments, data, weights, method, is_single)
