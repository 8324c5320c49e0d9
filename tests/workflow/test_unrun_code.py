"""Each function is really run, with the recorder's marks, and then judged."""

import ast
import builtins
import contextlib
import textwrap

import pytest

from migrator.recorder import marks
from migrator.recorder.protocol import Job
from migrator.workflow.unrun import MigratedFile

RAISES = "with self.assertRaises(ValueError):\n  x = bad()\n  "
SHOWN = {
    "straight": '"""Doc."""\nx = op(\n  1)\nself.evaluate(x)',
    "both branches": "for n in (0, 1):\n  if n: op(1)\n  else: op(2)",
    "a skip": "if no:\n  self.skipTest('no')\nif no: return\nop(1)",
    "a reading after the error": RAISES + "self.evaluate(x)",
    "an assertion after the error": RAISES + "self.assertAllEqual([-1], x.numpy())",
    "a failure after the error": "try:\n  bad()\n  self.fail('no')\nexcept ValueError:\n  pass",
    "a function that AutoGraph copies": "def f(x):\n  if x: return op(x)\nop(f)",
}
UNSHOWN = {
    "a branch": "if no:\n  op(1)",
    "a branch on one line": "if no: op(1)",
    "an else": "if not no:\n  op(1)\nelse:\n  op(2)",
    "an empty loop": "for x in []:\n  op(x)",
    "the rest after a return": "if not no:\n  return\nop(1)",
    "a handler": "try:\n  op(1)\nexcept ValueError:\n  op(2)",
    "an op after the error": RAISES + "y = op(x)",
    "an op on the same line": RAISES.rstrip() + "; y = op(x)",
    "an op inside a reading": RAISES + "self.evaluate(x + 1)",
    "an op in a try": "try:\n  bad()\n  op(1)\nexcept ValueError:\n  pass",
    "a branch before the error": "with self.assertRaises(ValueError):\n  if no: x.numpy()\n  bad()",
    "an arm that evaluates": "y = x.numpy() if no else 1",
    "a branch of an inner function": "def f():\n  if no: op(1)\nf()",
    "an uncalled function that evaluates": "def f():\n  return self.evaluate(1)",
}


class Case:
    assertRaises = contextlib.suppress

    def evaluate(self, value):
        return value


def is_unrun(body, monkeypatch, is_shared=False):
    text = "class T:\n  def test_it(self):\n" + textwrap.indent(body, "    ")
    monkeypatch.setattr(marks, "_root", "")
    monkeypatch.setattr(builtins, "@ran", None, raising=False)
    marks.install(Job("/tree", "a.py", notes_statements=True))
    names = {"op": id, "bad": lambda: int("x"), "no": False}
    exec(compile(marks.marked(ast.parse(text), "/tree/a.py"), "a.py", "exec"), names)
    names["T"].test_it(Case())
    ran = {(line, column) for _, line, column in marks.take()}
    return MigratedFile(text.encode()).unrun("T::test_it", ran, is_shared=is_shared)


@pytest.mark.parametrize("name", SHOWN)
def test_what_needs_no_run_is_not_held_against_a_test(name, monkeypatch):
    assert not is_unrun(SHOWN[name], monkeypatch)


@pytest.mark.parametrize("name", UNSHOWN)
def test_code_that_never_ran_is_found(name, monkeypatch):
    assert is_unrun(UNSHOWN[name], monkeypatch)


def test_in_shared_code_only_what_evaluates_counts(monkeypatch):
    assert not is_unrun("if no:\n  op(1)", monkeypatch, is_shared=True)
    assert is_unrun("if no:\n  return self.evaluate(1)", monkeypatch, is_shared=True)


def test_a_function_that_is_not_found_has_not_run():
    assert MigratedFile(b"").unrun("T::test_it", set(), is_shared=False)
