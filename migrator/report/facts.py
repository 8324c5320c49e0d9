"""The totals of a migration, as the terminal's labelled lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from migrator.knowledge.install_advice import pinned
from migrator.model.ids import (
    join_id,
)
from migrator.model.results import FileResult, Mode, Rung, Status
from migrator.project.model import Migration

_NAMES_SHOWN = 5
_REASONS_SHOWN = 5
_RULES_IN_BRIEF = 2
_STALE = "stale-evidence"


def facts(migration: Migration, *, brief: bool = False) -> Iterator[tuple[str, str]]:
    """A line that goes on from the one above has no label."""
    files = migration.files
    statuses = Counter(file.status for file in files)
    words = {status: str(status) for status in Status}
    if migration.destination is None:
        words[Status.COPIED] = "not examined"
        words[Status.CHANGED] = "changed" if migration.written else "to change"
    yield "Files", ", ".join(f"{statuses[s]} {words[s]}" for s in Status if statuses[s]) or "none"
    yield from _left_alone(files, 1 if brief else _REASONS_SHOWN)
    yield from _tests(files)
    if names := [function.name for file in files for function in file.graph_functions]:
        which = f"{counted(len(names), 'public function')}: {some(names, 1 if brief else 3)}"
        yield "Library", f"a graph is needed to call {which}"
    yield from _changes(files, brief)
    if signatures := [f"{name} ({file.path})" for file in files for name in file.signatures]:
        listed = some(signatures, 1 if brief else len(signatures))
        yield "Callers", f"code outside the tree must now call these otherwise: {listed}"
    if migration.requirements:
        yield "Needs", ", ".join(map(_requirement, migration.requirements))
    yield from (("Note", note) for note in notes(migration))
    shown = 1 if brief else _NAMES_SHOWN
    if migration.held_back:
        yield "Held back", some(migration.held_back, shown)
    if stale := [join_id(f.path, t.name) for f in files for t in f.tests if t.cause == _STALE]:
        yield "Stale", f"{some(stale, shown)}: stepped down; run with --verify again"
    if migration.ignored:
        yield "Ignored", some(migration.ignored)
    if migration.foreign:
        yield "Kept", f"{some(migration.foreign, shown)} (only in {migration.destination})"


def notes(migration: Migration) -> list[str]:
    """What the owner of the migrated code has to know, though there is nothing to mend."""
    if not migration.requirements:
        return []
    from migrator.knowledge.overrides.estimator import NOTICE, PACKAGE

    return [NOTICE] if PACKAGE in migration.requirements else []


def some(names: list[str], shown: int = _NAMES_SHOWN) -> str:
    more = len(names) - shown
    return ", ".join(names[:shown]) + (f" and {more} more" if more > 0 else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _tests(files: list[FileResult]) -> Iterator[tuple[str, str]]:
    tests = [test for file in files for test in file.tests]
    if tests:
        modes = Counter(test.mode for test in tests if not test.both_modes)
        text = ", ".join(f"{modes[mode]} {mode}" for mode in Mode)
        if in_both := len(tests) - modes.total():
            text += f", {in_both} in both modes"
        rungs = Counter(test.rung for test in tests)
        words = {Rung.BOLD: "kept on evidence", Rung.PROVED: "safe without a run"}
        converted = ", ".join(f"{rungs[rung]} {words[rung]}" for rung in words if rungs[rung])
        yield "Tests", f"{text}; conversions: {converted}" if converted else text


def _changes(files: list[FileResult], brief: bool) -> Iterator[tuple[str, str]]:
    rules = Counter(change.rule for file in files for change in file.changes).most_common()
    if brief and rules:
        yield "Changes", some([f"{count} {rule}" for rule, count in rules], _RULES_IN_BRIEF)
        return
    for index, (rule, count) in enumerate(rules):
        yield "" if index else "Changes", f"{count:>{len(str(rules[0][1]))}} {rule}"


def _left_alone(files: list[FileResult], shown: int) -> Iterator[tuple[str, str]]:
    by_reason = defaultdict(list)
    for file in files:
        if file.left_alone:
            by_reason[file.left_alone].append(file.path)
    groups = sorted(by_reason.items(), key=lambda group: -len(group[1]))
    for index, (reason, paths) in enumerate(groups[:shown]):
        which = paths[0] if len(paths) == 1 else f"{len(paths)} files"
        yield "" if index else "Version", f"{which} taken for TensorFlow 2: {reason}"
    if others := sum(len(paths) for _, paths in groups[shown:]):
        yield "", f"{others} more for other reasons, which --json lists"


def _requirement(name: str) -> str:
    if name == pinned(name) == "tf-keras":
        return "tf-keras (of your TensorFlow's version: tf-keras==2.N.*)"
    return pinned(name)
