import collections
import inspect


_tf1_ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def _tf1_getargspec(function):
    """The four fields of inspect.getargspec, which Python 3.11 removed."""
    spec = inspect.getfullargspec(function)
    if spec.kwonlyargs or spec.annotations:
        raise ValueError("Function has keyword-only parameters or annotations")
    return _tf1_ArgSpec(*spec[:4])


first = inspect.getfullargspec(len)[0]
args, rest, words, defaults = _tf1_getargspec(len)
