import sys


_tf1_version = "1.15.5"  # The checks below still take their TensorFlow 1 path.


IS_OLD = _tf1_version < "2" or sys.maxsize
MINE = _tf1_mine  # finding
