import tensorflow as tf

tf.disable_v2_behavior()


def configure():
    tf.disable_eager_execution()


class EarlyTest(tf.test.TestCase):
    def setUp(self):
        self.x = tf.placeholder(tf.int32)
        super().setUp()

    def test_x(self):
        self.assertIsNotNone(self.x)


class BaseTest(tf.test.TestCase):
    def setUp(self):
        """Without a call of the base's."""
        self.x = tf.placeholder(tf.int32)

    def test_x(self):
        self.assertIsNotNone(self.x)


class HeirTest(BaseTest):
    def test_again(self):
        self.assertIsNotNone(self.x)


class OneLineTest(tf.test.TestCase):
    async def test_awaited(self): tf.placeholder(tf.int32)


class TornDownTest(tf.test.TestCase):
    # Leaves a variable behind.
    def tearDown(self):
        tf.get_variable("v", [])

    def test_nothing(self):
        pass
