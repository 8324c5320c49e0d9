"""Counts the TensorFlow names in the benchmark's projects, and lists those of 95% of the uses."""

import ast
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.suites.catalog import load_batches, load_suites
from benchmarks.suites.sources import source_folder
from migrator.analysis.names.project import Project
from migrator.codemod.python_2.choice import FirstStage
from migrator.knowledge import store
from migrator.model.options import Options
from migrator.model.past import Recollection

LIST = Path(__file__).parents[1] / "corpus" / "common-names.txt"
_SHARE = 0.95


def names_in(root: Path) -> Counter[str]:
    """Public names of TensorFlow 1.15 and of its contrib, without `tensorflow.`."""
    paths = [path.relative_to(root).as_posix() for path in root.rglob("*.py") if path.is_file()]

    def saved(path: str) -> str:
        return (root / path).read_text(encoding="utf-8", errors="replace")

    stage = FirstStage(paths, saved, lambda _: Recollection(), Options())
    project = Project(paths, saved, as_python_3=stage.view)
    found: Counter[str] = Counter()
    for path in paths:
        with warnings.catch_warnings(action="ignore"), suppress(RecursionError):
            module = project.module(path) if "tensorflow" in saved(path) else None
            for node in module.nodes(ast.Attribute) if module else ():
                if module and not isinstance(module.parent(node), ast.Attribute):
                    found.update(_known(module.resolve(node) or ""))
    return found


def _known(dotted: str) -> Iterator[str]:
    name = dotted.removeprefix("tensorflow.").removeprefix("compat.v1.")
    if dotted.startswith("tensorflow.contrib."):
        yield name
    elif dotted.startswith("tensorflow."):
        while name and name not in store.v1():
            name = name.rpartition(".")[0]
        yield from [name] * (store.v1().get(name, store.MODULE) != store.MODULE)


def main() -> None:
    """Each project has the same weight, or the largest would choose for all."""
    shares: dict[str, float] = defaultdict(float)
    counts = [names_in(source_folder(suite)) for suite in (*load_suites(), *load_batches())]
    for count in filter(None, counts):
        for name, uses in count.items():
            shares[name] += uses / max(count.total(), 100)
    lines, covered, total = [], 0.0, sum(shares.values())
    for name in sorted(shares, key=lambda name: (-shares[name], name)):
        if covered < _SHARE:
            covered += shares[name] / total
            lines.append(f"{name} {shares[name] / total:.5f}\n")
    LIST.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
