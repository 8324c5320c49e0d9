"""Takes out the branches on the mode."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule, example
from migrator.source.blocks import Arm, replace_statements
from migrator.source.edits import Edit
from migrator.source.source import Source


class EagerModeBranches(EagerRule):
    name = "eager-mode-branches"
    summary = "Of a branch on `executing_eagerly()`, the graph's arm stays."
    why_safe = (
        "That is the arm which ran, and it is converted as any other code is. It is only written "
        "where `--verify` finds that the test checks what it did."
    )
    is_bold = True
    before = example("""\
if tf.executing_eagerly():
    return  # There are no placeholders.
x = tf.placeholder(tf.int32, [])
with self.test_session() as sess:
    self.assertEqual(6, sess.run(x * 2, {x: 3}))
""")
    after = example("""\
x = tf.constant(3, tf.int32)
self.assertEqual(6, self.evaluate(x * 2))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for fold in conversion.folds:
            kept = [Arm(fold.kept)] if fold.kept else []
            yield replace_statements(source, [fold.statement], kept)
