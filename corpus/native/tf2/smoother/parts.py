import keras
import tensorflow as tf


class Mixing(tf.Module):
    """Mixes each node with its neighbours, with one matrix for each kind of edge."""

    def __init__(self, inputs, width_in, width_out, scope):
        super().__init__()
        self.edges = inputs["edges"]
        self.kernels = []
        with tf.name_scope(scope):
            for kind in range(len(self.edges)):
                start = tf.random.normal([width_in, width_out], stddev=0.3)
                self.kernels.append(
                    tf.Variable(start, name="kernel_%d" % kind))

    def connect(self, inputs):
        self.edges = inputs["edges"]
        self.scale = inputs["scale"]

    def __call__(self, nodes):
        terms = []
        for edges, kernel in zip(self.edges, self.kernels):
            terms.append(tf.sparse.sparse_dense_matmul(edges, tf.matmul(nodes, kernel)))
        return self.scale * tf.add_n(terms)


class Smoother(tf.Module):
    def __init__(self, inputs, rate):
        super().__init__()
        width = inputs["nodes"].shape.as_list()[1]
        self.first = Mixing(inputs, width, 4, "first")
        self.second = Mixing(inputs, 4, 1, "second")
        self.optimizer = keras.optimizers.SGD(rate)

    def connect(self, inputs):
        self.first.connect(inputs)
        self.second.connect(inputs)
        # One number for each node.
        guess = self.second(tf.tanh(self.first(inputs["nodes"])))
        self.loss = tf.reduce_mean(tf.square(guess - inputs["wanted"]))
        return self.loss

    def kept(self):
        kernels = self.first.kernels + self.second.kernels
        return {"kernel/%d" % number: each for number, each in enumerate(kernels)}
