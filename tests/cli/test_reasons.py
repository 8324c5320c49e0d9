"""What a user is told of a conversion that `--verify` held back, then and in later runs."""

import json
from pathlib import Path

from migrator.model.conversions import Conversion
from migrator.project.memory.record_file import Objection
from migrator.verify.model import TestResult, Verdict
from migrator.workflow.try_conversions.refusals import Refusals

LIBRARY = """\
import tensorflow as tf


def producer(x):
    doubled = None if is_traced(x) else x * 2
    return tf.constant(len(doubled.op.inputs))


def penalty(x):
    tf.add_to_collection("penalties", x)
    return tf.add_n(tf.get_collection("penalties")[-1:])


def offset(x):
    return x + int(is_traced(x))


def is_traced(x):
    return "Func" in repr(x.op.graph)
"""
SUITE = """\
import tensorflow as tf

from shop import library


class LibraryTest(tf.test.TestCase):
    def test_error(self):
        with self.test_session():
            self.assertEqual(2, library.producer(tf.constant(1)).eval())

    def test_graph(self):
        with self.test_session():
            self.assertEqual(1, library.penalty(tf.constant(1)).eval())

    def test_value(self):
        with self.test_session():
            self.assertGreater(library.offset(tf.constant(41)).eval(), 0)

    def test_broken(self):
        with self.test_session():
            self.assertEqual(7, library.offset(tf.constant(0)).eval())
"""
TREE = {"shop/__init__.py": "", "shop/library.py": LIBRARY, "shop/library_test.py": SUITE}


def reported(run, name="shop/library_test.py"):
    return {test["name"].partition("::")[2]: test for test in run.files[name]["tests"]}


def line_of(test, folder):
    place = test["cause_place"]
    return Path(folder, place["path"]).read_text().splitlines()[place["line"] - 1]


def assert_reasons(tests, folder):
    error, graph, value, broken = tests.values()
    assert "has no attribute 'op'" in error["reason"]
    assert (error["cause_function"], "doubled.op" in line_of(error, folder)) == ("producer", True)
    assert "collections" in graph["reason"]
    assert 'get_collection("penalties")' in line_of(graph, folder)
    assert "41 became 42" in value["reason"]
    assert "of shop/library.py works with a `Graph`: `x.op.graph`" in value["reason"]
    assert (broken["cause"], "the original fails" in broken["reason"]) == ("not-tried", True)


def test_the_reason_is_what_the_run_showed_and_it_lasts(cli, write, workspace):
    write({f"src/{path}": text for path, text in TREE.items()})
    run = cli("src", "--in-place", "--eager", "--verify", "--json=-", "--html=page.html")
    write({f"old/{path}": text for path, text in TREE.items()})
    assert_reasons(reported(run), "old")
    assert "at line 6 of shop/library.py, the migrated test fails: Attr" in run.err
    assert "41 became 42" in Path("page.html").read_text()
    assert str(workspace) not in Path("src/.migrator.json").read_text()

    library = Path("src/shop/library.py")
    library.write_text(f"# Moved down.\n\n{library.read_text()}")
    assert_reasons(reported(cli("src", "--check", "--eager", "--json=-")), "src")

    record = json.loads(Path("src/.migrator.json").read_text())
    record["format"] = 1
    record["held_back"] = [{k: each[k] for k in ("test", "digest")} for each in record["held_back"]]
    write({"src/.migrator.json": json.dumps(record)})
    tests = reported(cli("src", "--check", "--eager", "--json=-"))
    assert "stored no reason" in tests["test_error"]["reason"]


def test_a_place_is_relative_to_the_folder_of_a_single_file(cli, write):
    write({**TREE, "shop/tests/__init__.py": "", "shop/tests/a_test.py": SUITE})
    tests = reported(cli("shop/tests/a_test.py", "--check", "--json=-"), "a_test.py")
    assert "doubled.op" in line_of(tests["test_error"], "shop/tests")


def test_a_reason_has_nothing_that_differs_between_runs():
    text = "<Box at 0x7f3a5c001e80> lacks /tmp/tmp8x_k2/model.ckpt on /job:a/device:CPU:0; 3/4/5"
    run = TestResult("a_test.py::test", "cpu", Verdict.DIFFERENT, text)
    users = frozenset([run.id])
    tried = Conversion("a_test.py::test", "", "", True, False, users, users)
    told = Refusals({}, {}.get, Path()).explain(tried, Objection.DIFFERENT, [run])
    assert told.reason == "<Box at 0x...> lacks <path> on /job:a/device:CPU:0; 3/4/5"
