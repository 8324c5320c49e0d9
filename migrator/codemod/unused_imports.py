"""Removes the imports whose last use an edit took away."""

import ast
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from migrator.analysis.names.import_habits import is_taken_from
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import bound_name
from migrator.codemod.import_places import Group, group_of_module
from migrator.model.support import HELPER_PREFIX, is_support_module
from migrator.rules.base import File
from migrator.source.edits import Edit
from migrator.source.imports import rewrite_import
from migrator.source.source import Source, SourceError, Span, parse
from migrator.source.statements import owns_lines

PATH_COMMENT = "# For the support module."
# Any other package may be imported for what that does.
_WITHOUT_EFFECT = ("tensorflow", "numpy", "six", "pytest")
_BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n|\r|\n))+")


def removals(
    file: File, edits: Sequence[Edit], rendered: str, needed: Collection[str], adds_helpers: bool
) -> list[tuple[int, Edit]]:
    """Each with the start of an edit that caused it. `needed` are names that additions use."""
    module, source = file.module, file.source
    found = list(_unused_imports(file, edits, rendered, needed))
    statement = path_statement(module) if found and not adds_helpers else None
    if statement is None:
        return found
    gone = _Edited([edit for _, edit in found if not edit.parts])
    supports = (s for s in module.nodes(ast.ImportFrom) if is_support_module(f"{s.module}.py"))
    if not all(gone.over(source.span(each)) for each in supports):
        return found
    line = Edit(_lines_of(source, statement), [])
    rest = rendered.replace(source.code(statement), "")
    imports = [edit for _, edit in _unused_imports(file, [*edits, line], rest, needed)]
    return [(found[0][0], edit) for edit in sorted([line, *imports], key=lambda edit: edit.span)]


def path_statement(module: Module) -> ast.stmt | None:
    """The one with which an earlier run put the support module on `sys.path`."""
    source = module.source
    statements = module.tree.body if PATH_COMMENT in source.text else ()
    calls = (each for each in statements if isinstance(each, ast.Expr))
    return next(
        (c for c in calls if PATH_COMMENT in source.text[slice(*_lines_of(source, c))]), None
    )


def _lines_of(source: Source, statement: ast.stmt) -> Span:
    start, end = source.span(statement)
    return Span(source.line_start(start), source.next_line_start(end))


def _unused_imports(
    file: File, edits: Sequence[Edit], rendered: str, needed: Collection[str]
) -> Iterator[tuple[int, Edit]]:
    module, source = file.module, file.source
    edited = _Edited(edits)
    causes = _candidates(file, edited, needed)
    unused = causes.keys() - _names_in(rendered, causes) if causes else set()
    unused = {name for name in unused if not is_taken_from(file.project, module.path, name)}
    for statement in module.tree.body if unused else ():
        imports = _imports_in(statement)
        dropped = [[a for a in each.names if bound_name(a) in unused] for each in imports]
        if not any(dropped) or file.is_skipped(statement) or edited.over(source.span(statement)):
            continue
        cause = causes[bound_name(next(filter(None, dropped))[0])]
        if dropped == [each.names for each in imports] and owns_lines(source, statement):
            found = [Edit(_lines_of(source, statement), [])]
        else:
            found = [rewrite_import(source, *pair) for pair in zip(imports, dropped, strict=True)]
        for edit in found:
            if not edited.over(edit.span):
                yield cause, edit


def closed_gaps(
    source: Source, removed: list[tuple[int, Edit]], inserts: Collection[int]
) -> Iterator[tuple[int, Edit]]:
    """Removes the blank lines that set a group apart, where it has lost all of its imports."""
    runs: list[tuple[int, Span]] = []
    for cause, edit in removed:
        if not edit.parts:
            joins = runs and runs[-1][1].end == edit.span.start
            runs.append((cause, Span((runs.pop()[1] if joins else edit.span).start, edit.span.end)))
    for cause, (start, end) in runs:
        below = _BLANK_LINES.match(source.text, end)
        if below is None or any(start - 2 <= offset < below.end() for offset in inserts):
            continue
        above = Span(source.line_start(max(start - 1, 0)), start)
        if start == 0:
            yield cause, Edit(Span(*below.span()), [])
        elif source.text[above.start : start].isspace():
            yield cause, Edit(above, [])


class _Edited:
    def __init__(self, edits: Sequence[Edit]) -> None:
        spans = sorted(edit.span for edit in edits)
        self._starts = [span.start for span in spans]
        self._furthest = list(accumulate(spans, _further))

    def over(self, span: Span) -> Span | None:
        """The span of an edit that overlaps `span`."""
        count = bisect_right(self._starts, span.end - 1)
        found = self._furthest[count - 1] if count else None
        return found if found and found.end > span.start else None


def _further(one: Span, other: Span) -> Span:
    return other if other.end > one.end else one


def _candidates(file: File, edited: _Edited, needed: Collection[str]) -> dict[str, int]:
    """The imported names that are used, and only inside edits."""
    module = file.module
    is_kept_whole = module.path.endswith("conftest.py") and not file.modes.has_eager_edits
    if module.path.endswith("__init__.py") or is_kept_whole or file.notebook:
        return {}
    aliases = (a for s in module.tree.body for each in _imports_in(s) for a in each.names)
    names = {bound_name(a) for a in aliases if _is_harmless(module.imported(a))} - {*needed}
    causes: dict[str, int] = {}
    for node in module.nodes(ast.Name):
        if node.id in names:
            if span := edited.over(file.source.span(node)):
                causes[node.id] = span.start
            else:
                names.remove(node.id)
    return {name: start for name, start in causes.items() if name in names}


def _imports_in(statement: ast.stmt) -> list[ast.Import | ast.ImportFrom]:
    """The statement, or the two imports of a support module between which it chooses."""
    match statement:
        case ast.Import() | ast.ImportFrom():
            return [statement]
        case ast.If(ast.Name("__package__"), [ast.ImportFrom() as one], [ast.ImportFrom() as two]):
            names = [[alias.name for alias in each.names] for each in (one, two)]
            return [one, two] if names[0] == names[1] else []
    return []


def _is_harmless(dotted: str) -> bool:
    return (
        dotted.rpartition(".")[2].startswith(HELPER_PREFIX)
        or dotted.partition(".")[0] in _WITHOUT_EFFECT
        or group_of_module(dotted) is Group.STANDARD
    )


def _names_in(text: str, names: Collection[str]) -> set[str]:
    """Those of `names` that the text uses, or exports."""
    # Most candidates have only moved, and a look at the lines spares the parse.
    used = {
        n
        for n in names
        if re.search(rf"(?m)^(?![ \t]*(?:from|import) )[^#\n]*?(?<![\w.]){n}(?:\.\w|\()", text)
    }
    gone = {n for n in names if len(re.findall(rf"\b{n}\b", text)) == 1}
    if not {*names} - used - gone:
        return used
    try:
        nodes = ast.walk(parse(text)[0])
    except SourceError:
        return {*names}
    words = (getattr(node, "id", None) or getattr(node, "value", None) for node in nodes)
    return used | {word for word in words if isinstance(word, str) and word in names}
