import importlib

HOMES = [
    "tensorflow.nn",  # finding
    "tensorflow.contrib.opt",  # finding
    "tensorflow.bitwise",
]


def find(name):
    return [getattr(importlib.import_module(home), name, None) for home in HOMES]
