"""The major version of TensorFlow that a project's dependency files ask for."""

import re

from migrator.analysis.names.project import Project
from migrator.tables.dependency_files import is_dependency_file

# As pip, conda and Poetry write it.
_REQUIREMENT = re.compile(
    r"""(?m)^[^#\n]*?(?<![\w-])tensorflow(?:[-_](?:[cg]pu|macos))?(?:\[[\w,-]*\])?"""
    r"""(?:\s*=\s*["']|\s*\(?)((?:\s*(?:[<>=~!]=?|\^)\s*[\d.*]+\w*\s*,?)+|[\d.]+)"""
)
_BOUND = re.compile(r"([<>=~!^]*)\s*(\d+)((?:\.\d+)*)")


def declared_major(project: Project) -> int | None:
    """1 or 2, if the files that name a version agree on one."""
    texts = (project.text(path) for path in project.all_paths if is_dependency_file(path))
    majors = {_major(bounds) for text in texts for bounds in _REQUIREMENT.findall(text)} - {None}
    return majors.pop() if len(majors) == 1 else None


def _major(bounds: str) -> int | None:
    for operator, major, rest in _BOUND.findall(bounds):
        if operator == "<":
            if major == "1" or (major == "2" and not rest.strip(".0")):
                return 1
        elif operator == "<=":
            if major == "1":
                return 1
        elif operator != "!=" and (major == "2" or not operator.startswith(">")):
            return 2 if major == "2" else 1
    return None
