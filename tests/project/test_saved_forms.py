"""A file as people save it gives the same result as a clean one, and keeps its form."""

import os
import stat
from itertools import cycle
from pathlib import Path

import pytest

TEST_FILE = '''\
"""Café."""
import tensorflow as tf


class PriceTest(tf.test.TestCase):
    def test_feed(self):
        x = tf.placeholder(tf.float32)  # déjà vu
        with self.test_session() as sess:
            self.assertEqual(("é", 0), ("é", sess.run(tf.log(x), {x: 1})))
'''

FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: ("# -*- coding: latin-1 -*-\n" + text).encode("latin-1"),
    "cp1252": lambda text: ("#!/bin/sh\n# coding=cp1252 €\n" + text).encode("cp1252"),
    "euc-jp": lambda text: ("# coding: euc-jp 日本語\n" + text).encode("euc-jp"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "two-spaces": lambda text: text.replace("    ", "  ").encode(),
    "form-feed": lambda text: text.replace('"""Café."""\n', '"""Café."""\n\f\n').encode(),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
}


@pytest.fixture
def migrated(cli):
    text = cli("-", stdin=TEST_FILE.encode()).out
    assert "tf.compat.v1.placeholder" in text
    return text


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_form_is_kept(cli, write, migrated, form):
    write({"src/a_test.py": form(TEST_FILE)})
    assert cli("src", "dst", "--inline-helpers").status == 0
    assert Path("dst/a_test.py").read_bytes() == form(migrated)
    write({"clean/a_test.py": TEST_FILE})
    assert cli("clean", "--in-place").status == cli("src", "--in-place").status == 0
    assert Path("src/a_test.py").read_bytes() == form(Path("clean/a_test.py").read_text())


def test_mixed_line_ends_stay_with_their_lines(cli, old, new):
    def mixed(text):
        return "".join(map(str.__add__, text.splitlines(), cycle(["\r\n", "\n", "\r"]))).encode()

    assert cli("-", stdin=mixed(old)).stdout == mixed(new)


@pytest.mark.parametrize("content", [b"", b"\n", b"\xef\xbb\xbf", b"# only a comment"])
def test_empty_files(cli, write, content):
    write({"src/__init__.py": content})
    assert cli("src", "dst").status == 0
    assert Path("dst/__init__.py").read_bytes() == content


@pytest.mark.parametrize("name", ["my file.py", "données/é.py", "-x.py", os.fsdecode(b"\xe9.py")])
def test_unusual_names(cli, write, old, new, name):
    write({f"src/{name}": old})
    assert cli("src", "dst", "--json", "r.json", "--html", "r.html").status == 0
    assert Path("dst", name).read_text() == new
    assert cli("src", "dst", "--check").status == 0


@pytest.mark.parametrize("mode", [0o755, 0o600, 0o444], ids=oct)
def test_modes_survive(cli, write, old, new, mode):
    write({"src/train": "#!/usr/bin/env python\n" + old, "src/run.sh": "true\n"})
    for name in os.listdir("src"):
        os.chmod(f"src/{name}", mode)
    cli("src", "dst")
    cli("src", "--in-place")
    for path in ("dst/train", "dst/run.sh", "src/train"):
        assert stat.S_IMODE(os.stat(path).st_mode) == mode
    assert Path("src/train").read_text().endswith(new)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"import tensorflow\n\n# caf\xe9\n", "a.py:3: byte 0xe9 is not utf-8"),
        ("import tensorflow\n".encode("utf-16"), "a.py:1: the file is UTF-16"),
        (b"# coding: klingon\n", "a.py:1: unknown encoding: klingon"),
        (b"# coding: hex\n", "a.py:1: hex is not a text encoding"),
        (b"# coding: cp932\n# \x87\x90\n", "would alter other bytes"),
        (b"import tensorflow\n\0\n", "a.py:2: holds a NUL byte"),
        (b"import tensorflow as tf\nprint f'x'\n", "this is Python 2"),
        (b"import tensorflow\ntry: pass\nexcept OSError, e: f''\n", "this is Python 2"),
    ],
)
def test_unreadable_source_is_copied_with_its_cause(cli, write, content, message):
    write({"src/a.py": content})
    run = cli("src", "dst")
    assert (run.status, Path("dst/a.py").read_bytes()) == (1, content)
    assert message in run.out


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n    if (y := tf.log(x)) is not None:\n        return y",
        "def f(x):\n    match x:\n        case [y]:\n            return tf.log(y)",
        "def f[T: int, *Ts, **P](x: T): return tf.log(x)",
        "def f[\n    É,  # comment\n](x): return tf.log(x)",
        "class Box[T = int]:\n    def f(self, x): return tf.log(x)",
        "type Pair[T] = tuple[T, T]\ndef f(x): return tf.log(x)",
        'def f(x): return f"é {x["é"]!r:>{x["w"]}} €" "!", tf.log(x)',
        'def f(x): return f"€ {tf.log(x["key"])}"',
        'def f(x): return f"{"\\n".join(f"{tf.log(y)}" for y in x)}"',
        'def f(x): return f"{\n    tf.log(x)  # comment\n}"',
        "def f(x):\n    try: return tf.log(x)\n    except OSError, KeyError: pass",
    ],
)
def test_newer_syntax(cli, code):
    source = f"import tensorflow as tf\n{code}\n"
    run = cli("-", stdin=source.encode())
    assert (run.status, run.out) == (0, source.replace("tf.log", "tf.math.log"))
