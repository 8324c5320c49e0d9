import functools

import tensorflow as tf

from migrator.runtime.replacements.seq2seq.decoding import _tf1_swap_batch_and_time


def _tf1_embedder(embedding):
    if callable(embedding):
        return embedding
    return functools.partial(tf.compat.v1.nn.embedding_lookup, embedding)


def _tf1_draw_ids(logits, seed):
    return tf.random.categorical(logits, 1, tf.int32, seed)[:, 0]


class _tf1_Helper:
    """Chooses a decoder's inputs, through `initialize`, `sample` and `next_inputs`."""

    @property
    def batch_size(self):
        return self._batch_size  # type: ignore[attr-defined]

    @property
    def sample_ids_shape(self):
        return tf.TensorShape(getattr(self, "_sample_ids_shape", []))

    @property
    def sample_ids_dtype(self):
        return getattr(self, "_sample_ids_dtype", tf.int32)


class _tf1_CustomHelper(_tf1_Helper):
    """A helper made of three functions."""

    def __init__(
        self, initialize_fn, sample_fn, next_inputs_fn, sample_ids_shape=None, sample_ids_dtype=None
    ):
        self._initialize_fn, self._sample_fn = initialize_fn, sample_fn
        self._next_inputs_fn = next_inputs_fn
        self._sample_ids_shape = sample_ids_shape or []
        self._sample_ids_dtype = sample_ids_dtype or tf.int32

    def initialize(self, name=None):
        done, inputs = self._initialize_fn()
        self._batch_size = tf.size(done)
        return done, inputs

    def sample(self, time, outputs, state, name=None):
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time, outputs, state, sample_ids, name=None):
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class _tf1_TrainingHelper(_tf1_Helper):
    """Feeds the given inputs, whatever the decoder predicts."""

    def __init__(self, inputs, sequence_length, time_major=False, name=None):
        self._inputs = tf.convert_to_tensor(inputs)
        self._sequence_length = tf.convert_to_tensor(sequence_length)
        self._sequence_length.shape.assert_has_rank(1)
        self._batch_size = tf.size(self._sequence_length)
        steps = self._inputs if time_major else _tf1_swap_batch_and_time(self._inputs)
        self._zero_inputs = tf.zeros_like(steps[0])
        empty = tf.TensorArray(steps.dtype, tf.shape(steps)[0], element_shape=steps.shape[1:])
        self._input_tas = empty.unstack(steps)

    @property
    def inputs(self):
        return self._inputs

    @property
    def sequence_length(self):
        return self._sequence_length

    def _given_at(self, time):
        done = self._sequence_length <= time
        return done, tf.cond(
            tf.reduce_all(done), lambda: self._zero_inputs, lambda: self._input_tas.read(time)
        )

    def initialize(self, name=None):
        return self._given_at(0)

    def sample(self, time, outputs, name=None, **unused):
        return tf.argmax(outputs, -1, tf.int32)

    def next_inputs(self, time, outputs, state, name=None, **unused):
        return (*self._given_at(time + 1), state)


class _tf1_ScheduledEmbeddingTrainingHelper(_tf1_TrainingHelper):
    """Feeds, by chance, a draw from the decoder's output. The id is -1 where it does not."""

    def __init__(
        self,
        inputs,
        sequence_length,
        embedding,
        sampling_probability,
        time_major=False,
        seed=None,
        scheduling_seed=None,
        name=None,
    ):
        super().__init__(inputs, sequence_length, time_major, name)
        self._embedding_fn = _tf1_embedder(embedding)
        self._sampling_probability = tf.convert_to_tensor(sampling_probability)
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(self, time, outputs, state, name=None):  # type: ignore[override]
        chance = self._sampling_probability
        luck = tf.random.uniform([self.batch_size], dtype=chance.dtype, seed=self._scheduling_seed)
        return tf.where(luck < chance, _tf1_draw_ids(outputs, self._seed), -1)

    def next_inputs(self, time, outputs, state, sample_ids, name=None):  # type: ignore[override]
        done, given = self._given_at(time + 1)
        drawn = self._embedding_fn(tf.maximum(sample_ids, 0))
        is_drawn = tf.logical_and(sample_ids >= 0, tf.logical_not(tf.reduce_all(done)))
        return done, tf.compat.v1.where(is_drawn, drawn, given), state


class _tf1_GreedyEmbeddingHelper(_tf1_Helper):
    """Feeds the embedding of the likeliest id, until that is `end_token`."""

    def __init__(self, embedding, start_tokens, end_token):
        self._embedding_fn = _tf1_embedder(embedding)
        self._start_tokens = tf.convert_to_tensor(start_tokens, tf.int32)
        self._end_token = tf.convert_to_tensor(end_token, tf.int32)
        self._start_tokens.shape.assert_has_rank(1)
        self._end_token.shape.assert_has_rank(0)
        self._batch_size = tf.size(self._start_tokens)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    def initialize(self, name=None):
        return tf.fill([self._batch_size], False), self._start_inputs

    def sample(self, time, outputs, state, name=None):
        return tf.argmax(outputs, -1, tf.int32)

    def next_inputs(self, time, outputs, state, sample_ids, name=None):
        done = tf.equal(sample_ids, self._end_token)
        inputs = tf.cond(
            tf.reduce_all(done), lambda: self._start_inputs, lambda: self._embedding_fn(sample_ids)
        )
        return done, inputs, state


class _tf1_SampleEmbeddingHelper(_tf1_GreedyEmbeddingHelper):
    """Feeds the embedding of an id that is drawn from the decoder's logits."""

    def __init__(self, embedding, start_tokens, end_token, softmax_temperature=None, seed=None):
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time, outputs, state, name=None):
        heat = self._softmax_temperature
        return _tf1_draw_ids(outputs if heat is None else outputs / heat, self._seed)


class _tf1_InferenceHelper(_tf1_Helper):
    """Feeds what `sample_fn` makes of the decoder's output."""

    def __init__(
        self, sample_fn, sample_shape, sample_dtype, start_inputs, end_fn, next_inputs_fn=None
    ):
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._sample_ids_shape, self._sample_ids_dtype = sample_shape, sample_dtype
        self._start_inputs = tf.convert_to_tensor(start_inputs)
        self._batch_size = tf.shape(self._start_inputs)[0]

    def initialize(self, name=None):
        return tf.fill([self._batch_size], False), self._start_inputs

    def sample(self, time, outputs, state, name=None):
        return self._sample_fn(outputs)

    def next_inputs(self, time, outputs, state, sample_ids, name=None):
        inputs = self._next_inputs_fn(sample_ids) if self._next_inputs_fn else sample_ids
        return self._end_fn(sample_ids), inputs, state
