"""The expression inside a check, with the value that each of its parts had."""

from __future__ import annotations

import ast
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from tensorflow.python.framework import dtypes, ops

from ...recording.events import Origin
from .origins import Provenance

# Of one comprehension. Past it only their number is kept, and the last, which decided.
MAX_PARTS = 1000


class Spot(NamedTuple):
    """A part of an expression in the source. Spots refer to each other by number."""

    node: ast.AST
    origins: Provenance
    parent: int
    root: int


class Term:
    __slots__ = ("cause", "left_out", "parts", "spot", "step", "value")

    def __init__(self, value: Any, spot: Spot | None = None, parts: Sequence[Term] = ()) -> None:
        self.value = value
        self.spot = spot
        self.parts = parts
        self.left_out = 0
        self.cause: Term | None = None  # The comparison that a name or a helper passes on.
        self.step = ""

    @property
    def node(self) -> ast.AST | None:
        return self.spot.node if self.spot else None

    def then(self, step: str, value: Any) -> Term:
        """What an assertion itself works out from this term, such as its length."""
        derived = Term(value, self.spot, [self])
        derived.step = self.step + step
        return derived

    def origin(self) -> Origin | None:
        if self.spot is None:
            return None
        described = self.spot.origins.describe(self.spot.node, is_truth(self.value))
        if self.step and described.steps != "constant":
            calls = f"{described.calls} {self.step}"
            return replace(described, steps=described.steps + self.step, calls=calls)
        return described

    def inner_values(self) -> Iterator[Any]:
        for part in self.parts:
            yield part.value
            yield from part.inner_values()


def constant(value: Any) -> Term:
    """An operand that an assertion implies, such as the zero of `assertEmpty`."""
    return Term(value, _IMPLIED)


_ZERO = ast.parse("0", mode="eval").body
_IMPLIED = Spot(_ZERO, Provenance(_ZERO), -1, -1)


def is_truth(value: Any) -> bool:
    if isinstance(value, ops.EagerTensor):
        return bool(value.dtype == dtypes.bool)
    return isinstance(value, (bool, np.bool_)) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "b"
    )


class _InProgress(threading.local):
    def __init__(self) -> None:
        self.parts: dict[int, dict[int, list[Term]]] = {}  # By root, then by parent.
        self.counts: dict[int, int] = {}
        self.uses: dict[int, int] = {}
        self.latest_root = -1
        self.named: dict[str, Term] = {}
        self.returned: Term | None = None


class Terms:
    """Builds terms from the calls that the rewritten source makes, innermost part first."""

    def __init__(self) -> None:
        self.spots: list[Spot] = []
        self.origins: dict[str, Provenance] = {}  # By file of test code.
        self._state = _InProgress()

    def handed_down(self, frame: FrameType) -> str:
        """A helper's parameters come from the calls that led to it."""
        steps = ""
        while frame.f_back is not None and frame.f_back.f_code.co_filename in self.origins:
            frame = frame.f_back
            steps += self.origins[frame.f_code.co_filename].handed_down(frame.f_lineno)
        return steps

    def forget(self) -> None:
        self._state = _InProgress()

    def count_use(self, root: int) -> int:
        uses = self._state.uses
        uses[root] = uses.get(root, 0) + 1
        return uses[root]

    def begin(self, root: int) -> None:
        self._state.parts[root] = {}
        self._state.returned = None

    def note(self, number: int, value: Any) -> Term:
        state, spot = self._state, self.spots[number]
        by_parent = state.parts.setdefault(spot.root, {})
        term = Term(value, spot, by_parent.pop(number, ()))
        term.left_out = state.counts.pop(number, 0)
        cause = None
        if isinstance(spot.node, ast.Name):
            cause = state.named.get(spot.node.id)
        elif isinstance(spot.node, ast.Call):
            cause = state.returned
        state.returned = None
        if cause is not None and cause.value is value:
            term.cause = cause
        if number != spot.root:
            siblings = by_parent.setdefault(spot.parent, [])
            if len(siblings) == MAX_PARTS:
                siblings.pop()
                state.counts[spot.parent] = state.counts.get(spot.parent, 0) + 1
            siblings.append(term)
            state.latest_root = spot.root
        return term

    def keep(self, term: Term, name: str) -> None:
        """A truth that is assigned to a name, or returned, may be asserted later."""
        if name:
            self._state.named[name] = term
        else:
            self._state.returned = term

    def of_arguments(self, arguments: dict[str, Any]) -> dict[str, Term]:
        """The terms of the assertion that is being called."""
        root = self._state.latest_root
        noted = self._state.parts.pop(root, {}).get(root, [])
        terms = {}
        for key, value in arguments.items():
            at = next((i for i, term in enumerate(noted) if term.value is value), None)
            terms[key] = Term(value) if at is None else noted.pop(at)
        return terms
