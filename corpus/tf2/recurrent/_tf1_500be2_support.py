# migrator: support module, format 1, checksum 9a91109e
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import collections
import contextlib
import functools
import math

import tensorflow as tf


class _tf1_AttentionWrapperState(
    collections.namedtuple(
        "AttentionWrapperState",
        "cell_state attention time alignments alignment_history attention_state",
    )
):
    """The state of a cell with attention."""

    def clone(self, **changes):
        def fitted(old, new):
            is_tensor = isinstance(old, tf.Tensor) and isinstance(new, tf.Tensor)
            return tf.ensure_shape(new, old.shape) if is_tensor else new

        return tf.nest.map_structure(fitted, self, self._replace(**changes))


class _tf1_AttentionMechanism:
    """Called with a query and a state, it returns alignments and the next state."""


def _tf1_size_of(tensor, axis):
    return tf.compat.dimension_value(tensor.shape[axis]) or tf.shape(tensor)[axis]


class _tf1_BaseAttentionMechanism(_tf1_AttentionMechanism):
    """Holds the memory, and turns scores into alignments that ignore its padding."""

    def __init__(
        self,
        query_layer,
        memory,
        probability_fn,
        memory_sequence_length=None,
        memory_layer=None,
        check_inner_dims_defined=True,
        score_mask_value=None,
        custom_key_value_fn=None,
        name=None,
    ):
        self._query_layer, self._memory_layer = query_layer, memory_layer
        self.dtype, self._name = memory_layer.dtype, name
        values, is_real = tf.convert_to_tensor(memory), None
        if check_inner_dims_defined:
            values.shape[2:].assert_is_fully_defined()
        if memory_sequence_length is not None:
            is_real = tf.sequence_mask(memory_sequence_length, tf.shape(values)[1])
            spread = (..., *[tf.newaxis] * (values.shape.rank - 2))
            values *= tf.cast(is_real, values.dtype)[spread]

        def align(score, previous):
            if is_real is not None:
                message = "All values in memory_sequence_length must be greater than zero."
                check = tf.compat.v1.assert_positive(memory_sequence_length, message=message)
                padding = -math.inf if score_mask_value is None else score_mask_value
                with tf.control_dependencies([check]):
                    score = tf.where(is_real, score, padding * tf.ones_like(score))
            return probability_fn(score, previous)

        self._probability_fn = align
        self._keys, self._values = memory_layer(values), values
        if custom_key_value_fn is not None:
            self._keys, self._values = custom_key_value_fn(self._keys, self._values)
        self._batch_size = _tf1_size_of(self._keys, 0)
        self._alignments_size = _tf1_size_of(self._keys, 1)

    memory_layer = property(lambda self: self._memory_layer)
    query_layer = property(lambda self: self._query_layer)
    keys = property(lambda self: self._keys)
    values = property(lambda self: self._values)
    batch_size = property(lambda self: self._batch_size)
    alignments_size = state_size = property(lambda self: self._alignments_size)

    def initial_alignments(self, batch_size, dtype):
        return tf.zeros([batch_size, self._alignments_size], dtype)

    def initial_state(self, batch_size, dtype):
        return self.initial_alignments(batch_size, dtype)

    def __call__(self, query, state):
        with tf.compat.v1.variable_scope(None, self._scope_name, [query]):
            score = self._score(query)
        alignments = self._probability_fn(score, state)
        return alignments, alignments


class _tf1_Decoder:
    """What `dynamic_decode` runs. It also has `batch_size`, `output_size` and `output_dtype`."""

    @property
    def tracks_own_finished(self):
        return False

    def initialize(self, name=None):
        """Returns which examples are finished, the first inputs and the first state."""
        raise NotImplementedError

    def step(self, time, inputs, state, name=None):
        """Returns the outputs, the next state and inputs, and which examples are finished."""
        raise NotImplementedError

    def finalize(self, outputs, final_state, sequence_lengths):
        raise NotImplementedError


def _tf1_decoded_size(cell, layer):
    """The shape of one example's output, once it has been through `layer`."""
    if layer is None:
        return cell.output_size
    batched = tf.nest.map_structure(tf.TensorShape([None]).concatenate, cell.output_size)
    return tf.nest.map_structure(lambda shape: shape[1:], layer.compute_output_shape(batched))


_tf1_BasicDecoderOutput = collections.namedtuple("BasicDecoderOutput", "rnn_output sample_id")


class _tf1_BasicDecoder(_tf1_Decoder):
    """Runs `cell`, and lets `helper` choose each next input."""

    def __init__(self, cell, helper, initial_state, output_layer=None):
        self._cell, self._helper = cell, helper
        self._initial_state, self._output_layer = initial_state, output_layer

    def _rnn_output_size(self):
        return _tf1_decoded_size(self._cell, self._output_layer)

    @property
    def batch_size(self):
        return self._helper.batch_size

    @property
    def output_size(self):
        return _tf1_BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self):
        dtype = tf.nest.flatten(self._initial_state)[0].dtype
        dtypes = tf.nest.map_structure(lambda _: dtype, self._rnn_output_size())
        return _tf1_BasicDecoderOutput(dtypes, self._helper.sample_ids_dtype)

    def initialize(self, name=None):
        return (*self._helper.initialize(), self._initial_state)

    def step(self, time, inputs, state, name=None):
        outputs, state = self._cell(inputs, state)
        if self._output_layer is not None:
            outputs = self._output_layer(outputs)
        seen = {"time": time, "outputs": outputs, "state": state}
        ids = self._helper.sample(**seen)
        done, inputs, state = self._helper.next_inputs(sample_ids=ids, **seen)
        return _tf1_BasicDecoderOutput(outputs, ids), state, inputs, done


class _tf1_Helper:
    """Chooses a decoder's inputs, through `initialize`, `sample` and `next_inputs`."""

    @property
    def batch_size(self):
        return self._batch_size

    @property
    def sample_ids_shape(self):
        return tf.TensorShape(getattr(self, "_sample_ids_shape", []))

    @property
    def sample_ids_dtype(self):
        return getattr(self, "_sample_ids_dtype", tf.int32)


def _tf1_embedder(embedding):
    if callable(embedding):
        return embedding
    return functools.partial(tf.compat.v1.nn.embedding_lookup, embedding)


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


class _tf1_Linear:
    """A dense layer whose variables are made at once, for inputs like `args`."""

    def __init__(
        self, args, output_size, build_bias, bias_initializer=None, kernel_initializer=None
    ):
        v1, parts = tf.compat.v1, tf.nest.flatten(args)
        shapes = [tf.TensorShape(getattr(part, "shape", None)) for part in parts]
        if not shapes or any(each.rank != 2 or each.as_list()[1] is None for each in shapes):
            raise ValueError(f"linear is expecting 2D arguments of known width: {shapes}")
        shape, dtype = [sum(int(each[1]) for each in shapes), output_size], parts[0].dtype
        self._weights = v1.get_variable("kernel", shape, dtype, kernel_initializer)
        self._biases = None
        if build_bias:
            start = v1.zeros_initializer() if bias_initializer is None else bias_initializer
            with v1.variable_scope(v1.get_variable_scope()) as scope:
                scope.set_partitioner(None)
                self._biases = v1.get_variable("bias", [output_size], dtype, start)

    def __call__(self, args):
        parts = tf.nest.flatten(args)
        product = tf.matmul(tf.concat(parts, 1) if parts[1:] else parts[0], self._weights)
        return product if self._biases is None else tf.nn.bias_add(product, self._biases)


def _tf1_swap_batch_and_time(tensor):
    rank = tensor.shape.rank
    if rank is None:
        return tf.transpose(tensor, tf.concat([[1, 0], tf.range(2, tf.rank(tensor))], 0))
    return tensor if rank < 2 else tf.transpose(tensor, [1, 0, *range(2, rank)])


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


def _tf1_attend(mechanism, output, state, layer):
    """The attention, alignments and next state of one mechanism."""
    alignments, state = mechanism(output, state=state)
    context = tf.matmul(alignments[:, tf.newaxis], mechanism.values)[:, 0]
    return layer(tf.concat([output, context], 1)) if layer else context, alignments, state


def _tf1_crf_steps(scores, lengths):
    """The scores by time, and for each time whether an example still runs."""
    is_running = tf.transpose(tf.sequence_mask(lengths, tf.shape(scores)[1]))
    return tf.transpose(scores, [1, 0, 2]), is_running[..., None]


def _tf1_crf_forward(steps, is_running, transitions, combine):
    """For each time and tag, the scores of all paths that end there, combined."""

    def advance(totals, step):
        longer = step[0] + combine(totals[:, :, None] + transitions, 1)
        return tf.ensure_shape(tf.where(step[1], longer, totals), totals.shape)

    # The first time stands still, so that a sequence of one needs no branch.
    moves = tf.logical_and(is_running, tf.range(tf.shape(steps)[0])[:, None, None] > 0)
    return tf.scan(advance, (steps, moves), steps[0])


def _tf1_crf_decode(potentials, transition_params, sequence_length):
    """The best sequence of tags of each example, padded with zeros, and its score."""
    steps, is_running = _tf1_crf_steps(potentials, sequence_length)
    best = _tf1_crf_forward(steps, is_running, transition_params, tf.reduce_max)
    is_running, into = is_running[..., 0], tf.transpose(transition_params)
    goes_on = tf.concat([is_running[1:], tf.zeros_like(is_running[:1])], 0)

    def back(later, step):
        totals = tf.where(step[1][:, None], step[0] + tf.gather(into, later), step[0])
        return tf.ensure_shape(tf.argmax(totals, 1, tf.int32), later.shape)

    last = tf.argmax(best[-1], 1, tf.int32)
    tags = tf.scan(back, (best, goes_on), last, reverse=True)
    # An empty sequence was given a first tag too.
    is_kept = tf.logical_or(is_running, tf.range(tf.shape(steps)[0])[:, None] < 1)
    return tf.transpose(tf.where(is_kept, tags, 0)), tf.reduce_max(best[-1], 1)


def _tf1_dynamic_decode(
    decoder,
    output_time_major=False,
    impute_finished=False,
    maximum_iterations=None,
    parallel_iterations=32,
    swap_memory=False,
    scope=None,
):
    """Steps `decoder` until all examples finish; returns outputs, last state and lengths."""
    v1, each = tf.compat.v1, tf.nest.map_structure

    def empty_record(size, dtype):
        shape = None
        if isinstance(size, tf.TensorShape) and size.rank != 0:
            rows = tf.get_static_value(tf.convert_to_tensor(decoder.batch_size))
            shape = tf.TensorShape([rows]).concatenate(size)
        return tf.TensorArray(dtype, size=0, dynamic_size=True, element_shape=shape)

    def advance(time, done, lengths, inputs, state, records):
        def blank(output):
            return v1.where(done, tf.zeros_like(output), output)

        def hold(new, old):
            if isinstance(old, tf.TensorArray):
                return new
            new.set_shape(old.shape)
            return new if new.shape.rank == 0 else v1.where(done, old, new)

        outputs, new_state, new_inputs, ended = decoder.step(time, inputs, state)
        if impute_finished:
            outputs, new_state = each(blank, outputs), each(hold, new_state, state)
        records = each(lambda record, output: record.write(time, output), records, outputs)
        lengths = v1.where(done, lengths, tf.zeros_like(lengths) + time + 1)
        ended = ended if decoder.tracks_own_finished else tf.logical_or(ended, done)
        return time + 1, ended, lengths, new_inputs, new_state, records

    with v1.variable_scope(scope, "decoder"):
        done, inputs, state = decoder.initialize()
        if maximum_iterations is not None:
            maximum_iterations = tf.convert_to_tensor(maximum_iterations, tf.int32)
        records = each(empty_record, decoder.output_size, decoder.output_dtype)
        _, _, lengths, _, state, records = v1.while_loop(
            lambda time, done, *_: tf.logical_not(tf.reduce_all(done)),
            advance,
            (tf.constant(0), done, tf.zeros_like(done, tf.int32), inputs, state, records),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=maximum_iterations,
        )
        outputs = each(lambda record: record.stack(), records)
        try:
            outputs, state = decoder.finalize(outputs, state, lengths)
        except NotImplementedError:
            pass
        if not output_time_major:
            outputs = each(_tf1_swap_batch_and_time, outputs)
    return outputs, state, lengths


class _tf1_graph_mode:
    """Runs code as TensorFlow 1 did, and restores TensorFlow 2 after it.

    A decorator and a context manager. Each of `patches` brings back one more
    old behavior. If `lasting`, what the code switches on is on in later uses.
    """

    def __init__(self, *patches, keep=(), lasting=True):
        self._patches, self._keep, self._lasting = patches, keep, lasting
        self._entered = []

    def __enter__(self):
        self._entered.append(self._start(self._lasting))

    def __exit__(self, *error):
        self._entered.pop().close()

    def __call__(self, function):
        import functools
        import inspect

        name = getattr(function, "__name__", "").lower()
        lasting = self._lasting and not name.startswith(("test", "benchmark"))

        @contextlib.contextmanager
        def running(args, kwargs):
            with self._start(lasting), self._clean_ups(name, args, kwargs):
                yield

        def plain(*args, **kwargs):
            with running(args, kwargs):
                return function(*args, **kwargs)

        async def coroutine(*args, **kwargs):
            with running(args, kwargs):
                return await function(*args, **kwargs)

        # Other tests run while a fixture waits at its `yield`.
        def generator(*args, **kwargs):
            steps = function(*args, **kwargs)
            resume, sent = steps.send, None
            while True:
                try:
                    with running(args, kwargs):
                        value = resume(sent)
                except StopIteration as end:
                    return end.value
                try:
                    resume, sent = steps.send, (yield value)
                except BaseException as error:
                    resume, sent = steps.throw, error

        async def async_generator(*args, **kwargs):
            steps = function(*args, **kwargs)
            resume, sent = steps.asend, None
            while True:
                try:
                    with running(args, kwargs):
                        value = await resume(sent)
                except StopAsyncIteration:
                    return
                try:
                    resume, sent = steps.asend, (yield value)
                except BaseException as error:
                    resume, sent = steps.athrow, error

        # pytest counts the parameters of a hook from its code object.
        def takes_one(first=self, /, *args, **kwargs):
            return takes_two(first, self, *args, **kwargs)

        def takes_two(first=self, second=self, /, *args, **kwargs):
            given = [each for each in (first, second) if each is not self]
            return plain(*given, *args, **kwargs)

        wrapper = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif inspect.isasyncgenfunction(function):
            wrapper = async_generator
        elif inspect.iscoroutinefunction(function):
            wrapper = coroutine
        elif name.startswith(("setup", "teardown")):
            count = getattr(function, "__code__", plain.__code__).co_argcount
            wrapper = (plain, takes_one, takes_two)[min(count, 2)]
        return functools.wraps(function)(wrapper)

    @contextlib.contextmanager
    def _clean_ups(self, name, args, kwargs):
        """Has the clean-ups that a function leaves run in graph mode too."""
        import unittest

        request, owner = kwargs.get("request"), args[0] if args else None
        if hasattr(request, "addfinalizer"):
            stock = request.addfinalizer
            request.addfinalizer = lambda finalizer: stock(self(finalizer))
        if isinstance(owner, unittest.TestCase) and name != "__init__":
            add = owner.addCleanup
        elif isinstance(owner, type) and issubclass(owner, unittest.TestCase):
            add = owner.addClassCleanup
        elif name == "setupmodule":
            add = unittest.addModuleCleanup
        else:
            yield
            return
        later = contextlib.ExitStack()
        add(later.close)  # The last to be added runs first.
        try:
            yield
        finally:
            add(lambda: later.push(self._start(lasting=False)))

    def _start(self, lasting):
        import sys
        from importlib.util import find_spec

        with contextlib.ExitStack() as stack:
            # A command may have uses for which TensorFlow is optional.
            if sys.modules.get("tensorflow") or find_spec("tensorflow"):
                for patch in self._patches:
                    patch(stack)
                self._switch(stack, lasting)
            return stack.pop_all()

    def _switch(self, stack, lasting):
        import sys

        import tensorflow.compat.v1 as v1
        from tensorflow.python import tf2
        from tensorflow.python.eager import context

        def swap(owner, name, value):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

        features = self._features()
        was_eager = context.default_execution_mode == context.EAGER_MODE
        if not (tf2.enabled() or (was_eager and all(features.values()))):
            return  # An outer use, or the process, has switched already.
        stack.callback(self._set_features, features)
        stack.callback(tf2.enable if tf2.enabled() else tf2.disable)
        if was_eager:  # In case the code calls disable_v2_behavior().
            stack.callback(v1.enable_v2_behavior)
        tf2.disable()  # Keras and tf.data choose by this.

        # Kept on TensorFlow's objects, so that copies of this class share it.
        enabled = vars(tf2).setdefault("_tf1_enabled", {})
        wanted = {f: enabled.get(f) or f in self._keep for f in features}
        self._set_features(wanted)

        def remember():
            enabled.update(self._features().items() - wanted.items())

        if lasting:
            stack.callback(remember)

        if context.global_seed() is not None:
            graph = v1.get_default_graph
            if graph().seed is None and not hasattr(graph(), "_tf1_seen"):
                graph().seed = context.global_seed()  # What setUp gave.
            stack.callback(lambda: setattr(graph(), "_tf1_seen", True))

        # Unlike graph.as_default(), this lets code reset the default graph.
        stack.enter_context(context.graph_mode())
        # New threads start in this mode.
        swap(context, "default_execution_mode", context.GRAPH_MODE)
        # Otherwise a traced function would create its variables eagerly.
        switches = context.context().context_switches
        innermost = [each.enter_context_fn for each in switches.stack[-1:]]
        if innermost == [context.eager_mode]:
            entered = vars(switches).setdefault("_tf1_entered", [])
            swap(switches, "stack", entered)

        # A graph that is entered now may be left at any later time.
        @contextlib.contextmanager
        def as_default(graph, stock=v1.Graph.as_default):
            with contextlib.ExitStack() as late, stock(graph):
                try:
                    yield graph
                finally:
                    if not sys.is_finalizing() and tf2.enabled():
                        self._switch(late, lasting=False)

        swap(v1.Graph, "as_default", as_default)

    @staticmethod
    def _features():
        import tensorflow.compat.v1 as v1
        from tensorflow.python.ops import control_flow_util

        return {
            "control_flow_v2": control_flow_util.ENABLE_CONTROL_FLOW_V2,
            "resource_variables": v1.resource_variables_enabled(),
            "tensor_equality": v1.Tensor._USE_EQUALITY,
            "v2_tensorshape": isinstance(v1.TensorShape([1])[0], int),
        }

    @staticmethod
    def _set_features(features):
        import tensorflow.compat.v1 as v1

        for name, is_on in features.items():
            getattr(v1, ("enable_" if is_on else "disable_") + name)()


def _tf1_graph_mode_class(*patches, except_for=(), inherited=False, **options):
    """Pins the tests that a class defines, or else the `inherited` ones."""
    pin = _tf1_graph_mode(*patches, lasting=False, **options)

    def decorate(cls):
        names = set(dir(cls)) - set(vars(cls)) if inherited else set(vars(cls))
        for name in sorted(names - {*except_for, "test_session"}):
            if not name.startswith(("test", "benchmark")):
                continue
            test = next(vars(c)[name] for c in cls.__mro__ if name in vars(c))
            if isinstance(test, (staticmethod, classmethod)):
                setattr(cls, name, type(test)(pin(test.__func__)))
            elif callable(test):
                setattr(cls, name, pin(test))
        return cls

    return decorate


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))


def _tf1_rnn_decoder(decoder_inputs, initial_state, cell, loop_function=None, scope=None):
    """Unrolls `cell`. With `loop_function`, each input but the first comes from an output."""
    outputs, state = [], initial_state
    with tf.compat.v1.variable_scope(scope or "rnn_decoder") as variables:
        for time, inputs in enumerate(decoder_inputs):
            if time and loop_function:
                with tf.compat.v1.variable_scope("loop_function", reuse=True):
                    inputs = loop_function(outputs[-1], time)
            if time:
                variables.reuse_variables()
            output, state = cell(inputs, state)
            outputs.append(output)
    return outputs, state


def _tf1_sequence_loss(
    logits,
    targets,
    weights,
    average_across_timesteps=True,
    average_across_batch=True,
    sum_over_timesteps=False,
    sum_over_batch=False,
    softmax_loss_function=None,
    name=None,
):
    """Weighted cross-entropy of a batch of sequences, as in tf.contrib.seq2seq."""
    ranks = [("Logits", logits, 3), ("Targets", targets, 2), ("Weights", weights, 2)]
    for what, tensor, rank in ranks:
        if len(tensor.shape) != rank:
            raise ValueError(f"{what} must be a tensor of rank {rank}")
    averaged = [0] * bool(average_across_batch) + [1] * bool(average_across_timesteps)
    summed = [0] * bool(sum_over_batch) + [1] * bool(sum_over_timesteps)
    if set(averaged) & set(summed):
        raise ValueError("average_across_... and sum_over_... cannot be set to True at same time.")
    with tf.name_scope(name or "sequence_loss"):
        loss_of = softmax_loss_function or tf.nn.sparse_softmax_cross_entropy_with_logits
        rows = tf.reshape(logits, [-1, tf.shape(logits)[2]])
        losses = loss_of(labels=tf.reshape(targets, [-1]), logits=rows) * tf.reshape(weights, [-1])
        axes = averaged or summed  # An average leaves the other axis alone, even if asked to sum.
        if len(axes) < 2:
            losses = tf.reshape(losses, tf.shape(logits)[:2])
        if not axes:
            return losses
        counted = weights if averaged else tf.cast(tf.not_equal(weights, 0), losses.dtype)
        total = tf.reduce_sum(losses, axes if len(axes) < 2 else None)
        return tf.math.divide_no_nan(total, tf.reduce_sum(counted, axes))


def _tf1_tile_batch(t, multiplier, name=None):
    """Repeats each row of each tensor in `t`, as in tf.contrib.seq2seq."""
    def repeat_rows(rows):
        rows = tf.convert_to_tensor(rows)
        size, count = tf.compat.dimension_value(rows.shape[0]), tf.get_static_value(multiplier)
        known = None if size is None or count is None else size * int(count)
        copies = tf.repeat(rows, multiplier, axis=0)
        result = tf.reshape(copies, tf.shape(copies))
        result.set_shape([known, *rows.shape[1:]])
        return result

    with tf.name_scope(name or "tile_batch"):
        return tf.nest.map_structure(repeat_rows, t)
