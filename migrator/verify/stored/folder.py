"""The folder of a recording, and where each thing is in it."""

import re
from collections.abc import Iterable
from pathlib import Path

from migrator.storage.writing import digest
from migrator.verify.model import VerifyError
from migrator.verify.stored.archive import parsed
from migrator.verify.stored.schema import COMMANDS, MANIFEST, SUFFIX, TESTS, Manifest

_LONGEST_NAME = 40
_TEXT_UP_TO_BYTES = 8 << 20


def is_recording(folder: Path) -> bool:
    """Also if its manifest is lost, which is then an error and not a tree without tests."""
    archives = (folder / TESTS).rglob(f"*.py{SUFFIX}")
    return (folder / MANIFEST).is_file() or (any(archives) and not any(folder.rglob("*.py")))


def tests_archive(folder: Path, file: str) -> Path:
    return folder / TESTS / (file + SUFFIX)


def command_archive(folder: Path, command: str) -> Path:
    words = "-".join(re.findall(r"[A-Za-z0-9_]+", command))[:_LONGEST_NAME]
    return folder / COMMANDS / f"{words}-{digest(command.encode(errors='replace'))[:8]}{SUFFIX}"


def digests(root: Path, paths: Iterable[str]) -> dict[str, str]:
    """Of the files that are there. Line ends do not count, as a checkout may change them."""

    def of(file: Path) -> str:
        is_large = file.stat().st_size > _TEXT_UP_TO_BYTES
        return digest(file if is_large else file.read_bytes().replace(b"\r\n", b"\n"))[:16]

    inside = (p for p in paths if not Path(p).is_absolute() and ".." not in Path(p).parts)
    return {Path(path).as_posix(): of(root / path) for path in inside if (root / path).is_file()}


class StoredRecording:
    """`original` is the tree that it was made from, if that is still there."""

    def __init__(self, folder: Path, original: Path | None) -> None:
        path = folder / MANIFEST
        if not path.is_file():
            raise VerifyError(f"{path}: no such file, so this is no recording of `migrator record`")
        self.folder, self.original = folder, original
        self.manifest = parsed(path.read_bytes(), Manifest, path)

    def changed_since(self, made_from: dict[str, str]) -> str:
        """Says which file of the original is not as it was, or is empty."""
        now = digests(self.original, made_from) if self.original else made_from
        changed = [path for path in made_from if now.get(path) != made_from[path]]
        return changed[0] if changed else ""
