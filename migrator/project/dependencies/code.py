"""What has become of the code in each folder of a tree, in this run or an earlier one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname

from migrator.model.results import Status
from migrator.model.support import is_support_module
from migrator.project.input.source import Input
from migrator.project.model import Entry, Kind, Outcome
from migrator.project.support.modules import helper_names, part_in_use

_IMPORTS_TENSORFLOW = re.compile(
    rb"\b(?:import|from)[ \t]+(?:[\w. ]+,[ \t]*)*(?:tensorflow|tf_keras|tf_slim)\w*\b|\b_tf1_\w"
)
_WRITTEN_BY_US = re.compile(rb"\b_tf1_\w|\btf_keras\.api\._v1\b")
_KEEPS_TO_1 = re.compile(rb"\bcompat\.v1\b|\bcompat import v1\b|\btf_(?:keras|slim)\b")


class FolderCode:
    """The code in a folder and below it."""

    def __init__(self, tree: "CodeTree") -> None:
        self._tree = tree
        self.entries: list[Entry] = []
        self.uses_tensorflow = False
        self.was_migrated = False
        self.may_be_on_2 = False  # Some of it shows no sign of ever having been TensorFlow 1.
        self.rules: set[str] = set()  # Those that change it in this run.

    @cached_property
    def is_moving(self) -> bool:
        if self.was_migrated or not self.rules:
            return self.was_migrated
        from migrator.rules import all_rules

        return any(rule.tensorflow and rule.name in self.rules for rule in all_rules())

    @cached_property
    def needs(self) -> set[str]:
        from migrator.project.dependencies.needs import may_need_more, needs_of

        found: set[str] = set()
        for path, data in self._texts():
            if may_need_more(data, found):
                found |= needs_of(path, data)
        return found - self._tree.own_packages

    def _texts(self) -> Iterator[tuple[str, bytes]]:
        users = []
        for entry in self.entries:
            data = self._tree.output(entry)
            users.append(helper_names(data))
            yield entry.path, data
        # A support module may serve other folders too.
        for entry in self._tree.support_modules:
            if any(entry.path.rpartition("/")[2].removesuffix(".py") in names for names in users):
                part = part_in_use(entry.path, self._tree.output(entry), users)
                yield entry.path, part.encode("latin-1")


class CodeTree:
    def __init__(self, source: Input, outcomes: dict[str, Outcome]) -> None:
        self._source, self._outcomes = source, outcomes
        self._folders: dict[str, FolderCode] = defaultdict(lambda: FolderCode(self))
        self.support_modules: list[Entry] = []
        entries = source.entries_after(outcomes)
        # The tree may hold its own copy of a package.
        packages = (dirname(e.path) for e in entries if e.path.endswith("/__init__.py"))
        self.own_packages = {name.replace("_", "-") for name in packages}
        for entry in entries:
            if entry.kind in (Kind.PYTHON, Kind.NOTEBOOK):
                self._note(entry, outcomes[entry.path])

    def scope_of(self, path: str) -> str:
        """A file in a folder such as `requirements/` or `docker/` is for the code around that."""
        return next((each for each in folders_above(path) if self.at(each).uses_tensorflow), "")

    def at(self, folder: str) -> FolderCode:
        return self._folders[folder]

    def output(self, entry: Entry) -> bytes:
        try:
            return self._outcomes[entry.path].output or self._source.read(entry)
        except OSError:
            return b""  # It is gone since it was read, which is reported where it is written.

    def _note(self, entry: Entry, outcome: Outcome) -> None:
        result, state = outcome.result, outcome.state
        if is_support_module(entry.path):
            self.support_modules.append(entry)
            return
        if result.status is Status.FAILED:
            return
        data = self.output(entry)
        is_unsettled = any(each.rule == "version" for each in result.findings)
        was_migrated = b"_tf1_" in data or b"tf_keras" in data
        was_migrated = was_migrated and bool(_WRITTEN_BY_US.search(data))
        was_old = state is not None and "old" in state.evidence
        is_on_2 = bool(result.left_alone) and not (was_old or _KEEPS_TO_1.search(data))
        is_on_2 |= is_unsettled
        uses_tensorflow = bool(result.left_alone or _IMPORTS_TENSORFLOW.search(data))
        for folder in folders_above(entry.path):
            code = self.at(folder)
            code.entries += [entry] * (not is_unsettled)
            code.uses_tensorflow |= uses_tensorflow
            code.was_migrated |= was_migrated or was_old or bool(result.requirements)
            code.may_be_on_2 |= is_on_2
            code.rules.update(change.rule for change in result.changes)


def folders_above(path: str) -> Iterator[str]:
    while path:
        path = dirname(path)
        yield path
