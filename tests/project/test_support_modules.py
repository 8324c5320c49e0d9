"""Helpers stand once for each package or loose folder, and every way of running finds them."""

import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from migrator.rules.helper_catalog import helper_named
from migrator.rules.python import getargspec
from migrator.runtime import definitions
from migrator.source.edits import Helper

# A stand-in that needs no TensorFlow, so that these trees run in no time.
USES = "import inspect\n{imports}\n\n\ndef names(f):\n    return inspect.getargspec(f)[:1][0]\n"
TEST = '\n\ndef test_names():\n    assert names(names) == ["f"]\n'
MAIN = '\n\nif __name__ == "__main__":\n    test_names()\n'
ARRAYS = "import tensorflow as tf\n\n\ndef f(x):\n    return tf.contrib.seq2seq.hardmax(x)\n"
SETUP = 'from setuptools import find_packages, setup\n\nsetup(name="shop", version="1", {})\n'


def uses(imports="", tail=""):
    return USES.format(imports=imports) + tail


def modules(folder="."):
    """With `X` for the part of a name that is drawn from the folder's code."""
    found = (path.relative_to(folder).as_posix() for path in Path(folder).rglob("_tf1_*.py"))
    return sorted(re.sub(r"_tf1_[0-9a-f]{6}_", "_tf1_X_", path) for path in found)


def module_in(folder, suffix=""):
    (path,) = Path(folder).glob(f"_tf1_*support{suffix}.py")
    return path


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
        "_tf1_X_support.py",
        "one/tests/_tf1_X_support.py",
        "plugins/_tf1_X_support.py",
        "shop/_tf1_support.py",
        "spaces/_tf1_X_support.py",
        "two/tests/_tf1_X_support.py",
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
    monkeypatch.setattr(getargspec, "helper", lambda name: bridge)
    write({"src/a.py": uses()})
    migrate("src", "--in-place", "--inline-helpers")
    assert modules() == ["src/_tf1_X_support_bridge.py"]
    assert "_support_bridge import _tf1_bridge\n" in Path("src/a.py").read_text()


def test_helper_that_builds_on_one_of_another_module(write, migrate, monkeypatch):
    base = Helper("_tf1_base", ["_tf1_base = 1"])
    heir = Helper("_tf1_heir", ["_tf1_heir = ", base], module="more")
    monkeypatch.setattr(getargspec, "helper", lambda name: heir)
    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    assert "_tf1_base = " not in module_in("src", "_more").read_text()
    python("-c", "import a", cwd="src")
    assert migrate("src", "--diff").out == ""
    write({"src/a.py": ""})
    migrate("src", "--in-place")
    assert not modules()


def test_only_its_users_import_a_helper_that_needs_another_package(write, migrate):
    loss = "import tensorflow as tf\n\nloss = tf.keras.losses.CosineSimilarity()\n"
    write({"src/a.py": uses(), "src/b.py": ARRAYS, "src/c.py": loss})
    migrate("src", "out")
    assert modules("out") == ["_tf1_X_support.py", "_tf1_X_support_keras.py"]
    python("-c", "import a, sys; assert 'tf_keras' not in sys.modules", cwd="out")


def test_diff_shows_the_module_come_and_go(write, migrate):
    write({"a.py": uses()})
    subprocess.run(["git", "init", "-q"], check=True)
    for expected in (["_tf1_X_support.py"], []):
        subprocess.run(["git", "apply"], input=migrate(".", "--diff").stdout, check=True)
        assert modules() == expected
        write({"a.py": ""})


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_definitions_come_and_go_with_their_uses(write, migrate, newline):
    def defined():
        return re.findall(r"def (_tf1_\w+)", module.read_text())

    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    module = module_in("src")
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
    write({"src/a.py": uses()})
    migrate("src", "--in-place")
    module = module_in("src")
    edited = module.read_text() + "# Ours now.\n"
    write({module: edited, "src/a.py": "", "src/b.py": ARRAYS})
    migrate("src", "--in-place")
    assert module.read_text().replace("import tensorflow as tf\n", "", 1).startswith(edited)
    assert "def _tf1_hardmax" in module.read_text()
    Path("src/b.py").unlink()
    assert migrate("src", "--diff").out == ""


def test_broken_module_stops_the_run(write, cli):
    write({"src/a.py": uses(), "src/_tf1_support.py": "\ndef broken(:\n"})
    done = cli("src", "--in-place", "--from", "tf1")
    assert done.status == 2
    assert "_tf1_support.py:2:" in done.err
    assert Path("src/a.py").read_text() == uses()


@pytest.mark.parametrize("edited", [None, "_tf1_*.py", "a.py"])
def test_module_leaves_the_destination(write, migrate, cli, edited):
    write({"src/a.py": uses()})
    migrate("src", "out")
    write({"src/a.py": ""})
    if edited:
        (edited,) = Path("out").glob(edited)
        write({edited: edited.read_text() + "# Ours now.\n"})
    cli("src", "out")
    assert bool(modules("out")) == bool(edited)


def test_no_file_imports_a_module_that_was_not_written(write, cli, monkeypatch):
    def refuse(path, *arguments, **options):
        assert path.name.endswith("_support.py")
        raise PermissionError(13, "Permission denied")

    write({"src/A.py": uses()})
    monkeypatch.setattr("migrator.project.output.in_place.write_file", refuse)
    assert cli("src", "--in-place", "--from", "tf1").status == 2
    assert Path("src/A.py").read_text() == uses()


@pytest.mark.parametrize("mode", ["prepend", "append", "importlib"])
@pytest.mark.parametrize("start", [".", "one"])
def test_trees_that_were_migrated_apart_share_a_process(write, migrate, mode, start):
    other = "b_test.py" if mode != "importlib" else "a_test.py"
    cast = "import numpy as np\n\n\ndef test_kinds():\n    assert np.sctypes\n"
    write({"src/one/a_test.py": uses("", TEST), f"src/two/{other}": cast})
    write({"src/three/kit/__init__.py": "", "src/three/kit/c_test.py": uses("", TEST)})
    for name in ("one", "two", "three"):
        migrate(f"src/{name}", f"out/{name}")
    assert len(modules("out")) == 3
    trees = Path("out").resolve().iterdir()
    run = ("-I", "-B", "-m", "pytest", "-p", "no:cacheprovider", f"--import-mode={mode}")
    assert "3 passed" in python(*run, f"--rootdir={Path('out', start).resolve()}", *trees)


def test_loose_test_is_found_by_its_dotted_name(write, migrate):
    write({"src/tests/a_test.py": uses("", TEST)})
    migrate("src", "out")
    python("-c", "import tests.a_test", cwd="out")


NAMESPACE = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)\n"


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"acme/vision/__init__.py": ""},
        {"acme/vision/__init__.py": "", "acme/__init__.py": NAMESPACE},
    ],
    ids=["no package", "a package in a namespace", "an old-style namespace"],
)
@pytest.mark.parametrize("imports", ["", "from acme.vision import sizes", "from . import sizes"])
def test_a_wheel_of_part_of_a_namespace_holds_the_module(write, migrate, extra, imports):
    files = {"acme/vision/model.py": uses(imports), "acme/vision/sizes.py": "", **extra}
    files["tests/model_test.py"] = "from acme.vision import model\n"
    write({f"src/{path}": text for path, text in files.items()})
    migrate("src", "out")
    # All that `packages=["acme.vision"]` puts into a wheel.
    shutil.copytree("out/acme/vision", "site/acme/vision")
    python("-c", "from acme.vision.model import names; names(names)", cwd="site")


def test_the_path_statement_goes_with_the_last_helper(write, migrate):
    test = (
        "import tensorflow as tf\n\n\nclass T(tf.test.TestCase):\n    def test_fed(self):\n"
        "        x = tf.placeholder(tf.float32, [])\n        with self.test_session() as sess:\n"
        "            self.assertEqual(2, sess.run(x + 1, {x: 1}))\n"
    )
    write({"one/a_test.py": test, "two/a_test.py": test})
    migrate("one", "--in-place")
    assert "sys.path.append" in Path("one/a_test.py").read_text()
    for tree in ("one", "two"):
        migrate(tree, "--in-place", "--eager")
    assert Path("one/a_test.py").read_text() == Path("two/a_test.py").read_text()
    assert not modules()


@pytest.mark.parametrize("into", [["--in-place"], ["out"]])
@pytest.mark.parametrize("name", ["a.py", "shop/a.py"])
def test_a_lost_module_fails_the_check_and_is_restored(write, migrate, cli, into, name):
    write({f"src/{name}": ARRAYS.replace("    ", "  "), "src/shop/__init__.py": ""})
    migrate("src", *into)
    (module,) = Path("out" if into == ["out"] else "src").rglob("_tf1_*.py")
    text = module.read_text()
    module.unlink()
    assert cli("src", *{*into} - {"--in-place"}, "--check").status == 1
    migrate("src", *into)
    assert module.read_text() == text


@pytest.mark.parametrize("importer", ["mine.py", "b.py", "gone.py"])
def test_a_file_that_stays_in_the_destination_keeps_its_helper(write, migrate, cli, importer):
    write({"src/a.py": uses(), "src/b.py": "", "src/gone.py": ARRAYS})
    migrate("src", "out")
    if importer != "gone.py":
        write({f"out/{importer}": f"from {module_in('out').stem} import _tf1_hardmax\n"})
        Path("out/gone.py").unlink()
    Path("src/gone.py").unlink()
    cli("src", "out")
    assert "def _tf1_hardmax" in module_in("out").read_text()
    Path("out", importer).unlink()
    migrate("src", "out")
    assert "_tf1_hardmax" not in module_in("out").read_text()


@pytest.mark.parametrize("importer", ["tests/mine.py", "src/ignored/mine.py", "src/skipped.py"])
def test_a_file_that_the_run_does_not_migrate_keeps_its_helper(write, migrate, importer):
    subprocess.run(["git", "init", "-q"], check=True)
    write(
        {".gitignore": "ignored/\n", "pyproject.toml": '[tool.migrator]\nexclude = ["skipped.py"]'}
    )
    write({"src/shop/__init__.py": "", "src/shop/a.py": ARRAYS})
    migrate("src", "--in-place")
    write({"src/shop/a.py": "", importer: "from shop._tf1_support import _tf1_hardmax\n"})
    migrate("src", "--in-place")
    assert "def _tf1_hardmax" in module_in("src/shop").read_text()


def test_a_module_goes_when_an_edit_in_the_destination_ends_its_last_use(write, migrate):
    write({"src/a.py": uses()})
    migrate("src", "out")
    write({"out/a.py": "names = None\n"})
    migrate("src", "out")
    assert not modules()


def test_an_import_of_what_no_one_defines_is_a_finding(write, cli):
    write({"src/a.py": "from _tf1_support import _tf1_hardmax, _tf1_mine\n"})
    done = cli("src", "--in-place")
    assert done.status == 1
    assert "a.py imports _tf1_mine, which this support module lacks" in done.out
    assert "def _tf1_hardmax" in module_in("src").read_text()


def test_a_module_of_format_1_gets_todays_definitions(write, migrate):
    body = '"""Old."""\n\n\ndef _tf1_getargspec(f):\n    return 0\n\n\n_tf1_retired = 1\n'
    seal = f"# migrator: support module, format 1, checksum {zlib.crc32(body.encode()):08x}\n"
    user = "from _tf1_support import _tf1_getargspec, _tf1_retired\n"
    write({"src/_tf1_support.py": seal + body, "src/a.py": user})
    migrate("src", "--in-place")
    python(
        "-c",
        "from a import *; import a; assert a._tf1_getargspec(lambda x: 0)[0] == ['x']",
        cwd="src",
    )
    assert migrate("src", "--diff").out == ""


def test_every_helper_can_be_found_by_its_name():
    texts = (path.read_text() for path in definitions.FOLDER.rglob("*.py"))
    names = {n for text in texts for n in re.findall(r"(?m)^(?:def |class )?(_tf1_\w+)[(: ]", text)}
    assert len(names) > 100
    assert [
        name for name in sorted(names) if getattr(helper_named(name, ()), "name", "") != name
    ] == []
