from pydoc import locate

HOMES = [
    "tensorflow.nn",
    "tensorflow.contrib.checkpoint.UniqueNameTracker",
    "tensorflow.contrib.quantize",  # finding
]


def find(name):
    return [locate(f"{home}.{name}") for home in HOMES]
