"""The tables and their overrides agree with each other. Needs no TensorFlow."""

import subprocess
import symtable
import sys

import pytest

from migrator.knowledge import only_in_v1, only_in_v2, store
from migrator.knowledge.overrides.equivalents import EQUIVALENTS, SAME_ENOUGH
from migrator.knowledge.overrides.moves import MOVES
from migrator.knowledge.signature import parse_signature
from migrator.knowledge.symbols import advice, look_up
from migrator.runtime.definitions import definition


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
        # Whatever else it binds would land in a user's file.
        table = symtable.symtable(definition(name).code, name, "exec")
        bound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        assert "_tf1" + name in bound
        assert all(each.startswith("_tf1_") for each in bound)


@pytest.mark.parametrize(
    ("name", "successor"),
    [
        ("contrib.eager.python.tfe.Iterator", "_eager_iterator"),
        ("contrib.training.python.training.hparam.HParams", "_HParams"),
        ("contrib.learn.io.read_batch_features", "_read_batch_features"),
        ("contrib.testing.python.framework.util_test.latest_summaries", "_latest_summaries"),
        ("contrib.layers.xavier_initializer_conv2d", "_xavier_initializer"),
        ("contrib.slim.xavier_initializer", "tf_slim.xavier_initializer"),
        ("python.keras.models.Network", "tf_keras.Model"),
        ("python.ops.math_ops.compare_and_bitpack", "_compare_and_bitpack"),
        ("python.tf2.os", "os"),
        ("python.keras.metrics.tf_variables.VariableV1", "tensorflow.compat.v1.Variable"),
        (
            "python.saved_model.loader_impl._parse_saved_model",
            "tensorflow.python.saved_model.loader_impl.parse_saved_model",
        ),
    ],
)
def test_an_object_is_found_by_each_of_its_names(name, successor):
    symbol = look_up("tensorflow." + name)
    assert (symbol.name, symbol.successors[-1].name) == ("tensorflow." + name, successor)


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
        "import sys; from migrator.knowledge.symbols import look_up;"
        "assert look_up('tensorflow.contrib.slim.conv2d'); assert 'tensorflow' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)
