"""Tells whether the original still does what a recording says, on this machine."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from migrator.model.ids import join_id
from migrator.recording.reading import TestRun
from migrator.verify.baseline.command_runs import Runner
from migrator.verify.baseline.commands import RecordedCommand
from migrator.verify.baseline.live import LiveBaseline
from migrator.verify.baseline.recorded import RecordedBaseline
from migrator.verify.check.checker import Checker, usable_cores
from migrator.verify.check.unrecorded import LACKS_IT, has_changed
from migrator.verify.compare.align import Alignment
from migrator.verify.compare.scripts.comparison import Comparison
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.judge.scripts.causes import Causes
from migrator.verify.model import Reason, Settings
from migrator.verify.run.commands import parse_command
from migrator.verify.run.handover import Handover
from migrator.verify.run.tree_files import NoTests, workspace
from migrator.verify.stored.folder import StoredRecording


def drift(old: Path, folder: Path, settings: Settings) -> list[str]:
    """A line for each difference. Rounding is none, as another processor may round otherwise."""
    stored = StoredRecording(folder, old)
    checker = Checker(old.resolve(), folder.resolve(), settings)
    pool = ThreadPoolExecutor(settings.workers or usable_cores())
    try:
        checker.look_in(settings.test_paths)
        try:
            tests = checker.finder.tests(["cpu"])
        except NoTests:
            tests = {}
        texts = () if settings.test_paths else settings.commands or stored.manifest.commands
        found = [pool.submit(list, _of_commands(checker, stored, list(texts)))]
        found += [pool.submit(list, _of_file(checker, stored, *each)) for each in tests.items()]
        return [line for future in found for line in future.result()]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        checker.close()


def _of_file(
    checker: Checker, stored: StoredRecording, file: str, only: list[str] | None
) -> Iterator[str]:
    with workspace() as folder:
        job = checker.job(file, "cpu", only)
        recorded = RecordedBaseline(stored, job, folder)
        if recorded.changed or file not in stored.manifest.files:
            yield f"{file}: {has_changed(recorded.changed) if recorded.changed else LACKS_IT}"
            return
        before, now = recorded.first, LiveBaseline(checker.old, job, folder).first
        for name in dict.fromkeys([*before.tests, *now.tests]):
            was = before.tests.get(name)
            if problem := _difference(recorded, name, was, now.run_of(name)) if was else LACKS_IT:
                yield f"{join_id(file, name)}: {problem}"


def _difference(recorded: RecordedBaseline, name: str, was: TestRun, now: TestRun) -> str:
    if was.outcome != now.outcome:
        return f"it was recorded as {was.outcome}, and has now {now.outcome}"
    if not was.passed:
        return ""
    alignment = Alignment(was, now, DEFAULT_TOLERANCES)
    for again in (run for _ in range(2) for run in recorded.passing([name]).values()):
        unsteady = alignment.unsteady | Alignment(was, again, DEFAULT_TOLERANCES).disagreements()
        alignment = Alignment(was, now, DEFAULT_TOLERANCES, unsteady) if unsteady else alignment
    return next((each.fault.reason for each in alignment.mismatches if not each.fault.is_doubt), "")


def _of_commands(checker: Checker, stored: StoredRecording, texts: list[str]) -> Iterator[str]:
    with workspace() as folder:
        handover = Handover(folder)
        for text in texts:
            if text not in stored.manifest.commands:
                yield f"{text}: {LACKS_IT}"
                continue
            recorded = RecordedCommand(stored, text, "cpu", handover, folder)
            command = parse_command(text, checker.old.root, stored.manifest.cwd)
            live = Runner(checker.old, command, recorded.limits, handover, folder)
            if problem := _command_difference(checker, recorded, live, handover):
                yield f"{text}: {problem}"


def _command_difference(
    checker: Checker, recorded: RecordedCommand, live: Runner, handover: Handover
) -> str:
    job = checker.job(live.command.file, "cpu", None)
    now, was = live.first(job), recorded.first(job, collects=True)
    handover.accept(was.history.last_checkpoint if was.history else "")
    if recorded.changed:
        return has_changed(recorded.changed)
    if was.run.outcome != now.run.outcome:
        return f"it was recorded as {was.run.outcome}, and has now {now.run.outcome}"
    if not (was.history and now.history and was.run.passed):
        return ""
    comparison = Comparison(was.history, now.history, DEFAULT_TOLERANCES)
    found = Causes(comparison, lambda upset, limit: recorded.again(job, upset, limit), []).find()
    is_changed = found and found.cause is Reason.CHANGE
    return f"{found.split.old.name or 'a value'} differs" if found and is_changed else ""
