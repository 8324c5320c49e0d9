import tensorflow as tf
tf.compat.v1.disable_v2_behavior()

model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_dim=1)])
model.compile("sgd", "mse", metrics=["accuracy"])
pairs = tf.data.Dataset.from_tensors(([[1.0]], [1.0])).shuffle(3, seed=1).batch(1)
print(model.fit(pairs.make_one_shot_iterator()).history["acc"])
