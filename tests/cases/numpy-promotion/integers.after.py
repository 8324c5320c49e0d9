import math

import numpy as np
import tensorflow as tf
from PIL import Image
from tensorflow.keras import backend as K

import levels


class _tf1_promoted:
    """An operand that gives its operation the dtype of NumPy 1, so that uint8 + 100 is 300."""

    __array_ufunc__ = None  # Makes NumPy hand the operation over.

    def __init__(self, value):
        self.value = value

    @staticmethod
    def _widened(*operands):
        import numpy as np

        are_numpy = [isinstance(each, (np.ndarray, np.generic)) for each in operands]
        are_python = [isinstance(each, (int, float, complex)) for each in operands]
        if not any(are_numpy) or not all(map(max, are_numpy, are_python)):
            return operands
        low, high = sorted(map(np.asanyarray, operands), key=np.ndim)
        order = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
        if low.ndim or not {low.dtype.kind, high.dtype.kind} <= order.keys():
            return operands
        dtype = low.dtype
        if high.ndim and order[low.dtype.kind] <= order[high.dtype.kind]:
            dtype = np.min_scalar_type(low)  # Beside an array, only a scalar's value counted.
            if dtype.kind == "u" and high.dtype.kind == "i":
                dtype = np.min_scalar_type(-int(low) - 1)
        dtype = np.promote_types(dtype, high.dtype)
        return [np.asanyarray(each).astype(dtype, copy=False)[()] for each in operands]

    def _method(name, step):
        def apply(self, other):
            import operator

            return getattr(operator, name)(*self._widened(*(self.value, other)[::step]))

        return apply

    __add__, __radd__ = _method("add", 1), _method("add", -1)
    __sub__, __rsub__ = _method("sub", 1), _method("sub", -1)
    __mul__, __rmul__ = _method("mul", 1), _method("mul", -1)
    __truediv__, __rtruediv__ = _method("truediv", 1), _method("truediv", -1)
    __floordiv__, __rfloordiv__ = _method("floordiv", 1), _method("floordiv", -1)
    __mod__, __rmod__ = _method("mod", 1), _method("mod", -1)
    __pow__, __rpow__ = _method("pow", 1), _method("pow", -1)
    __lshift__, __rlshift__ = _method("lshift", 1), _method("lshift", -1)
    __rshift__, __rrshift__ = _method("rshift", 1), _method("rshift", -1)
    __and__, __rand__ = _method("and_", 1), _method("and_", -1)
    __or__, __ror__ = _method("or_", 1), _method("or_", -1)
    __xor__, __rxor__ = _method("xor", 1), _method("xor", -1)


def _tf1_sum(items, start=0):
    """`sum`, which on NumPy 1 added small scalars in 64 bits, since it starts from Python's 0."""
    import numpy as np

    for item in items:
        if isinstance(item, np.generic) and not isinstance(start, (np.generic, np.ndarray)):
            start = np.asarray(start)[()]
        start = start + item
    return start


STEP = 2**8 + 1


def brighten(level, by=-(100), *, other=None):
    return level + by


def elsewhere(sess, path, either):
    (images, labels), _ = tf.keras.datasets.mnist.load_data()
    photo = np.asarray(Image.open(path).convert("L"))
    yield (_tf1_promoted(levels.darkest()) - 1, _tf1_promoted(images) * STEP,
           _tf1_promoted(photo.T[..., None]) % 300, _tf1_promoted(photo.flat[3]) << 1)
    yield _tf1_promoted((labels if either else photo)[np.array([0, 1])]) + -1
    yield _tf1_promoted(max(K.eval(tf.ones([2], tf.int16)))) ** 2, _tf1_sum(photo.ravel())
    for position, (label, _) in enumerate(zip(sorted(labels), range(3))):
        yield _tf1_promoted(label) * position, _tf1_promoted(labels[position]) * len(path)
    yield _tf1_promoted(sess.run(path)) + 2**40, _tf1_promoted(photo) * np.prod(photo.shape)
    yield (_tf1_promoted(sess.run(tf.shape(path))[0]) * 86400, np.int8(np.array(200)),
           np.asarray(np.array([[1], [-1]]), np.uint16))


def near_the_limit(sess):
    return _tf1_promoted(sess.run(tf.constant(2147483647))) + 1


class Counter:
    def __init__(self):
        self.level: int = np.uint8(3)

    def current(self):
        return self.level

    def total(self):
        total = 0
        total += _tf1_promoted(self.current())
        return (total, _tf1_promoted(math.floor(2.5)) * np.float16(2),
                _tf1_promoted(np.random.rand()) * np.ones(3, "f"))


def ignore(mask):
    labels = np.zeros(3, np.uint8)
    labels[0] = np.array(-1)
    labels[1] = 255
    return (np.where(mask, labels, np.int8(-1)), np.maximum(np.uint16(300), labels),
            np.minimum(labels, 3))


def remainder_is_kept():
    sizes, blocks = np.array([4, 8], np.int32), np.array([2, 4], np.int64)
    return _tf1_promoted(sizes) % blocks[0]
