import contextlib

import tensorflow.compat.v1 as tf


def _tf1_data_order(stack):
    """Gives a seeded `shuffle().repeat()` its order of TensorFlow 1, until `stack` is closed.

    TensorFlow 1 fused the two into one op, which drew from one stream through all epochs.
    No op does so now, so the draws are replayed here. That is slower than the stock shuffle.
    """
    from unittest import mock

    import tensorflow as tf
    from tensorflow.python.data.experimental.ops import shuffle_ops
    from tensorflow.python.data.util import random_seed

    Dataset, Optional = tf.compat.v2.data.Dataset, tf.experimental.Optional
    stock_shuffle, stock_repeat = Dataset.shuffle, Dataset.repeat
    stock_fused = shuffle_ops._ShuffleAndRepeatDataset

    def fused(dataset, buffer_size, count=None, seed=None):
        if seed is None:
            return stock_fused(dataset, buffer_size, count, seed)
        size = tf.cast(buffer_size, tf.int64)
        key, stream = (tf.bitcast(part, tf.uint64) for part in random_seed.get_seed(seed))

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
                counter = [tf.cast(drawn // 4, tf.uint64), stream]
                draws = tf.raw_ops.StatelessRandomUniformFullIntV2(
                    shape=[4], key=[key], counter=counter, alg=1, dtype=tf.uint32
                )
                place = tf.cast(draws, tf.int64)[drawn % 4] % tf.size(waiting, tf.int64)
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
        return left.map(lambda _, element: element.get_value())

    def shuffle(self, buffer_size, seed=None, reshuffle_each_iteration=None, name=None):
        reshuffles = reshuffle_each_iteration is None or reshuffle_each_iteration
        shuffled = stock_shuffle(self, buffer_size, seed, reshuffles, name)
        if reshuffles and seed is not None:
            shuffled._repeated = lambda count: fused(self, buffer_size, count, seed)
        return shuffled

    def repeat(self, count=None, name=None):
        repeated = getattr(getattr(self, "_dataset", self), "_repeated", None)
        if repeated is None or tf.get_static_value(count) == 1:
            return stock_repeat(self, count, name)
        return repeated(count)

    stack.enter_context(mock.patch.multiple(Dataset, shuffle=shuffle, repeat=repeat))
    stack.enter_context(mock.patch.object(shuffle_ops, "_ShuffleAndRepeatDataset", fused))


tf.disable_v2_behavior()
_tf1_data_order(contextlib.ExitStack())

digits = tf.data.Dataset.range(10).shuffle(10, seed=1).repeat()
print(tf.Session().run(digits.make_one_shot_iterator().get_next()))
