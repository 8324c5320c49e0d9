import tensorflow as tf


def _tf1_shuffled_rows(size, buffer_size, draw, at_once):
    """The rows that a fused shuffle takes from `size` rows, without end and `at_once` at a time.

    Each step of it swapped the buffer's first row with a drawn one, and gave that out.
    `draw(first, count)` gives its random numbers. Thousands of steps are worked out together.
    """
    window = tf.minimum(size, buffer_size)
    count = (tf.maximum(window, 8192) // (4 * at_once) + 1) * 4 * at_once  # Draws come in fours.
    steps, places = tf.range(count), tf.range(count + window)

    @tf.autograph.experimental.do_not_convert
    def advance(waiting, first):
        upcoming = first + steps
        rows = tf.concat([waiting, (upcoming + window) % size], 0)
        drawn = steps + draw(first, count) % tf.minimum(window, size - upcoming % size)
        # A place holds what the last step that drew it had found in its own place, and so on.
        latest = tf.math.unsorted_segment_max(steps, drawn, count + window)
        origins = tf.where(latest < 0, places, latest)
        origins, _ = tf.while_loop(
            lambda known, further: tf.reduce_any(tf.not_equal(known, further)),
            lambda _, further: (further, tf.gather(further, further)),
            (origins, tf.gather(origins, origins)),
        )
        by_place = -tf.math.top_k(-(drawn * count + steps), tf.cast(count, tf.int32)).values
        place, step = by_place // count, by_place % count
        is_again = tf.equal(place, tf.roll(place, 1, 0))
        found = tf.where(is_again, tf.gather(origins, tf.roll(step, 1, 0)), place)
        given = tf.scatter_nd(tf.expand_dims(step, 1), found, [count])
        return tf.gather(rows, origins[count:]), tf.reshape(tf.gather(rows, given), [-1, at_once])

    return tf.data.Dataset.range(0, 2**62, count).scan(tf.range(window), advance).unbatch()
