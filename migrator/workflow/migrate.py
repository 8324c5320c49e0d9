"""One migration, from opening the source to reporting on what was written."""

import dataclasses
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from migrator.errors import ProjectError
from migrator.model.decisions import Decisions
from migrator.model.options import Options
from migrator.model.results import Finding
from migrator.project.input.source import Input, open_source, piped_source
from migrator.project.memory.record_file import Rulings, load_record
from migrator.project.model import Migration, Outcome, tests_held_back
from migrator.project.output import in_place
from migrator.project.output.destination import Destination, choose_destination
from migrator.project.output.kept_edits import bound_for
from migrator.project.output.ledger import Ledger, States, states_of
from migrator.project.output.sync import Sync
from migrator.project.run.remembering import options_key, remembering
from migrator.project.run.whole_tree import migrate_all
from migrator.report.next_step import nothing_ran, towards_native
from migrator.report.progress import progress
from migrator.report.summary import print_summary
from migrator.report.text import print_error, printable
from migrator.settings import ProjectSettings, load_settings
from migrator.workflow.findings import add_findings, judge_hand_edits
from migrator.workflow.output import print_diffs, require_standard_output, write_reports
from migrator.workflow.request import Flags, Request
from migrator.workflow.shown_by_tests import ShownByTests

if TYPE_CHECKING:
    from migrator.verify.model import VerifyResult
    from migrator.workflow.verified import Verified


class Ending(Struct, frozen=True):
    failed_to_write: bool
    left_for_a_person: bool


def run_migration(request: Request) -> Ending:
    if request.takes_standard_output:
        require_standard_output()
    settings = load_settings(Path() if request.src == "-" else Path(request.src))
    source = _open(request, settings)
    destination = choose_destination(source, request.dst) if request.dst else None
    options = settle_options(request.flags, settings, source, destination)
    options = replace(
        options, lists_graph_functions=bool(request.reports.json or request.reports.html)
    )
    source = remembering(source, options, is_verified=request.verify)
    if destination:
        source = bound_for(source, destination, force=request.force)
    verification: VerifyResult | None = None
    found: list[tuple[str, Finding]] = []
    if request.verify:
        verified = _verified(request, settings, source, destination, options)
        options, outcomes, rulings = verified.options, verified.outcomes, verified.rulings
        verification, found = verified.verification, verified.findings
    else:
        rulings = _stored_rulings(source, destination)
        with progress("Migrating") as update:
            outcomes = migrate_all(source, options, request.jobs, update)
    if options.eager and options.decided.held_back:
        from migrator.workflow.try_conversions.left_in_graph import with_grounds

        outcomes = with_grounds(outcomes, rulings, source.readable)
    if request.reports.html:
        for outcome in outcomes.values():
            outcome.unpack_texts()
    stored = _stored_states(source, destination)
    tested = ShownByTests(source, outcomes)
    found = tested.still_open(stored, verification, ran_all=not request.original.test_paths) + found
    states = tested.noted_in(_states(source, outcomes, stored), found)
    migration = _deliver(request, source, destination, options, outcomes, rulings, states)
    add_findings(migration, found)
    migration.is_contradicted = verification is not None and not verification.ok
    _report(request, migration, verification)
    differs = request.check and (migration.pending or migration.foreign)
    return Ending(
        bool(migration.errors), bool(migration.findings or differs or migration.is_contradicted)
    )


def _verified(
    request: Request,
    settings: ProjectSettings,
    source: Input,
    destination: Destination | None,
    options: Options,
) -> "Verified":
    from migrator.report.verify_terminal import print_verify
    from migrator.verify.check.settings import checker_settings
    from migrator.verify.model import Interrupted
    from migrator.workflow.verified import VerifiedMigration

    project = checker_settings(settings, Path(request.src))
    chosen = dataclasses.replace(
        project,
        commands=request.original.commands or project.commands or _lone_script(request, source),
        max_runs=request.original.max_runs or project.max_runs,
        baseline_python=request.original.baseline_python,
        baseline_env=request.original.baseline_env,
        test_paths=request.original.test_paths,
        recording=request.original.recording,
        cwd=request.original.cwd or project.cwd,
        notes_statements=bool(request.reports.html),
    )
    try:
        return VerifiedMigration(source, destination, chosen, request.jobs).run(
            options,
            _stored_rulings(source, destination),
            force=request.force,
            update_messages=request.update_messages,
            native=request.native and options.applies("native"),
        )
    except Interrupted as interruption:
        interruption.result.notes.append("Nothing was written.")
        print_verify(interruption.result, request.summary_stream)
        nothing = Migration(source.root, destination.path if destination else None, [])
        write_reports(nothing, interruption.result, request.reports)
        raise


def _lone_script(request: Request, source: Input) -> tuple[str, ...]:
    """One file that is to be native is its own command, unless it has tests."""
    if not request.native or source.is_tree or request.original.test_paths:
        return ()
    (entry,) = source.entries
    has_tests = re.search(rb"\bdef test", source.read(entry))
    return () if has_tests else (shlex.quote(source.prefix + entry.path),)


def _open(request: Request, settings: ProjectSettings) -> Input:
    if request.src == "-":
        if sys.__stdin__ is None:
            raise ProjectError("standard input is closed")
        return piped_source(sys.stdin.buffer.read())
    return open_source(Path(request.src), settings, Path(request.dst) if request.dst else None)


def _stored_rulings(source: Input, destination: Destination | None) -> Rulings:
    stored = Rulings()
    if source.piped is None:
        # The source's own messages were for the tree that it was migrated from.
        stored = replace(load_record(in_place.record_path(source)).rulings, messages=frozenset())
    return stored.updated(load_record(destination.record_path).rulings) if destination else stored


def _stored_states(source: Input, destination: Destination | None) -> States:
    """What is remembered of the files that the run replaces."""
    own = {path: source.memory.state(source.prefix + path) for path in source.code_paths()}
    if destination:
        there = load_record(destination.record_path).code
        own = {path: there.get(destination.name or path, state) for path, state in own.items()}
    return {path: state for path, state in own.items() if state}


def _states(source: Input, outcomes: dict[str, Outcome], stored: States) -> States:
    """A file that stays in the destination is best known by what it was edited from."""
    states = states_of(source, outcomes)
    return states | {
        path: stored[path]
        for path in source.staying.keys() & stored.keys() & states.keys()
        if stored[path].digest != states[path].digest
    }


def settle_options(
    flags: Flags, settings: ProjectSettings, source: Input, destination: Destination | None
) -> Options:
    rulings = _stored_rulings(source, destination)
    only = _rule_names(flags.only or settings.only)
    skip = _rule_names(flags.skip) | (_rule_names(settings.skip) - _rule_names(flags.only))
    written_for = flags.written_for or settings.written_for
    eager = flags.eager or settings.eager
    inline = flags.inline_helpers or settings.inline_helpers
    return Options(
        eager,
        only,
        skip,
        written_for=written_for,
        python=flags.python or settings.python,
        inline_helpers=inline,
        decided=Decisions(frozenset(rulings.held_back), rulings.bold, rulings.messages),
    )


def _rule_names(given: tuple[str, ...]) -> frozenset[str]:
    if not given:
        return frozenset()
    from migrator.project.rule_names import RETIRED, find_rule

    names = (name.strip() for listed in given for name in listed.split(","))
    return frozenset(name if name in RETIRED else find_rule(name).name for name in names)


def _deliver(
    request: Request,
    source: Input,
    destination: Destination | None,
    options: Options,
    outcomes: dict[str, Outcome],
    rulings: Rulings,
    states: States,
) -> Migration:
    if destination is not None:
        sync = Sync(source, destination, write=request.writes, force=request.force)
        migration = sync.run(outcomes, rulings, states)
        if migration.edited:
            judge_hand_edits(migration, source, destination, outcomes, states, options)
    elif request.in_place and source.piped is None:
        ledger = Ledger(source, outcomes, states, options_key(options, is_verified=request.verify))
        migration = in_place.write_in_place(source, outcomes, rulings, ledger)
    else:
        migration = in_place.preview(source, outcomes)
    if options.eager:
        migration.held_back = tests_held_back(migration.files, options.decided.held_back)
    if request.diff:
        print_diffs(source, destination, outcomes, migration)
    elif request.prints_source:
        (entry,) = source.entries
        sys.stdout.buffer.write(outcomes[entry.path].output or source.read(entry))
        migration.written = True
    return migration


def _report(request: Request, migration: Migration, verification: "VerifyResult | None") -> None:
    try:
        _print_results(migration, verification, request)
    finally:  # A reader that stops early, such as `head`, must not cost the errors or the reports.
        for error in migration.errors:
            print_error(printable(error))
        write_reports(migration, verification, request.reports)


def _print_results(
    migration: Migration, verification: "VerifyResult | None", request: Request
) -> None:
    stream = request.summary_stream
    again = [*request.flags.as_arguments(), *["--check"] * (not request.writes)]
    closing = "" if verification else nothing_ran(migration, again, request.src)
    if request.flags.eager and not request.native:
        closing = "\n".join(filter(None, [towards_native(migration), closing]))
    print_summary(
        migration, stream, check=request.check, all_findings=request.all_findings, closing=closing
    )
    if verification is not None:
        from migrator.report.verify_terminal import print_verify

        print(file=stream)
        print_verify(verification, stream, all_findings=request.all_findings)
