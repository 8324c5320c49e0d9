"""Methods and attributes that changed, by their bare names."""

RENAMED_MEMBERS = {
    "experimental_autotune": "autotune.enabled",
    "experimental_run_v2": "run",
    "none_from_structure": "empty",
    "value_structure": "element_spec",
}

# From `options.experimental_optimization.x` to `options.y`.
AUTOTUNE_OPTIONS = {
    "autotune": "autotune.enabled",
    "autotune_cpu_budget": "autotune.cpu_budget",
    "autotune_ram_budget": "autotune.ram_budget",
}

RENAMED_KEYWORDS = {
    "assertProtoEquals": {"message": "validate_message"},
    "assertShapeEqual": {"np_array": "input_a", "tf_tensor": "input_b"},
}

_NO_EFFECT = "the optimization was removed, so delete this"
REMOVED_MEMBERS = {
    "auto_shard": "set auto_shard_policy to a tf.data.experimental.AutoShardPolicy",
    "autotune_buffers": _NO_EFFECT,
    "experimental_stateful_whitelist": "set experimental_external_state_policy",
    "experimental_stats": "measure the pipeline with the TensorFlow Profiler",
    "filter_with_legacy_function": "use .filter, with resource variables",
    "filter_with_random_uniform_fusion": _NO_EFFECT,
    "hoist_random_uniform": _NO_EFFECT,
    "map_vectorization": _NO_EFFECT,
    "map_with_legacy_function": "use .map, with resource variables",
    "traceback_with_start_lines": "use .traceback",
}
