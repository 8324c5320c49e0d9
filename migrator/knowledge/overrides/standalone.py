"""What the generated table of standalone Keras cannot find. Keys leave out `keras.`."""

_LAYERS = "tf_keras.src.layers."
_DECORATED = """
    batchnorm conv1d conv2d conv3d convlstm2d deconv2d dense dropout embedding global_pooling
    model_constructor pooling1d pooling2d pooling3d prelu recurrent separable_conv2d upsampling2d
"""

MOVES: dict[str, str | None] = {
    "__version__": "tf_keras.__version__",
    "backend.common.image_dim_ordering": "_image_dim_ordering",
    "backend.common.set_image_dim_ordering": "_set_image_dim_ordering",
    "backend.tensorflow_backend.get_variable_shape": "tf_keras.backend.int_shape",
    "backend.tensorflow_backend.is_tensor": "tensorflow.is_tensor",
    "backend.tensorflow_backend.slice": "tensorflow.slice",
    "engine.network.Network": "tf_keras.Model",
    "engine.topology.Container": "tf_keras.Model",
    "initializers._compute_fans": "_compute_fans",
    "legacy.interfaces.legacy_get_updates_support": "_get_updates_support",
    **{
        f"legacy.interfaces.legacy_{name}_support": "_keras_2_keywords"
        for name in _DECORATED.split()
    },
    "layers.convolutional._Conv": _LAYERS + "convolutional.base_conv.Conv",
    "layers.recurrent._generate_dropout_mask": "_dropout_masks",
    "layers.recurrent._standardize_args": _LAYERS + "rnn.rnn_utils.standardize_args",
    "losses.huber_loss": None,  # What has that name now averages the last axis.
    "models.model_from_yaml": None,  # It only raises.
    "utils.conv_utils.deconv_length": "_deconv_length",
    "utils.deserialize_keras_object": "tf_keras.utils.legacy.deserialize_keras_object",
    "utils.serialize_keras_object": "tf_keras.utils.legacy.serialize_keras_object",
    "utils.generic_utils.to_list": "_to_list",
    "utils.generic_utils.transpose_shape": "_transpose_shape",
    "utils.generic_utils.unpack_singleton": "_unpack_singleton",
    "utils.losses_utils.Reduction": "tf_keras.losses.Reduction",
    **{
        f"utils.test_utils.{name}": "_" + name
        for name in ("get_test_data", "keras_test", "layer_test")
    },
    "utils.vis_utils.model_to_dot": "tf_keras.utils.model_to_dot",
}
# Up to 2.2.4. Later releases have what tf-keras has.
EARLY_MOVES = {"backend.batch_dot": "_batch_dot"}

RENAMED_ARGUMENTS = {
    "backend.batch_get_value": {"ops": "tensors"},
    "backend.tensorflow_backend.slice": {"x": "input_", "start": "begin"},
    "backend.set_epsilon": {"e": "value"},
    "backend.set_floatx": {"floatx": "value"},
    "preprocessing.text.one_hot": {"text": "input_text"},
    "preprocessing.text.text_to_word_sequence": {"text": "input_text"},
    "regularizers.l1": {"l": "l1"},
    "regularizers.l2": {"l": "l2"},
}

# No Keras for TensorFlow 2 had these. Its other inner names lived on until 2.12.
ONLY_BEFORE_2_4 = (
    *("keras.backend.common", "keras.backend.tensorflow_backend", "keras.backend.theano_backend"),
    *("keras.backend.image_dim_ordering", "keras.backend.set_image_dim_ordering"),
    *("keras.legacy.interfaces", "keras.legacy.layers", "keras.legacy.models"),
)

# Keywords of Keras 1 whose values changed with their names.
KEYWORD_VALUES: dict[str, dict[str, object]] = {
    "dim_ordering": {"tf": "channels_last", "th": "channels_first", "default": None},
    "consume_less": {"cpu": 1, "mem": 1, "gpu": 2},
}

LOST_ATTRIBUTES = {
    "metrics_tensors": 'call model.add_metric(tensor, name=..., aggregation="mean") instead',
    "to_yaml": "use .to_json",
    "_per_input_losses": "build the model anew instead of clearing its losses",
}

ADVICE = {
    "": "copy it from the source of your Keras into the project, or replace it",
    "backend.theano_backend": "tf-keras runs on TensorFlow alone; delete this branch",
    "layers.merge": "use a merging layer, such as Add or Concatenate",
    "legacy.interfaces": "delete the decorator, and give the calls the keywords of Keras 2",
    "legacy.layers.Merge": "use a merging layer, such as Add or Concatenate",
    "losses.huber_loss": "use tf_keras.losses.huber, which also averages the last axis",
    "models.model_from_yaml": "save the model as JSON, and use model_from_json",
    "utils.io_utils.HDF5Matrix": "read the file with h5py, in a keras.utils.Sequence",
    "utils.multi_gpu_utils": "build the model under tf.distribute.MirroredStrategy",
    "utils.training_utils": "build the model under tf.distribute.MirroredStrategy",
    "wrappers": "use the scikeras package",
}
