"""One file of a recording. The same content gives the same bytes."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TypeVar

import msgspec

from migrator.recording.format import EVENTS, VALUES, FormatError
from migrator.storage.writing import write_file
from migrator.verify.model import VerifyError
from migrator.verify.stored.schema import FORMAT, INDEX, RESTORED, WRITTEN, Index, Versioned

MAX_UNPACKED_BYTES = 8 << 30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError)

Document = TypeVar("Document", bound=Versioned)


def write_archive(path: Path, index: Index, members: Mapping[str, bytes]) -> None:
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {INDEX: as_json(index), **dict(sorted(members.items()))}.items():
            entry = zipfile.ZipInfo(name)  # Dated 1980.
            entry.create_system = 0
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_if_changed(path, packed.getvalue())


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content)


def as_json(document: Versioned) -> bytes:
    return (
        msgspec.json.format(msgspec.json.encode(document, order="deterministic"), indent=1) + b"\n"
    )


def parsed(content: bytes, kind: type[Document], path: Path) -> Document:
    with reading(path):
        text = content.decode("utf-8-sig")
        if (found := msgspec.json.decode(text, type=Versioned).format) > FORMAT:
            raise VerifyError(
                f"{path}: has format {found}, and this version of migrator reads formats up to "
                f"{FORMAT}; upgrade migrator"
            )
        return msgspec.json.decode(text, type=kind)


def read_index(path: Path, kind: type[Document]) -> Document:
    with reading(path), zipfile.ZipFile(path) as archive:
        return parsed(archive.read(INDEX), kind, path)


def unpack(path: Path, into: Path) -> None:
    with reading(path), zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FormatError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
        files = [name for name in archive.namelist() if name.startswith((WRITTEN, RESTORED))]
        if any(".." in PurePosixPath(name).parts for name in files):
            raise FormatError("a path in it leads out of the tree")
        archive.extractall(into, [EVENTS, VALUES, *files])


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise VerifyError(f"{path}: is missing from the recording; record it again") from error
    except (*_DAMAGE, FormatError, msgspec.DecodeError, UnicodeError) as error:
        raise VerifyError(
            f"{path}: is damaged or cut short ({error}); restore it, or record it again"
        ) from error
