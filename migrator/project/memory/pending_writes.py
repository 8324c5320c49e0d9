"""Notes each file before it is written, since a killed run does not get to write its record."""

import json
from contextlib import suppress
from pathlib import Path

from migrator.model.support import UNFINISHED


class Intentions:
    """A list beside a record: one JSON line of name and fingerprint for each write begun."""

    def __init__(self, record_path: Path) -> None:
        self._path = record_path.with_name(record_path.name + UNFINISHED)

    def read(self) -> list[tuple[str, str]]:
        intentions = []
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # The kill may have cut a line short.
                    name, fingerprint = json.loads(line)
                    intentions.append((str(name), str(fingerprint)))
        return intentions

    def add(self, name: str, fingerprint: str) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._path.is_symlink():
            self._path.unlink()
        with self._path.open("a", encoding="ascii") as file:
            file.write(f"\n{json.dumps([name, fingerprint])}")

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)
