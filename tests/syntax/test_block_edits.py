"""Block edits and reshapes keep all that docs/migrating.md promises of a file."""

import re
from itertools import cycle

import pytest
from driver import migrate, project_of

from migrator.model.results import Status
from migrator.source.blocks import Compound, Copy, Returned, replace_statements, unwrap
from migrator.source.calls import call_on
from migrator.source.edits import insert
from migrator.source.render import render
from migrator.source.reshapes import DropItems, PassReceiver, reshape
from migrator.source.statements import (
    insert_after,
    insert_before,
    remove_statement,
    wrap_statements,
)

BEFORE = '''\
import tensorflow as tf


class CountTest(tf.test.TestCase):
    def test_count(self):
        count = tf.Variable(0)
        # déjà vu
        bump = tf.assign_add(count, 5)  # by five

        with self.test_session() as sess:  # header
            sess.run(count.initializer)
            text = """a
            b"""
# margin
            self.assertEqual(5, sess.run(bump))
            self.assertEqual(10, sess.run(bump), text)
'''
AFTER = '''\
import tensorflow as tf


class CountTest(tf.test.TestCase):
    def test_count(self):
        count = tf.Variable(0)

        def bump():
            # déjà vu
            return count.assign_add(5)  # by five

        # header
        text = """a
            b"""
# margin
        self.assertEqual(5, self.evaluate(bump()))
        self.assertEqual(10, self.evaluate(bump()), text)
'''


def tabs(text):
    return re.sub(r"(?m)^(    )+(?! *b\")", lambda match: "\t" * (len(match[0]) // 4), text)


FORMS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: ("# coding: latin-1\n" + text).encode("latin-1"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: tabs(text).encode(),
    "form feeds": lambda text: re.sub(r"(?m)^(?=class| +text|# m| +self.a)", "\f", text).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "newer syntax": lambda text: text.replace("class CountTest", "class CountTest[T]").encode(),
    "a hole's name": lambda text: text.replace("header", "_hole0_0_ _hole0_1_").encode(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_form_is_kept_and_a_second_run_changes_nothing(cli, form):
    assert cli("-", "--eager", stdin=form(BEFORE)).stdout == form(AFTER)
    assert cli("-", "--eager", stdin=form(AFTER)).stdout == form(AFTER)


def converted(text):
    result = migrate(text, eager=True, try_bold=True)
    assert result.status is Status.CHANGED, result.findings
    return result.after


def test_mixed_line_ends_stay_with_their_lines():
    mixed = "".join(map(str.__add__, BEFORE.splitlines(), cycle(["\r\n", "\r", "\r\n", "\n"])))
    after = converted(mixed)
    assert after.splitlines() == AFTER.splitlines()
    for start in ("count = ", "text = ", 'b"""', "# margin", "self.assertEqual(5"):
        ending = re.compile(re.escape(start) + r"[^\r\n]*(\r\n?|\n)")
        assert ending.search(after)[1] == ending.search(mixed)[1]


@pytest.mark.parametrize(
    "deep", ["+".join("1" * 1500), "'a'" + ".strip()" * 700, "(" * 150 + "1" + ",)" * 150]
)
def test_code_too_deep_for_libcst_is_carried_along(deep):
    text = '"""a\n            b"""'
    assert converted(BEFORE.replace(text, deep)) == AFTER.replace(text, deep)


def edited(text, make_edits):
    module = project_of().parse("a.py", text)
    edits = make_edits(module.source, *module.tree.body)
    return render(module.source, edits, None, module.multiline_strings).text


def test_lines_added_at_the_edges_of_a_body_leave_the_block_with_it():
    def edits(source, block):
        (only,) = block.body
        added = [insert_before(source, only, ["first"]), insert_after(source, only, ["last"])]
        return [unwrap(source, block), *added]

    assert edited("with a:\n  b\n", edits) == "first\nb\nlast\n"


def test_a_form_feed_outlives_its_statement():
    assert edited("\fwith a:\n  b\n", lambda s, block: [unwrap(s, block)]) == "\f\nb\n"


def test_gaps_do_not_run_together():
    def edits(source, a, b, c, d):
        return [remove_statement(source, b), remove_statement(source, c)]

    assert edited("a\n\nb\n\nc\n\n\nd\n", edits) == "a\n\n\nd\n"


def test_text_added_between_removed_statements_stays():
    def edits(source, a, b):
        return [remove_statement(source, a), remove_statement(source, b), insert(6, "new\n")]

    assert edited("a\n# c\nb\n", edits) == "# c\nnew\n"


def test_a_line_of_a_string_is_no_comment():
    text = 'a = """\n# b"""\nc\n'
    assert edited(text, lambda s, a, c: [remove_statement(s, c)]) == 'a = """\n# b"""\n'


def test_edits_apply_inside_a_wrap():
    def edits(source, a, b, c):
        return [
            remove_statement(source, a),
            remove_statement(source, b),
            wrap_statements(source, b, c, ["with x:"]),
        ]

    assert edited("a\nb\nc\n", edits) == "with x:\n    c\n"


def test_making_a_function():
    def edits(source, outer):
        a, b, _ = outer.body
        function = Compound(["def f():"], [Copy([a]), Returned(b)])
        return [replace_statements(source, [a, b], [function])]

    text = "if x:\n  a = 1\n  b=(a +\n   2)\n  c\n"
    assert edited(text, edits) == "if x:\n  def f():\n    a = 1\n    return (a +\n     2)\n\n  c\n"


@pytest.mark.parametrize(
    ("goal", "before", "after"),
    [
        (PassReceiver(), "(a or b).output_types", "f(a or b)"),
        (PassReceiver(), "(a  # c\n .make_one_shot_iterator())", "(f(a  # c\n ))"),
        (PassReceiver(), "a.make_initializable_iterator(name=n)", "f(a, name=n)"),
    ],
)
def test_reshapes(goal, before, after):
    assert edited(before, lambda s, line: [reshape(s, line.value, goal, "f")]) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("s.run(fetches = [a,  # c\n b])", "t.evaluate([a,  # c\n b])"),
        ("s.run(a for a in b)", "t.evaluate(a for a in b)"),
        ("((s)  # c\n .run(a))", "((t)  # c\n .evaluate(a))"),
    ],
)
def test_a_call_moves_to_another_owner(before, after):
    assert edited(before, lambda s, line: [call_on(s, line.value, "t", "evaluate")]) == after


def test_dropping_items_keeps_their_comments():
    def edits(source, block):
        return [reshape(source, block, DropItems(frozenset([0])))]

    after = edited("with ((a) as s,  # why\n      b):\n  c\n", edits)
    assert after == "# why\nwith (b):\n  c\n"


def test_a_reshape_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        edited("s.run(a, feed)", lambda s, line: [reshape(s, line.value, PassReceiver())])
