"""Adds to a verdict what is often behind it: the packages, or the limits of the baseline."""

import re
from dataclasses import replace

from migrator.recording.records import Inputs
from migrator.verify.model import Package, TestResult, Verdict

# These always differ, and the summary or the verdict already says so.
_NOT_WORTH_SHOWING = {"tensorflow", "pytest"}
_PACKAGES = r"(?:tensorflow(?:_core|_estimator)?|tf_keras|keras|numpy)\b"
_LACKS_A_NAME = re.compile(
    rf"module '{_PACKAGES}[\w.]*' has no attribute|No module named '{_PACKAGES}"
    rf"|cannot import name '\w+' from '{_PACKAGES}|the emulated TensorFlow 1 has no"
    r"|was removed in (the )?NumPy|is not available with Keras 3"
)
_HOW_TO_GET_IT = (
    "this {} needs real TensorFlow 1.15, as the emulated TensorFlow 1 lacks that name: add "
    '--baseline-python "$(python -m migrator baseline)"'
)


def with_hints(
    result: TestResult, is_embedded: bool, old: Inputs | None, new: Inputs | None
) -> TestResult:
    """`old` and `new` are what each side's run read and imported."""
    if result.verdict in (Verdict.DIFFERENT, Verdict.MISSING, Verdict.INCONCLUSIVE):
        return replace(
            result, packages=_packages(old.packages, new.packages) if old and new else ()
        )
    may_lack_a_name = is_embedded and result.verdict is Verdict.BASELINE_FAILED
    if may_lack_a_name and _LACKS_A_NAME.search(f"{result.reason}\n{result.detail}"):
        advice = _HOW_TO_GET_IT.format(result.script.kind if result.script else "test")
        return replace(result, reason=f"{result.reason}; {advice}")
    return result


def _packages(old: dict[str, str], new: dict[str, str]) -> tuple[Package, ...]:
    return tuple(
        Package(name, old[name], new[name])
        for name in sorted((old.keys() & new.keys()) - _NOT_WORTH_SHOWING)
        if old[name] and new[name] and old[name] != new[name]
    )
