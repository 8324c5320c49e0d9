"""The versions of TensorFlow and Keras that a project's dependency files ask for."""

import re

from migrator.analysis.names.project import Project
from migrator.knowledge.dependency_files import is_dependency_file

# As pip, conda and Poetry write it.
_BOUNDS = (
    r"""(?:\[[\w,-]*\])?"""
    r"""(?:\s*=\s*["']|\s*\(?)((?:\s*(?:[<>=~!]=?|\^)\s*[\d.*]+\w*\s*,?)+|[\d.]+)"""
)
_REQUIREMENT = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])tensorflow(?:[-_](?:[cg]pu|macos))?{_BOUNDS}")
_KERAS = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])[Kk]eras(?:-gpu)?(?=\s*[\[(<>=~!]){_BOUNDS}")
_BOUND = re.compile(r"([<>=~!^]*)\s*(\d+)((?:\.\d+)*)")


def declared_major(project: Project) -> int | None:
    """1 or 2, if the files that name a version agree on one. Failing that, Keras tells."""
    majors = set(map(_major, _declared(project, _REQUIREMENT))) - {None}
    if not majors and (keras := declared_keras(project)):
        return 1 if keras < (2, 4) else 2
    return majors.pop() if len(majors) == 1 else None


def declared_keras(project: Project) -> tuple[int, ...] | None:
    """The release of standalone Keras, if the files that bound it agree on its series."""
    found = {version for each in _declared(project, _KERAS) if (version := _keras_release(each))}
    return max(found) if len({version[:2] for version in found}) == 1 else None


def _declared(project: Project, requirement: re.Pattern[str]) -> list[str]:
    texts = (project.text(path) for path in project.all_paths if is_dependency_file(path))
    return [bounds for text in texts for bounds in requirement.findall(text)]


def _keras_release(bounds: str) -> tuple[int, ...] | None:
    """The newest that `bounds` admit. A lower bound tells only if it rules out 2.2."""
    lowest = None
    for operator, major, rest in _BOUND.findall(bounds):
        version = (*map(int, (major + rest).split(".")), 0, 0)[:3]
        if operator == "<" and version <= (2, 4, 0):
            return (2, version[1], version[2] - 1) if version[2] else (2, version[1] - 1, 4)
        if operator in ("", "=", "==", "<=") or (operator == "~=" and rest.count(".") > 1):
            return version
        if operator not in ("<", "!=") and version >= (2, 3):
            lowest = version
    return lowest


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
