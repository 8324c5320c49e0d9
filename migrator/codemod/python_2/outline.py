"""What the stage needs to know of a whole project, read without parsing it."""

import re
from collections.abc import Callable, Iterable
from posixpath import basename, dirname

from msgspec import Struct

RULE = "python-2"
REMEMBERED_AS = "python2"  # Among the evidence that the record keeps of a file.

_METHOD = re.compile(r"def ((?:iter|view|)(?:items|keys|values)|has_key)\(\s*self\b")
_IMPORT = re.compile(r"\n[ \t]*(?:from|import) ([^\n#]*)")


class ProjectOutline(Struct, frozen=True):
    paths: frozenset[str]
    modules: frozenset[str]  # The last part of the name of each module and package.
    methods: frozenset[str]  # Those that its classes share with a dict of Python 2.
    imported: frozenset[str]  # The words of its imports.
    script_folders: frozenset[str]
    alters_path: bool

    def is_only_imported(self, folder: str) -> bool:
        """Whether the files there are always loaded as parts of their package."""
        is_used = basename(folder) in self.imported
        return is_used and folder not in self.script_folders and not self.alters_path

    @property
    def own_names(self) -> frozenset[str]:
        """What does not speak for Python 2 here. pandas long had `iteritems`."""
        return self.modules | self.methods | ({"iteritems"} if "pandas" in self.imported else set())


def outline_of(paths: Iterable[str], read: Callable[[str], str]) -> ProjectOutline:
    paths = frozenset(paths)
    methods, imports, scripts, alters_path = set(), set(), set(), False
    for path in paths:
        text = "\n" + read(path)
        methods.update(_METHOD.findall(text))
        imports.update(_IMPORT.findall(text))
        alters_path |= "sys.path" in text
        if "__main__" in text:
            scripts.add(dirname(path))
    modules = {basename(path.removesuffix("/__init__.py")).removesuffix(".py") for path in paths}
    return ProjectOutline(
        paths,
        frozenset(modules),
        frozenset(methods),
        frozenset(re.findall(r"\w+", " ".join(imports))),
        frozenset(scripts),
        alters_path,
    )
