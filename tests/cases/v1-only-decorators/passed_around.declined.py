from tensorflow.python.framework import test_util

only_v1 = test_util.run_v1_only
DECORATORS = [test_util.run_v1_only]  # finding
