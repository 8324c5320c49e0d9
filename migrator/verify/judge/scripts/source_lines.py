"""Says where in a script or a notebook something was fetched."""

from collections.abc import Sequence
from pathlib import Path

from migrator.recording.events import (
    CELL_MARK,
    Event,
)
from migrator.verify.compare.scripts.series import Channel, History, Series
from migrator.verify.compare.values import form
from migrator.verify.judge.divergence import statement_at, statement_in
from migrator.verify.model import Observation


class ScriptLines:
    """Of one side."""

    def __init__(self, root: Path, cells: Sequence[tuple[int, str]] | None) -> None:
        self._root, self._cells = root, dict(cells or ())

    def of(self, event: Event, what: str = "fetch") -> Observation:
        path, _, cell = event.place.path.partition(CELL_MARK)
        if not event.place.line:
            return Observation(path, 0, "", what)
        if cell:
            line, source = statement_in(self._cells.get(int(cell), ""), event.place.line)
            return Observation(path, line, source, what, cell=int(cell))
        return Observation(path, *statement_at(self._root / path, event.place.line), what)

    def observe(self, history: History, series: Series, index: int) -> Observation | None:
        if index >= len(series.values):
            return None
        seen, value = self.of(series.events[index], series.source.value), series.values[index]
        source = series.name if series.source is Channel.SAVED else seen.source
        shown = history.values.show(value) if value else ""
        dtype, shape = form(value)
        described = shown, dtype, shape if dtype else None, seen.cell
        return Observation(seen.path, seen.line, source, seen.what, *described)


def in_words(seen: Observation) -> str:
    return f"cell {seen.cell}, line {seen.line}" if seen.cell else f"{seen.path}:{seen.line}"
