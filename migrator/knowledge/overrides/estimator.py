"""The names that the tensorflow-estimator package carries on, and how the bridge reaches them."""

from migrator.knowledge import store

BRIDGE = "_estimator"
EXTRAS = "_estimator_extras"
PACKAGE = "tensorflow-estimator"
RELEASE = "2.15.0"  # Its last.
NOTICE = (
    f"Estimators run through a bridge: TensorFlow has dropped them, so the code calls "
    f"{PACKAGE} {RELEASE}, which gets no more fixes. The first use switches tf.keras to tf-keras "
    "for the whole process and its children, and adds a few private names to TensorFlow. To get "
    "off the bridge, train each model with Keras or a tf.GradientTape loop, until no call of "
    "_tf1_estimator() is left."
)
# The package has put a new parameter after this many, so later ones need their keywords.
MOST_POSITIONALS = {"estimator.DNNLinearCombinedEstimator": 11}
# Libraries whose last release reads `tf.estimator.SessionRunHook` when it is imported.
NEED_HOOKS = ("gin.tf",)

_TPU_MODULES = ("error_handling", "tpu_config", "tpu_context", "tpu_estimator", "util")
# What the package has dropped since 1.15, by the start of its name.
_LOST = (
    "estimator.BoostedTrees",
    "estimator.tpu.experimental",
    "python.estimator.canned.boosted_trees",
    "python.estimator.estimator._get_saved_model_ckpt",
    "python.estimator.estimator_lib.BoostedTrees",
    "python.tpu.tpu_estimator.EmbeddingConfigSpec",
    "python.tpu.util._ITERATIONS_PER_LOOP_VALUE_REGEX",
)
_EXPERIMENTAL = """
    InMemoryEvaluatorHook call_logit_fn make_early_stopping_hook make_stop_at_checkpoint_step_hook
    stop_if_higher_hook stop_if_lower_hook stop_if_no_decrease_hook stop_if_no_increase_hook
"""
_EXTRAS = """
    binary_classification_head clip_gradients_by_norm logistic_regression_head multi_class_head
    poisson_regression_head regression_head
"""
_CONTRIB = {
    **{name: f"{BRIDGE}().experimental.{name}" for name in _EXPERIMENTAL.split()},
    **{name: f"{EXTRAS}.{name}" for name in _EXTRAS.split()},
    "SavedModelEstimator": f'{BRIDGE}("canned.saved_model_estimator").SavedModelEstimator',
    "add_metrics": f"{BRIDGE}().add_metrics",
    "read_eval_metrics": f'{BRIDGE}("early_stopping").read_eval_metrics',
}
_MODEL_TO_ESTIMATOR = "keras.estimator.model_to_estimator"


def bridged(short: str) -> tuple[str, bool] | None:
    """What reaches a name of 1.15 through the bridge, and whether that is a module.

    None also for the names that TensorFlow itself still has somewhere, such as the hooks.
    """
    if short == _MODEL_TO_ESTIMATOR:
        return f"{EXTRAS}.model_to_estimator", False
    if ("estimator" not in short and "tpu" not in short) or short.startswith(_LOST):
        return None
    parent, _, last = short.rpartition(".")
    if short.partition(".")[0] == "estimator":
        if short not in store.v1() or short in store.moves("estimator"):
            return None
        return f"{BRIDGE}(){short.removeprefix('estimator')}", store.v1()[short] == store.MODULE
    if parent == "contrib.estimator" or parent.startswith("contrib.estimator.python.estimator."):
        return (_CONTRIB[last], False) if last in _CONTRIB else None
    if module := _private_module(short):
        return module, True
    moves = store.moves("contrib" if short.startswith("contrib.") else "private")
    if (module := _private_module(parent)) and not moves.get(short):
        return f"{module}.{last}", False
    return None


def _private_module(short: str) -> str | None:
    parent, _, last = short.rpartition(".")
    if parent in ("python.tpu", "contrib.tpu.python.tpu") and last in _TPU_MODULES:
        return f'{BRIDGE}("tpu.{last}")'
    if short.startswith("python.estimator.") and short in store.modules():
        path = short.removeprefix("python.estimator.")
        return f'{BRIDGE}("{"keras_lib" if path == "keras" else path}")'
    return None
