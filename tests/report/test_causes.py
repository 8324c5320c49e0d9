"""Causes in the JSON and the terminal."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.model.results import (
    FileResult,
    Finding,
    Mode,
    Rung,
    SharedConversion,
    Status,
    TestMode,
)
from migrator.planning.causes import Cause
from migrator.project.model import Migration
from migrator.report.html import migration_page
from migrator.report.json_report import migration_document
from migrator.report.progress import progress
from migrator.report.summary import print_summary
from migrator.report.verify_terminal import print_verify
from migrator.verify.model import TestResult, Verdict, VerifyResult


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch):
    for name, value in {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    return Terminal()


def pinned(name, line, cause, place, function=""):
    details = {
        "cause": cause,
        "cause_place": place,
        "cause_function": function,
        "end_line": line + 8,
    }
    return TestMode(name, line, Mode.GRAPH, "why", "digest", **details)


def tree(count):
    """In each file: one test with two findings of a cause, and two with one of another."""
    files = []
    for path in (f"t{number}_test.py" for number in range(count)):
        tests = [
            pinned("test_a", 10, "session", ("util.py", 7), "run_it"),
            pinned("test_b", 20, "session", ("util.py", 7), "run_it"),
            pinned("test_c", 30, "queue", ("util.py", 9), "run_it"),
            pinned("test_d", 40, "placeholder", (path, 3), "feed"),
        ]
        findings = [
            *(Finding(line, "data-order", "the order changes; sort it") for line in (11, 12, 13)),
            *(Finding(line, "changed-message", "reworded; [bold]see") for line in (21, 38)),
        ]
        files.append(FileResult(path, Status.CHANGED, tests=tests, findings=findings))
    return Migration(Path("src"), Path("dst"), files)


def test_causes_are_ranked_by_the_tests_that_they_block():
    causes = migration_document(tree(2))["causes"]
    assert [(c["kind"], c["cause"], c["tests"], len(c["places"])) for c in causes] == [
        ("finding", "changed-message", 4, 4),
        ("finding", "data-order", 2, 6),
        ("graph", "session", 4, 1),
        ("graph", "placeholder", 2, 2),
        ("graph", "queue", 2, 1),
    ]
    assert causes[2]["places"] == [{"path": "util.py", "line": 7, "cell": None, "count": 4}]
    assert causes[2]["message"].endswith(Cause.SESSION.advice)


def test_a_finding_outside_every_test_may_block_them_all():
    migration = tree(1)
    migration.files[0].findings = [Finding(19, "data-order", "between two tests")]
    assert migration_document(migration)["causes"][0]["tests"] == 4


def test_functions_that_hold_tests_are_ranked_with_their_lines():
    functions = migration_document(tree(2))["holding_functions"]
    assert [(f["name"], f["path"], f["line"], f["cause"], len(f["tests"])) for f in functions] == [
        ("run_it", "util.py", 7, "session", 6),
        ("feed", "t0_test.py", 3, "placeholder", 1),
        ("feed", "t1_test.py", 3, "placeholder", 1),
    ]
    assert functions[1]["tests"] == ["t0_test.py::test_d"]


def test_a_removed_name_has_its_family_as_its_cause(cli, write):
    calls = {
        "tf.contrib.rnn.GridLSTMCell": "no-successor:contrib.rnn",
        "tf.contrib.rnn.UGRNNCell": "no-successor:contrib.rnn",
        "tf.contrib.quantize.create_eval_graph": "no-successor:contrib.quantize",
        "math_ops._BroadcastShape": "no-successor:python.ops.math_ops",
        "np.find_common_type": "numpy-aliases:np.find_common_type",
    }
    imports = (
        "import numpy as np\nimport tensorflow as tf\nfrom tensorflow.python.ops import math_ops\n"
    )
    write({"a.py": imports + "def f(x):\n" + "".join(f"    {call}(x)\n" for call in calls)})
    findings = cli("a.py", "--check", "--json=-").files["a.py"]["findings"]
    assert [finding["cause"] for finding in findings] == list(calls.values())


def test_the_kinds_of_finding_in_a_notebook_have_causes_of_their_own(cli, write):
    sources = [
        "!pip install tensorflow==1.15",
        "%%script python\nimport tensorflow as tf\ntf.log(2.0)",
    ]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    write({"src/a.ipynb": json.dumps({"cells": cells}), "src/b.ipynb": "{"})
    causes = json.loads(cli("src", "--check", "--json=-").stdout)["causes"]
    assert [c["cause"] for c in causes] == [
        "notebook:install",
        "notebook:magic",
        "notebook:refused",
    ]


def test_a_test_in_a_notebook_has_its_cell_and_so_has_its_cause(cli, write):
    sources = [
        "import tensorflow as tf\n\ndef make():\n    return tf.placeholder(tf.float32)",
        "x = 1\nclass T(tf.test.TestCase):\n    def test_a(self):\n        make()",
    ]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    write({"a_test.ipynb": json.dumps({"cells": cells})})
    (test,) = cli("a_test.ipynb", "--check", "--json=-").files["a_test.ipynb"]["tests"]
    assert (test["cell"], test["line"], test["end_line"]) == (2, 3, 4)
    assert test["cause_place"] == {"path": "a_test.ipynb", "line": 4, "cell": 1}


def test_rungs_and_stale_evidence_are_reported():
    tests = [
        TestMode("test_a", 1, Mode.EAGER, "", "", True, rung=Rung.BOLD),
        TestMode("test_b", 2, Mode.EAGER, "", "", True, rung=Rung.PROVED),
        pinned("test_c", 3, Cause.STALE_EVIDENCE.code, ("a.py", 3)),
    ]
    shared = [SharedConversion("T::setUp", 3, "", Rung.BOLD, "", ("test_a",))]
    migration = Migration(Path(), None, [FileResult("a.py", Status.CHANGED, tests=tests)])
    migration.files[0].shared = shared
    (file,) = migration_document(migration)["files"]
    assert [each["rung"] for each in file["tests"] + file["shared"]] == [
        "bold",
        "proved",
        "default",
        "bold",
    ]
    print_summary(migration, stream := io.StringIO())
    assert (
        "2 eager, 1 graph; conversions: 1 kept on evidence, 1 safe without a run"
        in stream.getvalue()
    )
    assert "Stale     a.py::test_c: stepped down" in stream.getvalue()


def test_every_report_says_that_estimators_run_through_a_bridge():
    migration = tree(1)
    assert migration_document(migration)["notes"] == []
    migration.files[0].requirements = ["tensorflow-estimator"]
    (note,) = migration_document(migration)["notes"]
    print_summary(migration, stream := io.StringIO())
    assert "bridge" in note
    assert note in stream.getvalue()
    assert note.encode() in migration_page(migration)


def test_a_library_s_functions_that_need_a_graph_are_counted_and_listed(cli, write):
    write(
        {"lib.py": "import tensorflow as tf\n\ndef inputs():\n    return tf.placeholder('int32')\n"}
    )
    run = cli("lib.py", "--check", "--json=-")
    (function,) = run.files["lib.py"]["graph_functions"]
    assert (function["name"], function["line"], function["cause"]) == ("inputs", 3, "placeholder")
    assert "Library   a graph is needed to call 1 public function: inputs" in run.err


def test_a_large_tree_fits_one_screen_and_opens_with_causes(terminal):
    print_summary(tree(300), terminal)
    lines = [line.strip() for line in terminal.getvalue().splitlines()]
    assert sum(1 + (len(line) - 1) // 80 for line in terminal.getvalue().splitlines()) < 24
    assert lines[:3] == [
        "Left for a person (1500), by the tests that each cause may block",
        "600 changed-message  reworded; [bold]see",
        "src/t0_test.py:21, src/t0_test.py:38, src/t1_test.py:21 and 597 more",
    ]
    assert "900 run_it  src/util.py:7 [session]" in lines
    assert lines[-1] == "--all-findings lists the rest."


@pytest.mark.parametrize("is_piped", [True, False])
def test_a_pipe_and_all_findings_get_every_line(terminal, is_piped):
    stream = io.StringIO() if is_piped else terminal
    print_summary(tree(30), stream, all_findings=not is_piped)
    lines = [line if is_piped else line.strip() for line in stream.getvalue().splitlines()]
    assert sum(line.endswith(("[data-order]", "[changed-message]")) for line in lines) == 150
    assert "src/t29_test.py:13: the order changes; sort it [data-order]" in lines
    if is_piped:
        assert sum(".py:" in line for line in lines) == 150
        assert "Held by   90 run_it, at line 7 of src/util.py (session)" in lines


def test_a_terminal_gets_the_first_few_tests_of_a_verdict(terminal):
    tests = [TestResult(f"a.py::t{n}", "cpu", Verdict.DIFFERENT, "why") for n in range(10)]
    result = VerifyResult(Path(), Path(), "", "", ("cpu",), tests)
    for stream, count in ((terminal, 3), (io.StringIO(), 10)):
        print_verify(result, stream, all_findings=False)
        assert stream.getvalue().count("a.py::") == count
    assert "--all-findings lists the rest: 7 different" in terminal.getvalue()


def test_a_terminal_gets_a_bar_that_is_erased(terminal, monkeypatch):
    monkeypatch.setattr("migrator.report.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress("Migrating") as update:
        update(3, 8)
    assert "3/8 files" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")


def test_rich_is_imported_only_for_a_tree_on_a_terminal(write, old):
    write({"src/a.py": old, "src/b.py": old})
    script = """
import sys
from migrator.cli import run
for source, on_terminal in ("src", False), ("src/a.py", True), ("src", True):
    sys.stdout.isatty = lambda: on_terminal
    run([source, "--check", "--jobs=1"])
    print("rich" in sys.modules, end=" ", file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.split()[-3:] == ["False", "False", "True"]
