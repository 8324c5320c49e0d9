"""TensorFlow 2 code is left alone, and code that could be either is never guessed at."""

from pathlib import Path

import pytest
from driver import migrate_files, project_of

from migrator.analysis.versions.declared import declared_major
from migrator.model.past import Past

SAMPLES = {
    p.name: p.read_text() for p in (Path(__file__).parents[1] / "cases/tf2_code").glob("*.py")
}
TF = "import tensorflow as tf\n\n"
EITHER = TF + "\ndef thin(x):\n    return tf.nn.dropout(x, 0.1)\n"
OLD = TF + "y = lambda x: tf.log(x)\n"
NEW = TF + "tf.random.set_seed(1)\n"
OLD_TEST = TF + (
    "\nclass T(tf.test.TestCase):\n    def test_fed(self):\n"
    "        x = tf.placeholder(tf.int32)\n        with self.test_session() as sess:\n"
    "            self.assertEqual(1, sess.run(x, {x: 1}))\n"
)


def fate(text, others, **options):
    result = migrate_files({"pkg/a.py": text, **others}, **options)["pkg/a.py"]
    if result.after != text:
        return "migrated"
    if [finding.rule for finding in result.findings] == ["version"]:
        assert "--from tf1 or --from tf2" in result.findings[0].message
        return "asked"
    assert not result.findings
    return "left" if result.left_alone else "unchanged"


def many(text, count, folder="pkg"):
    return {f"{folder}/m{hash(text) % 997}_{n}.py": text for n in range(count)}


def test_a_project_for_tensorflow_2_comes_back_and_says_why():
    for path, result in migrate_files(SAMPLES).items():
        assert (result.after, result.findings) == (SAMPLES[path], [])
        assert "nothing in it needs" in result.left_alone


@pytest.mark.parametrize("text", [EITHER, *SAMPLES.values()])
@pytest.mark.parametrize(
    "before",
    [
        {"pkg/b_test.py": OLD_TEST},
        {"pkg/b.py": TF + "make = lambda: tf.placeholder(tf.int32)\n"},
        {"pkg/b_test.py": OLD_TEST, "pkg/c.py": TF + "f = lambda: tf.contrib.nothing.here()\n"},
    ],
    ids=["tests", "library", "leftovers"],
)
def test_a_new_file_in_a_migrated_tree_is_left(before, text):
    migrated = {path: result.after for path, result in migrate_files(before).items()}
    assert fate(text, migrated, tree="src") == fate(text, migrated, past=Past.NEW) == "left"


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        (EITHER, {}, "asked"),
        (EITHER, {"requirements.txt": "tensorflow==1.15\n"}, "asked"),
        (EITHER, {"requirements.txt": "tensorflow>=2\n"}, "asked"),
        (EITHER, many(OLD, 1), "migrated"),
        (EITHER, many(OLD, 1) | {"requirements.txt": "tensorflow>=2\n"}, "migrated"),
        (EITHER, many(NEW, 1), "left"),
        (EITHER, many(NEW, 1) | {"setup.py": "r = ['tensorflow<2']\n"}, "left"),
        (EITHER, many(OLD, 2) | many(NEW, 1), "asked"),
        (EITHER, many(OLD, 2) | many(NEW, 1) | {"../setup.cfg": "tensorflow<2.0\n"}, "migrated"),
        (EITHER, many(OLD, 60) | many(NEW, 1), "migrated"),
        (EITHER, many(OLD, 30, "other") | many(NEW, 1), "asked"),
        (SAMPLES["head.py"], many(OLD, 9), "asked"),
        (EITHER + "n = y.numpy()\n", many(OLD, 9), "asked"),
        (EITHER + "n = y.numpy()\n", many(TF + "tf.enable_eager_execution()\n", 1), "migrated"),
        (SAMPLES["step.py"], many(OLD, 1) | many(NEW, 1), "left"),
        (NEW + EITHER, many(OLD, 9), "left"),
        (OLD + EITHER, many(NEW, 9), "migrated"),
        (OLD + NEW + EITHER, many(NEW, 9), "asked"),
        (OLD + NEW, many(NEW, 9), "migrated"),
        (EITHER.replace("0.1", "keep_prob=0.1"), {}, "migrated"),
        (EITHER + "z = lambda x: tf.expand_dims(x, 0)\n", many(NEW, 1), "left"),
        (EITHER + "z = lambda x: tf.zeros_like(input=x)\n", {}, "left"),
        (EITHER + "z = lambda d: d.make_one_shot_iterator()\n", {}, "migrated"),
        (EITHER + "o = lambda: tf.keras.optimizers.SGD(lr=1.0)\n", {}, "migrated"),
        (EITHER + "if hasattr(tf, 'log'):\n    log = tf.log\n", many(NEW, 9), "left"),
        (
            EITHER + "try:\n    log = tf.log\nexcept AttributeError:\n    pass\n",
            many(NEW, 9),
            "left",
        ),
        (EITHER + "log = tf.log  # migrator: skip\n", many(NEW, 1), "left"),
        (EITHER + "tf.to_float = float\n", many(NEW, 1), "left"),
        (TF + "double = lambda x: tf.add(x, x)\n", {}, "unchanged"),
    ],
)
def test_what_the_evidence_says(text, others, expected):
    assert fate(text, others) == expected


def test_a_new_file_is_asked_about_while_old_code_is_around():
    assert fate(EITHER, many(OLD, 9), past=Past.NEW) == "asked"


def test_one_file_beside_unrecorded_helpers_is_asked_about():
    migrated = {"pkg/b_test.py": migrate_files({"b_test.py": OLD_TEST})["b_test.py"].after}
    assert fate(EITHER, migrated) == "asked"


@pytest.mark.parametrize(
    "use",
    [
        "f = lambda x: tf.keras.ops.relu(x)",
        "from tensorflow.keras import ops",
        "from keras.random import normal",
        "import keras\nclass Scale(keras.Layer): ...",
        "import keras as k\nf = k.layers.TFSMLayer",
    ],
)
def test_a_name_that_only_keras_3_has_proves_tensorflow_2(use):
    assert fate(f"{EITHER}{use}\n", many(OLD, 9)) == "left"


@pytest.mark.parametrize("use", ["keras.layers.Dense", "keras.legacy.layers", "keras.engine.Layer"])
def test_a_name_of_old_keras_does_not(use):
    assert fate(f"{EITHER}import keras\nf = {use}\n", many(OLD, 9)) == "migrated"


def test_the_flag_decides_only_where_the_file_does_not():
    assert fate(EITHER, {}, written_for="tf1") == "migrated"
    assert fate(EITHER, many(OLD, 9), written_for="tf2") == "left"
    assert fate(NEW + EITHER, {}, written_for="tf1") == "left"
    assert fate(OLD, {}, written_for="tf2") == "migrated"


def test_a_file_with_both_compat_imports_can_be_tensorflow_1():
    both = "import tensorflow.compat.v1 as tf\nimport tensorflow.compat.v2 as tf2\n"
    result = migrate_files({"a_test.py": OLD_TEST.replace(TF, both)})["a_test.py"]
    assert [test.mode for test in result.tests] == ["graph"]
    assert "graph_mode" in result.after


def test_the_finding_is_on_the_line_that_depends_on_the_version():
    keras = TF + "\ndef make():\n    return tf.keras.Sequential()\n"
    assert [finding.line for finding in migrate_files({"a.py": keras})["a.py"].findings] == [5]


def test_names_that_python_and_numpy_removed_are_mended_in_tensorflow_2_code():
    text = "import numpy as np\n" + NEW + "x = np.float(1), np.bool\n" + EITHER
    assert migrate_files({"a.py": text})["a.py"].after == text.replace("np.float(", "float(")


def test_what_a_migration_left_is_still_reported():
    before = {"a_test.py": OLD_TEST + "f = lambda: tf.contrib.nothing.here()\n"}
    once = migrate_files(before)["a_test.py"]
    again = migrate_files({"a_test.py": once.after + EITHER})["a_test.py"]
    assert again.after == again.before
    assert [finding.rule for finding in again.findings] == ["no-successor"]


@pytest.mark.parametrize(
    ("name", "text", "major"),
    [
        ("requirements.txt", "numpy\r\ntensorflow-gpu==1.12.0  # pinned\r\n", 1),
        ("requirements-dev.txt", "tensorflow>=1.13,<2\n", 1),
        ("requirements.txt", "tensorflow<=1.15\n", 1),
        ("requirements.txt", "tensorflow>=1.13\n", None),
        ("requirements.txt", "tensorflow!=2.1,<=2.4,<3\n", None),
        ("requirements.txt", "# tensorflow==1.15\ntensorflow-probability==2.0\n", None),
        ("setup.py", "setup(install_requires=['six', 'tensorflow[and-cuda] ~= 2.16'])", 2),
        ("pyproject.toml", 'tensorflow = "^2.4"\n', 2),
        ("environment.yml", "dependencies:\n  - tensorflow=1.14\n", 1),
    ],
)
def test_declared_dependency(name, text, major):
    assert declared_major(project_of({name: text})) == major
