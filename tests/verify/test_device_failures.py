"""Only what a device cannot do is a skip. The faults are injected on `xla_cpu`; no GPU is used."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest

from migrator.recording.reading import Recording, TestRun
from migrator.verify.check.checker import Checker
from migrator.verify.check.commands import check_commands
from migrator.verify.model import Settings, VerifyError
from migrator.verify.run import gpus
from migrator.verify.run.commands import parse_command
from migrator.verify.run.side import Side

pytestmark = pytest.mark.xdist_group("running")

ON_THE_DEVICE = "import os, tensorflow as tf\nif 'xla' in os.environ.get('TF_XLA_FLAGS', ''):\n"
RAISES = "raise tf.errors.{}Error(None, None, {!r})".format
FAULTS = [
    RAISES("Internal", "Blas GEMM launch failed : a.shape=(2, 2)"),
    RAISES("Unknown", "Failed to get convolution algorithm."),
    RAISES("ResourceExhausted", "OOM when allocating tensor"),
    RAISES("NotFound", "No algorithm worked!"),
    RAISES("Unimplemented", "DNN library is not found."),
    RAISES("InvalidArgument", "Cannot assign a device for operation a: available devices are CPU"),
    RAISES("Aborted", "words that nobody has seen yet"),
    "raise AssertionError('nan != 2')",
]


def failing_on_the_device(statements):
    return "".join(
        f"def test_{n}():\n    if 'xla' in os.environ.get('TF_XLA_FLAGS', ''):\n        {each}\n"
        for n, each in enumerate(statements)
    )


def test_a_full_or_broken_device_is_no_skip(check):
    results = check(failing_on_the_device([*FAULTS, "os.abort()"]), device="xla_cpu")
    verdicts = [result.verdict for result in results.values()]
    assert verdicts == ["baseline-failed"] * len(FAULTS) + ["crashed"]


def test_a_missing_kernel_is_a_skip(check):
    compiled = "tf.function(tf.strings.to_number, jit_compile=True)(tf.constant('2'))"
    statements = [
        f"tf.test.TestCase().evaluate({compiled})",
        RAISES("InvalidArgument", "because no supported kernel for GPU devices is available."),
        RAISES("InvalidArgument", "No OpKernel was registered to support Op 'Shop'"),
    ]
    results = check(failing_on_the_device(statements), device="xla_cpu")
    assert [result.verdict for result in results.values()] == ["skipped"] * 3


def test_a_fault_is_no_skip_in_a_test_that_we_moved_off_the_cpu(check):
    source = """
        class Case(tf.test.TestCase):
            def run_pinned(self, error):
                with tf.Graph().as_default(), self.session(use_gpu=False):
                    if "CPU" not in tf.constant(1).device:
                        raise error
            def test_fault(self):
                self.run_pinned(tf.errors.InternalError(None, None, "Blas GEMM launch failed"))
            def test_rounding(self):
                self.run_pinned(AssertionError("1.0000001 != 1"))
        """
    on_it = "and 'xla' in os.environ.get('TF_XLA_FLAGS', ''):"
    results = check(source.replace(".device:", f".device {on_it}"), device="xla_cpu")
    assert [result.verdict for result in results.values()] == ["baseline-failed", "skipped"]


def test_a_device_that_tensorflow_did_not_find_is_no_skip(check):
    source = """
        os.environ["TF_XLA_FLAGS"] = ""
        def test_falls_back():
            assert tf.test.TestCase().evaluate(tf.constant(1.0) * 2) == 2
        @unittest.skipUnless(tf.config.list_physical_devices("XLA_CPU"), "needs the device")
        def test_skips_itself():
            pass
        """
    for result in check(source, device="xla_cpu").values():
        assert (result.verdict, "did not find xla_cpu" in result.reason) == ("inconclusive", True)


def test_a_test_may_hide_the_card_itself(check):
    source = "os.environ['CUDA_VISIBLE_DEVICES'] = ''\ndef test_it():\n    assert 1 < 2\n"
    assert check(source, device="gpu", card="0")["test_it"].verdict == "skipped"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (FAULTS[0], "baseline-failed"),
        (FAULTS[-1], "baseline-failed"),
        (RAISES("NotFound", "No registered 'Shop' OpKernel for GPU devices"), "skipped"),
    ],
)
def test_the_same_holds_for_scripts(checker, write, tmp_path, statement, verdict):
    write({f"{side}/a.py": f"{ON_THE_DEVICE}    {statement}\n" for side in ("old", "new")})
    (result,) = check_commands(
        checker, [parse_command("a.py", checker.old.root)], "xla_cpu", tmp_path
    )
    assert result.verdict == verdict


def test_a_card_that_cannot_be_opened_is_an_error_by_default_too(monkeypatch):
    problem = TestRun("crashed", "its process exited with status 1", "CUDA_ERROR_OUT_OF_MEMORY")
    monkeypatch.setattr("migrator.verify.check.checker.may_have_gpu", lambda: True)
    monkeypatch.setattr(Side, "record", lambda *_: Recording(problem=problem))
    with pytest.raises(VerifyError, match=r"--device cpu.*\nCUDA_ERROR_OUT_OF_MEMORY"):
        Checker(Path(), Path(), Settings()).choose_devices()


def test_collection_does_not_wait_for_the_card(checker, write, tmp_path):
    write({"old/a_test.py": "def test_it():\n    pass\n"})
    job, found = replace(checker.job("a_test.py", "xla_cpu", None), action="collect"), []

    def collect():
        found.extend(checker.finder.tests(["xla_cpu"]))
        found.extend(test.name for test in checker.old.record(job, tmp_path).collected)

    with gpus.turn_on_device(replace(job, action="run"), alone=True, stopped=threading.Event()):
        collecting = threading.Thread(target=collect)
        collecting.start()
        collecting.join(60)
        assert found == ["a_test.py", "test_it"]
