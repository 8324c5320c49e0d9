from tensorflow import *


def log(message):
    return message


side = rsqrt(placeholder(float32, name=log("side")))
