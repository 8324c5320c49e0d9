"""The helpers through which Estimators are reached. They have a support module to themselves."""

import re

from migrator.knowledge.overrides.estimator import BRIDGE, EXTRAS
from migrator.rules.helpers import helper
from migrator.source.edits import Part, Reindented

_TARGET = re.compile(rf"({BRIDGE}|{EXTRAS})\b(.*)")


def spell_bridged(target: str) -> Part | None:
    """For a target such as `_estimator().RunConfig`."""
    found = _TARGET.fullmatch(target)
    return Reindented([helper(found[1]), found[2]], "", "") if found else None
