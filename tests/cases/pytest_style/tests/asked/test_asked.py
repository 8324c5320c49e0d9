import pytest
import tensorflow as tf

from shop import prices


def test_no_tensorflow(discount):  # eager
    assert discount.rate == 0.5


def test_session(sess):
    assert sess.run(prices.total([1, 2])) == 3


def test_graph(graph):
    with graph.as_default(), tf.Session(graph=graph) as own:
        assert own.run(prices.total([1, 2])) == 3


@pytest.mark.usefixtures("sess")
def test_marked():
    assert prices.total([1]).eval() == 1


def test_returned(
    returned,
    only_converted,  # Of one item.
):
    assert prices.total(only_converted).eval(session=returned) == 4


def test_shared_tensor(basket, sess, discount):
    assert list(sess.run(discount.apply(basket))) == [0.5, 1]


def test_names_its_ops(sess, basket):  # stays
    assert basket.graph is sess.graph


def test_method_of_an_object(discount):
    assert discount.feed().op.type == "Placeholder"


def test_fed_fixture(unknown):  # stays
    with tf.Session(graph=unknown.graph) as own:
        assert own.run(unknown * 2, {unknown: 2}) == 4


def test_lasting(lasting):  # stays
    with tf.Session() as own:
        assert own.run(prices.total(lasting)) == 3


def test_lasting_in_a_graph(lasting):  # stays
    assert lasting.graph is tf.get_default_graph()
