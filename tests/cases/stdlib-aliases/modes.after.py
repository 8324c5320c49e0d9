from math import gcd


def read(path):
    return open(path, "r").read(), open(path, 'r').read(), gcd(4, 6), "rU"
