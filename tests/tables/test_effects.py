"""The effect of a name is the same however it is spelled, and unknown unless it was established."""

import pytest

from migrator.knowledge import store
from migrator.knowledge.effects import Effect, effect_of, public_name
from migrator.knowledge.overrides.effects import EFFECTS

EXPECTED = {
    Effect.TENSORS: """
        add math.add compat.v1.add compat.v2.math.add raw_ops.Add python.ops.math_ops.add nn.conv2d
        python.ops.gen_array_ops.identity python.framework.constant_op.constant nn.embedding_lookup
        python.ops.array_ops.stack python.framework.test_util.NHWCToNCHW linalg.expm
        RaggedTensor.from_row_splits random.stateless_uniform compat.v2.where image.rot90
    """,
    Effect.NONE: """
        float32 float32.as_numpy_dtype errors.OutOfRangeError python.framework.dtypes.int64
        flags.FLAGS.size test.mock.patch.object nest.flatten train.Example test.TestCase.setUp
        python.framework.test_util.TensorFlowTestCase GraphKeys.LOSSES gfile.Exists logging.info
    """,
    Effect.RANDOM: """
        nn.nce_loss nn.sampled_softmax_loss nn.dropout random_uniform raw_ops.RandomShuffle
        image.random_flip_left_right python.ops.gen_nn_ops.fractional_max_pool
    """,
    Effect.DATASET: """
        data.Dataset.range data.TFRecordDataset python.data.ops.dataset_ops.Dataset.from_tensors
        compat.v2.data.Dataset.zip data.experimental.map_and_batch
    """,
    Effect.CHECK: "assert_equal compat.v2.debugging.assert_near losses.mean_squared_error",
    Effect.GRAPH: """
        scatter_add py_func layers.dense metrics.accuracy summary.scalar FIFOQueue read_file Print
        data.Dataset.from_generator placeholder_with_default raw_ops.InplaceAdd get_variable
        python.ops.gen_state_ops.assign contrib.layers.fully_connected
    """,
    Effect.VARIABLE: "Variable compat.v2.Variable python.ops.variables.VariableV1",
    Effect.SEED: "set_random_seed random.set_seed python.framework.random_seed.set_random_seed",
    Effect.UNKNOWN: """
        math math.no_such_thing no_such_thing python.ops.math_ops.no_such_thing errors.no_such_thing
        add.anything Tensor.eval test.TestCase.cached_session enable_eager_execution
        executing_eagerly custom_gradient data.Dataset.no_such_thing keras.layers.Dense
    """,
}


@pytest.mark.parametrize("effect", EXPECTED, ids=lambda effect: effect.name)
def test_effect(effect):
    found = {name: effect_of("tensorflow." + name) for name in EXPECTED[effect].split()}
    assert {name: other.name for name, other in found.items() if other is not effect} == {}


@pytest.mark.parametrize(
    ("dotted", "name"),
    [
        ("tensorflow.compat.v1.math.add", "math.add"),
        ("tensorflow.python.client.session.Session", "Session"),
        ("tensorflow.python.ops.variables.VariableV1", "Variable"),
        ("tensorflow.python.data.ops.dataset_ops.Dataset.range", "data.Dataset.range"),
        ("tensorflow.python.data.ops.dataset_ops.TensorDataset", "data.TensorDataset"),
        ("tensorflow.python.framework.errors.OutOfRangeError", "errors.OutOfRangeError"),
        ("tensorflow.python.ops.no_such.thing", "python.ops.no_such.thing"),
        ("numpy.add", None),
    ],
)
def test_public_name(dotted, name):
    assert public_name(dotted) == name


def test_no_override_calls_pure_what_tracing_has_judged():
    pure = [name for name, effect in EFFECTS.items() if effect in ("TENSORS", "DATASET")]
    assert [name for name in pure if store.chief(name) in store.effects()] == []
