"""Runs the rules over one source and applies what they propose."""

import warnings
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from migrator.analysis.names.module import Module
from migrator.analysis.names.old_uses import count_by_cause
from migrator.analysis.names.project import Project
from migrator.analysis.versions.evidence import Sign, evidence_of
from migrator.analysis.versions.survey import signs_of
from migrator.codemod.disputes import doubts, unsettled
from migrator.codemod.missing_names import RULE as MISSING_NAME
from migrator.codemod.missing_names import migrated_module, missing_in
from migrator.codemod.review import findings_of
from migrator.codemod.speller import Speller
from migrator.model.options import Options
from migrator.model.past import Past, Recollection
from migrator.model.results import Change, FileResult, Finding, Status
from migrator.planning.dialect import EVERY_LINE, Dialect, Reading, choose_reading
from migrator.planning.graph_functions import graph_functions
from migrator.rules import all_rules
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Edit
from migrator.source.layout import lay_out
from migrator.source.render import render
from migrator.source.source import SourceError, parse, room_to_recurse

_ADVICE = "the file is left as it was. Migrate it by hand, and please report this"


def migrate_source(
    text: str,
    path: str,
    project: Project,
    options: Options,
    *,
    notebook: bool = False,
    first: Sequence[Rule] = (),
) -> FileResult:
    """Migrates `text`. Whatever goes wrong, the result holds the whole file, old or new."""
    try:
        with room_to_recurse():
            return _migrate_as_read(project.parse(path, text), project, options, notebook, first)
    except SourceError as error:
        finding = Finding(error.line, "syntax", error.message)
    except Exception as error:
        cause = " ".join([repr(error), *getattr(error, "__notes__", [])])
        finding = Finding(1, "internal-error", f"migrator failed with {cause}; {_ADVICE}")
    return FileResult(path, Status.FAILED, text, text, findings=[finding])


def _migrate_as_read(
    module: Module, project: Project, options: Options, notebook: bool, first: Sequence[Rule]
) -> FileResult:
    def read_as(dialect: Dialect) -> File:
        return File(module, project, options, dialect, notebook, first)

    evidence = evidence_of(module)
    reading = choose_reading(module, evidence, project, options)
    file = read_as(reading.dialect)
    result = _migrate(file)
    if reading.rival and result.changes and file.modes.uses_tensorflow:
        other = _migrate(read_as(reading.rival))
        if other.after != result.after:
            partly = Reading(reading.rival, Past.MIGRATED, doubted=EVERY_LINE, doubt=reading.why)
            may_go_on = reading.may_have_run_on_2 and other.changes
            if not (doubted := doubts(result, other, partly) if may_go_on else []):
                return unsettled(result, other, reading.why)
            # What has left TensorFlow since is rewritten, whatever the answer will be.
            reading, file, result = partly, read_as(partly.dialect), other
            result.findings += doubted
    elif reading.doubted:
        result.findings += doubts(_migrate(read_as(Dialect.TF1)), result, reading)
    if reading.dialect is Dialect.TF2:
        if file.modes.uses_tensorflow and not file.modes.has_eager_edits:
            result.left_alone = reading.why
        if reading.past is Past.MIGRATED or Sign.LEFTOVER in evidence.clues:
            result.findings += findings_of(read_as(Dialect.MIXED), {"no-successor"})
    migrated = migrated_module(result, file)
    result.left = count_by_cause(migrated) if migrated else {}
    if options.applies(MISSING_NAME):
        result.findings += _missing_names(migrated, result, file)
    result.findings = sorted(set(result.findings), key=lambda f: (f.line, f.rule, f.message))
    signs = signs_of(evidence) if reading.past is Past.OLD else ()
    why = reading.why if reading.past is Past.LEFT_ALONE else ""
    result.judged = Recollection(
        reading.past, why, signs, is_stated=options.written_for is not None
    )
    return result


def _missing_names(migrated: Module | None, result: FileResult, file: File) -> list[Finding]:
    """A rule that is skipped takes with it the names that it would have seen to."""
    found = missing_in(migrated, result, file)
    if not (found and file.options.skip):
        return found
    options = replace(file.options, skip=frozenset())
    whole = File(file.module, file.project, options, file.read_as, file.notebook, file.first)
    fully = _migrate(whole)
    left = missing_in(migrated_module(fully, whole), fully, whole)
    return [finding for finding in found if finding in left]


def _migrate(file: File) -> FileResult:
    text = file.source.text
    result = FileResult(file.module.path, Status.UNCHANGED, text, text)
    skipped = file.modes.skipped_lines
    rewrites: list[tuple[Rule, Rewrite]] = []
    for rule, outcome in _outcomes(file):
        if isinstance(outcome, Finding):
            if outcome.line not in skipped:
                result.findings.append(outcome)
        elif not any(file.source.line_of(edit.span.start) in skipped for edit in outcome.edits):
            rewrites.append((rule, outcome))
    result.tests, result.shared = file.modes.tests, file.modes.shared
    if file.options.eager:
        result.fixture_uses = file.modes.fixture_plan.uses
        result.hoped_uses = file.modes.plan.hoped_uses or result.fixture_uses
    if file.options.lists_graph_functions and not file.notebook:
        result.graph_functions = graph_functions(file.modes)
    result.requirements = sorted({name for _, rewrite in rewrites for name in rewrite.requires})
    edits = [(rule.name, edit) for rule, rewrite in rewrites for edit in rewrite.edits]
    if edits:
        _apply(file, edits, result)
    return result


def _outcomes(file: File) -> Iterator[tuple[Rule, Rewrite | Finding]]:
    options = file.options
    for rule in (*file.first, *all_rules(eager=options.eager)):
        if not options.applies(rule.name):
            continue
        if rule.tensorflow and file.read_as is Dialect.TF2:
            continue
        try:
            yield from [(rule, outcome) for outcome in rule.apply(file)]
        except Exception as error:
            error.add_note(f"in rule {rule.name}")
            raise


def _apply(file: File, edits: list[tuple[str, Edit]], result: FileResult) -> None:
    source, strings = file.source, file.module.multiline_strings
    speller = Speller(file)
    rendering = render(source, [edit for _, edit in edits], speller, strings)
    # Only now is it known which imports and helpers the surviving edits need.
    if additions := speller.additions([edit for _, edit in edits], rendering.text):
        owners = {edit.span.start: rule for rule, edit in reversed(edits)}
        edits = [(owners[first_use], edit) for first_use, edit in additions] + edits
        rendering = render(source, [edit for _, edit in edits], speller, strings)
    if rendering.text == source.text:
        return
    rendering = lay_out(source, [edit for _, edit in edits], rendering)
    _check_compiles(rendering.text, source.text)
    result.status, result.after = Status.CHANGED, rendering.text
    result.helpers = speller.shared
    changes = set()
    for index, new_lines in rendering.lines.items():
        rule, (start, end) = edits[index][0], edits[index][1].span
        lines = source.line_of(start), source.line_of(max(start, end - 1))
        changes.add(Change(rule, *lines, *new_lines))
    result.changes = sorted(changes, key=lambda c: (c.line, c.new_line, c.rule, c.end_line))


def _check_compiles(after: str, before: str) -> None:
    """Raises unless `after` compiles, or at least parses where `before` did no more."""
    error = _compile_error(after)
    if error is None:
        return
    try:
        parse(after)
        if _compile_error(before) is not None:
            return
    except SourceError:
        pass
    raise ValueError(f"its output does not compile: {error}")


def _compile_error(text: str) -> Exception | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "output", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None
