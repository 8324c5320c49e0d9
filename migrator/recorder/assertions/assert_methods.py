"""The claims that each assertion of unittest, absl, TensorFlow, NumPy and `mock` makes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from google.protobuf import text_format  # type: ignore[import-untyped]
from tensorflow.python.framework import tensor_shape

from ..operands.terms import Term, constant
from .conditions import EXACT, Claim, exactly, length, related, search
from .expressions import claims_of_relation, claims_of_truth

_SPELLINGS = {
    "equal": "assertEqual assertEquals failUnlessEqual assertAllEqual assertListEqual "
    "assertTupleEqual assertSequenceEqual assertDictEqual assertSetEqual assertMultiLineEqual "
    "assertValuesEqual assertMappingEqual assert_equal assert_array_equal assert_string_equal",
    "unequal": "assertNotEqual assertNotEquals failIfEqual assertNotAllEqual",
    "less": "assertLess assertAllLess assert_array_less",
    "greater": "assertGreater assertAllGreater",
    "at most": "assertLessEqual assertAllLessEqual",
    "at least": "assertGreaterEqual assertAllGreaterEqual",
    "in": "assertIn",
    "not in": "assertNotIn",
    "is": "assertIs",
    "is not": "assertIsNot",
    "instance": "assertIsInstance",
    "not instance": "assertNotIsInstance",
    "same items": "assertCountEqual assertItemsEqual",
    "matches": "assertRegex assertRegexpMatches",
    "does not match": "assertNotRegex assertNotRegexpMatches",
}
_RELATIONS = {name: key for key, names in _SPELLINGS.items() for name in names.split()}
_TRUTHS = {"assertTrue": True, "assert_": True, "assertFalse": False}
_NOT_OPERANDS = {"self", "_mock_self", "msg", "err_msg", "verbose", "message_prefix"}
_DATASET_EXPECTATIONS = (
    "expected_output",
    "expected_shapes",
    "expected_error",
    "num_test_iterations",
    "assert_items_equal",
)


def claims_of_assertion(name: str, arguments: dict[str, Term]) -> Iterator[Claim]:
    """`arguments` holds every parameter of the assertion, defaults too, in order."""
    terms = [term for key, term in arguments.items() if key not in _NOT_OPERANDS]
    values = {key: term.value for key, term in arguments.items()}
    tolerance = _tolerance(name, values, [term.value for term in terms])
    if tolerance is not None:
        yield Claim("unequal" if "Not" in name else "equal", terms[:2], tolerance)
    elif name in _RELATIONS:
        yield from claims_of_relation(_RELATIONS[name], *terms[:2])
    elif name in _TRUTHS:
        yield from claims_of_truth(terms[0], _TRUTHS[name])
    elif name in ("assertBetween", "assertAllInRange"):
        yield related("less" if values.get("open_lower_bound") else "at most", terms[1], terms[0])
        yield related("less" if values.get("open_upper_bound") else "at most", terms[0], terms[2])
    elif name == "assertDatasetProduces":  # Its other parameters vary between versions.
        yield Claim(name, [arguments.get(key) or Term(None) for key in _DATASET_EXPECTATIONS])
    else:
        yield _shorthand(name, terms)


def claim_on_mock(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Claim:
    """The arguments of these assertions are those of the call that is expected."""
    return Claim(name, [Term(list(args)), Term(kwargs)])


def _shorthand(name: str, terms: list[Term]) -> Claim:
    if name in ("assertIsNone", "assertIsNotNone"):
        return related("is not" if "Not" in name else "is", terms[0], constant(None))
    if name in ("assertLen", "assertEmpty"):
        return related("equal", length(terms[0]), terms[1] if terms[1:] else constant(0))
    if name == "assertNotEmpty":
        return related("less", constant(0), length(terms[0]))
    if name == "assertDTypeEqual":
        dtype = getattr(terms[0].value, "dtype", None) or np.asarray(terms[0].value).dtype
        return Claim("equal", [terms[0].then("dtype", dtype), terms[1]], EXACT)
    if name == "assertShapeEqual":
        shapes = [term.then("shape", tensor_shape.as_shape(term.value.shape)) for term in terms]
        return Claim("equal", shapes, EXACT)
    if name.endswith(("StartsWith", "EndsWith")) and "Sequence" not in name:
        pattern = "^" + exactly(terms[1]) if "Starts" in name else exactly(terms[1]) + "$"
        return search("does not match" if "Not" in name else "matches", terms[0], pattern)
    if name == "assertSameElements":
        return Claim("equal", [term.then("set", _as_set(term.value)) for term in terms], EXACT)
    if name == "assertProtoEquals":
        return Claim("equal", _as_messages(*terms[:2]), EXACT)
    return Claim(name, terms)


def _as_set(items: Any) -> Any:
    try:
        return set(items)
    except TypeError:
        return items


def _as_messages(expected: Term, actual: Term) -> list[Term]:
    if isinstance(expected.value, (str, bytes)):
        message = text_format.Merge(expected.value, type(actual.value)())
        return [expected.then("", message), actual]
    return [expected, actual]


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
