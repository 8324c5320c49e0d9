"""Names are known by what they are bound to."""

from textwrap import dedent

import pytest

from migrator.analysis.names.project import Project

LOG = "tensorflow.log"


def meaning_of_probe(text, **files):
    """What the argument of `probe(...)` resolves to, in `pkg/main.py`."""
    files = {f"pkg/{name}.py": code for name, code in {"__init__": "", **files}.items()}
    module = Project(files, files.get).parse("pkg/main.py", dedent(text))
    (name,) = [node for node in module.index.order if getattr(node, "id", "") == "probe"]
    return module.resolve(module.call_of(name).args[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import tensorflow\nprobe(tensorflow.log)", LOG),
        ("import tensorflow.nn\nprobe(tensorflow.log)", LOG),
        ("from tensorflow import log as ln\nprobe(ln)", LOG),
        ("from tensorflow import *\nprobe(log)", LOG),
        ("from tensorflow import *\ndef log(): pass\nprobe(log)", None),
        ("import tensorflow as tf\na = tf\nb = a.log\nprobe(b)", LOG),
        ("import tensorflow as tf\ntf = tf.compat.v1\nprobe(tf.log)", "tensorflow.compat.v1.log"),
        ("try:\n import tensorflow as tf\nexcept ImportError:\n tf = None\nprobe(tf.log)", LOG),
        ("def f():\n global tf\n import tensorflow as tf\ndef g(): probe(tf.log)", LOG),
        ("import tensorflow as tf\ndef f(tf): probe(tf.log)", None),
        ("import tensorflow as tf\ndef f(tf=probe(tf.log)): pass", LOG),
        ("import tensorflow as tf\ndef f():\n probe(tf.log)\n tf = 1", None),
        ("import tensorflow as tf\n[probe(tf.log) for tf in x]", None),
        ("import tensorflow as tf\n[tf for tf in probe(tf.log)]", LOG),
        ("import tensorflow as tf\nclass A:\n tf = 1\n def f(self): probe(tf.log)", LOG),
        ("import tensorflow as tf\nprobe(tf.log)\ntf = 1", LOG),
        ("import tensorflow as tf\ntf = 1\nprobe(tf.log)", None),
        ("import tensorflow as tf\nfor _ in x:\n probe(tf.log)\n tf = 1", None),
        ("import other as tf\nprobe(tf.log)", "other.log"),
    ],
)
def test_within_a_file(text, expected):
    assert meaning_of_probe(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "from .compat import tf\nprobe(tf.log)",
        "from pkg import compat\nprobe(compat.tf.log)",
        "from pkg.compat import *\nprobe(tf.log)",
        "from .again import ln\nprobe(ln)",
    ],
)
def test_through_other_files(text):
    files = {"compat": "import tensorflow as tf", "again": "from .compat import tf\nln = tf.log"}
    assert meaning_of_probe(text, **files) == LOG


def test_imports_in_a_cycle_end():
    files = {"a": "from .b import x", "b": "from .a import x"}
    assert meaning_of_probe("from .a import x\nprobe(x)", **files) == ".a.x"


def test_a_module_is_found_in_a_plain_folder_of_its_own_name():
    project = Project(["run.py", "net/net.py"], lambda path: "")
    assert project.locate("run.py", "net") == ("net/net.py", [])
