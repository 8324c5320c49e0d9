import importlib

HOMES = [
    "tensorflow.nn",  # finding
    "tensorflow.contrib.image",  # finding
    "tensorflow.bitwise",
]


def find(name):
    return [getattr(importlib.import_module(home), name, None) for home in HOMES]
