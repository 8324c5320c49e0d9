import numpy as np
import tensorflow as tf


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


BOUND = 0.3


class LossTest(tf.test.TestCase):
    def test_scalars(self, size):
        x = tf.placeholder(tf.float32, [None, 2])
        loss, row = self.evaluate((tf.reduce_sum(x * 2), tf.reduce_max(x, 1, keepdims=True)))
        self.assertEqual(1.5, _tf1_promoted(loss) / 2)
        self.assertAllClose(1.5, loss / 2)
        self.assertLess(np.float64(BOUND), loss)
        self.assertTrue(loss < 0.7 and loss < 0.5 < 0.5)
        self.assertAllClose(_tf1_promoted(row) * 70000, _tf1_promoted(row) / np.sqrt(size))
        self.assertAllClose(_tf1_promoted(row) * np.random.normal(0, 1),
                            _tf1_promoted(row.reshape(-1)) * np.mean([1, 2]))
