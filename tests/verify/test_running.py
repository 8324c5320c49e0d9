"""Hangs, crashes, isolation, and large values and output."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from migrator.verify.baseline.live import LiveBaseline
from migrator.verify.check.file_check import FileCheck
from migrator.verify.check.trial import Trial
from migrator.verify.run import interpreter
from migrator.verify.run.side import Side

pytestmark = pytest.mark.xdist_group("running")


def verdicts(results):
    return {name: str(result.verdict) for name, result in results.items()}


def test_a_hang_or_a_crash_costs_one_test(check):
    names = ["native", "session", "signal", "exit", "quit", "after"]
    results = check(
        "".join(f"def test_{name}():\n    assert 1 == 1\n" for name in names),
        """
        def test_native():
            ctypes.PyDLL(None).sleep(600)  # Holds the GIL.
        def test_session():
            with tf.Graph().as_default():
                tf.compat.v1.Session().run(tf.queue.FIFOQueue(1, tf.int32).dequeue())
        def test_signal():
            os.kill(os.getpid(), signal.SIGKILL)
        def test_exit():
            os._exit(0)
        def test_quit():
            raise KeyboardInterrupt
        def test_after():
            assert 1 == 1
        """,
        timeout=2,
    )
    assert list(verdicts(results).values()) == ["timeout"] * 2 + ["crashed"] * 3 + ["equivalent"]
    assert "in test_native" in results["test_native"].detail
    assert "signal 9" in results["test_signal"].reason


def test_a_file_that_cannot_be_imported(check):
    good = "def test_it():\n    assert 1 == 1\n"
    missing = check(good, "import no_such_module\n" + good)["test_it"]
    assert (missing.verdict, "no_such_module" in missing.reason) == ("missing", True)
    assert verdicts(check("os._exit(3)\n" + good, good)) == {"": "crashed"}
    assert verdicts(check("def broken(:\n", good)) == {"": "baseline-failed"}


def test_a_broken_conftest_is_named(check, write):
    write({"old/conftest.py": "import no_such_plugin\n"})
    assert "no_such_plugin" in check("def test_it(): pass")[""].reason


def test_files_do_not_see_each_other(check):
    source = """
        from absl import flags
        flags.DEFINE_integer("shelves", 3, "")
        def test_it():
            assert not hasattr(tf, "leaked")
            tf.leaked = True
        """
    for file in ("a_test.py", "b_test.py"):
        assert verdicts(check(source, file=file)) == {"test_it": "equivalent"}


def test_a_clock_is_never_different(check):
    result = check("def test_it():\n    assert time.time_ns() > 0\n")["test_it"]
    assert (result.verdict, result.not_compared) == ("inconclusive", 1)


def test_state_left_by_earlier_tests_is_not_taken_for_chance(check):
    source = """
        seen = []
        def test_a():
            seen.append(1)
            assert seen
        def test_b():
            assert len(seen) * {} < 9
        """
    assert check(source.format(1), source.format(2))["test_b"].verdict == "different"


def test_our_seeds_never_fail_a_test(check):
    results = check("""
        def test_sessions_draw_apart():
            with tf.Graph().as_default():
                noise = tf.random.uniform([8])
                a, b = (tf.compat.v1.Session().run(noise) for _ in range(2))
            assert (a != b).any()
        """)
    result = results["test_sessions_draw_apart"]
    assert (result.old_outcome, result.new_outcome) == ("passed", "passed")
    assert result.verdict == "equivalent"


def test_a_draw_that_two_seeds_share_by_chance_is_not_a_difference(check):
    head = "def test_coins():\n    with tf.Graph().as_default(), tf.compat.v1.Session() as sess:\n"
    toss = "        assert sess.run({}) in (0, 1, 2)\n"
    coin = "tf.random.uniform([], 0, 2, tf.int32)"
    other = "tf.random.shuffle([2, 2])[0]"
    result = check(head + toss.format(coin) * 3, head + toss.format(other) * 3)["test_coins"]
    assert result.verdict == "inconclusive"
    assert "unseeded random ops" in result.reason


def test_runs_whose_result_is_dropped_may_change_order(check):
    source = """
        def test_fill():
            with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
                a, b = tf.Variable(0), tf.Variable(0)
                for op in [a.assign(1), b.assign(2)][::{}]:
                    sess.run(op)
                assert sess.run(a + b) == 3
        """
    assert check(source.format(1), source.format(-1))["test_fill"].verdict == "equivalent"


def test_values_past_the_disk_budget_are_still_compared_whole(check, write):
    write({f"{side}/conftest.py": dedent("""
        import _migrator_recorder.recorder.trace
        _migrator_recorder.recorder.trace.KEPT_BYTES_PER_TEST = 0
        """) for side in ("old", "new")})  # fmt: skip
    source = "def test_it():\n    tf.test.TestCase().evaluate(tf.ones([999]) * {})\n"
    assert check(source.format(1), source.format(1.000001))["test_it"].verdict == "equivalent"
    assert check(source.format(1), source.format(1.5))["test_it"].divergence.error == 0.5


def test_no_process_of_a_test_outlives_its_file(check):
    check("""
        def test_it():
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
            open(HERE + "/pid", "w").write(str(child.pid))
        """)
    status = Path("/proc", Path("pid").read_text(), "status")
    deadline = time.monotonic() + 10
    while status.exists() and "zombie" not in status.read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_on_macos_and_without_pytest(checker, write, tmp_path, monkeypatch):
    """The bare interpreter gives the same names and records as the one with pytest."""
    source = """
        import os, sys, unittest
        import tensorflow as tf
        if "pytest" in sys.modules and not sys.modules["pytest"]:
            assert b"boot.py" not in open(f"/proc/{os.getppid()}/cmdline", "rb").read(), "forked"
        class Case(tf.test.TestCase):
            def test_value(self):
                self.assertEqual(2, self.evaluate(tf.constant(2)))
            def test_fails(self):
                self.fail("on purpose")
        class Unready(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                raise unittest.SkipTest("no data")
            def test_it(self):
                pass
        class TestPlain:
            def setup_method(self):
                self.n = 1
            def test_it(self):
                assert self.n == 1
        def test_function():
            assert 1 < 2
        """
    write({f"{side}/a_test.py": dedent(source) for side in ("old", "new")})
    write({"bare/sitecustomize.py": "import sys\nsys.modules['pytest'] = None\n"})
    checker.new.interpreter().start()
    bare = Side(checker.old.copies, Path(sys.executable), variables={"PYTHONPATH": "bare"})
    monkeypatch.setattr(checker, "old", bare)
    pair = FileCheck(checker, checker.job("a_test.py", "cpu", None), tmp_path)
    with monkeypatch.context() as on_macos:
        on_macos.setattr(interpreter, "sys", SimpleNamespace(platform="darwin", modules={}))
        assert pair.old.first.inputs
    bare.stop()
    assert {r.id.partition("::")[2]: r.verdict for r in pair.results()} == {
        "Case::test_fails": "baseline-failed",
        "Case::test_value": "equivalent",
        "Unready::test_it": "skipped",
        "TestPlain::test_it": "equivalent",
        "test_function": "equivalent",
    }


def test_what_a_test_prints_is_not_kept(check, tmp_path):
    results = check(
        "def test_loud():\n    assert 1\ndef test_last_words():\n    assert 1\n",
        """
        import logging, resource
        def test_loud():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            for _ in range(100):
                print("x" * 10**6)
                os.write(2, b"y" * 10**6)
                logging.warning("z" * 10**6)
            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > before + 100_000:
                raise MemoryError
        def test_last_words():
            print("x" * 10**6, "the end", flush=True)
            os._exit(1)
        """,
    )
    assert results["test_loud"].new_outcome == "passed"
    assert results["test_last_words"].detail.endswith("x the end")
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 10**6


def test_tests_write_in_copies_and_meet_nothing_that_others_left(checker, write, tmp_path):
    source = """
        import os
        def test_it():
            assert (open("data.txt").read(), os.path.exists("made")) == ("kept", False)
            open("data.txt", "w").write("lost")
            os.mkdir(os.path.join(os.path.dirname(__file__), "made"))
            assert open("../beside.txt").read() == "near"
            raise ValueError(__file__)
        """
    write({"old/a_test.py": dedent(source), "old/data.txt": "kept", "beside.txt": "near"})
    for _ in range(2):
        run = checker.old.record(checker.job("a_test.py", "cpu", None), tmp_path).tests["test_it"]
        assert run.message == f"ValueError: {checker.old.root / 'a_test.py'}"
    assert sorted(os.listdir("old")) == ["a_test.py", "data.txt"]
    assert Path("old/data.txt").read_text() == "kept"


@pytest.mark.parametrize("statement", ["import ops", "from . import ops", "from old import ops"])
def test_a_tree_that_is_a_package_imports_its_own_modules(check, write, statement):
    write({"old/__init__.py": "", "new/__init__.py": ""})
    write({"old/ops.py": "N = 1", "new/ops.py": "N = 2"})
    result = check(f"{statement}\ndef test_it():\n    assert ops.N < 3\n")["test_it"]
    assert (result.old_outcome, result.new_outcome) == ("passed", "passed")
    assert result.verdict == "different"


def test_a_path_beside_the_tree_is_the_same_in_every_copy(check):
    source = "def test_it():\n    assert os.path.abspath('../data') != ''\n"
    assert verdicts(check(source)) == {"test_it": "equivalent"}


def test_a_conversion_on_trial_gets_a_limit_from_the_time_of_its_original(
    check, checker, monkeypatch
):
    source = "def test_converted(): time.sleep({0}); assert 1\n"
    source += "def test_other(): time.sleep({1}); assert 1\n"
    monkeypatch.setattr("migrator.verify.check.trial._SECONDS", 0.5)
    monkeypatch.setattr(checker, "trial", Trial(lambda test: test.endswith("converted")))
    results = check(source.format(0, 0), source.format(100, 2))
    assert verdicts(results) == {"test_converted": "timeout", "test_other": "equivalent"}


def test_a_later_round_probes_only_a_test_that_records_something_new(check, checker, monkeypatch):
    source = """
        {}
        def test_it():
            open(HERE + "/runs", "a").write("x")
            with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
                got = sess.run(tf.constant([1.0, 2.0]))
            assert {} == 2
    """
    monkeypatch.setattr(checker, "trial", Trial())

    def verdict_and_runs(above, operand):
        Path("runs").write_text("")
        results = check(source.format("", "got[1]"), source.format(above, operand))
        return results["test_it"].verdict, len(Path("runs").read_text())

    verdict, runs = verdict_and_runs("", "got.tolist()[1]")
    assert (verdict, runs > 2) == ("equivalent", True)
    assert verdict_and_runs("\n" * 3, "got.tolist()[1]") == ("equivalent", 2)
    assert verdict_and_runs("", "min(got[1], 2)")[0] != "equivalent"


def test_two_files_run_side_by_side(checker, write, tmp_path):
    source = """
        import os, time
        def test_meets_the_other():
            open({0!r} + "/{1}", "w").close()
            while not os.path.exists({0!r} + "/{2}"):
                time.sleep(0.01)
    """
    for mine, other in ("ab", "ba"):
        write({f"old/{mine}_test.py": dedent(source).format(str(tmp_path), mine, other)})
    checker.turn_to(checker.old.root, checker.new.root)

    def outcome(name):
        job = replace(checker.job(f"{name}_test.py", "cpu", None), timeout=30)
        return LiveBaseline(checker.old, job, tmp_path).first.tests["test_meets_the_other"].outcome

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(outcome, "ab")) == ["passed"] * 2


BY_PARAMETER = """\
    from tensorflow.python.eager import context

    class T(tf.test.TestCase):
        def check(self):
            self.assertEqual(3, self.evaluate(tf.add(1, 2)))

    def make(name, mode):
        def test(self):
            with mode():
                self.check()
        setattr(T, "test_" + name, test)

    make("eager", context.eager_mode)
    make("graph", context.{}_mode)
    """


def test_two_tests_can_be_the_two_passes_of_one(check):
    results = check(BY_PARAMETER.format("graph"), BY_PARAMETER.format("eager"))
    assert results["T::test_eager"].verdict == "equivalent"
    assert "the test lost its graph pass: a_test.py:8 " in results["T::test_graph"].reason
    assert all(result.old_both_modes for result in results.values())
