"""Tells a test that is beyond a device from one that met a full or broken device."""

import re
from collections.abc import Callable, Iterable, Mapping

from migrator.recording.reading import TestRun

_FAULT = re.compile(
    r"\b(ResourceExhausted|Internal|Unknown)Error\b"
    r"|OOM when allocating|OUT_OF_MEMORY|[Oo]ut of memory|Dst tensor is not initialized"
    r"|(?i:blas \w+ launch failed|blas support)|Failed to get convolution algorithm"
    r"|No algorithm worked|DNN library|CUDA_ERROR_|CU(BLAS|DNN|SOLVER|FFT|SPARSE)_STATUS_"
)
_NO_KERNEL = re.compile(
    r"no supported kernel for|No registered '\w+' OpKernel|No OpKernel (was )?registered"
    r"|Could not find (valid )?device for node|Could not satisfy device specification"
    r"|Detected unsupported operations when trying to compile"
    # Only the CPU has kernels that check indices, so elsewhere the error does not come.
    r"|AssertionError: .*\b(Op|InvalidArgument)Error not raised|DID NOT RAISE.*InvalidArgumentError"
)
# What may come of moving an op that the test keeps on the CPU.
_OF_MOVED_OPS = re.compile(r"\A([\w.]+\.)?(AssertionError|InvalidArgumentError)\b")


def met_a_fault(device: str, run: TestRun | None) -> bool:
    if device == "cpu" or run is None or run.outcome not in ("failed", "crashed"):
        return False
    return any(map(_FAULT.search, (run.message, run.detail)))


def beyond_the_device(
    device: str,
    runs: Mapping[str, TestRun],
    passing_as_written: Callable[[list[str]], Iterable[str]],
) -> set[str]:
    """The failures that are no fault of the device. Any that is not understood is left out."""
    failed = {
        name: run.message
        for name, run in runs.items()
        if device != "cpu" and run.outcome == "failed" and not met_a_fault(device, run)
    }
    lacking = {name for name, message in failed.items() if _NO_KERNEL.search(message)}
    moved = [name for name in failed if name not in lacking and _OF_MOVED_OPS.match(failed[name])]
    return lacking.union(passing_as_written(moved) if moved else ())


def not_found(device: str, what: str) -> str:
    return (
        f"TensorFlow did not find {device} in the process of this {what}; it may be full or broken"
    )
