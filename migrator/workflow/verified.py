"""`--verify`: checks a migration in a temporary folder before any of it is written."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from migrator.model import Options
from migrator.project.destination import Destination
from migrator.project.errors import ProjectError
from migrator.project.history import runs_on_tensorflow_2
from migrator.project.model import tests_held_back
from migrator.project.outcomes import migrate_all
from migrator.project.record import Objection
from migrator.project.source import Source, read_module
from migrator.project.stage import Stage, staged
from migrator.verify.discovery import select_tests
from migrator.verify.model import Settings, VerifyError
from migrator.verify.resume import forget
from migrator.workflow.evidence import Outcomes
from migrator.workflow.ladder import Attempt, Ladder
from migrator.workflow.trials import Trials

_ITS_OWN_BASELINE = "The source was migrated already, so it is its own baseline, on TensorFlow 2."


def migrate_verified(
    source: Source,
    destination: Destination | None,
    options: Options,
    migrate: Callable[[Options], Outcomes],
    settings: Settings,
) -> Attempt:
    selected = _selected_tests(source, destination, settings.test_paths)
    notes = []
    if runs_on_tensorflow_2(source, options):
        settings = replace(settings, baseline_python=None, old_is_migrated=True)
        notes.append(_ITS_OWN_BASELINE)
    with staged(source) as stage, Trials(source, destination, stage, selected, settings) as trials:
        if destination is None or not source.is_tree:
            stage.link_surroundings()
        ladder = Ladder(migrate, trials.check, lambda path: read_module(source.root / path))
        attempt = ladder.climb(options)
        if destination is None and attempt.options.held_back:
            attempt = _also_as_migrated(source, stage, attempt)
    forget(source.context)
    attempt.verification.notes += notes
    return attempt


def _selected_tests(
    source: Source, destination: Destination | None, given: tuple[str, ...]
) -> dict[str, list[str]]:
    """For each file to run, its path or the ids of the tests that were chosen in it."""
    root = source.root.resolve()
    beside = destination.folder.resolve() if destination else root
    paths = [_from_root(path, root) for path in given]
    lone_file = [] if source.is_tree else [source.entries[0].path]
    try:
        found = select_tests(root, beside, paths or lone_file)
    except VerifyError as error:
        raise ProjectError(
            f"{error}, so --verify has nothing to run; nothing was written"
        ) from error
    ignored = tuple(f"{path}/" for path in source.ignored)
    selected = {
        file: [f"{file}::{name}" for name in names] if names else [file]
        for file, names in found.items()
        if not f"{file}/".startswith(ignored)
    }
    if not selected:
        raise ProjectError("each test file is ignored, so --verify has nothing to run")
    return selected


def _from_root(given: str, root: Path) -> str:
    """A test's path is relative to SRC or, as a shell completes it, to the current folder."""
    path, colons, name = given.partition("::")
    place = root / path if (root / path).exists() else Path(path)
    if place.is_relative_to(root) or not place.exists():
        return given
    return os.path.relpath(place.resolve(), root) + colons + name


def _also_as_migrated(source: Source, stage: Stage, attempt: Attempt) -> Attempt:
    """In place, a held-back test becomes its own migration, so the decision must know that too."""
    results = [outcome.result for outcome in attempt.outcomes.values()]
    held = set(tests_held_back(results, attempt.options.held_back))
    files = {name.partition("::")[0] for name in held}
    stage.put(attempt.outcomes)
    entries = [entry for entry in source.entries if entry.path in files]
    migrated = replace(source, root=stage.root / source.prefix, context=stage.root, entries=entries)
    options = Options(written_for=attempt.options.written_for)
    objections = {name: why for (name, _), why in attempt.causes.items()}
    causes = {
        (name, test.digest): objections.get(name, Objection.NO_EVIDENCE)
        for path, outcome in migrate_all(migrated, options).items()
        for test in outcome.result.tests
        if (name := f"{path}::{test.name}") in held
    }
    return replace(
        attempt,
        options=replace(attempt.options, held_back=attempt.options.held_back.union(causes)),
        causes={
            **{each: why for each, why in causes.items() if each not in attempt.options.held_back},
            **attempt.causes,
        },
    )
