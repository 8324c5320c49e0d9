"""A migrated tree in a temporary folder, on which tests can run before anything is written."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from migrator.errors import ProjectError
from migrator.project.input.source import Input
from migrator.project.memory.record_file import Rulings
from migrator.project.model import Outcome
from migrator.project.output.destination import Destination
from migrator.project.output.sync import Sync
from migrator.storage.writing import write_file


class Stage:
    """`root` mirrors the source's `context`. `kept` files take the place of any migration."""

    def __init__(self, source: Input, root: Path, kept: Mapping[str, Path]) -> None:
        self._kept = kept
        self._source = source
        self.root = root
        self._is_surrounded = False

    def put(self, outcomes: dict[str, Outcome]) -> None:
        folder = Destination(self.root / self._source.prefix)
        sync = Sync(self._source, folder, write=True, force=True)
        if errors := sync.run(outcomes, Rulings(), {}).errors:
            raise ProjectError(f"the tests cannot be run: {errors[0]}")
        for path, file in self._kept.items():
            (folder.folder / path).parent.mkdir(parents=True, exist_ok=True)
            write_file(folder.folder / path, file, file.stat().st_mode)

    @contextmanager
    def twin(self, outcomes: dict[str, Outcome]) -> Iterator[Path]:
        """The root of another stage like this one."""
        with staged(self._source, self._kept) as other:
            if self._is_surrounded:
                other.link_surroundings()
            other.put(outcomes)
            yield other.root

    def link_surroundings(self) -> None:
        """Makes present what is not migrated but will be there: ignored files, or neighbours."""
        source, self._is_surrounded = self._source, True
        paths = list(source.ignored)
        if not source.is_tree:
            folder = ""
            for name in (source.prefix + source.entries[0].path).split("/"):
                others = set(os.listdir(source.context / folder)) - {name, "__pycache__"}
                paths += [folder + other for other in others]
                folder += f"{name}/"
        for path in paths:
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).symlink_to(source.context / path)


@contextmanager
def staged(source: Input, kept: Mapping[str, Path]) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory(prefix="migrator-run-", ignore_cleanup_errors=True) as folder:
        # The same name, because a tree that is a package is imported by it.
        yield Stage(source, Path(folder).resolve() / (source.context.name or "tree"), kept)
