"""Turns the trials into two Markdown tables and a list of what was missed."""

from collections.abc import Iterator, Mapping, Sequence

from benchmarks.faults.kinds import GRAPH_ONLY, KINDS
from benchmarks.faults.trials import Trial
from benchmarks.suites.table import markdown

_OF_PROJECTS = [
    "Project",
    "Conversions",
    "Not tried",
    "With a caught fault",
    "With one that only a graph shows",
    "With a miss",
    "Faults",
    "Caught by the original",
    "Missed by the conversion",
    "Of those, missed unconverted too",
]


def problem_lines(trials: Sequence[Trial]) -> Iterator[str]:
    for trial in trials:
        if trial.problem:
            yield f"not tried: {trial.test}: {trial.problem}"
        for catch in (each for each in trial.catches if each.is_missed):
            yield f"missed by {trial.test}: {catch.fault}"
            yield f"    the original: {catch.error}"
            if catch.is_missed_unconverted:
                yield "    left in its graph on TensorFlow 2, the test misses it too"


def project_table(projects: Mapping[str, Sequence[Trial]]) -> str:
    rows = {**projects, "All": [trial for trials in projects.values() for trial in trials]}
    return markdown([_OF_PROJECTS, *([name, *map(str, _counts(t))] for name, t in rows.items())])


def _counts(trials: Sequence[Trial]) -> list[int]:
    return [
        len(trials),
        sum(bool(trial.problem) for trial in trials),
        sum(bool(trial.catches) for trial in trials),
        sum(any(c.fault.edit.kind in GRAPH_ONLY for c in trial.catches) for trial in trials),
        sum(any(catch.is_missed for catch in trial.catches) for trial in trials),
        sum(len(trial.planted) for trial in trials),
        sum(len(trial.catches) for trial in trials),
        sum(catch.is_missed for trial in trials for catch in trial.catches),
        sum(catch.is_missed_unconverted for trial in trials for catch in trial.catches),
    ]


def kind_table(trials: Sequence[Trial]) -> str:
    lines = [["Fault", "Planted", "Caught by the original", "Missed by the conversion"]]
    for kind in KINDS:
        planted = sum(fault.edit.kind == kind for trial in trials for fault in trial.planted)
        catches = [c for trial in trials for c in trial.catches if c.fault.edit.kind == kind]
        lines.append([kind, *map(str, (planted, len(catches), sum(c.is_missed for c in catches)))])
    return markdown(lines)
