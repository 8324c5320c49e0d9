"""The models: each has `old.py`, its rewrite `native.py`, and its faults in `model.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from migrator.verify.model import TestResult

MODELS = Path(__file__).with_name("models")


@dataclass(frozen=True)
class Variant:
    name: str
    text: str
    place: str = ""  # Of a fault: the part that is to be blamed, and a word of its name or lines.

    def is_placed_by(self, result: TestResult) -> bool:
        lockstep = result.script and result.script.lockstep
        if not (lockstep and (culprit := lockstep.culprit)):
            return False
        part, _, word = self.place.partition(" ")
        sources = (side.source for side in (culprit.old, culprit.new) if side)
        return culprit.part == part and any(word in text for text in (culprit.name, *sources))


def names() -> list[str]:
    return sorted(folder.name for folder in MODELS.iterdir() if (folder / "model.toml").exists())


def variants(model: str) -> list[Variant]:
    """The faithful one first."""
    native = (MODELS / model / "native.py").read_text(encoding="utf-8")
    faults = tomllib.loads((MODELS / model / "model.toml").read_text(encoding="utf-8"))["faults"]
    found = [Variant("faithful", native)]
    for name, fault in faults.items():
        before, after = fault["edit"]
        if native.count(before) != 1:
            raise ValueError(f"{model}: {before!r} is not in native.py just once")
        found.append(Variant(name, native.replace(before, after), fault["place"]))
    return found
