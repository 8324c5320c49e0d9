"""Whatever switches a project throws, its tests get the TensorFlow 1 that they had."""

from pathlib import Path

import pytest

TF = "import tensorflow as tf\n\n"
FEATURES = ("control_flow_v2", "resource_variables", "tensor_equality", "v2_tensorshape")
PROBE = f"""{TF}seen = []


def look():
    if tf.executing_eagerly():
        return seen.append("eager")
    x = tf.placeholder(tf.int32, [1])
    on = tf.control_flow_v2_enabled(), tf.resource_variables_enabled(), tf.Tensor._USE_EQUALITY
    seen.append("".join(str(int(each)) for each in (*on, isinstance(x.shape[0], int))))
"""
MAIN = "import pytest\n\npytest.main(['-q'])\nprint(*__import__('probe').seen)\n"
TEST = "\n\ndef test_a():\n    probe.look()\n"
IN_CLASS = "    def test_a(self):\n        probe.look()\n"
# What the library does on import, the test module, and the features that each test finds on.
CASES = {
    **{f"disable_{name}": (f"tf.disable_{name}()", TEST, "0000") for name in FEATURES},
    **{
        f"enable_{name}": (f"tf.enable_{name}()", TEST, f"{8 >> place:04b}")
        for place, name in enumerate(FEATURES)
    },
    "disable_eager_execution": ("tf.disable_eager_execution()", TEST, "0000"),
    "disable_v2_behavior": ("tf.disable_v2_behavior()", TEST, "0000"),
    "tf2.disable": ("from tensorflow.python import tf2\ntf2.disable()", TEST, "0000"),
    "all off, one on": ("tf.disable_v2_behavior()\ntf.enable_resource_variables()", TEST, "0100"),
    "on and off": ("tf.enable_control_flow_v2()\ntf.disable_control_flow_v2()", TEST, "0000"),
    "in a function": ("def set_up():\n    tf.enable_control_flow_v2()\nset_up()", TEST, "1000"),
    "never called": ("def set_up():\n    tf.enable_eager_execution()", TEST, "0000"),
    "eager library": ("tf.enable_eager_execution()", TEST, "eager"),
    "eager unless it is": (
        "",
        f"if not tf.executing_eagerly():\n    tf.enable_eager_execution(){TEST}",
        "eager",
    ),
    "eager in a hook": (
        "",
        f"def setup_module():\n    tf.enable_eager_execution()\n{TEST}",
        "eager",
    ),
    "eager in a helper": ("", f"def spare():\n    tf.enable_eager_execution()\n{TEST}", "0000"),
    "on in the test module": ("", f"tf.enable_resource_variables(){TEST}", "0100"),
    "on under a false condition": (
        "",
        f"if not tf:\n    tf.enable_resource_variables(){TEST}",
        "0000",
    ),
    "on under a true condition": ("", f"if tf:\n    tf.enable_resource_variables(){TEST}", "0100"),
    "off in the test module": (
        "tf.enable_control_flow_v2()",
        f"tf.disable_control_flow_v2(){TEST}",
        "0000",
    ),
    "on for one class": (
        "",
        "class TestA:\n    def setup_class(cls):\n        tf.enable_control_flow_v2()\n"
        f"    def teardown_class(cls):\n        tf.disable_control_flow_v2()\n{IN_CLASS}{TEST}",
        "1000 0000",
    ),
    "off for one class": (
        "",
        "tf.enable_control_flow_v2()\nclass ATest(tf.test.TestCase):\n"
        "    def setUp(self):\n        tf.disable_control_flow_v2()\n"
        f"    def tearDown(self):\n        tf.enable_control_flow_v2()\n{IN_CLASS}{TEST}",
        "0000 1000",
    ),
}


def project(library, tests):
    return {
        "old/probe.py": PROBE,
        "old/lib.py": f"{TF}{library}\n",
        "old/a_test.py": f"{TF}import lib\nimport probe\n\n{tests}",
    }


@pytest.mark.parametrize(("library", "tests", "seen"), CASES.values(), ids=CASES)
def test_features(cli, write, on_both, library, tests, seen):
    write(project(library, tests))
    migration = cli("old", "new")
    assert migration.status == 0, migration.out
    assert cli("new", "--check").status == 0
    write({"old/main.py": MAIN, "new/main.py": MAIN})
    on_both(seen)


def test_a_feature_that_a_library_switched_off_stays_off_after_the_pin(cli, write, on_both):
    write(project("tf.disable_control_flow_v2()", TEST))
    assert cli("old", "new").status == 0
    after = "import tensorflow.compat.v1 as v1\nprint(v1.control_flow_v2_enabled())\n"
    write({"old/main.py": MAIN + after, "new/main.py": MAIN + after})
    on_both("False")


@pytest.mark.parametrize("in_library", [False, True])
def test_eager_execution_under_a_condition_is_reported(cli, write, in_library):
    switch = "import os\nif os.environ.get('EAGER'):\n    tf.enable_eager_execution()"
    write(project(switch, TEST) if in_library else project("", switch + TEST))
    migration = cli("old", "new")
    assert migration.status == 1
    assert ("lib.py:5" if in_library else "a_test.py:8") in migration.out
    assert "@_tf1_graph_mode()" in Path("new/a_test.py").read_text()


@pytest.mark.parametrize(("library", "cause"), [("tf.disable_v2_behavior()", "switched"), ("", "")])
def test_no_test_is_converted_in_a_switched_process(cli, write, library, cause):
    test = "def test_a():\n    x = tf.placeholder(tf.int32)\n    with tf.Session() as sess:\n"
    write(project(library, f"{test}        assert sess.run(x + 1, {{x: 1}}) == 2\n"))
    (reported,) = cli("old", "new", "--eager", "--json", "-").files["a_test.py"]["tests"]
    assert (reported["mode"], reported["cause"] or "") == ("graph" if cause else "eager", cause)


def test_sessions_keep_their_ops_on_the_cpu(cli, write, on_both):
    sessions = {
        "self.test_session(**{})": "CPU",
        "self.test_session(**{'use_gpu': True})": "any",
        "self.test_session(*[None, None, True])": "any",
        "self.test_session(*[tf.Graph()], force_gpu=False)": "CPU",
        "self.test_session(force_gpu=False)": "CPU",
        "self.session(**{'config': None})": "CPU",
        "super().cached_session()": "CPU",
        "(lambda open_one: open_one())(self.test_session)": "CPU",
    }
    show = "probe.seen.append('CPU' if 'CPU' in tf.constant(1).device else 'any')"
    tests = (
        f"    def test_{number}(self):\n        with {session}:\n            {show}\n"
        for number, session in enumerate(sessions)
    )
    write(project("", f"class ATest(tf.test.TestCase):\n{''.join(tests)}"))
    assert cli("old", "new").status == 0
    assert cli("new", "--check").status == 0
    write({"old/main.py": MAIN, "new/main.py": MAIN})
    on_both(" ".join(sessions.values()))
