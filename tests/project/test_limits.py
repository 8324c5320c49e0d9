"""Real code is far below the limits, and what passes them is refused under a cap on resources."""

import json
import os
import resource
import subprocess
import sys

import pytest

HEAD = "import tensorflow as tf\ndef f(x):\n"


def returning(expression):
    return f"{HEAD}    return {expression}\n"


@pytest.mark.parametrize(
    "source",
    [
        returning(" + ".join(["tf.log(x)"] * 500)),
        returning("tf.log(x)" + ".step(1)" * 500),
        returning("tf.log(" * 90 + "x" + ")" * 90),
        HEAD + "".join(f"{' ' * n}if x:\n" for n in range(1, 90)) + " " * 90 + "return tf.log(x)\n",
        HEAD + "    if x: pass\n" + "    elif x: return tf.log(x)\n" * 500,
    ],
    ids=["operators", "calls", "brackets", "blocks", "elif"],
)
def test_long_and_deep_real_code_is_migrated(cli, source):
    run = cli("-", stdin=source.encode())
    assert (run.status, run.out) == (0, source.replace("tf.log", "tf.math.log"))


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_what_passes_a_limit_is_refused_and_the_rest_goes_on(write, old):
    newer = "type A = int\n"
    dense = HEAD + "    x = tf.log(x)\n" * 220_000
    refused = {
        "brackets.py": returning("(" * 100_000 + "x" + ")" * 100_000),
        "operators.py": returning(" + ".join(["x"] * 100_000)),
        "calls.py": returning("x" + ".f()" * 100_000),
        "signs.py": returning("-" * 100_000 + "x"),
        "blocks.py": HEAD + "".join(f"{' ' * n}if x:\n" for n in range(1, 500)),
        "newer_operators.py": newer + returning(" + ".join(["x"] * 5_000)),
        "newer_strings.py": newer + returning('f"{' * 5_000 + "x" + '}"' * 5_000),
        "newer_bounds.py": "import tensorflow\ndef f[T: " + "(" * 5_000 + ")" * 5_000 + "](): pass",
        "nested.ipynb": "[" * 100_000,
        "dense.py": dense,
        "dense.ipynb": json.dumps(
            {"nbformat": 4, "cells": [{"cell_type": "code", "source": dense}]}
        ),
        "huge.py": "",
        "huge.ipynb": "",
    }
    good = f"import dense\n{old}DATA = '''{'1, 2, 3' * 500_000}'''\n"
    write({f"src/{name}": text for name, text in {**refused, "good.py": good}.items()})
    for name in ("huge.py", "huge.ipynb"):
        os.truncate(f"src/{name}", 2 << 30)
    done = subprocess.run(
        [sys.executable, "-m", "migrator", "src", "--check", "--jobs=1", "--json=-"],
        capture_output=True,
        preexec_fn=_cap,
    )
    files = {file["path"]: file for file in json.loads(done.stdout)["files"]}
    assert {name for name in files if files[name]["status"] == "failed"} == set(refused)
    assert files["good.py"]["status"] == "changed"
    assert "limit of 5 MB" in files["huge.py"]["findings"][0]["message"]
    for name in ("dense.py", "dense.ipynb"):
        assert "limit of 400,000 tokens" in files[name]["findings"][0]["message"]
    assert "limit of 2000 levels" in files["operators.py"]["findings"][0]["message"]
    assert "internal-error" not in {f["rule"] for file in files.values() for f in file["findings"]}
