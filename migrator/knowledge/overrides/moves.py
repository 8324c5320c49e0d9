"""Successors that go by another name, so that the generator cannot find them.

A target that is itself a name of 1.15 stands for whatever becomes of that name. None overrules
a generated successor that does not do the same.
"""

from migrator.knowledge.overrides.contrib import STAND_INS
from migrator.knowledge.signature import parse_signature
from migrator.knowledge.successor import Successor

_PYTHON = "tensorflow.python."
_LOOKUP = _PYTHON + "ops.lookup_ops."
_NETS = ("alexnet", "inception", "overfeat", "resnet_utils", "resnet_v1", "resnet_v2", "vgg")

MOVES: dict[str, str | None] = {
    "config.experimental_list_devices": None,
    "data.Dataset.from_sparse_tensor_slices": (
        "tensorflow.compat.v1.data.Dataset.from_sparse_tensor_slices"
    ),
    "estimator.ModeKeys": "_ModeKeys",
    "examples": None,
    "keras.__version__": "tf_keras.__version__",
    "keras.mixed_precision.experimental.global_policy": "tf_keras.mixed_precision.global_policy",
    "keras.mixed_precision.experimental.set_policy": "tf_keras.mixed_precision.set_global_policy",
    "test.is_built_with_cuda": "_is_built_with_cuda",
    "tools.graph_transforms": None,
    "tools.graph_transforms.TransformGraph": "_TransformGraph",
    # Private modules.
    "python.data.ops.dataset_ops.Dataset.from_sparse_tensor_slices": (
        _PYTHON + "data.ops.dataset_ops.DatasetV1.from_sparse_tensor_slices"
    ),
    "python.eager.function.defun": "tensorflow.function",
    "python.eager.tape.should_record": _PYTHON + "eager.record.should_record_backprop",
    "python.framework.op_def_registry.get_registered_ops": "_registered_ops",
    "python.framework.tensor_shape.matrix": "_matrix_shape",
    "python.framework.tensor_shape.scalar": "_scalar_shape",
    "python.framework.tensor_shape.vector": "_vector_shape",
    "python.keras.engine.network.Network": "tf_keras.Model",
    "python.keras.utils.losses_utils.ReductionV2": "tf_keras.losses.Reduction",
    "python.ops.gen_math_ops.compare_and_bitpack": "_compare_and_bitpack",
    "python.ops.math_ops.bincount": "tensorflow.compat.v2.math.bincount",
    "python.ops.rnn_cell_impl.LayerRNNCell": "tf_keras.src.layers.rnn.legacy_cells.LayerRNNCell",
    # `tf_logging` has these names too, but writes no events.
    "python.training.tensorboard_logging": None,
    **{
        f"python.training.tensorboard_logging.{name}": None
        for name in ("debug", "error", "fatal", "get_verbosity", "info", "log", "warn")
    },
    "python.training.tracking": _PYTHON + "trackable",
    "python.util.nest.is_sequence": "tensorflow.nest.is_nested",
    "python.data.util.nest.is_sequence": _PYTHON + "data.util.nest.is_nested",
    # Contrib.
    "contrib.data.AUTOTUNE": "tensorflow.data.AUTOTUNE",
    "contrib.data.batch_and_drop_remainder": "_batch_and_drop_remainder",
    "contrib.data.padded_batch_and_drop_remainder": "_padded_batch_and_drop_remainder",
    "contrib.data.sliding_window_batch": "_sliding_window_batch",
    "contrib.data.Dataset": "tensorflow.data.Dataset",
    "contrib.data.Iterator": "tensorflow.data.Iterator",
    "contrib.data.TFRecordDataset": "tensorflow.data.TFRecordDataset",
    "contrib.data.TextLineDataset": "tensorflow.data.TextLineDataset",
    "contrib.eager.Iterator": "_eager_iterator",
    "contrib.eager.Variable": _PYTHON + "ops.resource_variable_ops.ResourceVariable",
    "contrib.framework.CriticalSection": "tensorflow.CriticalSection",
    **{
        f"contrib.framework.{name}_global_step": f"tensorflow.train.{name}_global_step"
        for name in ("assert", "create", "get", "get_or_create")
    },
    "contrib.framework.get_name_scope": "_get_name_scope",
    "contrib.framework.init_from_checkpoint": "tensorflow.train.init_from_checkpoint",
    "contrib.framework.list_variables": "tensorflow.train.list_variables",
    "contrib.framework.load_checkpoint": "tensorflow.train.load_checkpoint",
    "contrib.framework.load_variable": "tensorflow.train.load_variable",
    "contrib.framework.reduce_sum_n": "_reduce_sum_n",
    "contrib.keras": "tensorflow.keras",
    "contrib.layers.embed_sequence": "_embed_sequence",
    "contrib.layers.safe_embedding_lookup_sparse": "tensorflow.nn.safe_embedding_lookup_sparse",
    "contrib.learn.ModeKeys": "_ModeKeys",
    "contrib.learn.datasets.mnist.read_data_sets": "_read_data_sets",
    "contrib.learn.python.learn.datasets.mnist.read_data_sets": "_read_data_sets",
    "examples.tutorials.mnist.input_data": "_input_data",
    "contrib.legacy_seq2seq.sequence_loss": "_legacy_sequence_loss",
    "contrib.legacy_seq2seq.python.ops.seq2seq._extract_argmax_and_embed": (
        "_extract_argmax_and_embed"
    ),
    "contrib.lookup.index_to_string_table_from_tensor": (
        _LOOKUP + "index_to_string_table_from_tensor"
    ),
    "contrib.lookup.index_table_from_tensor": _LOOKUP + "index_table_from_tensor",
    "contrib.rnn": "tensorflow.nn.rnn_cell",
    "contrib.rnn.LayerRNNCell": "tf_keras.src.layers.rnn.legacy_cells.LayerRNNCell",
    "contrib.rnn.python.ops.core_rnn_cell._Linear": "_Linear",
    "contrib.rnn.python.ops.core_rnn_cell._linear": "_linear",
    "contrib.seq2seq.python.ops.decoder._transpose_batch_time": (
        _PYTHON + "ops.rnn._transpose_batch_time"
    ),
    "contrib.slim.nets": "tf_slim.nets",
    "contrib.slim.python.slim.nets": "tf_slim.nets",
    **{f"contrib.slim.nets.{net}": f"tf_slim.nets.{net}" for net in _NETS},
    "contrib.tensorboard.plugins.projector": "tensorboard.plugins.projector",
    "contrib.tpu": "tensorflow.tpu",
    "contrib.training.HParams": "_HParams",
    **STAND_INS,
}

# Old names whose arguments differ from their successor's in a way that names do not show.
RENAMED_ARGUMENTS: dict[str, dict[str, str]] = {
    "OptionalSpec": {"value_structure": "element_spec"},
    "config.experimental.set_virtual_device_configuration": {"virtual_devices": "logical_devices"},
    "data.experimental.OptionalStructure": {"value_structure": "element_spec"},
    "random.experimental.create_rng_state": {"algorithm": "alg"},
    "keras.preprocessing.text.one_hot": {"text": "input_text"},
    "keras.preprocessing.text.text_to_word_sequence": {"text": "input_text"},
    "keras.regularizers.l1": {"l": "l1"},
    "keras.regularizers.l2": {"l": "l2"},
    "keras.utils.GeneratorEnqueuer": {"sequence": "generator"},
    "keras.utils.serialize_keras_object": {"instance": "obj"},
    "contrib.framework.init_from_checkpoint": {"checkpoint_dir": "ckpt_dir_or_file"},
    "contrib.framework.load_checkpoint": {"filepattern": "ckpt_dir_or_file"},
    "contrib.framework.list_variables": {"checkpoint_dir": "ckpt_dir_or_file"},
    "contrib.framework.load_variable": {"checkpoint_dir": "ckpt_dir_or_file"},
    "contrib.lookup.index_table_from_tensor": {"mapping": "vocabulary_list"},
    "contrib.lookup.index_to_string_table_from_tensor": {"mapping": "vocabulary_list"},
}
DROPPED_ARGUMENTS: dict[str, frozenset[str]] = {
    "python.framework.test_util.run_in_graph_and_eager_modes": frozenset({"reset_test"}),
}

# Names that need a call of another shape, with their old signature. The last two also cover
# spellings that came after 1.15 and left again, which neither version lists.
RESHAPED: dict[str, tuple[str, Successor]] = {
    "keras.mixed_precision.experimental.Policy": (
        "(name, loss_scale='auto')",
        Successor("tf_keras.mixed_precision.Policy", parse_signature("(name)")),
    ),
    "contrib.distribute.MirroredStrategy": (
        "(devices=None, num_gpus=None, num_gpus_per_worker=None, cross_device_ops=None,"
        " auto_shard_dataset=False, cross_tower_ops=None)",
        Successor(
            "tensorflow.compat.v1.distribute.MirroredStrategy",
            parse_signature("(devices=None, cross_device_ops=None)"),
            renamed={"cross_tower_ops": "cross_device_ops"},
        ),
    ),
    "contrib.lookup.HashTable": (
        "(initializer, default_value, shared_name=None, name=None)",
        Successor(
            _LOOKUP + "HashTable",
            parse_signature("(initializer, default_value, name=None)"),
            dropped=frozenset({"shared_name"}),
        ),
    ),
    "contrib.lookup.string_to_index_table_from_file": (
        "(vocabulary_file=None, num_oov_buckets=0, vocab_size=None, default_value=-1,"
        " hasher_spec=?, name=None)",
        Successor(
            _LOOKUP + "index_table_from_file",
            parse_signature(
                "(vocabulary_file=None, num_oov_buckets=0, vocab_size=None, default_value=-1,"
                " hasher_spec=?, *, name=None)"
            ),
        ),
    ),
    "contrib.lookup.string_to_index_table_from_tensor": (
        "(mapping, num_oov_buckets=0, default_value=-1, hasher_spec=?, name=None)",
        Successor(
            _LOOKUP + "index_table_from_tensor",
            parse_signature(
                "(vocabulary_list, num_oov_buckets=0, default_value=-1, hasher_spec=?, *,"
                " name=None)"
            ),
            renamed={"mapping": "vocabulary_list"},
        ),
    ),
    "contrib.rnn.GRUBlockCellV2": (
        "(num_units=None, cell_size=None, reuse=None, name='gru_cell')",
        Successor(
            "tf_keras.api._v1.keras.__internal__.legacy.rnn_cell.GRUCell",
            parse_signature("(num_units, *, reuse=None, name=None)"),
            renamed={"cell_size": "num_units"},
        ),
    ),
    "python.framework.tensor_shape.scalar": (
        "()",
        Successor(
            _PYTHON + "framework.tensor_shape.TensorShape",
            parse_signature("(dims)"),
            added={"dims": "[]"},
            calls_only=True,
        ),
    ),
    "python.data.experimental.ops.distribute._RebatchDataset": (
        "(input_dataset, num_replicas=None, use_fallback=True, *, num_workers=None)",
        Successor(
            _PYTHON + "data.experimental.ops.distribute._LegacyRebatchDataset",
            parse_signature("(input_dataset, num_replicas)"),
            renamed={"num_workers": "num_replicas"},
            dropped=frozenset({"use_fallback"}),
        ),
    ),
    "keras.layers.experimental.SyncBatchNormalization": (
        "(axis=-1, momentum=0.99, epsilon=0.001, center=True, scale=True, **kwargs)",
        Successor(
            "tf_keras.layers.BatchNormalization",
            parse_signature(
                "(axis=-1, momentum=0.99, epsilon=0.001, center=True, scale=True, **kwargs)"
            ),
            added={"synchronized": "True"},
            calls_only=True,
        ),
    ),
}

# Namespaces that came after 1.15 and left again: whatever is under the first is under the second.
PREVIEW_NAMESPACES = {
    "keras.layers.experimental.preprocessing": "tf_keras.layers",
    "keras.layers.experimental": "tf_keras.layers",
}

# Their parameters changed only in whether they are applied with parentheses; a rule sees to that.
TEST_DECORATORS = frozenset(
    "python.framework.test_util." + name
    for name in (
        "assert_no_new_pyobjects_executing_eagerly",
        "build_as_function_and_v1_graph",
        "deprecated_graph_mode_only",
        "run_cuda_only",
        "run_deprecated_v1",
        "run_gpu_only",
    )
)

# On 1.15, `from tensorflow.python import ops` found a module that hid the package of that name.
HIDDEN_PACKAGES = {
    f"tensorflow.python.{package}": f"tensorflow.python.{module}"
    for package, module in {
        "compat": "util.compat",
        "feature_column": "feature_column.feature_column_lib",
        "layers": "layers.layers",
        "module": "module.module",
        "ops": "framework.ops",
        "profiler": "profiler.profiler",
        "saved_model": "saved_model.saved_model",
        "summary": "summary.summary",
    }.items()
}
