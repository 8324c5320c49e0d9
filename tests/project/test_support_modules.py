"""Helpers stand once for each package or loose folder, and every way of running finds them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.rules.python import getargspec
from migrator.syntax.edits import Helper

# A stand-in that needs no TensorFlow, so that these trees run in no time.
USES = "import inspect\n{imports}\n\n\ndef names(f):\n    return inspect.getargspec(f)[:1][0]\n"
TEST = '\n\ndef test_names():\n    assert names(names) == ["f"]\n'
MAIN = '\n\nif __name__ == "__main__":\n    test_names()\n'
ARRAYS = "import tensorflow as tf\n\n\ndef f(x):\n    return tf.contrib.seq2seq.hardmax(x)\n"
SETUP = 'from setuptools import find_packages, setup\n\nsetup(name="shop", version="1", {})\n'


def uses(imports="", tail=""):
    return USES.format(imports=imports) + tail


def modules(folder="."):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("_tf1_*.py"))


def python(*arguments, cwd=".", path=""):
    environment = {**os.environ, "PYTHONPATH": str(path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        [sys.executable, "-B", *map(str, arguments)], cwd=cwd, env=environment, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


@pytest.fixture
def migrate(cli):
    def run(*arguments):
        done = cli(*arguments, "--from", "tf1")
        assert done.status == 0, done.out + done.err
        return done

    return run


LAYOUTS = {
    "shop/__init__.py": "",
    "shop/prices.py": "",
    "shop/absolute.py": uses("from shop import prices"),
    "shop/deep/__init__.py": "",
    "shop/deep/relative.py": uses("from .. import prices"),
    "shop/deep/lonely.py": uses(),
    "shop/deep/deep_test.py": uses("from shop.deep import lonely, relative", TEST + MAIN),
    "shop/lonely_test.py": uses("", TEST + MAIN),
    "spaces/tools.py": uses(),
    "main.py": uses("from spaces import tools", "\n\ntools.names(names)\n"),
    "one/tests/a_test.py": uses("", TEST + MAIN),
    "two/tests/b_test.py": uses("", TEST + MAIN),
    "plugins/by_name.py": uses(),
}


def test_each_layout_runs_as_it_did(write, migrate):
    write({f"src/{path}": text for path, text in LAYOUTS.items()})
    migrate("src", "out")
    assert modules("out") == [
        "_tf1_root_support.py",
        "one/tests/_tf1_tests_support.py",
        "plugins/_tf1_plugins_support.py",
        "shop/_tf1_support.py",
        "spaces/_tf1_spaces_support.py",
        "two/tests/_tf1_two_tests_support.py",
    ]
    assert not any("def _tf1_" in Path("out", path).read_text() for path in LAYOUTS)
    assert "from shop._tf1_support import" in Path("out/shop/absolute.py").read_text()
    assert "from .._tf1_support import" in Path("out/shop/deep/relative.py").read_text()
    assert "4 passed" in python("-m", "pytest", "-p", "no:cacheprovider", cwd="out")
    for script in ("main.py", "shop/lonely_test.py", "one/tests/a_test.py"):
        python(f"out/{script}")
    python("out/shop/deep/deep_test.py", path="out")
    python("-c", "__import__('plugins.by_name')", cwd="out")
    assert migrate("out", "--check").status == migrate("src", "out", "--check").status == 0


def test_tree_that_is_a_package(write, migrate):
    inner = {path: text for path, text in LAYOUTS.items() if path.startswith("shop/")}
    write(inner)
    migrate("shop", "--in-place")
    assert modules() == ["shop/_tf1_support.py"]
    assert "2 passed" in python("-m", "pytest", "-p", "no:cacheprovider")


def test_file_that_is_linked_from_elsewhere(write, migrate):
    write({"src/a/x_test.py": uses("", TEST), "src/b/data": ""})
    Path("src/b/y_test.py").symlink_to("../a/x_test.py")
    migrate("src", "out")
    assert "1 passed" in python("-m", "pytest", "out/b")


def test_project_passes_from_its_installed_wheel(write, migrate):
    till = "import tensorflow as tf\n\n\ndef best(x):\n    return tf.contrib.seq2seq.hardmax(x)\n"
    test = (
        "import tensorflow as tf\n\nimport alone\nfrom shop import till\n\n\n"
        "class TillTest(tf.test.TestCase):\n"
        "    def test_best(self):\n"
        "        x = tf.placeholder(tf.float32, [2])\n"
        "        with self.test_session() as sess:\n"
        "            self.assertAllEqual([0, 1], sess.run(till.best(x), {x: [1, 2]}))\n"
        '        self.assertEqual(["f"], alone.names(alone.names))\n'
    )
    files = {"shop/__init__.py": "", "shop/till.py": till, "shop/till_test.py": test}
    files["alone.py"] = uses()
    files["setup.py"] = SETUP.format('packages=find_packages(), py_modules=["alone"]')
    write({f"src/{path}": text for path, text in files.items()})
    migrate("src", "out")
    assert modules("out") == ["shop/_tf1_support.py"]
    offline = ("--no-deps", "--no-index", "--disable-pip-version-check", "-q")
    python("-m", "pip", "wheel", *offline, "--no-build-isolation", "-w", "dist", "./out")
    python("-m", "pip", "install", *offline, "--target", "site", *Path("dist").iterdir())
    Path("empty").mkdir()
    report = python("-m", "pytest", "--pyargs", "shop", cwd="empty", path=Path("site").resolve())
    assert "1 passed" in report


@pytest.mark.parametrize("how", ["flag", "setting", "one file"])
def test_inline_helpers(write, migrate, how):
    write({"src/a.py": uses(), "src/b.py": uses()})
    if how == "setting":
        write({"pyproject.toml": "[tool.migrator]\ninline-helpers = true\n"})
    arguments = {"flag": ["src", "--inline-helpers"], "setting": ["src"], "one file": ["src/a.py"]}
    migrate(*arguments[how], "--in-place")
    assert not modules()
    assert "def _tf1_getargspec" in Path("src/a.py").read_text()


def test_tree_with_inline_helpers_is_not_rewritten(write, migrate):
    write({"src/a.py": uses(), "src/b.py": ARRAYS})
    migrate("src", "--in-place", "--inline-helpers")
    assert migrate("src", "--diff").out == ""


def test_helper_with_a_module_of_its_own(write, migrate, monkeypatch):
    bridge = Helper("_tf1_bridge", ["_tf1_bridge = 1"], module="bridge")
    monkeypatch.setattr(getargspec, "stand_in", lambda name: bridge)
    write({"src/a.py": uses()})
    migrate("src", "--in-place", "--inline-helpers")
    assert modules() == ["src/_tf1_support_bridge.py"]
    assert "from _tf1_support_bridge import _tf1_bridge\n" in Path("src/a.py").read_text()


def test_helper_that_builds_on_one_of_another_module(write, migrate, monkeypatch):
    base = Helper("_tf1_base", ["_tf1_base = 1"])
    heir = Helper("_tf1_heir", ["_tf1_heir = ", base], module="more")
    monkeypatch.setattr(getargspec, "stand_in", lambda name: heir)
    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    assert "_tf1_base = " not in Path("src/_tf1_support_more.py").read_text()
    python("-c", "import a", cwd="src")
    assert migrate("src", "--diff").out == ""
    write({"src/a.py": ""})
    migrate("src", "--in-place")
    assert not modules()


def test_only_its_users_import_a_helper_that_needs_another_package(write, migrate):
    loss = "import tensorflow as tf\n\nloss = tf.keras.losses.CosineSimilarity()\n"
    write({"src/a.py": uses(), "src/b.py": ARRAYS, "src/c.py": loss})
    migrate("src", "out")
    assert modules("out") == ["_tf1_support.py", "_tf1_support_keras.py"]
    python("-c", "import a, sys; assert 'tf_keras' not in sys.modules", cwd="out")


def test_diff_shows_the_module_come_and_go(write, migrate):
    write({"a.py": uses()})
    subprocess.run(["git", "init", "-q"], check=True)
    for expected in (["_tf1_support.py"], []):
        subprocess.run(["git", "apply"], input=migrate(".", "--diff").stdout, check=True)
        assert modules() == expected
        write({"a.py": ""})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_definitions_come_and_go_with_their_uses(write, migrate, newline):
    def defined():
        return re.findall(r"def (_tf1_\w+)", module.read_text())

    module = Path("src/_tf1_support.py")
    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    module.write_text(module.read_text(), newline=newline)
    write({"src/b.py": ARRAYS})
    migrate("src", "--in-place")
    assert defined() == ["_tf1_getargspec", "_tf1_hardmax"]
    assert set(re.findall(rb"\r?\n", module.read_bytes())) == {newline.encode()}
    Path("src/a.py").unlink()
    migrate("src", "--in-place")
    assert defined() == ["_tf1_hardmax"]
    Path("src/b.py").unlink()
    migrate("src", "--in-place")
    assert not module.exists()


def test_edited_module_is_only_added_to(write, migrate):
    module = Path("src/_tf1_support.py")
    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    edited = module.read_text() + "# Ours now.\n"
    write({module: edited, "src/a.py": "", "src/b.py": ARRAYS})
    migrate("src", "--in-place")
    assert module.read_text().replace("\nimport tensorflow as tf\n", "", 1).startswith(edited)
    assert "def _tf1_hardmax" in module.read_text()
    Path("src/b.py").unlink()
    assert migrate("src", "--diff").out == ""


def test_broken_module_stops_the_run(write, cli):
    write({"src/a.py": uses(), "src/_tf1_support.py": "\ndef broken(:\n"})
    done = cli("src", "--in-place", "--from", "tf1")
    assert done.status == 2
    assert "_tf1_support.py:2:" in done.err
    assert Path("src/a.py").read_text() == uses()


@pytest.mark.parametrize("edited", [None, "out/_tf1_support.py", "out/a.py"])
def test_module_leaves_the_destination(write, migrate, cli, edited):
    write({"src/a.py": uses()})
    migrate("src", "out")
    write({"src/a.py": ""})
    if edited:
        write({edited: Path(edited).read_text() + "# Ours now.\n"})
    cli("src", "out")
    assert bool(modules("out")) == bool(edited)


def test_no_file_imports_a_module_that_was_not_written(write, cli, monkeypatch):
    def refuse(path, *arguments, **options):
        assert path.name == "_tf1_support.py"
        raise PermissionError(13, "Permission denied")

    write({"src/A.py": uses()})
    monkeypatch.setattr("migrator.project.in_place.write_file", refuse)
    assert cli("src", "--in-place", "--from", "tf1").status == 2
    assert Path("src/A.py").read_text() == uses()
