# migrator: support module, format 1, checksum c209f737
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib

import tensorflow as tf


def _tf1_shuffled_rows(size, buffer_size, draw, at_once):
    """The rows that a fused shuffle takes from `size` rows, without end and `at_once` at a time.

    Each step of it swapped the buffer's first row with a drawn one, and gave that out.
    `draw(first, count)` gives its random numbers. Thousands of steps are worked out together.
    """
    window = tf.minimum(size, buffer_size)
    count = (tf.maximum(window, 8192) // (4 * at_once) + 1) * 4 * at_once  # Draws come in fours.
    steps, places = tf.range(count), tf.range(count + window)

    @tf.autograph.experimental.do_not_convert
    def advance(waiting, first):
        upcoming = first + steps
        rows = tf.concat([waiting, (upcoming + window) % size], 0)
        drawn = steps + draw(first, count) % tf.minimum(window, size - upcoming % size)
        # A place holds what the last step that drew it had found in its own place, and so on.
        latest = tf.math.unsorted_segment_max(steps, drawn, count + window)
        origins = tf.where(latest < 0, places, latest)
        origins, _ = tf.while_loop(
            lambda known, further: tf.reduce_any(tf.not_equal(known, further)),
            lambda _, further: (further, tf.gather(further, further)),
            (origins, tf.gather(origins, origins)),
        )
        by_place = -tf.math.top_k(-(drawn * count + steps), tf.cast(count, tf.int32)).values
        place, step = by_place // count, by_place % count
        is_again = tf.equal(place, tf.roll(place, 1, 0))
        found = tf.where(is_again, tf.gather(origins, tf.roll(step, 1, 0)), place)
        given = tf.scatter_nd(tf.expand_dims(step, 1), found, [count])
        return tf.gather(rows, origins[count:]), tf.reshape(tf.gather(rows, given), [-1, at_once])

    return tf.data.Dataset.range(0, 2**62, count).scan(tf.range(window), advance).unbatch()


def _tf1_fused_shuffle(repeated, replay=None):
    """A seeded `shuffle().repeat()` of tensors or of a range, in the order of TensorFlow 1.

    That fused the two into one op, which drew from one stream through all epochs. Any other
    dataset is returned as it is, unless there is a `replay` for shuffles of other sources.
    """
    from tensorflow.python.data.ops import dataset_ops

    idle, options = {"Skip": 0, "Take": -1, "Repeat": 1, "Prefetch": 0}, []

    def unwrapped(dataset):
        while isinstance(dataset, dataset_ops.DatasetV1Adapter):
            dataset = dataset._dataset
        return dataset, type(dataset).__name__.lstrip("_").removesuffix("Dataset")

    def earlier(dataset):
        """The step before, but for those that do nothing."""
        dataset, kind = unwrapped(dataset._input_dataset)
        if kind == "Options":
            options.append(dataset._options_attr)
            return earlier(dataset)
        amount = getattr(dataset, "_count", getattr(dataset, "_buffer_size", None))
        is_idle = kind in idle and tf.get_static_value(amount) == idle[kind]
        return earlier(dataset) if is_idle else (dataset, kind)

    last, kind = unwrapped(repeated)
    shuffle, is_fused = last, kind == "ShuffleAndRepeat"
    if kind == "Repeat" and tf.get_static_value(last._count) not in (0, 1):
        shuffle, kind = earlier(last)
        is_fused = kind == "Shuffle" and shuffle._reshuffle_each_iteration in (None, True)
    # Without a seed of its own it had no order to keep.
    if not (is_fused and getattr(shuffle, "_is_seeded", tf.get_static_value(shuffle._seed2) != 0)):
        return repeated
    source, kind = earlier(shuffle)
    if kind not in ("TensorSlice", "Range") and not replay:
        return repeated
    as_written = tf.autograph.experimental.do_not_convert  # Converting takes half a second.
    seeds = tf.stack([shuffle._seed, shuffle._seed2])

    def draw(first, amount):
        key, stream = tf.unstack(tf.bitcast(seeds, tf.uint64))
        counter = [tf.cast(first // 4, tf.uint64), stream]
        numbers = tf.raw_ops.StatelessRandomUniformFullIntV2(
            shape=[amount], key=[key], counter=counter, alg=1, dtype=tf.uint32
        )
        return tf.cast(numbers, tf.int64)

    def in_order(size, width, pick):
        at_once = tf.clip_by_value(2**16 // tf.cast(tf.maximum(width, 1), tf.int64), 1, 1024)
        rows = _tf1_shuffled_rows(tf.maximum(size, 1), shuffle._buffer_size, draw, at_once)
        return rows.map(as_written(pick)).unbatch()

    @as_written
    def of_tensors(*tensors):
        size = tf.shape(tensors[0], tf.int64)[0]
        width = sum(tf.reduce_prod(tf.shape(each)[1:]) for each in tensors)
        return in_order(size, width, lambda rows: tuple(tf.gather(each, rows) for each in tensors))

    if shuffle is not last and tf.get_static_value(last._count) is None:
        # A single epoch was not fused, and drew its seeds first.
        seeds = tf.where(tf.equal(last._count, 1), draw(0, 2), seeds)
    if kind == "TensorSlice":
        # A one-shot iterator copies a constant for each use of it, so all uses are in a function.
        ordered = tf.data.Dataset.from_tensors(tuple(source._tensors)).flat_map(of_tensors)
        size = tf.compat.dimension_value(source._tensors[0].shape.with_rank_at_least(1)[0])
        size = source.cardinality() if size is None else size
    elif kind == "Range":
        size = source.cardinality()
        ordered = in_order(size, 1, lambda rows: source._start + source._step * rows)
    if kind in ("TensorSlice", "Range"):
        ordered = ordered.repeat()
        if not (isinstance(size, int) and size and tf.get_static_value(last._count) == -1):
            # Of a dataset that is known to be endless, what is taken is the cardinality.
            ordered = ordered.take(tf.maximum(last._count * size, -1))
    else:
        ordered = replay(source, shuffle._buffer_size, last._count, last.cardinality(), draw)
    for each in reversed(options):
        ordered = ordered.with_options(each)
    result = dataset_ops.UnaryUnchangedStructureDataset(last, ordered._variant_tensor)
    result._ordered = ordered  # Eagerly, its functions last as long as it does.
    return result if repeated is last else dataset_ops.DatasetV1Adapter(result)


def _tf1_data_order(stack):
    """Gives each seeded `shuffle().repeat()` its order of TensorFlow 1, until `stack` is closed.

    Unless it shuffles tensors or a range, the draws are replayed one by one, which is slow.
    """
    from unittest import mock

    from tensorflow.python.data.experimental.ops import shuffle_ops
    from tensorflow.python.data.ops import dataset_ops

    Dataset, Optional = tf.compat.v2.data.Dataset, tf.experimental.Optional
    stock_shuffle, stock_repeat = Dataset.shuffle, Dataset.repeat
    stock_fused = shuffle_ops._ShuffleAndRepeatDataset

    def replay(dataset, size, count, total, draw):
        def steps(position, element):
            # An element enters the buffer, and one leaves if it is full. All leave at the end.
            enter = tf.cast(element.has_value(), tf.int64)
            full = tf.cast(position + 1 >= size, tf.int64)
            leave = enter * full + (1 - enter) * tf.minimum(position, size - 1)
            return Dataset.range(enter + leave).map(lambda step: (step < enter, element))

        def number(state, step):
            entered, drawn, waiting = state

            def enter():
                return (entered + 1, drawn, tf.concat([waiting, [entered]], 0)), entered

            def leave():
                place = draw(drawn, 4)[drawn % 4] % tf.size(waiting, tf.int64)
                rest = tf.concat([waiting[:place], waiting[:1], waiting[place + 1 :]], 0)[1:]
                return (entered, drawn + 1, rest), waiting[place]

            state, which = tf.cond(step[0], enter, leave)
            return state, (which, step[1])

        epoch = dataset.enumerate().map(lambda _, element: Optional.from_value(element))
        end = Dataset.range(1).map(lambda _: Optional.empty(dataset.element_spec))
        epochs = stock_repeat(epoch.concatenate(end).enumerate().flat_map(steps), count)
        zero = tf.zeros([], tf.int64)
        numbered = epochs.scan((zero, zero, tf.zeros([0], tf.int64)), number)
        # An element is held until its number comes up for the second time.
        left = numbered.group_by_window(lambda which, _: which, lambda _, two: two.take(1), 2)
        ordered = left.map(lambda _, element: element.get_value())
        # An endless dataset is the same when it is repeated, and then knows that it is endless.
        open_ended = stock_repeat(ordered, tf.cast(tf.where(tf.equal(total, -1), -1, 1), tf.int64))
        counted = ordered.apply(tf.data.experimental.assert_cardinality(total))
        variants = tf.stack([each._variant_tensor for each in (counted, open_ended)])
        chosen = tf.gather(variants, tf.cast(total < 0, tf.int32))
        return dataset_ops.UnaryUnchangedStructureDataset(ordered, chosen)

    def shuffle(self, buffer_size, seed=None, reshuffle_each_iteration=None, name=None):
        reshuffles = reshuffle_each_iteration is None or bool(reshuffle_each_iteration)
        shuffled = stock_shuffle(self, buffer_size, seed, reshuffles, name)
        shuffled._is_seeded = seed is not None
        return shuffled

    def repeat(self, count=None, name=None):
        return _tf1_fused_shuffle(stock_repeat(self, count, name), replay)

    def fused(dataset, buffer_size, count=None, seed=None):
        with mock.patch.object(shuffle_ops, stock_fused.__name__, stock_fused):  # It names itself.
            shuffled = stock_fused(dataset, buffer_size, count, seed)
        shuffled._is_seeded = seed is not None
        return _tf1_fused_shuffle(shuffled, replay)

    stack.enter_context(mock.patch.multiple(Dataset, shuffle=shuffle, repeat=repeat))
    stack.enter_context(mock.patch.object(shuffle_ops, "_ShuffleAndRepeatDataset", fused))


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
