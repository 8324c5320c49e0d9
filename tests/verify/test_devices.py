"""Devices, on `xla_cpu` and with stand-ins. No real GPU is involved."""

import ctypes
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest

from migrator.recording.job import Job
from migrator.recording.reading import Recording
from migrator.recording.records import Gpus
from migrator.verify import verify
from migrator.verify.check import trees as run
from migrator.verify.check.checker import Checker
from migrator.verify.model import Settings, TestResult, Verdict, VerifyError
from migrator.verify.run import gpus
from migrator.verify.run.fingerprints import TreeState
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side

pytestmark = pytest.mark.xdist_group("running")

GATHERS = """
    class Case(tf.test.TestCase):
        def gather(self, use_gpu):
            with tf.Graph().as_default(), self.session(use_gpu=use_gpu) as sess:
                ids = tf.compat.v1.placeholder(tf.int32, [1])
                with self.assertRaises(tf.errors.InvalidArgumentError):  # On the CPU alone.
                    sess.run(tf.gather([1.0, 2.0], ids), {ids: [7]})
        def test_pin_lost(self):
            self.gather(MIGRATED)
        def test_pin_kept(self):
            self.gather(False)
        def test_never_pinned(self):
            self.gather(True)
    """


def test_a_lost_pin_is_a_difference(check):
    results = check(
        *(GATHERS.replace("MIGRATED", on) for on in ("False", "True")), device="xla_cpu"
    )
    assert {name: result.verdict for name, result in results.items()} == {
        "Case::test_pin_lost": "different",
        "Case::test_pin_kept": "skipped",
        "Case::test_never_pinned": "skipped",
    }
    assert "pin to the CPU" in results["Case::test_pin_lost"].reason


BUILDERS = """
    class Case(tf.test.TestCase):
        def test_seeded_draw(self):
            self.check(lambda: tf.random.uniform([4], seed=1) * 2)
        def test_stateless_draw(self):
            self.check(lambda: tf.random.stateless_uniform([4], [1, 2]) * 2)
        def test_string(self):
            self.check(lambda: tf.strings.to_number("3") * 2)
        def test_constants(self):
            self.check(lambda: tf.add(1.0, 2.0))
        def test_cpu_alone(self):
            self.check(lambda: tf.strings.length("abc"))
        def check(self, build):
            with {}:
                self.assertAllGreater(self.evaluate({}), 0)
    """
IN_A_SESSION = BUILDERS.format("tf.Graph().as_default(), self.session(use_gpu=False)", "build()")


@pytest.mark.parametrize("result", ["build()", "tf.function(build)()"])
def test_ops_are_placed_as_those_of_a_graph(check, result):
    results = check(IN_A_SESSION, BUILDERS.format("tf.device(None)", result), device="xla_cpu")
    assert {name.partition("test_")[2]: each.verdict for name, each in results.items()} == {
        **dict.fromkeys(["seeded_draw", "stateless_draw", "string", "constants"], "equivalent"),
        "cpu_alone": "skipped",
    }
    assert "xla_cpu" not in results["Case::test_cpu_alone"].new_ran_on


@pytest.mark.parametrize(("use_gpu", "verdict"), [("False", "skipped"), ("True", "inconclusive")])
def test_a_scope_of_the_cpu_stands_only_for_a_pin(check, use_gpu, verdict):
    sides = IN_A_SESSION.replace("False", use_gpu), BUILDERS.format("tf.device('CPU')", "build()")
    name = "Case::test_constants"
    assert check(*sides, device="xla_cpu", only=[name])[name].verdict == verdict


def test_a_class_may_still_configure_threads(check):
    source = """
        class Case(tf.test.TestCase):
            @classmethod
            def setUpClass(cls):
                tf.config.threading.set_inter_op_parallelism_threads(1)
            def test_it(self):
                self.assertAllClose([2.0], self.evaluate(tf.constant([1.0]) * 2))
        """
    result = check(source, device="xla_cpu")["Case::test_it"]
    assert (result.verdict, "xla_cpu" in result.new_ran_on) == ("equivalent", True)


def test_on_the_cpu_too_it_is_observed_where_ops_ran(check):
    results = check("""
        os.environ["TF_XLA_FLAGS"] = "--tf_xla_enable_xla_devices"
        def run_on(device):
            with tf.Graph().as_default(), tf.device(device), tf.compat.v1.Session() as sess:
                x = tf.compat.v1.placeholder(tf.float32, [])
                assert sess.run(x * 2, {x: 1}) == 2
        def test_nothing():
            assert 1 < 2
        def test_plain():
            run_on(None)
        def test_elsewhere():
            run_on(None)
            run_on("/device:XLA_CPU:0")
        """)
    assert [r.new_ran_on for r in results.values()] == [(), ("cpu",), ("cpu", "xla_cpu")]
    assert {result.verdict for result in results.values()} == {"equivalent"}


@pytest.mark.parametrize(("device", "card", "seen"), [("cpu", "", "-1"), ("gpu", "5", "5")])
def test_a_test_cannot_pick_a_card(check, device, card, seen):
    source = f"""
        def seen_by_cuda():
            return subprocess.getoutput("echo $CUDA_VISIBLE_DEVICES")
        def test_it():
            os.environ["CUDA_VISIBLE_DEVICES"] = "0"
            assert (seen_by_cuda(), os.environ["CUDA_VISIBLE_DEVICES"]) == ({seen!r}, "0")
            del os.environ["CUDA_VISIBLE_DEVICES"]
            assert seen_by_cuda() == {seen!r}
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
            assert seen_by_cuda() == ""
        """
    result = check(source, device=device, card=card)["test_it"]
    assert (result.old_outcome, result.new_outcome) == ("passed", "passed")


def test_a_test_that_needs_tf32_off_is_told_so(check):
    source = "def test_it():\n    assert not tf.config.experimental.{}()\n"
    result = check(source.format("tensor_float_32_execution_enabled"), device="gpu")["test_it"]
    assert result.verdict == "different"
    assert "enable_tensor_float_32_execution(False)" in result.reason


def test_running_out_of_memory_is_retried_alone_and_never_cached(check, checker, tmp_path):
    source = """
        import fcntl
        def test_small():
            assert 1 < 2
        def test_large():
            with open(HERE + "/../cache/migrator/devices/xla_cpu.lock") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return
            raise tf.errors.ResourceExhaustedError(None, None, "OOM when allocating tensor")
        """

    def cache():
        return RecordingCache(TreeState(checker.old.copies, checker.new.root))

    result = check(source, cache=cache, device="xla_cpu")["test_large"]
    assert (result.old_outcome, result.new_outcome) == ("passed", "passed")
    assert not list((tmp_path / "cache").glob("migrator/entries/*"))
    check(source, cache=cache, device="xla_cpu", only=["test_small"])
    assert list((tmp_path / "cache").glob("migrator/entries/*"))


def test_tensorflow_is_asked_which_gpus_it_sees(checker, monkeypatch):
    if gpus.may_have_gpu():
        pytest.skip("needs a machine without a GPU")
    checker.new.root.mkdir()
    monkeypatch.setattr("migrator.verify.check.checker.may_have_gpu", lambda: True)
    devices, (note,) = checker.choose_devices()
    assert devices == ("cpu",)
    assert note.startswith("The GPU was not tested: TensorFlow 2.")
    monkeypatch.setattr(checker, "settings", replace(checker.settings, devices=("gpu",)))
    monkeypatch.setattr("migrator.verify.check.checker.may_have_gpu", lambda: False)
    with pytest.raises(VerifyError, match="cannot test on the GPU: TensorFlow 2"):
        checker.choose_devices()


def test_a_driver_is_known_by_its_library(monkeypatch):
    def load(name):
        if name not in installed:
            raise OSError(name)

    installed = []
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(ctypes, "CDLL", load)
    assert not gpus.may_have_gpu()
    installed.append("libcuda.so.1")
    assert gpus.may_have_gpu()


class TestChoosingCards:
    @pytest.fixture
    def machine(self, monkeypatch):
        def with_cards(old, new, *devices):
            def probe(side, job, folder):
                return Recording(gpus=Gpus(old if side.embedded else new, True))

            monkeypatch.setattr("migrator.verify.check.checker.may_have_gpu", lambda: True)
            monkeypatch.setattr(Side, "record", probe)
            monkeypatch.setattr("migrator.verify.run.interpreter.Interpreter.start", lambda _: None)
            return Checker(Path(), Path(), Settings(devices=devices))

        return with_cards

    def test_the_cards_that_tensorflow_takes_are_used_in_turn(self, machine, monkeypatch):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,4,5")
        both = machine([0, 2], [0, 2])
        assert both.choose_devices() == (("cpu", "gpu"), [])
        assert [both.job("a.py", "gpu", None).card for _ in range(3)] == ["3", "5", "3"]

    def test_a_baseline_that_cannot_see_the_gpu(self, machine):
        devices, (note,) = machine([], [0]).choose_devices()
        assert devices == ("cpu",)
        assert note.startswith("The GPU was not tested: the baseline")
        with pytest.raises(VerifyError, match="sees no GPU"):
            machine([], [0], "gpu").choose_devices()

    @pytest.mark.parametrize(("workers", "at_once"), [(None, 2), (4, 4)])
    def test_one_file_at_a_time_on_each_card(self, machine, write, monkeypatch, workers, at_once):
        running, seen, meeting = [], [], threading.Barrier(at_once, timeout=20)

        def check_file(_, job):
            running.append(job.card)
            meeting.wait()
            time.sleep(0.05)
            seen.append(sorted(running))
            meeting.wait()
            running.remove(job.card)
            return None, [TestResult(job.file, "gpu", Verdict.EQUIVALENT, "")]

        machine([0, 1], [0, 1])
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(run, "usable_cores", lambda: 8)
        monkeypatch.setattr(run._Run, "_check_file", check_file)
        files = tuple(f"{n}_test.py" for n in range(4))
        write({f"old/{file}": "" for file in files})
        settings = Settings(("gpu",), workers=workers, test_paths=files, cache=False)
        verify(Path("old"), Path("old"), settings)
        assert seen == [sorted(["0", "1"] * (at_once // 2))] * 4


def test_a_card_is_waited_for_until_it_is_free(workspace):
    job, stopped, order = Job("", "", "gpu", card="0"), threading.Event(), []

    def take(card):
        with gpus.turn_on_device(replace(job, card=card), alone=True, stopped=stopped):
            order.append(card)

    with gpus.turn_on_device(job, alone=False, stopped=stopped):
        waiting = threading.Thread(target=take, args=["0"])
        waiting.start()
        waiting.join(0.2)
        take("1")
    waiting.join()
    assert order == ["1", "0"]
