"""What a project's pytest settings call a test is migrated as one."""

import subprocess
import sys

import pytest

BODY = "x = tf.placeholder(tf.int32); assert tf.Session().run(x, {x: 1}) == 1"
SUITE = f"""\
import tensorflow as tf


def should_feed():
    {BODY}


class FeedingSpec:
    def should_feed(self):
        {BODY}

    def test_feed(self):
        {BODY}
"""
SETTINGS = {
    "pytest.ini": "[pytest]\npython_files = check_*.py specs/*.py\npython_classes = *Spec\n"
    "python_functions = should_ test\n",
    "pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["check_*.py", "specs/*.py"]\n'
    'python_classes = "*Spec"\npython_functions = ["should_*", "test"]\n',
}


@pytest.mark.parametrize("name", SETTINGS)
def test_each_is_found(cli, write, name):
    write({f"src/{name}": SETTINGS[name]})
    write(dict.fromkeys(["src/check_a.py", "src/specs/b.py", "src/library.py"], SUITE))
    files = cli("src", "dst", "--json=-").files
    assert [len(files[path]["tests"]) for path in ("check_a.py", "specs/b.py", "library.py")][
        :2
    ] == [3, 3]
    assert "should_feed" not in [test["name"] for test in files["library.py"]["tests"]]
    if name == "pytest.ini":
        done = subprocess.run([sys.executable, "-m", "pytest"], cwd="dst", capture_output=True)
        assert b"6 passed" in done.stdout
