"""A name that a supported release lacks is a finding, unless the code allows for that."""

from pathlib import Path

import pytest

from migrator.knowledge import existence, homes, store
from migrator.knowledge.symbols import look_up

OLD = "import tensorflow as tf\n\nscale = lambda x: tf.log(x)\n"
MODERN = "import tensorflow as tf\n\ntf.random.set_seed(1)\n"


@pytest.fixture
def flagged(cli, write):
    """The lines with a finding, of code that follows `head`."""

    def lines(code, head=OLD, **others):
        write({"src/a.py": head + code, **{f"src/{n}.py": text for n, text in others.items()}})
        files = cli("src", "--check", "--json=-").files
        whole = {
            path: Path("src", path).read_text().split("\n") for path in files if "_tf1" not in path
        }
        return [whole[p][f["line"] - 1] for p, file in files.items() for f in file["findings"]]

    return lines


@pytest.mark.parametrize(
    "code",
    [
        "from tensorflow.tools.quantization import quantize_graph  # !\nquantize_graph.main()",
        "import tensorflow.tools.quantization  # !",
        "from tensorflow.python.ops import array_ops\nf = lambda: array_ops.nothing()  # !",
        "from tensorflow.python.framework import nothing  # !",
        "f = lambda: tf.data.Dataset.nothing()  # !",
        "f = lambda: tf.compat.v2.nothing  # !",
        "f = lambda: tf.compat.v1.nothing  # !",
        "import numpy as np\nf = lambda: np.linalg.nothing  # !",
        "import numpy as np\nf = lambda x: np.concat(x)  # !",
        "from numpy.lib.function_base import angle  # !",
        "import tf_keras\nalias = tf_keras.engine  # !\nalias.Layer",
        "def f():\n    import tf_keras.engine.topology  # !",
        "try:\n    import tf_keras.engine  # !\nexcept ImportError:\n    raise SystemExit(1)",
        "try:\n    import numpy.one\nexcept ImportError:\n    import numpy.other  # !",
        "import numpy as np\nif hasattr(np, 'sum'):\n    np.nothing  # !",
    ],
)
def test_reported_once_at_its_line(flagged, code):
    assert flagged(code + "\n") == [line for line in code.split("\n") if line.endswith("# !")]


@pytest.mark.parametrize(
    "code",
    ["from keras.engine.topology import Layer", "import keras.backend as K; K.get_session()"],
)
def test_old_keras_in_a_project_for_keras_3(flagged, code):
    assert flagged(code, head="", modern="from keras import ops\n", more="import keras.ops\n") == [
        code
    ]


def test_a_name_that_another_file_passes_on(flagged):
    use = "f = lambda: keras.engine.Layer"
    others = {"compat": "import keras\n", "modern": "import keras.ops\n", "more": MODERN}
    assert flagged(f"from compat import keras\n{use}\n", "", **others) == [use]


def test_tensorflow_2_code_may_use_what_is_new_but_not_what_is_gone(flagged):
    gone = "tf.keras.layers.experimental.preprocessing"
    assert flagged(f"import numpy as np\nnp.concat\n{gone}\n", MODERN) == [gone]


@pytest.mark.parametrize(
    "code",
    [
        "from tensorflow.python.ops import array_ops\narray_ops.zeros, tf.RunOptions.FULL_TRACE",
        "from tensorflow.python import ops\nops.convert_to_tensor_v2, ops.Tensor",
        "import tensorflow.python.ops.math_ops as m\nm.add, tf.float32.max, tf.Tensor._anything",
        "import numpy.lib.recfunctions\nnumpy.lib.recfunctions.drop_fields, numpy.add.reduce",
        "f = lambda: tf.train.__dict__, tf.app.flags.FLAGS.mine, tf.test.mock.patch",
        "import numpy as np\nnp.mine = 1\nnp.mine",
        "import numpy as np\nnp.nothing  # migrator: skip",
        "try:\n    import tf_keras.engine\nexcept ImportError:\n    pass",
        "try:\n    import numpy.linalg\nexcept ImportError:\n    import numpy.older",
        "import numpy as np\njoin = np.concat if hasattr(np, 'concat') else np.concatenate",
        "if 'concat_v2' in dir(tf):\n    join = tf.concat_v2\nelse:\n"
        "    join = tf.concat\njoin([], 0)",
        "def join(x):\n    if 'concat_v2' not in dir(tf):\n        return tf.concat(x, 0)\n"
        "    return tf.concat_v2(x, 0)",
        "f = lambda x: hasattr(tf, 'pack') and tf.pack(x)",
    ],
)
def test_no_false_alarm(flagged, code):
    assert flagged(code + "\n") == []


def test_an_alias_with_a_fallback_that_is_used_through_a_star_import(flagged):
    ops = (
        "import tensorflow as tf\n\ntry:\n    scalar = tf.scalar_summary\n"
        "    Writer = tf.train.SummaryWriter\nexcept:\n    scalar = tf.summary.scalar\n"
        "    Writer = tf.summary.FileWriter\n"
    )
    assert flagged("from ops import *\nf = lambda: (scalar('a', 1), Writer('.'))\n", ops=ops) == []


def test_the_projects_own_package_of_that_name(flagged):
    assert flagged("import keras\nkeras.mine\n", "", keras="mine = 1\n") == []


def test_every_successor_is_in_every_supported_release():
    moved = (name for area in ("private", "contrib", "keras") for name in store.moves(area))
    symbols = filter(None, (look_up(store.ROOT + name) for name in [*store.v1(), *moved]))
    targets = {(each.name, symbol.is_module) for symbol in symbols for each in symbol.successors}
    places = [homes.split(*each) for each in targets if each[0].split(".")[0] in existence.PACKAGES]
    assert len(places) > 3000
    paths = ((module, tuple(filter(None, rest.split(".")))) for module, rest in places)
    assert [each for each in paths if existence.present_in(*each) != existence.EVERY] == []


def test_the_newest_release_is_the_one_that_the_other_tables_have():
    newest = existence.RELEASES[-1]
    assert (newest.tensorflow, newest.tf_keras) == tuple(
        store.versions()[name] for name in ("tensorflow", "tf_keras")
    )
