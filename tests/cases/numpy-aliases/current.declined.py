import xml.etree.ElementTree as tree

import numpy as np


def describe(np_like, text, node):
    return np.float32, np_like.float, np.fromstring(text, sep=","), tree.tostring(node)
