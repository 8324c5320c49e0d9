"""Matches each dependency file of a tree with the code that it is for."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.model import FileResult, Finding, Status
from migrator.project.dependencies.formats import read_declarations
from migrator.project.dependencies.model import Declarations
from migrator.project.dependencies.plan import (
    DependencyPlan,
    admits,
    plan_file,
    tensorflow_in,
    unread_mentions,
)
from migrator.project.dependencies.rewriting import finding, rewritten
from migrator.project.dependencies.versions import EXACT, IMPLIED, SUPPORTED
from migrator.project.model import Entry, Kind, Outcome, pack
from migrator.project.source import Input, read_module
from migrator.project.writing import digest
from migrator.syntax.encoding import EncodingError, decode, decode_utf8, encode

_MAX_BYTES = 1_000_000
_MAIN_FILES = ("requirements.txt", "requirements.in", "environment.yml", "environment.yaml")


class _Code(Struct):
    """What became of the code in a folder and below it."""

    needs: set[str] = field(default_factory=set)
    rules: set[str] = field(default_factory=set)  # Those that changed it.
    may_be_on_2: bool = False


class _File(Struct):
    result: FileResult  # With its texts.
    data: bytes = b""
    encoding: str = ""
    declarations: Declarations = field(default_factory=Declarations)
    names_tensorflow: bool = False
    error: Finding | None = None


class Tree:
    def __init__(self, source: Input, outcomes: dict[str, Outcome], entries: list[Entry]) -> None:
        self._code: dict[str, _Code] = defaultdict(_Code)
        for path, outcome in outcomes.items():
            self._note(path, outcome.result)
        readable = (e for e in entries if outcomes[e.path].result.status is not Status.FAILED)
        self._files = {e.path: _read(source, e, outcomes[e.path]) for e in readable}
        self._served = {self._scope(p) for p, file in self._files.items() if file.names_tensorflow}

    def outcomes(self) -> dict[str, Outcome]:
        found = {}
        for path, file in self._files.items():
            if result := self._migrate(path, file):
                is_changed = result.status is Status.CHANGED
                output = encode(result.after, file.encoding) if is_changed else None
                found[path] = Outcome(result, pack(output), digest(file.data))
                found[path].pack_texts()
        return found

    def _note(self, path: str, result: FileResult) -> None:
        is_unsettled = any(each.rule == "version" for each in result.findings)
        if result.changes or result.left_alone or is_unsettled:
            for folder in _folders_above(path):
                code = self._code[folder]
                code.needs.update(result.requirements)
                code.rules.update(change.rule for change in result.changes)
                code.may_be_on_2 |= bool(result.left_alone) or is_unsettled

    def _scope(self, path: str) -> str:
        """A file in a folder such as `requirements/` or `docker/` is for the code around that."""
        return next((folder for folder in _folders_above(path) if folder in self._code), "")

    def _migrate(self, path: str, file: _File) -> FileResult | None:
        code = self._code.get(self._scope(path), _Code())
        pins = tensorflow_in(file.declarations)
        is_on_1 = any(not admits(pin, ">=2") for pin in pins) and not code.may_be_on_2
        is_moving = is_on_1 or self._is_moving(code)
        is_near = file.names_tensorflow or self._scope(path) == dirname(path)
        if file.error:
            is_wanted = is_moving and is_near and file.result.status is not Status.CHANGED
            return replace(file.result, findings=[file.error]) if is_wanted else None
        if is_moving and (is_near or "requirements" in dirname(path)):
            plan = plan_file(file.result.after, file.declarations, self._needs(path, file, code))
        elif any(pin.versions in (EXACT, SUPPORTED) for pin in pins):
            # An earlier run wrote this pin, and what conflicts with it is still work to do.
            problems = plan_file(file.result.after, file.declarations, ()).problems
            plan = DependencyPlan(problems=[each for each in problems if each.cause == "conflict"])
        else:
            return None
        return rewritten(file.result, plan) if plan.replacements or plan.problems else None

    def _is_moving(self, code: _Code) -> bool:
        return bool(code.needs or (code.rules and code.rules & self._tensorflow_rules))

    @cached_property
    def _tensorflow_rules(self) -> set[str]:
        from migrator.rules import all_rules

        return {rule.name for rule in all_rules() if rule.tensorflow}

    def _needs(self, path: str, file: _File, code: _Code) -> list[str]:
        """A file that does not name TensorFlow gets them only where no other does."""
        declarations = file.declarations
        implied = {IMPLIED[each.name] for each in declarations.declared if each.name in IMPLIED}
        needs = sorted(code.needs | implied)
        if file.names_tensorflow:
            return needs
        if declarations.reads_files or self._served.intersection(_folders_above(path)):
            return []
        if declarations.is_environment:
            return ["tensorflow", *needs] if basename(path) in _MAIN_FILES else []
        return needs if declarations.slot or basename(path) == "setup.py" else []


def _folders_above(path: str) -> Iterator[str]:
    while path:
        path = dirname(path)
        yield path


def _read(source: Input, entry: Entry, outcome: Outcome) -> _File:
    file = _File(outcome.result)
    data = read_module(source.root / entry.path)
    try:
        if data is None or len(data) > _MAX_BYTES:
            raise ValueError("it cannot be read, or is larger than the limit of 1 MB")
        decoder = decode if entry.kind is Kind.PYTHON else decode_utf8
        before, after = decoder(data), decoder(outcome.output or data).text
        file.data, file.encoding = data, before.encoding
        file.result = replace(outcome.result, before=before.text, after=after)
        file.declarations = read_declarations(entry.path, after)
    except (ValueError, RecursionError) as error:
        line = error.line if isinstance(error, EncodingError) else 1
        message = f"its dependencies were not migrated: {error}"
        file.error = finding(line, "unreadable", message)
        return file
    file.names_tensorflow = bool(
        tensorflow_in(file.declarations) or unread_mentions(after, file.declarations)
    )
    return file
