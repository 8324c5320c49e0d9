"""Adds what the code needs beside TensorFlow, so that nobody gets that through tf-keras alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from migrator.project.dependencies import versions
from migrator.project.dependencies.conditions import EVERYWHERE, Place
from migrator.project.dependencies.model import Declared, NewRequirement, Notation, Problem
from migrator.project.dependencies.plan.draft import Draft, tensorflow_in


def add_needs(draft: Draft) -> None:
    if draft.company.is_constraint:
        return
    left: dict[int, list[str]] = {}
    for name in sorted(draft.company.additions, key=lambda name: (name != "tensorflow", name)):
        wanted = versions.COMPANIONS.get(name, versions.SUPPORTED)
        for pin, is_conditional in _places(draft, name):
            if addition := _addition(draft, NewRequirement(name, wanted, Notation.PIP, pin)):
                draft.plan.added.append(replace(addition, is_conditional=is_conditional))
            else:
                left.setdefault(pin.line if pin else 1, []).append(name + wanted)
    for line, names in left.items():
        message = f"the migrated code needs {' and '.join(dict.fromkeys(names))}; add that here"
        draft.plan.problems.append(Problem(line, "missing", message))


def _places(draft: Draft, name: str) -> Iterator[tuple[Declared | None, bool]]:
    """The pins of TensorFlow that lack `name`, and whether it is to share their condition."""
    staying = [
        each
        for each in draft.document.declared
        if not each.is_constraint and each not in draft.plan.removed
    ]
    pins = [pin for pin in tensorflow_in(staying) if _where(draft, pin)]
    # A file that is included gets it beside its own pin.
    providers = [*tensorflow_in(draft.company.included)]
    providers += [each for each in staying + draft.company.included if each.name == name]
    if any(each.name == name for each in draft.plan.added):
        return
    covered: dict[str, set[Place]] = {"": set()}
    for provider in providers:
        is_included = provider in draft.company.included
        where = provider.condition.places_without_python if is_included else _where(draft, provider)
        for group in _groups_served(provider, pins):
            covered.setdefault(group, set()).update(where)
    if not pins and not covered[""]:
        yield None, False
    for pin in sorted(pins, key=lambda pin: (bool(pin.group), not pin.takes_neighbours)):
        group = "" if _serves_all(draft, pin) else pin.group
        done = covered.setdefault(group, set())
        if not _where(draft, pin) <= done | covered[""]:
            in_group = [_where(draft, other) for other in pins if other.group == pin.group]
            is_everywhere = frozenset().union(*in_group) == EVERYWHERE and not done
            done |= EVERYWHERE if is_everywhere else _where(draft, pin)
            yield pin, not is_everywhere


def _groups_served(provider: Declared, pins: list[Declared]) -> list[str]:
    """Poetry has one entry for a package, however many of its extras list it."""
    if provider.notation is Notation.POETRY and ":" in provider.group:
        return [pin.group for pin in pins if ":" in pin.group]
    return [provider.group]


def _serves_all(draft: Draft, pin: Declared) -> bool:
    """Whether `pin` is on a branch of a setup.py, and its needs go in the list of all branches."""
    return pin.group.startswith("@") and not pin.takes_neighbours and bool(draft.document.notation)


def _where(draft: Draft, declared: Declared) -> frozenset[Place]:
    renewal, condition = draft.plan.renewed.get(declared), declared.condition
    is_widened = renewal.drops_python if renewal else condition.is_outdated and declared.obstacle
    return condition.places_without_python if is_widened else condition.places


def _addition(draft: Draft, addition: NewRequirement) -> NewRequirement | None:
    """With its place and notation; None if it has no place."""
    pin = addition.beside
    if pin and not pin.takes_neighbours:
        if pin.group and not _serves_all(draft, pin):
            return None
        pin = None
    notation = pin.notation if pin else draft.document.notation
    if notation is Notation.CONDA and (
        draft.moves_to_pip or addition.name not in versions.ON_CONDA
    ):
        pin, notation = None, Notation.PIP
    return replace(addition, notation=notation, beside=pin) if notation else None
