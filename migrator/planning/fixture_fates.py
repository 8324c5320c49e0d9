"""What becomes of each fixture or hook, given what all of its tests need of it."""

from collections import defaultdict
from collections.abc import Iterable

from migrator.model.fixtures import Fate, FixtureUse, Want

_CONVERTED = {Want.NOTHING, Want.EAGER, Want.EAGER_FOR_ALL}
_IN_A_GRAPH = {Want.GRAPH, Want.AS_IT_IS}


def settle(uses: Iterable[FixtureUse]) -> dict[str, Fate]:
    """One that is not listed stays as it is, and no converted test minds."""
    listed = list(uses)
    freed: set[str] = set()
    # A fixture that is freed no longer asks for a session, which may free that in turn.
    while True:
        wants: dict[str, set[Want]] = defaultdict(set)
        for use in listed:
            wants[use.fixture].add(Want.NOTHING if use.through in freed else use.want)
        fates = {key: fate for key, each in wants.items() if (fate := _fate(each))}
        now = {key for key, fate in fates.items() if fate is Fate.FREED}
        if now <= freed:
            return fates
        freed |= now


def _fate(wants: set[Want]) -> Fate | None:
    if wants.isdisjoint(_CONVERTED):
        return None
    if wants.isdisjoint(_IN_A_GRAPH):
        return Fate.FREED
    if Want.EAGER_FOR_ALL in wants or {Want.EAGER, Want.AS_IT_IS} <= wants:
        return Fate.IN_THE_WAY
    return Fate.FOLLOWS if Want.EAGER in wants else None


def is_denied(use: FixtureUse, fates: dict[str, Fate]) -> bool:
    is_wanted = use.want in (Want.EAGER, Want.EAGER_FOR_ALL)
    is_wanted &= fates.get(use.through) is not Fate.FREED
    return is_wanted and fates.get(use.fixture) is Fate.IN_THE_WAY
