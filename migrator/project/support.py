"""Writes, extends and removes the support modules of a tree, once its files are migrated."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from migrator.model import SUPPORT_MODULE, FileResult, SharedHelper, Status
from migrator.project.errors import ProjectError
from migrator.project.model import Kind, Outcome, pack
from migrator.project.source import Input, read_module
from migrator.project.writing import digest
from migrator.syntax.encoding import EncodingError, decode, encode


def is_support_module(path: str) -> bool:
    return bool(SUPPORT_MODULE.fullmatch(path.rpartition("/")[2]))


def support_outcomes(source: Input, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
    """The outcomes of the support modules that change, given those of all other files."""
    wanted: dict[str, list[SharedHelper]] = defaultdict(list)
    for outcome in outcomes.values():
        for helper in outcome.result.helpers:
            wanted[helper.path].append(helper)
    present = [
        e.path for e in source.entries if e.kind is Kind.PYTHON and is_support_module(e.path)
    ]
    used: dict[str, set[str]] = {_stem(path): set() for path in present}
    for path, data in _code_after(source, outcomes) if present else ():
        if path not in present:
            _note_uses(used, path, helper_names(data))
    found = {}
    # A module for one package may import the main one, whose name is the start of its own.
    for path in sorted({*wanted, *present}, reverse=True):
        if change := _outcome(source, path, wanted[path], used.get(_stem(path))):
            found[path] = change
        after = change.output if change else read_module(source.root / path)
        _note_uses(used, path, helper_names(after))
    return found


def part_in_use(path: str, data: bytes, users: Iterable[frozenset[str]]) -> str:
    """What some files can reach of a support module, given the `helper_names` of each."""
    from migrator.codemod.support_text import renewed
    from migrator.syntax.source import SourceError

    used: dict[str, set[str]] = {_stem(path): set()}
    for names in users:
        _note_uses(used, "", names)
    text, (wanted,) = data.decode("latin-1"), used.values()
    with suppress(SourceError):
        if wanted and "*" not in wanted:
            return renewed(text, [], wanted) or text
    return text


def helper_names(data: bytes | None) -> frozenset[str]:
    """Those of the support modules too."""
    from migrator.codemod.support_text import HELPER_NAME

    return frozenset(HELPER_NAME.findall((data or b"").decode("latin-1")))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".py")


def _note_uses(used: dict[str, set[str]], path: str, names: frozenset[str]) -> None:
    """Adds the helpers' names in a file to each of the stems that it mentions."""
    for stem in used.keys() & names - {_stem(path)}:
        # One that takes the whole module may use any of it.
        used[stem] |= names - used.keys() or {"*"}


def _code_after(source: Input, outcomes: dict[str, Outcome]) -> Iterator[tuple[str, bytes]]:
    """Excluded and ignored files too, and those that failed, since they may import a helper."""
    code = (Kind.PYTHON, Kind.NOTEBOOK)
    paths = [e.path for e in source.entries if e.kind in code or e.path.endswith((".py", ".ipynb"))]
    for path in [*paths, *(path for path in source.ignored if path.endswith(".py"))]:
        output = outcomes[path].output if path in outcomes else None
        if output is not None:
            yield path, output
        elif os.path.isfile(source.root / path):
            yield path, read_module(source.root / path) or b""


def _outcome(
    source: Input, path: str, helpers: list[SharedHelper], used: set[str] | None
) -> Outcome | None:
    """`used` is None for a module that is new, or that we are told to leave alone."""
    from migrator.codemod.support_text import HELPER_NAME, renewed
    from migrator.syntax.source import SourceError

    place = source.root / path
    data = None if place.is_symlink() else read_module(place)
    try:
        if data is None and os.path.lexists(place):
            raise SourceError(1, "is not a file that can be read")
        decoded = decode(data or b"")
        before = decoded.text.replace("\r\n", "\n")
        keeps_all = used is None or "*" in used
        names = HELPER_NAME.findall(before) if keeps_all else used or ()
        text = renewed(None if data is None else before, helpers, names)
    except (SourceError, EncodingError) as error:
        if not helpers:
            return None
        cause = getattr(error, "message", error)
        raise ProjectError(
            f"{place}:{error.line}: {cause}; helpers have to be added to this support module, so "
            "mend it or pass --inline-helpers. Nothing was written"
        ) from error
    if text == before:
        return None
    after = (text or "").replace("\n", "\r\n" if "\r\n" in decoded.text else "\n")
    outcome = Outcome(
        FileResult(path, Status.CHANGED, decoded.text, after),
        pack(encode(after, decoded.encoding)),
        digest(data or b""),
        is_new=data is None,
        is_removed=text is None,
    )
    outcome.pack_texts()
    return outcome
