"""A plan in the making, and what it takes into account."""

from functools import cached_property

from msgspec import Struct, field

from migrator.project.dependencies import versions
from migrator.project.dependencies.model import (
    Declared,
    DependencyPlan,
    Document,
    Notation,
    Problem,
    Renewal,
    spell,
)


class Company(Struct):
    """What is installed together with a file."""

    # By the file itself, those that it includes and those that include it, but for spared lines.
    declared: list[Declared]
    spared: list[Declared] = field(default_factory=list)
    included: list[Declared] = field(default_factory=list)  # Whenever the file is installed.
    needs: set[str] = field(default_factory=set)  # Of the code.
    additions: list[str] = field(default_factory=list)  # Those that this file has to declare.
    is_constraint: bool = False

    @property
    def stays_on_1(self) -> bool:
        """Whether the user has spared every pin of TensorFlow, and they are old."""
        spared = tensorflow_in(self.spared)
        is_old = bool(spared) and not any(pin.admits(versions.SUPPORTED) for pin in spared)
        return is_old and not tensorflow_in(self.declared)

    @property
    def gets_release(self) -> bool:
        """Whether TensorFlow may be the release whose requirements we know."""
        pins = tensorflow_in(self.declared + self.spared)
        kept = [pin for pin in pins if is_current(pin) and not pin.condition.is_outdated]
        return not self.stays_on_1 and all(pin.admits(versions.EXACT) for pin in kept)

    def installs(self, *names: str) -> bool:
        wanted = (each.name for each in self.declared + self.spared if not each.is_constraint)
        return not {*self.needs, *wanted}.isdisjoint(names)


class Draft:
    def __init__(self, document: Document, company: Company) -> None:
        self.document, self.company = document, company
        self.plan = DependencyPlan()
        spared = set(company.spared)
        self.declared = [each for each in document.declared if each not in spared]

    def renew(self, declared: Declared, renewal: Renewal) -> None:
        if renewal == Renewal(declared.name):
            return
        if not declared.obstacle:
            self.plan.renewed[declared] = renewal
            return
        wanted = declared.written if renewal.versions is None else renewal.versions
        advice = f"make it {spell(renewal.name, renewal.extras, wanted)}"
        message = f"{declared} is not rewritten, as {declared.obstacle}; {advice}"
        self.report(declared, "unwritable", message)

    def remove(self, declared: Declared) -> bool:
        """False if it has to stay."""
        if declared.is_removable and not declared.obstacle:
            self.plan.removed.append(declared)
        return declared in self.plan.removed

    def report(self, declared: Declared, cause: str, message: str) -> None:
        self.plan.problems.append(Problem(declared.line, cause, message))

    def is_constraint(self, declared: Declared) -> bool:
        return self.company.is_constraint or declared.is_constraint

    @cached_property
    def old_cuda(self) -> list[Declared]:
        return [
            each
            for each in self.declared
            if each.notation is Notation.CONDA
            and each.name in versions.CUDA
            and not each.admits(versions.CUDA[each.name])
        ]

    @cached_property
    def shares_cuda(self) -> bool:
        return any(
            each.notation is Notation.CONDA and each.name in versions.OTHER_CUDA_USERS
            for each in self.document.declared
        )

    @cached_property
    def moves_to_pip(self) -> bool:
        """Which of conda's builds uses a GPU depends on the channel; pip's brings its own CUDA."""
        pins = [pin for pin in tensorflow_in(self.declared) if pin.notation is Notation.CONDA]
        for_gpu = any(pin.name in versions.GPU_BUILDS or "gpu" in pin.build for pin in pins)
        is_old = any(not is_current(pin) or not pin.written for pin in pins)
        can_move = all(pin.is_removable and not pin.obstacle for pin in pins)
        return is_old and can_move and (for_gpu or self.had_cuda)

    @cached_property
    def had_cuda(self) -> bool:
        """Whether the file installed CUDA for TensorFlow, which it no longer will."""
        return bool(self.old_cuda) and not self.shares_cuda


def tensorflow_in(declared: list[Declared]) -> list[Declared]:
    return [each for each in declared if each.name in versions.TENSORFLOW]


def is_current(pin: Declared) -> bool:
    """Whether the versions of a pin of TensorFlow can stay."""
    return pin.admits(versions.SUPPORTED) and not (pin.written and pin.admits("<2"))
