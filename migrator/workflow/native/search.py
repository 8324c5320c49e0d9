"""Tries the rewrites of each unit in their order, and then plain names in what is left."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field

from migrator.analysis.names.project import Project
from migrator.model.ids import file_of
from migrator.model.results import Finding, Status
from migrator.model.support import is_support_module
from migrator.native.conversion import (
    Rewritten,
    Sources,
    as_native,
    unreached_obstacles,
    ways_for,
    with_plain_names,
)
from migrator.native.names.mocks import mocked_words
from migrator.native.program import Changes, Declined
from migrator.native.surveys import joined
from migrator.project.input.source import Input
from migrator.project.memory.code import code_of
from migrator.verify.model import TestResult, Verdict, VerifyResult
from migrator.workflow.native.outcomes import Overlay, as_they_ran
from migrator.workflow.native.programs import Surveyee, Unit, refuse_harm_to_others, units_of
from migrator.workflow.try_conversions.evidence import Outcomes
from migrator.workflow.try_conversions.trials import Trials

_NOT_NATIVE = "not rewritten as native code: "


@dataclass
class Native:
    outcomes: Outcomes
    verification: VerifyResult
    findings: list[tuple[str, Finding]] = field(default_factory=list)


class NativeSearch:
    """`migrate` gives all outcomes, with the given ones in the place of their files' own."""

    def __init__(
        self,
        source: Input,
        trials: Trials,
        migrate: Callable[[Outcomes], Outcomes],
        kept: Container[str],
        tests: VerifyResult,
    ) -> None:
        self._source, self._trials, self._migrate, self._tests = source, trials, migrate, tests
        start = self._start = migrate({})
        self._overlay = Overlay(source, start)
        self._own = {
            source.prefix + path
            for path in source.code_paths()
            if path not in kept and not is_support_module(path) and not path.endswith(".ipynb")
            if start[path].result.status is not Status.FAILED
        }
        files = trials.staged_code(start)
        self._texts = {path: code_of(path, data) for path, data in files.items()}
        self._project = Project(self._texts, self._texts.get)
        self._findings: list[tuple[str, Finding]] = []
        self._checked: dict[object, tuple[Outcomes, VerifyResult]] = {}

    def run(self) -> Native:
        programs = []
        for name, file, survey, failure in self._trials.surveys(self._start, self._tests):
            if survey:
                programs.append(Surveyee(name, file, survey, failure))
            else:
                message = f"{_NOT_NATIVE}its run could not be watched: {failure[-200:]}"
                self._find(file, 1, message, "declined")
        units = units_of(programs, self._project, self._own)
        ran = {path for each in programs for path in each.survey.notes}
        kept = self._rewrite(units, ran)
        chosen = list(kept.values())
        chosen += self._plain_names([unit for unit in units if unit not in kept], chosen)
        outcomes, verification = self._check(chosen)
        for remark in (each for rewritten in chosen for each in rewritten.changes.remarks):
            self._find(remark.path, remark.line, remark.message, "remark")
        paths = {self._entry(path) for each in kept.values() for path in each.texts}
        return Native(as_they_ran(outcomes, paths, verification), verification, self._findings)

    def _entry(self, path: str) -> str:
        return path.removeprefix(self._source.prefix)

    def _sources(self, paths: Iterable[str], programs: Iterable[Surveyee]) -> Sources:
        survey = joined([each.survey for each in programs])
        return Sources(self._texts, sorted(paths), survey, self._project.overall(mocked_words))

    def _find(self, path: str, line: int, message: str, kind: str) -> None:
        if self._entry(path) in self._start:
            self._findings.append(self._overlay.finding(self._entry(path), line, message, kind))

    def _outcomes(self, chosen: list[Rewritten]) -> Outcomes:
        return self._migrate(
            {
                self._entry(path): self._overlay.outcome(self._entry(path), text, each.changes)
                for each in chosen
                for path, text in each.texts.items()
            }
        )

    def _check(self, chosen: list[Rewritten]) -> tuple[Outcomes, VerifyResult]:
        key = frozenset(item for each in chosen for item in each.texts.items())
        if key not in self._checked:
            outcomes = self._outcomes(chosen)
            tests = self._trials.check(outcomes, ()) if key else self._tests
            tests.refused = self._tests.refused
            self._checked[key] = outcomes, self._trials.with_commands(outcomes, tests)
        return self._checked[key]

    def _rewrite(self, units: list[Unit], ran: Container[str]) -> dict[Unit, Rewritten]:
        waiting = {unit: self._alternatives(unit, ran) for unit in units}
        kept: dict[Unit, Rewritten] = {}
        objections: dict[Unit, TestResult] = {}
        while trying := {
            u: r for u, each in waiting.items() if u not in kept and (r := next(each, None))
        }:
            verification = self._check([*kept.values(), *trying.values()])[1]
            for unit, rewritten in trying.items():
                objection = self._objection(unit, verification) or self._late_objection(
                    unit, rewritten
                )
                if objection is None:
                    kept[unit] = rewritten
                elif unit not in objections:
                    objections[unit] = objection
                if objection and objection.old_outcome != "passed":
                    del waiting[unit]
        for unit in objections.keys() - kept.keys():
            if not self._is_only_tests(unit):
                self._tell(unit, objections[unit])
        return kept

    def _is_only_tests(self, unit: Unit) -> bool:
        """Each test that stays in graph mode is reported already, with its cause."""
        return {*map(self._entry, unit.paths)} <= {file_of(t.id) for t in self._tests.tests}

    def _alternatives(self, unit: Unit, ran: Container[str]) -> Iterator[Rewritten]:
        sources, seen = self._sources(unit.paths, unit.programs), []
        obstacle: Declined | None = None
        for way in ways_for(sources):
            if obstacle and not way.connects:  # Other base classes would not get past it.
                continue
            try:
                rewritten = as_native(sources, way)
                refuse_harm_to_others(unit, rewritten, self._project, self._texts, ran)
            except Declined as declined:
                obstacle = declined
            except Exception as error:  # It costs this unit one rewrite, and nothing else.
                failure = Declined(unit.programs[0].file, 1, f"migrator failed with {error!r}")
                obstacle = obstacle or failure
            else:
                if rewritten.texts not in seen:
                    seen.append(rewritten.texts)
                    yield rewritten
        if obstacle and not seen and not self._is_only_tests(unit):
            self._tell_obstacles(unit, sources, obstacle)

    def _tell_obstacles(self, unit: Unit, sources: Sources, first: Declined) -> None:
        failure = next(
            (f" (the run ended early: {p.failure})" for p in unit.programs if p.failure), ""
        )
        self._find(first.path, first.line, _NOT_NATIVE + first.message + failure[:200], "declined")
        for each in () if failure else unreached_obstacles(sources):
            if (each.path, each.message) != (first.path, first.message):
                self._find(each.path, each.line, _NOT_NATIVE + each.message, "declined")

    def _objection(self, unit: Unit, verification: VerifyResult) -> TestResult | None:
        """Each command must be equivalent, and each test as good as it was."""
        names = {each.name for each in unit.programs}
        own = [t for t in verification.tests if (t.id if t.script else file_of(t.id)) in names]
        unproved = (
            test
            for test in own
            if test.script and test.verdict is not Verdict.EQUIVALENT and test.device == "cpu"
        )
        return next(unproved, None) or next(iter(_worse(self._tests.tests, own)), None)

    def _late_objection(self, unit: Unit, rewritten: Rewritten) -> TestResult | None:
        """For what `--max-runs` kept the check from reaching."""
        if rewritten.shortened is None:
            return None
        old, new = (self._outcomes([Rewritten(texts, Changes())]) for texts in rewritten.shortened)
        found = self._trials.check_to_the_end(old, new, [each.name for each in unit.programs])
        return next((test for test in found if test.verdict is not Verdict.EQUIVALENT), None)

    def _tell(self, unit: Unit, objection: TestResult) -> None:
        seen = objection.divergence.old if objection.divergence else None
        path, line = self._entry(unit.programs[0].file), 1
        if seen and seen.path in self._start:
            path, line = seen.path, seen.line
        message = (
            f"{_NOT_NATIVE}as such, {objection.id} was {objection.verdict}: {objection.reason}"
        )
        self._findings.append(
            (path, Finding(line, "native", message, cause="native:not-equivalent"))
        )

    def _plain_names(self, units: list[Unit], chosen: list[Rewritten]) -> list[Rewritten]:
        """In code that stays a graph builder. A name that makes a run worse stays everywhere."""
        before = self._check(chosen)[1].tests if units else []
        unproved = {
            test.id for test in before if test.script and test.verdict is not Verdict.EQUIVALENT
        }
        programs = [each for unit in units for each in unit.programs if each.name not in unproved]
        if not programs:
            return []
        taken = {path for each in chosen for path in each.texts}
        paths = {path for each in programs for path in each.survey.notes} & self._own - taken
        sources = self._sources(paths, programs)
        everything = with_plain_names(sources)
        if not (worse := self._harmed(before, [*chosen, everything])):
            return [everything]

        def harmful(names: list[str]) -> list[str]:
            only = with_plain_names(sources, everything.replaced.difference(names))
            if not _worse(before, self._trials.again(self._outcomes([*chosen, only]), worse)):
                return []
            half = len(names) // 2
            return harmful(names[:half]) + harmful(names[half:]) if half else names

        spared = harmful(sorted(everything.replaced))
        rest = with_plain_names(sources, spared)
        if still := self._harmed(before, [*chosen, rest]):
            self._tell_kept("all old names", still[0], programs)
            return []
        if spared:
            self._tell_kept(", ".join(f"`{name}`" for name in spared), worse[0], programs)
        return [rest]

    def _tell_kept(self, names: str, test: TestResult, programs: list[Surveyee]) -> None:
        file = next((each.file for each in programs if each.name == test.id), file_of(test.id))
        message = f"kept {names}: with plain names, {test.id} was {test.verdict}: {test.reason}"
        self._find(file, 1, message, "not-equivalent")

    def _harmed(self, before: list[TestResult], chosen: list[Rewritten]) -> list[TestResult]:
        """In two runs of its file, since a test that varies may be worse once by luck."""
        outcomes, verification = self._check(chosen)
        worse = _worse(before, verification.tests)
        files = tuple(sorted({file_of(test.id) for test in worse if not test.script}))
        again = _worse(before, self._trials.check(outcomes, files).tests) if files else []
        ids = {test.id for test in again}
        return [test for test in worse if test.script or test.id in ids]


def _worse(before: list[TestResult], after: list[TestResult]) -> list[TestResult]:
    """A file that no longer loads has a result of its own, which was not there before."""
    was = {(test.id, test.device): test for test in before}
    return [
        test
        for test in after
        if test.needs_attention and not test.varies_by_itself
        if (old := was.get((test.id, test.device))) is None
        or not old.needs_attention
        or old.new_outcome == "passed" != test.new_outcome
    ]
