"""`python -m libcst.tool codemod command.MigrateCommand` does what our own command does."""

import subprocess
import sys
from pathlib import Path

import libcst
import pytest
from libcst.codemod import CodemodContext, TransformFailure, transform_module

from migrator.command import MigrateCommand

TEST = """\
import tensorflow as tf

from shop import graphs


\fclass PriceTest(tf.test.TestCase):
    def test_total(self):  # é
        with self.test_session() as sess:
            self.assertEqual(3, sess.run(graphs.total()))

    def test_fed(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(1, sess.run(x, {x: 1}))
"""
GRAPHS = "import tensorflow as tf\n\n\ndef total():\n    return tf.add(1, 2)\n"


@pytest.mark.parametrize("flags", [[], ["--eager", "--from", "tf1"]])
def test_same_bytes_as_our_own_command(cli, write, flags):
    saved = TEST.replace("\n", "\r\n").encode("utf-8-sig")
    untouched = b"\fx = 1\n"
    write(
        {
            ".libcst.codemod.yaml": "modules: [migrator]\n",
            "shop/__init__.py": untouched,
            "shop/graphs.py": GRAPHS,
            "shop/price_test.py": saved,
        }
    )
    assert cli("shop/price_test.py", "ours.py", *flags).status == 0
    tool = [sys.executable, "-m", "libcst.tool", "codemod", "command.MigrateCommand"]
    subprocess.run([*tool, "--no-format", "-j1", *flags, "shop"], check=True)
    assert Path("shop/price_test.py").read_bytes() == Path("ours.py").read_bytes() != saved
    assert b"\fclass" in Path("ours.py").read_bytes()
    assert Path("shop/__init__.py").read_bytes() == untouched


def test_code_without_a_file_and_its_findings(cli):
    code = "import tensorflow as tf\ntf.log(tf.contrib.nothing_like_it)\n"
    result = transform_module(MigrateCommand(CodemodContext()), code)
    assert result.code == cli("-", stdin=code.encode()).out != code
    assert [message[:7] for message in result.warning_messages] == ["line 2:"]


def test_the_work_of_an_earlier_codemod_is_kept(write):
    write({"a.py": "import tensorflow as tf\nold = tf.log\n"})
    tree = libcst.parse_module("import tensorflow as tf\nnew = tf.log\n")
    migrated = MigrateCommand(CodemodContext(filename="a.py")).transform_module(tree)
    assert "new = tf.math.log" in migrated.code


def test_an_unknown_rule_fails(cli):
    result = transform_module(MigrateCommand(CodemodContext(), only=["nope"]), "x = 1\n")
    assert isinstance(result, TransformFailure)
    assert "nope" in str(result.error)
