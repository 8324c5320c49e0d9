import numpy


def describe(limit):
    if limit.size == 1:
        return "%s is %.2f, 100%%" % (limit, limit[()]), int(limit)
    noise = numpy.random.normal(size=(1, 1))
    return "%g" % noise, float(numpy.zeros([1]))
