"""The edit after which the benchmarks time a second `--eager --verify`."""

from collections.abc import Iterable
from pathlib import Path

_NEW_TEST = b"\n\ndef test_added():\n    assert 1 + 1 == 2\n"


def add_a_test(test_files: Iterable[Path]) -> Path:
    """Appends one to the file of median size."""
    by_size = sorted(test_files, key=lambda path: (path.stat().st_size, path))
    edited = by_size[len(by_size) // 2]
    edited.write_bytes(edited.read_bytes() + _NEW_TEST)
    return edited
