"""Helpers that bring back what a name still in use did on TensorFlow 1.15 or NumPy 1.18.

Each file holds one definition, which is written into users' files under the name of the file.
What stands above the definition is not: the user's own imports of those modules are used.
"""

import re
from pathlib import Path


def source_of(name: str) -> tuple[str, dict[str, str], list[str]]:
    """The definition, the modules that it needs at the top by name, and the helpers it calls."""
    text = Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
    head, keyword, rest = re.split(r"(?m)^(def\b|class\b|@)", text, maxsplit=1)
    imports = re.findall(r"(?m)^import (\w+)(?: as (\w+))?", head)
    helpers = re.findall(rf"(?m)^from {__name__}\.(\w+) import", head)
    return keyword + rest, {alias or module: module for module, alias in imports}, helpers
