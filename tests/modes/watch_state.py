"""A pytest plugin that notes each outcome, and whether TensorFlow 2 is as it was between them."""

import json
import os
from pathlib import Path

import tensorflow as tf
from tensorflow.python import tf2
from tensorflow.python.eager import context

v1 = tf.compat.v1
outcomes, disturbed = {}, []


def state():
    return [
        tf.executing_eagerly(),
        tf2.enabled(),
        context.default_execution_mode,
        len(context.context().context_switches.stack),
        v1.control_flow_v2_enabled(),
        v1.resource_variables_enabled(),
        tf.Tensor._USE_EQUALITY,
        type(tf.TensorShape([1])[0]),
        tf.Graph.as_default,
    ]


at_first = state()


def pytest_runtest_logreport(report):
    if outcomes.get(report.nodeid, "passed") == "passed":
        outcomes[report.nodeid] = report.outcome
    if report.when == "teardown" and state() != at_first:
        disturbed.append(report.nodeid)


def pytest_unconfigure():
    result = {"outcomes": outcomes, "disturbed": disturbed + ["the end"] * (state() != at_first)}
    Path(os.environ["VISITS"]).with_suffix(".json").write_text(json.dumps(result))
