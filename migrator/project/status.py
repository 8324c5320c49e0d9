"""The TensorFlow 1 that is left in a tree, and whether there is more of it than there was."""

from collections import Counter, defaultdict
from pathlib import Path

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.old_uses import OldUse, old_uses
from migrator.analysis.names.project import Project
from migrator.errors import ProjectError
from migrator.knowledge import store
from migrator.model.options import Options
from migrator.model.support import RECORD_NAME, is_support_module
from migrator.project.dependencies.needs import code_in
from migrator.project.input.source import Input, open_source
from migrator.project.memory.code import code_digest, code_of
from migrator.project.memory.record_file import Record, load_record, nearest_record, save_record
from migrator.project.run.one_file import FileMigrator
from migrator.settings import load_settings
from migrator.source.source import SourceError


class Left(Struct, frozen=True):
    """What one cause has left. `freed` are the files that have no other."""

    cause: str
    places: list[tuple[str, OldUse]]
    freed: list[str]


class Status:
    def __init__(self, path: Path) -> None:
        source = open_source(path, load_settings(path))
        project = FileMigrator(source, Options()).project
        self.root, self._is_tree = source.root, source.is_tree
        self.uses: dict[str, list[OldUse]] = {}
        self.unreadable: list[str] = []  # Each with its line and the cause.
        self._digests: dict[str, str] = {}
        for name in (each for each in source.code_paths() if not is_support_module(each)):
            try:
                module = self._module(source, project, name)
            except (SourceError, ValueError) as error:
                cause = getattr(error, "message", error)
                self.unreadable.append(f"{self.root / name}:{getattr(error, 'line', 1)}: {cause}")
            else:
                self.uses[name] = old_uses(module) + _unmigrated(module)

    def _module(self, source: Input, project: Project, name: str) -> Module:
        data = source.readable(name)
        if data is None:
            raise SourceError(1, "cannot be read, or is past the size limit")
        self._digests[name] = code_digest(code_of(name, data))
        return project.parse(source.prefix + name, code_in(name, data))

    def by_cause(self) -> list[Left]:
        """First the one that frees most files, given those before it, and then the commonest."""
        places: dict[str, list[tuple[str, OldUse]]] = defaultdict(list)
        for path, uses in self.uses.items():
            for use in sorted(uses):
                places[use.cause].append((path, use))
        causes = {path: {use.cause for use in uses} for path, uses in self.uses.items() if uses}
        ordered = []
        while places:
            freed = {c: [path for path, own in causes.items() if own == {c}] for c in places}
            first = max(sorted(places), key=lambda c: (len(freed[c]), len(places[c])))
            ordered.append(Left(first, places.pop(first), freed[first]))
            causes = {path: own - {first} for path, own in causes.items()}
        return ordered

    def added(self) -> list[tuple[str, int, list[OldUse]]]:
        """Each file that has more of a cause that the tree has more of, with what it had."""
        file = nearest_record(self.root)
        if file is None:
            raise ProjectError(
                f"{self.root}: there is no {RECORD_NAME} to compare with; note what is there now "
                "with `migrator status --accept`"
            )
        record, prefix = load_record(file), self._prefix(file)
        names = {*self.uses, *(self._gone(record, prefix) if self._is_tree else ())}
        now = {name: self._counts(name) for name in names}
        before = {name: self._noted(record, prefix, name) for name in names}
        grown = sum(now.values(), Counter[str]()) - sum(before.values(), Counter[str]())
        return [
            (name, before[name][cause], [use for use in self.uses[name] if use.cause == cause])
            for name in sorted(self.uses)
            for cause in now[name] - before[name]
            if cause in grown
        ]

    def accept(self) -> Path:
        """Returns the record that now has the counts."""
        file = nearest_record(self.root) or self.root / RECORD_NAME
        record, prefix = load_record(file), self._prefix(file)
        names = [*(self._gone(record, prefix) if self._is_tree else ()), *self.uses]
        record.accepted |= {prefix + name: dict(self._counts(name)) for name in names}
        save_record(file, record)
        return file

    def _prefix(self, record: Path) -> str:
        return "".join(f"{part}/" for part in self.root.resolve().relative_to(record.parent).parts)

    def _gone(self, record: Record, prefix: str) -> set[str]:
        """Their uses may have moved to other files."""
        noted = (path for path in (*record.code, *record.accepted) if path.startswith(prefix))
        return {name for path in noted if not (self.root / (name := path[len(prefix) :])).exists()}

    def _counts(self, name: str) -> Counter[str]:
        return Counter(sorted(use.cause for use in self.uses.get(name, ())))

    def _noted(self, record: Record, prefix: str, name: str) -> Counter[str]:
        state = record.code.get(prefix + name)
        if prefix + name in record.accepted:
            return Counter(record.accepted[prefix + name])
        if state and state.digest == self._digests.get(name):
            return self._counts(name)
        return Counter(state.left if state else None)


def _unmigrated(module: Module) -> list[OldUse]:
    """Names that TensorFlow 2 has only under `compat.v1`, or not at all."""
    found = []
    for reference in module.tensorflow_references:
        name = reference.dotted.removeprefix(store.ROOT)
        if name.startswith("contrib.") or (name in store.v1() and name not in store.v2()):
            found.append(OldUse(reference.node.lineno, name))
    return found
