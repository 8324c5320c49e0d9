"""What `--verify` finds by running the tests, and what a person can then do about it."""

import json
from pathlib import Path

LIBRARY = """\
import os

OLD = "OLD" in os.environ


def check(kind):
    said = {"size": ("size must be positive", "Got a bad size (-1). The size has to be positive")}
    said |= {"rank": ("rank is wrong here", "unusable number of dimensions")}
    said |= {"kind": ("kind is wrong here", "kind is wrong here")}
    raise ValueError(said[kind][not OLD])


def total(values):
    if not OLD:
        values = values.gone
    return sum(values)
"""
SUITE = """\
import tensorflow as tf

import library


class LibraryTest(tf.test.TestCase):
    def test_two_errors(self):
        with self.assertRaisesRegexp(ValueError, "must be positive"):
            library.check("size")
        self.assertRaisesRegexp(ValueError, "rank is wrong", library.check, "rank")

    def test_one_pattern_for_two(self):
        for kind in ("rank", "kind"):
            with self.assertRaisesRegexp(ValueError, "is wrong here"):
                library.check(kind)

    def test_another_call_raises(self):
        with self.assertRaisesRegexp(ValueError, "size must"):
            library.OLD or library.check("rank")
            library.check("size")

    def test_total(self):
        with self.test_session():
            self.assertEqual(3, library.total([tf.log(1.0).eval(), 3]))
"""
VERIFY = ("src", "dst", "--verify", "--baseline-env=OLD=1", "--json=-")


def findings(run):
    return {
        (path, finding["line"], finding["cause"])
        for path, file in run.files.items()
        for finding in file["findings"]
    }


def test_failures_become_findings_and_reworded_errors_proposals(cli, write):
    write({"src/library.py": LIBRARY, "src/library_test.py": SUITE})
    run = cli(*VERIFY, "--update-messages")
    unmended = {
        ("library_test.py", 14, "changed-message:proposed"),
        ("library_test.py", 18, "failing-test:assertion"),
        ("library.py", 15, "failing-test"),
    }
    assert (run.status, findings(run)) == (1, unmended)
    written = Path("dst/library_test.py").read_text()
    assert '(ValueError, "The size has to be positive")' in written
    assert '"unusable number of dimensions"' in written
    assert '"is wrong here"' in written
    changes = run.files["library_test.py"]["changes"]
    assert [each["line"] for each in changes if each["rule"] == "updated-message"] == [8, 10]

    # They last without the tests: until the statement is edited, or its test is seen to pass.
    later = cli("src", "dst", "--check", "--json=-")
    assert (json.loads(later.stdout)["pending"], findings(later)) == ([], unmended)
    assert findings(cli("dst", "--check", "--json=-")) >= {("library.py", 15, "failing-test")}
    mended = written.replace("is wrong here", "size")
    write({"dst/library_test.py": mended})
    assert ("library_test.py", 14, "changed-message:proposed") not in findings(
        cli("src", "dst", "--json=-")
    )
    write({"src/library.py": LIBRARY.replace("OLD = ", "OLD = True or ")})
    assert ("library.py", 15, "failing-test") in findings(cli("src", "dst", "--json=-"))
    assert ("library.py", 15, "failing-test") not in findings(cli(*VERIFY))


def test_hand_edits_and_commands_are_tested_and_only_what_an_edit_reaches_runs_again(cli, write):
    total = SUITE[: SUITE.index("    def test_two")] + SUITE[SUITE.index("    def test_total") :]
    script = "import tensorflow as tf\nprint(tf.Session().run(tf.log(2.0)))\n"
    write({"src/library.py": LIBRARY, "src/a_test.py": total, "src/b_test.py": total})
    write({"src/train.py": script})
    cli("src", "dst")
    mended = LIBRARY.replace("values.gone", "__import__('added').same(values)")
    write({"dst/library.py": mended, "dst/added.py": "same = list\n"})
    run = cli(*VERIFY, "--run=train.py")
    tests = json.loads(run.stdout)["verify"]["tests"]
    assert (run.status, run.files["library.py"]["status"]) == (0, "kept")
    assert [test["id"].partition("::")[0] for test in tests] == [
        *("a_test.py", "b_test.py", "train.py")
    ]

    write({"src/a_test.py": total.replace("(3,", "(3.0,")})
    run = cli(*VERIFY)
    assert (run.status, json.loads(run.stdout)["verify"]["resumed"]) == (0, 1)


def test_a_test_that_passes_and_differs_is_not_called_nothing(cli, write):
    test = "import os\n\n\ndef test_it():\n    assert len(os.environ.get('OLD', 'new')) > 0\n"
    write({"src/a_test.py": test})
    run = cli("src", "dst", "--verify", "--baseline-env=OLD=1")
    assert (run.status, "different" in run.out, "left nothing" in run.out) == (1, True, False)
