"""Decides which TensorFlow a file is read as."""

from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.versions.declared import declared_keras, declared_major
from migrator.analysis.versions.evidence import Clues, Sign
from migrator.analysis.versions.survey import Survey, has_unrecorded_helpers, survey, turns_eager_on
from migrator.model.options import Options
from migrator.model.past import Past, Recollection

# How many times the other version's evidence it takes to settle a project.
_CLEAR_LEAD = 4


class Dialect(Enum):
    TF1 = auto()
    # Names that both versions have mean what they do on 2; the others are migrated.
    MIXED = auto()
    # The same for a file that was written for 2, and so runs eagerly as it is.
    MIXED_EAGER = auto()
    TF2 = auto()


class Reading(Struct, frozen=True):
    """With a `rival`, the file may be migrated only if both dialects give the same result."""

    dialect: Dialect
    past: Past  # What is remembered of it.
    why: str = ""
    rival: Dialect | None = None
    # For a file that an earlier run judged: the marks of the lines to ask about, where
    # TensorFlow 1 would read them otherwise. `EVERY_LINE` if it may have gained old code anywhere.
    doubted: frozenset[str] = frozenset()
    doubt: str = "old code has come into the file since it was judged"
    may_have_run_on_2: bool = False  # On an early release, as it is.


EVERY_LINE = frozenset({"*"})
_TF1 = Reading(Dialect.TF1, Past.OLD)
_MIGRATED = Reading(Dialect.TF2, Past.MIGRATED, "it was migrated already")


def _left_alone(why: str) -> Reading:
    return Reading(Dialect.TF2, Past.LEFT_ALONE, why)


_STATED = {"tf1": _TF1, "tf2": _left_alone("it was said to be TensorFlow 2")}


def choose_reading(module: Module, evidence: Clues, project: Project, options: Options) -> Reading:
    """A file's own proof comes first, then what the user stated, its past, and its project."""
    known, stated = project.recall(module.path), options.written_for
    is_overruled = known.past is Past.LEFT_ALONE and stated == "tf1"
    if known.past in (Past.MIGRATED, Past.PARTLY, Past.LEFT_ALONE) and not is_overruled:
        return _as_remembered(known, evidence, stated)
    old, new = evidence.first(Sign.OLD), evidence.first(Sign.NEW, Sign.MIGRATED)
    if known.past is Past.OLD:
        return _STATED[stated] if stated and not evidence.first(Sign.OLD, Sign.LEFTOVER) else _TF1
    if not old and Sign.MIGRATED in evidence.clues:
        return _MIGRATED

    def around() -> Dialect | None:
        return _project_dialect(module, project, known.past, is_alone=options.tree is None)

    could_be_done = not old and Sign.LEFTOVER in evidence.clues and stated != "tf1"
    if could_be_done and around() is Dialect.TF2:
        return _MIGRATED
    old = evidence.first(Sign.OLD, Sign.LEFTOVER)
    if old and not new and (Sign.OLD in evidence.clues or Sign.COMPAT not in evidence.clues):
        return _TF1
    if new and not (old or Sign.OLD_HINT in evidence.clues):
        return _left_alone("it uses names that only TensorFlow 2 has")
    if stated:
        return _STATED[stated]
    if known.past is Past.ASKED and not old:
        return _unsure("an earlier run could not tell which it is for", Dialect.TF2)
    if Sign.EAGER_STYLE in evidence.clues and project.overall(turns_eager_on):
        evidence = evidence.without(Sign.EAGER_STYLE)
    return _by_project(evidence, around())


def _as_remembered(known: Recollection, evidence: Clues, stated: str | None) -> Reading:
    """Most of it is TensorFlow 2, so only what has no meaning there is rewritten unasked."""
    reading = _left_alone(known.why) if known.past is Past.LEFT_ALONE else _MIGRATED
    has_old_code = known.past is Past.PARTLY or Sign.OLD in evidence.clues
    is_unchecked = has_old_code and (known.is_edited or known.past is Past.LEFT_ALONE)
    doubted = EVERY_LINE if is_unchecked else known.doubted
    if doubted and stated == "tf1":
        return Reading(Dialect.TF1, Past.MIGRATED)
    if has_old_code:
        is_native = Sign.NEW in evidence.clues and Sign.MIGRATED not in evidence.clues
        is_eager = is_native or known.past is Past.LEFT_ALONE
        reading = Reading(Dialect.MIXED_EAGER if is_eager else Dialect.MIXED, Past.MIGRATED)
    return reading if stated else replace(reading, doubted=doubted)


def _unsure(why: str, rival: Dialect) -> Reading:
    return Reading(Dialect.TF1, Past.OLD, why, rival)


def _by_project(evidence: Clues, around: Dialect | None) -> Reading:
    old = evidence.first(Sign.OLD, Sign.LEFTOVER, Sign.OLD_HINT)
    new = evidence.first(Sign.MIGRATED, Sign.NEW, Sign.NEW_HINT, Sign.EAGER_STYLE)
    if around is Dialect.TF2 and not evidence.first(Sign.OLD, Sign.LEFTOVER):
        return _left_alone("nothing in it needs TensorFlow 1, and its project is on 2")
    if around is Dialect.TF1 and (old or not new) and Sign.MIGRATED not in evidence.clues:
        return _TF1
    if old:
        against = f"{new} points to TensorFlow 2" if new else "its project may be on TensorFlow 2"
        reading = _unsure(f"{old} points to TensorFlow 1, but {against}", Dialect.MIXED)
        return replace(reading, may_have_run_on_2=not evidence.first(Sign.OLD, Sign.LEFTOVER))
    if new and around is None:
        return _left_alone("it is in the style of TensorFlow 2, and nothing in it needs 1")
    if new:
        return _unsure(f"{new} points to TensorFlow 2, but its project is on 1", Dialect.TF2)
    return _unsure("neither it nor its project shows which TensorFlow it is for", Dialect.TF2)


def _project_dialect(
    module: Module, project: Project, past: Past, *, is_alone: bool
) -> Dialect | None:
    """None where the evidence is split, or there is none."""
    if past in (Past.ASKED, Past.UNCLEAR):
        return None
    if past is Past.NEW:
        return project.overall(_dialect_after_migration)
    if has_unrecorded_helpers(project):
        # A tool that goes file by file, as LibCST's does, may be only halfway.
        return None if is_alone else project.overall(_dialect_after_migration)
    top, slash, _ = module.path.partition("/")
    return project.overall(_dialect_before_migration, top + slash if slash else "")


def _dialect_after_migration(project: Project) -> Dialect | None:
    return None if survey(project).needs_migration else Dialect.TF2


def _dialect_before_migration(project: Project, folder: str) -> Dialect | None:
    whole = survey(project, as_before=True)
    declared = project.remember(("declared",), lambda: declared_major(project))
    if declared == 2 and any(project.recall(path).evidence for path in project.paths):
        declared = None  # The migration itself may have raised it.
    dialect = _weigh(whole, declared)
    if dialect is None and declared == 1 and not whole.new and declared_keras(project):
        return Dialect.TF1  # Plain code of old Keras has nothing that Keras 3 lacks.
    # One repository may hold a package for each version.
    near = _weigh(survey(project, folder, as_before=True), declared) if folder else None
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
