import thirdparty as tf


class OtherTest(tf.test.TestCase):

    def test_it(self):
        self.assertTrue(tf.placeholder().name)
