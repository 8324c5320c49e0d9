"""`.migrator.json`: which files a run wrote, and which tests `--verify` held back."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from migrator.project.errors import ProjectError
from migrator.project.model import Decisions
from migrator.project.writing import write_file

RECORD_NAME = ".migrator.json"
FORMAT = 1


@dataclass
class Record:
    files: dict[str, str] = field(default_factory=dict)  # The digest of what was written.
    held_back: Decisions = frozenset()


def load_record(path: Path) -> Record:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ProjectError(
                f"{path}: has format {document['format']!r}, and this version of migrator reads "
                f"format {FORMAT}; upgrade migrator"
            )
        return Record(
            dict(document["files"]),
            frozenset((str(item["test"]), str(item["digest"])) for item in document["held_back"]),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Record()
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ProjectError(
            f"{path}: is damaged ({error}); restore it, or delete it to have every file that "
            "differs treated as edited by hand"
        ) from error


def save_record(path: Path, record: Record) -> None:
    """Writes the record if it has changed. Equal records give equal bytes."""
    if record == load_record(path):
        return
    document = {
        "format": FORMAT,
        "held_back": [{"test": test, "digest": code} for test, code in sorted(record.held_back)],
        "files": dict(sorted(record.files.items())),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, json.dumps(document, indent=1).encode() + b"\n")
