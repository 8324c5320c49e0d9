import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

digits = tf.data.Dataset.range(10).shuffle(10, seed=1).repeat()
print(tf.Session().run(digits.make_one_shot_iterator().get_next()))
