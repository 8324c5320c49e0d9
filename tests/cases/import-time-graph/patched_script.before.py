import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

digits = tf.data.TextLineDataset("digits").shuffle(10, seed=1).repeat()
print(tf.keras.optimizers.get("adagrad"), digits.make_one_shot_iterator().get_next())
tf.Session().close()
