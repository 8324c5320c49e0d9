from _tf1_support import _tf1_version

IS_OLD = _tf1_version < "2"
