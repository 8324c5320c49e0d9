"""The leader's weights and gradients, in the layout of the follower."""

import zipfile
from pathlib import Path

import numpy as np

from migrator.recording.lockstep import state_key
from migrator.verify.compare.lockstep.layouts import Link
from migrator.verify.compare.lockstep.pairing import Pairing
from migrator.verify.compare.lockstep.training import Numbers, Training


class Plan:
    """With `last_places`, each weight is off by so many rounding errors."""

    def __init__(self, leader: Training, pairing: Pairing, last_places: int = 0) -> None:
        self.leader, self.pairing, self._last_places = leader, pairing, last_places

    def clocks(self, link: Link) -> list[int]:
        return sorted({clock for old in link.old for clock in self.leader.clocks(old.number)})

    def state(self, link: Link, clock: int) -> Numbers | None:
        arrays = _all([self.leader.state(old.number, clock) for old in link.old])
        if not arrays:
            return None
        state = link.arranged(arrays)
        if not self._last_places:
            return state
        signs = np.random.RandomState(link.new.number).randint(0, 2, state.shape, np.int8) * 2 - 1
        nudged = state * (1 + signs * self._last_places * np.finfo(state.dtype).eps)
        return np.where(state == state.round(), state, nudged).astype(state.dtype)

    def gradient(self, link: Link, clock: int) -> Numbers | None:
        arrays = _all([self.leader.gradient(old.number, clock) for old in link.old])
        return link.arranged(arrays, is_gradient=True) if arrays else None

    def write(self, path: Path, up_to: int | None = None) -> None:
        """One array at a time, as all of them may not fit into memory."""
        with zipfile.ZipFile(path, "w") as archive:
            for link in self.pairing.links:
                for clock in self.clocks(link):
                    state = self.state(link, clock) if up_to is None or clock <= up_to else None
                    if state is not None:
                        name = state_key(link.new.number, clock) + ".npy"
                        with archive.open(name, "w", force_zip64=True) as member:
                            np.lib.format.write_array(member, state, allow_pickle=False)


def _all(arrays: list[Numbers | None]) -> list[Numbers]:
    known = [each for each in arrays if each is not None]
    return known if len(known) == len(arrays) else []
