"""`.migrator.json`: which files a run wrote, and which tests `--verify` held back."""

import json
from collections.abc import Container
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
    untried: Decisions = frozenset()  # Those of `held_back` that the next `--verify` tries.

    def hold_back(
        self, decisions: Decisions, untried: Decisions | None, files: Container[str]
    ) -> None:
        """`untried` is None unless the tests of `files` were run, which settles them anew."""
        if untried is not None:
            retried = {each for each in self.untried if each[0].partition("::")[0] in files}
            self.held_back -= retried
            self.untried = (self.untried - retried) | untried
        self.held_back |= decisions


def load_record(path: Path) -> Record:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise ProjectError(
                f"{path}: has format {document['format']!r}, and this version of migrator reads "
                f"format {FORMAT}; upgrade migrator"
            )
        held = {(str(item["test"]), str(item["digest"])): item for item in document["held_back"]}
        untried = frozenset(decision for decision, item in held.items() if item.get("untried"))
        return Record(dict(document["files"]), frozenset(held), untried)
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
        "held_back": [
            {"test": test, "digest": code}
            | ({"untried": True} if (test, code) in record.untried else {})
            for test, code in sorted(record.held_back)
        ],
        "files": dict(sorted(record.files.items())),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, json.dumps(document, indent=1).encode() + b"\n")
