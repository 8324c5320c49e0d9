"""Drives the page in headless Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from migrator.model.results import Change, FileResult, Mode, Status, TestMode
from migrator.planning.causes import Cause
from migrator.report.html import verification_page
from migrator.verify.model import (
    Divergence,
    Observation,
    ScriptResult,
    TestResult,
    Verdict,
    VerifyResult,
)

pytestmark = pytest.mark.xdist_group("browser")

MARKUP = "</script><!--<script>document.title='run'</script><img src=x onerror=alert(1)>&amp;$style"
CONTRASTS = Path(__file__).with_name("contrasts.js").read_text("utf-8")


def listed(page):
    return page.locator("nav .file").evaluate_all("links => links.map(link => link.title)")


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def open_file(page, path):
    page.get_by_title(path, exact=True).click()
    expect(page.locator("h1")).to_have_text(path)


def expect_target_before(page, code):
    expect(page.locator(".target")).to_be_in_viewport()
    expect(page.locator(".target + tr")).to_contain_text(code)


def test_the_page_opens_with_causes_ranked_by_tests(page):
    expect(page.locator("h1")).to_have_text("9 things need a person")
    expect(page.locator("#problems .cause").first).to_have_text("different")
    expect(page.locator("#graph-causes .cause")).to_have_text(["session", "placeholder"])
    session = page.locator("#graph-causes li").first
    expect(session).to_contain_text("2session")
    expect(session).to_contain_text(Cause.SESSION.advice.replace("`", ""))
    session.locator("summary").click()
    expect(session).to_contain_text("Mostly: tf.Session 1")
    session.get_by_text("util.py:2").click()
    expect(page.locator(".target")).to_contain_text("tf.Session()")


def test_a_finding_leads_to_its_line(page):
    page.locator("#problems").get_by_text("syntax").click()
    page.get_by_text("z.py:9").click()
    expect(page.locator(".target")).to_contain_text("line_8 = 8")
    expect(page.locator(".target + .note")).to_contain_text("Mend")


def test_functions_that_hold_tests_lead_to_their_lines(page):
    expect(page.locator("#holders li")).to_contain_text(["2run_itutil.py:2"])
    page.locator("#holders a").click()
    expect(page.locator(".target")).to_contain_text("tf.Session()")


def test_public_functions_that_need_a_graph_lead_to_their_lines(page):
    expect(page.locator("#library li")).to_have_text(["run_itutil.py:1line 2 opens one"])
    page.locator("#library a").click()
    expect(page.locator(".target")).to_contain_text("def run_it():")


def test_files_come_in_the_order_in_which_they_need_a_reader(page):
    assert listed(page) == [
        *("c_test.py", "n.ipynb", "z.py"),
        *("bold_test.py", "words.py"),
        *("requirements.txt", "util.py"),  # Even a rename, since no test vouches for it.
        "b/mixed_test.py",
        *("a_renamed_test.py", "train.py"),
    ]
    expect(page.get_by_title("a_renamed_test.py")).to_be_hidden()


def test_a_diff_marks_words_names_rules_and_folds_the_rest(page):
    open_file(page, "b/mixed_test.py")
    expect(page.locator(".hunk .chip")).to_have_text(["evaluate", "verified"] * 3)
    expect(page.locator(".added mark")).to_have_text(["self", "evaluate"] * 3)
    page.get_by_text("Why it is safe").first.click()
    expect(page.get_by_text("It is the same session.")).to_be_visible()
    page.get_by_text("with 1 mechanical change (rename)").first.click()
    expect(page.locator(".hunk .chip").first).to_have_text("rename")


def test_a_test_in_a_diff_shows_its_rung_and_its_verdict_on_each_device(page):
    open_file(page, "bold_test.py")
    bold, proved = "kept on evidence", "level: safe without a run"
    verdicts = ["cpu: equivalent", "xla_cpu: equivalent"]
    expect(page.locator(".unit .chip")).to_have_text(
        ["eager", f"level: {bold}", *verdicts, "eager", proved, *verdicts, f"level: {bold}"]
    )
    kinds = page.locator(".hunk .chip:not(.rule)")
    expect(kinds).to_have_text([bold, bold, "verified", bold])


def test_a_test_in_a_graph_shows_its_whole_reason_and_links_to_the_line(page):
    open_file(page, "b/mixed_test.py")
    reason = page.locator(".unit .reason").first
    expect(reason).to_contain_text("and goes on: tf.Session")
    assert reason.evaluate("p => p.scrollWidth <= p.clientWidth && p.clientHeight > 30")
    expect(page.locator(".unit").first).to_contain_text("cpu: equivalent (2)")
    reason.get_by_role("link", name="util.py:2").click()
    expect(page.locator(".target")).to_contain_text("tf.Session()")


@pytest.mark.parametrize("verdict", sorted(set(Verdict) - {"equivalent", "different", "skipped"}))
def test_each_bad_verdict_leads_to_its_test(page, verdict):
    page.locator("#problems .cause", has_text=verdict).click()
    page.get_by_text(f"c_test.py::test_d[{verdict}]").click()
    expect_target_before(page, "def test_d():")
    expect(page.locator(".target")).to_contain_text(f"cpu: {verdict}it is {verdict}")
    expect(page.locator(".target")).to_contain_text("cpu: skipped")


def test_a_difference_leads_to_the_line_where_the_values_part(page):
    page.locator("#problems .cause", has_text="different").click()
    page.get_by_text("c_test.py::test_c").click()
    expect(page.locator(".target")).to_contain_text("parts = sess.run(x)")
    expect(page.locator(".target + .note .value")).to_have_text(["[1. 2.]", "[1. 9.]"])
    expect(page.locator(".target + .note")).to_contain_text("At [1]: 2.0 became 9.0, off by inf")
    expect(page.locator(".target")).to_be_in_viewport()


def test_a_notebook_s_verdict_and_finding_are_in_their_cell(page):
    page.locator("#scripts .different").click()
    expect(page.locator(".target")).to_contain_text("y = log(x)")
    expect(page.locator(".script")).to_contain_text("Not run:!ls")
    page.get_by_text("line 1 (cell 3)").click()
    expect(page.locator(".target")).to_contain_text("x = 1")


def test_a_script_shows_curves_and_checkpoints(page):
    page.get_by_text("train.py --steps 5").click()
    expect(page.locator("figcaption")).to_have_text(["lossparts at step 3", "ratewithin tolerance"])
    loss = page.get_by_role("img", name="loss")
    old, new, mark = (
        loss.locator(name).evaluate("p => [p.getAttribute('d'), p.getBBox().x, p.getBBox().width]")
        for name in (".old", ".new", ".parts")
    )
    assert (old[0].count("M"), new[0].count("M")) == (1, 2)  # The gap is not drawn over.
    assert mark[1] == pytest.approx(old[1] + old[2] / 2)
    expect(page.locator(".saved tr")).to_contain_text(["4 tensors, all alike", "7 values computed"])


def test_the_counts_follow_the_filters(page):
    expect(page.locator(".tile").first).to_have_text("16changes in 9 files")
    page.select_option("#rule", "rename")
    expect(page.locator(".tile").first).to_have_text("6changes in 5 files")
    expect(page.get_by_title("b/mixed_test.py").locator(".count")).to_have_text("2")
    expect(page.locator("#graph-causes h2")).to_have_text("Why 1 test stays in a graph")
    expect(page.locator("h1")).to_have_text("Nothing is left for a person under these filters")
    page.fill("#search", "B/")
    assert listed(page) == ["b/mixed_test.py"]
    open_file(page, "b/mixed_test.py")
    expect(page.locator(".hunk .rule")).to_have_text(["rename"] * 2)
    page.click("#clear")
    expect(page.locator("nav .file")).to_have_count(10)


def test_filters_by_verdict_rung_cause_and_kind(page):
    for name, value, paths in (
        ("verdict", "timeout", ["c_test.py"]),
        ("verdict", "proved", ["bold_test.py"]),
        ("cause", "session", ["b/mixed_test.py"]),
        ("cause", "syntax", ["z.py"]),
        ("kind", "message", ["words.py"]),
    ):
        page.select_option(f"#{name}", value)
        assert listed(page) == paths
        page.select_option(f"#{name}", "")


def test_a_filter_by_rule_shows_the_whole_conversion(page):
    page.select_option("#rule", "eager-feeds")
    open_file(page, "bold_test.py")
    expect(page.locator("td.code.removed")).to_contain_text(["tf.placeholder", "feed_dict"])
    expect(page.locator(".hunk")).to_have_count(2)


def test_rules_are_accepted_apart_by_evidence_and_leave_what_is_to_review(page):
    page.get_by_text("Accept 4 verified").click()
    expect(page.locator("#reviewed-count")).to_have_text("2 of 10 reviewed")
    page.check("#unreviewed")
    page.reload()
    assert {"a_renamed_test.py", "train.py", "util.py"} & set(listed(page)) == {"util.py"}
    page.get_by_text("Accept 2 without evidence").click()
    assert {"n.ipynb", "util.py"} & set(listed(page)) == {"n.ipynb"}  # It still has a finding.
    open_file(page, "bold_test.py")
    press(page, "rj")
    expect(page.locator("h1")).to_have_text("words.py")
    assert "bold_test.py" not in listed(page)


def test_an_accepted_change_that_loses_its_evidence_is_to_review_again(page, show):
    page.get_by_text("Accept 4 verified").click()
    show(runs=[TestResult("a_renamed_test.py::test_r", "cpu", Verdict.SKIPPED, "")])
    expect(page.locator("#reviewed-count")).to_have_text("0 of 10 reviewed")


def test_search_finds_a_test_and_a_place(page):
    for text, code in (
        ("test_plain", "test_plain"),
        ("mixed_test.py::test_a1", "test_a"),
        ("b/mixed_test.py:10", "line_7 = 7"),
        ("old/z.py:9: Mend [syntax]", "line_8 = 8"),
        ("n.ipynb:1: cell 3: Check it", "x = 1"),
    ):
        page.fill("#search", text)
        page.keyboard.press("Enter")
        expect(page.locator(".target")).to_contain_text(code)
        expect(page.locator(".target")).to_be_in_viewport()


def test_keyboard(page):
    press(page, "jjk")
    expect(page.locator("h1")).to_have_text("c_test.py")
    open_file(page, "b/mixed_test.py")
    press(page, "nn")
    expect_target_before(page, "d = ")
    press(page, "mp")
    expect_target_before(page, "c = ")
    press(page, "ppp")
    expect(page.locator("h1")).to_have_text("util.py")
    press(page, "o/jo")
    expect(page.locator("#search")).to_have_value("jo")
    press(page, ["Escape", "?"])
    expect(page.locator("#help")).to_be_visible()


def test_keys_work_in_a_dropdown_and_leave_its_value(page):
    page.focus("#cause")
    page.select_option("#cause", "session")
    press(page, "nnp")  # There are causes that start with these letters.
    expect(page.locator("#cause")).to_have_value("session")
    expect_target_before(page, "a = ")


def test_the_place_outlasts_going_back_and_a_change_of_view(page):
    def top_of(text):
        return page.get_by_text(text).first.bounding_box()["y"]

    page.locator("#graph-causes .cause").last.click()
    page.get_by_text("c_test.py:3").scroll_into_view_if_needed()
    before = top_of("c_test.py:3")
    assert page.evaluate("document.querySelector('main').scrollTop") > 0
    page.get_by_text("c_test.py:3").click()
    expect(page.locator("h1")).to_have_text("c_test.py")
    page.go_back()
    expect(page.get_by_text("c_test.py:3")).to_be_visible()
    assert top_of("c_test.py:3") == before

    open_file(page, "b/mixed_test.py")
    page.set_viewport_size({"width": 1400, "height": 300})
    page.locator("#line-65").evaluate("row => row.scrollIntoView()")
    before = top_of("d = sess")
    press(page, "m")
    assert abs(top_of("d = sess") - before) < 1
    press(page, "n")
    expect_target_before(page, "d = ")


def test_the_unified_view_is_the_default_where_it_is_narrow(page):
    page.set_viewport_size({"width": 1024, "height": 700})
    open_file(page, "words.py")
    lines = page.locator("tr:has(.code)")
    expect(lines).to_have_text(['1expect("old")', '1expect("new")'])
    press(page, "u")
    expect(lines).to_have_text(['1expect("old")1expect("new")'])


def test_a_rewrite_with_a_blank_line_in_it_is_one_change(show):
    before, after = "a\n\nb\n\nc\n\nd\n", "A\n\nB\n\nC\n\n\nd\n"
    changes = [Change("evaluate", 1, 3, 1, 3), Change("evaluate", 5, 5, 5, 5)]
    page = show([FileResult("a.py", Status.CHANGED, before, after, changes)])
    press(page, "nn")
    expect(page.locator(".hunk")).to_have_count(2)
    expect_target_before(page, "C")


def test_an_added_helper_needs_review_once(show):
    after, changes = "import a\ndef helper(): ...\nx\n", [Change("evaluate", 1, 1, 1, 2)]
    page = show([FileResult(name, Status.CHANGED, "x\n", after, changes) for name in "ab"])
    expect(page.locator("nav summary")).to_have_text(
        ["Without evidence1", "Mechanical changes only1"]
    )
    page.locator("tr", has_text="additions").get_by_text("Accept 1 mechanical").click()
    expect(page.locator("#reviewed-count")).to_have_text("1 of 2 reviewed")


def test_a_change_across_two_tests_has_the_evidence_of_the_weaker(show):
    before, after = "def test_a(): a\ndef test_b(): b\n", "def test_a(): A\ndef test_b(): B\n"
    tests = [
        TestMode(f"test_{x}", n, Mode.EAGER, "", "", end_line=n) for n, x in enumerate("ab", 1)
    ]
    file = FileResult(
        "t.py", Status.CHANGED, before, after, [Change("rename", 1, 2, 1, 2)], tests=tests
    )
    page = show([file], [TestResult("t.py::test_a", "cpu", Verdict.EQUIVALENT, "")])
    expect(page.locator("a.tile")).to_have_text(["1without evidence"])


def test_a_link_follows_its_change_or_says_that_it_is_gone(show, open_page):
    def show_renames(*names):
        before, after = ("".join(f"{f}({n})\n" + "x\n" * 9 for n in names) for f in ("old", "new"))
        return show([FileResult("a.py", Status.CHANGED, before, after)])

    page = show_renames("a", "b")
    press(page, "nn")
    fragment = page.locator(".target a").get_attribute("href")
    show_renames("b", "c")
    expect_target_before(open_page("r.html", fragment), "old(b)")
    show_renames("a", "c")
    for link, what in (
        (fragment, "change"),
        ("#file=gone.py", "file"),
        ("#file=a.py&test=gone", "test"),
        ("#file=a.py&line=99", "line"),
    ):
        expect(open_page("r.html", link).get_by_role("alert")).to_contain_text(f"the {what} that")


def test_review_marks_and_the_theme_outlast_a_reload(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    press(page, "jrt")
    page.reload()
    expect(page.locator("#reviewed")).to_be_checked()
    expect(page.locator("#reviewed-count")).to_have_text("1 of 10 reviewed")
    assert background() != light


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_has_the_contrast_of_wcag_aa(page, theme):
    page.emulate_media(color_scheme=theme)
    contrasts = page.evaluate(CONTRASTS)
    for _ in range(10):
        press(page, "j")
        contrasts += page.evaluate(CONTRASTS)
    assert {"MARK", "A", "SPAN"} <= {tag for tag, _, _ in contrasts}
    assert [each for each in contrasts if each[2] < 4.5] == []


def verification(*tests):
    return VerifyResult(Path("old"), Path("new"), "TF 1.15", "TF 2.22", ("cpu",), list(tests))


def test_source_and_output_stay_text(open_page, write):
    name = "<img src=x onerror=alert(1)>&#%_test.py"
    write(
        {f"{tree}/{name}": f"def test():\n  a = '{tree}'  # {MARKUP}\n" for tree in ("old", "new")}
    )
    seen = Observation(name, 2, MARKUP, "fetch", MARKUP)
    run = TestResult(
        f"{name}::test[{MARKUP}]", "cpu", Verdict.DIFFERENT, MARKUP, Divergence(seen, None), MARKUP
    )
    Path("r.html").write_bytes(verification_page(verification(run)))
    page = open_page("r.html")
    page.locator("#problems .place").click()
    page.get_by_text("Output").click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator(".unit .chip")).to_have_text(["cpu: different"])
    expect(page.locator(".target .code.added")).to_have_text(f"a = 'new'  # {MARKUP}")
    expect(page.locator(".output pre")).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_both_commands_show_a_notebook_by_its_cells(cli, write, open_page):
    sources = ["import tensorflow as tf", "%%time\ntf.log(2.0)"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    write({"old/n.ipynb": json.dumps({"cells": cells})})
    changes = cli("old", "new", "--html=r.html", "--json=-").files["n.ipynb"]["changes"]
    page = open_page("r.html", "#file=n.ipynb")
    expect(page.locator(".hunk .rule")).to_have_text([change["rule"] for change in changes])
    expect(page.locator("td.code.added").last).to_have_text("tf.math.log(2.0)")

    run = TestResult(
        "n.ipynb", "cpu", Verdict.EQUIVALENT, "", script=ScriptResult("notebook", "n.ipynb")
    )
    Path("v.html").write_bytes(verification_page(verification(run)))
    page = open_page("v.html", "#file=n.ipynb")
    expect(page.locator("td.code.added").last).to_have_text("tf.math.log(2.0)")
