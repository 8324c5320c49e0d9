"""A recording of the baseline is reused only while all that it depends on is unchanged."""

import os
from dataclasses import replace
from pathlib import Path
from textwrap import dedent, indent

import pytest

from migrator.verify.check.file_check import FileCheck
from migrator.verify.check.kept_verdicts import KeptVerdicts
from migrator.verify.run.fingerprints import TreeState
from migrator.verify.run.recording_cache import RecordingCache

pytestmark = pytest.mark.xdist_group("running")

READS_EVERYTHING = """
    import helper, h5py, runpy
    from importlib import util
    sys.path.append(HERE + "/lib")
    try:
        import broken
    except ZeroDivisionError:
        pass
    for path in ("by_path_test.py", HERE + "/by_path.py"):
        spec = util.spec_from_file_location("loaded", path)
        spec.loader.exec_module(util.module_from_spec(spec))
    runpy.run_path(HERE + "/script.py")
    for read, name in (
        (lambda path: h5py.File(path, "r"), "/weights.h5"),
        (tf.train.NewCheckpointReader, "/model"),
        (lambda path: list(tf.io.tf_record_iterator(path)), "/records"),
    ):
        try:
            read(HERE + name)
        except (OSError, tf.errors.OpError):
            pass
    with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
        texts = sess.run([tf.io.read_file("data.txt"), tf.io.read_file("../native.txt")])
    assert texts and helper.N and open("../opened.txt").read()
    """
READ = ["old/helper.py", "old/data.txt", "old/by_path_test.py", "native.txt", "opened.txt"]
READ += ["by_path.py", "script.py", "weights.h5", "model.index", "records", "lib/broken.py"]


@pytest.fixture
def ran_old(checker, write, tmp_path):
    """Records the baseline of a test with the given body, and says whether that took a run."""
    write(
        dict.fromkeys([*READ, "old/b_test.py", "new/helper.py"], "N = 1")
        | {"lib/broken.py": "1 / 0"}
    )

    def run(body=READS_EVERYTHING):
        header = f"import ctypes, sys\nimport tensorflow as tf\nHERE = {os.getcwd()!r}\n"
        write({"old/a_test.py": f"{header}def test_it():\n{indent(dedent(body), '    ')}\n"})
        checker.turn_to(checker.old.root, checker.new.root)
        cache = RecordingCache(TreeState(checker.old.copies, checker.new.root))
        recording = checker.old.record(checker.job("a_test.py", "cpu", None), tmp_path, cache)
        assert recording.tests["test_it"].passed, recording.tests["test_it"].detail
        return not cache.hits

    return run


def test_an_unchanged_baseline_is_not_run_again(ran_old, write):
    assert ran_old()
    write({"new/helper.py": "N = 1  # Edited.", "old/b_test.py": "# Edited."})
    assert not ran_old()


def test_an_edit_that_keeps_size_and_time_is_seen(ran_old):
    ran_old()
    for path in READ:
        assert not ran_old()
        before = os.stat(path)
        Path(path).write_text(Path(path).read_text().replace("1", "2"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert ran_old(), path


def test_a_module_counts_only_if_it_was_read(ran_old, write):
    write({"old/unread.py": "", "old/sub/conftest.py": "", "old/unread.txt": ""})
    assert ran_old()
    write({"old/unread.py": "N = 2", "old/sub/_tf1_sub_support.py": ""})
    assert not ran_old()
    for path in ("old/unread.txt", "old/sub/conftest.py"):
        write({path: "N = 2"})
        assert ran_old(), path


READS_EAGERLY = """
import tensorflow as tf


def test_it():
    read = tf.function(tf.io.read_file)
    assert tf.io.read_file("../plain.txt").numpy()
    assert read(tf.strings.join(["..", "/computed.txt"])).numpy()
    assert tf.function(lambda: tf.io.read_file("../traced.txt"))().numpy()
    assert list(tf.data.Dataset.from_tensor_slices(["../listed.txt"]).map(tf.io.read_file))
"""


def test_what_eager_kernels_read_is_known(checker, write, tmp_path):
    names = ["plain.txt", "computed.txt", "traced.txt", "listed.txt"]
    write(dict.fromkeys(names, "text") | {"old/a_test.py": "", "new/a_test.py": READS_EAGERLY})
    checker.turn_to(checker.old.root, checker.new.root)
    job = replace(checker.job("a_test.py", "cpu", None), root=str(checker.new.root))
    recording = checker.new.record(job, tmp_path)
    assert recording.tests["test_it"].passed, recording.tests["test_it"].detail
    assert recording.inputs.complete
    assert set(map(os.path.abspath, names)) <= set(recording.inputs.paths)


def test_native_code_that_opens_no_file_is_no_obstacle(ran_old):
    assert (ran_old("import tree, yaml"), ran_old("import tree, yaml")) == (True, False)


def test_a_new_file_is_seen(ran_old, write):
    ran_old()
    for path in ("old/conftest.py", "lib/late.py"):
        write({path: ""})
        assert ran_old(), path


@pytest.mark.parametrize("body", ["ctypes.CDLL(None)", "from libcst import native"])
def test_a_run_with_native_code_that_we_cannot_follow_is_not_kept(ran_old, body):
    assert (ran_old(body), ran_old(body)) == (True, True)


def test_another_interpreter_or_environment_is_seen(ran_old, checker, monkeypatch):
    ran_old("pass")
    baseline = checker.old.interpreter()
    with monkeypatch.context() as changed:
        changed.setattr(baseline, "python", Path("/another/python"))
        assert ran_old("pass")
    assert not ran_old("pass")
    monkeypatch.setitem(baseline.variables, "SHOP_STATE", "closed")
    assert ran_old("pass")


def test_a_damaged_recording_is_not_used(ran_old, tmp_path):
    ran_old("pass")
    (entry,) = (tmp_path / "cache/migrator/entries").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"passed", b"failed"))
    assert ran_old("pass")


def test_no_later_run_takes_the_verdicts_on_a_file_that_read_unseen(checker, write, tmp_path):
    bodies = {"plain_test.py": "pass", "unseen_test.py": "__import__('ctypes').CDLL(None)"}
    for file, body in bodies.items():
        write({f"{side}/{file}": f"def test_it():\n    {body}\n" for side in ("old", "new")})
    checker.turn_to(checker.old.root, checker.new.root)
    kept = KeptVerdicts(checker, TreeState(checker.old.copies, checker.new.root), None)
    jobs = [checker.job(file, "cpu", None) for file in bodies]
    for job in jobs:
        check = FileCheck(checker, job, tmp_path)
        kept.store(job, check, check.results())
    assert [bool(kept.load(job)) for job in jobs] == [True, False]
