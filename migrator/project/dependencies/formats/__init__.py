"""Reads what each kind of dependency file declares, and where."""

from collections.abc import Callable
from posixpath import basename

from migrator.project.dependencies.formats import conda, pyproject, requirements, setup_py
from migrator.project.dependencies.model import Declarations

_READERS: dict[str, Callable[[str], Declarations]] = {
    "environment.yaml": conda.read,
    "environment.yml": conda.read,
    "pyproject.toml": pyproject.read,
    "setup.cfg": requirements.read_setup_cfg,
    "setup.py": setup_py.read,
}


def read_declarations(path: str, text: str) -> Declarations:
    """Raises `ValueError` for a file that its own tool would refuse."""
    return _READERS.get(basename(path), requirements.read)(text)
