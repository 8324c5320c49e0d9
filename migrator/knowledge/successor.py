"""The answer that the tables give about one name."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct, field

from migrator.knowledge.signature import Signature


class Area(StrEnum):
    """The part of TensorFlow 1 that a name belongs to. Each has a rule."""

    PUBLIC = "public"
    PRIVATE = "private"
    KERAS = "keras"
    STANDALONE = "standalone"
    CONTRIB = "contrib"
    ESTIMATOR = "estimator"


class Condition(StrEnum):
    """What a call has to show before a successor behaves as the old function did."""

    EAGER = "it is in a test that runs eagerly"
    ONLY_FIRST = "only the first argument is given"
    ONLY_TEXT = "its one argument is evidently a string"
    SHAPE_IS_FILLED = "a shape, if given, is evidently filled by the values"
    SEVERAL_LOOP_VARIABLES = "the loop evidently has several variables"
    PLAIN_BRANCHES = "evidently no branch returns a list of one"


class Successor(Struct, frozen=True):
    """One way to say in TensorFlow 2 what a name said in 1.15."""

    name: str  # Dotted, or the name of a stand-in, which starts with an underscore.
    signature: Signature | None = None  # None: the old one still holds.
    renamed: Mapping[str, str] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()  # Arguments that no longer have any effect.
    complemented: frozenset[str] = frozenset()  # Arguments whose value p becomes 1 - p.
    added: Mapping[str, str] = field(default_factory=dict)  # Source text, or a `tf.` name.
    condition: Condition | None = None
    # The name that the old function gave its op by default, and that which this one gives.
    op_names: tuple[str, str] | None = None
    # Another function that does the same for calls whose arguments can all be seen.
    calls_only: bool = False

    @property
    def is_stand_in(self) -> bool:
        return self.name.startswith("_")


class OldName(Struct, frozen=True):
    """A name of TensorFlow 1 and its successors, best first. None are left if it is gone."""

    name: str
    area: Area
    successors: tuple[Successor, ...]
    signature: Signature | None = None
    is_module: bool = False
    # It still resolves under this name, so TensorFlow 2 code may be using it rightly.
    survives: bool = False
    is_unknown: bool = False  # 1.15 does not have it either.
