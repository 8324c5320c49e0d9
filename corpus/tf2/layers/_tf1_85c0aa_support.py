# migrator: support module, format 1, checksum 4382251c
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib

import tensorflow as tf


class _tf1_HParams:
    """Typed, named hyperparameters, in place of tf.contrib.training.HParams."""

    def __init__(self, hparam_def=None, model_structure=None, **values):
        if hparam_def is not None:
            raise NotImplementedError("HParamDef was removed from TensorFlow")
        self._hparam_types = {}
        self._model_structure = model_structure
        for name, value in values.items():
            self.add_hparam(name, value)

    def add_hparam(self, name, value):
        if getattr(self, name, None) is not None:
            raise ValueError("Hyperparameter name is reserved: " + name)
        is_list = isinstance(value, (list, tuple))
        if is_list and not value:
            raise ValueError("Multi-valued hyperparameters cannot be empty: " + name)
        self._hparam_types[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name, value):
        kind, is_list = self._hparam_types[name]
        if isinstance(value, list) and not is_list:
            raise ValueError("Must not pass a list for single-valued parameter: " + name)
        if is_list and not isinstance(value, list):
            raise ValueError(f"Must pass a list for multi-valued parameter: {name}.")
        cast = [self._cast(name, kind, item) for item in (value if is_list else [value])]
        setattr(self, name, cast if is_list else cast[0])

    def del_hparam(self, name):
        if hasattr(self, name):
            delattr(self, name)
            del self._hparam_types[name]

    def get(self, key, default=None):
        if key not in self._hparam_types:
            return default
        kind, is_list = self._hparam_types[key]
        if default is not None:
            if is_list != isinstance(default, list):
                raise ValueError(f"Hparam '{key}' is incompatible with default={default}")
            for item in default if is_list else [default]:
                self._cast(key, kind, item)
        return getattr(self, key)

    def values(self):
        return {name: getattr(self, name) for name in self._hparam_types}

    def override_from_dict(self, values_dict):
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    set_from_map = override_from_dict

    def parse(self, values):
        import re

        clause = re.compile(
            r"([a-zA-Z][\w.]*)(?:\[\s*(\d+)\s*\])?\s*=\s*(?:\[([^\]]*)\]|([^,\[]*))(?:$|,\s*)"
        )
        found, position = {}, 0
        while position < len(values):
            match = clause.match(values, position)
            if not match:
                raise ValueError("Malformed hyperparameter value: " + values[position:])
            name, index, items, single = match.groups()
            if name not in self._hparam_types:
                raise ValueError("Unknown hyperparameter type for " + name)
            by_index = found.setdefault(name, {}) if index else None
            is_open = isinstance(by_index, dict) and int(index) not in by_index
            if name in found and not is_open:
                raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
            if index and items is not None:
                raise ValueError("Assignment of a list to a list index.")
            if index:  # Only a hyperparameter that is a dictionary takes the result.
                by_index[int(index)] = self._read(name, single)
            elif items is None:
                found[name] = self._read(name, single)
            else:
                found[name] = [self._read(name, i) for i in re.split("[ ,]", items) if i]
            position = match.end()
        return self.override_from_dict(found)

    def parse_json(self, values_json):
        import json

        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent=None, separators=None, sort_keys=False):
        import json

        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def get_model_structure(self):
        return self._model_structure

    def set_model_structure(self, model_structure):
        self._model_structure = model_structure

    def __contains__(self, key):
        return key in self._hparam_types

    def __str__(self):
        return ",".join(f"{name}={value}" for name, value in self.values().items())

    def __repr__(self):
        return f"HParams({sorted(self.values().items())})"

    def _read(self, name, text):
        kind = self._hparam_types[name][0]
        try:
            if kind is bool:
                words = {"true": True, "True": True, "false": False, "False": False}
                return words[text] if text in words else bool(int(text))
            return kind(text)
        except ValueError:
            raise ValueError(f"Could not parse hparam '{name}' with value '{text}'") from None

    @staticmethod
    def _cast(name, kind, value):
        import numbers

        if kind is type(None) or type(value) is kind:
            return value
        families = [(str, bytes), bool, numbers.Integral, numbers.Number]
        family = next((each for each in families if issubclass(kind, each)), object)
        if not isinstance(value, family) or (kind is bool) != isinstance(value, bool):
            raise ValueError(f"Could not cast hparam '{name}' of type '{kind}' from {value!r}")
        return kind(value)


def _tf1_alpha_dropout(x, keep_prob, noise_shape=None, seed=None, name=None):
    """Dropout that keeps the mean and the variance of what SELU gives."""
    with tf.name_scope(name or "alpha_dropout"):
        x = tf.convert_to_tensor(x, name="x")
        keep = tf.convert_to_tensor(keep_prob, x.dtype, name="keep_prob")
        known = tf.get_static_value(keep)
        if known is not None and not 0 < known <= 1:
            raise ValueError(f"keep_prob must be in the range (0, 1], got {keep_prob}")
        if known == 1:
            return x
        floor = -1.7580993408473766  # What SELU tends to.
        shape = tf.shape(x) if noise_shape is None else noise_shape
        kept = tf.floor(tf.add(keep, tf.random.uniform(shape, seed=seed, dtype=x.dtype), "noise"))
        scale = tf.math.rsqrt(keep + keep * (1 - keep) * floor**2)
        dropped = kept * x + floor * (1 - kept)
        return scale * dropped + -scale * floor * (1 - keep)


def _tf1_with_batch_of(output_shape, result):
    """A transposed convolution took its static batch size from there, and now from its input."""
    sizes = tf.get_static_value(output_shape, partial=True)
    batch = None if sizes is None else tf.compat.dimension_value(tf.get_static_value(sizes[0]))
    if batch is not None and batch >= 0 and result.shape.rank:
        result.set_shape([int(batch)] + [None] * (result.shape.rank - 1))
    return result


def _tf1_conv2d_transpose(
    value=None,
    filter=None,
    output_shape=None,
    strides=None,
    padding="SAME",
    data_format="NHWC",
    name=None,
    input=None,
    filters=None,
    dilations=None,
):
    given = value if input is None else input, filter if filters is None else filters
    options = strides, padding, data_format, dilations, name
    return _tf1_with_batch_of(output_shape, tf.nn.conv2d_transpose(*given, output_shape, *options))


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


def _tf1_mended(function):
    """Returns a tf-slim function, after putting back private names that it needs.

    tf-slim 1.1 looks them up in modules from which TensorFlow has moved them.
    """
    import importlib

    import tensorflow as tf
    from tf_keras.api._v1.keras.__internal__.legacy import layers

    v1 = tf.compat.v1
    for path, home, names in [
        ("framework.ops", v1, "IndexedSlices Tensor"),
        ("layers.normalization", layers, "BatchNormalization"),
        ("ops.array_ops", v1, "stack unstack"),
        ("ops.control_flow_ops", v1, "Assert case cond while_loop"),
        ("training.checkpoint_management", v1.train, "latest_checkpoint"),
    ]:
        module = importlib.import_module("tensorflow.python." + path)
        for name in names.split():
            vars(module).setdefault(name, getattr(home, name))
    scopes = importlib.import_module("tensorflow.python.ops.variable_scope")
    vars(scopes).setdefault("variable", v1.Variable)
    return function


def _tf1_predict_classes(model):
    """model.predict_classes, which a Sequential no longer has. One output is cut at a half."""

    def predict_classes(x, batch_size=32, verbose=0):
        scores = model.predict(x, batch_size=batch_size, verbose=verbose)
        return (scores > 0.5).astype("int32") if scores.shape[-1] == 1 else scores.argmax(-1)

    return getattr(model, "predict_classes", predict_classes)


def _tf1_xavier_initializer(uniform=True, seed=None, dtype="float32"):
    """Unlike Glorot's in TensorFlow, it scales each part of a partitioned variable by itself."""
    import math

    import tensorflow as tf

    def initializer(shape, dtype=dtype, partition_info=None):
        if not tf.as_dtype(dtype).is_floating:
            raise TypeError("Cannot create initializer for non-floating point type.")
        sizes = [int(size) for size in shape] or [1]
        fan = math.prod(sizes[:-2]) * sum(sizes[-2:]) / len(sizes[-2:])
        if uniform:
            limit = math.sqrt(3.0 / fan)
            return tf.random.uniform(shape, -limit, limit, dtype, seed)
        return tf.random.truncated_normal(shape, 0.0, math.sqrt(1.3 / fan), dtype, seed)

    return initializer
