"""What native TensorFlow 2 has not, by cause, with what to do about each."""

import re
from functools import cache
from typing import NamedTuple

from migrator.knowledge import store
from migrator.model.support import HELPER_PREFIX
from migrator.runtime import definitions


class Cause(NamedTuple):
    code: str
    pattern: str  # Of short names.
    advice: str
    needs_a_graph: bool = True


_LEGACY = f"{store.KERAS_V1}.__internal__.legacy."
# The first that fits counts.
CAUSES = (
    Cause(
        "estimator",
        r"estimator|tpu\.|feature_column|_tf1_estimator|tensorflow_estimator",
        "Train with Keras or a `tf.GradientTape` loop.",
    ),
    Cause(
        "session",
        r"(Interactive|train\.(Singular)?Monitored(Training)?)?Session|get_default_session|train\.Sup"
        r"|ConfigProto|GPUOptions|Run(Options|Metadata)|\w*(variables|tables)_initializer|initialize_"
        r"|train\.global_step|(get|delete)_session",
        "Make each kind of run a `tf.function`, as `--native` does.",
    ),
    Cause("placeholder", r"(sparse[._])?placeholder", "Pass the value as an argument instead."),
    Cause(
        "graph",
        r"(reset|get)_default_graph|disable_(v2|eager)|_tf1_(graph_mode|disable_v2|enabled_)|Graph"
        r"|losses\.get_|(add_to|get)_collection|\w*_variables$|colocate_with|graph_util|train\.\w*meta_graph",
        "Keep tensors and variables in objects of your own; graph mode goes with the last session.",
    ),
    Cause(
        "variable-scope",
        r"variable_scope|get_(local_)?variable|AUTO_REUSE|make_template|VariableScope",
        "Hold the variables in a `tf.Module`, and call that object again to reuse them.",
    ),
    Cause(
        "layers",
        r"layers\.|nn\.\w*rnn|slim\.|_tf1_\w*(Cell|Wrapper|rnn|Attention|Decoder|Helper|seq2seq)",
        "Make a Keras layer once, and call it.",
    ),
    Cause("keras", r"tf_keras|keras|_tf1_keras", "Move to Keras 3, with `import keras`.", False),
    Cause(
        "optimizer",
        r"train\.(\w*Optimizer|\w*_decay|piecewise|\w*global_step)",
        "Use a Keras optimizer with a `tf.GradientTape`, and hold it to the old numbers "
        "with verify.",
        False,
    ),
    Cause(
        "saver",
        r"train\.(Saver|NewCheckpoint|init_from)|saved_model",
        "Use `tf.train.Checkpoint` or `tf.saved_model.save`; `migrator checkpoint` "
        "converts weights.",
    ),
    Cause("summary", r"summary\.|Summary", "Write with `tf.summary`, under a writer."),
    Cause(
        "input",
        r"train\.(\w*batch|\w*producer|\w*[qQ]ueue_?[rR]unner)|\w*Reader|data\.\w*[iI]terator",
        "Read with `tf.data`, and iterate over the dataset.",
    ),
    Cause("metric", r"metrics\.", "Use a Keras metric."),
    Cause("platform", r"(app|flags|logging)\b", "Import it from absl.", False),
    Cause("private", r"(python|core)\.", "Use the public name, or do without.", False),
    Cause("old-name", r"", "Use its TensorFlow 2 form, and check the result with verify.", False),
)


def short_name(dotted: str) -> str:
    """As TensorFlow 1 had it, without `tensorflow.`. Empty for a name of native code."""
    last = dotted.rpartition(".")[2]
    helper = next(
        (
            part
            for part in dotted.split(".")
            if part.startswith(HELPER_PREFIX) and "support" not in part
        ),
        "",
    )
    if helper:
        return dotted[dotted.rindex(helper) :] if not is_native_helper(helper) else ""
    if dotted.startswith(_LEGACY):
        return dotted.removeprefix(_LEGACY).replace("rnn_cell", "nn.rnn_cell", 1)
    if dotted.startswith((store.COMPAT, "tensorflow.python.", "tensorflow.core.")):
        short = dotted.removeprefix(store.COMPAT).removeprefix(store.ROOT)
        return _public(short) if short.startswith("python.") else short
    if dotted.startswith("tf_slim"):
        return f"slim.{last}"
    return dotted if dotted.startswith(("tf_keras", "tensorflow_estimator")) else ""


def _public(private: str) -> str:
    chief = store.chief(private)
    return chief if chief in store.v1() and store.twin(chief) is None else private


@cache
def is_native_helper(name: str) -> bool:
    """Whether it is written in TensorFlow 2 alone, as is all that it uses."""
    short = name.removeprefix(HELPER_PREFIX)
    if short not in definitions.files():
        return True
    found = definitions.definition(short)
    text = " ".join([found.code, *found.modules.values()])
    is_old = re.search(r"compat\.v1|tf_keras|tensorflow\.python|tf_slim|_estimator", text)
    return not is_old and all(
        is_native_helper(each)
        for each in found.others
        if each != short and short not in definitions.definition(each).others
    )


@cache
def cause_of(short: str) -> Cause:
    return next(cause for cause in CAUSES if re.match(cause.pattern, short))
