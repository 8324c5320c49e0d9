"""The two folders that `--migration` names, and where pytest's paths lie in them."""

import os
from pathlib import Path

import pytest

from migrator.verify.stored.folder import is_recording


class NamedTrees:
    def __init__(self, config: pytest.Config, given: str) -> None:
        names = [name.strip() for name in given.split(",")]
        if len(names) != 2 or not all(names):
            raise pytest.UsageError(f"--migration takes two folders, OLD,NEW, not {given!r}")
        self.old, self.new = (
            Path(os.path.normpath(config.rootpath / os.path.expanduser(name))) for name in names
        )
        for tree in (self.old, self.new):
            if not tree.is_dir():
                raise pytest.UsageError(
                    f"--migration={given}: there is no folder {tree}; "
                    f"both are relative to the rootdir, {config.rootpath}"
                )
        # Without the original, the comparisons stand with the migrated tests.
        self.is_old_a_recording = is_recording(self.old)
        self.compared = self.new if self.is_old_a_recording else self.old
        # Through a link, pytest can reach a tree by another path than the one that was named.
        self.spellings = {tree.resolve(): tree == self.old for tree in (self.new, self.old)}
        if len(self.spellings) < 2:
            raise pytest.UsageError(f"--migration={given} names one folder twice")
        self.spellings |= {self.old: True, self.new: False}

    def locate(self, path: Path) -> tuple[bool, str] | None:
        """Whether a path is in the old tree, and what it is called there. None if in neither."""
        path = Path(os.path.normpath(path))
        return self._locate(path) or self._locate(path.resolve())

    def _locate(self, path: Path) -> tuple[bool, str] | None:
        holders = [tree for tree in self.spellings if path.is_relative_to(tree)]
        if not holders:
            return None
        tree = max(holders, key=lambda tree: len(tree.parts))
        return self.spellings[tree], path.relative_to(tree).as_posix()
