"""Moves a project's bound on Python to where TensorFlow can be installed."""

import re

from migrator.project.dependencies.model import Declared, NewRequirement, Notation, Renewal
from migrator.project.dependencies.plan.draft import Draft, tensorflow_in
from migrator.project.dependencies.versions import CONDA_PYTHON, PYTHONS

_OLDEST = PYTHONS[0]
_UPPER_BOUND = re.compile(r"<=?[\d.]+")


def renew_python(draft: Draft) -> None:
    for bound in draft.declared:
        if bound.name == "python" and (wanted := _wanted(draft, bound)):
            draft.renew(bound, Renewal("python", wanted))
    if any(each.name == "python" for each in draft.document.declared):
        return
    # Without a bound, conda takes the newest Python, and Poetry solves for every one.
    if draft.document.notation is Notation.CONDA and _is_from_pip(draft):
        draft.plan.added.append(NewRequirement("python", f"={CONDA_PYTHON}", Notation.CONDA))
    elif draft.document.notation is Notation.POETRY:
        draft.plan.added.append(NewRequirement("python", f"^{_OLDEST}", Notation.POETRY))


def _wanted(draft: Draft, bound: Declared) -> str | None:
    is_usable = any(bound.admits(f"=={python}.*") for python in PYTHONS)
    if bound.notation is Notation.CONDA:
        is_open = bound.admits(">=3.99") and bound.admits(f"=={CONDA_PYTHON}.*")
        return f"={CONDA_PYTHON}" if not is_usable or (is_open and _is_from_pip(draft)) else None
    if not bound.admits(f"<{_OLDEST}"):
        return None
    if is_usable and not draft.document.is_solved_for_all_pythons:
        return None
    ends_at_4 = bound.admits("==3.99") and not bound.admits(">=4")
    if bound.notation is Notation.POETRY and (ends_at_4 or not is_usable):
        return f"^{_OLDEST}"
    ceilings = _UPPER_BOUND.findall(bound.written)[-1:] if is_usable else []
    return ",".join([f">={_OLDEST}", *ceilings])


def _is_from_pip(draft: Draft) -> bool:
    pins = [pin for pin in tensorflow_in(draft.company.declared) if not pin.is_constraint]
    return draft.moves_to_pip or (bool(pins) and all(p.notation is Notation.PIP for p in pins))
