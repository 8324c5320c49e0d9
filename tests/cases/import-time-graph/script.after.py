import tensorflow as tf


def main(_):
    with tf.Session() as sess:
        print(sess.run(tf.constant(1)))


if __name__ == "__main__":
    tf.compat.v1.disable_v2_behavior()
    tf.app.run()
