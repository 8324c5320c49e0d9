import collections
from collections import Iterable, OrderedDict, Mapping as Map


class Frozen(collections.MutableMapping, collections.Hashable):
    kinds = Iterable, Map, OrderedDict
