"""Migrates a whole source in memory."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from migrator.model import Options
from migrator.project.cache import TreeCache
from migrator.project.dependencies.files import dependency_outcomes
from migrator.project.files import carried_over
from migrator.project.model import Kind, Outcome
from migrator.project.source import Input
from migrator.project.support import support_outcomes
from migrator.project.workers import migrate_entries

Progress = Callable[[int, int], None]  # Files done, files in all.


def migrate_all(
    source: Input,
    options: Options,
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> dict[str, Outcome]:
    """The outcome of every file and link by its path, in the order of the tree."""
    return with_the_rest(source, options, migrate_code(source, options, jobs, progress))


def migrate_code(
    source: Input,
    options: Options,
    jobs: int | None,
    progress: Progress,
    only: Container[str] | None = None,
) -> dict[str, Outcome]:
    """The outcomes of the modules and notebooks, or of `only` some of them."""
    entries = [entry for entry in source.entries if entry.kind in (Kind.PYTHON, Kind.NOTEBOOK)]
    wanted = [entry for entry in entries if only is None or entry.path in only]
    if source.is_tree:
        options = replace(options, tree=source.context.name)
    cache = TreeCache(source, entries, options) if source.is_tree and wanted else None
    done = cache.load({entry.path for entry in wanted}) if cache else {}
    if missing := [entry for entry in wanted if entry.path not in done]:
        for outcome in migrate_entries(source, missing, options, jobs):
            if cache:
                cache.take_footprint(outcome)
            done[outcome.result.path] = outcome
            progress(len(done), len(wanted))
        if cache:
            cache.store(done)
    return {entry.path: done[entry.path] for entry in wanted}


def with_the_rest(
    source: Input, options: Options, migrated: dict[str, Outcome]
) -> dict[str, Outcome]:
    """Adds what is copied, and the support modules and dependencies that the code needs."""
    everything = {
        entry.path: migrated.get(entry.path) or carried_over(source, entry)
        for entry in source.entries
        if entry.kind is not Kind.FOLDER or entry.problem
    }
    if not source.is_tree:
        return everything
    everything |= support_outcomes(source, everything)
    everything |= dependency_outcomes(source, everything, options)
    return dict(sorted(everything.items(), key=lambda item: item[0].split("/")))
