"""Keeps the outcomes of a tree while none of its code changes, since any may depend on any."""

from msgspec import json

from migrator.model.options import Options
from migrator.project.input.source import Input, read_module
from migrator.project.model import Entry, Outcome
from migrator.project.run.one_file import FileMigrator
from migrator.storage.cache import Cache
from migrator.storage.writing import digest


class TreeCache:
    """`entries` are all the code of the tree, and `wanted` those that are to be migrated."""

    def __init__(
        self, source: Input, entries: list[Entry], wanted: list[Entry], options: Options
    ) -> None:
        self._source, self._entries = source, entries
        self._contents = self._read_contents()
        self._cache: Cache[None, dict[str, Outcome]] = Cache(lambda _: self._contents)
        chosen = json.encode(options, order="deterministic").decode()
        python = FileMigrator(source, options).first_stage.fingerprint
        paths = [entry.path for entry in wanted]
        self._key = chosen, python, source.prefix, paths, source.memory.fingerprint

    def load(self) -> dict[str, Outcome] | None:
        return self._cache.load(self._key)

    def store(self, outcomes: dict[str, Outcome]) -> None:
        findings = (finding for each in outcomes.values() for finding in each.result.findings)
        may_lack_memory = any(finding.rule == "internal-error" for finding in findings)
        if not may_lack_memory and self._read_contents() == self._contents:
            self._cache.store(self._key, None, outcomes)

    def _read_contents(self) -> dict[str, str]:
        source, contents = self._source, {}
        for entry in self._entries:
            try:
                contents[source.prefix + entry.path] = digest(source.read(entry))
            except OSError:
                contents[source.prefix + entry.path] = "unreadable"
        for consulted in sorted(set(source.modules) - contents.keys()):
            contents[consulted] = digest(read_module(source.context / consulted) or b"")
        return contents
