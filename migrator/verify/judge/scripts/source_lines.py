"""Says where in a script or a notebook something was fetched."""

from migrator.recording.events import (
    CELL_MARK,
    Event,
    Place,
)
from migrator.verify.compare.scripts.series import Channel, History, Series
from migrator.verify.compare.values import form
from migrator.verify.model import Observation, Statement


class ScriptLines:
    """Of one side."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement

    def of(self, event: Event, what: str = "fetch") -> Observation:
        return self.at(event.place, what)

    def at(self, place: Place, what: str) -> Observation:
        path, _, cell = place.path.partition(CELL_MARK)
        line, source = self._statement(place.path, place.line) if place.line else (0, "")
        return Observation(path, line, source, what, cell=int(cell) if cell else None)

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
