"""What a dependency file declares, whatever its format."""

from enum import Enum, auto

from msgspec import Struct, field
from packaging.specifiers import SpecifierSet


class Notation(Enum):
    PIP = auto()
    CONDA = auto()
    POETRY = auto()


class Slot(Struct, frozen=True):
    """Where one more requirement can go, and what surrounds it there."""

    offset: int
    before: str
    after: str = ""
    notation: Notation = Notation.PIP
    opening: str = ""  # What starts the list, if there is none yet.


class Declared(Struct, frozen=True):
    name: str  # Canonical.
    versions: SpecifierSet
    # The offsets of the name and of the versions. Extras lie between them.
    name_span: tuple[int, int]
    versions_span: tuple[int, int]
    notation: Notation = Notation.PIP
    group: str = ""  # The optional list that it is in; empty for what is always installed.
    slot: Slot | None = None  # Beside it.
    obstacle: str = ""  # Why it cannot be rewritten.


class Declarations(Struct):
    declared: list[Declared] = field(default_factory=list)
    slot: Slot | None = None  # At the end of what is always installed.
    pip_slot: Slot | None = None  # In a conda file, for what only PyPI has.
    # Whether it describes a whole environment; a package may leave TensorFlow to its users.
    is_environment: bool = False
    # Its requirements are in files, which are migrated in their own right.
    reads_files: bool = False
