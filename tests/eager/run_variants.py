"""Runs variants of a library and its tests in one process. Prints the tests that fail in each."""

import json
import sys
import types
import unittest
from pathlib import Path


def load(name, text):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(text, f"{name}.py", "exec"), vars(module))
    return module


def failing(library, tests, names):
    load("shapes", library)
    classes = unittest.defaultTestLoader.loadTestsFromModule(load("shapes_test", tests))
    chosen = [test for each in classes for test in each if test._testMethodName in names]
    return sorted(test._testMethodName for test in chosen if not test.run().wasSuccessful())


if __name__ == "__main__":
    sys.path.append(sys.argv[2])  # For what the tests import beside the library.
    variants = json.loads(Path(sys.argv[1]).read_text())
    print(json.dumps([failing(*variant) for variant in variants]))
