"""One browser, and a migration with one of everything that the page can show."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from migrator.model.results import (
    Change,
    FileResult,
    Finding,
    GraphFunction,
    Mode,
    Rung,
    SharedConversion,
    Status,
    TestMode,
)
from migrator.project.model import Migration
from migrator.project.rule_names import RuleInfo
from migrator.report.html import migration_page
from migrator.source.notebook.view import code_view
from migrator.verify.model import (
    Checkpoint,
    Curve,
    Divergence,
    Observation,
    Restore,
    ScriptResult,
    TestResult,
    Verdict,
    VerifyResult,
)

RULES = {
    "rename": RuleInfo("rename", "Renames.", "It is the same object.", "", "", mechanical=True),
    "evaluate": RuleInfo("evaluate", "Evaluates.", "It is the same session.", "", ""),
    "eager-feeds": RuleInfo("eager-feeds", "Feeds.", "It is cast.", "", "", eager=True),
    "eager-sessions": RuleInfo("eager-sessions", "Runs.", "It is pure.", "", "", eager=True),
    "updated-message": RuleInfo("updated-message", "Rewords.", "It was seen.", "", ""),
}
FILLER = [f"    line_{number} = {number}" for number in range(20)]
LONG_REASON = "util.py:2 opens or runs a session" + ", and goes on" * 30 + ": `tf.Session`"


def migrated(path, *lines, **facts):
    """A line that changes is `(old, new, rule)`."""
    sides = ["".join(f"{x if isinstance(x, str) else x[side]}\n" for x in lines) for side in (0, 1)]
    changes = [Change(x[2], n, n, n, n) for n, x in enumerate(lines, 1) if not isinstance(x, str)]
    return FileResult(
        path, Status.CHANGED if changes else Status.UNCHANGED, *sides, changes, **facts
    )


def rename(name):
    return f"    {name} = tf.log(x)", f"    {name} = tf.math.log(x)", "rename"


def evaluate(name):
    return f"    {name} = sess.run(x)", f"    {name} = self.evaluate(x)", "evaluate"


def held(name, line, end, cause, place, function="", reason="why"):
    facts = {"cause": cause, "cause_place": place, "cause_function": function, "end_line": end}
    return TestMode(name, line, Mode.GRAPH, reason, "", **facts)


def converted(name, line, end, rung):
    return TestMode(name, line, Mode.EAGER, "converted", "", True, rung=rung, end_line=end)


def sample_files():
    notebook = [code_view([(1, "import os"), (3, f"x = 1\ny = {f}(x)")]) for f in ("log", "ln")]
    return [
        migrated(
            "a_renamed_test.py",
            *("def test_r():", rename("a")),
            tests=[TestMode("test_r", 1, Mode.EAGER, "pure", "", end_line=2)],
        ),
        migrated(
            "b/mixed_test.py",
            *("def test_a():", rename("a"), *FILLER, evaluate("b"), *FILLER, rename("c"), *FILLER),
            *("def test_b():", evaluate("d"), *FILLER, evaluate("e"), *FILLER),
            tests=[
                held("test_a", 1, 64, "session", ("util.py", 2), "run_it", LONG_REASON),
                held("test_b", 65, 107, "session", ("util.py", 2), "run_it"),
            ],
        ),
        migrated(
            "bold_test.py",
            *(
                "def test_fed():",
                ("    x = tf.placeholder()", "    x = tf.constant(1)", "eager-feeds"),
            ),
            *(*FILLER, ("    sess.run(y, feed_dict={x: 1})", "    y.numpy()", "eager-sessions")),
            *("def test_plain():", *FILLER, ("    sess.run(z)", "    z.numpy()", "eager-sessions")),
            *("def helper():", ("    sess.run(w)", "    w.numpy()", "eager-sessions")),
            tests=[
                converted("test_fed", 1, 23, Rung.BOLD),
                converted("test_plain", 24, 45, Rung.PROVED),
            ],
            shared=[SharedConversion("helper", 46, "", Rung.BOLD, "", ("test_fed",))],
        ),
        migrated(
            "c_test.py",
            *("def test_c():", *FILLER, evaluate("parts"), *FILLER, "def test_d():", "    pass"),
            tests=[
                held("test_c", 1, 42, "placeholder", ("c_test.py", 3)),
                TestMode("test_d", 43, Mode.EAGER, "pure", "", end_line=44),
            ],
        ),
        FileResult(
            "n.ipynb",
            Status.CHANGED,
            *notebook,
            [Change("rename", 2, 2, 2, 2, 3)],
            [Finding(1, "notebook", "Check it", 3)],
        ),
        migrated("requirements.txt", ("tensorflow==1.15 # if", "tensorflow # if", "evaluate")),
        migrated("train.py", "def main():", rename("loss")),
        migrated(
            "util.py",
            "def run_it():",
            "    tf.Session()",
            rename("a"),
            graph_functions=[GraphFunction("run_it", 1, "session", "line 2 opens one")],
        ),
        migrated("words.py", ('expect("old")', 'expect("new")', "updated-message")),
        migrated("z.py", *FILLER, findings=[Finding(9, "syntax", "Mend")]),
    ]


def sample_runs():
    def parting(path, line, cell=None):
        old, new = (
            Observation(path, line, "f(x)", "fetch", value, "int32", (2,), cell)
            for value in ("[1. 2.]", "[1. 9.]")
        )
        return Divergence(old, new, (1,), "2.0", "9.0", float("inf"))

    for device in "cpu", "xla_cpu":
        for test in (
            "a_renamed_test.py::test_r",
            *(f"b/mixed_test.py::test_{name}" for name in ("a0", "a1", "b")),
            *(f"bold_test.py::test_{name}" for name in ("fed", "plain")),
        ):
            yield TestResult(test, device, Verdict.EQUIVALENT, "")
    yield TestResult("c_test.py::test_c", "cpu", Verdict.EQUIVALENT, "")
    # The tests ran in a folder above the tree.
    yield TestResult(
        "c_test.py::test_c", "xla_cpu", Verdict.DIFFERENT, "parts", parting("up/c_test.py", 22)
    )
    for verdict in sorted(set(Verdict) - {Verdict.EQUIVALENT, Verdict.DIFFERENT}):
        yield TestResult(f"c_test.py::test_d[{verdict}]", "cpu", verdict, f"it is {verdict}")
    steps = 1, 2, 3, 4, 5
    script = ScriptResult(
        "script",
        "train.py",
        curves=(
            Curve("loss", "train.py", 2, None, steps, (4, 3, 2, 1, 0), (4, 3, None, 3, 4), 3),
            Curve("rate", "train.py", 2, None, steps, (1,) * 5, (1,) * 5),
        ),
        checkpoints=(Checkpoint("checkpoint", "out/m-5", "out/m-5", 4),),
        restores=(Restore("out/m-5", 7),),
    )
    yield TestResult(
        "train.py --steps 5", "cpu", Verdict.EQUIVALENT, "covers 5 runs", script=script
    )
    notebook = ScriptResult("notebook", "n.ipynb", cell=3, not_run=("!ls",))
    yield TestResult(
        "n.ipynb", "cpu", Verdict.DIFFERENT, "in cell 3", parting("n.ipynb", 2, 3), script=notebook
    )


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        installed = shutil.which("chromium") or shutil.which("google-chrome")
        try:
            browser = playwright.chromium.launch(executable_path=installed)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield browser


@pytest.fixture
def window():
    return {"width": 1400, "height": 700}


@pytest.fixture(params=[1400, 1024])
def either_width(request, window):
    window["width"] = request.param


@pytest.fixture
def open_page(browser, workspace, window):
    """Opens a report. Any error in the page, and any request that it makes, fails the test."""
    context = browser.new_context(offline=True, viewport=window)
    context.set_default_timeout(10_000)
    page, trouble = context.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def open_file(name, fragment=""):
        page.goto("about:blank")
        page.goto(Path(name).resolve().as_uri() + fragment)
        return page

    yield open_file
    context.close()
    assert trouble == []


@pytest.fixture
def show(open_page, monkeypatch):
    """Opens the page for some files, by default the sample's, with the runs that are given."""
    monkeypatch.setattr("migrator.report.html.content.describe_rules", lambda: RULES)

    def show_files(files=None, runs=None, devices=("cpu", "xla_cpu"), **facts):
        trees = Path("old"), Path("new")
        result = runs and VerifyResult(*trees, "TF 1.15", "TF 2.22", devices, runs, **facts)
        Path("r.html").write_bytes(
            migration_page(Migration(*trees, files or sample_files()), result)
        )
        return open_page("r.html")

    return show_files


@pytest.fixture
def page(show):
    return show(runs=list(sample_runs()))
