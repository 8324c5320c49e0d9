"""Lists of slices that come out of an iterator and a generator."""
import numpy as np
import tensorflow as tf


class Corners:
    def __iter__(self):
        return self

    def __next__(self):
        return [slice(0, 1), slice(1, 2)]


def columns(count):
    for column in range(count):
        yield [slice(None), slice(column, column + 1)]


def pick(grid, index):
    return grid[index]


class WindowTest(tf.test.TestCase):
    def test_windows(self):
        grid, corners = np.arange(4).reshape(2, 2), Corners()
        corner = next(corners)
        with self.test_session():
            self.assertEqual(1, tf.reduce_sum(grid[corner]).eval())
            self.assertEqual([2, 4], [tf.reduce_sum(grid[each]).eval() for each in columns(2)])

    def test_any_index(self):
        grid = np.arange(4).reshape(2, 2)
        self.assertEqual([[1], [2, 3]], [pick(grid, [slice(1), 1]).tolist(), pick(grid, 1).tolist()])
        self.assertEqual((2, 2), pick(grid, [1, 0]).shape)
