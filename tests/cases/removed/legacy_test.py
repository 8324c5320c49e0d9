import tensorflow as tf

import legacy_lib


class LegacyTest(tf.test.TestCase):

    def test_bystander(self):
        self.assertEqual(legacy_lib.double(2), 4)
        self.assertTrue(legacy_lib.TRAINS)

    def test_bystander_with_tensors(self):
        self.assertEqual(self.evaluate(legacy_lib.double(tf.constant(2))), 4)

    def test_uses_a_module(self):
        legacy_lib.decode(1)

    def test_uses_a_base_class(self):
        legacy_lib.Cell(3)

    def test_uses_a_decorated_function(self):
        legacy_lib.compiled(1)

    def test_uses_a_value_built_at_import(self):
        legacy_lib.OPTIMIZER.minimize(1)

    def test_uses_a_constant(self):
        self.assertFalse(legacy_lib.is_chief("master"))

    def test_uses_a_default(self):
        legacy_lib.double.__defaults__[0]()

    @tf.contrib.testing.with_thing
    def test_uses_a_decorator(self):
        pass


@tf.contrib.testing.with_things
class DecoratedTest(tf.test.TestCase):

    def test_uses_a_class_decorator(self):
        pass
