"""What each assertion checks, in terms that let one spelling be compared with another.

A meaning is a relation, the operands it relates, and for "equal" and "unequal" a tolerance
`[rtol, atol]`.
"""

from __future__ import annotations

import numbers
from typing import Any, NamedTuple

import numpy as np

from .values import in_any_order

EXACT = (0.0, 0.0)
# `assertLess(error, 1e-4)` is a tolerance by another name; the error itself is rounding noise.
LARGEST_ERROR_BOUND = 0.01


class Meaning(NamedTuple):
    relation: str
    operands: list[Any]
    tolerance: Any = None


_SPELLINGS = {
    "equal": "== assertEqual assertEquals failUnlessEqual assertAllEqual assertListEqual "
    "assertTupleEqual assertSequenceEqual assertDictEqual assertSetEqual assertMultiLineEqual "
    "assertValuesEqual assert_equal assert_array_equal assert_string_equal array_equal",
    "unequal": "!= assertNotEqual assertNotEquals failIfEqual assertNotAllEqual",
    "less": "< assertLess assertAllLess assert_array_less",
    "greater": "> assertGreater assertAllGreater",
    "at most": "<= assertLessEqual assertAllLessEqual",
    "at least": ">= assertGreaterEqual assertAllGreaterEqual",
    "true": "assert assertTrue assert_ failUnless",
    "false": "assertFalse failIf",
    "in": "in assertIn",
    "not in": "notin assertNotIn",
    "is": "is assertIs",
    "is not": "isnot assertIsNot",
    "same items": "assertCountEqual assertItemsEqual",
    "matches": "assertRegex assertRegexpMatches assertStartsWith assertEndsWith",
    "does not match": "assertNotRegex assertNotRegexpMatches",
}
_RELATIONS = {name: key for key, names in _SPELLINGS.items() for name in names.split()}
_MESSAGES = {"self", "msg", "err_msg", "verbose", "message_prefix"}


def meaning(name: str, arguments: dict[str, Any]) -> Meaning:
    """`arguments` holds every parameter of the assertion, defaults too, in order."""
    values = [value for key, value in arguments.items() if key not in _MESSAGES]
    tolerance = _tolerance(name, arguments, values)
    if tolerance is not None:
        return Meaning("unequal" if "Not" in name else "equal", values[:2], tolerance)
    relation = _RELATIONS.get(name)
    if relation is not None:
        return _related(relation, values)
    if name in ("assertIsNone", "assertIsNotNone"):
        return _related("is not" if "Not" in name else "is", [values[0], None])
    if name in ("assertLen", "assertEmpty"):
        return Meaning("equal", [len(values[0]), values[1] if values[1:] else 0], EXACT)
    if name in ("assertIsInstance", "assertNotIsInstance"):
        return Meaning(name, values[1:2])
    if name == "assertProtoEquals":
        return Meaning(name, values[:1])
    if name == "assertDatasetProduces":  # Its other parameters vary between versions.
        return Meaning(name, [arguments.get(key) for key in _DATASET_EXPECTATIONS])
    return Meaning(name, values)


_DATASET_EXPECTATIONS = (
    "expected_output",
    "expected_shapes",
    "expected_error",
    "num_test_iterations",
    "assert_items_equal",
)


def _tolerance(name: str, arguments: dict[str, Any], values: list[Any]) -> Any:
    if name == "assertAllCloseAccordingToType":
        kinds = {str(getattr(getattr(value, "dtype", ""), "name", "")) for value in values[:2]}
        prefixes = {"float32": "float_", "complex64": "float_", "float16": "half_"}
        prefixes["bfloat16"] = "bfloat16_"
        used = ["", *(prefixes[kind] for kind in kinds if kind in prefixes)]
        return [max(arguments[prefix + key] for prefix in used) for key in ("rtol", "atol")]
    if name == "assertNotAllClose" or "rtol" in arguments:
        return [float(np.max(arguments.get(key, 1e-6))) for key in ("rtol", "atol")]
    if "rel_tol" in arguments:
        return [arguments["rel_tol"], arguments["abs_tol"]]
    if "err" in arguments:
        return [0.0, float(arguments["err"])]
    if "places" in arguments:
        places = 7 if arguments["places"] is None else arguments["places"]
        delta = arguments.get("delta")
        return [0.0, 0.5 * 10.0**-places if delta is None else float(delta)]
    if "decimal" in arguments:
        return [0.0, 1.5 * 10.0 ** -arguments["decimal"]]
    if "significant" in arguments:
        return [10.0 ** (1 - arguments["significant"]), 0.0]
    return None


def _related(relation: str, values: list[Any]) -> Meaning:
    if relation in ("true", "false"):
        return Meaning(relation, [])
    first, second = values[:2]
    if relation in ("equal", "unequal"):
        return _equality(relation, first, second)
    if relation in ("greater", "at least"):
        return _ordering("less" if relation == "greater" else "at most", second, first)
    if relation in ("less", "at most"):
        return _ordering(relation, first, second)
    if relation == "same items":
        return Meaning(relation, [_sorted(first), _sorted(second)])
    if relation in ("is", "is not"):
        is_singleton = second is None or isinstance(second, bool)
        return Meaning(relation, [second] if is_singleton else [])
    if relation in ("in", "not in"):
        return Meaning(relation, [first] if _is_wording(second) else [first, second])
    return Meaning(relation, [second])  # The pattern; the text is mostly a message.


def _equality(relation: str, first: Any, second: Any) -> Meaning:
    for actual, approx in ((first, second), (second, first)):
        if type(approx).__name__.startswith("Approx") and hasattr(approx, "expected"):
            default_rtol = 1e-6 if approx.abs is None else 0.0
            rtol = default_rtol if approx.rel is None else approx.rel
            atol = 1e-12 if approx.abs is None else approx.abs
            return Meaning(relation, [actual, approx.expected], [float(rtol), float(atol)])
    return Meaning(relation, [first, second], EXACT)


def _ordering(relation: str, small: Any, large: Any) -> Meaning:
    is_bound = isinstance(large, float) and 0 < large <= LARGEST_ERROR_BOUND
    if is_bound and not (isinstance(small, numbers.Real) and small < 0):
        return Meaning("error below", [], [0.0, float(large)])
    return Meaning(relation, [small, large])


def _sorted(items: Any) -> Any:
    return in_any_order(items) if hasattr(items, "__len__") else items


def _is_wording(container: Any) -> bool:
    """Messages and lists of op names change between versions; what is sought in them does not."""
    if isinstance(container, (str, bytes, dict)):
        return True
    is_collection = isinstance(container, (list, tuple, set, frozenset))
    return not is_collection or any(isinstance(item, str) for item in container)
