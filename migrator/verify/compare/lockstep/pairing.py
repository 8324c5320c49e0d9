"""Pairs old variables with new ones, whatever their names and the order of their making."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TypeVar

from migrator.recording.lockstep import Weight
from migrator.verify.compare.lockstep.layouts import (
    Cell,
    Link,
    fused_cells,
    keras_cells,
    owner_of,
    plain_cells,
)
from migrator.verify.model import VerifyError

MOST_PAIRINGS = 8
_ROLES = {
    "average": r"ExponentialMovingAverage|average|shadow|(^|[/_])ema([/_]|$)",
    "variance": r"(moving|running|pop)_?var",
    "mean": r"(moving|running|pop)_?mean",
    "gamma": r"gamma|scale",
    "beta": r"beta|offset",
}
_SYNONYMS = {"kernel": "w", "weight": "w", "weights": "w", "bias": "b", "biases": "b"}
_SYNONYMS |= {"query": "q", "key": "k", "value": "v", "embeddings": "embedding"}
_MADE_UP = {"variable", "dense", "conv2d", "sequential", "functional", "layer", "w", "b"}

T = TypeVar("T")
_Order = Callable[[Weight], tuple[float, int]]


@dataclass(frozen=True)
class Pairing:
    links: tuple[Link, ...]
    only_old: tuple[Weight, ...]
    only_new: tuple[Weight, ...]
    guessed: tuple[Link, ...]  # Paired by their order alone, among others of their shape.

    @property
    def key(self) -> frozenset[tuple[int, ...]]:
        return frozenset(link.key for link in self.links)


def with_itself(weights: Sequence[Weight]) -> Pairing:
    return Pairing(tuple(Link(each, (each,)) for each in weights), (), (), ())


def pairings(
    old: Sequence[Weight], new: Sequence[Weight], told: Mapping[str, str]
) -> list[Pairing]:
    """The likeliest first. `told` has new names by old ones."""
    found = [_Pairer(old, new, told, _by_use, by_names=True).pairing()]
    if found[0].guessed:
        found.append(_Pairer(old, new, told, _by_making, by_names=True).pairing())
        found += _with_layers_traded(found[0])
    found.append(_Pairer(old, new, told, _by_use, by_names=False).pairing())
    return _distinct(found)


def _distinct(found: list[Pairing]) -> list[Pairing]:
    by_key: dict[Hashable, Pairing] = {}
    for each in found:
        by_key.setdefault(each.key, each)
    return list(by_key.values())


def _by_use(weight: Weight) -> tuple[float, int]:
    return math.inf if weight.used_at is None else weight.used_at, weight.number


def _by_making(weight: Weight) -> tuple[float, int]:
    return 0, weight.number


def _role(weight: Weight) -> str:
    last = weight.name.rpartition("/")[2]
    return next((role for role, sign in _ROLES.items() if re.search(sign, last)), "")


def _squeezed(weight: Weight) -> tuple[int, ...]:
    return tuple(size for size in weight.shape if size != 1)


def _words(weight: Weight) -> set[str]:
    """Those of its name that its author chose."""
    parts = (
        part
        for part in weight.name.lower().split("/")
        if re.sub(r"(_\d+)+$", "", part) not in _MADE_UP
    )
    words = (word for part in parts for word in re.findall(r"[a-z]+|\d+", part))
    return {_SYNONYMS.get(word, word) for word in words} - _MADE_UP


_CLASSES: tuple[tuple[str, Callable[[Weight], Hashable]], ...] = (
    ("same", lambda w: (tuple(w.shape), _role(w), w.trainable)),
    ("same", lambda w: (tuple(w.shape), w.trainable)),
    ("same", lambda w: (tuple(w.shape), _role(w))),
    ("reshaped", lambda w: (_squeezed(w), w.trainable)),
    ("transposed", lambda w: (tuple(sorted(w.shape)), w.trainable, len(w.shape) == 2 or id(w))),
    ("reshaped", lambda w: (math.prod(w.shape), w.trainable)),
    ("same", lambda w: tuple(w.shape)),
)


class _Pairer:
    def __init__(
        self,
        old: Sequence[Weight],
        new: Sequence[Weight],
        told: Mapping[str, str],
        order: _Order,
        *,
        by_names: bool,
    ) -> None:
        self._old, self._new = sorted(old, key=order), sorted(new, key=order)
        self._told, self._by_names = told, by_names
        self._links: list[Link] = []
        self._guessed: list[Link] = []

    def pairing(self) -> Pairing:
        self._pair_cells()
        self._pair_as_told()
        # One that is left over on a side could be any of its class, so that class waits.
        for is_last in (False, True):
            for layout, key in _CLASSES:
                for olds, news in _classes(self._old, self._new, key):
                    if is_last or len(olds) == len(news):
                        self._pair_class(olds, news, layout)
        links = sorted(self._links, key=lambda link: _by_use(link.old[0]))
        return Pairing(tuple(links), tuple(self._old), tuple(self._new), tuple(self._guessed))

    def _take(self, links: list[Link], is_guessed: bool = False) -> None:
        self._links += links
        self._guessed += links * is_guessed
        taken = {id(weight) for link in links for weight in (link.new, *link.old)}
        self._old = [each for each in self._old if id(each) not in taken]
        self._new = [each for each in self._new if id(each) not in taken]

    def _pair_cells(self) -> None:
        def size(cell: Cell) -> Hashable:
            return cell.kind, cell.inputs, cell.units

        old_cells = [*fused_cells(self._old), *plain_cells(self._old)]
        for olds, news in _classes(old_cells, list(keras_cells(self._new)), size):
            for old in sorted(olds, key=lambda cell: not self._named_for(cell, news)):
                if new := self._named_for(old, news) or next(iter(news), None):
                    news.remove(new)
                    self._take(new.links_from(old), len(olds) > 1)

    def _named_for(self, old: Cell, news: list[Cell]) -> Cell | None:
        names = {self._told.get(weight.name) for weight in old.weights}
        return next((new for new in news if any(w.name in names for w in new.weights)), None)

    def _pair_as_told(self) -> None:
        linked = {weight.name for link in self._links for weight in link.old}
        for before, after in self._told.items():
            old = next((each for each in self._old if each.name == before), None)
            new = next((each for each in self._new if each.name == after), None)
            if old and new and math.prod(old.shape) == math.prod(new.shape):
                is_turned = old.shape != new.shape and old.shape == new.shape[::-1]
                self._take([Link(new, (old,), "transposed" if is_turned else _plain(old, new))])
            elif old and before not in linked:
                names = ", ".join(each.name for each in self._new)
                raise VerifyError(
                    f"the setting `variables` pairs {before} with {after}, and the migrated code "
                    f"has no such variable of that size; it has {names}"
                )

    def _pair_class(self, olds: list[Weight], news: list[Weight], layout: str) -> None:
        def link(old: Weight, new: Weight) -> Link:
            is_turned = layout == "transposed" and old.shape != new.shape
            return Link(new, (old,), layout if is_turned else _plain(old, new))

        for old, new in list(_named_alike(olds, news)) if self._by_names else ():
            self._take([link(old, new)])
            olds, news = [w for w in olds if w is not old], [w for w in news if w is not new]
        self._take(list(map(link, olds, news)), max(len(olds), len(news)) > 1)


def _plain(old: Weight, new: Weight) -> str:
    return "same" if old.shape == new.shape else "reshaped"


def _classes(
    old: list[T], new: list[T], key: Callable[[T], Hashable]
) -> list[tuple[list[T], list[T]]]:
    found: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            found[key(item)][side].append(item)
    return [both for both in found.values() if all(both)]


def _named_alike(olds: list[Weight], news: list[Weight]) -> Iterator[tuple[Weight, Weight]]:
    """Those that are each other's best match by name, with no rival."""
    words = {id(each): _words(each) for each in (*olds, *news)}

    def best(one: Weight, others: list[Weight]) -> Weight | None:
        own = words[id(one)]
        scores = [len(own & words[id(o)]) / (len(own | words[id(o)]) or 1) for o in others]
        is_clear = max(scores) > 0 and scores.count(max(scores)) == 1
        return others[scores.index(max(scores))] if is_clear else None

    for old in olds:
        if (new := best(old, news)) and best(new, olds) is old:
            yield old, new


def _with_layers_traded(pairing: Pairing) -> Iterator[Pairing]:
    """Two layers side by side, such as the heads of a model, may be used in either order."""
    layers: dict[Hashable, list[Link]] = defaultdict(list)
    for link in pairing.guessed:
        layers[owner_of(link.new) or owner_of(link.old[0]) or link.new.number].append(link)
    both = combinations(enumerate(layers.values()), 2)
    for (_, one), (_, other) in sorted(both, key=lambda pair: pair[1][0] - pair[0][0]):
        if [link.new.shape for link in one] == [link.new.shape for link in other]:
            traded = {
                id(a): replace(a, new=b.new) for a, b in zip(one + other, other + one, strict=True)
            }
            yield replace(
                pairing, links=tuple(traded.get(id(link), link) for link in pairing.links)
            )
