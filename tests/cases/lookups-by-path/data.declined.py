import importlib

DOCUMENTED = ["tensorflow.train", "tensorflow.contrib.opt"]
json = importlib.import_module("json")
