"""The other pins of a file, which have to live with the new TensorFlow."""

import re

from migrator.project.dependencies import versions
from migrator.project.dependencies.model import Declared, Notation, Renewal
from migrator.project.dependencies.plan.draft import Draft
from migrator.project.dependencies.versions import RELEASE

_FOR_OLD_PYTHON = re.compile(r"(?:py|cp)(?:27|3[4-9])(?!\d)")
_RENEWED_ELSEWHERE = frozenset({*versions.TENSORFLOW, *versions.COMPANIONS, "python"})


def settle_neighbours(draft: Draft) -> None:
    # `conda env export` pins the build of every package, down to the C libraries.
    staying = (each for each in draft.declared if not _is_rewritten(draft, each))
    is_export = any(_FOR_OLD_PYTHON.search(each.build) for each in staying)
    for declared in draft.declared:
        if declared.condition.is_outdated:
            continue
        if _is_leftover(draft, declared):
            _drop(draft, declared)
        elif declared.name in _RENEWED_ELSEWHERE or _settle_requirement(draft, declared):
            continue
        elif conflict := _conflict(declared):
            draft.report(declared, "conflict", conflict)
        elif is_export and declared.build:
            message = f"{declared} is a build for the old environment; make it {declared.name}"
            draft.report(declared, "conflict", message)


def _is_rewritten(draft: Draft, declared: Declared) -> bool:
    is_raised = declared.name not in versions.BREAKING and _unmet(draft, declared) is not None
    return declared.name in _RENEWED_ELSEWHERE or is_raised or _is_leftover(draft, declared)


def _is_leftover(draft: Draft, declared: Declared) -> bool:
    is_part = declared.name in versions.OLD_PARTS and not declared.admits(versions.SUPPORTED)
    is_replaced = declared.name == "keras" and draft.company.installs("tf-keras")
    is_part |= is_replaced and not declared.admits(">=2.4")
    return is_part or declared in draft.old_cuda


def _drop(draft: Draft, declared: Declared) -> None:
    if declared in draft.old_cuda and draft.shares_cuda:
        message = f"{declared} is too old for TensorFlow {RELEASE}, but other packages here use it"
        draft.report(declared, "conflict", f"{message} too; renew those, and remove it")
    elif not draft.remove(declared):
        draft.report(declared, "unwritable", f"{declared} belongs to the old TensorFlow; remove it")


def _unmet(draft: Draft, declared: Declared) -> tuple[str, str] | None:
    """A package that will be installed, and the versions of `declared` that it needs in vain."""
    tables = [
        (package, table)
        for package, table in reversed(versions.REQUIRED.items())
        if package == "tensorflow" or draft.company.installs(package)
    ]
    for package, table in (*tables, ("tensorflow", versions.REQUIRED_IN_TURN)):
        wanted = table.get(declared.name)
        if wanted and not declared.admits(wanted):
            return package, wanted
    return None


def _settle_requirement(draft: Draft, declared: Declared) -> bool:
    if not (unmet := _unmet(draft, declared)):
        return False
    package, wanted = unmet
    if declared.name in versions.BREAKING:
        user = f"TensorFlow {RELEASE}" if package == "tensorflow" else package
        message = f"{declared} cannot live with {user}; make it {declared.name}{wanted}"
        draft.report(declared, "conflict", f"{message}, and check the code that uses it")
    else:
        # conda's builds of TensorFlow have bounds of their own.
        is_conda = declared.notation is Notation.CONDA
        draft.renew(declared, Renewal(declared.name, "" if is_conda else wanted))
    return True


def _conflict(declared: Declared) -> str:
    name = declared.name
    if (wanted := versions.BUILT.get(name)) and not declared.admits(wanted):
        return (
            f"{declared} has no build that goes with TensorFlow {RELEASE}; make it {name}{wanted}"
        )
    if (wanted := versions.ADD_ONS.get(name)) and not declared.admits(wanted):
        return (
            f"{declared} is built on an older TensorFlow; port the code, and make it {name}{wanted}"
        )
    if name in versions.OTHER_HARDWARE and not declared.admits(versions.SUPPORTED):
        return f"{declared} is an old TensorFlow; choose a build of {RELEASE} for that hardware"
    return ""
