"""Which public functions of a library are said to need a graph."""

from driver import migrate

LIBRARY = """\
import tensorflow as tf


def plain(x):
    return tf.log(x)


def inputs():
    return tf.placeholder(tf.float32)


def _slope(y, x):
    return tf.gradients(y, x)


def scaled(kind, x):
    return tf.log(x) * kind.value


def launch(job):
    return job.run()


class Model:
    def loss(self, x):
        return plain(x)

    def step(self, x):
        return self._update(x)

    def _update(self, x):
        return _slope(self.loss(x), x)
"""


def listed(texts, path):
    result = migrate(texts[path], path, texts, lists_graph_functions=True)
    return [(each.name, each.line, each.cause) for each in result.graph_functions], result


def test_own_code_and_callees_count():
    found, result = listed({"lib.py": LIBRARY}, "lib.py")
    assert found == [("inputs", 8, "placeholder"), ("Model.step", 28, "gradient")]
    assert "line 13" in result.graph_functions[1].reason


def test_they_are_still_listed_once_migrated():
    after = listed({"lib.py": LIBRARY}, "lib.py")[1].after
    assert [name for name, _, _ in listed({"lib.py": after}, "lib.py")[0]] == [
        "inputs",
        "Model.step",
    ]


def test_file_that_reaches_tensorflow_through_another():
    api = "import lib\n\n\ndef feed():\n    return lib.inputs()\n"
    found, result = listed({"lib.py": LIBRARY, "api.py": api}, "api.py")
    assert found == [("feed", 4, "placeholder")]
    assert "lib.py:9" in result.graph_functions[0].reason


def test_all_says_what_is_public():
    found, _ = listed({"lib.py": LIBRARY + '\n__all__ = ["_slope", "plain"]\n'}, "lib.py")
    assert found == [("_slope", 12, "gradient")]


def test_tests_are_no_library():
    text = LIBRARY + "\nclass T(tf.test.TestCase):\n    def test_it(self):\n        inputs()\n"
    assert listed({"lib_test.py": text}, "lib_test.py")[0] == []
