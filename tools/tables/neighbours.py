"""Finds what SciPy, pandas and their like have removed since the days of TensorFlow 1."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from migrator.knowledge.store import DATA
from tools.tables.listing import is_under, parent

_PROBE = Path(__file__).with_name("neighbour_probe.py")
# By package, its distribution, and a release of that time that has a wheel for Python 3.7.
_RELEASES = {
    "PIL": ("pillow", "5.4.1"),
    "matplotlib": ("matplotlib", "2.2.5"),
    "networkx": ("networkx", "2.2"),
    "pandas": ("pandas", "0.25.3"),
    "scipy": ("scipy", "1.1.0"),
    "skimage": ("scikit-image", "0.14.2"),
    "sklearn": ("scikit-learn", "0.19.2"),
}


def lost_names(baseline_python: Path) -> dict[str, list[str]]:
    """By package, the outermost names that are gone."""
    with tempfile.TemporaryDirectory() as scratch:
        then = [*map("==".join, _RELEASES.values()), "numpy==1.15.4"]
        old = _listed(baseline_python, then, Path(scratch, "old"), "-")
        today = [distribution for distribution, _ in _RELEASES.values()]
        new = _listed(Path(sys.executable), today, Path(scratch, "new"), f"{scratch}/old.json")
    lost = sorted(name for name in old - new if parent(name) in new)
    return {package: [name for name in lost if is_under(name, package)] for package in _RELEASES}


def _listed(python: Path, requirements: list[str], folder: Path, earlier: str) -> set[str]:
    options = ["--python", str(python), "--target", str(folder)]
    subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", *options, *requirements], check=True
    )
    output = folder.with_suffix(".json")
    subprocess.run([python, "-I", _PROBE, output, folder, earlier, *_RELEASES], check=True)
    return set(json.loads(output.read_text(encoding="utf-8")))


if __name__ == "__main__":
    table = json.dumps(lost_names(Path(sys.argv[1])), indent=0)
    (DATA / "lost_neighbours.json").write_text(table + "\n", encoding="utf-8")
