"""The names under which projects keep their dependencies, in any case of letters."""

import re

_NAMES = re.compile(
    r"(?i)(?:^|/)(?:setup\.(?:py|cfg)|pyproject\.toml"
    r"|(?:[^/]*[-_.])?(?:env|environment|conda)(?:[-_.][^/]*)?\.ya?ml"
    r"|(?:[^/]*[-_.])?(?:requirements?|constraints?|reqs)(?:[^/]*|/[^/]+)\.(?:txt|in|pip))$"
)
# Files that their own tool writes, and the command for that.
LOCKS = {
    "Pipfile": "pipenv lock",
    "Pipfile.lock": "pipenv lock",
    "pdm.lock": "pdm lock",
    "poetry.lock": "poetry lock",
    "uv.lock": "uv lock",
}


def is_dependency_file(path: str) -> bool:
    return _NAMES.search(path) is not None
