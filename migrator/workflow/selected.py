"""Which tests `--verify` runs."""

import os
from pathlib import Path

from migrator.errors import ProjectError
from migrator.model.ids import (
    join_id,
    split_id,
)
from migrator.project.input.source import Input
from migrator.project.output.destination import Destination
from migrator.verify.check.checker import Checker
from migrator.verify.model import VerifyError
from migrator.verify.run.commands import parse_command
from migrator.verify.run.script_finder import advice_on_scripts
from migrator.verify.run.tree_files import Chosen, NoTests, chosen_paths


def selected_tests(
    source: Input, destination: Destination | None, checker: Checker
) -> dict[str, list[str]]:
    """For each file to run, its path or the ids of the tests that were chosen in it."""
    root, settings = source.root.resolve(), checker.settings
    beside = destination.folder.resolve() if destination else root
    paths = [_from_root(path, root) for path in settings.test_paths]
    if not source.is_tree and not paths and not settings.commands:
        paths = [source.entries[0].path]
    try:
        for command in settings.commands:  # A mistake should not wait for the tests to end.
            parse_command(command, source.context, settings.cwd)
        found = _found(checker, source, beside, paths) if paths or source.is_tree else {}
    except NoTests as error:
        if settings.commands and not paths:
            return {}
        advice = advice_on_scripts(root, beside)
        raise ProjectError(f"{error}, so nothing was verified or written\n{advice}") from error
    except VerifyError as error:
        raise ProjectError(f"{error}; nothing was written") from error
    ignored = tuple(f"{path}/" for path in source.ignored)
    selected = {
        file: [join_id(file, name) for name in names] if names else [file]
        for file, names in found.items()
        if not f"{file}/".startswith(ignored)
    }
    if not selected and not settings.commands:
        raise ProjectError("each test file is ignored, so --verify has nothing to run")
    return selected


def _found(checker: Checker, source: Input, beside: Path, paths: list[str]) -> Chosen:
    """The checker's tree is the source's context, in which paths have a prefix."""
    named = [
        source.prefix + join_id(path, name)
        for path, names in chosen_paths(source.root.resolve(), paths).items()
        for name in names or [""]
    ]
    checker.look_in(named, beside)
    # Both load while pytest looks for the tests, and while the tree is migrated.
    checker.start()
    found = checker.finder.tests(checker.choose_devices()[0])
    return {file.removeprefix(source.prefix): names for file, names in found.items()}


def _from_root(given: str, root: Path) -> str:
    """A test's path is relative to SRC or, as a shell completes it, to the current folder."""
    path, name = split_id(given)
    place = root / path if (root / path).exists() else Path(path)
    if place.is_relative_to(root) or not place.exists():
        return given
    return join_id(os.path.relpath(place.resolve(), root), name)
