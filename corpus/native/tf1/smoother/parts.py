import tensorflow as tf


class Mixing(object):
    """Mixes each node with its neighbours, with one matrix for each kind of edge."""

    def __init__(self, inputs, width_in, width_out, scope):
        self.edges = inputs["edges"]
        self.scale = inputs["scale"]
        self.kernels = []
        with tf.variable_scope(scope):
            for kind in range(len(self.edges)):
                start = tf.random_normal([width_in, width_out], stddev=0.3)
                self.kernels.append(tf.Variable(start, name="kernel_%d" % kind))

    def __call__(self, nodes):
        terms = []
        for edges, kernel in zip(self.edges, self.kernels):
            terms.append(tf.sparse_tensor_dense_matmul(edges, tf.matmul(nodes, kernel)))
        return self.scale * tf.add_n(terms)


class Smoother(object):
    def __init__(self, inputs, rate):
        width = inputs["nodes"].get_shape().as_list()[1]
        self.first = Mixing(inputs, width, 4, "first")
        self.second = Mixing(inputs, 4, 1, "second")
        # One number for each node.
        guess = self.second(tf.tanh(self.first(inputs["nodes"])))
        self.loss = tf.reduce_mean(tf.square(guess - inputs["wanted"]))
        self.optimizer = tf.train.GradientDescentOptimizer(rate)
        self.update = self.optimizer.minimize(self.loss)

    def kept(self):
        kernels = self.first.kernels + self.second.kernels
        return {"kernel/%d" % number: each for number, each in enumerate(kernels)}
