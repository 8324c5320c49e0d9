from keras import layers


def parts(sizes, **options):
    yield layers.Conv2D(8, (3, 3), strides=2), layers.Conv2D(8, 3), layers.Conv2D(8, *sizes)
    yield layers.Conv2D(8, 3, 2, padding="same"), layers.Dense(2, input_dim=3, **options)
