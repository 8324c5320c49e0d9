"""Makes Python 3 of a Python 2 file, and then migrates that."""

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.skips import skipped_lines
from migrator.codemod.pipeline import migrate_source
from migrator.codemod.python_2 import division, names, sequences, strings, traps
from migrator.codemod.python_2.completion import Completion
from migrator.codemod.python_2.file import Python2File
from migrator.codemod.python_2.outline import RULE, ProjectOutline
from migrator.model.options import Options
from migrator.model.results import Change, FileResult, Finding, Status
from migrator.source.edits import Edit
from migrator.source.places import Versions
from migrator.source.render import render
from migrator.source.source import split_lines


class Converted(Struct, frozen=True):
    """`text` has each statement on its old line, and lacks what `completion` adds."""

    text: str
    findings: list[Finding]
    completion: Completion


def convert(module: Module, around: ProjectOutline, *, is_for_both: bool) -> Converted:
    original, skipped = Python2File(module, around, is_for_both=is_for_both), skipped_lines(module)
    source, edits, findings = module.source, [], []
    for part in (division, sequences, strings, names, traps):
        for step in part.steps(original):
            if isinstance(step, Finding):
                findings += [step] * (step.line not in skipped)
            elif source.line_of(step.span.start) not in skipped:
                edits.append(step)
    text = render(source, edits, lambda *_: "", []).text
    assert len(split_lines(text)) == len(split_lines(source.text)), "a line has moved"
    return Converted(text, findings, Completion(around, is_for_both=is_for_both))


def first_number_at_stake(module: Module, around: ProjectOutline) -> int | None:
    """The first line that would compute something else if the file were Python 2."""
    steps = division.steps(Python2File(module, around, is_for_both=False))
    lines = {module.source.line_of(s.span.start) if isinstance(s, Edit) else s.line for s in steps}
    return min(lines - skipped_lines(module), default=None)


def migrate_converted(
    text: str, converted: Converted, path: str, project: Project, options: Options, notebook: bool
) -> FileResult:
    """`text` is the original, and the result is told in its lines."""
    told = replace(options, written_for=options.written_for or "tf1")
    result = migrate_source(
        converted.text, path, project, told, notebook=notebook, first=[converted.completion]
    )
    result.before = text
    if result.status is Status.FAILED:
        result.after = text
        return result
    result.status = Status.UNCHANGED if result.after == text else Status.CHANGED
    result.left_alone = "" if result.status is Status.CHANGED else result.left_alone
    result.findings = sorted(
        {*result.findings, *converted.findings}, key=lambda f: (f.line, f.rule, f.message)
    )
    forth = Versions(result.after.encode(), converted.text.encode()).old_line
    pairs = zip(split_lines(text), split_lines(converted.text), strict=True)
    lines = [(line, forth(line)) for line, (old, new) in enumerate(pairs, 1) if old != new]
    changes = {*result.changes, *(Change(RULE, old, old, new, new) for old, new in lines)}
    result.changes = sorted(changes, key=lambda c: (c.line, c.new_line, c.rule, c.end_line))
    result.judged = replace(result.judged, is_stated=options.written_for is not None)
    return result
