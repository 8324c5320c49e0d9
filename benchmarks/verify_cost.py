"""What `verify` costs beside plain pytest: in all, inside tests, and in memory."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

CORPUS = Path(__file__).parents[1] / "corpus"
VERIFY = [sys.executable, "-m", "migrator", "verify", "--device=cpu", "--no-cache", "-n1"]

# Loaded into every pytest, ours and the plain ones, so that both are timed in the same way.
STOPWATCH = """
import os, time, pytest

@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if item.name != "test_session":
        with open(os.environ["STOPWATCH_LOG"], "a") as log:
            print(wall, cpu, file=log)
"""
FETCHING_TEST = """
import tensorflow.compat.v1 as tf

def test_fetches():
    with tf.Graph().as_default(), tf.Session() as sess:
        n = tf.placeholder(tf.float32, [])
        megabyte = tf.fill([512, 512], n)
        for i in range({count}):
            last = sess.run(megabyte, {{n: i}})
    assert last[0, 0] == {count} - 1
"""
# The worst case for recording: nothing but the smallest runs and assertions.
TIGHT_LOOP_TEST = """
import tensorflow.compat.v1 as tf

class Loop(tf.test.TestCase):
    def test_loop(self):
        with tf.Graph().as_default(), tf.Session() as sess:
            x = tf.placeholder(tf.float32, [2])
            doubled = x * 2
            for i in range(5000):
                self.assertAllEqual([2 * i, 2], sess.run(doubled, {x: [i, 1]}))
"""
PEAKS = """
import resource, sys
from migrator.cli import run
status = run(sys.argv[1:])
print(*(resource.getrusage(who).ru_maxrss >> 10 for who in (0, -1)))
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    wall_in_tests: float
    cpu_in_tests: float


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _measure(commands: list[tuple[list[str], Path]]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stopwatch.py").write_text(STOPWATCH)
        log = Path(folder, "log")
        variables = {"PYTHONPATH": folder, "PYTEST_PLUGINS": "stopwatch", "STOPWATCH_LOG": str(log)}
        wall, cpu = time.perf_counter(), _children_cpu()
        for command, where in commands:
            done = subprocess.run(
                command, cwd=where, env=os.environ | variables, capture_output=True, text=True
            )
            if done.returncode:
                raise click.ClickException(f"{command} failed:\n{done.stdout}{done.stderr}")
        wall, cpu = time.perf_counter() - wall, _children_cpu() - cpu
        rows = [tuple(map(float, line.split())) for line in log.read_text().splitlines()]
    return Cost(wall, cpu, sum(row[0] for row in rows), sum(row[1] for row in rows))


def _compare_time(title: str, old: Path, new: Path, baseline: str) -> None:
    plain = []
    for python, tree in ((baseline, old), (sys.executable, new)):
        pytest = [python, "-B", "-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider"]
        pytest += [f"--rootdir={tree}", f"--confcutdir={tree}"]
        plain += [([*pytest, str(file)], tree) for file in sorted(tree.rglob("*_test.py"))]
    theirs = _measure(plain)
    with tempfile.TemporaryDirectory() as folder:
        # Without its settings, which add scripts that pytest does not run.
        tests = Path(folder, old.name)
        shutil.copytree(old, tests, ignore=shutil.ignore_patterns("pyproject.toml"))
        ours = _measure([([*VERIFY, str(tests), str(new), "--baseline-python", baseline], CORPUS)])
    click.echo(f"\n| {title}, s | pytest, once per file | verify -n 1 | Ratio |\n|---|---|---|---|")
    for name, before in vars(theirs).items():
        after = getattr(ours, name)
        label = name.replace("_", " ").replace("cpu", "CPU")
        click.echo(f"| {label} | {before:.1f} | {after:.1f} | {after / before:.2f} |")


def _compare_memory(baseline: str) -> None:
    click.echo("\n| Megabytes fetched | Peak of the checker | Of a test process |\n|---|---|---|")
    for count in (100, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "fetch_test.py").write_text(FETCHING_TEST.format(count=count))
            command = [sys.executable, "-c", PEAKS, *VERIFY[3:], folder, folder, "--timeout=600"]
            command += ["--baseline-python", baseline]
            done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
        checker, tests = done.stdout.split()[-2:]
        click.echo(f"| {count:,} | {checker} MB | {tests} MB |")


@click.command(help=__doc__)
@click.option("--baseline-python", envvar="MIGRATOR_BASELINE_PYTHON", required=True)
@click.option("--only", type=click.Choice(["time", "memory"]))
def main(baseline_python: str, only: str | None) -> None:
    baseline = os.path.abspath(baseline_python)
    if only != "memory":
        _compare_time("The corpus", CORPUS / "tf1", CORPUS / "tf2", baseline)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "loop_test.py").write_text(TIGHT_LOOP_TEST)
            _compare_time("A tight loop", Path(folder), Path(folder), baseline)
    if only != "time":
        _compare_memory(baseline)


if __name__ == "__main__":
    main()
