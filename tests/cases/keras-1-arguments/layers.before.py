from keras import layers, models


def parts(x, rows, columns, order):
    yield layers.Convolution2D(8, rows, columns, subsample=(2, 2), dim_ordering="th")  # finding
    yield layers.Conv2D(nb_filter=8, nb_row=3, nb_col=1)
    yield layers.Conv3D(8, 3, 3, 3, init="uniform")
    yield layers.LSTM(output_dim=4, input_dim=2, inner_activation="sigmoid", consume_less="gpu")
    yield layers.Conv1D(4, 3, input_dim=2, input_length=9)
    yield layers.Embedding(9, 4, input_length=3, dropout=0.2)
    yield layers.MaxPooling2D(dim_ordering=order)  # finding
    yield models.Model(input=x, output=x)
