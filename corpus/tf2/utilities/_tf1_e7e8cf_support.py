# migrator: support module, format 1, checksum 2284cf5a
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib
import functools
import operator
import re

import numpy as np


def _tf1_locate(path, forceload=0):
    """`pydoc.locate`, for which a path into TensorFlow means what it did in version 1."""
    import pydoc

    keras = "tf_keras.api._v1.keras"
    moved = {
        "tensorflow.compat": "tensorflow.compat",
        "tensorflow.core": "tensorflow.core",
        "tensorflow.python": "tensorflow.python",
        "tensorflow.keras": keras,
        "tensorflow.layers": keras + ".__internal__.legacy.layers",
        "tensorflow.nn.rnn_cell": keras + ".__internal__.legacy.rnn_cell",
        "tensorflow": "tensorflow.compat.v1",
    }
    stem, rest = path, []
    while stem and stem not in moved:
        stem, _, last = stem.rpartition(".")
        rest.insert(0, last)
    if not stem:
        return pydoc.locate(path, forceload)
    found = moved[stem]
    if isinstance(found, str):
        return pydoc.locate(".".join([found, *rest]), forceload)
    for name in rest:
        found = getattr(found, name, None)
    return found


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


def _tf1_lib_flags_first(pattern):
    """Flags such as (?i) counted for the whole pattern wherever they stood, and must now lead."""
    if not isinstance(pattern, str):
        return pattern
    found = []

    def without_flags(match):
        found.append(match[1] or "")
        return "" if match[1] else match[0]

    rest = re.sub(r"(?s)\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?([aiLmsux]+)\)", without_flags, pattern)
    return f"(?{''.join(sorted(set(''.join(found))))}){rest}" if any(found) else pattern


class _tf1_promoted:
    """An operand that gives its operation the dtype of NumPy 1, so that uint8 + 100 is 300."""

    __array_ufunc__ = None  # Makes NumPy hand the operation over.
    _NUMBERS = int, float, complex, np.number, np.bool_

    def __init__(self, value):
        self.value = value

    @staticmethod
    @functools.cache
    def _one(name, *kinds):
        """1 in the dtype in which real scalars of these types met, if the types decide that."""
        codes = {np.dtype(each).char if each in np.ScalarType else "O" for each in kinds}
        if not codes <= set("?bhilqBHIefd") or set(kinds) <= {bool, int, float}:
            return None
        wide = np.result_type(*kinds)
        is_short = wide.char in "bhBH" and wide.type is kinds[0] and "?" not in codes
        return np.float32(1) if name == "truediv" and is_short else wide.type(1)

    @staticmethod
    @functools.lru_cache(typed=True)
    def _fitted(dtype, number, is_sum_or_product):
        """`number` as it met an array of `dtype`: within a kind only its value counted."""
        own, order = np.asarray(number).dtype, {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
        if np.__version__.startswith("1.") or not {own.kind, dtype.kind} <= order.keys():
            return number
        least = own if order[own.kind] > order[dtype.kind] else np.min_scalar_type(number)
        found = [np.promote_types(least, dtype)]
        if least.kind == "u" and dtype.kind in ("i" if is_sum_or_product else "iu"):
            found.insert(0, np.promote_types(np.min_scalar_type(-int(number) - 1), dtype))
        return min(found, key=lambda each: (each.kind in "fO", each.itemsize)).type(number)

    def _beside(self, array, other, is_sum_or_product):
        if isinstance(other, float) and array.dtype.kind == "f" and -65000 < other < 65000:
            return float(other)
        if isinstance(other, self._NUMBERS):
            fitted = self._fitted(array.dtype, other, is_sum_or_product)
            return fitted or type(fitted)(other)  # The cache takes -0.0 for 0.0.
        is_scalar = type(other) is np.ndarray and not other.ndim
        return self._beside(array, other[()], is_sum_or_product) if is_scalar else other

    def _methods(operate):
        name = operate.__name__
        is_sum_or_product = name in ("add", "sub", "mul")

        def apply(self, other, is_reflected=False):
            left, right = (other, self.value) if is_reflected else (self.value, other)
            if isinstance(left, np.ndarray) and left.ndim:
                return operate(left, self._beside(left, right, is_sum_or_product))
            if isinstance(right, np.ndarray) and right.ndim:
                return operate(self._beside(right, left, is_sum_or_product), right)
            if one := self._one(name, type(left), type(right)):
                return operate(one * left, right)
            is_numeric = all(isinstance(x, (np.ndarray, *self._NUMBERS)) for x in (left, right))
            if is_numeric and not all(isinstance(x, (int, float, complex)) for x in (left, right)):
                left, right = np.asanyarray(left), np.asanyarray(right)
            return operate(left, right)

        return apply, lambda self, other: apply(self, other, True)

    __add__, __radd__ = _methods(operator.add)
    __sub__, __rsub__ = _methods(operator.sub)
    __mul__, __rmul__ = _methods(operator.mul)
    __truediv__, __rtruediv__ = _methods(operator.truediv)
    __floordiv__, __rfloordiv__ = _methods(operator.floordiv)
    __mod__, __rmod__ = _methods(operator.mod)
    __pow__, __rpow__ = _methods(operator.pow)
    __lshift__, __rlshift__ = _methods(operator.lshift)
    __rshift__, __rrshift__ = _methods(operator.rshift)
    __and__, __rand__ = _methods(operator.and_)
    __or__, __ror__ = _methods(operator.or_)
    __xor__, __rxor__ = _methods(operator.xor)


def _tf1_ragged(rows):
    """The array that NumPy used to make of `rows`: one of objects if they differ in length."""
    import numpy as np

    try:
        return np.asarray(rows) if isinstance(rows, (list, tuple)) else rows
    except ValueError:
        items = np.array(rows, dtype=object)
    # Beside numbers, an array of one element could be cast as a number.
    if any(map(np.isscalar, items.flat)):
        for place, item in np.ndenumerate(items):
            if isinstance(item, np.ndarray) and item.size == 1:
                items[place] = item.flat[0]
    return items
