import numpy as np
import pytest
import tensorflow as tf

from shop import prices


def test_block():
    with tf.Session() as sess:
        np.testing.assert_equal(sess.run(prices.total([1, 2])), 3)


def test_assigned():
    tf.reset_default_graph()
    sess = tf.Session()
    low, high = sess.run(prices.bounds([1, 5]))
    sess.close()
    np.testing.assert_allclose(high, low + 4)


def test_closed_in_the_end():
    graph = tf.Graph()
    with graph.as_default():
        x = tf.constant([1.0, 2.0])
        y = prices.total(x)
    sess = tf.Session(graph=graph)
    try:
        both, one = sess.run([x * 2, y])
        assert list(both) == [2, 4]
    finally:
        sess.close()
    assert one == 3


def test_interactive():
    sess = tf.InteractiveSession()
    assert prices.total([2, 2]).eval() == 4
    sess.close()


def test_as_default():
    with tf.Graph().as_default(), tf.Session().as_default():
        assert prices.total([2, 3]).eval() == 5
        assert tf.get_default_session().run({"sum": prices.total([1])}) == {"sum": 1}


def test_at_once():
    assert tf.Session().run(prices.total([4])) == 4


def test_made_case():
    tc = tf.test.TestCase()
    with tc.test_session():
        assert prices.total([1, 1]).eval() == 2


def test_made_case_that_asserts():
    tc = tf.test.TestCase()
    with tc.test_session() as sess:
        tc.assertAllEqual([2], sess.run([prices.total([1, 1])]))


@pytest.mark.parametrize("values, expected", [([1.0], 1), ([1.0, 2.0], 3)])
def test_fed(values, expected):
    x = tf.placeholder(tf.float32, [len(values)])
    with tf.test.TestCase().test_session() as sess:
        assert sess.run(prices.total(x), {x: values}) == expected


def test_raises():
    number = tf.string_to_number("seven")
    with tf.Session() as sess, pytest.raises(tf.errors.InvalidArgumentError):
        sess.run(number)


def test_variable():
    count = tf.Variable(0)
    bump = tf.assign_add(count, 2)
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        sess.run(bump)
    assert sess.run(count) == 6


def check(sess, values, expected):
    assert sess.run(prices.total(values)) == expected


def test_passed():
    with tf.Session() as sess:
        check(sess, [1, 2], 3)


def test_configured():  # stays
    sess = tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=1))
    assert sess.run(prices.total([1])) == 1


def test_sparse():  # stays
    sess = tf.Session()
    assert sess.run(tf.SparseTensor([[0]], [7], [1])).values == [7]


def test_reads_its_graph():  # stays
    sess = tf.Session(graph=tf.Graph())
    assert not sess.graph.get_operations()


if __name__ == "__main__":
    test_block()
