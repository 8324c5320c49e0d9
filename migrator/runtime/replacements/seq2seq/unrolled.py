import copy

import tensorflow as tf

from migrator.runtime.replacements.rnn.wrappers import (
    _tf1_EmbeddingWrapper,
    _tf1_linear,
    _tf1_OutputProjectionWrapper,
)
from migrator.runtime.replacements.seq2seq.legacy import _tf1_rnn_decoder


def _tf1_extract_argmax_and_embed(embedding, output_projection=None, update_embedding=True):
    """A loop function that hands a decoder the embedding of its own best guess."""

    def best_guess(output, time):
        if output_projection is not None:
            output = tf.compat.v1.nn.xw_plus_b(output, *output_projection)
        embedded = tf.compat.v1.nn.embedding_lookup(embedding, tf.argmax(output, 1))
        return embedded if update_embedding else tf.stop_gradient(embedded)

    return best_guess


def _tf1_embedded_steps(steps, shape, output_projection):
    """The variable `embedding`, and its rows for each step."""
    if output_projection is not None:
        tf.convert_to_tensor(output_projection[1]).shape.assert_is_compatible_with(shape[:1])
    table = tf.compat.v1.get_variable("embedding", shape)
    return table, [tf.compat.v1.nn.embedding_lookup(table, ids) for ids in steps]


def _tf1_fed_or_taught(feed_previous, decode, learns_from_guesses=False):
    """`decode(is_fed, learns_from_guesses)`, for a bool, or a tensor that chooses in a run."""
    if isinstance(feed_previous, bool):
        return decode(feed_previous, True)

    def branch(is_fed):
        v1 = tf.compat.v1
        with v1.variable_scope(v1.get_variable_scope(), reuse=None if is_fed else True):
            return decode(is_fed, learns_from_guesses)

    return tf.compat.v1.cond(feed_previous, lambda: branch(True), lambda: branch(False), True)


def _tf1_encoded(steps, cell, symbols, embedding_size):
    encoder = _tf1_EmbeddingWrapper(cell, symbols, embedding_size)
    dtype = tf.compat.v1.get_variable_scope().dtype
    return tf.compat.v1.nn.static_rnn(encoder, steps, dtype=dtype)


def _tf1_basic_rnn_seq2seq(encoder_inputs, decoder_inputs, cell, dtype=tf.float32, scope=None):
    """An encoder and a decoder, each with its own copy of `cell`."""
    with tf.compat.v1.variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = tf.compat.v1.nn.static_rnn(copy.deepcopy(cell), encoder_inputs, dtype=dtype)
        return _tf1_rnn_decoder(decoder_inputs, state, cell)


def _tf1_tied_rnn_seq2seq(
    encoder_inputs, decoder_inputs, cell, loop_function=None, dtype=tf.float32, scope=None
):
    """An encoder and a decoder that share their variables."""
    shared = scope or "tied_rnn_seq2seq"
    with tf.compat.v1.variable_scope("combined_tied_rnn_seq2seq") as both:
        _, state = tf.compat.v1.nn.static_rnn(cell, encoder_inputs, dtype=dtype, scope=shared)
        both.reuse_variables()
        return _tf1_rnn_decoder(decoder_inputs, state, cell, loop_function, shared)


def _tf1_embedding_rnn_decoder(
    decoder_inputs,
    initial_state,
    cell,
    num_symbols,
    embedding_size,
    output_projection=None,
    feed_previous=False,
    update_embedding_for_previous=True,
    scope=None,
):
    """A decoder of ids. With `feed_previous` it reads only the first, and then its own guesses."""
    with tf.compat.v1.variable_scope(scope or "embedding_rnn_decoder"):
        shape = [num_symbols, embedding_size]
        table, steps = _tf1_embedded_steps(decoder_inputs, shape, output_projection)
        loop = _tf1_extract_argmax_and_embed(
            table, output_projection, update_embedding_for_previous
        )
        return _tf1_rnn_decoder(steps, initial_state, cell, loop if feed_previous else None)


def _tf1_embedding_rnn_seq2seq(
    encoder_inputs,
    decoder_inputs,
    cell,
    num_encoder_symbols,
    num_decoder_symbols,
    embedding_size,
    output_projection=None,
    feed_previous=False,
    dtype=None,
    scope=None,
):
    """From ids to logits, with an embedding for each side."""
    with tf.compat.v1.variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
        encoder = copy.deepcopy(cell)
        _, state = _tf1_encoded(encoder_inputs, encoder, num_encoder_symbols, embedding_size)
        if output_projection is None:
            cell = _tf1_OutputProjectionWrapper(cell, num_decoder_symbols)
        given = decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection
        return _tf1_fed_or_taught(
            feed_previous, lambda *feeding: _tf1_embedding_rnn_decoder(*given, *feeding)
        )


def _tf1_embedding_tied_rnn_seq2seq(
    encoder_inputs,
    decoder_inputs,
    cell,
    num_symbols,
    embedding_size,
    num_decoder_symbols=None,
    output_projection=None,
    feed_previous=False,
    dtype=None,
    scope=None,
):
    """From ids to logits, with one embedding and one cell for both sides."""
    with tf.compat.v1.variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as own:
        both, cut = [*encoder_inputs, *decoder_inputs], len(encoder_inputs)
        table, steps = _tf1_embedded_steps(both, [num_symbols, embedding_size], output_projection)
        if output_projection is None:
            cell = _tf1_OutputProjectionWrapper(cell, num_decoder_symbols or num_symbols)

        def decode(is_fed, learns):
            loop = _tf1_extract_argmax_and_embed(table, output_projection, learns)
            loop = loop if is_fed else None
            return _tf1_tied_rnn_seq2seq(steps[:cut], steps[cut:], cell, loop, own.dtype)

        return _tf1_fed_or_taught(feed_previous, decode)


def _tf1_one2many_rnn_seq2seq(
    encoder_inputs,
    decoder_inputs_dict,
    enc_cell,
    dec_cells_dict,
    num_encoder_symbols,
    num_decoder_symbols_dict,
    embedding_size,
    feed_previous=False,
    dtype=None,
    scope=None,
):
    """One encoder, and a decoder for each name. Returns their outputs and their states by name."""

    def decoded(name, start):
        symbols = num_decoder_symbols_dict[name]
        with tf.compat.v1.variable_scope(f"one2many_decoder_{name}"):
            cell = _tf1_OutputProjectionWrapper(dec_cells_dict[name], symbols)
            given = decoder_inputs_dict[name], start, cell, symbols, embedding_size, None
            return _tf1_fed_or_taught(
                feed_previous, lambda *feeding: _tf1_embedding_rnn_decoder(*given, *feeding), True
            )

    with tf.compat.v1.variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype):
        _, state = _tf1_encoded(encoder_inputs, enc_cell, num_encoder_symbols, embedding_size)
        results = {name: decoded(name, state) for name in decoder_inputs_dict}
    return tuple({name: result[part] for name, result in results.items()} for part in (0, 1))


def _tf1_attention_decoder(
    decoder_inputs,
    initial_state,
    attention_states,
    cell,
    output_size=None,
    num_heads=1,
    loop_function=None,
    dtype=None,
    scope=None,
    initial_state_attention=False,
):
    """Unrolls `cell`, which at each step reads `attention_states` by additive attention."""
    v1, memory = tf.compat.v1, tf.convert_to_tensor(attention_states)
    width = tf.compat.dimension_value(memory.shape[2])
    if not decoder_inputs or num_heads < 1 or width is None:
        raise ValueError("Attention needs an input, a head, and states of a known width.")

    def head(number):
        kernel = v1.get_variable(f"AttnW_{number}", [1, 1, width, width])
        keys = tf.tensordot(memory, tf.reshape(kernel, [width, width]), 1)
        return keys, v1.get_variable(f"AttnV_{number}", [width])

    def read(state):
        contexts = []
        for number, (keys, direction) in enumerate(heads):
            with v1.variable_scope(f"Attention_{number}"):
                query = _tf1_linear(tf.nest.flatten(state), width, True)
            scores = tf.reduce_sum(direction * tf.tanh(keys + query[:, None]), 2)
            shares = tf.cast(tf.nn.softmax(tf.cast(scores, tf.float32)), memory.dtype)
            contexts.append(tf.reduce_sum(shares[:, :, None] * memory, 1))
        return contexts

    with v1.variable_scope(scope or "attention_decoder", dtype=dtype) as own:
        heads = [head(number) for number in range(num_heads)]
        nothing = tf.zeros([tf.shape(decoder_inputs[0])[0], width], own.dtype)
        outputs, state = [], initial_state
        contexts = read(state) if initial_state_attention else [nothing] * num_heads
        for time, inputs in enumerate(decoder_inputs):
            if time:
                own.reuse_variables()
            if time and loop_function:
                with v1.variable_scope("loop_function", reuse=True):
                    inputs = loop_function(outputs[-1], time)
            mixed = _tf1_linear([tf.cast(inputs, own.dtype), *contexts], inputs.shape[1], True)
            output, state = cell(mixed, state)
            with v1.variable_scope(own, reuse=initial_state_attention or None):
                contexts = read(state)
            with v1.variable_scope("AttnOutputProjection"):
                joined = [tf.cast(output, own.dtype), *contexts]
                outputs.append(_tf1_linear(joined, output_size or cell.output_size, True))
    return outputs, state


def _tf1_embedding_attention_decoder(
    decoder_inputs,
    initial_state,
    attention_states,
    cell,
    num_symbols,
    embedding_size,
    num_heads=1,
    output_size=None,
    output_projection=None,
    feed_previous=False,
    update_embedding_for_previous=True,
    dtype=None,
    scope=None,
    initial_state_attention=False,
):
    """A decoder of ids, with attention."""
    with tf.compat.v1.variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
        shape = [num_symbols, embedding_size]
        table, steps = _tf1_embedded_steps(decoder_inputs, shape, output_projection)
        loop = _tf1_extract_argmax_and_embed(
            table, output_projection, update_embedding_for_previous
        )
        return _tf1_attention_decoder(
            *(steps, initial_state, attention_states, cell, output_size, num_heads),
            loop_function=loop if feed_previous else None,
            initial_state_attention=initial_state_attention,
        )


def _tf1_embedding_attention_seq2seq(
    encoder_inputs,
    decoder_inputs,
    cell,
    num_encoder_symbols,
    num_decoder_symbols,
    embedding_size,
    num_heads=1,
    output_projection=None,
    feed_previous=False,
    dtype=None,
    scope=None,
    initial_state_attention=False,
):
    """From ids to logits, with attention over all that the encoder put out."""
    with tf.compat.v1.variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype):
        encoder = copy.deepcopy(cell)
        outputs, state = _tf1_encoded(encoder_inputs, encoder, num_encoder_symbols, embedding_size)
        memory = tf.stack(outputs, 1)
        if output_projection is None:
            cell = _tf1_OutputProjectionWrapper(cell, num_decoder_symbols)

        def decode(*feeding):
            return _tf1_embedding_attention_decoder(  # type: ignore[misc]
                *(decoder_inputs, state, memory, cell, num_decoder_symbols, embedding_size),
                *(num_heads, None, output_projection, *feeding),
                initial_state_attention=initial_state_attention,
            )

        return _tf1_fed_or_taught(feed_previous, decode)
