"""Records commands, each of which sees the files of those before it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from migrator.recording.reading import TestRun
from migrator.recording.records import SCRIPT
from migrator.verify.baseline.command_runs import CommandRun, Limits, Runner
from migrator.verify.baseline.leading import lead, rounding_of
from migrator.verify.check.checker import Checker
from migrator.verify.judge.scripts.causes import REHASHED, RERUNS
from migrator.verify.model import Statement
from migrator.verify.run.commands import Command
from migrator.verify.run.handover import Handover
from migrator.verify.stored import questions
from migrator.verify.stored.archive import write_archive
from migrator.verify.stored.folder import command_archive, digests
from migrator.verify.stored.schema import FORMAT, RESTORED, TREE, WRITTEN, CommandIndex
from migrator.verify.stored.writer import RunWriter

# What runs when it is loaded, and logs, which name the machine and the time.
_CODE = re.compile(r"\.(py[cod]?|ipynb|sh|so|pkl|pickle|p|dill|joblib)$")
_LOG = re.compile(r"tfevents|\.log$")
_PICKLE_STARTS = tuple(bytes([0x80, protocol]) for protocol in (2, 3, 4, 5))
_ROOM = 16 << 20  # For the weights and gradients of the first updates.
_MOST_RESTORED_BYTES = 16 << 20


def record_commands(
    checker: Checker,
    chain: Sequence[Command],
    writer_for: Callable[[Statement], RunWriter],
    into: Path,
    workspace: Path,
) -> Iterator[TestRun]:
    """Yields the first run of each. They are recorded on the CPU alone."""
    handover, settings = Handover(workspace), checker.settings
    limits = Limits(settings.max_runs, settings.shell_lines)
    for position, command in enumerate(chain):
        command = command.kept_out_of([checker.old.copies.place])
        original = Runner(checker.old, command, limits, handover, workspace)
        job = replace(checker.job(command.file, "cpu", None), keep_all_values=True)
        first = original.first(job, collects=position + 1 < len(chain))
        writer, by_hash = writer_for(original.statement), original.may_order_by_hash(first)
        writer.add(questions.asked_on("cpu", 0, questions.FIRST), {SCRIPT: first.run})
        for upset in RERUNS if first.run.passed else ():
            if (upset != REHASHED or by_hash) and (again := original.again(job, upset)):
                writer.add(
                    questions.asked_on("cpu", 0, questions.of_upset(upset)), {SCRIPT: again.run}
                )
        leader = lead(original, job, _ROOM) if first.run.passed else None
        if leader:
            writer.add(
                questions.asked_on("cpu", 0, questions.LEAD), {SCRIPT: leader.run}, whole=True
            )
        written, left_out = _written(handover) if first.run.passed else ({}, [])
        inputs = first.inputs
        index = CommandIndex(
            FORMAT,
            digests(checker.old.copies.place, [command.file, *(inputs.paths if inputs else ())]),
            inputs.packages if inputs else {},
            writer.answers,
            writer.statements,
            after=[each.text for each in chain[:position]],
            max_runs=limits.max_runs,
            shell_lines=limits.shell_lines,
            may_order_by_hash=by_hash,
            left_out=left_out,
            failed_in_cell=first.cell,
            rounding=dict(rounding_of(original, job, leader, workspace)) if leader else {},
        )
        members = writer.members | written | _restored(first)
        write_archive(command_archive(into, command.text), index, members)
        if first.history and first.run.passed:
            handover.accept(first.history.last_checkpoint)
        yield first.run


def _written(handover: Handover) -> tuple[dict[str, bytes], list[str]]:
    """The members for the files that a command offers, and the names of those that may not be."""
    kept: dict[str, bytes] = {}
    left_out = []
    for path, content, origin in handover.offered_files():
        if _CODE.search(path) or (content.startswith(_PICKLE_STARTS) and content.endswith(b".")):
            left_out.append(path)
        elif not _LOG.search(path):
            is_text = b"\0" not in content
            kept[WRITTEN + path] = (
                content.replace(os.fsencode(origin), TREE.encode()) if is_text else content
            )
    return kept, left_out


def _restored(first: CommandRun) -> dict[str, bytes]:
    if not (first.history and first.history.restore):
        return {}
    prefix = Path(first.history.restore.kept)
    files = sorted(prefix.parent.glob(f"{prefix.name}.*"))
    if sum(file.stat().st_size for file in files) > _MOST_RESTORED_BYTES:
        return {}
    return {RESTORED + file.name: file.read_bytes() for file in files}
