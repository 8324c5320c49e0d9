"""What a check is to run: test files, commands and notebooks."""

from dataclasses import dataclass
from pathlib import Path

from migrator.verify.discovery import NoTests, select_tests
from migrator.verify.model import Settings, VerifyError
from migrator.verify.scripts.commands import NOTEBOOK, Command, notebook_command, parse_command
from migrator.verify.scripts.finding import advice_on_scripts
from migrator.verify.scripts.notebooks import runnable_cells


@dataclass(frozen=True)
class Selection:
    tests: dict[str, list[str] | None]  # By file, the chosen names or None for all.
    chains: list[list[Command]]  # In each, a command sees the files of those before it.

    @property
    def files(self) -> list[str]:
        return [*self.tests, *(command.file for chain in self.chains for command in chain)]


def select(root: Path, beside: Path, settings: Settings) -> Selection:
    commands = [parse_command(text, root) for text in dict.fromkeys(settings.commands)]
    named = [notebook_command(p, root) for p in settings.test_paths if p.endswith(NOTEBOOK)]
    notebooks = [each for each in dict.fromkeys(named) if each not in commands]
    for command in (*commands, *notebooks):
        if command.is_notebook:
            runnable_cells(root / command.file)  # A broken one is an error before anything runs.
    chains = [chain for chain in (commands, *([each] for each in notebooks)) if chain]
    paths = [path for path in settings.test_paths if not path.endswith(NOTEBOOK)]
    if chains and not paths and (named or not settings.find_tests):
        return Selection({}, chains)
    try:
        return Selection(select_tests(root, beside, paths), chains)
    except NoTests as error:
        if chains and not paths:
            return Selection({}, chains)
        raise VerifyError(f"{error}\n{advice_on_scripts(root, beside)}") from error
