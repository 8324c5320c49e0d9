"""Which file in a folder holds pytest's settings."""

from __future__ import annotations

import contextlib
import os
import re

# In pytest's order of precedence, each with the section that it needs.
SETTINGS_FILES = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": r"\[\s*tool\.pytest\b",
    "tox.ini": r"\[pytest\]",
    "setup.cfg": r"\[tool:pytest\]",
}
BEFORE_PYTEST_9 = {
    **{name: section for name, section in SETTINGS_FILES.items() if "pytest.toml" not in name},
    "pyproject.toml": r"\[\s*tool\.pytest\.ini_options\b",
}


def settings_file(folder: str, known: dict[str, str] = SETTINGS_FILES) -> str | None:
    for name, section in known.items():
        path = os.path.join(folder, name)
        with contextlib.suppress(OSError), open(path, "rb") as file:
            if re.search(r"(?m)^\s*" + section, file.read().decode("utf-8-sig", "replace")):
                return path
    return None
