import collections.abc


def kinds(library):
    return collections.abc.Mapping, collections.OrderedDict, library.collections.Mapping
