"""What is ignored: by git where it can be asked, and else by patterns in its syntax."""

import os
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns(Struct, frozen=True):
    """Lists of patterns, each with the folder that it applies to. The innermost comes first."""

    layers: tuple[tuple[str, "GitIgnoreSpec"], ...] = ()

    def with_lines(self, folder: Path, lines: Iterable[str]) -> "Patterns":
        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec([])
        for line in lines:
            with suppress(ValueError):  # As in git, a malformed pattern matches nothing.
                spec += GitIgnoreSpec.from_lines([line])
        return Patterns(((os.path.join(folder, ""), spec), *self.layers))

    def inside(self, folder: Path, names: Container[str]) -> "Ignored":
        """What applies in a folder that holds `names`."""
        if ".git" in names and (answer := _ask_git(folder)):
            return answer
        return self.with_gitignore(folder) if ".gitignore" in names else self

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


class GitsAnswer(Struct, frozen=True):
    """The absolute paths that git ignores in one repository."""

    paths: frozenset[str]

    def inside(self, folder: Path, names: Container[str]) -> "Ignored":
        return Patterns().inside(folder, names) if ".git" in names else self

    def match(self, path: str, *, is_folder: bool) -> bool:
        return path in self.paths


Ignored = Patterns | GitsAnswer
# A git hook sets these for the folder in which it starts.
_GIT_LOCATION = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}


def ignored_in(root: Path) -> Ignored:
    """Never `root` itself, which the user asked for."""
    repository = repository_of(root)
    if repository is None or repository == root:
        return Patterns()
    return _ask_git(root) or _inherited_gitignore(repository, root)


def _ask_git(folder: Path) -> GitsAnswer | None:
    """None if git cannot say, or if it ignores the whole folder."""
    import subprocess

    # A repository's file system monitor is a program, and migrating runs none of the user's.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored"]
    command += ["--exclude-standard", "--directory"]
    variables = {name: value for name, value in os.environ.items() if name not in _GIT_LOCATION}
    try:
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    paths = frozenset(str(folder / os.fsdecode(name)) for name in done.stdout.split(b"\0")[:-1])
    return None if str(folder) in paths else GitsAnswer(paths)


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def _inherited_gitignore(repository: Path, root: Path) -> Patterns:
    patterns, folder = Patterns(), repository
    for name in root.relative_to(repository).parts:
        patterns = patterns.with_gitignore(folder)
        folder /= name
        if patterns.match(str(folder), is_folder=True):
            return Patterns()
    return patterns
