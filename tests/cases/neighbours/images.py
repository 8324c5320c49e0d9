"""Prints what the image functions of scipy.misc give. It runs with SciPy 1.2."""

import io
import json

import numpy as np
from PIL import Image
from scipy.misc import bytescale, fromimage, imread, imresize, imrotate, imsave, toimage

found = []
for shape in (5, 6), (5, 6, 3), (5, 6, 4), (1, 1), (3, 6, 3):
    waves = np.sin(np.arange(np.prod(shape)) * 1.7).reshape(shape)
    for pixels in waves, waves * 0, (waves * 100 + 120).astype(np.uint8), (waves * 900).astype(int):
        file = io.BytesIO()
        imsave(file, pixels, "png")
        found += [imread(file), imread(file, True), imread(file, mode="RGB")]
        found += [fromimage(Image.open(file).convert("1")), imrotate(pixels, 90, "nearest")]
        found += [bytescale(pixels, -1, 1, 200, 10), fromimage(toimage(pixels, cmin=0, cmax=2))]
        found += [imresize(pixels, size) for size in (200, 1.5)]
        found += [imresize(pixels, size, "nearest") for size in ((2, 7), [4, 4, 3])]
found.append(imresize(np.eye(3) * 0.25, (6, 6), mode="F"))
print(json.dumps([[each.dtype.name, each.tolist()] for each in found]))
