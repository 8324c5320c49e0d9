"""Seeded properties of migrating one file, over generated modules saved in varied forms."""

import ast
import re
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from migrator.model.options import Options
from migrator.model.results import Status
from migrator.project.input.source import piped_source
from migrator.project.run.one_file import FileMigrator

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)

_CALLS = [
    "tf.log({})",
    "tf.to_float({})",
    "tf.reduce_sum({}, keep_dims=True)",
    "tf.nn.dropout(\n    {},  # é\n    0.5,\n)",
    "tf.div({}, 2)",
    "tf.argmax({}, dimension=0)",
    "sess.run({})",
    "sess.run({}, {{x: 1}})",
    "({}).eval()",
    "[{} for x in range(2)]",
    "(lambda x: {})(1)",
    "({} if x else 'é')",
]
_ATOMS = [
    "x",
    "1.0",
    "tf.constant([1.0])",
    "tf.placeholder(tf.float32)",
    "tf.get_variable('v', [])",
]
_STATEMENTS = [
    "x = {}",
    "{}  # why",
    "y = 1; x = {}",
    "self.assertAllClose(1, {})",
    "if x: {}",
    "# note\n\nx = data.make_one_shot_iterator().get_next(), {}",
    "sess.run(tf.global_variables_initializer())\nx = {}",
]
_BLOCKS = [
    "with self.test_session() as sess:\n{}",
    "with tf.Session() as sess, open(x):\n{}",
    "with self.assertRaises(tf.errors.OpError):\n{}",
    "for _ in range(2):\n{}",
    "try:\n{}\nexcept OSError :\n    pass",
    "def helper(sess):\n{}",
]
_FRAMES = [
    "class T(Case):\n    def test_a(self):\n{}",
    "class T(Case):\n    @decorator\n    def setUp(self):\n{}\n    def test_a(self): x",
    "if __name__ == '__main__':\n    if x:\n{}",
]


def _filled(templates, parts, indent=""):
    return st.builds(
        lambda template, part: template.format(textwrap.indent(part, indent)),
        st.sampled_from(templates),
        parts,
    )


def _sequence(statements):
    return st.lists(statements, min_size=1, max_size=3).map("\n".join)


_expressions = st.recursive(st.sampled_from(_ATOMS), lambda e: _filled(_CALLS, e), max_leaves=3)
_statements = st.recursive(
    _filled(_STATEMENTS, _expressions),
    lambda s: _filled(_BLOCKS, _sequence(s), " " * 4),
    max_leaves=4,
)


# On values of unknown origin these methods are taken for TensorFlow's, so here they get an origin.
_LOOKALIKES = """\
import thirdparty as tf
class Rows:
    def make_one_shot_iterator(self): ...
data = Rows()
class Base:
    def test_session(self): ...
"""


@st.composite
def modules(draw, head="import tensorflow as tf\n", base="tf.test.TestCase"):
    text = head + draw(_filled(_FRAMES, _sequence(_statements), " " * 8))
    text = text.replace("(Case)", f"({base})")
    text += draw(st.sampled_from(["", "\n", "\n\f\n# end"]))
    text = text.replace("    ", draw(st.sampled_from(["    ", "  ", "\t"])))
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "latin-1"]))
    return (b"# coding: latin-1\n" if encoding == "latin-1" else b"") + text.encode(encoding)


def migrated(data, options):
    source = piped_source(data)
    outcome = FileMigrator(source, options).migrate(source.entries[0])
    assert outcome.result.status is not Status.FAILED, outcome.result.findings
    return outcome.output or data


@seeded
@given(modules(), st.builds(Options, eager=st.booleans()))
def test_the_output_parses_keeps_its_comments_and_is_final(data, options):
    output = migrated(data, options)
    ast.parse(output)
    for comment in set(re.findall(rb"# \S+", data)):
        assert output.count(comment) >= data.count(comment)
    assert migrated(output, options) == output


@seeded
@given(modules(_LOOKALIKES, "Base"), st.builds(Options, eager=st.booleans()))
def test_code_without_tensorflow_is_untouched(data, options):
    assert migrated(data, options) == data
