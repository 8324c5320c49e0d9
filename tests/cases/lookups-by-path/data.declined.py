import importlib

DOCUMENTED = ["tensorflow.train", "tensorflow.contrib.image"]
json = importlib.import_module("json")
