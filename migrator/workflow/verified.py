"""`--verify`: checks a migration in a temporary folder before any of it is written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from migrator.model.ids import (
    file_of,
    join_id,
)
from migrator.model.options import Options
from migrator.model.results import Finding
from migrator.project.input.source import Input, read_module
from migrator.project.memory.recall import Memory
from migrator.project.memory.record_file import Objection, Rulings
from migrator.project.model import Kind, pack, tests_held_back
from migrator.project.output.destination import Destination
from migrator.project.output.kept_edits import kept_files
from migrator.project.output.staging import Stage, staged
from migrator.project.run.one_file import FileMigrator
from migrator.project.run.whole_tree import migrate_all
from migrator.verify.model import Settings, VerifyResult
from migrator.workflow.baseline_choice import with_baseline
from migrator.workflow.failures import failure_findings
from migrator.workflow.python_2_baseline import python_2_baseline
from migrator.workflow.reworded_errors.proposals import Proposal, propose, with_updated_messages
from migrator.workflow.try_conversions.evidence import Outcomes
from migrator.workflow.try_conversions.left_in_graph import grounds_of
from migrator.workflow.try_conversions.module_mentions import Naming
from migrator.workflow.try_conversions.rounds import Rounds
from migrator.workflow.try_conversions.search import Attempt, Ladder
from migrator.workflow.try_conversions.trials import Trials

if TYPE_CHECKING:
    from migrator.workflow.native.search import Native

_ITS_OWN_BASELINE = "The source was migrated already, so it is its own baseline, on TensorFlow 2."


class Verified(Struct, frozen=True):
    options: Options
    outcomes: Outcomes
    verification: VerifyResult
    rulings: Rulings
    findings: list[tuple[str, Finding]]  # What only running the tests showed, with its file.


class VerifiedMigration:
    def __init__(
        self, source: Input, destination: Destination | None, settings: Settings, jobs: int | None
    ) -> None:
        self._source, self._destination, self._settings = source, destination, settings
        self._rounds = Rounds(source, jobs)
        self._migrator = FileMigrator(source, Options())
        self._kept: Mapping[str, Path] = {}

    def run(
        self, options: Options, stored: Rulings, *, force: bool, update_messages: bool, native: bool
    ) -> Verified:
        """`options` are those of `stored`, the rulings of earlier runs."""
        source, destination = self._source, self._destination
        settings = with_baseline(source, options, self._settings)
        if destination:
            self._kept = kept_files(
                source, destination, lambda: self._rounds.migrate(options), force=force
            )
        with (
            staged(source, self._kept) as stage,
            python_2_baseline(source, options, is_run=not settings.recording) as baseline,
            Trials(source, destination, stage, settings, baseline) as trials,
        ):
            # Git ignores most training data, and no command could be checked without it.
            if destination is None or not source.is_tree or settings.commands:
                stage.link_surroundings()
            migrate = self._sparing_kept_files(options)
            ladder = Ladder(migrate, trials.check, self._read, source.context / source.prefix)
            start = self._trying_again(options, stored, trials.selected)
            attempt = ladder.climb(start)
            if update_messages:
                attempt = with_updated_messages(
                    attempt, lambda new: ladder.climb(start.deciding(messages=new)), self._proposals
                )
            rewritten = self._native(attempt, options, trials) if native else None
            verification = (
                rewritten.verification
                if rewritten
                else trials.with_commands(attempt.outcomes, attempt.verification)
            )
            attempt = replace(attempt, verification=verification)
            if destination is None and attempt.options.decided.held_back:
                attempt = _also_as_migrated(source, stage, attempt)
        verification.notes += [_ITS_OWN_BASELINE] * settings.old_is_migrated
        return self._result(attempt, options, stored, rewritten)

    def _native(self, attempt: Attempt, before: Options, trials: Trials) -> "Native":
        from migrator.workflow.native.search import NativeSearch

        migrate = partial(self._rounds.migrate, self._with_kept(attempt.options, before))
        return NativeSearch(self._source, trials, migrate, self._kept, attempt.verification).run()

    def _trying_again(self, options: Options, stored: Rulings, selected: Iterable[str]) -> Options:
        """Lets go of what is untried, in the files that the selected ones can load."""
        paths = {entry.path for entry in self._source.entries if entry.kind is Kind.PYTHON}
        untested = frozenset(paths - Naming(paths, self._read).loaded_by(selected))
        untried = {
            each
            for each, why in stored.held_back.items()
            if why == Objection.UNTRIED and file_of(each[0]) not in untested
        }
        return options.deciding(held_back=options.decided.held_back - untried, untested=untested)

    def _read(self, path: str) -> bytes | None:
        return self._migrator.as_python_3(path)

    def _sparing_kept_files(self, stored: Options) -> Callable[[Options], Outcomes]:
        """What a person has edited keeps its rungs, or its migration would change under them."""
        fixed = {
            path: replace(outcome, result=replace(outcome.result, tests=[], shared=[]))
            for path, outcome in (self._rounds.migrate(stored) if self._kept else {}).items()
            if path in self._kept and outcome.result.tests
        }
        return lambda options: self._rounds.migrate(options, fixed)

    def _as_tested(self, outcomes: Outcomes) -> Outcomes:
        return outcomes | {
            path: replace(outcomes[path], packed_output=pack(read_module(file)))
            for path, file in self._kept.items()
            if path in outcomes
        }

    def _proposals(self, attempt: Attempt) -> list[Proposal]:
        found = propose(attempt.verification.tests, self._as_tested(attempt.outcomes), self._read)
        return [replace(each, change=None) if each.path in self._kept else each for each in found]

    def _with_kept(self, options: Options, before: Options) -> Options:
        def of_kept(decisions: frozenset[tuple[str, str]]) -> frozenset[tuple[str, str]]:
            return frozenset(each for each in decisions if file_of(each[0]) in self._kept)

        return options.deciding(
            held_back=options.decided.held_back | of_kept(before.decided.held_back),
            bold=options.decided.bold | of_kept(before.decided.bold),
        )

    def _result(
        self, attempt: Attempt, before: Options, stored: Rulings, native: "Native | None"
    ) -> Verified:
        options = self._with_kept(attempt.options, before)
        outcomes = self._rounds.migrate(options) if self._kept else attempt.outcomes
        objections = {**stored.held_back, **attempt.causes}
        rulings = Rulings(
            {each: objections[each] for each in options.decided.held_back},
            options.decided.bold,
            options.decided.messages if self._destination else frozenset(),
            tried=outcomes if options.eager else (),
            grounds={**stored.grounds, **grounds_of(attempt.refusals, outcomes, self._read)},
        )
        outcomes = native.outcomes if native else outcomes
        findings = list(self._findings(replace(attempt, outcomes=outcomes)))
        findings += native.findings if native else []
        return Verified(options, outcomes, attempt.verification, rulings, findings)

    def _findings(self, attempt: Attempt) -> Iterator[tuple[str, Finding]]:
        proposals = self._proposals(attempt)
        yield from ((each.path, each.finding()) for each in proposals)
        explained = {test for each in proposals for test in each.tests}
        others = [test for test in attempt.verification.tests if test.id not in explained]
        root = self._source.context / self._source.prefix
        yield from failure_findings(others, self._as_tested(attempt.outcomes), root, self._read)


def _also_as_migrated(source: Input, stage: Stage, attempt: Attempt) -> Attempt:
    """In place, a held-back test becomes its own migration, so the decision must know that too."""
    results = [outcome.result for outcome in attempt.outcomes.values()]
    held = set(tests_held_back(results, attempt.options.decided.held_back))
    files = {file_of(name) for name in held}
    stage.put(attempt.outcomes)
    entries = [entry for entry in source.entries if entry.path in files]
    root = stage.root / source.prefix
    migrated = replace(source, root=root, context=stage.root, entries=entries, memory=Memory())
    options = Options(written_for=attempt.options.written_for, python="3")
    objections = {name: why for (name, _), why in attempt.causes.items()}
    refusals = {name: why for (name, _), why in attempt.refusals.items()}
    causes = {
        (name, test.digest): objections.get(name, Objection.NO_EVIDENCE)
        for path, outcome in migrate_all(migrated, options).items()
        for test in outcome.result.tests
        if (name := join_id(path, test.name)) in held
    }
    return replace(
        attempt,
        options=attempt.options.deciding(held_back=attempt.options.decided.held_back.union(causes)),
        causes={
            **{
                each: why
                for each, why in causes.items()
                if each not in attempt.options.decided.held_back
            },
            **attempt.causes,
        },
        refusals={
            **{each: refusals[each[0]] for each in causes if each[0] in refusals},
            **attempt.refusals,
        },
    )
