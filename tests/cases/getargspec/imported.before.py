from inspect import getargspec, isclass

takes_words = isclass(len) or getargspec(len).keywords
