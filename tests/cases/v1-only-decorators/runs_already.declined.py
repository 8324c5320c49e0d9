from tensorflow.python.framework import test_util


class QueueTest(test_util.TensorFlowTestCase):
    @test_util.run_deprecated_v1
    @test_util.run_gpu_only
    def test_graph(self):
        self.test_session()
