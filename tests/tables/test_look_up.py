"""The tables and their overrides agree with each other. Needs no TensorFlow."""

import ast
import subprocess
import sys

import pytest

from migrator.tables import homes, only_in_v1, only_in_v2, store
from migrator.tables.overrides.equivalents import EQUIVALENTS, SAME_ENOUGH
from migrator.tables.overrides.moves import MOVES
from migrator.tables.signature import parse_signature
from migrator.tables.symbols import advice, look_up


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("placeholder", 1),
        ("train.AdamOptimizer.minimize", 1),
        ("contrib.anything", 1),
        ("python.ops.array_ops.stack", 1),
        ("random.set_seed", 2),
        ("python.ops.array_ops_stack.stack", 2),
        ("nn.dropout", None),
        ("compat.v1.placeholder", None),
        ("python.ops.array_ops.ones", None),
        ("no_such_name", None),
    ],
)
def test_which_version_has_a_name(name, version):
    dotted = "tensorflow." + name
    assert (only_in_v1(dotted), only_in_v2(dotted)) == (version == 1, version == 2)


def test_the_stored_format_is_the_one_that_is_read():
    assert store.versions()["format"] == store.FORMAT


def test_equivalents_name_real_functions_and_parameters():
    assert set(store.v1()) & set(store.v2()) >= SAME_ENOUGH
    for name in EQUIVALENTS:
        symbol = look_up("tensorflow." + name)
        best, fallback = symbol.successors
        assert fallback.name == "tensorflow.compat.v1." + name
        assert {*best.renamed.values(), *best.added} <= best.signature.names, name


def test_every_stand_in_is_one_definition_of_its_name():
    names = {target for target in MOVES.values() if target and target.startswith("_")}
    for name in names | {"_removed", "_mended", "_getargspec"}:
        *imports, definition = ast.parse(homes.stand_in_source(name)).body
        assert all(alias.asname.startswith("_tf1_") for each in imports for alias in each.names)
        assert definition.name == "_tf1" + name


def test_the_most_specific_advice_is_given():
    assert "ydf" in advice("tensorflow.estimator.BoostedTreesClassifier")
    assert "scikeras" in advice("tensorflow.compat.v1.keras.wrappers.scikit_learn")


def test_a_changed_default_is_noticed_and_a_respelled_one_is_not():
    old = parse_signature("(x, axis=0, scale=1, mode=None, name='a')")
    new = parse_signature("(x, axis=-1, scale=1.0, mode='sum', name='b', *, more=?)")
    assert old.changed_defaults(new) == {"axis": "0"}
    assert not old.extends_to(new)


def test_looking_up_imports_no_tensorflow():
    code = (
        "import sys; from migrator.tables.symbols import look_up;"
        "assert look_up('tensorflow.contrib.slim.conv2d'); assert 'tensorflow' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
