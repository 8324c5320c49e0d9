"""What becomes of the fixtures and hooks of pytest."""

from enum import StrEnum
from typing import NamedTuple


class Want(StrEnum):
    """What a test needs of a fixture or hook of pytest that uses TensorFlow."""

    NOTHING = "nothing"  # It is converted, and is right whether that runs or not.
    EAGER = "eager"  # It is converted, so that must run without a graph for it.
    EAGER_FOR_ALL = "eager-for-all"  # The same, of one that cannot tell its tests apart.
    GRAPH = "graph"  # It has a pin that can be seen at run time.
    AS_IT_IS = "as-it-is"


class Fate(StrEnum):
    """What `--eager` does with such a fixture or hook."""

    FREED = "freed"  # It loses its pin, graph and session, and goes if that was all.
    FOLLOWS = "follows"  # It takes the mode of each test.
    IN_THE_WAY = "in-the-way"  # It stays, and so do the tests that want it eager.


class FixtureUse(NamedTuple):
    """Fixtures are named `path::Class::function`."""

    fixture: str
    want: Want
    through: str = ""  # The fixture that asks for it, if the test does not.
