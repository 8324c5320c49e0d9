"""A rewrite passes on the old name of its op wherever something can see that name."""

import pytest
from driver import migrate

PLAIN = "tf.cast(x, tf.float32)"
NAMED = 'tf.cast(x, tf.float32, name="ToFloat")'


def migrated(expression, elsewhere=""):
    model = f"import tensorflow as tf\n\n\ndef f(self, x, n):\n    return {expression}\n"
    texts = {"model.py": model, "serve.py": elsewhere}
    result = migrate(model, "model.py", texts, written_for="tf1")
    return result.after.rpartition("return ")[2].strip()


@pytest.mark.parametrize(
    "elsewhere",
    [
        'session.run("ToFloat:0")',
        "session.run('tower/ToFloat_2:0')",
        'session.run("Cast:0")',  # The rewrite would take this name from another op.
        "graph.get_tensor_by_name(wanted)",
        "write(graph.as_graph_def())",
    ],
)
def test_another_file_sees_the_name(elsewhere):
    assert migrated("tf.to_float(x)", elsewhere) == NAMED


@pytest.mark.parametrize("elsewhere", ["", 'session.run("Broadcast:0")', "print(user.name)"])
def test_nothing_sees_the_name(elsewhere):
    assert migrated("tf.to_float(x)", elsewhere) == PLAIN


def test_the_file_reads_a_name():
    assert migrated("tf.to_float(x).name") == NAMED + ".name"
    assert migrated("tf.to_float(x), self.name") == PLAIN + ", self.name"


def test_a_given_name_is_kept_unless_it_may_be_none():
    looks_up = "graph.get_operations()"
    assert migrated('tf.scalar_mul(2, x, "twice")', looks_up) == 'tf.scalar_mul(2, x, "twice")'
    assert migrated("tf.scalar_mul(2, x, n)", looks_up) == "tf.compat.v1.scalar_mul(2, x, n)"
