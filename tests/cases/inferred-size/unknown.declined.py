import tensorflow as tf

import images


class CropTest(tf.test.TestCase):

    def test_fed_height(self):
        cropped = images.crop(tf.ones([4, 4]), [tf.placeholder(tf.int32, []), tf.constant(3)])
        self.assertEqual([None, 3], cropped.shape.as_list())
