import tensorflow as tf

FLAGS = tf.flags.FLAGS
INITIALIZER = tf.zeros_initializer()
FEATURES = {"age": tf.FixedLenFeature([], tf.int64)}


@tf.custom_gradient
def model(x, activation=tf.nn.relu):
    return activation(tf.placeholder(tf.float32) + x)


if __name__ == "__main__":
    print(FEATURES)
