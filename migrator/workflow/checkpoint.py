"""`migrator checkpoint`: finds the map of variables, and guards both checkpoints."""

import glob
import importlib.util
import os
import re
import tempfile
from pathlib import Path

from msgspec import ValidationError, convert

from migrator.errors import ProjectError
from migrator.knowledge.install_advice import install_advice
from migrator.model.support import RECORD_NAME
from migrator.project.memory.record_file import load_record, nearest_record
from migrator.recording.checkpoints import CheckpointMap

_OF_A_CHECKPOINT = re.compile(r"\.(index|meta|data-\d+-of-\d+)$")
_STATE_FILE = "checkpoint"


def convert_checkpoint(old: str, new: str, tree: Path | None) -> str:
    """Returns what to tell the user."""
    maps = _maps(tree, [Path(new).parent, Path(), Path(old).parent])
    if importlib.util.find_spec("tensorflow") is None:
        raise ProjectError(f"this needs TensorFlow 2; run: {install_advice(['tensorflow'])}")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    from migrator.recorder.converting import Misfit, converted, latest_in, write

    source = latest_in(old) if os.path.isdir(old) else _OF_A_CHECKPOINT.sub("", old)
    if not source or not os.path.isfile(f"{source}.index"):
        raise ProjectError(f"{old}: no checkpoint is there; give its prefix, such as run/model-100")
    is_folder = os.path.isdir(new) or new.endswith(("/", os.sep))
    target = Path(new, os.path.basename(source)) if is_folder else Path(new)
    if any(map(_OF_A_CHECKPOINT.search, glob.glob(glob.escape(str(target)) + ".*"))):
        raise ProjectError(f"{target}: a checkpoint is there already; choose another name")
    try:
        tensors, count = converted(source, maps)
    except Misfit as error:
        raise ProjectError(f"{source}: {error}. Nothing was written") from error
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        write(os.path.join(folder, target.name), tensors)
        for name in sorted(os.listdir(folder), key=lambda name: name.endswith(".index")):
            os.replace(os.path.join(folder, name), target.parent / name)
    return f"Converted {count} variables of {source} to {target}.{_point_to(target, source)}"


def _point_to(target: Path, source: str) -> str:
    """So that `latest_checkpoint` finds it. What another run has noted there stays."""
    from migrator.recorder.converting import name_as_latest

    folder = target.parent
    if (folder / _STATE_FILE).exists() or folder.resolve() == Path(source).parent.resolve():
        return " It is not marked as the latest there; for that, convert into a new folder."
    name_as_latest(str(target))
    return ""


def _maps(tree: Path | None, near: list[Path]) -> list[CheckpointMap]:
    files = list(filter(None, map(nearest_record, [tree] if tree else near)))
    for file in files:
        stored = [each for state in load_record(file).code.values() for each in state.checkpoints]
        try:
            if stored:
                return convert(stored, list[CheckpointMap])
        except ValidationError as error:
            raise ProjectError(f"{file}: its map of variables is damaged ({error})") from error
    where = f"{files[0]} has none" if files else f"there is no {RECORD_NAME}"
    raise ProjectError(
        f"no map of variables was found: {where}. `--native` makes one for a script that uses "
        "tf.train.Saver; name the tree that it wrote with --tree"
    )
