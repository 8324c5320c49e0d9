import collections
import collections.abc
from collections import OrderedDict
from collections.abc import Iterable, Mapping as Map


class Frozen(collections.abc.MutableMapping, collections.abc.Hashable):
    kinds = Iterable, Map, OrderedDict
