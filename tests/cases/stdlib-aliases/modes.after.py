import math


def _tf1_gcd(a, b):
    """fractions.gcd, which unlike math.gcd takes the sign of `b`, and any kind of number."""
    if type(a) is type(b) is int:
        return math.gcd(a, b) * (-1 if b < 0 or (a < 0 and not b) else 1)
    return _tf1_gcd(b, a % b) if b else a


gcd = _tf1_gcd


def read(path):
    return open(path, "r").read(), open(path, 'r').read(), gcd(4, 6), "rU"
