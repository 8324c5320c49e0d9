"""Migrates a whole source in memory."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.results import FileResult, Status
from migrator.model.states import FileState
from migrator.model.support import is_support_module
from migrator.project.dependencies.files import dependency_outcomes
from migrator.project.input.source import Input
from migrator.project.memory.code import code_digest, code_of
from migrator.project.model import Entry, Kind, Outcome, pack
from migrator.project.run.one_file import failed
from migrator.project.run.outcome_cache import TreeCache
from migrator.project.run.outside_links import link_findings
from migrator.project.run.shared_fixtures import with_shared_fixtures
from migrator.project.run.workers import migrate_entries
from migrator.storage.writing import digest

Progress = Callable[[int, int], None]  # Files done, files in all.


def migrate_all(
    source: Input,
    options: Options,
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> dict[str, Outcome]:
    """The outcome of every file and link by its path, in the order of the tree."""
    code = with_shared_fixtures(
        source, options, lambda told, only: migrate_code(source, told, jobs, progress, only)
    )
    return with_the_rest(source, options, code)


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
    is_cached = source.is_tree and wanted and not source.memory.is_unfinished
    cache = TreeCache(source, entries, wanted, options) if is_cached else None
    done = (cache and cache.load()) or {}
    if wanted and not done:
        for outcome in migrate_entries(source, wanted, options, jobs):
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
        entry.path: migrated.get(entry.path) or _carried_over(source, entry, options)
        for entry in source.entries
        if entry.kind is not Kind.FOLDER or entry.problem
    }
    if not source.is_tree:
        return everything
    from migrator.project.support.modules import support_outcomes

    everything |= support_outcomes(source, everything)
    for path, outcome in dependency_outcomes(source, everything, options).items():
        everything[path] = replace(outcome, state=_with_output(everything[path].state, outcome))
    if source.memory.is_unfinished:
        everything |= {
            path: _done_anew(source, outcome)
            for path, outcome in everything.items()
            if source.memory.redoes(path) and not is_support_module(path)
        }
    return dict(sorted(everything.items(), key=lambda item: item[0].split("/")))


def _carried_over(source: Input, entry: Entry, options: Options) -> Outcome:
    """The outcome of an entry that is not migrated."""
    if entry.problem:
        return failed(entry.path, "unreadable", f"cannot be listed: {entry.problem}")
    is_link = entry.kind is Kind.LINK and not entry.is_excluded
    findings = link_findings(source, entry, options) if is_link else []
    return Outcome(FileResult(entry.path, Status.COPIED, findings=findings))


def _with_output(state: FileState | None, outcome: Outcome) -> FileState | None:
    """A `setup.py` is code and a dependency file at once."""
    if state is None or not state.digest or outcome.output is None:
        return state
    return replace(state, digest=code_digest(code_of(outcome.result.path, outcome.output)))


def _done_anew(source: Input, outcome: Outcome) -> Outcome:
    """The outcome was made from what the file held before, and replaces what it holds now."""
    path = outcome.result.path
    held, output = (source.root / path).read_bytes(), outcome.output or source.original(path)
    if outcome.output is None and output == held:
        return outcome
    return replace(
        outcome, packed_output=pack(output), read_digest=digest(held), is_written=output == held
    )
