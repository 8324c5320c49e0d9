import subprocess
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from migrator.source.line_diff import changed_blocks


def git(*arguments, **options):
    subprocess.run(["git", *arguments], check=True, capture_output=True, **options)


def test_git_applies_the_diff_of_files_in_any_form(cli, write, old):
    far_apart = old + "# filler\n" * 20 + old
    files = {
        "crlf.py": far_apart.replace("\n", "\r\n").encode(),
        "cr.py": old.replace("\n", "\r").encode(),
        "no newline.py": old.rstrip().encode(),
        'sub/é "quoted".py': old.encode("utf-8-sig"),
        "latin.py": f"# coding: latin-1\n{old}# é\f\n".encode("latin-1"),
    }
    write({f"src/{name}": content for name, content in files.items()})
    run = cli("src", "--diff")
    assert run.status == 0
    git("apply", input=run.stdout, cwd="src")
    for name, content in files.items():
        assert Path("src", name).read_bytes() == content.replace(b"tf.log", b"tf.math.log")
    assert cli("src", "--diff").stdout == b""


def test_in_a_repository_the_diff_applies_from_the_current_folder(cli, write, old, new):
    git("init")
    write({"lib/src/a.py": old})
    git("apply", input=cli("lib/src", "--diff").stdout)
    assert Path("lib/src/a.py").read_text() == new


_ITEMS = st.lists(st.integers(0, 12), max_size=40)


@settings(derandomize=True, database=None, deadline=None)
@given(_ITEMS, _ITEMS, st.sampled_from([1, 20]))
def test_the_blocks_turn_one_side_into_the_other(old, new, repeats):
    old, new = old * repeats, new * repeats
    patched = list(old)
    for block in reversed(changed_blocks(old, new)):
        patched[block.old.start : block.old.stop] = new[block.new.start : block.new.stop]
    assert patched == new


def test_blocks_stay_small_where_no_line_is_unique():
    blocks = changed_blocks(["a", "old", "b"] * 2000, ["a", "new", "b"] * 2000)
    assert sum(len(block.old) + len(block.new) for block in blocks) == 4000
