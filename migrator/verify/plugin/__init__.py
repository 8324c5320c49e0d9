"""The pytest plugin. It does nothing unless it is loaded and given `--migration=OLD,NEW`.

It has no entry point, so that installing migrator leaves all other pytest runs as they were.
"""

from types import ModuleType

import pytest

from migrator.verify.model import DEVICES, Settings
from migrator.verify.plugin.trees import NamedTrees
from migrator.verify.run.tree_files import files_under

_NEED_THE_TREES = (
    "--baseline-python",
    "--baseline-env",
    "--device",
    "--migration-timeout",
    "--migration-recording",
)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("migrator", "comparing a TensorFlow 1 suite with its migration").addoption
    add("--migration", metavar="OLD,NEW", help="The two trees, relative to the rootdir.")
    add("--migration-recording", metavar="DIR", help="A recording that answers for OLD.")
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


def _hide_conftests(config: pytest.Config, trees: NamedTrees) -> None:
    """They belong to each side's own process. pytest skips one whose path names a plugin."""
    for path in (path for tree in trees.spellings for path in files_under(tree)):
        if path.name == "conftest.py" and not config.pluginmanager.has_plugin(str(path)):
            config.pluginmanager.register(ModuleType(str(path)), str(path))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if (given := early_config.known_args_namespace.migration) is not None:
        _hide_conftests(early_config, NamedTrees(early_config, given))


def pytest_configure(config: pytest.Config) -> None:
    if (given := config.getoption("migration")) is None:
        for option in _NEED_THE_TREES:
            if config.getoption(option) is not None:
                raise pytest.UsageError(f"{option} needs --migration=OLD,NEW")
        return
    from migrator.verify.plugin.migration import TreePair
    from migrator.verify.plugin.scope import ComparisonScope

    trees = NamedTrees(config, given)
    _hide_conftests(config, trees)
    typed = config._parser.parse_known_args(config.invocation_params.args)
    scope = ComparisonScope(config, trees, typed)
    config.pluginmanager.register(scope, "migrator-scope")
    config.pluginmanager.register(
        TreePair(config, trees, scope.paths_in_the_trees()), "migrator-migration"
    )
