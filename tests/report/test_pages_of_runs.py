"""Pages that the commands write after really running a script."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")

NATIVE = Path(__file__).parents[2] / "corpus" / "native"
LINE = (NATIVE / "tf1" / "line.py").read_text("utf-8")
UNCALLED = "\n\ndef unused():\n    return tf.log(2.0)\n"


def at_both_widths(page):
    for width in (1400, 1024):
        page.set_viewport_size({"width": width, "height": 700})
        page.reload()
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
        yield


def test_the_page_has_the_text_that_ran_with_what_was_edited(cli, write, open_page):
    write({"old/line.py": LINE + UNCALLED, "old/same.py": LINE + UNCALLED})
    cli("old", "new")
    edited = Path("new/line.py")
    edited.write_text(edited.read_text().replace("(0.1)", "(0.1, beta1=0.5)"))
    cli("old", "new", "--verify", "--run=line.py", "--run=same.py", "--html=r.html")
    page = open_page("r.html", "#file=line.py")
    for _ in at_both_widths(page):
        expect(page.locator(".script .chip").first).to_have_text("cpu: different")
        expect(page.locator("td.code.added", has_text="beta1=0.5")).to_have_count(1)
        expect(page.locator(".hunk", has_text="edited by hand")).to_have_count(1)
        expect(page.locator("#edits .side")).to_contain_text(["(0.1).min", "beta1=0.5"])
    page.locator("#edits a").click()
    expect(page.locator(".target")).to_contain_text("beta1=0.5")
    page = open_page("r.html", "#file=same.py&kind=unverified")
    expect(page.locator("td.code.added")).to_have_text(["return tf.math.log(2.0)"])


def test_a_native_rewrite_shows_each_run_beside_its_function(cli, write, open_page):
    write({"old/line.py": LINE, "old/other.py": "import tensorflow as tf\n\ntf.Session()\n"})
    cli("old", "new", "--native", "--run=line.py", "--html=r.html")
    page = open_page("r.html", "#file=line.py")
    for _ in at_both_widths(page):
        sides = page.locator("#replaced .side")
        expect(sides).to_contain_text(["sess.run([train_op, loss]", "def train_step(x, y):"])
        expect(page.locator(".pairing tr")).to_contain_text(["Layout", "slope", "offset"])
        expect(page.locator("figcaption")).to_contain_text("within tolerance")
        expect(page.locator("#left h2")).to_have_text("No TensorFlow 1 is left")
        expect(page.locator(".hunk", has_text="native, verified").first).to_be_visible()
    sides.last.get_by_role("link").click()
    expect(page.locator(".target")).to_contain_text("@tf.function")
    page = open_page("r.html")
    page.locator("#left .places li", has_text="Session").get_by_role("link").click()
    expect(page.locator(".target")).to_contain_text("tf.compat.v1.Session()")


def test_a_rewrite_by_hand_shows_where_it_parts(cli, write, open_page):
    rewritten = (NATIVE / "tf2" / "line.py").read_text("utf-8")
    write({"old/line.py": LINE, "new/line.py": rewritten.replace("(0.1,", "(0.1, 0.5,")})
    cli("verify", "old", "new", "--run=line.py", "--html=v.html")
    page = open_page("v.html")
    page.locator("#scripts .different").click()
    for _ in at_both_widths(page):
        expect(page.locator(".culprit")).to_contain_text("They part at update 2: update")
        sides = page.locator("#replaced .side")
        expect(sides).to_contain_text(["sess.run([train_op, loss]", "def train_step(x, y):"])
        expect(page.locator(".pairing summary")).to_have_text("2 variables paired")


def test_a_notebook_that_ran_shows_its_cells_and_its_verdict(cli, write, open_page):
    sources = LINE.split("\n\nwith ")
    cells = [{"cell_type": "code", "source": each} for each in (sources[0], f"with {sources[1]}")]
    write({"old/n.ipynb": json.dumps({"cells": cells})})
    cli("old", "new", "--verify", "--run=n.ipynb", "--html=r.html")
    page = open_page("r.html")
    page.locator("#scripts .equivalent").click()
    expect(page.locator(".script h2")).to_have_text("Notebook")
    page.locator("figure .place").click()
    expect(page.locator(".target")).to_contain_text("sess.run([train_op, loss]")
