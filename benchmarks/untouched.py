"""Migrates released TensorFlow 2 and Keras 3 packages, which must come back byte for byte."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.suites.commands import run_tool

_RELEASES = (
    *("dm-sonnet==2.0.2", "gpflow==2.9.2", "tensorflow-similarity==0.17.1"),
    *("keras-rs==0.2.1", "keras-tuner==1.4.7"),
)


def main() -> int:
    damaged = False
    for release in _RELEASES:
        with tempfile.TemporaryDirectory() as scratch:
            old, new = Path(scratch, "old"), Path(scratch, "new")
            options = ["--no-deps", "--no-compile", "--ignore-requires-python", "--target", old]
            run_tool([sys.executable, "-m", "pip", "install", *map(str, options), release])
            command = [sys.executable, "-m", "migrator", str(old), str(new), "--json", "-"]
            report = json.loads(subprocess.run(command, capture_output=True).stdout)
            paths = [path.relative_to(old) for path in old.rglob("*.py")]
            changed = [p for p in paths if (old / p).read_bytes() != (new / p).read_bytes()]
        print(f"{release}: {len(changed)} of {len(paths)} Python files changed", *changed, sep="\n")
        rules = Counter(each["rule"] for file in report["files"] for each in file["findings"])
        print(f"findings: {dict(rules)}")
        # Code for an early TensorFlow 2 can use names that the supported releases have lost.
        damaged |= bool(changed or rules.keys() - {"missing-name"})
    return int(damaged)


if __name__ == "__main__":
    sys.exit(main())
