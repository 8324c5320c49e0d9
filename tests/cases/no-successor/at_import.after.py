import tensorflow as tf


def _tf1_removed(name):
    """Stands in for `name`, which TensorFlow 2 lacks.

    It can be named, subclassed and applied while a module is imported, so that
    code that never uses it keeps working. Any real use raises an error.
    """
    import functools
    import inspect

    def fail(*args, **kwargs):
        home = "NumPy" if name.startswith("np.") else "TensorFlow"
        raise NotImplementedError(name + " was removed from " + home)

    def apply(_, *args, **kwargs):
        caller = inspect.currentframe().f_back
        if caller.f_code.co_flags & inspect.CO_OPTIMIZED:  # In a function.
            fail()
        if len(args) == 1 and inspect.isfunction(args[0]):
            return functools.wraps(args[0])(lambda *a, **k: fail())
        if len(args) == 1 and inspect.isclass(args[0]):
            start = "setUp" if hasattr(args[0], "setUp") else "__init__"
            return type(args[0])(args[0].__name__, args, {start: fail})
        return fail() if caller.f_globals["__name__"] == "__main__" else stand_in

    class Removed:
        __call__, __hash__ = apply, object.__hash__

        def __eq__(self, other):
            is_like_a_class = isinstance(other, type) or hasattr(other, "__mro_entries__")
            return self is other if is_like_a_class else fail()

        def __getattr__(self, attribute):
            if attribute.startswith(("_", "pytest")):
                raise AttributeError(attribute)
            return _tf1_removed(name + "." + attribute)

        def __mro_entries__(self, bases):
            # A plain class, which agrees with any metaclass.
            return (type(name, (), {"__new__": apply}),)

        def __instancecheck__(self, value):
            return False

        def __subclasscheck__(self, cls):
            return any(base.__name__ == name for base in getattr(cls, "__mro__", ()))

    stand_in = Removed()
    stand_in.__name__ = stand_in.__qualname__ = name
    stand_in.__bases__ = ()
    return stand_in


quantize = _tf1_removed("tf.contrib.quantize")  # finding

DEFAULT = _tf1_removed("tf.contrib.opt.ShampooOptimizer")(0.1)  # finding


class Cell(_tf1_removed("tf.contrib.rnn.UGRNNCell")):  # finding
    @_tf1_removed("tf.contrib.framework.deprecated_thing")("soon")  # finding
    def step(self, helper=_tf1_removed("tf.contrib.learn.Experiment")):  # finding
        quantize.create_training_graph()  # finding
        print(f"{tf.contrib.opt.ShampooOptimizer}")  # finding
        return tf.contrib.image.translate(helper)  # finding
