"""Which of a project's pytest settings apply, and what they say a test is called."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from migrator.knowledge.pytest_naming import naming_in
from migrator.recording.job import DEFAULT_NAMING
from migrator.recording.pytest_settings_file import SETTINGS_FILES, settings_file
from migrator.verify.model import VerifyError
from migrator.verify.run.tree_files import files_under


class PytestSettings:
    """Those that pytest takes when it is started at `root` and given `paths`."""

    def __init__(self, root: Path, paths: Sequence[str]) -> None:
        self._root = root
        places = [root / path for path in paths] or [root]
        folders = [place if place.is_dir() else place.parent for place in places]
        starts = [Path(os.path.commonpath(folders)), *folders]
        above = (folder for start in starts for folder in (start, *start.parents))
        file = next(filter(None, (settings_file(str(folder)) for folder in above)), None)
        self.are_its_own = file is not None and Path(file).is_relative_to(root)
        self.folder = ""  # Relative to the tree.
        self.naming = DEFAULT_NAMING
        if file and self.are_its_own:
            self.folder = Path(file).parent.relative_to(root).as_posix()
            self.naming = DEFAULT_NAMING | _naming_in(Path(file))
        elif file:
            # They may be another project's, and their paths lead into the real trees. So they
            # count only for the names that they add.
            added = _naming_in(Path(file))
            self.naming = {
                key: list(dict.fromkeys(usual + added.get(key, [])))
                for key, usual in DEFAULT_NAMING.items()
            }

    def passed_over(self, folders: Sequence[str], beside: Path) -> Iterator[str]:
        """The settings files further down that would take other things for tests."""
        for folder in folders:
            for path in files_under(self._root / folder, leaving_out=beside):
                if path.name in SETTINGS_FILES and settings_file(str(path.parent)) == str(path):
                    naming = _naming_in(path, or_nothing=True)
                    if any(set(naming[key]) - set(self.naming[key]) for key in naming):
                        yield path.relative_to(self._root).as_posix()


def _naming_in(path: Path, *, or_nothing: bool = False) -> dict[str, list[str]]:
    try:
        return naming_in(path.name, path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        if or_nothing:
            return {}
        raise VerifyError(f"{path}: cannot read pytest's settings: {error}") from error
