"""Run as a module with `FILE ID...`: the tests of that file but for those, for a survey."""

from __future__ import annotations

import sys

import pytest
from absl import flags

# pytest's rewriting of assertions would displace the survey's.
_PLAIN = "--assert=plain -q -p no:cacheprovider -p no:xdist -o addopts= --rootdir=."


class _LeavingOut:
    """`--deselect` would also take each test whose id only starts with one of these."""

    def __init__(self, ids: list[str]) -> None:
        self._ids = set(ids)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if item.nodeid not in self._ids]


def main() -> int:
    file, *others = sys.argv[1:]
    del sys.argv[1:]
    flags.FLAGS.mark_as_parsed()  # As for the tests that the checker runs.
    return pytest.main([file, *_PLAIN.split()], plugins=[_LeavingOut(others)])


if __name__ == "__main__":
    sys.exit(main())
