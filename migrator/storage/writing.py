"""Atomic writes: whatever happens, a path holds its old content or its new one."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from migrator.errors import ProjectError

PARTIAL_SUFFIX = ".migrator-partial"


def digest(content: bytes | Path) -> str:
    """A fingerprint of some bytes, or of a file of any size."""
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()[:32]
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def write_file(
    path: Path,
    content: bytes | Iterable[bytes] | Path,
    mode: int | None = None,
    *,
    only_copy: bool = False,
) -> None:
    """Puts bytes, or a copy of a file, at `path`. A link there is replaced, not followed.

    With `only_copy` the file keeps its owner, and is on the disk before the old one goes.
    """
    with _replacing(path) as partial:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with open(os.open(partial, flags, 0o666 if mode is None else 0o600), "wb") as file:
            if isinstance(content, Path):
                with content.open("rb") as original:
                    shutil.copyfileobj(original, file)
            else:
                file.writelines([content] if isinstance(content, bytes) else content)
            if only_copy:
                file.flush()
                os.fsync(file.fileno())
        if only_copy and hasattr(os, "chown"):
            old = path.stat()
            with suppress(PermissionError):
                os.chown(partial, old.st_uid, old.st_gid)
        if mode is not None:
            partial.chmod(mode)


def write_link(path: Path, target: str) -> None:
    with _replacing(path) as partial:
        partial.symlink_to(target)


def write_report(path: Path, content: bytes) -> None:
    """Writes a file that the user named, which may be a link, a pipe or a device."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path.resolve(), content)
    except OSError as error:
        raise ProjectError(cannot_write(path, error)) from error


def cannot_write(path: Path, error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{path}: not written: {cause}. What was there is unchanged."


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")
    try:
        yield partial
        os.replace(partial, path)
    except BaseException:
        with suppress(OSError):
            partial.unlink()
        raise
