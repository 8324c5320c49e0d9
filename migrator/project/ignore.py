"""Patterns in git's syntax, from `.gitignore` files and from the `exclude` setting."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Patterns:
    """Lists of patterns, each with the folder that it applies to. The innermost comes first."""

    layers: tuple[tuple[str, "GitIgnoreSpec"], ...] = ()

    def with_lines(self, folder: Path, lines: Iterable[str]) -> "Patterns":
        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec([])
        for line in lines:
            with suppress(ValueError):  # As in git, a malformed pattern matches nothing.
                spec += GitIgnoreSpec.from_lines([line])
        return Patterns(((os.path.join(folder, ""), spec), *self.layers))

    def with_gitignore(self, folder: Path) -> "Patterns":
        try:
            text = (folder / ".gitignore").read_text("utf-8-sig", "surrogateescape")
        except OSError:
            return self
        return self.with_lines(folder, text.splitlines())

    def match(self, path: str, *, is_folder: bool) -> bool:
        """Whether the patterns select an absolute path."""
        for folder, spec in self.layers:
            if path.startswith(folder):
                verdict = spec.check_file(path[len(folder) :] + ("/" if is_folder else "")).include
                if verdict is not None:
                    return verdict
        return False


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def inherited_gitignore(root: Path) -> Patterns:
    """What the folders above `root` ignore; nothing if that is `root`, which the user asked for."""
    patterns = Patterns()
    if folder := repository_of(root):
        for name in root.relative_to(folder).parts:
            patterns = patterns.with_gitignore(folder)
            folder /= name
            if patterns.match(str(folder), is_folder=True):
                return Patterns()
    return patterns
