"""Turns the listings of two TensorFlow versions into the tables."""

import json
import re
from collections.abc import Mapping

from migrator.knowledge.store import COMPAT, FORMAT, KERAS_ROOTS, KERAS_V1, MODULE, ROOT, VALUE
from tools.tables.listing import ApiListing, is_public, is_under, last, parent
from tools.tables.successors import Successors

Table = Mapping[str, object]


def build_tables(old: ApiListing, new: ApiListing) -> dict[str, Table]:
    if not old.versions["tensorflow"].startswith("1.15."):
        raise ValueError(f"the baseline has TensorFlow {old.versions['tensorflow']}, not 1.15")
    successors = Successors(old, new)
    v1 = _public(old)
    compat = {
        name.removeprefix(COMPAT): _brief(new, name) for name in new if name.startswith(COMPAT)
    }
    areas = {
        "keras": successors.keras(),
        "estimator": successors.estimator(),
        "private": successors.private(),
        "contrib": successors.contrib(),
    }
    moves = {name: target for area in areas.values() for name, target in area.items()}
    return {
        "versions": {"format": FORMAT, "baseline": old.versions["tensorflow"], **new.versions},
        "v1": v1,
        "v2": _public(new),
        "compat_v1": {
            name: compat.get(name)
            for name in sorted({*v1, *compat})
            if compat.get(name) != v1.get(name)
        },
        "twins": _twins(old, new),
        **{
            f"moves_{area}": {name.removeprefix(ROOT): target for name, target in found.items()}
            for area, found in areas.items()
        },
        "originals": {
            name.removeprefix(ROOT): original.removeprefix(ROOT)
            for name, original in successors.originals(areas["private"]).items()
        },
        "signatures": _changed_signatures(old, new, moves),
        "modules": _modules(old, new),
    }


def render(table: Table) -> str:
    """One entry a line, so that a new TensorFlow gives a readable diff."""
    lines = (f"{json.dumps(name)}:{json.dumps(table[name])}" for name in sorted(table))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _public(listing: ApiListing) -> dict[str, str]:
    return {name.removeprefix(ROOT): _brief(listing, name) for name in listing if is_public(name)}


def _brief(listing: ApiListing, name: str) -> str:
    # Raw ops take keywords only and never lose one; their signatures would double the tables.
    return "(**kwargs)" if ".raw_ops." in name else listing.shape(name)


def _twins(old: ApiListing, new: ApiListing) -> dict[str, str | None]:
    """The TensorFlow 2 name of each `compat.v1` object, unless that is the same name."""
    twins: dict[str, str | None] = {}
    for name in filter(is_public, old):
        short = name.removeprefix(ROOT)
        if COMPAT + short not in new or old.shape(name) == MODULE or is_under(name, *KERAS_ROOTS):
            continue
        same = [alias for alias in new.aliases(COMPAT + short) if is_public(alias)]
        if name in same or (name in new and old.shape(name) == VALUE):
            continue
        # A name that meant something else in 1.15 would be migrated again by a second run.
        same = [alias for alias in same if alias not in old or alias in old.aliases(name)]
        best = min(same, key=lambda alias: _preference(name, alias), default=None)
        twins[short] = best and best.removeprefix(ROOT)
    return twins


def _preference(name: str, alias: str) -> tuple[bool, bool, int, str]:
    unsettled = bool(re.search(r"experimental|\.keras\.", alias))
    return unsettled, last(alias) != last(name), alias.count("."), alias


def _changed_signatures(
    old: ApiListing, new: ApiListing, moves: Mapping[str, str | None]
) -> dict[str, list[str]]:
    """Both signatures by the new name, where a valid call could fail or change meaning."""
    changed = {}
    for name in old:
        target = moves.get(name, name)
        is_defined_here = old.home(name) == parent(name) and ".gen_" not in name
        if name not in moves and (is_public(name) or not is_defined_here):
            continue
        if target is None or (target != name and target in old):
            continue
        # The probe reaches tf-keras's version 1 names through `tf.compat.v1`.
        listed = COMPAT + name.removeprefix(ROOT) if target.startswith(KERAS_V1) else target
        if listed not in new:
            continue
        before, after = old.shape(name), new.shape(listed)
        if before.startswith("(") and after.startswith("(") and not _extends(before, after):
            changed[target] = [before, after]
    return changed


def _extends(before: str, after: str) -> bool:
    if before.endswith(", **kwargs)") and after.endswith(", **kwargs)"):
        before = before.removesuffix(", **kwargs)") + ")"
    return after == before or after.startswith(before[:-1] + ", ") or after == "(*args, **kwargs)"


def _modules(old: ApiListing, new: ApiListing) -> dict[str, str]:
    """For each private module, the major versions that have it."""
    return {
        name.removeprefix(ROOT): "1" * (name in old.modules) + "2" * (name in new.modules)
        for name in old.modules | new.modules
        if is_under(name, "tensorflow.python", "tensorflow.core")
    }
