"""Keeps the end of what a job prints, so that neither memory nor disk grows with it."""

from __future__ import annotations

import os

from .format import OUTPUT

KEPT_BYTES = 1 << 16


class Tail:
    def __init__(self, pipe: int) -> None:
        self.pipe = pipe
        self._kept = b""

    def read(self) -> bool:
        """Takes what has arrived. False once every writer has gone."""
        chunk = os.read(self.pipe, KEPT_BYTES)
        self._kept = (self._kept + chunk)[-KEPT_BYTES:]
        return bool(chunk)

    def save(self, folder: str) -> None:
        with open(os.path.join(folder, OUTPUT), "wb") as file:
            file.write(self._kept)


def shortened(text: str) -> str:
    """A failure's message can quote all that the test printed."""
    half = KEPT_BYTES // 2
    return text if len(text) <= KEPT_BYTES else text[:half] + "\n...\n" + text[-half:]
