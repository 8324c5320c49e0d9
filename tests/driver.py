"""How tests reach the codemod without a folder on disk. With one, they use the fixture `cli`."""

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.model.decisions import Decisions
from migrator.model.options import Options
from migrator.model.past import Past, Recollection


def options_of(**given):
    """Takes flags and decisions alike: `eager=True, try_bold=True`."""
    decided = {name: given.pop(name) for name in Decisions.__struct_fields__ if name in given}
    return Options(**given, decided=Decisions(**decided))


def project_of(files=None, past=Past.WAITING):
    """`files` are texts by path."""
    files = files or {}
    return Project(files, files.get, lambda path: Recollection(past))


def migrate(text, path="a_test.py", beside=None, past=Past.WAITING, **options):
    """The result for one file. `beside` is the rest of its project."""
    return migrate_source(text, path, project_of(beside, past), options_of(**options))


def migrate_files(files, past=Past.WAITING, **options):
    """The result for each Python file of a project, by path."""
    project, chosen = project_of(files, past), options_of(**options)
    paths = (path for path in files if path.endswith(".py"))
    return {path: migrate_source(files[path], path, project, chosen) for path in paths}


def texts_in(folder):
    paths = sorted(folder.rglob("*.py"))
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}
