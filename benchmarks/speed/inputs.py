"""What the speed benchmark migrates."""

import shutil
from pathlib import Path

from benchmarks.suites.sources import source_folders

# Fixed, so that figures stay comparable as suites are added.
_SUITES = (
    *("t3f", "bert", "mesh", "object_detection", "tensor2tensor"),
    *("gpflow", "privacy", "slim", "graphics", "agents"),
)
_HEAD = "import tensorflow as tf\n\n\nclass GrowingTest(tf.test.TestCase):\n"
_STEP = """\
            x{n} = tf.random_uniform([{n}], seed={n})
            total{n} = tf.reduce_sum(tf.log(x{n}), keep_dims=True)
            self.assertLess(sess.run(total{n})[0], 1)
"""
_TEST = "    def test_{n}(self):\n        with self.test_session() as sess:\n"


def real_tree(root: Path, copies: int) -> Path:
    """The Python files of ten real suites, `copies` times over."""
    for name, folder in source_folders(_SUITES).items():
        for file in folder.rglob("*.py"):
            for copy in range(copies):
                target = root / f"copy{copy}" / name / file.relative_to(folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
    return root


def describe(tree: Path) -> str:
    files = list(tree.rglob("*.py"))
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    return f"{len(files):,} files, {lines:,} lines"


def median_test_file(tree: Path) -> Path:
    files = sorted(tree.rglob("*_test.py"), key=lambda file: (file.stat().st_size, file))
    return files[len(files) // 2]


def many_tests(steps: int) -> str:
    return _HEAD + "\n".join((_TEST + _STEP).format(n=n) for n in range(steps))


def one_long_test(steps: int) -> str:
    return _HEAD + _TEST.format(n=0) + "".join(_STEP.format(n=n) for n in range(steps))
