"""Turns measured rows into a Markdown table and a list of what went wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from benchmarks.suites.causes import by_cause
from benchmarks.suites.conversions import is_to_convert, runs_eagerly
from benchmarks.suites.diff_size import Lines
from benchmarks.suites.measure import Column, Level, Row
from migrator.verify.judge.verdicts import NOTHING_TO_COMPARE

_ACCEPTED_VERDICTS = ("equivalent", "inconclusive")

# A count and what it is out of; None where it was not measured.
Share = tuple[int, int] | None


@dataclass(frozen=True)
class _Figure:
    title: str
    of_row: Callable[[Row], Share]
    shows_total: bool = False


def _of_baseline(row: Row, passed: set[str] | None) -> Share:
    return None if passed is None else (len(passed), len(row.baseline))


def _of_level(column: Column, share: Callable[[Level], Share]) -> Callable[[Row], Share]:
    return lambda row: share(row.levels[column]) if column in row.levels else None


def _passing(level: Level) -> Share:
    return len(level.passed), len(level.passed) + len(level.failed)


def _with_verdict(wanted: Callable[[str], bool]) -> Callable[[Row], Share]:
    def share(level: Level) -> Share:
        if level.verdicts is None:
            return None
        return sum(wanted(test["verdict"]) for test in level.verdicts.values()), len(level.passed)

    return _of_level(Column.DEFAULT, share)


def _equivalent_where_checked(level: Level) -> Share:
    if level.verdicts is None:
        return None
    records = level.verdicts.values()
    verdicts = [each["verdict"] for each in records if each["reason"] != NOTHING_TO_COMPARE]
    return verdicts.count("equivalent"), len(verdicts)


def _foreseen(level: Level) -> Share:
    return sum(test.finding is not None for test in level.failed), len(level.failed)


def _running_eagerly(level: Level) -> Share:
    if level.verdicts is None:
        return None
    session_tests = list(filter(is_to_convert, level.verdicts.values()))
    return sum(map(runs_eagerly, session_tests)), len(session_tests) + level.failed_with_session


def _lines(count: Callable[[Lines], int]) -> Callable[[Row], Share]:
    def share(level: Level) -> Share:
        return (count(level.lines), level.lines.before) if level.lines else None

    return _of_level(Column.DEFAULT, share)


_FIGURES = (
    _Figure("`tf_upgrade_v2`", lambda row: _of_baseline(row, row.stock)),
    _Figure(
        "and `disable_v2_behavior()`",
        lambda row: _of_baseline(row, row.stock_v1_behavior),
    ),
    _Figure("Before", lambda row: _of_baseline(row, row.before)),
    _Figure("migrator", _of_level(Column.DEFAULT, _passing)),
    _Figure("Equivalent", _with_verdict(lambda verdict: verdict == "equivalent")),
    _Figure("Inconclusive", _with_verdict(lambda verdict: verdict == "inconclusive")),
    _Figure("Different", _with_verdict(lambda verdict: verdict not in _ACCEPTED_VERDICTS)),
    _Figure(
        "Equivalent, of those that check anything",
        _of_level(Column.DEFAULT, _equivalent_where_checked),
        shows_total=True,
    ),
    _Figure("Failures with a finding", _of_level(Column.DEFAULT, _foreseen), shows_total=True),
    _Figure("Run eagerly", _of_level(Column.DEFAULT, _running_eagerly), shows_total=True),
    _Figure("Lines added", _lines(lambda lines: lines.added)),
    _Figure("Lines removed", _lines(lambda lines: lines.removed)),
    _Figure("`--eager`", _of_level(Column.EAGER, _passing)),
    _Figure("Run eagerly, `--eager`", _of_level(Column.EAGER, _running_eagerly), shows_total=True),
    _Figure("`--eager --verify`", _of_level(Column.LADDER, _passing)),
    _Figure(
        "Run eagerly, `--eager --verify`",
        _of_level(Column.LADDER, _running_eagerly),
        shows_total=True,
    ),
    _Figure("CPU seconds outside the tests", lambda row: row.own_seconds, shows_total=True),
    _Figure("In two steps", _of_level(Column.TWO_STEPS, _running_eagerly), shows_total=True),
    _Figure("`--native`", _of_level(Column.NATIVE, _passing)),
    _Figure(
        "Run eagerly, `--native`", _of_level(Column.NATIVE, _running_eagerly), shows_total=True
    ),
    _Figure(
        "TensorFlow 1 left in the library that tests reach",
        lambda row: row.old_uses and row.old_uses[::-1],
        shows_total=True,
    ),
)


def _cells(figure: _Figure, shares: Sequence[tuple[int, int]]) -> list[str]:
    """A cell for each suite, their mean, in which a large suite cannot hide a small one, and
    the share of all their tests together.
    """
    cells = [f"{count}/{total}" if figure.shows_total else str(count) for count, total in shares]
    counted, out_of = (sum(part) for part in zip(*shares, strict=True))
    if not out_of:
        return [*cells, "-", "-"]
    average = mean(count / total for count, total in shares if total)
    return [*cells, f"{average:.1%}", f"{counted / out_of:.1%}"]


def markdown_table(rows: Sequence[Row]) -> str:
    sizes = [len(row.baseline) for row in rows]
    columns = [
        ["Suite", *map(_title, rows), "Mean", "Pooled"],
        ["1.15.5", *map(str, sizes), "", str(sum(sizes))],
    ]
    for figure in _FIGURES:
        shares = [share for row in rows if (share := figure.of_row(row)) is not None]
        if shares:
            columns.append([figure.title, *_cells(figure, shares)])
    return markdown(list(zip(*columns, strict=True)))


def cost_table(rows: Sequence[Row]) -> str:
    lines, ratios = [["Suite", "Test files", "`verify`", "`--eager --verify`", "Ratio"]], []
    for row, cost in ((row, row.cost) for row in rows if row.cost):
        ratios.append(cost.ladder / cost.verify)
        times = [f"{cost.verify:.1f}", f"{cost.ladder:.1f}", f"{ratios[-1]:.2f}"]
        lines.append([_title(row), str(len(row.suite.test_files)), *times])
    return markdown([*lines, ["Mean", "", "", "", f"{mean(ratios):.2f}"]])


def _title(row: Row) -> str:
    return row.suite.requirement.replace("==", " ")


def markdown(lines: Sequence[Sequence[str]]) -> str:
    header, *body = ("| " + " | ".join(line) + " |" for line in lines)
    return "\n".join([header, "|---|" + "--:|" * (len(lines[0]) - 1), *body])


def change_lines(row: Row) -> Iterator[str]:
    """The tests that pass at only one of two commits."""
    if row.before is not None:
        now = row.levels[Column.DEFAULT].passed
        yield from (f"{row.suite.name}: gained {test}" for test in sorted(now - row.before))
        yield from (f"{row.suite.name}: lost {test}" for test in sorted(row.before - now))


def problem_lines(row: Row) -> Iterator[str]:
    """Each level's failures by cause, then the passing tests that the checker objects to."""
    for column, level in row.levels.items():
        label = f"{row.suite.name} ({column})"
        for cause, tests in by_cause(level.failed):
            yield f"{label}: {len(tests)} failed at {cause}"
            yield f"    such as {tests[0].id}"
            yield f"    finding: {tests[0].finding or 'none'}"
        for test, record in sorted((level.verdicts or {}).items()):
            if record["verdict"] not in _ACCEPTED_VERDICTS:
                yield f"{label}: {record['verdict']}: {test}: {record['reason']}"
    if Column.DEFAULT in row.levels and Column.LADDER in row.levels:
        kept = _equivalent(row.levels[Column.LADDER])
        for test in sorted(_equivalent(row.levels[Column.DEFAULT]) - kept):
            yield f"{row.suite.name}: equivalent only at the default level: {test}"


def _equivalent(level: Level) -> set[str]:
    return {
        test for test, each in (level.verdicts or {}).items() if each["verdict"] == "equivalent"
    }


def shortfalls(rows: Sequence[Row], minimum: float) -> Iterator[str]:
    """The levels at which less than `minimum` percent of a suite passes or is accepted."""
    for row in rows:
        for column, level in row.levels.items():
            good, what = level.passed, "pass"
            if level.verdicts is not None:
                good = {t for t in good if level.verdicts[t]["verdict"] in _ACCEPTED_VERDICTS}
                what = "pass and are not found to differ"
            if 100 * len(good) < minimum * len(row.baseline):
                count = f"{len(good)} of {len(row.baseline)} tests"
                yield f"{row.suite.name} ({column}): {count} {what}, below {minimum:g}%"
