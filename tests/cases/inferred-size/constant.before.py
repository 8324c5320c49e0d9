import tensorflow as tf

import images


class CropTest(tf.test.TestCase):

    def test_dynamic_height(self):
        height = tf.constant(2)
        cropped = images.crop(tf.ones([4, 4]), size=(height, 3))
        self.assertListEqual(cropped.get_shape().as_list(), [None, 3])  # finding
