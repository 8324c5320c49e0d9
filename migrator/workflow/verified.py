"""`--verify`: checks a migration in a temporary folder before any of it is written."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from migrator.model import Options
from migrator.project.destination import Destination
from migrator.project.errors import ProjectError
from migrator.project.model import Decisions, tests_held_back
from migrator.project.outcomes import migrate_all
from migrator.project.settings import Settings
from migrator.project.source import Source, read_module
from migrator.project.stage import Stage, staged
from migrator.verify.configured import checker_settings
from migrator.verify.discovery import select_tests
from migrator.verify.model import VerifyError, VerifyResult
from migrator.workflow.step_back import Attempt, Outcomes, StepBack
from migrator.workflow.verify import run_with_progress


def migrate_verified(
    source: Source,
    destination: Destination | None,
    options: Options,
    migrate: Callable[[Options], Outcomes],
    settings: Settings,
    baseline_python: Path | None,
) -> Attempt:
    chosen = replace(checker_settings(settings), baseline_python=baseline_python)
    test_files = _test_files(source, destination)
    with staged(source) as stage:
        if destination is None or not source.is_tree:
            stage.link_surroundings()

        def check(outcomes: Outcomes, files: tuple[str, ...]) -> VerifyResult:
            stage.put(outcomes)
            paths = tuple(source.prefix + file for file in files or test_files)
            result = run_with_progress(
                source.context, stage.root, replace(chosen, test_paths=paths)
            )
            tests = [replace(test, id=test.id.removeprefix(source.prefix)) for test in result.tests]
            new = destination.path if destination else source.root
            return replace(result, old=source.root, new=new, tests=tests)

        attempt = StepBack(migrate, check, lambda path: read_module(source.root / path)).run(
            options
        )
        if destination is None and attempt.options.held_back:
            held_back = attempt.options.held_back | _as_migrated(source, stage, attempt)
            attempt = replace(attempt, options=replace(attempt.options, held_back=held_back))
    return attempt


def _test_files(source: Source, destination: Destination | None) -> list[str]:
    if not source.is_tree:
        return [source.entries[0].path]
    beside = destination.folder.resolve() if destination else source.context
    try:
        found = select_tests(source.context, beside, ())
    except VerifyError as error:
        raise ProjectError(
            f"{error}, so --verify has nothing to run; nothing was written"
        ) from error
    ignored = tuple(f"{path}/" for path in source.ignored)
    return [file for file in found if not f"{file}/".startswith(ignored)]


def _as_migrated(source: Source, stage: Stage, attempt: Attempt) -> Decisions:
    """In place, a held-back test becomes its own migration, so the decision must know that too."""
    results = [outcome.result for outcome in attempt.outcomes.values()]
    held = set(tests_held_back(results, attempt.options.held_back))
    files = {name.partition("::")[0] for name in held}
    stage.put(attempt.outcomes)
    entries = [entry for entry in source.entries if entry.path in files]
    migrated = replace(source, root=stage.root / source.prefix, context=stage.root, entries=entries)
    options = Options(written_for=attempt.options.written_for)
    return frozenset(
        (name, test.digest)
        for path, outcome in migrate_all(migrated, options).items()
        for test in outcome.result.tests
        if (name := f"{path}::{test.name}") in held
    )
