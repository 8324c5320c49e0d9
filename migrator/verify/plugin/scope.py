"""Sees to it that a run which is meant to compare the trees does so, or fails."""

from argparse import Namespace
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from migrator.model.ids import (
    file_of,
)
from migrator.verify.plugin.nodes import COMPARED
from migrator.verify.plugin.trees import NamedTrees

_CHOOSE_TESTS = ("keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise")
_RUN_NOTHING = ("collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test")


class ComparisonScope:
    """`typed` has the options of the command line itself, without those of the settings."""

    def __init__(self, config: pytest.Config, trees: NamedTrees, typed: Namespace) -> None:
        self._config, self._trees = config, trees
        self._has_compared = self._has_skipped = False
        given = self._places(typed.file_or_dir)
        takes_all = not given or any(config.rootpath.is_relative_to(path) for path in given)
        if takes_all:
            # `testpaths` may leave the trees out, and they may lie beside the rootdir.
            missed = (tree for tree in (trees.old, trees.new) if not self._reaches(tree))
            config.args = [*config.args, *map(str, missed)]
        elif typed.migration and not (self._reaches(trees.old) or self._reaches(trees.new)):
            raise pytest.UsageError(
                f"--migration={typed.migration} would compare nothing: none of the paths "
                f"{', '.join(typed.file_or_dir)} leads into these trees"
            )
        is_chosen = any(getattr(typed, option, None) for option in _CHOOSE_TESTS)
        self._should_compare = not is_chosen and self._reaches(trees.compared)

    def paths_in_the_trees(self) -> list[str]:
        """Relative to them. Empty if all of a tree is asked for."""
        places = self._places(self._config.args)
        trees = self._trees
        inside = [located[1] for located in map(trees.locate, places) if located]
        holds_one = any(tree.is_relative_to(p) for p in places for tree in trees.spellings)
        return [] if holds_one or "." in inside else inside

    def _places(self, arguments: list[str]) -> list[Path]:
        start = self._config.invocation_params.dir
        return [(start / file_of(str(argument))).resolve() for argument in arguments]

    def _reaches(self, tree: Path) -> bool:
        real = tree.resolve()
        places = self._places(self._config.args)
        return any(real.is_relative_to(path) or path.is_relative_to(real) for path in places)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if (compared := getattr(report, COMPARED, None)) is not None:
            self._has_compared |= compared
            self._has_skipped |= not compared

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, Any, None]:
        yield
        option = self._config.option
        runs_nothing = any(getattr(option, name, False) for name in _RUN_NOTHING)
        is_worker = hasattr(self._config, "workerinput")
        if self._has_compared or runs_nothing or is_worker or session.exitstatus:
            return
        text = "nothing was compared, as no comparison was selected"
        if self._should_compare or self._has_skipped:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
            cause = "every test was skipped" if self._has_skipped else "pytest ran no test"
            text = f"failed, since nothing was compared: {cause} in {self._trees.compared}"
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.write_line("")
            terminal.write_line(f"migrator: {text}", red=bool(session.exitstatus))
