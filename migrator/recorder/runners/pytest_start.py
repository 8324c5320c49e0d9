"""Starts pytest with the project's own choice of tests, and our way of running them."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Generator, Sequence
from typing import Any

import pytest
from _pytest.config import PytestPluginManager

from ...recording.job import Job
from ...recording.pytest_settings_file import BEFORE_PYTEST_9, SETTINGS_FILES, settings_file
from ..basics.hooks import Function, around

PYTEST_MAJOR = int(pytest.__version__.partition(".")[0])
# These would reorder or repeat tests, or take over the watchdog.
_UNWANTED = ("faulthandler", "randomly", "rerunfailures", "timeout")
# Of pytest's and its plugins' options in `addopts`, those that say what the tests are. The others
# stop early, start workers, or write and delete files.
_HONOURED = {"file_or_dir", "pyargs", "ignore", "ignore_glob", "deselect", "keyword", "markexpr"}
_HONOURED |= {"doctestmodules", "doctestglob", "doctest_ignore_import_errors", "runxfail"}
_HONOURED |= {"importmode", "noconftest", "collect_in_virtualenv", "plugins", "override_ini"}
# A mark or a setting may belong to a plugin that is switched off, or that this side lacks.
_LENIENT = ("strict_markers=false", "strict_config=false", "required_plugins=")
_LENIENT_WARNINGS = ("PytestUnknownMarkWarning", "PytestConfigWarning")


def run_pytest(job: Job, paths: Sequence[str], plugins: list[Any], *options: str) -> None:
    """Without `paths`, the project's settings say where the tests are."""
    ours = [*_settings(job), "--assert=plain", "--capture=no", "--tb=native", "-q", *options]
    for setting in (*_LENIENT, "cache_dir=" + tempfile.mkdtemp()):
        ours += ["-o", setting]
    ours += ["-Wignore::pytest." + name for name in _LENIENT_WARNINGS if hasattr(pytest, name)]
    for name in _UNWANTED:
        ours += ["-p", "no:" + name]
    places = [os.path.normpath(os.path.join(job.root, path)) for path in paths]
    pytest.main([*ours, *places], plugins=[_Options(ours, places), *plugins])


def _settings(job: Job) -> list[str]:
    top = os.path.normpath(os.path.join(job.root, job.settings_folder))
    file = settings_file(top, SETTINGS_FILES if PYTEST_MAJOR >= 9 else BEFORE_PYTEST_9)
    arguments = ["--rootdir", top, "--confcutdir", top, "-c", file or os.devnull]
    for name, patterns in () if file else job.naming.items():
        arguments += ["-o", name + "=" + " ".join(map(shlex.quote, patterns))]
    return arguments


class _Options:
    """A plugin that takes back what `addopts` says about anything but the choice of tests."""

    def __init__(self, ours: list[str], places: list[str]) -> None:
        self._ours, self._places = ours, places
        self._honoured = set(_HONOURED)
        self._restored: dict[str, Any] = {}

    def pytest_addoption(self, parser: Any) -> None:
        @around(PytestPluginManager, "import_plugin")
        def load(original: Function, manager: Any, name: str, *args: Any, **kwargs: Any) -> None:
            if name.startswith("migrator.") or name.replace("pytest_", "", 1) in _UNWANTED:
                return
            before = set(vars(parser.parse_known_args([])))
            original(manager, name, *args, **kwargs)
            if _is_in_tree(manager.get_plugin(name)):
                self._honoured.update(set(vars(parser.parse_known_args([]))) - before)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(
        self, early_config: Any, parser: Any, args: list[str]
    ) -> Generator[None, Any, None]:
        # The options that a `conftest.py` adds are not among these yet, so they stay as given.
        plain = vars(parser.parse_known_args(self._ours))
        self._restored = {name: plain[name] for name in plain.keys() - self._honoured}
        vars(early_config.known_args_namespace).update(self._restored)
        yield
        args[:] = _without(args, parser.parse_known_and_unknown_args(args)[1])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        vars(config.option).update(self._restored)
        if self._places:
            config.args, config.option.pyargs = self._places, False
        yield


def _is_in_tree(plugin: Any) -> bool:
    return os.path.abspath(getattr(plugin, "__file__", os.sep)).startswith(os.getcwd() + os.sep)


def _without(arguments: list[str], unknown: list[str]) -> list[str]:
    """A word after an unknown option is taken for its value: as a path it would narrow the run."""
    options = {word for word in unknown if word.startswith("-")}
    return [
        word
        for before, word in zip(["", *arguments], arguments)
        if word not in options and (word.startswith("-") or before not in options or "=" in before)
    ]
