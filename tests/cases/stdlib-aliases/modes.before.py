from fractions import gcd


def read(path):
    return open(path, "rU").read(), open(path, 'U').read(), gcd(4, 6), "rU"
