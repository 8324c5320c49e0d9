"""The trees under `tests/cases/dependencies`, and what each should become."""

from pathlib import Path

import msgspec

_FOLDER = Path(__file__).parents[2] / "tests" / "cases" / "dependencies"


class DependencyCase(msgspec.Struct, forbid_unknown_fields=True):
    old: dict[str, str] = {}
    new: dict[str, str] = {}  # The dependency files that change.
    findings: list[str] = []


def load_cases() -> dict[str, DependencyCase]:
    text = (_FOLDER / "cases.toml").read_bytes()
    cases = msgspec.toml.decode(text, type=dict[str, DependencyCase])
    for name, case in cases.items():
        folder = _FOLDER / name
        paths = (p for p in folder.rglob("*") if p.is_file() and p.suffix != ".pyc")
        stored = {path.relative_to(folder).as_posix(): path.read_text() for path in paths}
        case.old = stored or {"m.py": (_FOLDER / "marker" / "m.py").read_text(), **case.old}
    return cases
