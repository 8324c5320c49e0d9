"""Runs an old and a new suite and shows whether they behave alike."""

from pathlib import Path

from migrator.verify.model import Progress, Settings, VerifyResult


def verify(
    old: Path, new: Path, settings: Settings | None = None, progress: Progress | None = None
) -> VerifyResult:
    """Gives a verdict on each test of `old`, on each device. Raises VerifyError if it cannot."""
    # Imported here, so that a report can use the plain types without loading NumPy.
    from migrator.verify.check.trees import check_trees

    return check_trees(old, new, settings or Settings(), progress)
