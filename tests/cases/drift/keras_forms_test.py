"""Further choices that tf-keras makes differently from the Keras of 1.15."""
import numpy as np
import tensorflow as tf

X = np.array([[1., 0.], [0., 1.]])


def compiled(optimizer, loss, **options):
  model = tf.keras.Sequential(
      [tf.keras.layers.Dense(2, use_bias=False, kernel_initializer="ones", input_dim=2)])
  model.compile(optimizer, loss, **options)
  return model


class KerasFormsTest(tf.test.TestCase):

  def testAdagradByName(self):
    model = compiled("adagrad", "mse")
    model.train_on_batch(X, X)
    self.assertNear(0.999, model.get_weights()[0][0, 1], 1e-5)

  def testCosine(self):
    for loss in ("cosine_proximity", tf.keras.losses.CosineSimilarity()):
      model = compiled("sgd", loss, metrics=[tf.keras.metrics.cosine])
      self.assertAllClose([0.5**0.5] * 2, model.test_on_batch(X, X))
      self.assertEqual(["loss", "cosine_proximity"], model.metrics_names)

  def testHuberOfEachElement(self):
    losses = tf.keras.losses.Huber(reduction="none")(tf.zeros([1, 2]), tf.constant([[1., 3.]]))
    self.assertAllClose([[0.5, 2.5]], self.evaluate(losses))

  def testBaselineThatIsNeverMet(self):
    stop = tf.keras.callbacks.EarlyStopping("loss", patience=2, baseline=1e-3)
    history = compiled("sgd", "mse").fit(X, X, epochs=9, verbose=0, callbacks=[stop])
    self.assertEqual([0, 1], history.epoch)

  def testWeightsAreRestoredOnlyOnStop(self):
    for patience, expected in ((9, 0.985075), (1, 0.995)):
      stop = tf.keras.callbacks.EarlyStopping(
          "loss", patience=patience, mode="max", restore_best_weights=True)
      model = compiled("sgd", "mse")
      model.fit(X, X, epochs=3, verbose=0, callbacks=[stop])
      self.assertNear(expected, model.get_weights()[0][0, 1], 1e-5)

  def testReloadedGates(self):
    cell = tf.keras.layers.GRU(1, input_shape=(1, 1))
    clone = tf.keras.models.model_from_json(tf.keras.Sequential([cell]).to_json())
    self.assertEqual(9, clone.count_params())
