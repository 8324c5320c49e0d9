"""How far two values may differ, by dtype."""

import math

from migrator.verify.model import Tolerance, VerifyError

EXACT = Tolerance(0.0, 0.0)
DEFAULT_TOLERANCES = {
    "bfloat16": Tolerance(2e-2, 2e-2),
    "float16": Tolerance(4e-3, 2e-3),
    "float32": Tolerance(2e-5, 2e-6),
    "float64": Tolerance(1e-9, 1e-11),
    "complex64": Tolerance(2e-5, 2e-6),
    "complex128": Tolerance(1e-9, 1e-11),
}
_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def parse_tolerance(text: str) -> tuple[str, Tolerance]:
    """Reads `float32=1e-4,1e-6`."""
    dtype, _, numbers = text.partition("=")
    try:
        rtol, atol = map(float, numbers.split(","))
    except ValueError:
        raise VerifyError(f"{text!r} is not DTYPE=RTOL,ATOL, such as float32=1e-4,1e-6") from None
    if dtype not in (known := [*DEFAULT_TOLERANCES, *_INTEGERS]):
        raise VerifyError(f"no tolerance can be set for {dtype!r}, only for {', '.join(known)}")
    if not all(0 <= bound < math.inf for bound in (rtol, atol)):
        raise VerifyError(f"{text!r}: a tolerance is a number, zero or more")
    return dtype, Tolerance(rtol, atol)
