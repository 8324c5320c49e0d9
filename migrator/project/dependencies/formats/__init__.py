"""Reads what each kind of dependency file declares, and carries out a plan in its text."""

from posixpath import basename

from migrator.project.dependencies.formats.requirements import RequirementsFile
from migrator.project.dependencies.formats.setup_cfg import SetupCfg
from migrator.project.dependencies.formats.setup_py import SetupPy
from migrator.project.dependencies.model import Document


def read_document(path: str, text: str) -> Document:
    """Raises `DependencyError` for a file that its own tool would refuse."""
    name = basename(path).lower()
    # These two load a parser each, which most trees can do without.
    if name.endswith(".toml"):
        from migrator.project.dependencies.formats.pyproject import Pyproject

        return Pyproject(text)
    if name.endswith((".yml", ".yaml")):
        from migrator.project.dependencies.formats.conda import CondaFile

        return CondaFile(text)
    if name == "setup.py":
        return SetupPy(text)
    return SetupCfg(text) if name == "setup.cfg" else RequirementsFile(text)
