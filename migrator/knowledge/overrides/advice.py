"""What to tell a person about a name that has no successor. The longest prefix wins."""

ADVICE = {
    "": "look for its replacement in the TensorFlow 2 release notes",
    "config.experimental_list_devices": "use tf.config.list_logical_devices() and each .name",
    "data.experimental": "tf.data's statistics, vectorization and Estimator hooks were removed; "
    "drop them, and measure pipelines with the TensorFlow Profiler",
    "estimator": "the tensorflow-estimator package has dropped it too; for boosted trees use "
    "the ydf package, and for TPU embeddings tf.tpu.experimental.embedding",
    "examples": "load the data with tf_keras.datasets or the tensorflow-datasets package",
    "keras": "tf-keras no longer has it; look for its replacement in the Keras release notes",
    "keras.wrappers": "use the scikeras package",
    "keras.utils.multi_gpu_model": "build the model under tf.distribute.MirroredStrategy",
    "lite": "use the TensorFlow 2 converter, tf.lite.TFLiteConverter",
    "raw_ops": "the op was removed; compute it with other ops",
    "tpu": "use tf.tpu.experimental.embedding and tf.distribute.TPUStrategy",
    "python": "it was private to TensorFlow; use a public function, or copy the old code",
    "python.estimator": "the tensorflow-estimator package has dropped it too; copy the old code",
    "python.framework.ops.register_dense_tensor_like_type": "delete the call, and derive the "
    "class from tensorflow.python.types.core.Tensor if tf.is_tensor has to accept it",
    "python.framework.ops.RegisterShape": "shape functions belong to the op's C++ registration; "
    "delete this",
    "contrib": "tf.contrib was removed and this part has no maintained successor; copy the old "
    "code into the project, or do without it",
    "contrib.crf": "copy the code from the archived TensorFlow Addons (tfa.text.crf)",
    "contrib.cudnn_rnn": "use the Keras LSTM and GRU layers, which choose cuDNN themselves",
    "contrib.data": "use the methods of tf.data.Dataset",
    "contrib.distribute": "use the strategies in tf.distribute",
    "contrib.distributions": "TensorFlow Probability dropped it; build it from its distributions "
    "and bijectors",
    "contrib.eager": "use tf.GradientTape, tf.train.Checkpoint and Keras layers and metrics",
    "contrib.estimator": "the tensorflow-estimator package lacks it; use the heads of "
    "tf.estimator or a distribution strategy, or copy the old code",
    "contrib.image": "use tf.image, or tf.raw_ops.ImageProjectiveTransformV3 for transforms",
    "contrib.layers": "tf-slim lacks it; feature columns are in tf.feature_column",
    "contrib.learn": "tf.contrib.learn was removed; rewrite the model with Keras and its input "
    "with tf.data",
    "contrib.opt": "use a Keras optimizer (AdamW, Nadam, Adamax), or copy the old class",
    "contrib.quantize": "use the tensorflow-model-optimization package",
    "contrib.rnn": "use a Keras RNN cell or layer, or copy the old class",
    "contrib.seq2seq": "copy the code from the archived TensorFlow Addons (tfa.seq2seq)",
    "contrib.summary": "use tf.summary, with an explicit step",
    "contrib.tpu": "use tf.distribute.TPUStrategy",
}

# The same for TensorFlow Probability, by name or by its first part.
PROBABILITY_ADVICE = {
    "": "look for its replacement in that package's release notes",
    "bijectors.Affine": "chain tfb.Shift and one of the tfb.ScaleMatvec bijectors",
    "bijectors.AffineLinearOperator": "chain tfb.Shift and tfb.ScaleMatvecLinearOperator",
    "bijectors.AffineScalar": "write tfb.Shift(shift)(tfb.Scale(scale))",
    "bijectors.AutoregressiveLayer": "use tfb.AutoregressiveNetwork",
    "bijectors.Gumbel": "use tfb.GumbelCDF",
    "bijectors.Kumaraswamy": "write tfb.Invert(tfb.KumaraswamyCDF(...))",
    "bijectors.Ordered": "write tfb.Invert(tfb.Ascending())",
    "bijectors.ScaleTriL": "use tfb.FillScaleTriL",
    "bijectors.Weibull": "use tfb.WeibullCDF",
    "distributions.Wishart": "use tfd.WishartTriL",
    "edward2": "use the edward2 package",
    "math.matrix_rank": "use tf.linalg.matrix_rank",
    "math.pinv": "use tf.linalg.pinv",
    "math.random_rademacher": "use tfp.random.rademacher",
    "math.random_rayleigh": "use tfp.random.rayleigh",
    "positive_semidefinite_kernels": "use tfp.math.psd_kernels, where its parameters have changed",
}
