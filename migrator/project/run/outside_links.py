"""Reports links to TensorFlow 1 code outside the tree, which a migration does not follow."""

import os
from collections.abc import Iterator
from pathlib import Path

from migrator.model.options import Options
from migrator.model.past import Past
from migrator.model.results import Finding
from migrator.project.input.source import Input, open_source, read_module
from migrator.project.input.tree import kind_of_file
from migrator.project.model import Entry, Kind
from migrator.project.run.one_file import FileMigrator
from migrator.project.run.remembering import remembering
from migrator.settings import ProjectSettings
from migrator.source.folders import is_left_out


def link_findings(source: Input, link: Entry, options: Options) -> list[Finding]:
    """The finding goes once what is there has been migrated."""
    target = Path(os.path.realpath(source.root / link.path))
    if target.is_relative_to(source.context):
        return []
    found = (file for file in _tensorflow_code(target, source) if _is_old(file, options))
    if (first := next(found, None)) is None:
        return []
    what = "file" if first == target else "folder"
    example = "" if first == target else f", such as {first.relative_to(target).as_posix()}"
    message = (
        f"links to a {what} outside the tree with TensorFlow code that was not migrated{example}; "
        f"migrate that {what} too"
    )
    return [Finding(1, "link", message)]


def _tensorflow_code(target: Path, source: Input) -> Iterator[Path]:
    def is_code(file: str) -> bool:
        return (
            os.path.isfile(file)
            and kind_of_file(file) is not Kind.OTHER
            and any(word in (read_module(file) or b"") for word in (b"tensorflow", b"keras"))
        )

    ours = {str(source.context), source.destination and os.path.realpath(source.destination)}
    yield from [target] if is_code(str(target)) else ()
    for folder, inner, names in os.walk(target):
        places = {name: os.path.join(folder, name) for name in sorted(inner)}
        inner[:] = [name for name, at in places.items() if at not in ours and not is_left_out(at)]
        # A folder of data can be huge, so only the names are looked at.
        files = (os.path.join(folder, n) for n in sorted(names) if n.endswith((".py", ".ipynb")))
        yield from map(Path, filter(is_code, files))


def _is_old(file: Path, options: Options) -> bool:
    options = Options(only=options.only, skip=options.skip)
    alone = remembering(open_source(file, ProjectSettings()), options)
    result = FileMigrator(alone, options).migrate(alone.entries[0]).result
    is_judged = result.judged.past in (Past.MIGRATED, Past.LEFT_ALONE)
    return bool(result.changes or (result.findings and not is_judged))
