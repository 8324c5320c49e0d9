# migrator: support module, format 1, checksum 56e6e7f9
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


def _tf1_around(stack, owner, name):
    """Until `stack` is closed, the decorated function gets the calls of `owner.name`.

    Its first argument is what it replaces.
    """
    from unittest import mock

    def install(function):
        stock = getattr(owner, name)

        def patched(*args, **kwargs):
            return function(stock, *args, **kwargs)

        patched.__wrapped__ = stock
        stack.enter_context(mock.patch.object(owner, name, patched))

    return install


def _tf1_keras_layers(stack, minor):
    """Gives layers their old names, and custom layers the base class that they were written for."""
    import sys
    from unittest import mock

    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend
    from tf_keras.src.engine import base_layer_v1, functional, training

    Layer = base_layer_v1.Layer

    def is_custom(layer, method):
        home = getattr(getattr(layer, method), "__module__", None) or ""
        return not (home.startswith("tf_keras") or hasattr(layer, "_keras_style"))

    def as_tuples(tensors):
        if isinstance(tensors, (list, tuple)):
            shapes = [as_tuples(each) for each in tensors]
            return shapes[0] if len(shapes) == 1 else shapes
        return backend.int_shape(tensors) if hasattr(tensors, "shape") else None

    def count_from_one(stock, self, name, zero_based=False):
        stock(self, name, zero_based=False)

    _tf1_around(stack, Layer, "_init_set_name")(count_from_one)
    _tf1_around(stack, functional.Functional, "_init_set_name")(count_from_one)

    @_tf1_around(stack, Layer, "_maybe_build")
    def build_from_tuples(stock, self, inputs):
        if self.built or not is_custom(self, "build"):
            return stock(self, inputs)
        build = self.build
        vars(self)["build"] = lambda shapes: build(as_tuples(inputs))
        try:
            return stock(self, inputs)
        finally:
            del vars(self)["build"]

    @_tf1_around(stack, Layer, "__call__")
    def take_declared_shape(stock, self, *args, **kwargs):
        outputs = stock(self, *args, **kwargs)
        declares = is_custom(self, "compute_output_shape") or vars(self).get("_output_shape")
        tensors = v1.nest.flatten(outputs)
        if not (args and declares and all(isinstance(each, v1.Tensor) for each in tensors)):
            return outputs
        given = as_tuples(args[0])
        is_open = any(not each.shape[1:].is_fully_defined() for each in tensors if each.shape != [])
        if is_open and None not in (given if isinstance(given, list) else [given]):
            shapes = self.compute_output_shape(given)
            for tensor, shape in zip(tensors, shapes if len(tensors) > 1 else [shapes]):
                sizes = shape[0] if isinstance(shape, list) and len(shape) == 1 else shape
                declared = v1.TensorShape([None]).concatenate(v1.TensorShape(sizes)[1:])
                if tensor.shape.is_compatible_with(declared):
                    tensor.set_shape(declared)
        return outputs

    @_tf1_around(stack, Layer, "add_update")
    def take_pairs(stock, self, updates, inputs=None):
        listed = updates if isinstance(updates, list) else [] if updates is None else [updates]
        stock(self, [v1.assign(*each) if isinstance(each, tuple) else each for each in listed])

    def settable(name, own, other):
        def get(self):
            weights = gathered.fget(self)
            listed = getattr(self, own)
            # Old code appends to the result.
            return listed if list(map(id, weights)) == list(map(id, listed)) else weights

        def put(self, weights):
            vars(self)[own] = weights = list(weights)
            vars(self)[other] = [w for w in getattr(self, other) if id(w) not in map(id, weights)]

        gathered = getattr(Layer, name)
        stack.enter_context(mock.patch.object(Layer, name, property(get, put)))

    settable("trainable_weights", "_trainable_weights", "_non_trainable_weights")
    settable("non_trainable_weights", "_non_trainable_weights", "_trainable_weights")
    renamable = Layer.name.setter(lambda self, name: vars(self).update(_name=name))
    stack.enter_context(mock.patch.object(Layer, "name", renamable))

    @_tf1_around(stack, backend, "_get_variables")
    def initialize_all(stock, graph=None):
        return {*stock(graph), *graph.get_collection(v1.GraphKeys.GLOBAL_VARIABLES)}

    def assign_without_tracking(self, name, value, stock=Layer.__setattr__):
        """Before 2.3, a variable or a layer did not train for being an attribute of a layer."""
        caller = sys._getframe(1).f_globals.get("__name__", "")
        is_tracked = isinstance(self, training.Model) or hasattr(self, "_keras_style")
        # A wrapper of tf-keras finds the layer in it by tracking.
        is_wrapped = isinstance(vars(self).get(name), Layer)
        if caller.startswith(("tf_keras", "tensorflow")) or is_tracked or is_wrapped:
            stock(self, name, value)
        else:
            object.__setattr__(self, name, value)

    if minor < 3:
        stack.enter_context(mock.patch.object(Layer, "__setattr__", assign_without_tracking))


def _tf1_keras_internals(stack, minor):
    """Shows the insides of models, and their configs, as tools for standalone Keras read them."""
    import sys
    from unittest import mock

    import tensorflow as tf
    from tf_keras.src import backend
    from tf_keras.src.engine import base_layer_v1, functional, sequential, training_v1
    from tf_keras.src.engine.node import Node

    def offer(owner, name, read):
        stock = getattr(owner, name, None)

        def get(self):
            is_inside = sys._getframe(1).f_globals.get("__name__", "").startswith("tf_keras")
            return stock.fget(self) if stock and is_inside else read(self)

        stack.enter_context(mock.patch.object(owner, name, property(get), create=True))

    def inputs(node):
        return tf.nest.flatten(node.outputs) if node.is_input else node.keras_inputs

    def outputs(node):
        return tf.nest.flatten(node.outputs)

    def origins(part):
        return lambda node: [each._keras_history[part] for each in node.keras_inputs]

    def of_each(tensors, read):
        return lambda node: [read(each) for each in tensors(node)]

    for part, name in enumerate(("inbound_layers", "node_indices", "tensor_indices")):
        offer(Node, name, origins(part))
    for side, tensors in ("input", inputs), ("output", outputs):
        offer(Node, side + "_tensors", of_each(tensors, lambda each: each))
        offer(Node, side + "_shapes", of_each(tensors, backend.int_shape))
        offer(Node, side + "_masks", of_each(tensors, lambda x: getattr(x, "_keras_mask", None)))
    offer(Node, "arguments", lambda node: None if node.is_input else node.call_kwargs)
    if minor < 3:
        offer(training_v1.Model, "metrics", lambda model: model._compile_metrics)

    # Nothing tracks this now, and feeding the learning phase does no harm.
    for owner, name in (base_layer_v1.Layer, "uses_"), (tf.Tensor, "_uses_"):
        stack.enter_context(mock.patch.object(owner, name + "learning_phase", True, create=True))

    stack.callback(setattr, functional.Functional, "__name__", functional.Functional.__name__)
    functional.Functional.__name__ = "Model"

    @_tf1_around(stack, functional.Functional, "_init_graph_network")
    def connect_lists(stock, self, inputs, outputs):
        stock(self, *(list(each) if type(each) is tuple else each for each in (inputs, outputs)))

    @_tf1_around(stack, functional.Functional, "_get_node_attribute_at_index")
    def own_node_comes_first(stock, self, index, attribute, title):
        if not self._is_graph_network or (index < 0 and self._inbound_nodes):
            return stock(self, index, attribute, title)
        if index > 0:
            return stock(self, index - 1, attribute, title)
        return getattr(self, attribute[:-1].replace("_tensor", ""))

    @_tf1_around(stack, training_v1.Model, "_make_train_function")
    def name_slots_after_optimizer(stock, self):
        if self.train_function is not None or not hasattr(self.optimizer, "get_updates"):
            return stock(self)

        def get_updates(*args, unscoped=self.optimizer.get_updates, **kwargs):
            with backend.name_scope(type(self.optimizer).__name__):
                return unscoped(*args, **kwargs)

        with mock.patch.object(self.optimizer, "get_updates", get_updates):
            return stock(self)

    @_tf1_around(stack, sequential.Sequential, "get_config")
    def without_input_layer(stock, self):
        config = stock(self)
        if len(config["layers"]) == len(self.layers) + 1 > 1:
            shape = config["layers"].pop(0)["config"]["batch_input_shape"]
            config["layers"][0]["config"].setdefault("batch_input_shape", shape)
        return config


def _tf1_keras_draws(stack, minor):
    """Takes the seeds of weights and dropout from NumPy, so that np.random.seed fixes them."""
    import copy
    import inspect
    import types
    from unittest import mock

    import numpy as np
    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend, initializers
    from tf_keras.src.engine import base_layer_utils, base_layer_v1, training_arrays_v1

    def orthogonal(shape, gain, seed):
        source = np.random if seed is None or minor < 3 else np.random.RandomState()
        if seed is not None:
            source.seed(seed)
        draws = source.normal(size=[int(np.prod(shape[:-1])), shape[-1]])
        left, _, right = np.linalg.svd(draws, full_matrices=False)
        return gain * (left if left.shape == draws.shape else right).reshape(shape)

    def is_custom(initializer):
        home = getattr(initializer, "__module__", "tensorflow")
        return not home.startswith(("tf_keras", "tensorflow"))

    def as_it_was(initializer):
        def initial_value(shape, dtype=None):
            sizes = tuple(v1.TensorShape(shape).as_list())
            if isinstance(initializer, v1.initializers.orthogonal):
                return v1.cast(orthogonal(sizes, initializer.gain, initializer.seed), dtype)
            if not is_custom(initializer):
                seeded = copy.copy(initializer)
                seeded.seed = np.random.randint(10**7)
                return seeded(shape, dtype=dtype)
            takes_dtype = "dtype" in inspect.signature(initializer).parameters and minor > 2
            value = initializer(sizes, dtype=dtype.name) if takes_dtype else initializer(sizes)
            return v1.cast(value, dtype)

        is_unseeded = getattr(initializer, "seed", 0) is None
        is_orthogonal = isinstance(initializer, v1.initializers.orthogonal)
        return (
            initial_value if is_custom(initializer) or is_unseeded or is_orthogonal else initializer
        )

    @_tf1_around(stack, base_layer_v1.Layer, "add_weight")
    def add_weight(stock, self, *args, **kwargs):
        if hasattr(self, "_keras_style"):  # One of tf.layers.
            return stock(self, *args, **kwargs)
        names = ["name", "shape", "dtype", "initializer", "regularizer", "trainable", "constraint"]
        if args and isinstance(args[0], (list, tuple)):  # As in Keras 1.
            names = ["shape", "name"]
        kwargs.update(zip(names, args))
        given = initializers.get(kwargs.get("initializer"))
        kwargs["initializer"] = initializer = as_it_was(given)
        if is_custom(given):  # The weight had the shape of its value, whatever was declared.
            dtype = v1.as_dtype(kwargs.get("dtype") or self.dtype or backend.floatx())
            with v1.init_scope():
                value = initializer(() if kwargs.get("shape") is None else kwargs["shape"], dtype)
            kwargs["shape"] = value.shape if value.shape.is_fully_defined() else kwargs["shape"]
            kwargs["initializer"] = lambda shape, dtype=None: value
        return stock(self, **kwargs)

    @_tf1_around(stack, backend.RandomGenerator, "make_legacy_seed")
    def seed_from_numpy(stock, self):
        if hasattr(base_layer_utils.call_context().layer, "_keras_style"):
            return stock(self)
        return np.random.randint(10**7) if self._seed is None else self._seed

    @_tf1_around(stack, training_arrays_v1, "fit_loop")
    def shuffle_on(stock, *args, **kwargs):
        """Each epoch shuffled the order of the one before, not that of the data."""
        orders = {}

        def shuffle(indices):
            order = orders.setdefault(len(indices), indices.copy())
            np.random.shuffle(order)
            indices[:] = order

        numpy = types.SimpleNamespace(**vars(np))
        numpy.random = types.SimpleNamespace(shuffle=shuffle)
        with mock.patch.object(training_arrays_v1, "np", numpy):
            return stock(*args, **kwargs)


def _tf1_keras_statistics(stack, minor):
    """Updates the moving mean and variance of BatchNormalization as standalone Keras did."""
    import tensorflow.compat.v1 as v1
    from tf_keras.api._v1.keras.layers import BatchNormalization
    from tf_keras.src.engine import base_layer_utils

    @_tf1_around(stack, BatchNormalization, "_assign_moving_average")
    def update(stock, self, average, value, momentum, inputs_size):
        if hasattr(self, "_keras_style"):  # One of tf.layers.
            return stock(self, average, value, momentum, inputs_size)
        if average is self.moving_variance:
            inputs = base_layer_utils.call_context().inputs
            count = v1.cast(v1.size(inputs) // v1.size(value), value.dtype)
            value *= count / (count - 1 - self.epsilon)
        if minor > 2:
            return stock(self, average, value, momentum, inputs_size)
        # The initial value has no weight: the first batch replaces it.
        with v1.init_scope():
            total, weight = (
                v1.Variable(v1.zeros(shape, value.dtype), False, use_resource=True)
                for shape in (average.shape, [])
            )
        kept = self.momentum
        total = total.assign(kept * total + (1 - kept) * value)
        return average.assign(total / weight.assign(kept * weight + (1 - kept)))


def _tf1_keras_losses(stack, minor):
    """Weights, masks and averages losses and metrics as standalone Keras did."""
    import contextlib
    import functools
    from unittest import mock

    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend, losses, metrics
    from tf_keras.src.engine import training_generator_v1, training_utils_v1, training_v1
    from tf_keras.src.utils import losses_utils

    def rows(tensor):
        return v1.cast(v1.shape(tensor)[0], backend.floatx())

    def among_those_that_count(weights):
        return weights / v1.reduce_mean(v1.cast(v1.not_equal(weights, 0), weights.dtype))

    @_tf1_around(stack, training_v1.Model, "_prepare_total_loss")
    def total_loss(stock, self, masks):
        with contextlib.ExitStack() as scope:

            def swap(owner, name, value):
                scope.enter_context(mock.patch.object(owner, name, value))

            if minor > 2:  # Masked steps counted in the mean.
                unscaled = losses_utils.apply_mask
                swap(losses_utils, "apply_valid_mask", lambda *given: unscaled(*given[:3]))
            for end in self._training_endpoints if minor < 3 else ():
                if end.sample_weight is not None:
                    swap(end, "_sample_weight", among_those_that_count(end.sample_weight))
                if end.output_loss_metric is not None and end.output.shape.rank:
                    mean = functools.partial(end.output_loss_metric, sample_weight=rows(end.output))
                    swap(end, "_output_loss_metric", mean)
            return stock(self, masks)

    def take_cosine(module, sign):
        def cosine_proximity(y_true, y_pred):
            return sign * losses.cosine_similarity(y_true, y_pred)

        @_tf1_around(stack, module, "deserialize")
        def by_name(stock, name, *args, **kwargs):
            is_cosine = name in ("cosine", "cosine_proximity", "cosine_similarity")
            return cosine_proximity if is_cosine else stock(name, *args, **kwargs)

    take_cosine(losses, 1)
    take_cosine(metrics, 1 if minor < 3 else -1)
    sizes = []

    @_tf1_around(stack, training_generator_v1, "_make_execution_function")
    def step_of_generator(stock, model, mode, class_weight=None):
        def step(*batch):
            batch = batch[0] if len(batch) == 1 and isinstance(batch[0], list) else batch
            results = run(*batch)
            arrays = [each for each in v1.nest.flatten(batch) if getattr(each, "shape", ())]
            sizes[:] = [each.shape[0] for each in arrays[:1]]
            return results

        run = stock(model, mode, class_weight)
        return run if mode == "predict" else step

    if minor > 2:
        return

    @_tf1_around(stack, training_utils_v1.MetricsAggregator, "aggregate")
    def weigh_batches_by_size(stock, self, results, *bounds):
        if bounds or not sizes:
            return stock(self, results, *bounds)
        size = sizes.pop()
        if vars(self).get("_tf1_counted") is not self.results:  # Each epoch has a new list.
            self._tf1_counted, self.num_samples, self.use_steps = self.results, 0, False
        self.num_samples += size
        return stock(self, results, 0, size)

    @_tf1_around(stack, training_utils_v1, "call_metric_function")
    def mean_of_batches(stock, metric, y_true, y_pred=None, weights=None, mask=None):
        if type(metric) is not metrics.MeanMetricWrapper or not y_pred.shape.rank:
            return stock(metric, y_true, y_pred, weights, mask)
        scores = metric._fn(y_true, y_pred)
        if mask is not None:
            mask = v1.cast(mask, scores.dtype)
            scores *= mask / v1.reduce_mean(mask)
        if weights is not None:
            inner = list(range(weights.shape.rank, scores.shape.rank))
            scores = v1.reduce_mean(scores, inner) * among_those_that_count(weights)
        score = backend.mean(scores)
        with mock.patch.object(metric, "_fn", lambda y_true, y_pred: score):
            return metric(score, score, sample_weight=rows(y_pred))

    @_tf1_around(stack, backend, "_get_logits")
    def clip_probabilities(stock, output, from_logits, op_type, fn_name):
        if from_logits or op_type != "Sigmoid":
            return output, from_logits
        clipped = v1.clip_by_value(output, backend.epsilon(), 1 - backend.epsilon())
        return v1.log(clipped / (1 - clipped)), True


def _tf1_keras_optimizers(stack, minor):
    """Makes the first optimizers of tf-keras those of standalone Keras, by name too."""
    import tensorflow.compat.v1 as v1
    import tf_keras
    from tf_keras.src import backend
    from tf_keras.src.engine import training_v1
    from tf_keras.src.optimizers import optimizer_v1

    # What 2.3 took by position after the learning rate.
    later_orders = {
        "SGD": ["momentum", "nesterov"],
        "RMSprop": ["rho"],
        "Adagrad": [],
        "Adadelta": ["rho"],
        "Adam": ["beta_1", "beta_2", "amsgrad"],
        "Adamax": ["beta_1", "beta_2"],
        "Nadam": ["beta_1", "beta_2"],
    }

    def adapt(name, kind):
        @_tf1_around(stack, kind, "__init__")
        def make(stock, self, *args, **kwargs):
            if minor > 2:
                kwargs.update(zip(["learning_rate", *later_orders[name]], args))
                args = ()
            if "learning_rate" in kwargs:
                kwargs.setdefault("lr", kwargs.pop("learning_rate"))
            stock(self, *args, **kwargs)
            if minor > 2:
                self.learning_rate = self.lr

        @_tf1_around(stack, kind, "get_updates")
        def get_updates(stock, self, *args, **kwargs):
            kwargs.pop("constraints", None)
            if args and isinstance(args[0], (list, tuple)):  # (params, constraints, loss)
                return stock(self, params=args[0], loss=args[2] if args[2:] else kwargs["loss"])
            return stock(self, *args, **kwargs)

    class Ahead:
        """2.2 raced to read its counter and add 1, and nearly always read it once it had grown."""

        def __init__(self, counter):
            self.dtype, self._read = counter.dtype, v1.identity(counter.assign_add(1))

        def assign_add(self, one):
            self._read += one
            return self._read

        def __tf_tensor__(self, dtype=None, name=None):
            return self._read

    def count_ahead(stock, self, *args, **kwargs):
        counter, self.iterations = self.iterations, Ahead(self.iterations)
        try:
            return stock(self, *args, **kwargs)
        finally:
            self.iterations = counter
            self.weights = [counter if type(each) is Ahead else each for each in self.weights]

    kinds = {name: getattr(optimizer_v1, name) for name in later_orders}
    for name, kind in kinds.items():
        adapt(name, kind)
        if minor == 2 and "adam" in name.lower():
            _tf1_around(stack, kind, "get_updates")(count_ahead)
    by_name = {name.lower(): kind for name, kind in kinds.items()}
    stack.enter_context(tf_keras.utils.custom_object_scope(by_name))

    @_tf1_around(stack, optimizer_v1.Optimizer, "get_gradients")
    def clip_together(stock, self, loss, params):
        gradients = stock(object(), loss, params)  # Which has nothing to clip by.
        if getattr(self, "clipnorm", 0) > 0:
            norm = v1.sqrt(v1.add_n([v1.reduce_sum(v1.square(each)) for each in gradients]))
            factor = self.clipnorm / v1.maximum(norm, self.clipnorm)
            gradients = [v1.scalar_mul(factor, each) for each in gradients]
        if getattr(self, "clipvalue", 0) > 0:
            limit = self.clipvalue
            gradients = [backend.clip(each, -limit, limit) for each in gradients]
        return gradients

    @_tf1_around(stack, training_v1.Model, "_make_train_function")
    def keep_moments(stock, self):
        """tf-keras builds the step anew when sample weights come or go."""
        if not isinstance(self.optimizer, optimizer_v1.Optimizer):
            return stock(self)
        made = vars(self._training_endpoints[0]).setdefault("_tf1_moments", [])
        earlier, build = made[::-1], self.optimizer.get_updates

        def reuse(create, **options):
            if earlier:
                return earlier.pop()
            made.append(create(**options))
            return made[-1]

        def get_updates(**arguments):
            with v1.variable_creator_scope(reuse):
                return build(**arguments)

        self.optimizer.get_updates = get_updates
        try:
            return stock(self)
        finally:
            del self.optimizer.get_updates


def _tf1_keras_methods(stack, minor):
    """Lets fit, the generator methods and backend.function take their old arguments."""
    import numpy as np
    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend
    from tf_keras.src.engine import training_v1

    renamed = {
        "nb_epoch": "epochs",
        "nb_val_samples": "validation_steps",
        "val_samples": "steps",
        "nb_worker": "workers",
        "pickle_safe": "use_multiprocessing",
        "max_q_size": "max_queue_size",
    }

    def with_old_arguments(stock, self, *args, **kwargs):
        kwargs = {renamed.get(name, name): value for name, value in kwargs.items()}
        if "samples_per_epoch" in kwargs:
            size = getattr(args[0] if args else kwargs["generator"], "batch_size", 1)
            kwargs["steps_per_epoch"] = kwargs.pop("samples_per_epoch") // size
        is_reading = stock.__name__.startswith(("evaluate", "predict"))
        if is_reading and minor < 3 and len(args) == 3 and isinstance(args[2], int):
            *args, kwargs["max_queue_size"] = args  # That position is now the callbacks'.
        return stock(self, *args, **kwargs)

    for name in ("fit", "fit_generator", "evaluate_generator", "predict_generator"):
        _tf1_around(stack, training_v1.Model, name)(with_old_arguments)

    @_tf1_around(stack, backend.GraphExecutionFunction, "__init__")
    def run_updates_alone(stock, self, inputs, outputs, *args, **kwargs):
        is_empty = not v1.nest.flatten(outputs)
        stock(self, inputs, [v1.constant(0)] if is_empty else outputs, *args, **kwargs)
        if is_empty:
            self.outputs, self._outputs_structure = [], []

    @_tf1_around(stack, backend.GraphExecutionFunction, "__call__")
    def feed_lists_as_arrays(stock, self, inputs):
        if isinstance(inputs, (list, tuple)):
            inputs = [np.asarray(x) if isinstance(x, (list, tuple)) else x for x in inputs]
        return stock(self, inputs)


def _tf1_keras_files(stack):
    """Saves as HDF5 whatever the file's name, and trains on from a saved optimizer's state."""
    from tf_keras.src.saving import saving_api
    from tf_keras.src.saving.legacy import hdf5_format, save, saving_utils

    @_tf1_around(stack, saving_api, "get_save_format")
    def format_of_model(stock, path, save_format):
        return stock(path, save_format or "h5")

    @_tf1_around(stack, saving_api, "save_weights")
    def save_weights(stock, model, filepath, overwrite=True, save_format=None, **options):
        save.save_weights(model, filepath, overwrite, save_format or "h5", **options)

    @_tf1_around(stack, saving_api, "load_weights")
    def load_weights(stock, model, filepath, **options):
        return save.load_weights(model, filepath, **options)

    loaded = []

    @_tf1_around(stack, saving_utils, "try_build_compiled_arguments")
    def note_model(stock, model):
        loaded[:] = [model]
        stock(model)

    @_tf1_around(stack, hdf5_format, "load_optimizer_weights_from_hdf5_group")
    def read_state(stock, file):
        model, values = loaded.pop(), stock(file)
        model._make_train_function()  # Only its variables are trained with.
        optimizer = model.optimizer
        if len(values) == len(optimizer.weights) + 1:  # 2.3 saved the step of every optimizer.
            optimizer.weights.insert(0, optimizer.iterations)
        elif len(values) < len(optimizer.weights) and hasattr(optimizer, "m_schedule"):
            values.insert(1, optimizer.get_weights()[1])  # 2.2 did not save Nadam's schedule.
        return values


def _tf1_keras_2_2(stack, minor=2):
    """Makes tf-keras compute what standalone Keras 2.2 did, until `stack` is closed."""
    from unittest import mock

    import tf_keras

    if hasattr(tf_keras, "_tf1_standalone"):
        return False  # An outer use has seen to it.
    stack.enter_context(mock.patch.object(tf_keras, "_tf1_standalone", minor, create=True))
    _tf1_keras_layers(stack, minor)
    _tf1_keras_internals(stack, minor)
    _tf1_keras_draws(stack, minor)
    _tf1_keras_statistics(stack, minor)
    _tf1_keras_losses(stack, minor)
    _tf1_keras_optimizers(stack, minor)
    _tf1_keras_methods(stack, minor)
    _tf1_keras_files(stack)
    return True


def _tf1_random_gamma(shape, alpha, beta=None, dtype="float32", seed=None, name=None):
    """`tf.random.gamma`, which now forgets the sizes of 1 in a partly known `alpha`."""
    alpha = tf.convert_to_tensor(alpha, dtype)
    beta = tf.convert_to_tensor(1 if beta is None else beta, dtype)
    draws = tf.random.gamma(shape, alpha, beta, dtype, seed, name)
    sizes = tf.broadcast_static_shape(alpha.shape, beta.shape)
    if draws.shape.rank is not None and sizes.rank is not None:
        draws.set_shape([None] * (draws.shape.rank - sizes.rank) + sizes.as_list())
    return draws
