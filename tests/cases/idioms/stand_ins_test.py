"""The definitions that are written into a file behave as what they replace."""
import inspect
import json

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import tensor_shape


def defaults():
    return tf.contrib.training.HParams(rate=0.5, depth=2, sizes=[1, 2], act="relu", tied=False)


class HParamsTest(tf.test.TestCase):

    def test_parse(self):
        got = defaults().parse("rate=1,depth=7, sizes=[3,4],act=tanh,tied=true").values()
        self.assertEqual(got, dict(rate=1.0, depth=7, sizes=[3, 4], act="tanh", tied=True))
        self.assertIsInstance(got["rate"], float)

    def test_bad_values_are_refused(self):
        for text in ("depth=0.5", "width=3", "depth=1,depth=2", "depth=[1]", "sizes=1", "tied=2x"):
            self.assertRaises(ValueError, defaults().parse, text)
        for name, value in [("depth", 0.5), ("act", 3), ("tied", 1), ("rate", "x"), ("rate", True)]:
            self.assertRaises(ValueError, defaults().set_hparam, name, value)
        self.assertRaises(KeyError, defaults().set_hparam, "width", 1)
        self.assertRaises(ValueError, defaults().add_hparam, "rate", 1.0)

    def test_members(self):
        hparams = defaults().override_from_dict({"rate": 2})
        hparams.add_hparam("seed", None)
        hparams.set_hparam("seed", 4)
        hparams.del_hparam("sizes")
        hparams.depth = 9
        self.assertEqual((hparams.get("depth"), hparams.get("sizes", 1)), (9, 1))
        self.assertEqual(("seed" in hparams, "sizes" in hparams), (True, False))
        self.assertEqual(json.loads(hparams.to_json())["rate"], 2.0)
        self.assertEqual(defaults().parse_json('{"depth": 3}').depth, 3)
        self.assertEqual(str(tf.contrib.training.HParams(b=1, a="x")), "b=1,a=x")


class SmallFunctionsTest(tf.test.TestCase):

    def test_seq2seq(self):
        seq2seq = tf.contrib.seq2seq
        logits = tf.log([[[0.5, 0.5], [0.25, 0.75]]])
        arguments = logits, tf.constant([[0, 0]]), tf.constant([[1.0, 3.0]])
        self.assertAllClose(self.evaluate(seq2seq.sequence_loss(*arguments)), 7 * np.log(2) / 4)
        by_step = seq2seq.sequence_loss(*arguments, average_across_timesteps=False)
        self.assertAllClose(self.evaluate(by_step), np.log([2, 4]))
        self.assertAllEqual(self.evaluate(seq2seq.hardmax([[1.0, 3.0]])), [[0, 1]])
        tiled = seq2seq.tile_batch({"a": tf.constant([1, 2])}, 2)
        self.assertAllEqual(self.evaluate(tiled["a"]), [1, 1, 2, 2])

    def test_batches(self):
        numbers = tf.data.Dataset.range(5)
        whole = numbers.apply(tf.contrib.data.batch_and_drop_remainder(2))
        padded = numbers.map(tf.range).apply(
            tf.contrib.data.padded_batch_and_drop_remainder(2, [None]))
        for dataset in (whole, padded):
            self.assertEqual(self.evaluate(dataset.reduce(0, lambda n, _: n + 1)), 2)

    def test_sliding_windows(self):
        slide = tf.contrib.data.sliding_window_batch(2, window_shift=3, window_stride=2)
        pairs = tf.data.Dataset.range(8).map(lambda n: {"n": n}).apply(slide)
        got = pairs.batch(9).make_one_shot_iterator().get_next()
        self.assertAllEqual(self.evaluate(got["n"]), [[0, 2], [3, 5]])

    def test_embedding_and_stacked_rnn(self):
        with tf.variable_scope("", initializer=tf.constant_initializer(0.5)):
            rows = tf.contrib.layers.embed_sequence(
                [[1, 0]], 2, 1, initializer=tf.constant_initializer([[1.0], [2.0]]))
            cells = [[tf.nn.rnn_cell.BasicRNNCell(1, tf.identity) for _ in "ab"] for _ in "fb"]
            out, forward, _ = tf.contrib.rnn.stack_bidirectional_dynamic_rnn(
                cells[0], cells[1], rows, dtype=tf.float32)
        self.evaluate(tf.global_variables_initializer())
        self.assertAllClose(self.evaluate(out), [[[1.125, 1.5], [1.3125, 0.75]]])
        self.assertEqual(len(forward), 2)
        names = [variable.op.name for variable in tf.trainable_variables()]
        self.assertEqual(names[0], "EmbedSequence/embeddings")
        self.assertEqual(
            names[-1], "stack_bidirectional_rnn/cell_1/bidirectional_rnn/bw/basic_rnn_cell/bias")

    def test_shapes_modes_and_specs(self):
        shapes = tensor_shape.scalar(), tensor_shape.vector(2), tensor_shape.matrix(2, None)
        self.assertEqual([shape.as_list() for shape in shapes], [[], [2], [2, None]])
        modes = tf.estimator.ModeKeys
        self.assertEqual([modes.TRAIN, modes.EVAL, modes.PREDICT], ["train", "eval", "infer"])
        spec = inspect.getargspec(lambda a, b=1, **more: a)
        self.assertEqual((len(spec), spec.keywords), (4, "more"))
