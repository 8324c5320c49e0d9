"""What a dependency file declares, whatever its format, and what is to change in it."""

from abc import ABC, abstractmethod
from enum import Enum, auto

from msgspec import Struct, field
from packaging.ranges import VersionRange
from packaging.specifiers import SpecifierSet

from migrator.project.dependencies.conditions import ALWAYS, MarkerCondition


class Notation(Enum):
    PIP = auto()
    CONDA = auto()
    POETRY = auto()


class Declared(Struct, frozen=True, eq=False):
    """One requirement. The bound on Python is one too, named `python`."""

    line: int
    name: str  # Canonical.
    versions: VersionRange
    written: str  # The versions, as the file has them.
    notation: Notation = Notation.PIP
    extras: tuple[str, ...] = ()
    condition: MarkerCondition = ALWAYS
    group: str = ""  # The optional list that it is in; empty for what is always installed.
    is_constraint: bool = False  # It bounds a package without installing it.
    build: str = ""  # conda's build string.
    obstacle: str = ""  # Why it cannot be rewritten.
    is_removable: bool = True
    takes_neighbours: bool = True  # Whether a requirement can be added beside it.

    def admits(self, versions: str) -> bool:
        return not self.versions.is_disjoint(SpecifierSet(versions).to_range())

    def __str__(self) -> str:
        return self.name + " " * self.written[:1].isdigit() + self.written


class Inclusion(Struct, frozen=True):
    """Another file that is read with this one."""

    line: int
    path: str  # Relative to the folder of this one.
    is_constraint: bool = False
    group: str = ""


class Renewal(Struct, frozen=True):
    """What a requirement becomes."""

    name: str
    versions: str | None = None  # None: as they are.
    extras: tuple[str, ...] = ()  # Besides those that it has.
    drops_python: bool = False  # From its condition.


class NewRequirement(Struct, frozen=True):
    name: str
    versions: str
    notation: Notation
    beside: Declared | None = None  # None: at the end of what is always installed.
    is_conditional: bool = False  # It takes the condition of the one beside it.
    extras: tuple[str, ...] = ()

    def __str__(self) -> str:
        return spell(self.name, self.extras, self.versions)


class Problem(Struct, frozen=True):
    line: int
    cause: str
    message: str


class DependencyPlan(Struct):
    renewed: dict[Declared, Renewal] = field(default_factory=dict)
    removed: list[Declared] = field(default_factory=list)
    added: list[NewRequirement] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def has_edits(self) -> bool:
        return bool(self.renewed or self.removed or self.added)


class DependencyError(ValueError):
    """The file's own tool would refuse it."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Document(ABC):
    """A dependency file that has been read."""

    # Whether it describes a whole environment; a package may leave TensorFlow to its users.
    is_environment = False
    # Whether its tool solves for every Python that the project admits, and not for one.
    is_solved_for_all_pythons = False

    def __init__(self, text: str) -> None:
        self.text = text
        self.declared: list[Declared] = []
        self.inclusions: list[Inclusion] = []
        # That of the list which is always installed, if a requirement can be added to it.
        self.notation: Notation | None = None

    @abstractmethod
    def edited(self, plan: DependencyPlan) -> str: ...


def spell(name: str, extras: tuple[str, ...], versions: str) -> str:
    return name + f"[{','.join(extras)}]" * bool(extras) + versions
