import numpy


def describe(limit):
    if limit.size == 1:
        return "%s is %.2f, 100%%" % (limit, numpy.squeeze(limit[()])), int(numpy.squeeze(limit))
    noise = numpy.random.normal(size=(1, 1))
    return "%g" % numpy.squeeze(noise), float(numpy.squeeze(numpy.zeros([1])))
