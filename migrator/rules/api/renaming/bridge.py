"""The helpers through which Estimators are reached. They have a support module to themselves."""

import re

from migrator.knowledge.homes import stand_in_source
from migrator.knowledge.overrides.estimator import BRIDGE, EXTRAS
from migrator.source.edits import HELPER_PREFIX, Helper, Part, Reindented

_TARGET = re.compile(rf"({BRIDGE}|{EXTRAS})\b(.*)")


def bridge_helper(name: str = BRIDGE) -> Helper:
    code: list[Part] = [stand_in_source(name)]
    if name == EXTRAS:
        # Its file imports the bridge. Here, naming that helper once brings it along.
        bridge = bridge_helper()
        definition = stand_in_source(name).partition("\n")[2]
        before, _, after = definition.partition(f"{bridge.name}(")
        code = [before, bridge, f"({after}"]
    return Helper(HELPER_PREFIX + name.lstrip("_"), code, module="estimator")


def spell_bridged(target: str) -> Part | None:
    """For a target such as `_estimator().RunConfig`."""
    found = _TARGET.fullmatch(target)
    return Reindented([bridge_helper(found[1]), found[2]], "", "") if found else None
