"""Effects that tracing cannot find, by the member of `Effect` that they are.

An entry holds for every name of the object, and for the name's successor in `compat.v2`.
"""

_ASSERTIONS = """
    equal greater greater_equal integer less less_equal near negative non_negative non_positive
    none_equal positive proper_iterable rank rank_at_least rank_in same_float_dtype scalar shapes
    type
"""

_NAMES = {
    "NONE": """
        errors logging gfile io.gfile nest compat version python.framework.errors
        python.framework.errors_impl python.framework.dtypes python.util.nest
        contrib.framework.nest contrib.training.HParams estimator.ModeKeys losses.Reduction
        GraphKeys Tensor SparseTensorValue SparseTensorSpec RaggedTensorSpec is_tensor
        is_numeric_tensor dimension_value compat.forward_compatible FixedLenFeature VarLenFeature
        FixedLenSequenceFeature SparseFeature test.TestCase test.Benchmark test.main
        test.get_temp_dir test.is_built_with_cuda test.is_built_with_rocm
        test.is_built_with_gpu_support python.platform.googletest.main
        python.platform.googletest.GetTempDir python.framework.test_util.IsMklEnabled
        python.framework.test_util.IsGoogleCudaEnabled
        python.framework.test_util.GpuSupportsHalfMatMulAndConv app python_io resource_loader
        python.platform.tf_logging python.data.util.nest.flatten python.util.nest.is_sequence
        python.data.util.nest.is_sequence python.framework.sparse_tensor.is_sparse
        compat.bytes_or_text_types compat.complex_types compat.integral_types compat.real_types
        compat.forward_compatibility_horizon errors.error_code_from_exception_type
        errors.exception_type_from_error_code
        python.data.kernel_tests.test_base.DatasetTestBase ragged.constant_value
        ragged.RaggedTensorValue data.AUTOTUNE
        estimator.RunConfig estimator.WarmStartSettings estimator.tpu.RunConfig
        estimator.tpu.TPUConfig estimator.tpu.InputPipelineConfig
    """,
    # Part of the framework, or no guess at their arguments was accepted.
    "TENSORS": """
        constant convert_to_tensor convert_to_tensor_or_indexed_slices name_scope
        convert_to_tensor_or_sparse_tensor SparseTensor RaggedTensor IndexedSlices divide
        deserialize_many_sparse image.combined_non_max_suppression image.crop_and_resize
        image.pad_to_bounding_box io.parse_sequence_example
        parse_single_sequence_example linalg.tridiagonal_solve nn.pool
        nn.batch_norm_with_global_normalization nn.swish quantize quantize_v2
        strings.format nn.atrous_conv2d nn.conv1d nn.conv3d nn.conv_transpose
        nn.conv2d_backprop_filter nn.conv2d_backprop_input nn.softmax_cross_entropy_with_logits
        SparseTensor.from_value python.framework.ops.convert_n_to_tensor
    """,
    "DATASET": """
        data.Dataset data.Dataset.zip data.Dataset.from_sparse_tensor_slices
        data.FixedLengthRecordDataset data.experimental.unbatch data.experimental.enumerate_dataset
    """,
    "CHECK": """
        Assert check_numerics verify_tensor_all_finite control_dependencies no_op variable_scope
        python.ops.control_flow_ops.with_dependencies lookup.KeyValueTensorInitializer
        debugging.assert_all_finite
    """
    + " ".join(f"debugging.assert_{kind}" for kind in _ASSERTIONS.split()),
    "CONTROL": "cond case switch_case while_loop map_fn scan foldl foldr TensorArray",
    "SHAPE": """
        TensorShape broadcast_static_shape dimension_at_index python.framework.tensor_shape.scalar
        python.framework.tensor_shape.vector python.framework.tensor_shape.matrix
        python.framework.tensor_shape.unknown_shape
    """,
    "DEVICE": "device DeviceSpec test.is_gpu_available test.gpu_device_name",
    "RANDOM": """
        random_normal_initializer random_uniform_initializer truncated_normal_initializer
        image.random_jpeg_quality
    """,
    "SEED": "set_random_seed random.set_seed",
    "TAPE": "GradientTape function",
    "VARIABLE": "Variable python.ops.resource_variable_ops.ResourceVariable",
    "ASSIGN": "assign assign_add assign_sub",
    "TABLE": "lookup.StaticHashTable python.ops.lookup_ops.HashTable",
    "INITIALIZER": """
        global_variables_initializer local_variables_initializer tables_initializer
        initialize_all_variables initialize_all_tables
    """,
    "ITERATOR": "data.make_one_shot_iterator data.make_initializable_iterator",
    "PLACEHOLDER": "placeholder",
    "GRADIENT": "gradients",
    "SESSION": "Session",
    # They work on the graph itself, or on a store that reading does not follow.
    "GRAPH": """
        InteractiveSession get_default_session get_default_graph reset_default_graph
        import_graph_def add_to_collection add_to_collections get_collection get_collection_ref
        colocate_with container init_scope op_scope group tuple get_variable get_local_variable
        get_variable_scope variable_creator_scope variable_op_scope get_static_value wrap_function
        vectorized_map hessians CriticalSection nn.dynamic_rnn nn.static_rnn
        nn.bidirectional_dynamic_rnn train.cosine_decay train.exponential_decay
        train.inverse_time_decay train.linear_cosine_decay train.natural_exp_decay
        train.noisy_linear_cosine_decay train.polynomial_decay
        data.experimental.map_and_batch_with_legacy_function
        python.data.experimental.ops.prefetching_ops.map_on_gpu
        estimator python.estimator contrib.estimator keras.estimator
    """,
}
EFFECTS = {name: effect for effect, names in _NAMES.items() for name in names.split()}

# Other people's modules, which know nothing of tensors; so their names need not be listed.
FOREIGN = frozenset(
    {"flags", "app.flags", "python.platform.flags", "python.platform.app.flags"}
    | {"test.mock", "python.platform.test.mock"}
)
# Naming these has no effect, which says nothing of their methods but for those given here.
CLASSES_WITH_EFFECTS = dict.fromkeys(
    ("Tensor", "test.TestCase", "test.Benchmark"), ("__init__", "setUp", "tearDown")
)
# Where the names of a private module would be, had they been made public.
NAMESPACES = {
    "python.data.ops.": "data.",
    "python.data.experimental.ops.": "data.experimental.",
    "python.ops.lookup_ops.": "lookup.",
}
