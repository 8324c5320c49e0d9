"""`python -m benchmarks.speed [PART...]`. docs/benchmarks.md has the method."""

import compileall
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks.speed import inputs
from benchmarks.speed.timing import Timing, migrator, stock

_REPEATS = 3
_COPIES = 10


def one_file(work: Path) -> Iterator[str]:
    file = inputs.median_test_file(inputs.real_tree(work / "src", 1))
    theirs = min(stock(file, work / f"stock{n}.py") for n in range(_REPEATS))
    ours = min(migrator(file, work / f"ours{n}.py") for n in range(_REPEATS))
    yield f"{file.name}, {len(file.read_bytes().splitlines())} lines, best of {_REPEATS}"
    yield f"tf_upgrade_v2: {theirs}"
    yield f"migrator: {ours}; {_speed_up(ours, theirs)}"
    eager = min(migrator(file, work / f"eager{n}.py", "--eager") for n in range(_REPEATS))
    yield f"migrator --eager: {eager}; {_speed_up(eager, theirs)}"


def tree(work: Path) -> Iterator[str]:
    source = inputs.real_tree(work / "src", 1)
    yield inputs.describe(source)
    theirs = stock(source, work / "stock")
    yield f"tf_upgrade_v2: {theirs}"
    alone = migrator(source, work / "alone", cores=1)
    yield f"migrator, one core: {alone}; {_speed_up(alone, theirs)}"
    both = migrator(source, work / "both")
    yield f"migrator, two cores: {both}; {_speed_up(both, theirs)}"


def large_tree(work: Path) -> Iterator[str]:
    source = inputs.real_tree(work / "src", _COPIES)
    yield inputs.describe(source)
    ours = migrator(source, work / "ours")
    theirs = stock(source, work / "stock")
    yield f"tf_upgrade_v2: {theirs}"
    yield f"migrator, two cores: {ours}; {_speed_up(ours, theirs)}"


def large_tree_quick(work: Path) -> Iterator[str]:
    """`tf_upgrade_v2` takes each file alone, so one copy and its start-up tell its time for all."""
    source = inputs.real_tree(work / "src", _COPIES)
    yield inputs.describe(source)
    (work / "empty.py").touch()
    start_up = stock(work / "empty.py", work / "stock.py")
    one = stock(source / "copy0", work / "stock")
    wall, cpu = (
        start + _COPIES * (whole - start)
        for start, whole in [(start_up.wall, one.wall), (start_up.cpu, one.cpu)]
    )
    theirs = Timing(wall, cpu, one.megabytes)
    yield f"tf_upgrade_v2, one copy: {one}; so an estimated {wall:.0f} s for all"
    ours = migrator(source, work / "ours")
    yield f"migrator, two cores: {ours}; an estimated {_speed_up(ours, theirs)}"


def scale(work: Path) -> Iterator[str]:
    seconds = []
    for copies in (1, _COPIES):
        source, destination = inputs.real_tree(work / f"src{copies}", copies), work / f"dst{copies}"
        first = migrator(source, destination, cache=work / "cache")
        yield f"{inputs.describe(source)}: {first}"
        second = migrator(source, destination, cache=work / "cache")
        yield f"second run: {second}; {_share(second, first)} of the first"
        seconds.append(first.cpu)
    yield f"{seconds[1] / seconds[0]:.1f} times the CPU time for 10 times the files"


def growth(work: Path) -> Iterator[str]:
    for shape in (inputs.many_tests, inputs.one_long_test):
        for level in ([], ["--eager"]):
            seconds = []
            for steps in (1000, 4000):
                (work / "a_test.py").write_text(shape(steps))
                seconds.append(migrator(work / "a_test.py", "--diff", *level).cpu)
            yield (
                f"{' '.join([shape.__name__, *level])}: {seconds[0]:.2f} s CPU, and "
                f"{seconds[1] / seconds[0]:.1f} times that for 4 times the size"
            )


def report(work: Path) -> Iterator[str]:
    from playwright.sync_api import sync_playwright

    source, page_path = inputs.real_tree(work / "src", 1), work / "report.html"
    migrator(source, "--check", "--html", page_path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_path.as_uri())
        page.locator(".tiles").wait_for()
        page.screenshot()  # Only then has it surely been painted.
        seconds = time.perf_counter() - start
    size = page_path.stat().st_size / 1e6
    yield f"{inputs.describe(source)}: a page of {size:.1f} MB opens in {seconds:.2f} s"


def _speed_up(ours: Timing, theirs: Timing) -> str:
    return f"{theirs.wall / ours.wall:.1f} times as fast ({theirs.cpu / ours.cpu:.1f} in CPU time)"


def _share(part: Timing, whole: Timing) -> str:
    return f"{part.wall / whole.wall:.1%} ({part.cpu / whole.cpu:.1%} in CPU time)"


_PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    "one-file": one_file,
    "growth": growth,
    "report": report,
    "tree": tree,
    "scale": scale,
    "large-tree-quick": large_tree_quick,
    "large-tree": large_tree,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Run the given parts of the speed benchmark, or all of them."""
    # pip compiles what it installs, TensorFlow included; a checkout may have no bytecode.
    compileall.compile_dir(Path(__file__).parents[2] / "migrator", quiet=1)
    for name in parts or _PARTS:
        click.echo(name)
        with tempfile.TemporaryDirectory() as work:
            for line in _PARTS[name](Path(work)):
                click.echo(f"  {line}")


if __name__ == "__main__":
    main()
