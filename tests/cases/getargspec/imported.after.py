def _tf1_getargspec(function):
    """The four fields of inspect.getargspec, which Python 3.11 removed."""
    import collections
    import inspect

    spec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")
    return spec(*inspect.getfullargspec(function)[:4])


from inspect import isclass
getargspec = _tf1_getargspec

takes_words = isclass(len) or getargspec(len).keywords
