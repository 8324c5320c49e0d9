"""The commands and test files that ran, in groups that must be rewritten together."""

import ast
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from migrator.analysis.names.import_habits import importers
from migrator.analysis.names.old_uses import old_uses
from migrator.analysis.names.project import Project
from migrator.native.conversion import Rewritten
from migrator.native.program import Declined
from migrator.recording.survey import Surveyed

_READS_CHECKPOINTS = re.compile(r"import_meta_graph|NewCheckpointReader|inspect_checkpoint")


@dataclass(frozen=True, eq=False)
class Surveyee:
    """`name` is a command's text, or the path of a test file."""

    name: str
    file: str
    survey: Surveyed
    failure: str  # Of its survey, which then ended early.


@dataclass(frozen=True, eq=False)
class Unit:
    """Programs that share files with TensorFlow 1 in them."""

    programs: tuple[Surveyee, ...]
    paths: frozenset[str]


def units_of(programs: Iterable[Surveyee], project: Project, own: Container[str]) -> list[Unit]:
    """`own` are the files that may be changed."""
    ran = {each: {path for path in each.survey.notes if path in own} for each in programs}
    modules = {path: project.module(path) for path in set().union(*ran.values())}
    old = {path for path, module in modules.items() if module and old_uses(module)}
    units: list[Unit] = []
    for program, paths in ran.items():
        near = [unit for unit in units if unit.paths & paths & old]
        members = {program, *(each for unit in near for each in unit.programs)}
        whole = frozenset(paths).union(*(unit.paths for unit in near))
        units = [unit for unit in units if unit not in near]
        units += [Unit(tuple(each for each in ran if each in members), whole)] * bool(paths & old)
    return units


def refuse_harm_to_others(
    unit: Unit,
    rewritten: Rewritten,
    project: Project,
    texts: Mapping[str, str],
    ran: Container[str],
) -> None:
    """Code that did not run with it must go on working. `ran` are the files of all programs."""
    for path, text in rewritten.texts.items():
        changed = _definitions(texts[path]).items() - _definitions(text).items()
        names = "|".join(sorted(name for name, _ in changed))
        for other in importers(project, path) if names else ():
            if other not in unit.paths:
                _refuse_use(
                    other, texts.get(other, ""), rf"\b({names})\b", f"uses `{{}}` of {path}"
                )
    if any("tf.train.Checkpoint(" in text for text in rewritten.texts.values()):
        for other in sorted(path for path in texts if path not in ran):
            _refuse_use(other, texts[other], _READS_CHECKPOINTS, "reads old checkpoints with `{}`")


def _refuse_use(path: str, text: str, pattern: str | re.Pattern[str], what: str) -> None:
    if found := re.search(pattern, text):
        raise Declined(
            path,
            text.count("\n", 0, found.start()) + 1,
            f"this {what.format(found[0])}, which would change, and no run reached it; add a --run "
            "or a test for this file, or delete it",
        )


def _definitions(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for statement in ast.parse(text).body:
        targets = (
            each for target in getattr(statement, "targets", ()) for each in ast.walk(target)
        )
        for name in (
            getattr(statement, "name", ""),
            *(getattr(each, "id", "") for each in targets),
        ):
            found[name] = found.get(name, "") + ast.dump(statement)
    return {name: code for name, code in found.items() if name}
