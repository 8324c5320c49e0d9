import tensorflow as tf
from base import InASession

from shop import prices


class TestHeir(InASession):
    def setup_method(self):
        super().setup_method()
        self.basket = tf.constant([2, 3])

    def test_converts(self):
        assert self.sess.run(prices.total(self.basket)) == 5

    def test_in_its_graph(self):  # stays
        assert self.basket.graph is self.sess.graph
