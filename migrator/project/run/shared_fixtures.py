"""Tells each file what becomes of the pytest fixtures that it shares with other files."""

import re
from collections.abc import Callable, Iterator
from posixpath import basename, dirname

from migrator.model.fixtures import Fate, FixtureUse, Want
from migrator.model.ids import (
    file_of,
    join_id,
    parts_of,
)
from migrator.model.options import Options
from migrator.model.results import Status
from migrator.project.input.source import Input, read_module
from migrator.project.model import Outcome

Outcomes = dict[str, Outcome]
_Told = frozenset[tuple[str, Fate]]


def with_shared_fixtures(
    source: Input, options: Options, migrate: Callable[[Options, set[str] | None], Outcomes]
) -> Outcomes:
    """`migrate` gives the outcomes of all code, and then of the files that have to hear more."""
    denied: _Told = frozenset()
    told, outcomes = denied, migrate(options, None)
    # A test that is denied a fixture stays in a graph for good, so the loop ends.
    while True:
        uses = {path: each.result.fixture_uses for path, each in outcomes.items()}
        if not (source.is_tree and any(uses.values())):
            return outcomes
        fates, refused = _settled(source, outcomes, uses)
        # What would deny a test after its run is the better reason to give before.
        hopes = {path: each.result.hoped_uses for path, each in outcomes.items()}
        now = denied | _settled(source, outcomes, hopes)[1]
        now |= refused if now == denied else set()
        own = {
            (join_id(file_of(key), key), fate)
            for key, fate in fates.items()
            if fate is not Fate.IN_THE_WAY
        }
        wanted = now if now != denied else now | own
        if wanted == told:
            return outcomes
        again = {file_of(key) for key, _ in wanted ^ told}
        outcomes = outcomes | migrate(options.deciding(fates=wanted), again)
        denied, told = now, wanted


def _settled(
    source: Input, outcomes: Outcomes, uses: dict[str, list[FixtureUse]]
) -> tuple[dict[str, Fate], _Told]:
    """The fates, and which file is denied which fixture."""
    from migrator.planning.fixture_fates import is_denied, settle

    seen = [use for each in uses.values() for use in each]
    fates = settle([*seen, *_unseen_uses(source, outcomes, {use.fixture for use in seen})])
    return fates, frozenset(
        (join_id(path, use.fixture), Fate.IN_THE_WAY)
        for path, each in uses.items()
        for use in each
        if is_denied(use, fates)
    )


def _unseen_uses(source: Input, outcomes: Outcomes, keys: set[str]) -> Iterator[FixtureUse]:
    """By the files that are not migrated, and by what a person has written in the destination."""
    modules = (entry.path for entry in source.entries if entry.path.endswith(".py"))
    unseen = {
        path: source.readable(path) or b""
        for path in modules
        if path not in outcomes or outcomes[path].result.status is Status.FAILED
    }
    for key in keys:
        home, name = file_of(key), parts_of(key)[-1]
        stem = basename(home).removesuffix(".py")
        folder = f"{dirname(home)}/".lstrip("/")
        for path, text in unseen.items():
            is_below = stem == "conftest" and path.startswith(folder)
            if path == home or (b"def test" if is_below else stem.encode()) in text:
                yield FixtureUse(key, Want.AS_IT_IS)
        asks = re.compile(rb"""def \w+\([^)]*\b%b\b|["']%b["']""" % ((name.encode(),) * 2))
        if any(asks.search(read_module(place) or b"") for place in source.staying.values()):
            yield FixtureUse(key, Want.GRAPH)
