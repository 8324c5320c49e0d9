"""The copies in which tests run."""

import os
import shutil
from pathlib import Path

import pytest

from migrator.verify.model import VerifyError
from migrator.verify.run import copy_layout
from migrator.verify.run.copies import Copies


@pytest.fixture
def copies(workspace):
    copies = Copies(workspace / "new", workspace / "new", workspace / "old")
    yield copies
    copies.close()


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_text() for p in folder.rglob("*")}


def test_a_used_copy_is_mended(copies, write):
    write({"new/a.txt": "a", "new/b.txt": "b", "new/deep/c.txt": "c", "new/d/e.txt": "e"})
    with copies.borrow() as copy, copies.borrow() as another:
        (copy / "a.txt").write_text("x")
        (copy / "b.txt").unlink()
        (copy / "b.txt").mkdir()
        shutil.rmtree(copy / "deep")
        (copy / "d" / "left.txt").touch()
        (copy / "d").chmod(0)
        (copy.parent / "beside.txt").touch()
        assert contents(another) == contents(Path("new"))
    with copies.borrow() as again:
        assert (again, contents(again)) == (copy, contents(Path("new")))
        assert os.listdir(again.parent) == os.listdir() == ["new"]
    copies.close()
    assert not copy.exists()


def test_no_link_leads_a_write_into_either_tree(copies, write, workspace):
    write({"new/own.txt": "own", "old/data/theirs.txt": "theirs", "far/away.txt": "away"})
    links = {"absolute": "new/own.txt", "borrowed": "old/data", "far": "far", "broken": "none"}
    for name, target in links.items():
        Path("new", name).symlink_to(workspace / target)
    Path("old/data/loop").symlink_to(".")
    with copies.borrow() as copy:
        for name in ("absolute", "borrowed/theirs.txt", "borrowed/loop/theirs.txt"):
            (copy / name).write_text("lost")
        assert (copy / "own.txt").read_text() == "lost"
        assert (copy / "far").resolve() == workspace / "far"
    assert [Path(p).read_text() for p in ("new/own.txt", "old/data/theirs.txt")] == [
        "own",
        "theirs",
    ]


def test_data_past_the_limit_is_linked_and_named(copies, write, monkeypatch):
    monkeypatch.setattr(copy_layout, "MAX_COPIED_BYTES", 400_000)
    write({f"new/pkg/images/{n}/a.png": "" for n in range(9)})
    write({"new/pkg/a.py": "", "new/pkg/golden/b.txt": "", "new/env/pyvenv.cfg": ""})
    with copies.borrow() as copy:
        linked = {
            name for name in ("pkg/images", "pkg/golden", "env") if (copy / name).is_symlink()
        }
        assert (copy / "pkg/images/3/a.png").exists()
    assert (linked, copies.shared) == ({"pkg/images", "env"}, ["pkg/images"])


def test_a_full_disk_is_named(copies, write, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    write({"new/a.py": ""})
    monkeypatch.setattr(shutil, "copy2", no_space)
    with pytest.raises(VerifyError, match=r"No space left.*TMPDIR"), copies.borrow():
        pass
