"""The Python that the user names for the baseline: where it is, and what it has installed."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from migrator.verify.model import VerifyError
from migrator.verify.run.interpreter import environment

_HOW_TO_GET_ONE = "`python -m migrator baseline` builds one and prints its path"
# Importing TensorFlow to ask would take seconds.
_PRINT_VERSION = r"""import os, re, sys
sys.path[:] = filter(None, sys.path)
import importlib.util
package = importlib.util.find_spec('tensorflow').origin
names = ' '.join(os.listdir(os.path.dirname(os.path.dirname(package))))
release = r'\b(?:(?:\w+_)?tensorflow|tf_nightly)(?:_[cg]pu)?-(\d\S*?)(?:-py\S+)?\.\w+-info'
print(*re.findall(release, names)[:1] or ['(version unknown)'])"""


def parse_python(given: str | None) -> Path | None:
    if given is not None and not given.strip():  # As when the command in `"$(...)"` has failed.
        raise VerifyError(f"--baseline-python is empty, so it names no Python; {_HOW_TO_GET_ONE}")
    return None if given is None else Path(given)


def executable(given: Path) -> Path:
    """Absolute, with links left alone: a virtual environment is known by its link's place."""
    for candidate in (given.expanduser(), given.expanduser() / "bin" / "python"):
        if found := shutil.which(candidate):
            return Path(os.path.abspath(found))
    if given.is_file() and os.access(given, os.X_OK):
        return Path(os.path.abspath(given))
    raise VerifyError(f"{given}: no such Python; {_HOW_TO_GET_ONE}")


def variables_for(python: Path, asked: Mapping[str, str]) -> dict[str, str]:
    """Shuts the user site out, unless that is the only place where it has a TensorFlow."""
    plain = {"PYTHONHOME": "", **asked}
    shut = {"PYTHONNOUSERSITE": "1", **plain}
    return shut if tensorflow_version(python, shut) else plain


def tensorflow_version(python: Path, added: Mapping[str, str]) -> str:
    """Empty if it finds no TensorFlow."""
    try:
        asked = subprocess.run(
            [python, "-c", _PRINT_VERSION],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment(added, legacy_keras=False),
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise VerifyError(f"cannot run {python}: {error.strerror}") from error
    return "" if asked.returncode else asked.stdout.strip().rpartition("\n")[2]
