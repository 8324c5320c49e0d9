"""Migrates a notebook as one module, so that its cells share their names."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.codemod.python_2.choice import FirstStage
from migrator.model.options import Options
from migrator.model.results import Change, FileResult, Finding, Status, TestMode
from migrator.project.input.size_limit import TOO_MUCH_CODE, has_too_much_code
from migrator.project.rule_names import VERSION_MAGIC
from migrator.source.notebook import kernel
from migrator.source.notebook.document import Cell, NotebookError, python_cells, with_sources
from migrator.source.notebook.magics import MaskedCell, is_python, mask, split_lines, unmask
from migrator.source.notebook.view import code_view

_MARKER = re.compile(r"\s*# _migrator_cell_(\d+)\s*")
_USES_TENSORFLOW = re.compile(r"\btf\.\w|\btensorflow\b")
_UNSEEN_CODE = re.compile(
    r"\bimport tensorflow\b|\bfrom tensorflow\b|\{[^{}\n]{0,80}\btf\.\w"
    r"|\A(?!\s*%%(?:html|HTML|markdown|latex|svg|js|javascript)\b)(?s:.*?)\btf\.[\w.]+\("
)
_INSTALLS_VERSION_1 = re.compile(
    r"\binstall\b.{0,200}\btensorflow(?:[-_][gc]pu)? *(?:[=~<]?= *1\.|< *2\b(?!\.[1-9]))"
)

_Place = tuple[int, int]  # A cell, and a line in it.


def migrate_notebook(
    text: str, path: str, project: Project, options: Options, first_stage: FirstStage
) -> tuple[FileResult, str]:
    """The result, whose texts hold only the code, and the notebook's new JSON."""
    is_old = kernel.is_python_2(text, options.python)
    stage = first_stage.for_notebook(path, options) if is_old else None
    try:
        cells = python_cells(text)
        if has_too_much_code("\n".join(cell.source for cell in cells)):
            return FileResult(
                path, Status.FAILED, findings=[Finding(1, "size", TOO_MUCH_CODE)]
            ), text
        result, sources = _migrate_cells(cells, path, project, options, stage)
    except NotebookError as error:
        finding = Finding(error.line, "notebook", str(error), cause="notebook:refused")
        return FileResult(path, Status.FAILED, findings=[finding]), text
    result.before = code_view((cell.number, cell.source) for cell in cells)
    result.after = code_view((cell.number, sources.get(cell, cell.source)) for cell in cells)
    if result.status is not Status.FAILED:
        result.status = Status.UNCHANGED if result.after == result.before else Status.CHANGED
    result.findings.sort(key=lambda finding: (finding.cell or 0, finding.line))
    text = with_sources(text, sources)
    return result, kernel.with_python_3(text) if stage else text


def _migrate_cells(
    cells: list[Cell], path: str, project: Project, options: Options, stage: FirstStage | None
) -> tuple[FileResult, dict[Cell, str]]:
    masked: dict[Cell, MaskedCell] = {}
    findings: list[Finding] = []
    uses_tensorflow = any(_USES_TENSORFLOW.search(cell.source) for cell in cells)
    for cell in cells:
        code = mask(cell.source + _added_line_end(cell))
        findings += _beyond_python(cell, code)
        if code and (is_python(code.text) or (stage and stage.can_read(code.text))):
            masked[cell] = code
        elif code and uses_tensorflow:
            for finding in migrate_source(
                code.text, path, project, options, notebook=True
            ).findings:
                line = code.lines[min(finding.line, len(code.lines)) - 1][0]
                findings.append(replace(finding, line=line, cell=cell.number))
    if not masked:
        return FileResult(path, Status.UNCHANGED, findings=findings), {}

    joined = "".join(f"# _migrator_cell_{c.number}\n{code.text}" for c, code in masked.items())
    old_places = [
        (cell.number, line) for cell, code in masked.items() for line, _ in [(1, ""), *code.lines]
    ]
    migrate = stage.migrate if stage else migrate_source
    result = migrate(joined, path, project, options, notebook=True)
    for finding in result.findings:
        number, line = _place(old_places, finding.line)
        findings.append(replace(finding, line=line, cell=number))
    result.findings = findings
    if result.status is Status.FAILED:
        return result, {}

    drop_version = options.applies(VERSION_MAGIC.name)
    migrated = result.after if result.status is Status.CHANGED else joined
    sources, new_places = _split(migrated, masked, drop_version)
    result.changes = [_in_cell(change, old_places, new_places) for change in result.changes]
    result.changes += [
        Change(VERSION_MAGIC.name, magic.line, magic.line, magic.line, magic.line, cell.number)
        for cell, code in masked.items()
        for magic in code.magics
        if drop_version and magic.chooses_version_1
    ]
    result.tests = [_test_in_cell(test, path, old_places) for test in result.tests]
    return result, sources


def _added_line_end(cell: Cell) -> str:
    if cell.source.endswith(("\n", "\r")):
        return ""
    return "\r\n" if "\r\n" in cell.source else "\n"


def _beyond_python(cell: Cell, code: MaskedCell | None) -> Iterator[Finding]:
    """What is left for a person in shell lines and in cells that are not Python."""
    texts = [(1, cell.source)] if code is None else [(m.line, m.text) for m in code.magics]
    for first_line, text in texts:
        for kind, pattern, message in (
            (
                "install",
                _INSTALLS_VERSION_1,
                "installs TensorFlow 1; remove the line or ask for version 2",
            ),
            (
                "magic",
                _UNSEEN_CODE,
                "TensorFlow code inside a magic is not migrated; check it by hand",
            ),
        ):
            if match := pattern.search(text):
                line = first_line + text.count("\n", 0, match.end())
                yield Finding(line, "notebook", message, cell.number, f"notebook:{kind}")


def _split(
    migrated: str, masked: dict[Cell, MaskedCell], drop_version: bool
) -> tuple[dict[Cell, str], list[_Place]]:
    """The new source of each cell, and the place of each line of `migrated`."""
    bodies: list[list[str]] = [[]]
    markers = []
    for line in split_lines(migrated):
        if marker := _MARKER.fullmatch(line):
            markers.append(int(marker[1]))
            bodies.append([])
        else:
            bodies[-1].append(line)
    if markers != [cell.number for cell in masked]:
        raise NotebookError("a rewrite would span several cells; migrate it by hand")
    bodies[:2] = [bodies[0] + bodies[1]]  # What was put above the first cell belongs in it.
    sources, places = {}, []
    for (cell, code), body in zip(masked.items(), bodies, strict=True):
        source, numbers = unmask(code, body, drop_version=drop_version)
        if _added_line_end(cell):
            source = source.removesuffix("\n").removesuffix("\r")
        sources[cell] = source
        places += [(cell.number, line) for line in [1, *numbers]]
    return sources, places


def _place(places: list[_Place], line: int) -> _Place:
    return places[min(max(line, 1), len(places)) - 1]


def _test_in_cell(test: TestMode, path: str, places: list[_Place]) -> TestMode:
    cell, line = _place(places, test.line)
    test = replace(test, cell=cell, line=line, end_line=_place(places, test.end_line)[1])
    if test.cause_place and test.cause_place[0] == path:
        cell, line = _place(places, test.cause_place[1])
        test = replace(test, cause_place=(path, line), cause_cell=cell)
    return test


def _in_cell(change: Change, old_places: list[_Place], new_places: list[_Place]) -> Change:
    cell, line = _place(old_places, change.line)
    end_line = max(line, _place(old_places, change.end_line)[1])
    new_line = _place(new_places, change.new_line)[1]
    new_end_line = max(new_line, _place(new_places, change.new_end_line)[1])
    return Change(change.rule, line, end_line, new_line, new_end_line, cell)
