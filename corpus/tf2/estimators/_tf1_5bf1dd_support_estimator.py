# migrator: support module, format 1, checksum 181b1be6
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""


def _tf1_estimator(module=None):
    """A bridge to `tf.estimator`, or to one of its private modules.

    TensorFlow dropped Estimators in 2.16. This runs their last release, the
    tensorflow-estimator 2.15 package, which gets no more fixes. The first call
    switches `tf.keras` to tf-keras for the whole process and its children, and
    adds a few private names to TensorFlow. To get off the bridge, train the
    model with Keras or a `tf.GradientTape` loop.
    """
    path = f"python.estimator.{module}" if module else "_api.v1.estimator"
    loaded = _tf1_estimator.__dict__
    if path in loaded:
        return loaded[path]

    import importlib
    import importlib.util
    import os
    import sys
    import types

    import tensorflow as tf
    from tensorflow.python.util import tf_export

    def switch_keras():
        from tf_keras.api._v1 import keras as v1
        from tf_keras.api._v2 import keras as v2

        os.environ["TF_USE_LEGACY_KERAS"] = "1"
        # The variable comes too late for whatever has been looked up already.
        tf.keras = tf.compat.v2.keras = v2
        tf.compat.v1.keras = v1
        for root, keras in (("", v2), (".compat.v2", v2), (".compat.v1", v1)):
            path = f"tensorflow{root}.keras"  # For import statements.
            for name in [name for name in sys.modules if name.startswith(path + ".")]:
                del sys.modules[name]
            sys.modules[path] = keras
        tf.compat.v1.layers = v1.__internal__.legacy.layers
        tf.compat.v1.nn.rnn_cell = v1.__internal__.legacy.rnn_cell
        for name in ("initializers", "losses", "metrics", "optimizers"):
            setattr(tf, name, getattr(v2, name))
            setattr(tf.compat.v2, name, getattr(v2, name))

    def supply(path, **names):
        """Adds a module of which all but `names` fails once it is used."""

        def missing(name):
            def fail(*args, **kwargs):
                raise NotImplementedError(
                    f"Estimators need {path}.{name} for this, and TensorFlow has removed it"
                )

            if name.startswith("__"):
                raise AttributeError(name)
            return type(name, (), {"__init__": fail})

        full = "tensorflow.python." + path
        if full not in sys.modules and not importlib.util.find_spec(full):
            sys.modules[full] = types.ModuleType(full)
            vars(sys.modules[full]).update(names, __getattr__=missing)

    def configure_one_machine(config, tf_config):
        cluster, given = tf_config.get("cluster"), config._experimental_distribute
        if given or (cluster and "master" not in cluster and config._train_distribute):
            raise NotImplementedError(
                "TensorFlow has removed the coordinator that ran an Estimator's "
                "distribution strategy on several machines"
            )
        config._init_distributed_setting_from_environment_var(tf_config)
        config._maybe_overwrite_session_config_for_distributed_training()

    package = "tensorflow_estimator"
    if package not in sys.modules:
        if not importlib.util.find_spec(package):
            raise ImportError("Estimators need: pip install tensorflow-estimator==2.15.0 tf-keras")
        switch_keras()
        supply(
            "distribute.estimator_training",
            init_run_config=configure_one_machine,
            should_run_distribute_coordinator=lambda config: False,
        )
        for name in ("session_support", "tpu_embedding", "tpu_embedding_gradient"):
            supply("tpu." + name)
        api = vars(tf_export).setdefault("ESTIMATOR_API_NAME", "estimator")
        for table, end in ((tf_export.API_ATTRS, ""), (tf_export.API_ATTRS_V1, "_v1")):
            names = "_estimator_api_names" + end, "_estimator_api_constants" + end
            table.setdefault(api, tf_export._Attributes(*names))
    return loaded.setdefault(path, importlib.import_module(f"{package}.{path}"))
