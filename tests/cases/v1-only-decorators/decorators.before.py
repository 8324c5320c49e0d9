from tensorflow.python.framework import combinations, test_util


@test_util.run_v1_only(reason="queues")
class QueueTest(test_util.TensorFlowTestCase):
    @test_util.run_deprecated_v1()
    def test_called(self):
        self.test_session()

    @test_util.assert_no_new_pyobjects_executing_eagerly
    def test_leaks(self):
        pass

    @combinations.generate(combinations.combine(tf_api_version=1))  # finding
    def test_old(self):
        pass
