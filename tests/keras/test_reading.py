"""Which code is taken for standalone Keras 2, for which release, and what then runs it."""

import re

import pytest
from driver import migrate_files, project_of

from migrator.analysis.versions.declared import declared_keras

PLAIN = "import keras\n\n\ndef make():\n    return keras.Sequential([keras.layers.Dense(2)])\n"
TEST = "from nets import make\n\n\ndef test_made():\n    assert make()\n"
GATED = PLAIN.replace("Dense", "LSTM")


def using(code):
    return f"import keras\n\n\ndef use(model):\n    return {code}\n"


def fate(others):
    result = migrate_files({"nets.py": PLAIN, **others})["nets.py"]
    if result.after != PLAIN:
        return "migrated"
    return "asked" if [finding.rule for finding in result.findings] == ["version"] else "left"


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({}, "asked"),
        ({"a.py": using("keras.backend.image_dim_ordering()")}, "migrated"),
        ({"a.py": using("keras.layers.Dense(output_dim=2)")}, "migrated"),
        ({"a.py": using("keras.backend.sum(model)")}, "migrated"),
        ({"a.py": using("keras.optimizers.SGD(lr=1)")}, "migrated"),
        ({"a.py": using("model.fit_generator")}, "migrated"),
        ({"a.py": using("model.fit(1, nb_epoch=2)")}, "migrated"),
        ({"a.py": "import tensorflow as tf\nf = tf.log\n"}, "migrated"),
        ({"requirements.txt": "Keras==2.2.4\n"}, "migrated"),
        ({"a.py": using("keras.ops.sum(model)")}, "left"),
        ({"a.py": using("keras.layers.Rescaling(keras.backend.sum(model))")}, "left"),
        ({"a.py": using("keras.backend.sum(model)"), "requirements.txt": "keras>=3\n"}, "asked"),
        ({"requirements.txt": "keras==2.3.1\ntensorflow==2.0.0\n"}, "asked"),
        ({"requirements.txt": "keras==2.2.4\n", "keras.py": ""}, "left"),
    ],
)
def test_plain_code_goes_by_its_project(others, expected):
    assert fate(others) == expected


@pytest.mark.parametrize(
    ("line", "release"),
    [
        ("keras==2.2.4", (2, 2, 4)),
        ("Keras >= 2.0.8, <2.3", (2, 2, 4)),
        ("keras<2.2.5", (2, 2, 4)),
        ("keras>=2.3.0", (2, 3, 0)),
        ("keras~=2.1.5", (2, 1, 5)),
        ('keras = "2.3.1"', (2, 3, 1)),
        ("keras>=2.0.8", None),
        ("keras2onnx==1.5\ntf-keras==2.16\nfor Keras 2.0", None),
        ("keras==2.2.4\nkeras==2.3.1", None),
    ],
)
def test_declared_release(line, release):
    files = {"requirements.txt": line + "\n"}
    assert declared_keras(project_of(files)) == release


@pytest.mark.parametrize(
    ("others", "patch", "causes"),
    [
        ({}, "2_2", ["standalone-keras:release"]),
        ({"requirements.txt": "keras==2.2.4\n"}, "2_2", []),
        ({"requirements.txt": "keras==2.3.1\n"}, "2_3", []),
        ({"a.py": using("keras.backend.image_dim_ordering")}, "2_2", []),
        ({"a.py": using("keras.metrics.AUC")}, "2_3", []),
        ({"a.py": using("keras.optimizers.SGD(learning_rate=1)")}, "2_3", []),
        ({"a.py": using('model("accuracy")["val_accuracy"]')}, "2_3", []),
        ({"a.py": "from support import _tf1_keras_2_3\n"}, "2_3", []),
    ],
)
def test_a_test_that_only_imports_it_gets_the_patch_of_its_release(others, patch, causes):
    results = migrate_files({"nets.py": GATED, "nets_test.py": TEST, **others}, written_for="tf1")
    assert f"@_tf1_graph_mode(_tf1_keras_{patch})\ndef test_made" in results["nets_test.py"].after
    assert [finding.cause for finding in results["nets.py"].findings] == causes


@pytest.mark.parametrize(
    ("code", "requirement", "count"),
    [
        ("model.fit(1, class_weight={})", "", 1),
        ("keras.layers.Masking()", "", 1),
        ("keras.layers.GRU(2, recurrent_activation='sigmoid')", "", 0),
        ("model.compile('sgd'), model.compile('adam')", "keras==2.0.8", 1),
        ("model.compile('sgd')", "keras==2.2.0", 0),
    ],
)
def test_numbers_that_may_be_another_releases_are_reported(code, requirement, count):
    result = migrate_files(
        {"a.py": using(code), "requirements.txt": requirement}, written_for="tf1"
    )
    causes = [finding.cause for finding in result["a.py"].findings]
    assert causes == ["standalone-keras:release"] * count


def test_beside_tf_keras_is_reported_and_its_own_numbers_are_kept():
    test = f"import tensorflow as tf\n{TEST}    assert tf.keras.layers.Dense(2)\n"
    result = migrate_files({"nets.py": PLAIN, "nets_test.py": test}, written_for="tf1")[
        "nets_test.py"
    ]
    assert [finding.cause for finding in result.findings] == ["standalone-keras:beside-tf-keras"]
    assert "_tf1_keras_2" not in result.after


@pytest.mark.parametrize("work", ["model = make()\nmodel.fit(1)\n", "Search(make).fit(1)\n"])
def test_a_script_gets_the_switch_and_the_patch(work):
    after = migrate_files({"run.py": f"{PLAIN}\n\n{work}"}, written_for="tf1")["run.py"].after
    assert re.search(r"(?m)^tf.compat.v1.disable_v2_behavior\(\)\n_tf1_keras_2_2\(", after)


def test_what_a_library_builds_on_import_is_built_in_the_graph():
    files = {"nets.py": f"{PLAIN}\n\nZERO = keras.backend.variable(0)\n", "nets_test.py": TEST}
    after = migrate_files(files, written_for="tf1")["nets.py"].after
    assert "with _tf1_graph_mode(_tf1_keras_2_2):\n    ZERO" in after


def test_predictions_in_a_file_that_names_no_library():
    code = "def label(model, rows):\n    return model.predict_classes(rows)\n"
    for other, is_changed in (("backend.image_dim_ordering", True), ("ops", False)):
        result = migrate_files({"a.py": code, "b.py": using(f"keras.{other}")})["a.py"]
        assert ("_tf1_predict_classes(model)(rows)" in result.after) is is_changed


def test_the_requirement_makes_way_and_a_second_run_changes_nothing(cli, write, workspace):
    write(
        {"src/nets.py": GATED, "src/nets_test.py": TEST, "src/requirements.txt": "keras==2.3.1\n"}
    )
    assert cli("src", "--in-place").status == 0
    lines = (workspace / "src/requirements.txt").read_text().split()
    assert sorted(re.match(r"[\w-]+", line)[0] for line in lines) == ["tensorflow", "tf-keras"]
    assert cli("src", "--check").status == cli("src", "--check", "--eager").status == 0
