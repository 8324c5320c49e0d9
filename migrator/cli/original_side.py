"""The arguments that say how to run an original, for `verify` and `record`."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path

import click
from click.decorators import FC

from migrator.cli.options import baseline_env, baseline_python, cwd, python
from migrator.verify.model import DEVICES, Settings

PATH = click.Path(path_type=Path)


def original_side(devices: str) -> Callable[[FC], FC]:
    """`devices` is the help of that option."""
    options: list[Callable[[FC], FC]] = [
        click.argument("test_paths", nargs=-1, metavar="[TEST_PATH | NOTEBOOK]..."),
        click.option(
            "--run",
            "commands",
            multiple=True,
            metavar="COMMAND",
            help='A script to compare, as "train.py --steps 20" or "-m pkg.train". Repeatable.',
        ),
        click.option(
            "--max-runs",
            type=click.IntRange(1),
            metavar="N",
            help="Stop a script or a notebook after N session runs.",
        ),
        click.option("--shell-lines", is_flag=True, help="Run the shell lines of notebooks too."),
        click.option(
            "--device",
            "devices",
            multiple=True,
            type=click.Choice(DEVICES),
            help=devices,
        ),
        baseline_python("A Python with TensorFlow 1.15, to run OLD."),
        baseline_env,
        python,
        cwd,
        click.option(
            "--timeout",
            type=click.FloatRange(0, 1e6, min_open=True),
            metavar="SECONDS",
            help=f"For one test, script or notebook. Default: {Settings.timeout:g}.",
        ),
        click.option(
            "-n",
            "workers",
            type=click.IntRange(1),
            metavar="N",
            help="Default: all cores and cards.",
        ),
    ]
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)
