import inspect

first = inspect.getargspec(len)[0]
args, rest, words, defaults = inspect.getargspec(len)
