"""What the call graph finds behind a call, and what it leaves out."""

from textwrap import dedent, indent

import pytest

from migrator.analysis.effects.call_graph import CallGraph
from migrator.analysis.effects.import_time import ImportTime
from migrator.analysis.effects.summary import Habit
from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.model import Options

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
    project = Project(files, files.get)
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
    options = Options(eager=True, written_for="tf1")
    result = migrate_source(test, "a_test.py", Project(files, files.get), options)
    assert [test.cause for test in result.tests] == ["import-time-tensor"]
    assert "import-time-graph" in {change.rule for change in result.changes}


@pytest.mark.parametrize(
    ("body", "habit"),
    [
        ("x.pop('k')", Habit.CHANGES_ARGUMENTS),
        ("x['k'] = 1", Habit.CHANGES_ARGUMENTS),
        ("del x.k", Habit.CHANGES_ARGUMENTS),
        ("x += [1]", Habit.CHANGES_ARGUMENTS),
        ("next(x)", Habit.CHANGES_ARGUMENTS),
        ("y = x or []\ny.append(1)", Habit.CHANGES_ARGUMENTS),
        ("y = x if x else []\ny.append(1)", Habit.CHANGES_ARGUMENTS),
        ("x.get('k').append(1)", Habit.CHANGES_ARGUMENTS),
        ("for _, y in enumerate(x):\n    y.clear()", Habit.CHANGES_ARGUMENTS),
        ("self.calls = 1", Habit.KEEPS_STATE),
        ("CACHE[x] = 1", Habit.KEEPS_STATE),
        ("lib.CACHE.add(x)", Habit.KEEPS_STATE),
        ("global CACHE\nCACHE = x", Habit.KEEPS_STATE),
        ("time.time()", Habit.KEEPS_STATE),
        ("open(x)", Habit.KEEPS_STATE),
        ("return lambda: x.append(1)", Habit.KEEPS_STATE),
        ("np.random.rand()", Habit.DRAWS),
        ("x.uniform()", Habit.DRAWS),
        ("y = list(x)\ny.append(1)\ny[0] = 2", None),
        ("rest.pop('k')", None),
        ("next(iter(x))", None),
        ("x += 1", None),
        ("return x.write(0, 1).read(0)", None),
        ("return lib.add(math.sqrt(x))", None),
    ],
)
def test_habits(body, habit):
    head = "import math, time, lib\nimport numpy as np\nCACHE = {}\n\ndef f(self, x, **rest):\n"
    _, graph = graph_of(head + indent(body, "    "))
    closure = graph.closure([("main.py", graph.file("main.py").definitions["f"])], None)
    assert list(graph.habits(closure)) == ([habit] if habit else [])


@pytest.mark.parametrize(
    "helper",
    [
        "def f(x, mode=1):\n    return x if mode == 1 else -x",
        "def f(x):\n    return x if x.shape[0] == 1 or x.dtype == tf.int32 else -x",
        "def f(x):\n    table = {'a': x}\n    return table['a'] if 'a' in table else x",
        "def f(x):\n    count, y = 1, x\n    return y if count == 1 else -y",
        "def f(x):\n    n, y = g(x)\n    return y if n == 1 else -y\ndef g(x):\n    return 1, x",
        "def f(x):\n    return x if x != None and len([x]) == 1 else -x",
        """
        def f(x):
            size = x.shape[0]
            if size is None:
                size = tf.size(x)
            return x if size == 1 else -x
        """,
    ],
)
def test_comparing_what_is_no_tensor_does_not_hold_a_test_back(helper):
    text = f"import tensorflow as tf\n{dedent(helper)}\nclass T(tf.test.TestCase):\n"
    text += "    def test_it(self):\n        with self.test_session():\n"
    text += "            self.assertEqual([1], f(tf.ones([1])).eval())\n"
    (test,) = migrate_source(text, "a_test.py", Project([], {}.get), Options(eager=True)).tests
    assert test.converted, test.reason
