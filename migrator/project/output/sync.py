"""Brings a destination in line with a migration, and keeps what people have done there."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from migrator.model.results import FileResult, Finding, Status
from migrator.model.support import is_support_module
from migrator.project.input.source import Input, read_module
from migrator.project.input.tree import list_tree
from migrator.project.memory.code import code_of
from migrator.project.memory.pending_writes import Intentions
from migrator.project.memory.record_file import Rulings, load_record, save_record
from migrator.project.model import Entry, Kind, Migration, Outcome
from migrator.project.output.destination import Destination
from migrator.project.output.ledger import States
from migrator.storage.writing import cannot_write, digest, write_file, write_link

_FOLDER = "folder"
_EDITED = "{} was edited after it was written, so it is kept; --force overwrites it"
_OUTDATED = (
    "{} was edited after it was written, so it is kept, but its migration has changed since; "
    "merge what --diff shows, or overwrite it with --force"
)
_FOREIGN = "{} was not written by migrator, so it is kept; --force overwrites it"
_IN_THE_WAY = "{} is a folder, so it is kept; move it away"
_NO_FOLDER = (
    "{} is a link or a file, so nothing is written in it; --force replaces it with a folder"
)
_ORPHAN = "{} has no source any more; delete it, or let --force do so"


class Sync:
    """One pass over a destination. Without `write` it only finds out what would happen."""

    def __init__(self, source: Input, destination: Destination, *, write: bool, force: bool):
        self._source = source
        self._destination = destination
        self._write = write
        self._force = force
        self._record = load_record(destination.record_path)
        self._intentions = Intentions(destination.record_path)
        for name, fingerprint in self._intentions.read():
            if _fingerprint(destination.folder / name) == fingerprint:
                self._record.files[name] = fingerprint
        self._migration = Migration(
            source.root, destination.path, [], written=write, ignored=source.ignored
        )
        self._blocked: dict[str, Path] = {}  # For a folder that cannot be, what is in its way.

    def run(self, outcomes: dict[str, Outcome], rulings: Rulings, states: States) -> Migration:
        path = self._destination.folder
        try:
            if self._write:
                path.mkdir(parents=True, exist_ok=True)
                path = self._destination.record_path
                self._note(states, rulings)
                save_record(path, self._record)
            path = self._destination.folder
            self._sync_entries(outcomes)
            if self._source.is_tree and path.is_dir():
                self._look_at_the_rest(outcomes)
            if self._write:
                path = self._destination.record_path
                save_record(path, self._record)
                self._intentions.clear()
        except OSError as error:
            self._migration.errors.append(cannot_write(path, error))
        return self._migration

    def _note(self, states: States, rulings: Rulings) -> None:
        record, is_tree = self._record, self._source.is_tree
        record.rulings = record.rulings.updated(rulings)
        named = {self._destination.name or path: state for path, state in states.items()}
        record.set_code(named if is_tree else record.code | named)
        record.is_whole |= is_tree

    def _sync_entries(self, outcomes: dict[str, Outcome]) -> None:
        disk_full = False
        for entry in self._source.entries_after(outcomes):
            outcome = outcomes.get(entry.path)
            path = self._destination.folder / (self._destination.name or entry.path)
            kept = None
            try:
                if disk_full:
                    self._migration.pending.append(entry.path)
                elif obstacle := self._blocked.get(entry.path.rpartition("/")[0]):
                    self._blocked[entry.path] = obstacle
                    self._migration.pending.append(entry.path)
                    kept = _NO_FOLDER.format(obstacle)
                elif entry.kind is Kind.FOLDER:
                    self._sync_folder(entry, path)
                else:
                    kept = self._sync_file(entry, outcomes[entry.path], path)
            except OSError as error:
                disk_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
                rest = " Nothing after it was written." if disk_full else ""
                self._migration.errors.append(cannot_write(path, error) + rest)
                self._blocked[entry.path] = path
            if outcome is not None:
                self._migration.files.append(
                    outcome.result if kept is None else _kept(outcome.result, kept)
                )

    def _sync_folder(self, entry: Entry, path: Path) -> None:
        found = _fingerprint(path)
        if found == _FOLDER:
            return
        if found and not (self._write and (self._force or found == self._written(path))):
            self._blocked[entry.path] = path
        elif self._write:
            path.unlink(missing_ok=True)
            path.mkdir(entry.mode | stat.S_IRWXU)
            self._record.files.pop(self._name(path), None)

    def _sync_file(self, entry: Entry, outcome: Outcome, path: Path) -> str | None:
        """Returns why the file that is there is kept, if it is; "" if that needs no finding."""
        target = self._link_target(entry) if entry.kind is Kind.LINK else None
        output = outcome.output
        content = self._source.content(entry) if output is None else output
        wanted = _link_fingerprint(target) if target else digest(content)
        found, written = _fingerprint(path), self._written(path)
        if found != wanted:
            self._migration.pending.append(entry.path)
            if found == _FOLDER:
                return _IN_THE_WAY.format(path)
            if found not in (None, written) and not self._force:
                if written == wanted and not target and path.is_file() and not path.is_symlink():
                    self._migration.edited.append(entry.path)
                    return ""
                message = _FOREIGN if not written else _EDITED if written == wanted else _OUTDATED
                return message.format(path)
            if self._write:
                self._intentions.add(self._name(path), wanted)
                if target:
                    write_link(path, target)
                else:
                    write_file(path, content, entry.mode)
        elif not target and (mode := stat.S_IMODE(path.stat().st_mode)) != entry.mode:
            # Git and the umask change every other bit, so only this one counts as a difference.
            if (mode ^ entry.mode) & stat.S_IXUSR:
                self._migration.pending.append(entry.path)
            if self._write:
                write_file(path, content, entry.mode)
        self._record.files[self._name(path)] = wanted
        return None

    def _link_target(self, link: Entry) -> str:
        """A link into the tree leads into the new tree, and any other to where it did before."""
        root = self._source.context
        target = os.readlink(root / link.path)
        old_folder = (root / link.path).parent
        new_folder = (self._destination.folder.resolve() / link.path).parent
        place = os.path.normpath(old_folder / target)
        for spelling in (root, self._source.root.absolute()):
            if Path(place).is_relative_to(spelling):
                inside = Path(place).relative_to(spelling)
                stays_inside = not os.path.normpath(Path(link.path).parent / target).startswith(
                    ("..", os.sep)
                )
                return target if stays_inside else os.path.relpath(root / inside, old_folder)
        still_leads_there = os.path.normpath(new_folder / target) == place
        if still_leads_there or not os.path.lexists(place):
            return target
        return os.path.relpath(place, new_folder)

    def _look_at_the_rest(self, outcomes: dict[str, Outcome]) -> None:
        """Deals with what the destination has and the source has not."""
        folder = self._destination.folder
        in_source = {entry.path for entry in self._source.entries_after(outcomes)}
        rest = {
            entry.path: entry
            for entry in list_tree(folder.resolve(), respect_gitignore=True).entries
            if entry.path not in in_source and entry.kind is not Kind.FOLDER
        }
        for name in self._record.files.keys() - in_source - rest.keys():
            del self._record.files[name]
        for name, entry in rest.items():
            path = folder / name
            is_ours = name in self._record.files and self._written(path) == _fingerprint(path)
            if is_support_module(name) and (is_ours or _is_unedited_support_module(path)):
                if not self._may_be_imported(name):
                    self._remove_support_module(name)
            elif not is_ours:
                self._record.files.pop(name, None)
                if entry.kind in (Kind.PYTHON, Kind.NOTEBOOK):
                    self._migration.foreign.append(name)
            elif self._write and self._force:
                path.unlink()
                del self._record.files[name]
                self._remove_empty_folders_above(name, in_source)
            else:
                self._migration.pending.append(name)
                self._migration.files.append(
                    _kept(FileResult(name, Status.KEPT), _ORPHAN.format(path))
                )

    def _may_be_imported(self, module: str) -> bool:
        """By a file that was not written, or from a folder that only the destination has."""
        stem, folder = Path(module).stem.encode(), module.rpartition("/")[0]
        if self._migration.errors:
            return True
        return not (self._source.root / folder).is_dir() and any(
            stem in (read_module(file) or b"")
            for path, file in self._source.staying.items()
            if not is_support_module(path)
        )

    def _remove_support_module(self, name: str) -> None:
        self._migration.pending.append(name)
        self._migration.removed.append(name)
        if self._write:
            (self._destination.folder / name).unlink()
            self._record.files.pop(name, None)

    def _remove_empty_folders_above(self, name: str, in_source: set[str]) -> None:
        with suppress(OSError):
            while (name := name.rpartition("/")[0]) and name not in in_source:
                (self._destination.folder / name).rmdir()

    def _name(self, path: Path) -> str:
        return path.relative_to(self._destination.folder).as_posix()

    def _written(self, path: Path) -> str | None:
        return self._record.files.get(self._name(path))


def _is_unedited_support_module(path: Path) -> bool:
    from migrator.codemod.support_text import is_sealed

    return not path.is_symlink() and is_sealed(code_of(path.name, read_module(path) or b""))


def _kept(result: FileResult, message: str) -> FileResult:
    findings = [Finding(1, "kept", message)] * bool(message) + result.findings
    return replace(result, status=Status.KEPT, findings=findings)


def _fingerprint(path: Path) -> str | None:
    try:
        mode = path.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return _link_fingerprint(os.readlink(path))
    if stat.S_ISDIR(mode):
        return _FOLDER
    return digest(path) if stat.S_ISREG(mode) else "special"


def _link_fingerprint(target: str) -> str:
    return f"link:{target}"
