"""Whatever goes wrong, each file is whole and the message is clear."""

import errno
import os
import resource
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from migrator.project.model import Entry, Kind
from migrator.project.run import workers
from migrator.project.run.one_file import FileMigrator
from migrator.rules import all_rules

MIGRATOR = [sys.executable, "-m", "migrator"]
# Permissions bind root too once it gives up the capabilities that override them.
UNPRIVILEGED = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)
DIES_IN_THE_SECOND_WRITE = """
import os, sys
from migrator.cli import main
number, calls = int(sys.argv.pop()), iter([False, True])
os.fsync = lambda file: next(calls) and os.kill(os.getpid(), number)
main()
"""


def run(command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_leaves_each_file_old_or_new(cli, write, old, new, number):
    write({"src/a.py": old, "src/b.py": old})
    killed = run([sys.executable, "-c", DIES_IN_THE_SECOND_WRITE, "src", "--in-place", f"{number}"])
    assert [Path(f"src/{name}.py").read_text() for name in "ab"] == [new, old]
    if number == signal.SIGTERM:
        assert "each file is whole" in killed.stderr
        assert sorted(os.listdir("src")) == [".migrator.json", "a.py", "b.py"]
    assert list(cli("src", "--in-place", "--json", "-").files) == ["a.py", "b.py"]
    assert Path("src/b.py").read_text() == new


DIES_BEFORE_THE_DIGESTS = """
import os
from migrator.cli import main
from migrator.project.output import sync
save, calls = sync.save_record, iter([False, True])
sync.save_record = lambda *given: os.kill(os.getpid(), 9) if next(calls) else save(*given)
main()
"""


def test_after_a_kill_our_files_are_still_ours(cli, write, old, new):
    write({"src/a.py": old, "src/b.py": old})
    run([sys.executable, "-c", DIES_BEFORE_THE_DIGESTS, "src", "dst"])
    assert Path("dst/a.py").read_text() == new
    write({"dst/b.py": "edited\n"})
    done = cli("src", "dst", "--only", "version-magic", "--json", "-")
    assert [file["status"] for file in done.files.values()] == ["unchanged", "kept"]
    assert [Path(f"dst/{name}.py").read_text() for name in "ab"] == [old, "edited\n"]
    assert sorted(os.listdir("dst")) == [".migrator.json", "a.py", "b.py"]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("src dst >&-", 0, ""),
        ("src dst >&- 2>&- <&-", 0, ""),
        ("src --diff >&-", 2, "error: standard output is closed"),
        ("verify src src --json - >&-", 2, "error: standard output is closed"),
        ("- <&-", 2, "error: standard input is closed"),
    ],
)
def test_closed_streams(write, old, new, command, status, message):
    write({"src/a.py": old})
    done = run(f"{shlex.join(MIGRATOR)} {command}", shell=True)
    assert (done.returncode, done.stderr.partition(",")[0].strip()) == (status, message)
    assert status or Path("dst/a.py").read_text() == new


def test_windows_gets_no_more_workers_than_it_takes(monkeypatch):
    def pool(source, entries, options, count):
        yield count
        return [], []

    entries = [Entry("a.py", Kind.PYTHON)] * 1000
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "_until_a_worker_dies", pool)
    assert set(workers.migrate_entries(None, entries, None, 128)) == {61}


def test_a_write_that_is_cut_short_leaves_the_old_file(write, old, new):
    large = old + "# padding\n" * 1000
    write({"src/large.py": large, "src/small.py": old})
    done = run(
        [*MIGRATOR, "src", "--in-place"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.returncode == 2
    assert "src/large.py: not written: File too large" in done.stderr
    assert {p.name: p.read_text() for p in Path("src").glob("*.py")} == {
        "large.py": large,
        "small.py": new,
    }


def test_a_full_disk_stops_the_run_with_one_message(cli, write, old, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write({"src/a.py": old, "src/b.py": old})
    monkeypatch.setattr(os, "replace", no_space)
    done = cli("src", "dst")
    assert (done.status, os.listdir("dst")) == (2, [])
    assert done.err.count("No space left on device") == 1


def test_folders_and_files_without_permission(write, old, new):
    write({f"src/{name}.py": old for name in ("locked/a", "hidden/b", "secret", "open")})
    for path, mode in {"src/locked": 0o555, "src/hidden": 0, "src/secret.py": 0}.items():
        os.chmod(path, mode)
    done = run([*UNPRIVILEGED, *MIGRATOR, "src", "--in-place"])
    for path in ("src/locked", "src/hidden"):
        os.chmod(path, 0o755)
    assert done.returncode == 2
    assert "src/locked/a.py: not written: Permission denied" in done.stderr
    assert "src/hidden:1: cannot be listed" in done.stdout
    assert "src/secret.py:1: cannot be read" in done.stdout
    assert [Path(f"src/{name}.py").read_text() for name in ("locked/a", "open")] == [old, new]


def test_a_file_edited_during_the_run_is_not_overwritten(cli, write, old, monkeypatch):
    migrate = FileMigrator.migrate

    def migrate_then_edit(self, entry):
        outcome = migrate(self, entry)
        write({"src/a.py": "saved just now\n"})
        return outcome

    write({"src/a.py": old})
    monkeypatch.setattr(FileMigrator, "migrate", migrate_then_edit)
    assert "edited during the run" in cli("src", "--in-place").err
    assert Path("src/a.py").read_text() == "saved just now\n"


def test_a_failing_rule_costs_one_file(cli, write, old, new, monkeypatch):
    rule = type(next(rule for rule in all_rules() if not rule.eager))
    apply = rule.apply
    monkeypatch.setattr(
        rule, "apply", lambda self, file: 1 / 0 if "boom" in file.source.text else apply(self, file)
    )
    write({"src/a.py": old + "# boom\n", "src/b.py": old})
    done = cli("src", "dst", "--json", "-")
    assert (done.status, done.files["a.py"]["status"]) == (1, "failed")
    assert [Path(f"dst/{name}.py").read_text() for name in "ab"] == [old + "# boom\n", new]


DIES_ON_ONE_FILE = """
import multiprocessing, os
from migrator.cli import main
from migrator.project.run.one_file import FileMigrator
multiprocessing.set_start_method("fork")
migrate = FileMigrator.migrate
FileMigrator.migrate = lambda s, entry: os._exit(9) if entry.path == "3.py" else migrate(s, entry)
main()
"""


def test_a_worker_that_dies_costs_one_file(write, old, new):
    write({f"src/{number}.py": old for number in range(8)})
    done = run([sys.executable, "-c", DIES_ON_ONE_FILE, "src", "dst", "--jobs", "2"])
    assert done.returncode == 1
    assert "src/3.py:1: the process that migrated it died" in done.stdout
    assert [Path(f"dst/{n}.py").read_text() for n in range(8)] == [new] * 3 + [old] + [new] * 4
