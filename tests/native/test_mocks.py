"""Names that tests replace with mocks, which a rewrite must leave where they are."""

from pathlib import Path

import pytest

from migrator.analysis.names.project import Project
from migrator.native.names.mocks import mocked_words

HEAD = "import importlib\nfrom unittest import mock\nimport tensorflow as tf\n"
LIBRARY = """\
import tensorflow as tf


def doubled(x):
    if x is None:
        tf.logging.warning("nothing")
    return 2 * x
"""
TEST = """\
from unittest import mock
import tensorflow as tf
import library


class LibraryTest(tf.test.TestCase):
    def test_is_quiet(self):
        with mock.patch.object(tf, "logging") as told:
            self.assertEqual(2, library.doubled(1))
        told.warning.assert_not_called()
"""


@pytest.mark.parametrize(
    ("code", "word"),
    [
        (
            "mock.patch.object(importlib.import_module('tensorflow.compat.v1'), 'logging')",
            "logging",
        ),
        ("mock.patch.object(target=tf.compat.v1, attribute='where')", "where"),
        ("mock.patch.object(tf.compat.v1.logging, level())", "logging"),
        ("mock.patch.multiple(tf.compat.v1.logging, info=None)", "logging"),
        ("mock.patch('library.tf')", "tf"),
        ("mock.patch(__name__ + '.tf.compat.v1.where')", "where"),
        ("mock.patch(f'tensorflow.compat.v1.logging.{level}')", "logging"),
        ("PATH = 'tensorflow.compat.v1.cond'\nmock.patch(PATH)", "cond"),
        ("monkeypatch.setattr('tensorflow.compat.v1.cond', 'text')", "cond"),
        ("mocker.spy(tf.compat.v1, 'cond')", "cond"),
        ("tf.compat.v1.logging.info = mock.Mock()", "info"),
    ],
)
def test_a_mock_is_found_however_it_is_spelled(code, word):
    texts = {"a_test.py": HEAD + code}
    assert mocked_words(Project(texts, texts.get)) == {word}


@pytest.mark.parametrize("path", ["_tf1_support.py", "package/_tf1_support_estimator.py"])
def test_what_a_support_module_sets_is_no_mock(path):
    texts = {path: HEAD + "setattr(estimator, 'tensorflow', tf)"}
    assert mocked_words(Project(texts, texts.get)) == set()


def test_a_library_keeps_a_module_that_its_test_mocks(cli, write):
    write({"old/library.py": LIBRARY, "old/library_test.py": TEST})
    run = cli("old", "new", "--native")
    assert "tf.compat.v1.logging.warning(" in Path("new/library.py").read_text()
    assert "a test mocks `logging" in run.out
