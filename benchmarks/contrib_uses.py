"""Counts the uses of `tf.contrib` in released projects, and the share that has a successor."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks.suites.catalog import Suite, load_suites
from benchmarks.suites.sources import source_folder
from migrator.analysis.names.module import is_within
from migrator.analysis.names.project import Project
from migrator.knowledge.symbols import look_up


def projects() -> list[Suite]:
    """The suites, and the releases that ship no tests that could be run."""
    further = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return load_suites() + [Suite(name, test_files=(), **facts) for name, facts in further.items()]


def uses(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each mention of a contrib name in code, and whether that name has a successor.

    Imports, and mentions of a module, only lead to the uses and are not counted.
    """
    paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*.py")]
    project = Project(paths, lambda path: (folder / path).read_text("utf-8", "replace"))
    for path in project.all_paths:
        module = project.module(path) if "contrib" in project.text(path) else None
        for reference in module.tensorflow_references if module else ():
            symbol = is_within(reference.dotted, "tensorflow.contrib") and look_up(reference.dotted)
            if symbol and not (symbol.is_module and symbol.name == reference.dotted):
                yield reference.dotted, bool(symbol.successors)


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--missing", default=20, help="How many names without a successor to list.")
def main(folders: Sequence[Path], missing: int) -> None:
    """Count in the declared releases, and in any further FOLDERS."""
    sources = {suite.name: source_folder(suite) for suite in projects()}
    sources |= {folder.name: folder for folder in folders}
    lacking: defaultdict[str, Counter[str]] = defaultdict(Counter)
    total = 0
    click.echo("| Project | Uses | With a successor |\n|---|--:|--:|")
    for project, folder in sources.items():
        found = list(uses(folder))
        total += len(found)
        click.echo(f"| {project} | {len(found)} | {sum(has for _, has in found)} |")
        for name, has_successor in found:
            if not has_successor:
                lacking[name][project] += 1
    covered = total - sum(users.total() for users in lacking.values())
    click.echo(f"| All | {total} | {covered / total:.1%} |\n")
    for name in sorted(lacking, key=lambda name: (-lacking[name].total(), name))[:missing]:
        click.echo(f"{lacking[name].total():4} {name} ({', '.join(lacking[name])})")


if __name__ == "__main__":
    main()
