"""Programs print after their migration what they printed on Python 2.7."""

import os
import runpy
import subprocess
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases" / "python-2"
PLAIN = ("syntax", "numbers", "sequences", "files")
PYTHON_2 = os.environ.get("MIGRATOR_PYTHON_2")


def migrate(cli, write, name, line_end=b"\n"):
    write({"src/program.py": (CASES / f"{name}.py2").read_bytes().replace(b"\n", line_end)})
    return cli("src", "out", "--inline-helpers", "--json", "-").files["program.py"]


@pytest.mark.parametrize(
    ("name", "line_end"), [*((name, b"\n") for name in (*PLAIN, "arrays")), ("syntax", b"\r\n")]
)
def test_program_prints_the_same(cli, write, capfdbinary, monkeypatch, name, line_end):
    assert migrate(cli, write, name, line_end)["findings"] == []
    migrated = Path("out/program.py").read_bytes()
    assert migrated.count(line_end) == migrated.count(b"\n")
    monkeypatch.setattr("importlib.reload", lambda module: module)
    runpy.run_path("out/program.py")
    assert capfdbinary.readouterr().out.decode() == (CASES / f"{name}.out").read_text()
    assert cli("out", "--check", "--python", "2").status == 0
    assert cli("-", stdin=migrated).stdout == migrated


@pytest.mark.skipif(not PYTHON_2, reason="MIGRATOR_PYTHON_2 is not set")
@pytest.mark.parametrize("name", PLAIN)
def test_python_2_prints_what_is_expected(workspace, name):
    printed = subprocess.check_output([PYTHON_2, CASES / f"{name}.py2"], text=True)
    assert printed == (CASES / f"{name}.out").read_text()


def test_what_has_no_rewrite_is_reported_on_its_line(cli, write):
    lines = enumerate((CASES / "findings.py2").read_text().splitlines(), 1)
    marked = [number for number, line in lines if line.endswith("# finding")]
    assert [each["line"] for each in migrate(cli, write, "findings")["findings"]] == marked
    again = cli("out", "--check", "--json", "-").files["program.py"]
    assert len(again["findings"]) == len(marked)


def test_text_that_was_decoded_already_is_still_checked_for_ascii(cli, write):
    text = """\
from __future__ import division, print_function
def is_ascii(word):
    assert isinstance(word, unicode)
    try:
        word.decode("ascii")
    except UnicodeError:
        return False
    return True
"""
    write({"src/words.py": text})
    cli("src", "out", "--inline-helpers", "--python", "2")
    is_ascii = runpy.run_path("out/words.py")["is_ascii"]
    assert (is_ascii("cafe"), is_ascii("caf\xe9")) == (True, False)
