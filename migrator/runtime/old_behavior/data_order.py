import tensorflow as tf

from migrator.runtime.old_behavior.fused_shuffle import _tf1_fused_shuffle


def _tf1_data_order(stack):
    """Gives each seeded `shuffle().repeat()` its order of TensorFlow 1, until `stack` is closed.

    Unless it shuffles tensors or a range, the draws are replayed one by one, which is slow.
    """
    from unittest import mock

    from tensorflow.python.data.experimental.ops import shuffle_ops
    from tensorflow.python.data.ops import dataset_ops

    Dataset, Optional = tf.compat.v2.data.Dataset, tf.experimental.Optional
    stock_shuffle, stock_repeat = Dataset.shuffle, Dataset.repeat
    stock_fused = shuffle_ops._ShuffleAndRepeatDataset

    def replay(dataset, size, count, total, draw):
        def steps(position, element):
            # An element enters the buffer, and one leaves if it is full. All leave at the end.
            enter = tf.cast(element.has_value(), tf.int64)
            full = tf.cast(position + 1 >= size, tf.int64)
            leave = enter * full + (1 - enter) * tf.minimum(position, size - 1)
            return Dataset.range(enter + leave).map(lambda step: (step < enter, element))

        def number(state, step):
            entered, drawn, waiting = state

            def enter():
                return (entered + 1, drawn, tf.concat([waiting, [entered]], 0)), entered

            def leave():
                place = draw(drawn, 4)[drawn % 4] % tf.size(waiting, tf.int64)
                rest = tf.concat([waiting[:place], waiting[:1], waiting[place + 1 :]], 0)[1:]
                return (entered, drawn + 1, rest), waiting[place]

            state, which = tf.cond(step[0], enter, leave)
            return state, (which, step[1])

        epoch = dataset.enumerate().map(lambda _, element: Optional.from_value(element))
        end = Dataset.range(1).map(lambda _: Optional.empty(dataset.element_spec))
        epochs = stock_repeat(epoch.concatenate(end).enumerate().flat_map(steps), count)
        zero = tf.zeros([], tf.int64)
        numbered = epochs.scan((zero, zero, tf.zeros([0], tf.int64)), number)
        # An element is held until its number comes up for the second time.
        left = numbered.group_by_window(lambda which, _: which, lambda _, two: two.take(1), 2)
        ordered = left.map(lambda _, element: element.get_value())
        # An endless dataset is the same when it is repeated, and then knows that it is endless.
        open_ended = stock_repeat(ordered, tf.cast(tf.where(tf.equal(total, -1), -1, 1), tf.int64))
        counted = ordered.apply(tf.data.experimental.assert_cardinality(total))
        variants = tf.stack([each._variant_tensor for each in (counted, open_ended)])
        chosen = tf.gather(variants, tf.cast(total < 0, tf.int32))
        return dataset_ops.UnaryUnchangedStructureDataset(ordered, chosen)

    def shuffle(self, buffer_size, seed=None, reshuffle_each_iteration=None, name=None):
        reshuffles = reshuffle_each_iteration is None or bool(reshuffle_each_iteration)
        shuffled = stock_shuffle(self, buffer_size, seed, reshuffles, name)
        shuffled._is_seeded = seed is not None
        return shuffled

    def repeat(self, count=None, name=None):
        return _tf1_fused_shuffle(stock_repeat(self, count, name), replay)

    def fused(dataset, buffer_size, count=None, seed=None):
        with mock.patch.object(shuffle_ops, stock_fused.__name__, stock_fused):  # It names itself.
            shuffled = stock_fused(dataset, buffer_size, count, seed)
        shuffled._is_seeded = seed is not None
        return _tf1_fused_shuffle(shuffled, replay)

    stack.enter_context(mock.patch.multiple(Dataset, shuffle=shuffle, repeat=repeat))
    stack.enter_context(mock.patch.object(shuffle_ops, "_ShuffleAndRepeatDataset", fused))
