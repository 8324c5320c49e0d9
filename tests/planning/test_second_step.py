"""`--eager` on a file that the default level has pinned."""

from driver import migrate

MIXIN = """\
import tensorflow as tf


class Checks:
    def test_total(self):
        with self.test_session() as sess:
            self.assertEqual(3, sess.run(self.total))
"""
HEIR = """

class {name}Test(Checks, tf.test.TestCase):
    def setUp(self):
        super().setUp()
        self.total = tf.add({terms})
"""


def test_a_mixin_is_freed_from_the_pins_of_several_heirs():
    text = MIXIN + HEIR.format(name="Up", terms="1, 2") + HEIR.format(name="Down", terms="2, 1")
    pinned = migrate(text).after
    assert pinned.count("_tf1_graph_mode_for(self)") == 2
    result = migrate(pinned, eager=True, try_bold=True)
    assert [test.converted for test in result.tests] == [True]
    assert "_tf1_graph_mode_for(self)" not in result.after
