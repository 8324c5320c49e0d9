"""`.migrator.json`: the state of each file, and the rung that `--verify` gave each test."""

import json
from collections.abc import Container, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert, field, to_builtins

from migrator.errors import ProjectError
from migrator.model.decisions import Decision, NewMessage
from migrator.model.ids import (
    file_of,
)
from migrator.model.states import FileState
from migrator.model.support import RECORD_NAME
from migrator.storage.writing import write_file

FORMAT = 2


class Objection(StrEnum):
    """Why a conversion is held back."""

    UNTRIED = "untried"  # The next `--verify` tries it again.
    DIFFERENT = "different"
    INCONCLUSIVE = "inconclusive"
    NO_EVIDENCE = "no-evidence"
    STILL_A_GRAPH = "still-a-graph"
    UNRUN_CODE = "unrun-code"
    OTHER_SEED = "other-seed"
    HARMS_OTHERS = "harms-others"


class FaultyLine(Struct, frozen=True):
    """A line of the original, with what finds it again after an edit or a migration in place."""

    path: str
    line: int
    within: str  # The class and function around it.
    statements: tuple[str, ...]  # The digests of its statement, as it was and as it is migrated.


class Grounds(Struct, frozen=True, omit_defaults=True):
    """What the run showed that held a conversion back."""

    reason: str
    place: FaultyLine | None = None


class Rulings(Struct, frozen=True):
    """What `--verify` has decided. A test that is in neither has its proved rung, if any."""

    # With the objection, which released records do not give.
    held_back: Mapping[tuple[str, str], str] = field(default_factory=dict)
    bold: frozenset[Decision] = frozenset()
    messages: frozenset[NewMessage] = frozenset()
    tried: Container[str] = ()  # The files whose conversions this run has settled anew.
    grounds: Mapping[tuple[str, str], Grounds] = field(default_factory=dict)  # Of `held_back`.

    def updated(self, new: "Rulings") -> "Rulings":
        def stands(decision: tuple[str, str]) -> bool:
            return file_of(decision[0]) not in new.tried

        held_back = {
            decision: objection
            for decision, objection in self.held_back.items()
            if objection != Objection.UNTRIED or stands(decision)
        }
        bold = new.bold.union(filter(stands, self.bold))
        messages, grounds = self.messages | new.messages, {**self.grounds, **new.grounds}
        return Rulings({**held_back, **new.held_back}, bold, messages, grounds=grounds)


class Record(Struct):
    files: dict[str, str] = field(default_factory=dict)  # The digest of what was written.
    rulings: Rulings = field(default_factory=Rulings)
    code: dict[str, FileState] = field(default_factory=dict)
    is_whole: bool = False  # It lists its folder, so any other file there came later.
    is_unfinished: bool = False  # A run was cut short, or took only one file.
    # By file and cause, the uses of TensorFlow 1 that `status --accept` found.
    accepted: dict[str, dict[str, int]] = field(default_factory=dict)

    def set_code(self, code: dict[str, FileState]) -> None:
        """What was accepted of a file holds until a migration changes it."""
        for path, state in code.items():
            if path in self.code and self.code[path].digest != state.digest:
                self.accepted.pop(path, None)
        self.code = code


def nearest_record(folder: Path) -> Path | None:
    files = (each / RECORD_NAME for each in (folder.resolve(), *folder.resolve().parents))
    return next((file for file in files if file.is_file()), None)


def load_record(path: Path) -> Record:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] not in range(1, FORMAT + 1):
            raise ProjectError(
                f"{path}: has format {document['format']!r}, and this version of migrator reads "
                f"formats up to {FORMAT}; upgrade migrator"
            )
        held_back = {
            (str(item["test"]), str(item["digest"])): str(
                Objection.UNTRIED if item.get("untried") else item.get("cause", "")
            )
            for item in document["held_back"]
        }
        grounds = {
            (str(item["test"]), str(item["digest"])): convert(item, Grounds)
            for item in document["held_back"]
            if "reason" in item
        }
        bold = frozenset((str(i["test"]), str(i["reach"])) for i in document.get("bold", ()))
        messages = frozenset(
            NewMessage(str(i["place"]), str(i["old"]), int(i["number"]), str(i["new"]))
            for i in document.get("messages", ())
        )
        return Record(
            dict(document["files"]),
            Rulings(held_back, bold, messages, grounds=grounds),
            convert(document.get("code", {}), dict[str, FileState]),
            bool(document.get("whole", True)),  # Format 1 marks its folder as migrated.
            bool(document.get("unfinished")),
            convert(document.get("accepted", {}), dict[str, dict[str, int]]),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Record()
    except (ValueError, ValidationError, KeyError, TypeError, RecursionError) as error:
        raise ProjectError(
            f"{path}: is damaged ({error}); restore it, or delete it to have every file that "
            "differs treated as edited by hand"
        ) from error


def save_record(path: Path, record: Record) -> None:
    """Writes the record if it has changed. Equal records give equal bytes."""
    if record == load_record(path):
        return
    rulings = record.rulings
    held_back = [
        _held(*decision, why) | (to_builtins(rulings.grounds.get(decision)) or {})
        for decision, why in sorted(rulings.held_back.items())
    ]
    document: dict[str, Any] = {"format": FORMAT, "held_back": held_back}
    if rulings.bold:
        document["bold"] = [{"test": test, "reach": reach} for test, reach in sorted(rulings.bold)]
    if rulings.messages:
        document["messages"] = [each._asdict() for each in sorted(rulings.messages)]
    document["files"] = dict(sorted(record.files.items()))
    document["whole"] = record.is_whole
    if record.is_unfinished:
        document["unfinished"] = True
    document["code"] = to_builtins(dict(sorted(record.code.items())))
    if record.accepted:
        document["accepted"] = dict(sorted(record.accepted.items()))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, json.dumps(document, indent=1).encode() + b"\n")


def _held(test: str, digest: str, objection: str) -> dict[str, Any]:
    item = {"test": test, "digest": digest}
    if objection == Objection.UNTRIED:
        return item | {"untried": True}
    return item | {"cause": objection} if objection else item
