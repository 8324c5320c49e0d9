"""A program that reaches graph code runs in graph mode once migrated, however it is started."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

WORK = """\
import tensorflow as tf


def double():
    x = tf.placeholder(tf.int32, [1])
    with tf.Session() as sess:
        assert sess.run(x * 2, {x: [3]}) == 6
    features = [tf.resource_variables_enabled(), tf.control_flow_v2_enabled()]
    print("graph", x.shape[0].__class__.__name__, *features, flush=True)
"""
OLD = "graph Dimension False False"
GUARD = '\n\nif __name__ == "__main__":\n    '
TF = "import tensorflow as tf\n\nimport work\n\n"
# The text of `main.py` and what it prints, with any other files.
SCRIPTS = {
    "guard": (f"import work\n{GUARD}work.double()\n", OLD),
    "guard on one line": ("import work\nif '__main__' == __name__: work.double()\n", OLD),
    "not a guard": (
        'import work\nif __name__ != "__main__":\n    pass\nelse:\n    work.double()\n',
        OLD,
    ),
    "no guard": ("import work\n\nwork.double()\n", OLD),
    "late import": (f"def main():\n    import work\n    work.double()\n{GUARD}main()\n", OLD),
    "late import without a guard": (
        "def main():\n    import work\n    work.double()\n\n\nmain()\n",
        OLD,
    ),
    "subcommand": (
        "import argparse\nimport work\n\nparser = argparse.ArgumentParser()\n"
        "parser.set_defaults(act=work.double)\nparser.parse_args([]).act()\n",
        OLD,
    ),
    "app.run": (f"{TF}def main(_):\n    work.double()\n\n\ntf.app.run()\n", OLD),
    "registry": (
        f"import jobs\nimport table\n{GUARD}table.JOBS['job']()\n",
        OLD,
        {
            "table.py": "JOBS = {}\n\n\ndef register(job):\n    JOBS[job.__name__] = job\n",
            "jobs.py": "import table\nimport work\n\n\n"
            "@table.register\ndef job():\n    work.double()\n",
        },
    ),
    "through a package": (
        f"import shop\n{GUARD}shop.double()\n",
        OLD,
        {"shop/__init__.py": "from work import *\n"},
    ),
    "imported too": (
        "import work\nfrom absl import app\n\napp.run(lambda _: work.double())\n",
        OLD,
        {"other.py": "from somewhere import main\n"},
    ),
    "with a function named test": (
        "import runpy\n\nrunpy.run_path('test.py', run_name='__main__')\n",
        OLD,
        {"test.py": f"import work\n\n\ndef test(size):\n    pass\n{GUARD}work.double()\n"},
    ),
    "__main__.py": (
        "import runpy\n\nrunpy.run_module('tool', run_name='__main__')\n",
        OLD,
        {"tool/__init__.py": "", "tool/__main__.py": "import work\n\n[work.double][0]()\n"},
    ),
    "no suffix": (
        "import runpy\n\nrunpy.run_path('tool', run_name='__main__')\n",
        OLD,
        {"tool": "#!/usr/bin/env python\nimport work\n\nwork.double()\n"},
    ),
    "eager execution alone is off": (f"{TF}tf.disable_eager_execution()\nwork.double()\n", OLD),
    "only that, under a guard": (f"{TF}tf.disable_eager_execution()\n{GUARD}work.double()\n", OLD),
    "one feature is off": (f"{TF}tf.disable_control_flow_v2()\n{GUARD}work.double()\n", OLD),
    "switch that is never called": (
        f"{TF}def old():\n    tf.disable_v2_behavior()\n{GUARD}work.double()\n",
        OLD,
    ),
    "switch under a condition": (
        f"{TF}if not work:\n    tf.disable_v2_behavior()\nwork.double()\n",
        OLD,
    ),
    "switch that comes late": (f"{TF}{GUARD}work.double()\n    tf.disable_v2_behavior()\n", OLD),
    "eager under a false condition": (
        f"{TF}{GUARD}if not work:\n        tf.enable_eager_execution()\n    work.double()\n",
        OLD,
    ),
    "eager under a true condition": (
        f"{TF}def main(eager):\n    if eager:\n        tf.enable_eager_execution()\n"
        f"    print(tf.executing_eagerly(), tf.resource_variables_enabled())\n{GUARD}main(True)\n",
        "True False",
    ),
    "eager in a library": (
        f"import tensorflow as tf\nimport eager\n{GUARD}print(tf.add(1, 2))\n",
        "tf.Tensor(3, shape=(), dtype=int32)",
        {"eager.py": "import tensorflow as tf\n\ntf.enable_eager_execution()\n"},
    ),
    "eager only for the tests": (
        f"import work\n{GUARD}work.double()\n",
        OLD,
        {"conftest.py": "import tensorflow as tf\n\ntf.enable_eager_execution()\n"},
    ),
    "a feature is on": (
        f"{TF}tf.enable_resource_variables()\n{GUARD}work.double()\n",
        "graph Dimension True False",
    ),
    "a library has a feature on": (
        "import sys\nimport loops\nimport work\n\nassert sys.argv\nwork.double()\n",
        "graph Dimension False True",
        {"loops.py": "import tensorflow as tf\n\nif tf:\n    tf.enable_control_flow_v2()\n"},
    ),
    "a library leaves a feature off": (
        f"import loops\nimport work\n{GUARD}work.double()\n",
        OLD,
        {"loops.py": "import tensorflow as tf\n\nif not tf:\n    tf.enable_control_flow_v2()\n"},
    ),
    "Keras": (
        "import tensorflow as tf\n\n"
        "MODEL = tf.keras.Sequential([tf.keras.layers.Dense(1, input_dim=1)])\n"
        f"{GUARD}MODEL.compile('sgd', 'mse', metrics=['accuracy'])\n"
        "    print(*sorted(MODEL.fit([1.0], [1.0], verbose=0).history))\n",
        "acc loss",
    ),
    "spawned worker": (
        f"import multiprocessing\nimport work\n{GUARD}"
        "worker = multiprocessing.get_context('spawn').Process(target=work.double)\n"
        "    worker.start()\n    worker.join()\n",
        OLD,
    ),
}
SETUP = "from setuptools import setup\n\nsetup(entry_points={{'console_scripts': [{}]}})\n"
CLI = "import work\n\n\ndef main():\n    work.double()\n"
COMMANDS = {
    "setup.py": ("cli.main", CLI, {"setup.py": SETUP.format("'shop=shop.cli:main'")}),
    "computed name": ("cli.main", CLI, {"setup.py": SETUP.format("'shop = %s.cli:main' % 'shop'")}),
    "setup.cfg": (
        "cli.main",
        CLI,
        {"setup.cfg": "[options.entry_points]\ngui_scripts =\n    shop = shop.cli:main [extra]\n"},
    ),
    "passed on": ("main", CLI, {"pyproject.toml": '[project.scripts]\nshop = "shop:main"\n'}),
    "method": (
        "cli.Shop.main",
        "import work\n\n\nclass Shop:\n    @staticmethod\n    def main():\n        work.double()\n",
        {"pyproject.toml": "[tool.poetry.scripts]\nshop = 'shop.cli:Shop.main'\n"},
    ),
    "value": (
        "cli.main",
        "import functools\nimport work\n\nmain = functools.partial(work.double)\n",
        {"setup.py": SETUP.format("'shop=shop.cli:main'")},
    ),
    "worker": (
        "cli.job",  # As a spawned process calls it, with no `main` around it.
        "import multiprocessing\nimport work\n\n\ndef job():\n    work.double()\n\n\ndef main():\n"
        "    multiprocessing.Process(target=job)\n",
        {"setup.py": SETUP.format("'shop=shop.cli:main'")},
    ),
    "click": (
        "cli.main",
        "import click\nimport work\n\n\n@click.group()\ndef main():\n    pass\n\n\n"
        "@main.command()\n@click.option('--size')\ndef go(size):\n    work.double()\n",
        {"setup.py": SETUP.format("'shop=shop.cli:main'")},
    ),
    "may turn eager": (
        "cli.main",
        f"{TF}def main(eager=False):\n    if eager:\n        tf.enable_eager_execution()\n"
        "    work.double()\n",
        {"setup.py": SETUP.format("'shop=shop.cli:main'")},
    ),
}


def programs():
    for name, (text, printed, *others) in SCRIPTS.items():
        yield pytest.param({"main.py": text, **dict(*others)}, None, printed, id=name)
    for name, (entry, text, declared) in COMMANDS.items():
        package = {"shop/__init__.py": "from .cli import *\n", "shop/cli.py": text}
        launcher = f"import sys, shop\n\nsys.argv.append('go')\nshop.{entry}()\n"
        yield pytest.param(package | declared, launcher, OLD, id=name)


@pytest.mark.parametrize(("files", "launcher", "printed"), list(programs()))
def test_runs_as_it_did(cli, write, on_both, files, launcher, printed):
    write({f"old/{path}": text for path, text in {"work.py": WORK, **files}.items()})
    migration = cli("old", "new")
    assert migration.status == 0, migration.out
    assert cli("new", "--check").status == 0
    if launcher:  # An installer writes it, so it is no part of the tree.
        write({"old/main.py": launcher, "new/main.py": launcher})
    on_both(printed, without_old="click" in str(files))


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": f"import work\n{GUARD}print(work)\n"},
        {"main.py": f"import os\n{GUARD}os.getcwd()\n"},
        {"main.py": f"import unittest\nfrom work import *\n{GUARD}unittest.main()\n"},
        {"main.py": f"import os\n{GUARD}os.getcwd()\n", "conftest.py": "import work\n"},
        {"main.py": "import work\n\nJOBS = [work.double]\n"},
        {
            "main.py": f"import new\n{GUARD}new.total()\n",
            "new.py": "import tensorflow as tf\n\n\ndef total():\n    tf.random.set_seed(1)\n",
        },
        {
            "main.py": f"import tensorflow as tf\n{GUARD}print(tf.train.Example().ByteSize())\n",
        },
    ],
)
def test_what_needs_no_graph_gets_no_switch(cli, write, files):
    write({"work.py": WORK, "more.py": WORK, **files})
    cli(".", "--in-place", "--from", "tf1")
    assert Path("main.py").read_text() == files["main.py"]


@pytest.mark.parametrize("command", [["shop.py"], ["-c", "import shop; shop.main()"]])
def test_tensorflow_stays_optional(cli, write, command):
    main = "def main(train=False):\n    if train:\n        import work\n        work.double()\n"
    build = f"import shop\n{GUARD}setup(entry_points='[console_scripts] shop=shop:main')\n"
    write({"work.py": WORK, "shop.py": f"{main}{GUARD}main()\n", "setup.py": build})
    cli(".", "--in-place")
    assert "@_tf1_graph_mode()" in Path("shop.py").read_text()
    assert "_tf1_" not in Path("setup.py").read_text()
    subprocess.run([sys.executable, "-S", "-E", *command], check=True)  # No package is in sight.


@pytest.mark.parametrize(
    "cells",
    [
        ["!pip install shop\nimport work", "work.double()"],
        ["import work", "%time work.double()"],
        [
            "import unittest\nimport tensorflow as tf\nimport work",
            "class A(unittest.TestCase):\n    def test_a(self):\n        work.double()",
            "A().test_a()",
        ],
    ],
)
def test_a_notebook_is_switched(cli, write, on_both, cells):
    listed = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1, "source": cell}
        for cell in cells
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": listed}
    write({"old/work.py": WORK, "old/a.ipynb": json.dumps(notebook)})
    assert cli("old", "new", "--eager").status == 0
    for side in ("old", "new"):
        migrated = json.loads(Path(side, "a.ipynb").read_text())["cells"]
        code = "\n".join("".join(cell["source"]) for cell in migrated)
        write({f"{side}/main.py": code.replace("!pip", "#").replace("%time ", "")})
    assert code.startswith(cells[0][:12])
    on_both(OLD)
