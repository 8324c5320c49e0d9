"""Gives each command, on both sides, the files that the originals before it wrote."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from migrator.verify.run.commands import NOTEBOOK

_STATE_FILE = "checkpoint"  # It names the latest checkpoint, by its full path.
_Signatures = dict[Path, tuple[int, int, int]]


class Handover:
    def __init__(self, folder: Path) -> None:
        self.checkpoint = ""  # The last that an original wrote, relative to the tree.
        self.left_out: list[str] = []  # Files that an original wrote, and a recording lacks.
        self._folder = folder
        self._layers: list[tuple[Path, Path]] = []  # Files, and the copy that they come from.
        self._offered: tuple[Path, Path] | None = None

    def expand(self, word: str, cwd: str = "") -> str:
        checkpoint = self.checkpoint and os.path.relpath(self.checkpoint, cwd or ".")
        folder = os.path.dirname(checkpoint) or "."
        return word.replace("{checkpoint}", checkpoint).replace("{checkpoint_dir}", folder)

    @contextmanager
    def visit(self, copy: Path, *, collects: bool = False) -> Iterator[None]:
        """Around a run in a copy. What is collected counts only once it is accepted."""
        own = _signatures(copy) if self._layers else {}
        for layer, origin in self._layers:
            for path in _signatures(layer):
                if path not in own or path.suffix not in (".py", NOTEBOOK):
                    _place(layer / path, copy / path, origin, copy)
        before = _signatures(copy) if collects else {}
        yield
        if collects:
            self._collect(copy, before)

    def _collect(self, copy: Path, before: _Signatures) -> None:
        layer = self._folder / f"written-{len(self._layers)}"
        shutil.rmtree(layer, ignore_errors=True)
        self._offered = None
        for path, signature in _signatures(copy).items():
            if before.get(path) != signature:
                (layer / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(copy / path, layer / path)
                self._offered = layer, copy

    def offer(self, layer: Path, origin: Path) -> None:
        """The files in `layer`, as a command wrote them in `origin`."""
        self._offered = (layer, origin) if layer.is_dir() else None

    def offered_files(self) -> Iterator[tuple[str, bytes, Path]]:
        """The path and the content of each, and the folder in which it was written."""
        for layer, origin in filter(None, [self._offered]):
            for path in sorted(_signatures(layer)):
                yield path.as_posix(), (layer / path).read_bytes(), origin

    def accept(self, checkpoint: str) -> None:
        self._layers += [self._offered] if self._offered else []
        self._offered, self.checkpoint = None, checkpoint or self.checkpoint


def _place(source: Path, target: Path, origin: Path, copy: Path) -> None:
    # Only the side that lacks a link could have written there. It leads out of the copy.
    if not target.resolve().is_relative_to(copy):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    if source.name == _STATE_FILE or not origin.is_absolute():  # A recording has a mark there.
        target.write_bytes(source.read_bytes().replace(os.fsencode(origin), os.fsencode(copy)))
    else:
        shutil.copy2(source, target)


def _signatures(top: Path) -> _Signatures:
    found = {}
    for folder, _, names in os.walk(top):
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink() and path.suffix != ".pyc":
                status = path.stat()
                found[path.relative_to(top)] = status.st_ino, status.st_size, status.st_ctime_ns
    return found
