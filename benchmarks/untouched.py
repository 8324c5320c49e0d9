"""Migrates released TensorFlow 2 packages, which must come back byte for byte."""

import sys
import tempfile
from pathlib import Path

from benchmarks.suites.commands import run_tool

_RELEASES = ("dm-sonnet==2.0.2", "gpflow==2.9.2", "tensorflow-similarity==0.17.1")


def main() -> int:
    damaged = False
    for release in _RELEASES:
        with tempfile.TemporaryDirectory() as scratch:
            old, new = Path(scratch, "old"), Path(scratch, "new")
            options = ["--no-deps", "--no-compile", "--ignore-requires-python", "--target", old]
            run_tool([sys.executable, "-m", "pip", "install", *map(str, options), release])
            run_tool([sys.executable, "-m", "migrator", old, new])  # A finding is an error here.
            paths = [path.relative_to(old) for path in old.rglob("*.py")]
            changed = [p for p in paths if (old / p).read_bytes() != (new / p).read_bytes()]
        print(f"{release}: {len(changed)} of {len(paths)} Python files changed", *changed, sep="\n")
        damaged |= bool(changed)
    return int(damaged)


if __name__ == "__main__":
    sys.exit(main())
