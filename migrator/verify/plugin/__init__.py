"""The pytest plugin. It does nothing unless it is loaded and given `--migration=OLD,NEW`.

It has no entry point, so that installing migrator leaves all other pytest runs as they were.
"""

from pathlib import Path
from types import ModuleType

import pytest

from migrator.verify.discovery import files_under
from migrator.verify.model import DEVICES, Settings


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("migrator", "comparing a TensorFlow 1 suite with its migration").addoption
    add("--migration", metavar="OLD,NEW", help="The two trees, relative to the rootdir.")
    add("--baseline-python", metavar="PATH", help="A Python with TensorFlow 1.15, to run OLD.")
    add(
        "--baseline-env",
        action="append",
        metavar="NAME=VALUE",
        help="A variable for OLD alone. Repeatable.",
    )
    add(
        "--device",
        action="append",
        choices=DEVICES,
        help="Repeatable. Default: the CPU, and the GPU if there is one.",
    )
    add(
        "--migration-timeout",
        type=float,
        metavar="SECONDS",
        help=f"For one test. Default: {Settings.timeout:g}.",
    )


def _trees(config: pytest.Config, given: str | None) -> list[Path]:
    trees = [config.rootpath / name for name in given.split(",")] if given else []
    if len(trees) not in (0, 2):
        raise pytest.UsageError(f"--migration takes two folders, OLD,NEW, not {given!r}")
    return trees


def _hide_conftests(config: pytest.Config, trees: list[Path]) -> None:
    """They belong to each side's own process. pytest skips one whose path names a plugin."""
    for path in (path for tree in trees for path in files_under(tree)):
        if path.name == "conftest.py" and not config.pluginmanager.has_plugin(str(path)):
            config.pluginmanager.register(ModuleType(str(path)), str(path))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _hide_conftests(early_config, _trees(early_config, early_config.known_args_namespace.migration))


def pytest_configure(config: pytest.Config) -> None:
    if trees := _trees(config, config.getoption("migration")):
        from migrator.verify.plugin.migration import TreePair

        _hide_conftests(config, trees)
        config.pluginmanager.register(TreePair(config, *trees), "migrator-migration")
