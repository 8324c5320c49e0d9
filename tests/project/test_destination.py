"""What people do in DST survives, and nothing is written outside it."""

import os
import shutil
from pathlib import Path

import pytest


def snapshot(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def test_a_file_edited_by_hand_is_kept_until_forced(cli, write, old, new):
    write({"src/a.py": old})
    cli("src", "dst")
    write({"dst/a.py": "mine\n"})
    for _ in range(2):
        run = cli("src", "dst")
        assert (run.status, Path("dst/a.py").read_text()) == (0, "mine\n")
        assert "1 kept" in run.out
    assert cli("src", "dst", "--check").status == 1
    write({"src/a.py": old + "y = 1\n"})
    run = cli("src", "dst")
    assert (run.status, "its migration has changed since" in run.out) == (1, True)
    assert "-mine\n" in cli("src", "dst", "--diff").out
    assert cli("src", "dst", "--force").status == 0
    assert Path("dst/a.py").read_text() == new + "y = 1\n"


def test_one_edited_file_is_kept_too(cli, write, old):
    write({"a.py": old})
    cli("a.py", "b.py")
    write({"a.py": old + "y = 1\n"})
    assert cli("a.py", "b.py").status == 0
    write({"b.py": "mine\n"})
    assert (cli("a.py", "b.py").status, Path("b.py").read_text()) == (0, "mine\n")


def test_files_that_it_did_not_write_are_kept(cli, write, old):
    write({"src/a.py": old, "dst/a.py": "mine\n", "dst/extra.py": "mine too\n"})
    run = cli("src", "dst", "--json", "-")
    assert (run.status, run.files["a.py"]["status"]) == (1, "kept")
    assert "not written by migrator" in run.err
    assert "extra.py (only in dst)" in run.err
    assert Path("dst/a.py").read_text() == "mine\n"
    cli("src", "dst", "--force")
    assert Path("dst/extra.py").read_text() == "mine too\n"


def test_an_untouched_file_follows_its_source(cli, write, old, new):
    write({"src/a.py": old})
    cli("src", "dst")
    write({"src/a.py": old + "y = 1\n"})
    assert cli("src", "dst").status == 0
    assert Path("dst/a.py").read_text() == new + "y = 1\n"


def test_a_file_whose_source_has_gone_is_removed_only_by_force(cli, write, old):
    write({"src/a.py": old, "src/sub/gone.py": old, "src/edited.py": old})
    cli("src", "dst")
    write({"dst/edited.py": "mine\n"})
    shutil.rmtree("src/sub")
    os.remove("src/edited.py")
    run = cli("src", "dst")
    assert (run.status, Path("dst/sub/gone.py").exists()) == (1, True)
    assert "gone.py has no source" in run.out
    assert cli("src", "dst", "--force").status == 0
    assert sorted(os.listdir("dst")) == [".migrator.json", "a.py", "edited.py"]


def test_a_second_run_writes_nothing_and_the_record_is_deterministic(cli, write, old):
    write({"src/a.py": old, "src/data.txt": "data"})
    cli("src", "dst")
    inodes = {path: path.stat().st_ino for path in Path("dst").iterdir()}
    cli("src", "dst")
    assert inodes == {path: path.stat().st_ino for path in Path("dst").iterdir()}
    cli("src", "else/where")
    cli("dst", "again")
    assert snapshot("dst") == snapshot("else/where") == snapshot("again")


@pytest.mark.parametrize(
    ("content", "message"),
    [("<<<<<<< HEAD", "is damaged"), ("[]", "is damaged"), ('{"format": 3}', "upgrade migrator")],
)
def test_an_unreadable_record_stops_the_run(cli, write, old, content, message):
    write({"src/a.py": old, "dst/.migrator.json": content})
    run = cli("src", "dst")
    assert (run.status, os.listdir("dst")) == (2, [".migrator.json"])
    assert message in run.err


@pytest.mark.parametrize("destination", ["src/out", "src/build/out"])
def test_a_destination_inside_the_source_is_not_migrated_again(cli, write, old, destination):
    write({"src/a.py": old})
    assert [cli("src", destination).status for _ in range(2)] == [0, 0]
    assert sorted(os.listdir(destination)) == [".migrator.json", "a.py"]


@pytest.mark.parametrize(
    "arguments",
    [("src", "src"), ("src", "alias"), ("src", "no/../src"), ("src", "."), ("src/a.py", "src")],
)
def test_a_destination_that_holds_the_source_is_refused(cli, write, old, arguments):
    write({"src/a.py": old})
    os.symlink("src", "alias")
    assert cli(*arguments, "--force").status == 2
    assert snapshot("src") == {"a.py": old.encode()}


@pytest.mark.parametrize("force", [(), ("--force",)])
def test_nothing_is_written_through_a_link(cli, write, old, new, force):
    write({"src/a.py": old, "src/sub/deep/b.py": old, "src/c.py": old})
    write({"outside/a.py": "theirs", "outside/c.py": "theirs"})
    os.mkdir("dst")
    os.symlink("../outside/a.py", "dst/a.py")
    os.symlink("../outside", "dst/sub")
    os.symlink("../outside/record", "dst/.migrator.json")
    os.link("outside/c.py", "dst/c.py")
    assert cli("src", "dst", *force).status == (0 if force else 1)
    assert snapshot("outside") == {"a.py": b"theirs", "c.py": b"theirs"}
    assert sorted(os.listdir("outside")) == ["a.py", "c.py"]
    if force:
        assert Path("dst/a.py").read_text() == Path("dst/sub/deep/b.py").read_text() == new


def test_a_folder_in_the_way_is_kept_even_by_force(cli, write, old):
    write({"src/a.py": old, "dst/a.py/notes.txt": "mine"})
    assert cli("src", "dst", "--force").status == 1
    assert Path("dst/a.py/notes.txt").read_text() == "mine"


def test_links_stay_links(cli, write, old, new):
    write({"src/lib/a.py": old, "data/table.txt": "rows"})
    kept = {"b.py": "lib/a.py", "alias": "lib", "loop": "loop", "up": ".", "dangling": "../no"}
    for name, target in {**kept, "data": "../data", "c.py": Path("src/lib/a.py").resolve()}.items():
        os.symlink(target, f"src/{name}")
    assert cli("src", "far/dst").status == 0
    assert {name: os.readlink(f"far/dst/{name}") for name in kept} == kept
    assert Path("far/dst/b.py").read_text() == Path("far/dst/c.py").read_text() == new
    assert Path("far/dst/data/table.txt").read_text() == "rows"
    assert cli("src", "far/dst", "--check").status == 0


def test_in_place_reports_a_link_that_leaves_the_tree(cli, write, old, new):
    write({"src/plain.py": "", "outside.py": old})
    os.symlink("../outside.py", "src/a.py")
    run = cli("src", "--in-place")
    assert (run.status, Path("outside.py").read_text()) == (1, old)
    assert "links to a file outside the tree" in run.out
    assert cli("src/a.py", "--in-place").status == 0
    assert (Path("src/a.py").is_symlink(), Path("outside.py").read_text()) == (True, new)
