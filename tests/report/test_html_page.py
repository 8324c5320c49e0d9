"""Drives the page in headless Chromium."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from migrator.model import Change, FileResult, Finding, Mode, Status, TestMode
from migrator.project.catalog import RuleInfo
from migrator.project.model import Migration
from migrator.report.html import migration_page, verification_page
from migrator.verify.model import Divergence, Observation, TestResult, Verdict, VerifyResult

MARKUP = "</script><!--<script>document.title='run'</script><img src=x onerror=alert(1)>&amp;$style"
FILLER = "".join(f"line_{number} = {number}\n" for number in range(20))
RULES = {
    "rename": RuleInfo("rename", "Renames.", "It is the same object.", "", "", mechanical=True),
    "evaluate": RuleInfo("evaluate", "Evaluates.", "It is the same session.", "", ""),
}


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
def open_page(browser, workspace):
    """Opens a report. Any error in the page, and any request that it makes, fails the test."""
    context = browser.new_context(offline=True)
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


def verification(*tests):
    return VerifyResult(Path("old"), Path("new"), "TF 1.15", "TF 2.22", ("cpu",), list(tests))


def differing(test_id, text="[1. 2.]"):
    old, new = (
        Observation("a_test.py", 3, text, "fetch", v, "int32", (2,)) for v in (text, "[1. 9.]")
    )
    divergence = Divergence(old, new, (1,), "2.0", "9.0", float("inf"))
    return TestResult(test_id, "cpu", Verdict.DIFFERENT, text, divergence, detail=text)


@pytest.fixture
def page(open_page, monkeypatch):
    monkeypatch.setattr("migrator.report.html.content.describe_rules", lambda: RULES)
    before = f"a = tf.log(x)\n{FILLER}b = sess.run(x)\n{FILLER}c = sess.run(y)\n"
    after = before.replace("tf.log", "tf.math.log").replace("sess.run", "self.evaluate")
    changes = [
        Change(r, n, n, n, n) for r, n in (("rename", 1), ("evaluate", 22), ("evaluate", 43))
    ]
    tests = [TestMode("T::test_a", 22, Mode.GRAPH, "It feeds a placeholder.", "digest")]
    files = [
        FileResult("a_renamed.py", Status.CHANGED, "tf.log\n", "tf.math.log\n", changes[:1]),
        FileResult("b/mixed_test.py", Status.CHANGED, before, after, changes, tests=tests),
        FileResult("c_test.py", Status.UNCHANGED),
        FileResult("z.py", Status.FAILED, FILLER, FILLER, findings=[Finding(9, "syntax", "Mend")]),
    ]
    result = verification(
        TestResult("b/mixed_test.py::T::test_a0", "cpu", Verdict.EQUIVALENT, ""),
        differing("c_test.py::test_c"),
    )
    Path("r.html").write_bytes(migration_page(Migration(Path("old"), Path("new"), files), result))
    return open_page("r.html")


def listed(page):
    return page.locator("nav .file").evaluate_all("links => links.map(link => link.title)")


def test_what_needs_a_person_comes_first(page):
    expect(page.locator("h1")).to_have_text("2 things need a person")
    assert listed(page) == ["c_test.py", "z.py", "b/mixed_test.py", "a_renamed.py"]
    expect(page.get_by_title("a_renamed.py")).to_be_hidden()
    expect(page.get_by_role("img", name="1 equivalent, 1 different")).to_be_visible()
    page.get_by_text("z.py, line 9").click()
    expect(page.locator(".target")).to_contain_text("line_8 = 8")
    expect(page.locator(".target + .note")).to_contain_text("Mend")


def test_a_diff_marks_words_names_rules_and_folds_the_rest(page):
    page.get_by_title("b/mixed_test.py").click()
    expect(page.locator("#hunk-2")).to_contain_text("evaluateIt is the same session.")
    expect(page.locator(".added mark")).to_have_text(["self", "evaluate"] * 2)
    expect(page.locator("#hunk-1")).to_have_count(0)
    page.get_by_text("18 lines with 1 mechanical change (rename)").click()
    expect(page.locator("#hunk-1")).to_contain_text("rename")
    page.get_by_text("1 test").click()
    expect(page.locator(".tests tr")).to_have_text(
        "T::test_a0graphIt feeds a placeholder.cpu: equivalent"
    )


def test_a_divergence_shows_both_values(page):
    page.get_by_text("c_test.py::test_c").click()
    expect(page.locator(".value")).to_have_text(["[1. 2.]", "[1. 9.]"])
    expect(page.locator(".run")).to_contain_text("At [1]: 2.0 became 9.0, off by inf")


def test_an_added_helper_needs_review_once(open_page, monkeypatch):
    monkeypatch.setattr("migrator.report.html.content.describe_rules", lambda: RULES)
    after, changes = "import a\ndef helper(): ...\nx\n", [Change("evaluate", 1, 1, 1, 2)]
    files = [FileResult(name, Status.CHANGED, "x\n", after, changes) for name in ("a.py", "b.py")]
    Path("r.html").write_bytes(migration_page(Migration(Path(), None, files)))
    groups = open_page("r.html").locator("nav summary")
    expect(groups).to_have_text(["To review1", "Mechanical changes only1"])


def test_filters(page):
    page.select_option("#rule", "rename")
    assert listed(page) == ["b/mixed_test.py", "a_renamed.py"]
    page.fill("#path", "B/")
    assert listed(page) == ["b/mixed_test.py"]
    page.get_by_title("b/mixed_test.py").click()
    expect(page.locator(".hunk .rule")).to_have_text(["rename"])
    page.click("#clear")
    expect(page.locator("nav .file")).to_have_count(4)
    page.select_option("#verdict", "different")
    assert listed(page) == ["c_test.py"]


def test_keyboard(page):
    def press(keys):
        for key in keys:
            page.keyboard.press(key)

    press("jjjk")
    expect(page.locator("h1")).to_have_text("z.py")
    press("nn")
    expect(page.locator(".target")).to_have_id("hunk-3")
    press("mpp")
    expect(page.locator(".target")).to_have_id("hunk-1")
    press("o/jo")
    expect(page.locator("#path")).to_have_value("jo")
    press(["Escape", "?"])
    expect(page.locator("#help")).to_be_visible()


def test_a_link_opens_its_hunk_even_a_folded_one(page, open_page):
    page.get_by_title("b/mixed_test.py").click()
    fragment = page.locator("#hunk-3 a").get_attribute("href")
    expect(open_page("r.html", fragment).locator("#hunk-3.target")).to_be_in_viewport()
    expect(open_page("r.html", fragment[:-1] + "1").locator("#hunk-1.target")).to_be_in_viewport()


def test_review_marks_and_the_theme_outlast_a_reload(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    for key in "jrt":
        page.keyboard.press(key)
    page.reload()
    expect(page.locator("#reviewed")).to_be_checked()
    expect(page.locator("#reviewed-count")).to_have_text("1 of 4 reviewed")
    assert background() != light


def test_source_and_output_stay_text(open_page, write):
    name = "<img src=x onerror=alert(1)>&#%_test.py"
    write({f"old/{name}": f"a = 1  # {MARKUP}\n", f"new/{name}": f"a = 2  # {MARKUP}\n"})
    result = verification(differing(f"{name}::test[{MARKUP}]", MARKUP))
    Path("r.html").write_bytes(verification_page(result))
    page = open_page("r.html")
    page.locator(".problems a").click()
    page.get_by_text("Output").click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("td.code.added")).to_have_text(f"a = 2  # {MARKUP}")
    expect(page.locator(".output pre")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_the_command_shows_a_notebook_by_its_cells(cli, write, open_page):
    sources = ["import tensorflow as tf", "%%time\ntf.log(2.0)"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    write({"src/n.ipynb": json.dumps({"cells": cells})})
    changes = cli("src", "dst", "--html=r.html", "--json=-").files["n.ipynb"]["changes"]
    page = open_page("r.html", "#file=n.ipynb&hunk=2")
    expect(page.locator(".hunk .rule")).to_have_text([change["rule"] for change in changes])
    expect(page.locator("td.code.added").last).to_have_text("tf.math.log(2.0)")
