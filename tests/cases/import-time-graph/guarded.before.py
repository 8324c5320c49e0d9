import tensorflow as tf


def main():
    tf.keras.Sequential().compile("adagrad", "mse")
    tf.Session().run(tf.placeholder_with_default(1, []))


if __name__ == "__main__":
    main()
