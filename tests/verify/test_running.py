"""Hangs, crashes, isolation, large values and the cache, with one pair of warm parents."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from migrator.verify import interpreter
from migrator.verify.cache import RecordingCache
from migrator.verify.checker import Checker
from migrator.verify.model import Settings
from migrator.verify.pair import FilePair
from migrator.verify.side import Side

pytestmark = pytest.mark.xdist_group("running")

HEADER = "import ctypes, os, signal, subprocess, sys, time, unittest\nimport tensorflow as tf\n"


@pytest.fixture(scope="module")
def warm():
    checker = Checker(Path(), Path(), Settings())
    checker.new.interpreter().start()
    yield checker
    checker.close()


@pytest.fixture
def checker(warm, workspace):
    warm.old.root, warm.new.root = workspace / "old", workspace / "new"
    return warm


@pytest.fixture
def check(checker, write, tmp_path):
    def run(old, new=None, cache=None, file="a_test.py", **job):
        write({f"old/{file}": HEADER + dedent(old), f"new/{file}": HEADER + dedent(new or old)})
        job = replace(checker.job(file, "cpu", None), **job)
        pair = FilePair(checker.old, checker.new, job, tmp_path, {}, cache=cache and cache())
        return {result.id.partition("::")[2]: result for result in pair.results()}

    return run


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
    assert result.verdict == "inconclusive"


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
        import _migrator_recorder.trace
        _migrator_recorder.trace.KEPT_BYTES_PER_TEST = 0
        """) for side in ("old", "new")})  # fmt: skip
    source = "def test_it():\n    tf.test.TestCase().evaluate(tf.ones([999]) * {})\n"
    assert check(source.format(1), source.format(1.000001))["test_it"].verdict == "equivalent"
    assert check(source.format(1), source.format(1.5))["test_it"].divergence.error == 0.5


def test_no_process_of_a_test_outlives_its_file(check):
    check("""
        def test_it():
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
            open("pid", "w").write(str(child.pid))
        """)
    status = Path("/proc", Path("old/pid").read_text(), "status")
    deadline = time.monotonic() + 10
    while status.exists() and "zombie" not in status.read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_without_fork_and_without_pytest(checker, write, tmp_path, monkeypatch):
    """The bare interpreter gives the same names and records as the one with pytest."""
    source = """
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
    write({f"{side}/a_test.py": HEADER + dedent(source) for side in ("old", "new")})
    write({"bare/sitecustomize.py": "import sys\nsys.modules['pytest'] = None\n"})
    checker.new.interpreter().start()
    monkeypatch.setenv("PYTHONPATH", "bare")
    bare = Side(checker.old.root, Path(sys.executable))
    pair = FilePair(bare, checker.new, checker.job("a_test.py", "cpu", None), tmp_path, {})
    with monkeypatch.context() as without_fork:
        without_fork.setattr(interpreter, "CAN_FORK", False)
        assert pair.old.finished
    bare.close()
    assert {r.id.partition("::")[2]: r.verdict for r in pair.results()} == {
        "Case::test_fails": "baseline-failed",
        "Case::test_value": "equivalent",
        "Unready::test_it": "skipped",
        "TestPlain::test_it": "equivalent",
        "test_function": "equivalent",
    }


def test_tensorflow_is_asked_which_gpus_it_sees(checker, workspace, monkeypatch):
    if Path("/dev/nvidiactl").exists():
        pytest.skip("needs a machine without a GPU")
    checker.new.root.mkdir()
    monkeypatch.setattr("migrator.verify.checker._has_gpu_driver", lambda: True)
    devices, (note,) = checker.choose_devices()
    assert devices == ("cpu",)
    assert note.startswith("The GPU was not tested: TensorFlow 2.")


class TestCache:
    SOURCE = """
        import helper
        def test_it():
            with open(os.path.join("..", "runs"), "a") as log:
                log.write(os.path.basename(os.getcwd()) + " ")
            with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
                texts = sess.run([tf.io.read_file("data.txt"), tf.io.read_file("../native.txt")])
            assert texts and helper.N and open("../opened.txt").read()
        """

    @pytest.fixture
    def ran_old(self, check, checker, write, workspace):
        for side in ("old", "new"):
            write({f"{side}/{name}": "N = 1" for name in ("helper.py", "data.txt", "b_test.py")})
        write({"native.txt": "1", "opened.txt": "1"})

        def run():
            write({"runs": ""})
            check(self.SOURCE, cache=lambda: RecordingCache(checker.old.root, checker.new.root))
            return "old" in Path("runs").read_text()

        assert run()
        return run

    def test_an_unchanged_baseline_is_not_run_again(self, ran_old, write):
        write({"new/helper.py": "N = 1  # Edited.", "old/b_test.py": "# Edited."})
        assert not ran_old()

    @pytest.mark.parametrize("path", ["old/helper.py", "old/data.txt", "native.txt", "opened.txt"])
    def test_an_edit_that_keeps_size_and_time_is_seen(self, ran_old, path):
        before = os.stat(path)
        Path(path).write_text(Path(path).read_text().replace("1", "2"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert ran_old()

    def test_a_new_conftest_is_seen(self, ran_old, write):
        write({"old/conftest.py": ""})
        assert ran_old()

    def test_another_interpreter_or_environment_is_seen(self, ran_old, checker, monkeypatch):
        baseline = checker.old.interpreter()
        with monkeypatch.context() as changed:
            changed.setattr(baseline, "python", Path("/another/python"))
            assert ran_old()
        monkeypatch.setitem(baseline.variables, "SHOP_STATE", "closed")
        assert ran_old()

    def test_a_damaged_recording_is_not_used(self, ran_old, tmp_path):
        (events,) = (tmp_path / "cache").rglob("events.jsonl")
        events.write_bytes(events.read_bytes()[:-40])
        assert ran_old()
