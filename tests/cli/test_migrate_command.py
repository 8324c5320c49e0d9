import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

BROKEN = "import tensorflow as tf\ndef f(:\n"


def test_migrates_a_tree_and_copies_the_rest(cli, write, old, new):
    write({"src/a.py": old, "src/plain.py": "x = 1\n", "src/data/blob.bin": b"\0\xff"})
    Path("src/empty").mkdir()
    run = cli("src", "dst")
    assert run.status == 0
    assert "1 changed, 1 unchanged, 1 copied" in run.out
    assert Path("dst/a.py").read_text() == new
    assert Path("dst/data/blob.bin").read_bytes() == b"\0\xff"
    assert Path("dst/empty").is_dir()
    assert Path("src/a.py").read_text() == old


def test_a_file_that_does_not_parse_is_copied_and_reported(cli, write, old, new):
    write({"src/bad.py": BROKEN, "src/good.py": old})
    run = cli("src", "dst")
    assert run.status == 1
    assert "\nsrc/bad.py:2: cannot be parsed" in run.out
    assert Path("dst/bad.py").read_text() == BROKEN
    assert Path("dst/good.py").read_text() == new


@pytest.mark.parametrize(
    ("given", "written"), [("b.py", "b.py"), ("out/", "out/a.py"), ("x/y/b.py", "x/y/b.py")]
)
def test_migrates_one_file(cli, write, old, new, given, written):
    write({"a.py": old})
    assert cli("a.py", given).status == 0
    assert Path(written).read_text() == new
    assert cli("a.py", given, "--check").status == 0
    assert not Path(".migrator.json").exists()


def test_one_file_is_read_among_its_neighbours(cli, write):
    write(
        {
            "pkg/__init__.py": "",
            "pkg/compat.py": "import tensorflow as tf\n",
            "pkg/sub/__init__.py": "",
            "pkg/sub/a.py": "from pkg.compat import tf\n\n\ndef f(x):\n    return tf.log(x)\n",
        }
    )
    assert cli("pkg/sub/a.py", "--in-place").status == 0
    assert "tf.math.log(x)" in Path("pkg/sub/a.py").read_text()


def test_check_then_in_place_then_check(cli, write, old, new):
    write({"src/a.py": old})
    run = cli("src", "--check")
    assert (run.status, Path("src/a.py").read_text()) == (1, old)
    assert "Would change:\nsrc/a.py" in run.out
    assert cli("src", "--in-place").status == 0
    assert Path("src/a.py").read_text() == new
    assert cli("src", "--check").status == 0
    assert sorted(os.listdir("src")) == [".migrator.json", "a.py"]


@pytest.mark.parametrize("path", ["dst/a.py", "dst/data.txt", "dst/extra.py", "src/more.py"])
def test_check_of_a_destination_finds_each_kind_of_difference(cli, write, old, path):
    write({"src/a.py": old, "src/data.txt": "data"})
    assert cli("src", "dst", "--check").status == 1
    assert not Path("dst").exists()
    cli("src", "dst")
    assert cli("src", "dst", "--check").status == 0
    write({path: "x = 2\n"})
    run = cli("src", "dst", "--check")
    assert run.status == 1
    assert f"dst/{Path(path).name}" in run.out


def test_standard_input(cli, old, new):
    run = cli("-", stdin=old.encode())
    assert (run.status, run.out) == (0, new)
    assert cli("-", "--check", stdin=old.encode()).status == 1
    assert "+    return tf.math.log(x)" in cli("-", "--diff", stdin=old.encode()).out
    run = cli("-", stdin=BROKEN.encode())
    assert (run.status, run.out) == (1, BROKEN)
    assert "stdin.py:2:" in run.err


def test_json_report(cli, write, old):
    write({"src/a.py": old, "src/bad.py": BROKEN})
    cli("src", "dst", "--json", "reports/r.json")
    report = json.loads(Path("reports/r.json").read_text())
    changed, failed = report["files"]
    assert report["format"] == 1
    assert (changed["path"], changed["status"], changed["findings"]) == ("a.py", "changed", [])
    (change,) = changed["changes"]
    assert (change["line"], change["new_line"]) == (5, 5)
    assert report["rules"][change["rule"]]["why_safe"]
    assert (failed["status"], failed["findings"][0]["line"]) == ("failed", 2)


def test_only_and_skip_choose_rules(cli, write, old):
    write({"src/a.py": old})
    (change,) = cli("src", "--check", "--json", "-").files["a.py"]["changes"]
    assert cli("src", "--check", "--only", change["rule"]).status == 1
    assert cli("src", "--check", "--skip", change["rule"]).status == 0
    assert cli("src", "--check", "--only", "version-magic").status == 0


def test_skip_comment(cli, old):
    source = old.replace("tf.log(x)", "tf.log(x)  # migrator: skip")
    assert cli("-", stdin=source.encode()).out == source


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["src"], "give DST"),
        (["absent", "dst"], "absent: no such file"),
        (["src", "dst", "--in-place"], "--in-place goes with none"),
        (["src", "--in-place", "--diff"], "--in-place goes with none"),
        (["src", ""], "a path is empty"),
        (["src", "dst", "--only", "version-magik"], "Did you mean version-magic?"),
        (["src", "dst", "--jobs", "0"], "--jobs"),
        (["src", "--diff", "--json", "-"], "standard output"),
        (["--check", "--json", "src/a.py", "src"], "would overwrite code"),
        (["-", "--verify"], "standard input"),
        (["src", "src/a.py"], "is not a folder"),
        (["rules", "nothing"], "no rule 'nothing'"),
    ],
)
def test_bad_arguments_exit_2_and_write_nothing(cli, write, old, arguments, message):
    write({"src/a.py": old})
    run = cli(*arguments)
    assert run.status == 2
    assert message in run.err
    assert (os.listdir(), Path("src/a.py").read_text()) == (["src"], old)


def test_a_crash_is_not_mistaken_for_a_finding(cli, write, old, monkeypatch):
    write({"src/a.py": old})
    monkeypatch.setattr("migrator.workflow.migrate.migrate_all", lambda *_: 1 / 0)
    assert cli("src", "dst").status == 2


def test_a_reader_that_has_gone_costs_no_report(write, old):
    write({"src/a.py": old})
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "migrator", "src", "dst", "--json", "r.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.stderr, json.loads(Path("r.json").read_text())["written"]) == (b"", True)


def _on_a_terminal(*arguments, **environment):
    reader, writer = pty.openpty()
    command = [sys.executable, "-m", "migrator", *arguments]
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    subprocess.run(command, stdout=writer, stderr=writer, env=environment, timeout=60)
    shown = os.read(reader, 65536)
    os.close(reader)
    os.close(writer)
    return shown


def test_colour_only_on_a_terminal_that_wants_it(cli, write, old):
    write({"src/a.py": old})
    assert b"\x1b[32m+    return tf.math.log(x)" in _on_a_terminal("src", "--diff")
    plain = _on_a_terminal("src", "--diff", NO_COLOR="1")
    assert b"+    return" in plain
    assert b"\x1b" not in plain + cli("src", "--diff").stdout + cli("src", "--check").stdout


def test_a_file_name_cannot_drive_the_terminal(cli, write):
    write({"src/a\x1b[2J\n.py": BROKEN})
    assert r"src/a\x1b[2J\n.py:2:" in cli("src", "--check").out


def test_progress_appears_only_on_long_work(cli, write, old, monkeypatch):
    write({"src/a.py": old})
    assert cli("src", "--check").err == ""
    monkeypatch.setattr("migrator.report.progress._SECONDS_BETWEEN_LOG_LINES", 0)
    write({"src/b.py": old})
    assert "Migrating: 2/2 files" in cli("src", "--check").err


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        (["my src", "dst"], "migrator verify 'my src' dst"),
        (["my src", "--in-place"], "migrator verify OLD 'my src'"),
        (["my src", "--check", "--eager"], "migrator 'my src' --eager --check --verify"),
        (["my src/a_test.py", "b_test.py"], "migrator 'my src/a_test.py' b_test.py --verify"),
        (["my src/b.py", "b.py"], "migrator 'my src/b.py' b.py --verify --run SCRIPT.py"),
    ],
)
def test_the_last_line_says_that_nothing_ran_and_how_to_check(cli, write, old, arguments, command):
    write({"my src/a_test.py": f"{old}\n\ndef test_it():\n    scale(1.0)\n", "my src/b.py": old})
    last = cli(*arguments).out.splitlines()[-1]
    assert last.startswith("No code was run") and last.endswith(f": {command}")
