"""`migrator status` lists what is left, and `--check` keeps it from growing."""

from pathlib import Path

import pytest

SESSION = "import tensorflow as tf\n\n\ndef run(x):\n    return tf.Session().run(x)\n"
LOSS = "import tensorflow as tf\n\n\ndef loss(a, b):\n    return tf.losses.huber_loss(a, b)\n"


@pytest.fixture
def migrated(cli, write):
    write({"old/run.py": SESSION, "old/loss.py": LOSS})
    assert cli("old", "new").status == 0


def add(path, text):
    Path(path).write_text(Path(path).read_text() + text)


def test_each_use_is_listed_at_its_line(cli, migrated):
    run = cli("status", "new")
    assert run.status == 0
    assert "run.py:5" in run.out
    assert "loss.py:5" in run.out


def test_an_alias_hides_nothing(cli, write):
    write(
        {"a.py": "from tensorflow.compat import v1 as modern\n\nx = modern.placeholder('int32')\n"}
    )
    assert "a.py:3" in cli("status", ".").out


def test_native_code_has_nothing_left(cli):
    run = cli("status", Path(__file__).parents[2] / "corpus/native/tf2")
    assert run.status == 0
    assert ".py:" not in run.out


def test_check_fails_on_a_new_use_until_it_is_accepted(cli, migrated):
    assert cli("status", "new", "--check").status == 0
    add("new/loss.py", "\n\nsession = tf.compat.v1.Session()\n")
    run = cli("status", "new", "--check")
    assert run.status == 1
    assert "loss.py:8" in run.out
    assert cli("status", "new", "--accept").status == 0
    assert cli("status", "new", "--check").status == 0


def test_moving_or_removing_a_use_passes(cli, migrated):
    Path("new/run.py").rename("new/running.py")
    Path("new/loss.py").unlink()
    assert cli("status", "new", "--check").status == 0


def test_check_needs_something_to_compare_with(cli, write):
    write({"a.py": SESSION})
    run = cli("status", ".", "--check")
    assert run.status == 2
    assert "--accept" in run.err


def test_a_file_that_does_not_parse_is_an_error(cli, migrated):
    add("new/run.py", "def (\n")
    run = cli("status", "new")
    assert run.status == 2
    assert "run.py:6" in run.err
