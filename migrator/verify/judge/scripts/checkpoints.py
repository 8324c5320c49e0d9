"""What became of the checkpoints: those that both sides wrote, and those that were restored."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.recording.checkpoints import WEIGHT, CheckpointMap
from migrator.verify.compare.scripts.comparison import Comparison, other_names
from migrator.verify.compare.scripts.series import SavedFile
from migrator.verify.model import Checkpoint, Lockstepped, Restore


def checkpoints(comparison: Comparison) -> Iterator[Checkpoint]:
    files = comparison.files
    for old, new in files.pairs():
        difference = other_names(old, new) or _first_difference(comparison, old, new)
        yield Checkpoint(old.kind, old.path, new.path, len(old.tensors), difference)
    for old in files.only_old():
        yield Checkpoint(old.kind, old.path, "", len(old.tensors), "only the original writes it")
    for new in files.only_new():
        yield Checkpoint(new.kind, "", new.path, len(new.tensors), "the original writes none")


def _first_difference(comparison: Comparison, old: SavedFile, new: SavedFile) -> str:
    for name, series in old.tensors.items():
        after = new.tensors[name].values[0]
        if found := comparison.comparer.difference_as_read(series.values[0], after):
            return f"{name}: {found.summary}"
    return ""


def forced_restore(comparison: Comparison) -> Restore | None:
    """Of the original's last checkpoint, into the graph of each side once it had ended."""
    old, new = comparison.old, comparison.new
    if not old.restore or old.restore.error or not new.restore or comparison.ended_apart:
        return None
    path = old.restore.place.path
    if new.restore.error:
        return Restore(path, 0, f"it cannot be restored: {new.restore.error}")
    pairs = [(a, b) for a, b in comparison.fetched.pairs_as_found() if old.computed.get(a.key)]
    pairs = [(before, after) for before, after in pairs if after.key in new.computed]
    for before, after in pairs:
        found = comparison.comparer.difference_as_read(
            old.computed[before.key], new.computed[after.key]
        )
        if found and not found.may_be_noise:
            return Restore(path, len(pairs), f"{before.name} differs: {found.summary}")
    return Restore(path, len(pairs))


def by_saved_names(comparison: Comparison, lockstep: Lockstepped) -> Lockstepped:
    """Its maps name each weight as the original's checkpoint does."""
    keys = comparison.old.saved_as

    def renamed(found: CheckpointMap) -> CheckpointMap:
        tensors = [replace(t, old=[keys.get(name, name) for name in t.old]) for t in found.tensors]
        return replace(found, tensors=tensors)

    return replace(lockstep, checkpoints=tuple(map(renamed, lockstep.checkpoints)))


def unsaved_weight(comparison: Comparison, lockstep: Lockstepped) -> str:
    """Names one that the original's last checkpoint holds, and no `tf.train.Checkpoint` does."""
    old, new = (
        [file for file in side.saved if file.kind == "checkpoint"]
        for side in (comparison.old, comparison.new)
    )
    is_saved_by_keras = any(not file.tensors for file in new)
    if not (old and new and lockstep.checkpoints) or is_saved_by_keras:
        return ""
    tensors = (tensor for each in lockstep.checkpoints for tensor in each.tensors)
    held = {name for tensor in tensors if tensor.role == WEIGHT for name in tensor.old}
    names = (name for pair in lockstep.pairs for name in pair.old)
    saved = {comparison.old.saved_as.get(name, name) for name in names} & old[-1].tensors.keys()
    is_of_another_graph = held and held.isdisjoint(saved)  # Its names were numbered.
    if is_of_another_graph or saved <= held:
        return ""
    return f"the migrated code's checkpoint lacks {min(saved - held)}, which the original's holds"
