"""A migration that is cut short, or done in parts, ends as one whole run does."""

import errno
import json
import os
import random
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases/reruns"
TF = "import tensorflow as tf\n"
CELLS = [TF, "thin = lambda x: tf.nn.dropout(x, 0.8)"]
MORE = {
    "requirements.txt": "tensorflow==1.15.5\nnumpy==1.18.5\n",
    "setup.py": "from setuptools import setup\n\nsetup(install_requires=['tensorflow<2'])\n",
    "shop/__init__.py": "",
    "shop/best.py": f"{TF}\n\ndef best(x):\n  return tf.contrib.seq2seq.hardmax(x)\n",
    "shop/scale.py": f"{TF}\n\ndef scale(x):\n    return tf.to_float(tf.div(x, 2))\n",
    "shop/plain.py": "import numpy as np\n\nhalf = np.float(0.5)\n",
    "shop/modern.py": f"{TF}\ntf.random.set_seed(1)\nthin = lambda x: tf.nn.dropout(x, 0.1)\n",
    "shop/broken.py": f"{TF}\ndef (\n",
    "shop/layers.py": f"{TF}\n\ndef dense(x):\n    return tf.keras.layers.Dense(2)(x)\n".replace(
        "\n", "\r\n"
    ),
    "shop/scale_test.py": (
        f"{TF}\nfrom shop import scale\n\n\nclass T(tf.test.TestCase):\n    def test_it(self):\n"
        "        with self.test_session() as sess:\n"
        "            self.assertEqual(2, sess.run(scale.scale(4)))\n"
    ),
    "thin.ipynb": json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "code", "source": each} for each in CELLS]}
    ),
}


@pytest.fixture
def fresh(write):
    def make(name):
        shutil.copytree(CASES / "half_migrated", name)
        shutil.copytree(CASES / "lasting_findings", f"{name}/loose")
        write({f"{name}/{path}": text for path, text in MORE.items()})
        return sorted(p.relative_to(name).as_posix() for p in Path(name).rglob("*.*"))

    return make


@pytest.fixture
def result(cli):
    """The bytes of a tree, and the status and findings of the run that finishes it."""

    def finish(folder, *arguments):
        run = cli(*arguments, "--json=-", "--jobs=1")
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
        return (
            contents,
            run.status,
            {p: f["findings"] for p, f in run.files.items() if f["findings"]},
        )

    return finish


@pytest.fixture
def stop(cli, monkeypatch):
    """Runs until one of its writes, and says whether there were that many."""

    def run(number, how, *arguments):
        writes, real = iter(range(10**6)), os.replace

        def replace(source, target):
            if "cache" not in str(target) and next(writes) >= number:
                raise how
            real(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            return cli(*arguments, "--jobs=1").status in (2, 130)

    return run


WAYS = [KeyboardInterrupt(), OSError(errno.ENOSPC, "full"), OSError(errno.EIO, "failed")]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("is_in_place", [True, False], ids=["in place", "into DST"])
def test_a_run_that_is_stopped_at_random_writes(fresh, result, stop, seed, is_in_place):
    def arguments(name):
        return name, "--in-place" if is_in_place else f"{name}-out", *(["--eager"] * (seed % 2))

    chance, end = random.Random(seed), "" if is_in_place else "-out"
    fresh("whole"), fresh("parts")
    expected = result(f"whole{end}", *arguments("whole"))
    assert b"rate=0.1" in expected[0]["z_layers.py"]
    assert stop(chance.randrange(16), chance.choice(WAYS), *arguments("parts"))
    for _ in range(chance.randrange(3)):
        assert stop(chance.randrange(2), chance.choice(WAYS), *arguments("parts"))
    assert result(f"parts{end}", *arguments("parts")) == expected


@pytest.mark.parametrize("seed", range(6))
def test_random_files_one_by_one(fresh, result, cli, stop, seed):
    chance = random.Random(seed)
    code = [path for path in fresh("whole") if path.endswith((".py", ".ipynb"))]
    fresh("parts")
    for path in chance.sample(code, len(code) if seed == 0 else chance.randrange(1, len(code))):
        assert cli(f"parts/{path}", "--in-place").status in (0, 1)
    if seed % 2:
        assert stop(chance.randrange(3), chance.choice(WAYS), "parts", "--in-place")
    assert result("parts", "parts", "--in-place") == result("whole", "whole", "--in-place")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_in_place", [True, False], ids=["in place", "into DST"])
def test_random_subsets_by_exclusion(fresh, result, cli, write, seed, is_in_place):
    def arguments(name):
        return name, "--in-place" if is_in_place else f"{name}-out"

    chance, end = random.Random(seed), "" if is_in_place else "-out"
    paths = fresh("whole")
    fresh("parts")
    for _ in range(2):
        left_out = [f"/parts/{path}" for path in chance.sample(paths, len(paths) * 2 // 3)]
        write({"pyproject.toml": f"[tool.migrator]\nexclude = {json.dumps(left_out)}\n"})
        assert cli(*arguments("parts"), "--jobs=1").status in (0, 1)
    Path("pyproject.toml").unlink()
    expected = result(f"whole{end}", *arguments("whole"))
    assert result(f"parts{end}", *arguments("parts")) == expected


def test_a_folder_at_a_time(fresh, cli):
    fresh("src")
    for folder in ("src/loose", "src/shop", "src"):
        cli(folder, "--in-place")
    assert "rate=0.1" in Path("src/z_layers.py").read_text()
    assert list(Path().rglob(".migrator.json")) == [Path("src/.migrator.json")]
    assert "[version-branches]" in cli("src", "--check").out


def test_the_rest_is_migrated_though_what_came_first_was_edited(fresh, cli):
    shutil.copytree(CASES / "half_migrated", "src")
    for name in ("a_model.py", "a_test.py"):
        cli(f"src/{name}", "--in-place")
        with open(f"src/{name}", "a") as file:
            file.write("# Reviewed.\n")
    assert cli("src/z_layers.py", "--in-place").status == 0
    assert "rate=0.1" in Path("src/z_layers.py").read_text()
    assert cli("src", "--in-place").status == 0
    assert Path("src/a_test.py").read_text().endswith("# Reviewed.\n")


def test_states_are_stored_before_the_first_write(stop):
    shutil.copytree(CASES / "half_migrated", "src")
    assert stop(1, KeyboardInterrupt(), "src", "--in-place")
    code = json.loads(Path("src/.migrator.json").read_text())["code"]
    assert code["z_layers.py"]["state"] == code["a_model.py"]["state"] == "to-migrate"
    assert "tf.log" in Path("src/a_model.py").read_text()


@pytest.mark.parametrize("seed", range(3))
def test_random_files_one_by_one_into_a_destination(fresh, result, cli, seed):
    chance = random.Random(seed)
    code = [path for path in fresh("src") if path.endswith(".py")]
    for path in chance.sample(code, len(code) // 2):
        cli(f"src/{path}", chance.choice([f"parts/{path}", f"parts/{os.path.dirname(path)}/"]))
    expected, _, known = result("whole", "src", "whole")
    contents, _, findings = result("parts", "src", "parts")
    for path in code:
        is_kept = any(finding["rule"] == "kept" for finding in findings.get(path, ()))
        assert is_kept or (contents[path], findings.get(path)) == (expected[path], known.get(path))
