"""The benchmark's folder in the user's cache: downloads, and results that need no second run."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

_FORMAT = 1


def cache_folder() -> Path:
    return user_cache_path("migrator") / f"suites-{_FORMAT}"


def digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def folder_digest(folder: Path) -> str:
    """Changes with the name or content of any Python file below `folder`."""
    return digest(
        *(
            (path.relative_to(folder).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
            for path in sorted(folder.rglob("*.py"))
        )
    )


def built_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """`folder`, filled by `build` unless it exists. An interrupted build leaves nothing."""
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "draft"
            draft.mkdir()
            build(draft)
            if not folder.is_dir():  # Another run may have finished first.
                draft.rename(folder)
    return folder


def remembered(key: str, compute: Callable[[], Any]) -> Any:
    """The JSON value stored under `key`, computed on first use."""

    def store(folder: Path) -> None:
        (folder / "value.json").write_text(json.dumps(compute()), encoding="utf-8")

    folder = built_once(cache_folder() / "results" / key, store)
    return json.loads((folder / "value.json").read_text(encoding="utf-8"))
