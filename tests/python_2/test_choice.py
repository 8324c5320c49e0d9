"""Which files are taken for Python 2, and what later runs make of them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HALF = "def half(n):\n    return n / 2\n"
OLD = "print 'old'\n"
NAMES = "for i in xrange(7 / 2):\n    pass\n"
NEW = "name = f'{1}'\n"
FUTURES = "from __future__ import absolute_import, division, print_function\n"
BOTH = f"{FUTURES}import six\nfrom six.moves import xrange\n\nkeys = dict(a=1 / 2).keys(), xrange\n"
GUARDED = """\
import sys

try:
    import cPickle as pickle
except ImportError:
    import pickle
try:
    text = unicode
except NameError:
    text = str
numbers = xrange(3) if sys.version_info[0] == 2 else range(3)
"""


def many(text, count):
    return {f"m{number}.py": text for number in range(count)}


@pytest.fixture
def fate(cli, write):
    def of(text, others, *flags):
        write({f"src/{path}": code for path, code in {"a.py": text, **others}.items()})
        file = cli("src", "out", "--json", "-", *flags).files["a.py"]
        causes = [each["rule"] for each in file["findings"]]
        return " ".join([file["status"], *causes])

    return of


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        (HALF, {}, "unchanged"),
        (NAMES, {}, "changed"),
        ("import sys\nprint >>sys.stderr, 'x'\n", {}, "changed"),
        ("#!/usr/bin/python2\n" + HALF, {}, "changed"),
        ("mode = 0755\n", many(NEW, 5), "changed"),
        (HALF, {"b.py": OLD}, "changed"),
        (HALF, {"b.py": NAMES}, "changed"),
        (HALF, {"environment.yml": "dependencies:\n  - python=2.7\n"}, "changed"),
        (HALF, {"setup.cfg": "[options]\npython_requires = >=2.7, <3\n"}, "changed"),
        (HALF, {"setup.cfg": "[options]\npython_requires = >=2.7, !=3.0.*, <3.8\n"}, "unchanged"),
        (HALF + NEW, many(OLD, 5), "unchanged"),
        (HALF, {"b.py": OLD, "c.py": NEW}, "failed python-2"),
        ("x = 1.0 / 2\n", {"b.py": OLD, "c.py": NEW}, "unchanged"),
        (HALF, {"b.py": OLD, **many(NEW, 8)}, "unchanged"),
        (NAMES, {"c.py": NEW}, "changed"),
        (NAMES, many(NEW, 4), "unchanged python-2"),
        (NAMES + NEW, {}, "unchanged python-2"),
        (OLD + NEW, {}, "failed syntax"),
        (HALF + "text = unicode(1)\n", {}, "failed python-2"),
        (BOTH, {}, "unchanged"),
        ("#!/usr/bin/python2\n" + BOTH, {}, "unchanged"),
        (HALF, {"b.py": OLD, **many(FUTURES, 5)}, "changed"),
        (HALF, {"b.py": NAMES, **many(FUTURES, 10)}, "unchanged"),
        (BOTH, many(OLD, 3), "unchanged"),
        (BOTH + "first = dict(a=1).keys()[0]\n", many(OLD, 3), "changed"),
        (GUARDED + HALF, {}, "unchanged"),
        ("import pandas\n\npandas.Series().iteritems()\n" + HALF, {}, "unchanged"),
        ("import sys\nsys.maxint\n", {}, "changed"),
        ("def f(d):\n    return hasattr(d, 'iteritems') and d.iteritems()\n", {}, "unchanged"),
        ("import Queue\n" + HALF, {"Queue.py": ""}, "unchanged"),
        ('"""\nprint the xrange\n"""\n' + HALF, {}, "unchanged"),
        ("def f((a, b)):\n    if a:\n        print b\n", {}, "failed python-2"),
    ],
)
def test_evidence(fate, text, others, expected):
    assert fate(text, others) == expected


@pytest.mark.parametrize(
    "code",
    [
        *("print(1, end='')", "super()", "a, *b = c", "lambda *, a: a", "def f(a: int): pass"),
        *("class A(metaclass=B): pass", "{**a}", "a @ b", "raise a from b"),
    ],
)
def test_syntax_of_python_3_outranks_the_flag(cli, code):
    text = f"{HALF}{code}\n".encode()
    assert cli("-", "--python", "2", stdin=text).stdout == text


def test_each_folder_may_have_its_own_python(cli, write):
    write({"src/old/a.py": HALF, "src/old/b.py": OLD, "src/new/a.py": HALF, "src/new/b.py": NEW})
    files = cli("src", "out", "--json", "-").files
    assert (files["old/a.py"]["status"], files["new/a.py"]["status"]) == ("changed", "unchanged")


@pytest.mark.parametrize(("most", "near"), [(OLD, NEW), (NEW, OLD)])
def test_a_folder_that_contradicts_its_project_is_asked_about(cli, write, most, near):
    write({f"src/{p}": t for p, t in {"x/a.py": HALF, "x/b.py": near, **many(most, 8)}.items()})
    assert "--python" in cli("src", "out", "--json", "-").files["x/a.py"]["findings"][0]["message"]


def test_flag_and_setting_settle_it(fate):
    split = {"b.py": OLD, "c.py": NEW}
    assert fate(HALF, split, "--python", "2") == "changed"
    assert fate(HALF, split, "--python", "3") == "unchanged"
    assert fate(HALF, {"pyproject.toml": "[tool.migrator]\npython = 2\n"}) == "changed"
    assert fate(HALF + NEW, {}, "--python", "2") == "unchanged"
    assert fate(OLD, {}, "--skip", "python-2") == "failed syntax"


def test_an_edit_to_another_file_changes_the_evidence(fate):
    assert fate(HALF, {"b.py": ""}) == "unchanged"
    assert fate(HALF, {"b.py": OLD}) == "changed"


def test_in_place_happens_once_even_file_by_file(cli, write):
    write({"src/a.py": HALF, "src/b.py": OLD, "pyproject.toml": ""})
    assert b"+print('old')" in cli("src", "--diff").stdout
    assert cli("src/b.py", "--in-place").status == 0
    assert cli("src", "--in-place").status == 0
    assert "_tf1_py2_div(n, 2)" in Path("src/a.py").read_text()
    write({"src/b.py": "print(1 / 2)\n", "src/later.py": HALF})
    assert cli("src", "--check", "--python", "2").status == 0


def test_a_file_that_waited_remembers_its_project(cli, write):
    write({"src/a.py": HALF, "src/b.py": OLD, "src/c.py": NEW})
    assert [cli("src", "--in-place").status for _ in range(2)] == [1, 1]
    assert cli("src", "--in-place", "--python", "2").status == 0
    assert "_tf1_py2_div" in Path("src/a.py").read_text()


def test_a_converted_file_votes_as_it_did(cli, write):
    write({"src/a.py": HALF, "src/b.py": NAMES, **{f"src/c{n}.py": "print(1)\n" for n in "12"}})
    assert [cli("src", "--in-place").status for _ in range(2)] == [1, 1]


def test_findings_and_changes_are_at_the_lines_of_the_original(cli, write):
    text = "import tensorflow as tf\n" + HALF + "raise OSError, \\\n  'x'\ntf.contrib.kfac.f()\n"
    write({"src/a.py": text})
    file = cli("src", "out", "--json", "-", "--html", "page.html").files["a.py"]
    assert [each["line"] for each in file["findings"]] == [6]
    after = Path("out/a.py").read_text().splitlines()
    changed = {(c["line"], after[c["new_line"] - 1]) for c in file["changes"]}
    assert {(3, "    return _tf1_py2_div(n, 2)"), (4, "raise OSError('x')")} <= changed
    assert "raise OSError, " in Path("page.html").read_text()


@pytest.mark.parametrize("has_script", [False, True])
def test_imports_of_a_file_beside(cli, write, has_script):
    model = (
        "import os, util\nimport deep.leaf\nfrom util import *\n\nprint util.N, deep.leaf.N, N\n"
    )
    write({f"src/pkg/{name}.py": "N = 7 / 2\n" for name in ("util", "deep/leaf", "deep/__init__")})
    write({"src/pkg/__init__.py": "", "src/main.py": "import pkg.model\n"})
    write({"src/pkg/model.py": model + 'if __name__ == "__main__":\n    pass\n' * has_script})
    assert cli("src", "out").status == 0
    assert ("__package__" in Path("out/pkg/model.py").read_text()) is has_script
    for script in ["out/main.py", *["out/pkg/model.py"] * has_script]:
        assert subprocess.check_output([sys.executable, script]) == b"3 3 3\n"


@pytest.mark.parametrize(
    ("kernel", "expected"), [("python2", ["print(7 // 2)", "7 // 2"]), ("python3", None)]
)
def test_a_notebook_goes_by_its_kernel(cli, write, kernel, expected):
    sources = ["print 7 / 2", "7 / 2"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    metadata = {"kernelspec": {"name": kernel, "language": "python"}}
    write({"src/a.ipynb": json.dumps({"nbformat": 4, "metadata": metadata, "cells": cells})})
    cli("src", "out")
    notebook = json.loads(Path("out/a.ipynb").read_text())
    assert [cell["source"] for cell in notebook["cells"]] == (expected or sources)
    assert notebook["metadata"]["kernelspec"]["name"] == "python3"


def test_python_3_does_not_load_the_stage(write):
    write({"a.py": HALF})
    check = "print('fissix' in sys.modules, 'migrator.codemod.python_2.stage' in sys.modules)"
    code = f"import sys; from migrator.cli import run; run(['a.py', 'b.py']); {check}"
    assert subprocess.check_output([sys.executable, "-c", code]).endswith(b"False False\n")
