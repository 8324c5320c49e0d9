import sys

IS_OLD = _tf1_version < "2" or sys.maxsize
MINE = _tf1_mine  # finding
