"""What `verify` makes of `--run`, notebooks and the setting, before anything runs."""

from pathlib import Path

import pytest

from migrator.settings import load_settings
from migrator.verify.check.selection import select
from migrator.verify.check.settings import checker_settings
from migrator.verify.model import Settings

FILES = {
    "train.py": "if __name__ == '__main__':\n    pass\n",
    "tools/__main__.py": "with tf.Session() as sess:\n    pass\n",
    "model.py": "def build(sess):\n    sess.run([])\n",
    "setup.py": "if __name__ == '__main__':\n    pass\n",
    "demo.ipynb": '\ufeff{"cells": []}',
    "broken.ipynb": "{\n oops",
}


@pytest.fixture(autouse=True)
def trees(write):
    write({f"{side}/{name}": text for side in ("old", "new") for name, text in FILES.items()})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--run", ""], "is not a command"),
        (["--run", "-u train.py"], "is not a command"),
        (["--run", "train.py 'open"], "no closing quotation"),
        (["--run", "bash go.sh"], "bash: no such file"),
        (["--run", "../new/train.py"], "relative to both trees"),
        (["--run", "-m pip list"], "-m pip: no such module"),
        (["--run", "demo.ipynb 3"], "takes no arguments"),
        (["--run", "train.py", "--max-runs", "0"], "--max-runs"),
        (["broken.ipynb"], "broken.ipynb:2: is not valid JSON"),
    ],
)
def test_a_bad_command_is_an_error(cli, arguments, message):
    run = cli("verify", "old", "new", *arguments)
    assert run.status == 2
    assert message in run.err


def test_without_tests_it_names_what_could_be_run(cli):
    run = cli("verify", "old", "new")
    assert run.status == 2
    assert "--run 'train.py ARGUMENTS'" in run.err
    assert "Scripts: train.py, tools/__main__.py\n" in run.err
    assert "broken.ipynb, demo.ipynb" in run.err


def chosen(**settings):
    found = select(Path("old").resolve(), Settings(**settings))
    return found.paths, [[command.file for command in chain] for chain in found.chains]


def test_what_runs_beside_the_commands():
    commands = ("-m tools", "python3 ./train.py")
    chain = ["tools/__main__.py", "train.py"]
    assert chosen(commands=commands) == ([], [chain])
    assert chosen(commands=commands, find_tests=False) == (None, [chain])
    assert chosen(test_paths=("demo.ipynb",)) == (None, [["demo.ipynb"]])
    assert chosen(test_paths=("demo.ipynb", ".")) == (["."], [["demo.ipynb"]])


def test_a_setting_from_further_up_counts_where_its_script_is(write):
    setting = '[tool.migrator]\nrun = ["train.py -v", "other.py"]\nmax-runs = 5\n'
    write({"pyproject.toml": setting, "new/pyproject.toml": setting, "else/other.py": ""})
    old, new = (checker_settings(load_settings(Path(x)), Path(x)) for x in ("old", "new"))
    assert (old.commands, old.max_runs) == (("train.py -v",), 5)
    assert new.commands == ("train.py -v", "other.py")
