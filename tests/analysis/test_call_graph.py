"""What the call graph finds behind a call, and what it leaves out."""

import pytest
from driver import migrate, project_of

from migrator.analysis.calls.call_graph import CallGraph
from migrator.analysis.calls.import_time import ImportTime

LIBRARY = """\
import tensorflow as tf

ONE = tf.constant(1)


class Model:
    def __init__(self, size=1):
        self.size = size

    def build(self):
        return self._layer()

    def _layer(self):
        return tf.ones([self.size])

    def __call__(self, x):
        return tf.abs(x)

    @staticmethod
    def zeros():
        return tf.zeros([1])


SHARED = Model()


def nested():
    def inner():
        return tf.ones([1])
    return inner()


def mapped():
    return list(map(lambda n: tf.ones([n]), [1]))


def deferred():
    def inner():
        return tf.ones([1])
    return inner
"""


def graph_of(text, files=None):
    files = {"lib.py": LIBRARY, "main.py": text, **(files or {})}
    project = project_of(files)
    module = project.module("main.py")
    return module, CallGraph(module, project)


@pytest.mark.parametrize(
    ("code", "builds"),
    [
        ("lib.Model().build()", True),
        ("lib.Model()(1)", True),
        ("lib.Model.zeros()", True),
        ("lib.SHARED.build()", True),
        ("lib.nested()", True),
        ("lib.mapped()", True),
        ("lib.ONE * 2", True),
        ("lib.Model(2)", False),
        ("lib.Model().size + 1", False),
        ("lib.deferred()", False),
        ("print(lib.nested)", False),
        ("list([lambda: lib.nested()])", False),
    ],
)
def test_building_on_import(code, builds):
    module, graph = graph_of(f"import lib\nX = {code}\n")
    assert bool(ImportTime(module, graph).statements()) is builds


def test_modes_and_import_time_agree():
    test = "import tensorflow as tf\nimport lib\nX = lib.Model().build()\n\n"
    test += (
        "class T(tf.test.TestCase):\n    def test_it(self):\n        self.assertAllEqual([1], X)\n"
    )
    files = {"lib.py": LIBRARY}
    result = migrate(test, beside=files, eager=True, written_for="tf1")
    assert [test.cause for test in result.tests] == ["import-time-tensor"]
    assert "import-time-graph" in {change.rule for change in result.changes}
