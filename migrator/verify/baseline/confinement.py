"""Keeps the baseline's Python and its pip away from the user's own packages.

It is done with files in the environment, so that it holds for commands that the user types too.
"""

import os
from pathlib import Path

# Each of these makes pip install somewhere else.
_PIP_PLACES = ("target", "prefix", "root", "python")
_NO_USER_SITE = "include-system-site-packages = false\n"
# Python runs this line as it starts. Variables outrank any settings file of pip's. With
# `real_prefix`, pip takes a conda prefix for a virtual environment, and removes nothing outside it.
_AT_START = (
    "import os, sys; "
    f"[os.environ.pop('PIP_' + name.upper(), None) for name in {_PIP_PLACES}]; "
    "os.environ['PIP_USER'] = '0'; "
    "sys.prefix == sys.base_prefix and setattr(sys, 'real_prefix', sys.prefix)\n"
)


def confine(folder: Path) -> None:
    """`folder` is a conda prefix or a virtual environment, of Python 3.7."""
    on_windows = os.name == "nt"
    if not (folder / "pyvenv.cfg").exists():
        (folder / "pyvenv.cfg").write_text(_NO_USER_SITE, encoding="utf-8")
    unset = "".join(f"{name} =\n" for name in _PIP_PLACES)
    settings = folder / ("pip.ini" if on_windows else "pip.conf")
    settings.write_text(f"[global]\n{unset}[install]\n{unset}", encoding="utf-8")
    packages = site_packages(folder)
    packages.mkdir(parents=True, exist_ok=True)
    (packages / "migrator-baseline.pth").write_text(_AT_START, encoding="utf-8")


def site_packages(folder: Path) -> Path:
    return folder / ("Lib" if os.name == "nt" else "lib/python3.7") / "site-packages"


def confined_variables() -> dict[str, str]:
    """For the tools that build it. The caller's settings of Python are for another Python."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | {"PYTHONNOUSERSITE": "1"}
