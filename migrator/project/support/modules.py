"""Writes, renews and removes the support modules of a tree, once its files are migrated."""

import os
from collections.abc import Iterable
from contextlib import suppress
from posixpath import dirname

from migrator.codemod.support_text import HELPER_NAME, defined_in, is_sealed, renewed
from migrator.errors import ProjectError
from migrator.model.results import FileResult, Finding, SharedHelper, Status
from migrator.model.support import is_support_module
from migrator.project.input.source import Input, read_module
from migrator.project.memory.code import code_of
from migrator.project.model import Outcome, pack
from migrator.project.support.definitions import CurrentHelpers
from migrator.project.support.imports import EVERYTHING
from migrator.project.support.uses import Uses, indent_of
from migrator.source.encoding import EncodingError, decode, encode
from migrator.source.source import SourceError
from migrator.storage.writing import digest


def support_outcomes(source: Input, outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
    """The outcomes of the support modules that change, given those of all other files."""
    written = [helper for outcome in outcomes.values() for helper in outcome.result.helpers]
    present = set(filter(is_support_module, source.code_paths()))
    excluded = {entry.path for entry in source.entries if entry.is_excluded}
    named = {*present, *(helper.path for helper in written), *source.delivered}
    uses = Uses(source, outcomes, named | set(filter(is_support_module, excluded)))
    modules = _Modules(source, uses, CurrentHelpers(written, source))
    found, done = {}, set(excluded)
    # A module for one package may import the main one, whose name is the start of its own.
    while waiting := (present | uses.needed.keys()) - done:
        done.add(path := max(waiting))
        if dirname(path) not in uses.folders:
            continue
        if outcome := modules.outcome(path):
            found[path] = outcome
        after = outcome.output if outcome else None
        held = read_module(source.staying.get(path) or source.root / path)
        for data in {held or b"" if after is None or path in source.staying else b"", after or b""}:
            uses.note(path, data, uses.needed)
    return found


def part_in_use(path: str, data: bytes, users: Iterable[frozenset[str]]) -> str:
    """What some files can reach of a support module, given the `helper_names` of each."""
    stem, text = path.rpartition("/")[2].removesuffix(".py"), data.decode("latin-1")
    taken = [
        {n for n in names if not is_support_module(f"{n}.py")} for names in users if stem in names
    ]
    with suppress(SourceError):
        if taken and all(taken):  # One that takes the whole module may use any of it.
            return renewed(text, [], set().union(*taken)) or text
    return text


def helper_names(data: bytes | None) -> frozenset[str]:
    """Those of the support modules too."""
    return frozenset(HELPER_NAME.findall((data or b"").decode("latin-1")))


class _Modules:
    def __init__(self, source: Input, uses: Uses, definitions: CurrentHelpers) -> None:
        self._source, self._uses, self._definitions = source, uses, definitions

    def outcome(self, path: str) -> Outcome | None:
        place = self._source.root / path
        data = None if place.is_symlink() else read_module(place)
        try:
            if data is None and os.path.lexists(place):
                raise SourceError(1, "is not a file that can be read")
            decoded = decode(data or b"")
            before = decoded.text.replace("\r\n", "\n")
            text, findings = self._text(path, None if data is None else before)
        except (SourceError, EncodingError) as error:
            if not self._definitions.are_written_for(path):
                return None
            cause = getattr(error, "message", error)
            raise ProjectError(
                f"{place}:{error.line}: {cause}; helpers have to be added to this support module, "
                "so mend it or pass --inline-helpers. Nothing was written"
            ) from error
        if text == before or (text is None and data is None):
            return Outcome(FileResult(path, Status.UNCHANGED, findings=findings)) if text else None
        after = (text or "").replace("\n", "\r\n" if "\r\n" in decoded.text else "\n")
        outcome = Outcome(
            FileResult(path, Status.CHANGED, decoded.text, after, findings=findings),
            pack(encode(after, decoded.encoding)),
            digest(data or b""),
            is_new=data is None,
            is_removed=text is None,
        )
        outcome.pack_texts()
        return outcome

    def _text(self, path: str, own: str | None) -> tuple[str | None, list[Finding]]:
        uses, delivered = self._uses, self._delivered(path)
        old = own if own is not None or not is_sealed(delivered) else delivered
        had, needed = defined_in(old or ""), uses.needed.get(path, {})
        wanted = {*needed, *had.intersection(spared := uses.spared.get(path, {}))}
        helpers = self._helpers(path, wanted, had)
        if own is not None and self._would_lose(own, wanted, helpers):
            spared = spared | uses.elsewhere.get(path, {})
        if EVERYTHING in {*wanted, *spared} or (own is not None and not is_sealed(own)):
            wanted |= had
        wanted = (wanted | had.intersection(spared)) - {EVERYTHING}
        helpers = self._helpers(path, wanted, had)
        text = renewed(old, helpers, wanted, self._indent(path, own))
        there = defined_in(delivered if path in self._source.staying else text or "")
        lost = sorted(needed.keys() - there - {EVERYTHING})
        return text, [_lost(name, needed[name], name in defined_in(text or "")) for name in lost]

    def _helpers(self, path: str, wanted: set[str], had: set[str]) -> list[SharedHelper]:
        return self._definitions.of(path, sorted(wanted - {EVERYTHING}), had)

    def _would_lose(self, text: str, wanted: set[str], helpers: list[SharedHelper]) -> bool:
        left = defined_in(renewed(text, helpers, wanted) or "")
        return bool(set(filter(HELPER_NAME.fullmatch, defined_in(text))) - left)

    def _delivered(self, path: str) -> str:
        """What the destination has. Empty if that cannot be read."""
        folder = self._source.destination
        text = code_of(path, read_module(folder / path) or b"") if folder else ""
        with suppress(SourceError):
            defined_in(text)
            return text
        return ""

    def _indent(self, path: str, own: str | None) -> str:
        is_settled = own is not None and not self._source.memory.was_absent(path)
        usual = [unit for unit, _ in self._uses.indents[path].most_common(1)]
        return (is_settled and indent_of(own or "")) or next(iter(usual), "    ")


def _lost(name: str, importer: str, can_be_written: bool) -> Finding:
    advice = "delete the module, and the next run writes it" if can_be_written else "define it"
    message = f"{importer} imports {name}, which this support module lacks; {advice}"
    return Finding(1, "missing-name", message, cause="missing-name:helper")
