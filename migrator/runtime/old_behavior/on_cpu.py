def _tf1_on_cpu(open_session):
    """A session method of `tf.test.TestCase`, with its old defaults."""

    def opened(graph=None, config=None, use_gpu=False, force_gpu=False):
        return open_session(graph, config, use_gpu, force_gpu)

    return opened
