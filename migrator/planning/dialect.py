"""Decides which TensorFlow a file is read as."""

from enum import Enum, auto

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.versions.declared import declared_major
from migrator.analysis.versions.evidence import Clues, Sign, evidence_of
from migrator.analysis.versions.survey import Survey, survey, was_migrated

# How many times the other version's evidence it takes to settle a project.
_CLEAR_LEAD = 4


class Dialect(Enum):
    TF1 = auto()
    # Names that both versions have mean what they do on 2; the others are migrated.
    MIXED = auto()
    TF2 = auto()


class Reading(Struct, frozen=True):
    """With a `rival`, the file may be migrated only if both dialects give the same result."""

    dialect: Dialect
    why: str = ""
    rival: Dialect | None = None
    has_leftovers: bool = False  # TensorFlow 2, but for names that an earlier run reported.


_TF1 = Reading(Dialect.TF1)
_MIGRATED = Reading(Dialect.TF2, "it was migrated already", has_leftovers=True)
_STATED = {"tf1": _TF1, "tf2": Reading(Dialect.TF2, "it was said to be TensorFlow 2")}


def choose_reading(module: Module, project: Project, stated: str | None) -> Reading:
    """A file's own proof comes first, then what the user stated, then the rest of the project."""
    evidence = evidence_of(module)
    old, new = evidence.first(Sign.OLD), evidence.first(Sign.NEW, Sign.MIGRATED)
    if not old and Sign.MIGRATED in evidence.clues:
        return _MIGRATED
    could_be_done = not old and Sign.LEFTOVER in evidence.clues and stated != "tf1"
    if could_be_done and _project_dialect(module, project) is Dialect.TF2:
        return _MIGRATED
    old = evidence.first(Sign.OLD, Sign.LEFTOVER)
    if old and not new and (Sign.OLD in evidence.clues or Sign.COMPAT not in evidence.clues):
        return _TF1
    if new and not (old or Sign.OLD_HINT in evidence.clues):
        return Reading(Dialect.TF2, "it uses names that only TensorFlow 2 has")
    if stated:
        return _STATED[stated]
    return _by_project(module, evidence, _project_dialect(module, project))


def _by_project(module: Module, evidence: Clues, around: Dialect | None) -> Reading:
    old = evidence.first(Sign.OLD, Sign.LEFTOVER, Sign.OLD_HINT)
    new = evidence.first(Sign.MIGRATED, Sign.NEW, Sign.NEW_HINT)
    if around is Dialect.TF2 and not evidence.first(Sign.OLD, Sign.LEFTOVER):
        return Reading(Dialect.TF2, "nothing in it needs TensorFlow 1, and its project is on 2")
    if around is Dialect.TF1 and (old or not new) and Sign.MIGRATED not in evidence.clues:
        return _TF1
    if old:
        against = f"{new} points to TensorFlow 2" if new else "its project may be on TensorFlow 2"
        return Reading(Dialect.TF1, f"{old} points to TensorFlow 1, but {against}", Dialect.MIXED)
    if new and around is None:
        return Reading(Dialect.TF2, "it is in the style of TensorFlow 2, and nothing in it needs 1")
    if new:
        why = f"{new} points to TensorFlow 2, but its project is on 1"
        return Reading(Dialect.TF1, why, Dialect.TF2)
    why = "neither it nor its project shows which TensorFlow it is for"
    return Reading(Dialect.TF1, why, Dialect.TF2)


def _project_dialect(module: Module, project: Project) -> Dialect | None:
    """None where the evidence is split, or there is none."""
    top, slash, _ = module.path.partition("/")
    return project.overall(_dialect_in, top + slash if slash else "")


def _dialect_in(project: Project, folder: str) -> Dialect | None:
    whole = survey(project)
    if was_migrated(project):
        return None if whole.needs_migration else Dialect.TF2
    declared = project.remember(("declared",), lambda: declared_major(project))
    dialect = _weigh(whole, declared)
    # One repository may hold a package for each version.
    near = _weigh(survey(project, folder), declared) if folder else None
    return dialect if near in (dialect, None) or dialect is None else None


def _weigh(found: Survey, declared: int | None) -> Dialect | None:
    """The declared dependency tips a close case, and outweighs hints against it. No more."""
    old, new = found.old, found.new
    if found.knows_of_2 and not found.needs_migration:
        # So a migration leaves a project that has no tests to pin.
        new += 1
        if old >= new:
            return None
    for major, dialect, weight, against in ((1, Dialect.TF1, old, new), (2, Dialect.TF2, new, old)):
        if weight > against and declared == major:
            return dialect
        if weight and weight >= _CLEAR_LEAD * against and (found.has_proof or not declared):
            return dialect
    return None
