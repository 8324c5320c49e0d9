"""Judges a file that a person edited in the destination as a run in place there would."""

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.past import Past
from migrator.model.results import Finding, Status
from migrator.project.input.source import open_source
from migrator.project.memory.code import code_of
from migrator.project.memory.record_file import Record
from migrator.project.memory.statements import Statements
from migrator.project.model import Entry, Kind
from migrator.project.output.destination import Destination
from migrator.project.output.ledger import States
from migrator.project.run.one_file import FileMigrator
from migrator.project.run.remembering import remembering
from migrator.settings import ProjectSettings
from migrator.source.places import Versions

_UNREADABLE = ("syntax", "encoding", "notebook", "size", "dependencies")
_STILL_OLD = "line {} of {} was edited by hand, and needs the rule {}; migrate that file in place"


class HandEdits:
    """`states` are those of the destination's files, by their names there."""

    def __init__(self, destination: Destination, states: States, options: Options) -> None:
        self._folder = destination.folder
        stated = options.written_for if options.written_for == "tf2" else None
        options = Options(only=options.only, skip=options.skip, written_for=stated)
        record = Record(code=states, is_whole=destination.name is None)
        source = open_source(destination.path, ProjectSettings())
        source = remembering(source, options, unsaved={self._folder.resolve(): record})
        self._migrator = FileMigrator(source, replace(options, tree=source.context.name))
        self._source = source

    def findings(
        self, name: str, kind: Kind, earlier: list[Finding], original: bytes, migrated: bytes
    ) -> list[Finding]:
        """Those that the edit has left, and those that it has brought, at the original's lines."""
        path = self._folder / name
        held, result = path.read_bytes(), self._migrator.migrate(Entry(name, kind)).result
        if result.status is Status.FAILED:
            back = Versions(original, held)
            others = [finding for finding in earlier if finding.rule not in _UNREADABLE]
            return on_unedited_lines(others, original, migrated, held) + [
                replace(f, line=back.old_line(f.line), message=f"{path}:{f.line}: {f.message}")
                for f in result.findings
            ]
        now = Statements(name, code_of(name, held))
        changes = [
            Finding(c.line, "kept", _STILL_OLD.format(c.line, path, c.rule), c.cell)
            for c in result.changes
        ]
        past = self._source.memory.recall(self._source.prefix + name).past
        if past in (Past.MIGRATED, Past.LEFT_ALONE):
            changes = now.new_since(Statements(name, code_of(name, migrated)), changes)
        source = code_of(name, original) or original.decode("latin-1")
        found = now.carried_to(Statements(name, source), [*result.findings, *changes])
        return sorted(set(found), key=lambda f: (f.cell or 0, f.line, f.rule, f.message))


def on_unedited_lines(
    findings: list[Finding], original: bytes, migrated: bytes, held: bytes
) -> list[Finding]:
    """For what no rule of the codemod reads, such as a list of requirements."""
    forth, edit = Versions(migrated, original), Versions(migrated, held)
    lines = ((finding, forth.old_line(finding.line)) for finding in findings)
    return [finding for finding, line in lines if not edit.is_edited(range(line, line + 1))]
