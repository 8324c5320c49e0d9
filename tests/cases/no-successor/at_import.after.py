import tensorflow as tf


def _tf1_removed(name):
    """Stands in for `name`, which TensorFlow 2 lacks.

    It can be named, subclassed and applied while a module is imported, so that
    code that never uses it keeps working. Any real use raises an error.
    """
    import abc
    import functools
    import inspect

    def fail(*args, **kwargs):
        raise NotImplementedError(name + " was removed from TensorFlow")

    class Removed(abc.ABCMeta):
        __hash__ = abc.ABCMeta.__hash__

        def __eq__(cls, other):
            return cls is other if isinstance(other, type) else fail()

        def __getattr__(cls, attribute):
            if attribute.startswith(("_", "pytest")):
                raise AttributeError(attribute)
            return _tf1_removed(name + "." + attribute)

        def __call__(cls, *args, **kwargs):
            caller = inspect.currentframe().f_back
            if caller.f_code.co_flags & inspect.CO_OPTIMIZED:  # In a function.
                fail()
            if len(args) == 1 and inspect.isfunction(args[0]):
                return functools.wraps(args[0])(lambda *a, **k: fail())
            if len(args) == 1 and inspect.isclass(args[0]):
                start = "setUp" if hasattr(args[0], "setUp") else "__init__"
                return type(args[0])(args[0].__name__, args, {start: fail})
            return fail() if caller.f_globals["__name__"] == "__main__" else cls

    return Removed(name, (), {})


quantize = _tf1_removed("tf.contrib.quantize")  # finding

DEFAULT = _tf1_removed("tf.contrib.opt.LazyAdamOptimizer")(0.1)  # finding


class Cell(_tf1_removed("tf.contrib.rnn.NASCell")):  # finding
    @_tf1_removed("tf.contrib.framework.deprecated_thing")("soon")  # finding
    def step(self, helper=_tf1_removed("tf.contrib.learn.Experiment")):  # finding
        quantize.create_training_graph()  # finding
        print(f"{tf.contrib.opt.LazyAdamOptimizer}")  # finding
        return tf.contrib.crf.crf_decode(helper)  # finding
