"""Each function is really run, with the recorder's marks, and then judged."""

import ast
import builtins
import contextlib
import textwrap

import pytest

from migrator.recorder.watch import coverage
from migrator.recording.job import Job
from migrator.workflow.try_conversions import unrun_code

RAISES = "with self.assertRaises(ValueError):\n  x = bad()\n  "
SHOWN = {
    "straight": '"""Doc."""\nx = op(\n  1)\nself.evaluate(x)',
    "both branches": "for n in (0, 1):\n  if n: op(1)\n  else: op(2)",
    "a skip": "if no:\n  self.skipTest('no')\nif no: return\nop(1)",
    "a reading after the error": RAISES + "self.evaluate(x)",
    "an assertion after the error": RAISES + "self.assertAllEqual([-1], x.numpy())",
    "a failure after the error": "try:\n  bad()\n  self.fail('no')\nexcept ValueError:\n  pass",
    "both arms": "for n in (0, 1):\n  op(1) if n else op(2) if not n else 3",
    "an arm with a constant": "op(1e-3 if no else 1e-6)",
    "an operand that only asks": "if no and len([]) > 1: return\nop(1)",
    "a lambda that is called": "(lambda: op(1))()",
    "a function that only gives a name": "def f():\n  return no\nop(f)",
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
    "an arm that builds": "op(1) if no else 1",
    "an arm in an arm": "y = 1 if no else op(2) if no else 3",
    "an arm of a lambda": "(lambda: op(1) if no else 2)()",
    "a second operand": "no and op(1)",
    "an empty comprehension": "[op(x) for x in []]",
    "an empty dict comprehension": "{x: op(x) for x in [1] if no}",
    "a branch that a graph built": "op([lambda: no * 2])",
    "a function that a graph built": "def f():\n  return no * 2\nop(f)",
    "a return in a try": "try:\n  if not no: return\n  x.numpy()\nexcept OSError: pass",
    "a reading in a try that catches nothing": (
        "for _ in [1]:\n  try:\n    break\n    x.numpy()\n  finally: pass"
    ),
    "a branch of an inner function": "def f():\n  if no: op(1)\nf()",
    "an uncalled function that evaluates": "def f():\n  return self.evaluate(1)",
}


class Case:
    assertRaises = contextlib.suppress

    def evaluate(self, value):
        return value


HEAD = "import os\nimport numpy as np\nop, bad, no = id, lambda: int('x'), False\n"
NIGHTLY = "os.environ.get('NO_SUCH_SETTING')"
HELPER = f"""
def check(x, slow=False, want=None):
  if slow and not {NIGHTLY}:
    return
  if want is not None:
    op(want)
  op(x)
def unless(flag):
  if flag:
    op(1)
def asks():
  return {NIGHTLY}
def arm():
  return op(1) if LONG else 2
def handled():
  if not HAS_IT: return
  op(1)
def first(items):
  try: return next(iter(items))
  except StopIteration: return None
def parsed(text):
  try: return int(text)
  except Exception: return None
class Base:
  is_long = bool(asks())
  def method(self):
    for _ in range(self.is_long):
      op(1)
LONG = False
if asks():
  LONG = True
try:
  import no_such_package
  HAS_IT = True
except ImportError:
  HAS_IT = False
"""


@pytest.fixture
def run(monkeypatch):
    """Gives the module, and what has run of it."""
    monkeypatch.setattr(coverage, "_root", "")
    monkeypatch.setattr(builtins, "@ran", None, raising=False)
    coverage.install(Job("/tree", "a.py", notes_statements=True))

    def run_body(body):
        text = f"{HEAD}{HELPER}class T:\n  def test_it(self):\n" + textwrap.indent(body, "    ")
        names = {}
        exec(compile(coverage.marked(ast.parse(text), "/tree/a.py", True), "a.py", "exec"), names)
        coverage.take()
        names["T"].test_it(Case())
        return unrun_code.parse("a.py", text.encode()), {
            (line, at) for _, line, at in coverage.take()
        }

    return run_body


def never_run(module, ran, is_shared=False):
    return unrun_code.never_run(module, "T::test_it", ran, is_shared=is_shared)


@pytest.mark.parametrize("name", SHOWN)
def test_what_needs_no_run_is_not_held_against_a_test(name, run):
    assert not never_run(*run(SHOWN[name]))


@pytest.mark.parametrize("name", UNSHOWN)
def test_code_that_never_ran_is_found(name, run):
    assert never_run(*run(UNSHOWN[name]))


def test_in_shared_code_only_what_may_build_or_evaluate_counts(run):
    assert not never_run(*run("if no:\n  x = np.abs(1).sum() + len([])"), is_shared=True)
    for code in ("op(1)", "return x.numpy()", "self.assertEqual(1, 1)"):
        assert never_run(*run(f"if no:\n  {code}"), is_shared=True)


def test_of_a_copy_by_autograph_only_the_branches_are_in_doubt(run):
    for body, found in [("return op(x)", ""), ("if x: return op(x)", "if x:")]:
        module, ran = run(f"def f(x):\n  {body}\nop(f)")
        copied = (min(line for line, _ in ran), coverage.COPIED)
        assert never_run(module, ran | {copied}) == found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("check(1)", ""),
        (f"check({NIGHTLY}, want=1)", ""),
        ("unless(np.abs(1) > 2)", ""),
        (f"unless(False)\nif no: unless({NIGHTLY})", ""),
        ("check(1, slow=True)", "if want is not None:"),
        (f"check(1, False, {NIGHTLY})", "op(want)"),
        ("flag = asks()\nunless(flag)", "op(1)"),
        ("unless(*[asks()])", "op(1)"),
        ("for each in [unless]: each(False)", "op(1)"),
        ("unless(first([]))", ""),
        ("unless(first([asks()]))", "op(1)"),
        ("unless(parsed(''))", "op(1)"),
        ("arm()", "op(1)"),
        ("handled()", "op(1)"),
        ("Base().method()", "op(1)"),
    ],
)
def test_a_test_must_itself_run_what_its_surroundings_decide(body, found, run):
    module, ran = run(body)
    assert unrun_code.left_out({module: ran}) == found


def test_a_function_that_is_not_found_has_not_run():
    assert never_run(unrun_code.parse("a.py", b""), set())
