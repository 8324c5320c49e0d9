import keras
from keras.engine import topology

print("Keras", keras.__version__, keras.layers.Dense.__name__)
