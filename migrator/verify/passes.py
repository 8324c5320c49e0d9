"""An original that ran in a graph and then eagerly, beside a migrated test that runs once."""

from dataclasses import replace

from migrator.verify.checks import check_fault
from migrator.verify.faults import Site, site
from migrator.verify.matching import Matching
from migrator.verify.recording import Record, TestRun
from migrator.verify.values import Comparer

_CHECKS = ("check", "raises")


def lost_its_graph_pass(old: TestRun, new: TestRun) -> bool:
    return old.eager_pass is not None and new.eager_pass is None and "graph" not in new.used


def draws_of_graph_pass(old: TestRun, new: TestRun) -> int:
    """How many of the original's draws come before those that the migrated test repeats."""
    return old.eager_pass["draws"] if old.eager_pass and lost_its_graph_pass(old, new) else 0


def without_repeats(old: TestRun, events: list[Record], comparer: Comparer) -> list[Record]:
    """The eager pass, and whatever the graph pass did besides. That still needs a counterpart."""
    assert old.eager_pass is not None
    start = old.eager_pass["events"]
    first, second = events[:start], [e for e in events[start:] if not e.get("of_graph_pass")]
    statements = set(map(_statement, second))
    # The two passes draw other numbers.
    by_value = not (old.draws or old.drew_in_python)
    own = _unrepeated(first, second, replace(comparer, new=comparer.old), by_value)
    own += [e for e in first if e["kind"] not in _CHECKS and _statement(e) not in statements]
    return sorted(own, key=lambda event: event["position"]) + second


def _unrepeated(
    first: list[Record], second: list[Record], comparer: Comparer, by_value: bool
) -> list[Record]:
    before, after = ([e for e in each if e["kind"] in _CHECKS] for each in (first, second))
    checks = Matching(before, after)

    def repeats(old: Record, new: Record) -> bool:
        if site(old) != site(new):
            return False
        # Each mode words its errors in its own way, and the original accepts both.
        is_of_error = old["kind"] == "raises" or "of_error" in old
        return is_of_error or not check_fault(old, new, comparer, values=by_value)

    checks.pair_alike(repeats)
    return [checks.old[i] for i in checks.unmatched_old()]


def _statement(event: Record) -> Site:
    return event["kind"], event["path"], event["line"], *event["via"]
