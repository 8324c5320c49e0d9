from keras import layers, models


def parts(x, rows, columns, order):
    yield layers.Convolution2D(8, (rows, columns), strides=(2, 2), data_format="channels_first")  # finding
    yield layers.Conv2D(filters=8, kernel_size=(3, 1))
    yield layers.Conv3D(8, (3, 3, 3), kernel_initializer="uniform")
    yield layers.LSTM(units=4, input_shape=(None, 2), recurrent_activation="sigmoid",
                      implementation=2)
    yield layers.Conv1D(4, 3, input_shape=(9, 2))
    yield layers.Embedding(9, 4, input_length=3)
    yield layers.MaxPooling2D(dim_ordering=order)  # finding
    yield models.Model(inputs=x, outputs=x)
