import numpy as np
import tensorflow as tf

ROWS = [[1, 2], [3], [4]]


def arrays(lines, lengths, path):
    yield np.array(ROWS[:2]), np.shape([[[1], [2, 3]]]), np.random.choice(ROWS)
    yield np.array([[ord(letter) for letter in line] for line in lines])
    yield np.asarray([[0] * length for length in lengths])
    yield np.array([list(range(length)) for length in lengths])
    yield np.array([np.zeros(2), np.array([1, 2, 3])]), np.array([[1, 2], 3], ndmin=1)
    yield np.array(tf.keras.preprocessing.text.Tokenizer().texts_to_sequences(lines))
    np.savez(path, words=[line.split() for line in lines])
    yield np.array(list(zip(lines, lengths)))
