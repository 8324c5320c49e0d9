"""Renews the pins of TensorFlow and of the packages that are released with it."""

import re

from migrator.project.dependencies import versions
from migrator.project.dependencies.conditions import Place
from migrator.project.dependencies.model import Declared, NewRequirement, Notation, Renewal
from migrator.project.dependencies.plan.draft import Draft, is_current, tensorflow_in
from migrator.project.dependencies.versions import COMPANIONS, CPU_BUILD, GPU_BUILDS, TENSORFLOW

_EXACT = re.compile(r"(?:^|,)(?:==|~|\^|=?\d)")


def renew_pins(draft: Draft) -> None:
    pins = [each for each in draft.declared if each.name in TENSORFLOW or each.name in COMPANIONS]
    # Those for old Pythons come last, so that they can give way to the others.
    pins.sort(key=lambda pin: pin.condition.is_outdated)
    covered: dict[tuple[str, str], set[Place]] = {}
    results = set()
    for pin in pins:
        renewal = _tensorflow(draft, pin) if pin.name in TENSORFLOW else _companion(draft, pin)
        if _moves_to_pip(draft, pin) and draft.remove(pin):
            _add_for_pip(draft, pin, renewal)
            continue
        places = covered.setdefault((pin.group, _family(pin)), set())
        is_alone = not any(_family(other) == _family(pin) for other in pins if other is not pin)
        is_outdated = pin.condition.is_outdated
        if is_outdated and pin.condition.places_without_python <= places:
            if draft.remove(pin):
                continue
        elif is_outdated or (pin.condition.limits_python and is_alone and renewal.versions):
            renewal = Renewal(renewal.name, renewal.versions, renewal.extras, drops_python=True)
        condition = pin.condition
        where = condition.places_without_python if renewal.drops_python else condition.places
        places |= where
        result = (renewal, pin.group, pin.notation, pin.extras, where)
        if result not in results or not renewal.versions or not draft.remove(pin):
            draft.renew(pin, renewal)
        results.add(result)


def _family(pin: Declared) -> str:
    return "tensorflow" if pin.name in TENSORFLOW else pin.name


def _tensorflow(draft: Draft, pin: Declared) -> Renewal:
    is_conda = pin.notation is Notation.CONDA and not draft.moves_to_pip
    if is_conda and is_current(pin) and pin.name in ("tensorflow", "tensorflow-gpu", CPU_BUILD):
        return Renewal(pin.name)
    name = CPU_BUILD if pin.name == CPU_BUILD and (is_conda or _is_alone(draft)) else "tensorflow"
    is_for_gpu = pin.name in GPU_BUILDS or pin.notation is Notation.CONDA or draft.had_cuda
    # pip refuses an extra in a constraint.
    takes_extra = not is_conda and not draft.is_constraint(pin) and name != CPU_BUILD
    takes_extra &= pin.condition.reaches_linux  # CUDA has no wheels for the others.
    needs_extra = is_for_gpu and takes_extra and versions.CUDA_EXTRA not in pin.extras
    extras = (versions.CUDA_EXTRA,) * needs_extra
    if is_current(pin) and (pin.written or pin.name in ("tensorflow", CPU_BUILD)):
        return Renewal(name, None, extras)
    # conda's builds lag behind, so an exact release may not exist there.
    is_exact = pin.notation is not Notation.CONDA and _EXACT.search(pin.written)
    return Renewal(name, versions.EXACT if is_exact else versions.SUPPORTED, extras)


def _is_alone(draft: Draft) -> bool:
    """Whether nothing would install `tensorflow` over the CPU build."""
    if draft.company.installs(*versions.NEED_PLAIN_BUILD):
        return False
    pins = [pin for pin in tensorflow_in(draft.company.declared) if not pin.is_constraint]
    return not any(
        (cpu.group == other.group or not cpu.group or not other.group)
        and cpu.condition.places_without_python & other.condition.places_without_python
        for cpu in pins
        for other in pins
        if cpu.name == CPU_BUILD != other.name
    )


def _companion(draft: Draft, pin: Declared) -> Renewal:
    wanted = COMPANIONS[pin.name]
    # Each release of tf-keras requires the TensorFlow of its own number.
    is_tied = pin.name == "tf-keras" and any(
        not is_current(other) or not other.admits(f"<{versions.RELEASE}")
        for other in tensorflow_in(draft.company.declared)
        if other.notation is not Notation.CONDA
    )
    is_fine = pin.admits(versions.EXACT if is_tied else wanted)
    return Renewal(pin.name, None if is_fine else wanted)


def _moves_to_pip(draft: Draft, pin: Declared) -> bool:
    is_there = _family(pin) in versions.ON_CONDA and not draft.moves_to_pip
    # conda's TensorFlow brings a tensorflow-estimator that has its own number.
    comes_along = pin.name == "tensorflow-estimator" and pin.admits(">=2.16") and bool(pin.written)
    return pin.notation is Notation.CONDA and not is_there and not comes_along


def _add_for_pip(draft: Draft, pin: Declared, renewal: Renewal) -> None:
    name = renewal.name
    for_pip = (_family(each) for each in draft.declared if each.notation is Notation.PIP)
    if _family(pin) not in {*for_pip, *(each.name for each in draft.plan.added)}:
        wanted = COMPANIONS.get(name, versions.SUPPORTED)
        draft.plan.added.append(NewRequirement(name, wanted, Notation.PIP, extras=renewal.extras))
