"""Finds the test files of both trees, by asking the pytest of each side."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from migrator.recording.job import Job
from migrator.verify.model import VerifyError
from migrator.verify.run.pytest_settings import PytestSettings
from migrator.verify.run.recording_cache import RecordingCache
from migrator.verify.run.side import Side
from migrator.verify.run.tree_files import Chosen, NoTests, chosen_paths, files_under, workspace

LISTING_FILE = "conftest.py"  # What a listing loads first, and so what picks its Keras.

_Listing = dict[str, bool]  # Each file, and whether it is there for its doctests alone.


class Listed(NamedTuple):
    """What pytest found in an original that was recorded."""

    files: _Listing
    passed_over: Sequence[str]


class Finder:
    """`paths` are what pytest is given at the top of each tree; `timeout` is for one listing.

    `beside` is where the migration is, or is to go. The old tree may hold it.
    """

    def __init__(
        self,
        old: Side,
        new: Side,
        paths: Sequence[str],
        beside: Path,
        timeout: float,
        recorded: Listed | None = None,
    ) -> None:
        self._beside, self._recorded = beside, recorded
        self._old, self._new, self._timeout = old, new, timeout
        self._chosen = chosen_paths(old.root, paths)
        self._folders = [path for path in self._chosen if (old.root / path).is_dir()]
        self._searches = bool(self._folders) or not paths
        self._listings: dict[tuple[Side, str], _Listing] = {}
        self._without_pytest: set[Side] = set()
        self._lock = threading.Lock()

    @cached_property
    def settings(self) -> PytestSettings:
        return PytestSettings(self._old.root, list(self._chosen))

    @cached_property
    def notes(self) -> list[str]:
        folders = (self._folders or [""]) if self._searches else []
        return [
            f"As with pytest, {path} counts only if its folder is named as the path of the tests."
            for path in self.settings.passed_over(folders, self._beside)
        ]

    def tests(self, devices: Sequence[str], cache: RecordingCache | None = None) -> Chosen:
        """The files to run. Raises NoTests if the tree, or a folder that was named, has none."""
        found = [file for device in devices for file in self.files(self._old, device, cache)]
        for folder in (self._folders or [""]) if self._searches else ():
            if not any(Path(file).is_relative_to(folder) for file in found):
                patterns = ", ".join(self.settings.naming["python_files"])
                raise NoTests(f"{self._old.root / folder}: no test files ({patterns})")
        named = {path: names for path, names in self._chosen.items() if path not in self._folders}
        return named | dict.fromkeys(found)

    def files(self, side: Side, device: str, cache: RecordingCache | None = None) -> _Listing:
        """Asked for each device, since a `conftest.py` may look for one."""
        with self._lock:
            if (side, device) not in self._listings:
                found = self._list(side, device, cache) if self._searches else {}
                self._listings[side, device] = _each_once(side.root, found)
            return self._listings[side, device]

    def with_settings(self, job: Job) -> Job:
        listed = self._listings.get((self._old, job.device), {})
        return replace(
            job,
            settings_folder=self.settings.folder,
            naming=self.settings.naming,
            only_doctests=listed.get(job.file, False) and job.file not in self._chosen,
        )

    def is_for(self, file: str, device: str) -> bool:
        """False for a file that pytest finds on other devices only."""
        on = [
            on
            for (side, on), files in self._listings.items()
            if side is self._old and file in files
        ]
        return not on or device in on or file in self._chosen

    def is_dropped(self, file: str, device: str) -> bool:
        """Whether pytest finds a file in the old tree, and passes over it in the new."""
        was_found = file in self._listings.get((self._old, device), {}) and file not in self._chosen
        if not was_found or self._old in self._without_pytest:
            return False
        return file not in self.files(self._new, device)

    def _list(self, side: Side, device: str, cache: RecordingCache | None) -> _Listing:
        if side is self._old and self._recorded:
            inside = self._folders or [""]
            files, passed_over = self._recorded
            found = {file: False for file in self.named_as_tests() if file not in passed_over}
            return found | {f: files[f] for f in files if any(map(Path(f).is_relative_to, inside))}
        folders = [folder for folder in self._folders if (side.root / folder).is_dir()]
        if not folders and self._folders:
            return {}
        job = Job(str(side.root), LISTING_FILE, device, self._timeout, action="list")
        job = self.with_settings(replace(job, folders=folders))
        if side is self._old and side.root in self._beside.parents:
            job = replace(job, left_out=str(self._beside.relative_to(side.root)))
        with workspace() as scratch:
            recording = side.record(job, scratch, cache)
        if problem := recording.problem:
            cause = problem.detail or problem.message
            raise VerifyError(f"pytest cannot look for tests in {side.root}:\n{cause}")
        if recording.listed is not None:
            return recording.listed
        self._without_pytest.add(side)
        return dict.fromkeys(self._by_name(side, folders), False)

    def named_as_tests(self) -> list[str]:
        """In the old tree, whether pytest takes them or not."""
        return self._by_name(self._old, self._folders)

    def _by_name(self, side: Side, folders: list[str]) -> list[str]:
        other = self._beside if side is self._old else self._old.root
        patterns = self.settings.naming["python_files"]
        return [
            path.relative_to(side.root).as_posix()
            for top in [side.root / folder for folder in folders or [""]]
            for path in files_under(top, leaving_out=other)
            if not any(map(_is_hidden_or_built, path.relative_to(top).parts[:-1]))
            and path.suffix == ".py"
            and any(matches(pattern, path) for pattern in patterns)
        ]


def matches(pattern: str, path: Path) -> bool:
    """A pattern of pytest's is for the name, unless it has a folder."""
    return (
        fnmatch(str(path), os.path.join("*", pattern))
        if "/" in pattern
        else fnmatch(path.name, pattern)
    )


def _is_hidden_or_built(name: str) -> bool:
    return name.startswith(".") or name in ("build", "dist")


def _each_once(root: Path, listing: _Listing) -> _Listing:
    """Those inside the tree. Of the ways that links give to one folder, the direct one is kept."""
    by_place: dict[Path, str] = {}
    for file in sorted(listing, key=lambda file: (_real(root, file) != root / file, file)):
        if not file.startswith("../"):
            by_place.setdefault(_real(root, file), file)
    return {file: listing[file] for file in sorted(by_place.values())}


def _real(root: Path, file: str) -> Path:
    return Path(os.path.realpath((root / file).parent), Path(file).name)
