"""A finding goes when a person has dealt with it in the destination, and not before."""

import json
from pathlib import Path

import pytest

SOURCE = """\
import tensorflow as tf


def first(x):
    return tf.contrib.no_such.thing(tf.log(x))


def second(x):
    return tf.contrib.no_such.other(x)
"""


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def lines_reported(cli, path="a.py"):
    run = cli("src", "dst", "--json=-")
    findings = run.files[path]["findings"]
    assert run.status == bool(findings)
    return [finding["line"] for finding in findings]


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("tf.contrib.no_such.thing", "abs", [9]),
        ("def first", "# A remark.\n\n\ndef first", [5, 9]),
        ("other(x)", "other(x)  # To do.", [5, 9]),
        ("other(x)", "other(x + 1)", [5, 9]),
        ("other(x)", "other(x)  # migrator: skip", [5]),
        ("tf.contrib.no_such.other", "tf.log", [5, 9]),
        ("tf.contrib.no_such.other(x)", "tf.contrib.no_such.third(x)", [5, 9]),
        ("tf.contrib.no_such.other(x)", "(x", [5, 9]),
    ],
)
def test_a_finding_stays_until_its_code_is_mended(cli, write, old, new, left):
    write({"src/a.py": SOURCE})
    assert lines_reported(cli) == [5, 9]
    edit("dst/a.py", old, new)
    assert lines_reported(cli) == left


def test_a_mended_file_passes_until_its_source_changes(cli, write):
    write({"src/a.py": SOURCE})
    cli("src", "dst")
    for name in ("thing", "other"):
        edit("dst/a.py", f"tf.contrib.no_such.{name}", "abs")
    assert lines_reported(cli) == []
    edit("src/a.py", "second", "third")
    assert cli("src", "dst").status == 1


def test_a_notebook_is_judged_by_its_cells(cli, write):
    def notebook(*sources):
        cells = [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"nbformat": 4, "cells": cells})

    uses = ["tf.contrib.no_such.thing()", "tf.contrib.no_such.other()"]
    write({"src/a.ipynb": notebook("import tensorflow as tf", *uses)})
    assert lines_reported(cli, "a.ipynb") == [1, 1]
    head, _, last = (
        cell["source"] for cell in json.loads(Path("dst/a.ipynb").read_text())["cells"]
    )
    write({"dst/a.ipynb": notebook(head, "x = 1", "abs(x)", last)})
    (finding,) = cli("src", "dst", "--json=-").files["a.ipynb"]["findings"]
    assert finding["cell"] == 3


@pytest.mark.parametrize("broken", [b"def f(:\n", b"print f'x'\n", b"# caf\xe9\n"])
def test_a_file_that_could_not_be_read_can_be_mended(cli, write, old, new, broken):
    write({"src/a.py": old.encode() + broken})
    assert len(lines_reported(cli)) == 1
    write({"dst/a.py": old})
    assert "needs the rule moved-symbol" in cli("src", "dst").out
    write({"dst/a.py": new})
    assert lines_reported(cli) == []


def test_a_file_that_is_put_back_as_it_was_is_reported(cli, write, old):
    either = "import tensorflow as tf\n\nthin = lambda x: tf.nn.dropout(x, 0.9)\n"
    write({"src/a.py": either, "src/b.py": old})
    assert lines_reported(cli) == []
    write({"dst/a.py": either})
    assert lines_reported(cli) == [3]
