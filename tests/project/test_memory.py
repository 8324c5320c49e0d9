"""What later runs know of a file, and how its code overrules that."""

import json
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases/reruns"
TF = "import tensorflow as tf\n"
EITHER = f"{TF}\n\ndef thin(x):\n    return tf.nn.dropout(x, 0.9)\n"
TWO_LINES = f"{EITHER}\n\ndef pick(c, a, b):\n    return tf.where(c, a, b)\n"
MODERN = f"{TF}\ntf.random.set_seed(1)\nthin = lambda x: tf.nn.dropout(x, 0.1)\n"
GAINED = "\n\ndef scale(x):\n    return tf.log(x)\n"


def text(path):
    return Path(path).read_text()


def edit(path, old, new):
    assert old in text(path)
    Path(path).write_text(text(path).replace(old, new))


def findings(run):
    found = [(p, f["rule"]) for p, file in run.files.items() for f in file["findings"]]
    assert run.status == bool(found)
    return found


@pytest.fixture
def again(cli):
    return lambda *more: findings(cli("src", "--in-place", "--json=-", *more))


@pytest.fixture
def tree(write, again, old):
    write({"src/a.py": old, "src/z.py": TWO_LINES})
    assert again() == []
    return text("src/z.py")


@pytest.mark.parametrize(
    "back", [TWO_LINES, f"# Mine.\n{TWO_LINES}", TWO_LINES.replace("\n", "\r\n")]
)
def test_a_reverted_file_is_migrated(write, cli, again, tree, back):
    write({"src/z.py": back})
    assert cli("src", "--check").status == 1
    assert again() == []
    assert text("src/z.py").endswith(tree)


@pytest.mark.parametrize(("answer", "call"), [("tf1", "rate=0.1"), ("tf2", "(x, 0.9)")])
def test_a_reverted_line_is_asked_about_until_it_is_answered(again, tree, answer, call):
    edit("src/z.py", "rate=0.1", "0.9")
    assert again() == again() == [("z.py", "version")]
    assert again("--from", answer) == again() == []
    assert call in text("src/z.py")


def test_new_tensorflow_2_code_in_a_migrated_file_stays(write, again, tree):
    mine = tree + "\n\nlight = lambda x: tf.nn.dropout(x, 0.2)\n"
    write({"src/z.py": mine, "src/new.py": EITHER})
    record = text("src/.migrator.json")
    assert again() == []
    assert (text("src/z.py"), text("src/new.py"), text("src/.migrator.json")) == (
        mine,
        EITHER,
        record,
    )


def test_a_file_that_gained_an_old_name_is_migrated(write, again, tree):
    write({"src/z.py": tree + GAINED})
    assert again() == []
    assert text("src/z.py") == tree + GAINED.replace("tf.log", "tf.math.log")


def test_what_could_be_either_beside_a_gained_name_is_asked_about(write, again, old):
    write({"src/a.py": old, "src/m.py": MODERN})
    again()
    write({"src/m.py": MODERN + GAINED})
    assert set(again()) == set(again()) == {("m.py", "version")}
    assert text("src/m.py") == MODERN + GAINED.replace("tf.log", "tf.math.log")


def test_from_overrides_left_alone_and_is_remembered(write, again, old):
    write({"src/a.py": old, "src/z.py": EITHER})
    assert again("--from", "tf2") == again() == []
    assert text("src/z.py") == EITHER
    assert again("--from", "tf1") == []
    assert "rate=0.1" in text("src/z.py")


def test_a_question_stays_open_after_the_rest_is_migrated(write, again, old):
    write({"src/a.py": old, "src/m.py": MODERN, "src/z.py": EITHER})
    assert again() == again() == again() == [("z.py", "version")]
    assert again("--from", "tf1") == []
    assert "rate=0.1" in text("src/z.py")


@pytest.mark.parametrize("first", [["--only", "numpy-aliases"], ["--skip", "changed-arguments"]])
def test_rules_that_were_off_are_made_up_for(write, cli, again, old, first):
    write({"src/a.py": old + "import numpy\nx = numpy.float\n", "src/z.py": EITHER})
    cli("src", "--in-place", *first)
    assert text("src/z.py") == EITHER
    assert again() == []
    assert "rate=0.1" in text("src/z.py")


def test_a_file_that_did_not_parse_is_migrated_once_it_does(write, again, old):
    write({"src/a.py": old, "src/z.py": EITHER + "class (\n"})
    assert again() == [("z.py", "syntax")]
    write({"src/z.py": EITHER, "src/new.py": EITHER + "def (\n"})
    assert again() == [("new.py", "syntax")]
    write({"src/new.py": EITHER})
    assert again() == []
    assert ("rate=0.1" in text("src/z.py"), text("src/new.py")) == (True, EITHER)


def test_a_project_for_tensorflow_2_gets_no_record(write, again):
    write({"src/m.py": MODERN})
    assert again() == []
    assert not Path("src/.migrator.json").exists()


@pytest.mark.parametrize(
    "traces",
    [
        {".migrator.json": '{"format": 1, "held_back": [], "files": {"a.py": "0"}}'},
        {"b.py": "def _tf1_getargspec(f):\n    return f\n"},
    ],
    ids=["a record of format 1", "no record"],
)
def test_a_tree_of_an_earlier_release(write, again, old, new, traces):
    write({f"src/{path}": each for path, each in {"a.py": new, "z.py": EITHER, **traces}.items()})
    assert again() == []
    write({"src/a.py": old})
    again()
    assert (text("src/a.py"), text("src/z.py")) == (new, EITHER)


def test_rulings_of_format_1_are_kept(write, again, old):
    held = [{"test": "a_test.py::T::test", "digest": "1", "cause": "different"}]
    bold = [{"test": "a_test.py::T::test_other", "reach": "2"}]
    record = {"format": 1, "held_back": held, "bold": bold, "files": {}}
    write({"src/a.py": old, "src/.migrator.json": json.dumps(record)})
    again()
    now = json.loads(text("src/.migrator.json"))
    assert (now["format"], now["held_back"], now["bold"]) == (2, held, bold)


@pytest.fixture(params=["in place", "copied from DST"])
def reported(request, cli):
    """The findings of the first run."""
    if request.param == "in place":
        shutil.copytree(CASES / "lasting_findings", "src")
        found = findings(cli("src", "--in-place", "--json=-"))
    else:
        found = findings(cli(CASES / "lasting_findings", "src", "--json=-"))
    assert len(found) >= 7
    return found


def test_findings_last_through_runs_and_edits_around_them(cli, again, reported):
    assert again() == again("--eager") == reported
    for path in Path("src").glob("[a-z]*.py"):
        moved = (
            text(path).replace("def f(", "def renamed(").replace('"', "'").replace("(x)", "( x )")
        )
        path.write_text(f"# A licence.\n\n{moved}", newline="\r\n")
    assert again() == findings(cli("src", "--check", "--json=-")) == reported
    (finding,) = cli("src/ver.py", "--check", "--json=-").files["ver.py"]["findings"]
    assert "_tf1_version <" in text("src/ver.py").splitlines()[finding["line"] - 1]


def test_each_finding_ends_when_it_is_skipped(cli, again, reported):
    for path, file in cli("src", "--check", "--json=-").files.items():
        lines = text(f"src/{path}").split("\n")
        for line in {finding["line"] for finding in file["findings"]}:
            lines[line - 1] += "  # migrator: skip"
        Path("src", path).write_text("\n".join(lines))
    assert again() == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("ver.py", '_tf1_version < "2"', "x is not None"),
        ("gone.py", "tf.contrib.image.rotate", "max"),
        ("standalone.py", "import keras_contrib", "from . import keras_contrib"),
        ("bytext.py", "tensorflow.train", "tensorflow.compat.v1.train"),
        ("order.py", "seed=1", "seed=1, reshuffle_each_iteration=False"),
    ],
)
def test_a_finding_ends_when_its_code_is_mended(again, reported, path, old, new):
    edit(f"src/{path}", old, new)
    assert again() == [each for each in reported if each[0] != path]


def test_a_finding_in_a_dependency_file_lasts(write, again, old):
    write({"src/a.py": old, "src/requirements.txt": "tensorflow==1.15.5 --hash=sha256:00\n"})
    assert again() == again() == [("requirements.txt", "dependencies")]


def test_later_runs_give_each_finding_of_a_statement_and_no_other(cli, write, old):
    paths = 'PATHS = ["tensorflow.initializers", "tensorflow.keras.initializers"]\n'
    write({"src/a.py": f"{old}\n{paths}load = lambda p: __import__(p) or tf.nothing(p)\n"})
    first, second = (cli("src", "--in-place", "--json=-").files["a.py"]["findings"] for _ in "12")
    assert (len(first), first) == (3, second)
