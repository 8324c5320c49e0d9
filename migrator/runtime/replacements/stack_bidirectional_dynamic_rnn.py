def _tf1_stack_bidirectional_dynamic_rnn(
    cells_fw,
    cells_bw,
    inputs,
    initial_states_fw=None,
    initial_states_bw=None,
    dtype=None,
    sequence_length=None,
    parallel_iterations=None,
    time_major=False,
    scope=None,
    swap_memory=False,
):
    """Layers that each read both directions of the one below, as in tf.contrib.rnn."""
    import tensorflow as tf

    v1 = tf.compat.v1
    if not cells_fw or len(cells_fw) != len(cells_bw):
        raise ValueError("Forward and backward cells must have the same depth, of at least 1.")
    states = []
    with v1.variable_scope(scope or "stack_bidirectional_rnn"):
        for depth, forward in enumerate(cells_fw):
            with v1.variable_scope(f"cell_{depth}"):
                outputs, state = v1.nn.bidirectional_dynamic_rnn(
                    forward,
                    cells_bw[depth],
                    inputs,
                    sequence_length,
                    initial_states_fw[depth] if initial_states_fw else None,
                    initial_states_bw[depth] if initial_states_bw else None,
                    dtype,
                    parallel_iterations,
                    swap_memory,
                    time_major,
                )
                inputs = tf.concat(outputs, 2)
            states.append(state)
    return inputs, tuple(state[0] for state in states), tuple(state[1] for state in states)
