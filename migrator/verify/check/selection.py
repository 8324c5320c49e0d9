"""What a check is to run: test files, commands and notebooks."""

from dataclasses import dataclass
from pathlib import Path

from migrator.verify.model import Settings
from migrator.verify.run.commands import NOTEBOOK, Command, notebook_command, parse_command
from migrator.verify.run.notebook_cells import runnable_cells
from migrator.verify.run.tree_files import chosen_paths


@dataclass(frozen=True)
class Selection:
    paths: list[str] | None  # Of the tests. Empty: wherever pytest finds some. None: no tests.
    chains: list[list[Command]]  # In each, a command sees the files of those before it.


def select(root: Path, settings: Settings) -> Selection:
    commands = [parse_command(text, root, settings.cwd) for text in settings.commands]
    named = [notebook_command(p, root) for p in settings.test_paths if p.endswith(NOTEBOOK)]
    notebooks = [each for each in dict.fromkeys(named) if each not in commands]
    for command in (*commands, *notebooks):
        if command.is_notebook:
            runnable_cells(root / command.file)  # A broken one is an error before anything runs.
    chains = [chain for chain in (commands, *([each] for each in notebooks)) if chain]
    paths = [path for path in settings.test_paths if not path.endswith(NOTEBOOK)]
    chosen_paths(root, paths)  # A mistake should not wait for TensorFlow to load.
    only_commands = chains and not paths and (named or not settings.find_tests)
    return Selection(None if only_commands else paths, chains)
