# migrator: support module, format 1, checksum dbebb264
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib

import tensorflow as tf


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


def _tf1_logdet(matrix, name=None):
    """tf.linalg.logdet from a Cholesky factor, so that it is real for a complex matrix too."""
    with tf.name_scope(name or "logdet"):
        diagonal = tf.linalg.diag_part(tf.linalg.cholesky(matrix))
        return 2.0 * tf.reduce_sum(tf.math.log(tf.math.real(diagonal)), -1)
