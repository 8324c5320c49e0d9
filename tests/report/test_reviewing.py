"""A reviewer's work on the page: marks, keys, places, counts and curves, at two widths."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from migrator.model.results import Change, FileResult, Finding, Mode, Status, TestMode
from migrator.verify.model import (
    Curve,
    Divergence,
    Observation,
    RefusedConversion,
    ScriptResult,
    TestResult,
    Verdict,
)

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("either_width")]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def with_tests(count, helper="def helper():\n    return {}\n", **facts):
    """A helper, and tests of two lines each."""
    tests = "".join(f"def test_{n}():\n    assert helper()\n" for n in range(count))
    modes = [
        TestMode(f"test_{n}", 3 + 2 * n, Mode.EAGER, "", "", end_line=4 + 2 * n)
        for n in range(count)
    ]
    texts = (helper.format(word) + tests for word in ("old()", "new()"))
    changes = [Change("evaluate", 2, 2, 2, 2)]
    return FileResult("t.py", Status.CHANGED, *texts, changes, tests=modes, **facts)


def passing(name, *lines, **facts):
    ran = tuple(("t.py", line, 4) for line in lines)
    return TestResult(f"t.py::{name}", "cpu", Verdict.EQUIVALENT, "", statements=ran, **facts)


def failing(name, device="cpu"):
    detail = 'Traceback (most recent call last):\n  File "t.py", line 4, in test_0\n'
    detail += '  File "t.py", line 2, in helper\nTypeError: no'
    return TestResult(f"t.py::{name}", device, Verdict.DIFFERENT, "fails", None, detail, "passed")


def test_marks_of_two_tabs_both_last(page):
    other = page.context.new_page()
    other.goto(page.url)
    page.click("#accept-mechanical-rename")
    other.click("#accept-verified-evaluate")
    for tab in (other, page):
        tab.reload()
        expect(tab.locator("table [aria-pressed=true]")).to_have_count(2)


def test_a_mark_shows_in_the_other_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    page.click("#accept-mechanical-rename")
    expect(other.locator("#accept-mechanical-rename")).to_have_attribute("aria-pressed", "true")


def test_a_double_click_accepts_only_one_rule(page):
    page.check("#unreviewed")
    buttons = page.locator("table.rules button")
    names = buttons.evaluate_all("all => all.map(each => each.id)")
    buttons.first.dblclick()
    page.uncheck("#unreviewed")
    pressed = page.locator("table [aria-pressed=true]")
    assert pressed.evaluate_all("all => all.map(each => each.id)") == names[:1]


@pytest.mark.parametrize(
    ("lines", "findings", "kind"),
    [
        ((2, 4), [], "verified"),
        ((4,), [], "no evidence"),
        ((2, 4), [Finding(2, "no-successor", "Gone")], "no evidence"),
    ],
)
def test_a_change_is_verified_only_if_it_ran(show, lines, findings, kind):
    page = show([with_tests(1, findings=findings)], [passing("test_0", *lines)])
    press(page, "j")
    expect(page.locator(".hunk .chip")).to_have_text(["evaluate", kind])


def test_n_stops_only_on_the_rule_s_own_changes_and_says_where_it_is(page):
    page.select_option("#rule", "eager-feeds")
    press(page, "n")
    expect(page.locator(".hunk")).to_contain_text(["eager-feeds", "context"])
    press(page, "n")
    expect(page.locator(".target")).to_contain_text("eager-feeds")
    expect(page.locator("#position")).to_have_text("1 of 1No more changes")
    page.select_option("#rule", "eager-sessions")
    press(page, "onn")
    expect(page.locator("#position")).to_have_text("2 of 3")


def test_back_returns_to_the_place_in_a_list_of_tests_and_to_the_focus(show):
    page = show([with_tests(60)], [failing("test_0")])
    press(page, "j")
    link = page.locator(".tests a.name", has_text="test_45")
    link.scroll_into_view_if_needed()
    before = link.bounding_box()["y"]
    link.click()
    expect(page.locator(".target")).to_contain_text("test_45")
    page.go_back()
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == before


def test_a_reload_keeps_the_place_in_a_file(show):
    page = show([with_tests(60)])
    press(page, "j")
    page.get_by_text("unchanged lines").click()
    row = page.locator("#line-90")
    row.scroll_into_view_if_needed()
    before = row.bounding_box()["y"]
    page.reload()
    assert row.bounding_box()["y"] == before


def test_failing_tests_count_once_each_under_words_that_fit_all(show):
    def finding(line, *tests):
        ids = tuple(f"t.py::{test}" for test in tests)
        return Finding(line, "failing-test", f"{ids[0]} fails", None, "failing-test:assertion", ids)

    file = with_tests(59, findings=[finding(2, "test_0", "test_1"), finding(8, "test_2")])
    runs = [failing(f"test_{n}", device) for n in range(3) for device in ("cpu", "xla_cpu")]
    rows = show([file], runs).locator("#problems summary")
    expect(rows.locator(".count")).to_have_text(["3", "3"])
    expect(rows.locator(".where")).to_have_text(["on cpu, xla_cpu", "2 places"])
    expect(rows.last).to_contain_text("These tests passed before the migration")


def test_a_conversion_that_was_not_kept_says_what_it_did(show):
    file = with_tests(1)
    file.tests = [TestMode("test_0", 3, Mode.GRAPH, "Not found equivalent", "", end_line=4)]
    refused = RefusedConversion("t.py::test_0", "different", "1 became 2", "f(x)", "", "t.py", 4)
    page = show([file], [passing("test_0")], refused=[refused])
    press(page, "j")
    page.locator(".tests summary").click()
    expect(page.locator(".attempt")).to_contain_text("As eager code:1 became 2 t.py:4f(x)")
    expect(page.locator("main")).not_to_contain_text("Not found equivalent")


def test_one_filter_gives_each_test_that_is_not_equivalent(page):
    page.select_option("#verdict", label="not equivalent")
    expect(page.locator("nav .file .name")).to_have_text(["c_test.py", "n.ipynb"])
    expect(page.locator("#problems .cause", has_text="timeout")).to_be_visible()


def test_a_failing_test_leads_to_the_line_that_fails(show):
    page = show([with_tests(30)], [failing("test_25")])
    page.locator("#problems .place").click()
    expect(page.locator(".target")).to_contain_text("return new()")
    expect(page.locator(".target")).to_be_in_viewport()
    page.locator(".tests a.name", has_text="test_25").click()
    expect(page.locator(".target")).to_contain_text("return new()")


def test_all_that_is_mechanical_or_verified_is_accepted_at_once(page):
    expect(page.locator("#accepted-count")).to_have_text("0 of 16 changes")
    page.get_by_text("Accept all 8 mechanical or verified").click()
    expect(page.locator("#accepted-count")).to_have_text("8 of 16 changes")
    expect(page.locator("#reviewed-count")).to_have_text("3 of 10 reviewed")
    page.check("#unreviewed")
    expect(page.get_by_title("bold_test.py")).to_be_visible()


@pytest.fixture
def curves(show):
    steps = tuple(range(1, 101))
    old = tuple(-123456.789 * 0.9**step for step in steps)
    new = tuple(value + 1e-4 * (step == 60) for step, value in zip(steps, old, strict=True))
    script = ScriptResult(
        "script", "t.py", curves=(Curve("loss", "t.py", 2, None, steps, old, new, 60),)
    )
    seen = Observation("t.py", 110, "f(x)", "fetch")
    run = TestResult("t.py", "cpu", Verdict.DIFFERENT, "", Divergence(seen, seen), script=script)
    page = show([with_tests(60)], [run])
    page.locator("#scripts .different").click()
    return page


def test_the_overview_leads_to_the_curves_whose_labels_are_whole(curves):
    expect(curves.locator("svg")).to_be_in_viewport(ratio=1)
    curves.get_by_label("Difference").check()
    for _ in range(2):
        lefts = curves.locator("svg text").evaluate_all("all => all.map(t => t.getBBox().x)")
        assert len(lefts) == 4 and min(lefts) >= 0
        curves.get_by_label("Difference").uncheck()
    curves.get_by_text("Show that line").click()
    expect(curves.locator(".target")).to_have_attribute("data-line", "110")


def test_curves_show_their_difference_a_log_scale_and_a_part(curves):
    def heights(name):
        path = curves.locator(f"path.{name}").get_attribute("d")
        return [float(point.split(",")[1]) for point in path.split("h0")[:-1]]

    curves.get_by_label("Log").check()
    ys = heights("old")
    assert ys[50] - ys[49] == pytest.approx(ys[1] - ys[0])
    curves.get_by_label("Log").uncheck()
    curves.get_by_label("Difference").check()
    assert heights("gap").index(min(heights("gap"))) == 59
    box = curves.locator("svg").bounding_box()
    curves.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
    curves.mouse.down()
    curves.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + 50)
    curves.mouse.up()
    assert 20 < len(heights("gap")) < 40
    curves.get_by_label("from step").fill("58")
    curves.get_by_label("from step").press("Enter")
    expect(curves.locator("svg")).to_contain_text("step 58")
    curves.get_by_role("button", name="All", exact=True).click()
    assert len(heights("gap")) == 100


def test_verdicts_of_a_gpu_are_told_apart(show):
    runs = [passing("test_0"), passing("test_1"), failing("test_1", "gpu")]
    runs.append(TestResult("t.py::test_0", "gpu", Verdict.SKIPPED, "it has no kernel there"))
    page = show([with_tests(2)], runs, devices=("cpu", "gpu"))
    expect(page.locator(".chart > b")).to_have_text(["Mode", "On cpu", "On gpu"])
    expect(page.locator(".chart .legend").last).to_have_text("1 different50.0%1 skipped50.0%")
    page.locator("#problems .place").click()
    expect(page.locator(".note")).to_contain_text("gpu: different")
    expect(page.locator(".hunk .chip")).to_have_text(["evaluate", "no evidence"])


def test_marks_and_links_go_on_into_a_later_report(cli, write, open_page):
    def script(name):
        return f"import tensorflow as tf\n\n{name} = tf.log(tf.placeholder(tf.float32))\n"

    write({"old/a.py": script("a"), "old/b.py": script("b")})
    cli("old", "new", "--html=first.html")
    page = open_page("first.html", "#file=a.py")
    press(page, "rn")
    link = page.locator(".target a").first.get_attribute("href")
    press(page, "jr")
    expect(page.locator("#reviewed-count")).to_have_text("2 of 3 reviewed")
    Path("old/b.py").write_text(script("other"))
    cli("old", "new", "--html=first.html")
    page = open_page("first.html", link)
    expect(page.locator(".target")).to_be_in_viewport()
    expect(page.locator("#reviewed")).to_be_checked()
    expect(page.locator("#reviewed-count")).to_have_text("1 of 3 reviewed")
