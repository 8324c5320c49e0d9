import collections
import inspect
import math

_tf1_ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def _tf1_getargspec(function):
    """The four fields of inspect.getargspec, which Python 3.11 removed."""
    spec = inspect.getfullargspec(function)
    if spec.kwonlyargs or spec.annotations:
        raise ValueError("Function has keyword-only parameters or annotations")
    return _tf1_ArgSpec(*spec[:4])


def _tf1_gcd(a, b):
    """fractions.gcd, which unlike math.gcd takes the sign of `b`, and any kind of number."""
    if type(a) is type(b) is int:
        return math.gcd(a, b) * (-1 if b < 0 or (a < 0 and not b) else 1)
    return _tf1_gcd(b, a % b) if b else a
