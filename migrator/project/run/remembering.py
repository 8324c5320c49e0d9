"""Finds the records that know of a source's files."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.support import RECORD_NAME, is_support_module
from migrator.project.input.dependency_files import project_folders
from migrator.project.input.source import Input
from migrator.project.memory.recall import Memory
from migrator.project.memory.record_file import Record, load_record
from migrator.storage.writing import digest


def remembering(
    source: Input,
    options: Options,
    *,
    is_verified: bool = False,
    unsaved: Mapping[Path, Record] | None = None,
) -> Input:
    """The source with its memory. `unsaved` records stand in for those of their folders."""
    if source.piped is not None:
        return source
    folder = source.root.resolve()
    near = {*project_folders(folder), *(source.context / each for each in source.recorded)}
    records = {}
    for each in {folder, *folder.parents, *near}:
        if os.path.isfile(each / RECORD_NAME):
            record = load_record(each / RECORD_NAME)
            # From outside the project, a record counts only for the files that it names.
            records[each] = record if each in near else replace(record, is_whole=False)
    memory = Memory(
        source.context,
        {**records, **(unsaved or {})},
        [source.prefix + entry.path for entry in source.entries if not entry.is_excluded],
        _rules_off(options),
        options_key(options, is_verified=False) if source.is_tree and not is_verified else "",
    )
    later = {path for path in source.modules if is_support_module(path) and memory.was_absent(path)}
    return replace(source, memory=memory, modules=sorted(set(source.modules) - later))


def options_key(options: Options, *, is_verified: bool) -> str:
    chosen = (options.eager, options.inline_helpers, options.written_for, is_verified)
    stated = (options.python,) if options.python else ()  # Keys from before it still hold.
    return digest(ascii((chosen + stated, sorted(options.only), sorted(options.skip))).encode())[:8]


def _rules_off(options: Options) -> frozenset[str]:
    if not (options.only or options.skip):
        return frozenset()
    from migrator.project.rule_names import PYTHON_2
    from migrator.rules import all_rules

    names = [PYTHON_2.name, *(rule.name for rule in all_rules(eager=False))]
    return frozenset(name for name in names if not options.applies(name))
