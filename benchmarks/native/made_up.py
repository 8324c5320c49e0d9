"""Data in the place of what a script would download."""

import gzip
import struct
from pathlib import Path

import numpy as np
from PIL import Image

_SIZES = {"train": 5600, "t10k": 256}  # The first 5,000 are set aside for validation.


def write_mnist(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    generator = np.random.RandomState(0)
    digits = generator.rand(10, 28, 28) < 0.2
    for part, count in _SIZES.items():
        labels = generator.randint(0, 10, count).astype(np.uint8)
        images = (digits[labels] * generator.randint(0, 256, (count, 28, 28))).astype(np.uint8)
        for name, array in (("images-idx3", images), ("labels-idx1", labels)):
            header = struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape)
            packed = gzip.compress(header + array.tobytes(), 1, mtime=0)
            (folder / f"{part}-{name}-ubyte.gz").write_bytes(packed)


def write_images(folder: Path, count: int = 32, side: int = 16) -> None:
    folder.mkdir(parents=True)
    for number, pixels in enumerate(np.random.RandomState(0).rand(count, side, side, 3)):
        Image.fromarray((255 * pixels).astype(np.uint8)).save(folder / f"{number:02}.jpg")
