import os
from pathlib import Path

import pytest

from migrator.project.run.one_file import FileMigrator
from migrator.storage import cache

USER = "from compat import tf\n\n\ndef f(x):\n    return tf.log(x)\n"


@pytest.fixture
def migrated_paths(monkeypatch):
    paths, migrate = [], FileMigrator.migrate
    monkeypatch.setattr(FileMigrator, "migrate", lambda s, e: paths.append(e.path) or migrate(s, e))
    return paths


def test_an_unchanged_tree_is_not_migrated_again(cli, write, old, migrated_paths):
    write({"src/a.py": old, "src/bad.py": "import tensorflow as\n"})
    first, second = (cli("src", "--check", "--json", "-") for _ in range(2))
    assert first == second
    assert migrated_paths == ["a.py", "bad.py"]


def test_an_edit_to_another_module_is_noticed_whatever_its_size_and_time(cli, write):
    write({"src/a.py": USER, "src/compat.py": "import tensorflow as tf\n"})
    assert cli("src", "--check").status == 1
    before = os.stat("src/compat.py")
    write({"src/compat.py": "import tensorfake as tf\n"})
    os.utime("src/compat.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cli("src", "--check").status == 0


def test_other_options_or_code_miss_the_cache(cli, write, old, migrated_paths, monkeypatch):
    write({"src/a.py": old})
    cli("src", "--check")
    cli("src", "--check", "--eager")
    monkeypatch.setattr(cache, "_our_code", list)
    cli("src", "--check")
    assert migrated_paths == ["a.py"] * 3


def test_a_damaged_or_unwritable_cache_changes_nothing(cli, write, old, new, monkeypatch):
    write({"src/a.py": old})
    cli("src", "--check")
    (stored,) = (cache.cache_folder() / "entries").iterdir()
    stored.write_bytes(stored.read_bytes()[:40])
    assert cli("src", "one").status == 0
    monkeypatch.setenv("XDG_CACHE_HOME", str(stored))
    assert cli("src", "two").status == 0
    assert Path("one/a.py").read_text() == Path("two/a.py").read_text() == new


def test_workers_give_what_one_process_gives(cli, write, old, monkeypatch, tmp_path):
    write({f"src/{number}.py": old * (number + 1) for number in range(9)})
    alone = cli("src", "--diff", "--jobs", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "other"))
    assert cli("src", "--diff", "--jobs", "2") == alone


TREE = {
    "src/compat.py": "import tensorflow as tf\n",
    "src/lib.py": "import tensorflow as tf\n\n\ndef f(x):\n    return tf.to_int32(tf.log(x))\n",
    "src/setup.py": "from setuptools import setup\n\nsetup(install_requires=['tensorflow<2'])\n",
    "src/a_test.py": USER,
    "src/b_test.py": (
        "import tensorflow as tf\n\nimport lib\n\n\nclass BTest(tf.test.TestCase):\n"
        "    def test_b(self):\n        with self.test_session():\n"
        "            self.assertEqual(0, lib.f(1.0).eval())\n"
    ),
}


@pytest.mark.parametrize(
    ("path", "addition"),
    [
        ("a_test.py", "\n\nfrom b_test import BTest\n\n\nclass Heir(BTest):\n    pass\n"),
        ("a_test.py", "\n\nNAME = 'ToInt32:0'\n"),
        ("a_test.py", "\n\nfrom lib import tf as other\n"),
        ("lib.py", "\n\ndef f(x):\n    return tf.placeholder_with_default(x, [])\n"),
        ("compat.py", "import tensorfake as tf\n"),
        ("setup.py", "setup(install_requires=['tensorflow>=2'])\n"),
    ],
)
def test_after_an_edit_the_cache_gives_what_a_first_run_gives(
    cli, write, monkeypatch, tmp_path, path, addition
):
    arguments = ("src", "--eager", "--diff", "--jobs", "1")
    write(TREE)
    before = cli(*arguments)
    write({f"src/{path}": TREE[f"src/{path}"] + addition})
    cached = cli(*arguments)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "other"))
    assert cached == cli(*arguments)
    assert cached != before or path == "setup.py"
