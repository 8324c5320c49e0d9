import numpy as np


def _tf1_scipy_bytescale(data, cmin=None, cmax=None, high=255, low=0):
    """Stretches the range of `data` over that of a byte. Bytes stay as they are."""
    if data.dtype == np.uint8:
        return data
    least, most = data.min() if cmin is None else cmin, data.max() if cmax is None else cmax
    if not 0 <= low <= high <= 255 or most < least:
        raise ValueError("The limits must be in order, and `low` and `high` must fit a byte.")
    stretched = (data - least) * (float(high - low) / (float(most - least) or 1)) + low
    return (stretched.clip(low, high) + 0.5).astype(np.uint8)


def _tf1_scipy_toimage(
    arr, high=255, low=0, cmin=None, cmax=None, pal=None, mode=None, channel_axis=None
):
    """An image of Pillow's, with stretched values unless `mode` is "F"."""
    from PIL import Image

    data = np.asarray(arr)
    if pal is not None or mode in ("P", "1", "I"):
        raise NotImplementedError(f"write this image of mode {mode} with PIL.Image.fromarray")
    if data.ndim == 2 and mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if data.ndim == 3 and {3, 4} & {*data.shape}:
        colours = data.shape.index(3 if 3 in data.shape else 4)
        data = np.moveaxis(data, colours if channel_axis is None else channel_axis, -1)
        mode = mode or {3: "RGB", 4: "RGBA"}[data.shape[-1]]
    elif data.ndim != 2:
        raise ValueError("'arr' does not have a suitable array shape for any mode.")
    pixels = _tf1_scipy_bytescale(data, cmin, cmax, high, low).tobytes()
    return Image.frombytes(mode or "L", data.shape[1::-1], pixels)


def _tf1_scipy_fromimage(im, flatten=False, mode=None):
    """The pixels of an image of Pillow's. `flatten` gives them in grey, as floats."""
    colours = "RGBA" if "transparency" in im.info else "RGB"
    im = im.convert(mode or {"P": colours}.get(im.mode, im.mode))
    return np.array(im.convert("F" if flatten else {"1": "L"}.get(im.mode, im.mode)))


def _tf1_scipy_imread(name, flatten=False, mode=None):
    from PIL import Image

    return _tf1_scipy_fromimage(Image.open(name), flatten, mode)


def _tf1_scipy_imsave(name, arr, format=None):
    _tf1_scipy_toimage(arr, channel_axis=2).save(name, format)


def _tf1_scipy_imresize(arr, size, interp="bilinear", mode=None):
    """`size` is a percentage, a fraction, or a height and a width."""
    image = _tf1_scipy_toimage(arr, mode=mode)
    if np.ndim(size) == 0:
        share = size / 100 if isinstance(size, (int, np.integer)) else size
        size = [int(side * share) for side in image.size[::-1]]
    kernel = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}[interp]
    return _tf1_scipy_fromimage(image.resize((int(size[1]), int(size[0])), kernel))


def _tf1_scipy_imrotate(arr, angle, interp="bilinear"):
    kernel = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}[interp]
    return _tf1_scipy_fromimage(_tf1_scipy_toimage(arr).rotate(angle, kernel))
