"""Turns what was seen of each function of 1.15 into its effect."""

import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from migrator.knowledge.effects import Effect
from migrator.knowledge.store import MODULE, ROOT
from tools.tables import subjects
from tools.tables.build import Table
from tools.tables.listing import ApiListing, is_under

_HERE = Path(__file__).parent
# A name defined in one of these has no effect, unless reading it shows one.
_PLAIN_HOMES = tuple(
    ROOT + name
    for name in """
        core.example python.data.util.nest python.framework.dtypes python.framework.tensor_spec
        python.lib.io python.platform.app python.platform.gfile python.platform.resource_loader
        python.platform.tf_logging python.util.compat python.util.nest
    """.split()  # noqa: SIM905
)
# These ask for the mode, a device or the graph only to take a shorter way to the same value.
_SHORTCUTS = frozenset(
    f"{ROOT}python.{module}.{name}"
    for module, names in {
        "data.experimental.ops.scan_ops": "_ScanDataset.__init__",
        "data.ops.dataset_ops": "DatasetV2.__init__",
        "distribute.distribution_strategy_context": "_get_per_thread_mode",
        "ops.array_ops": "identity ones_like_impl pad shape_internal size_internal transpose "
        "zeros_like_impl",
        "ops.losses.losses_impl": "_num_present compute_weighted_loss",
        "ops.math_ops": "accumulate_n matmul",
        "ops.nn_impl": "_enclosing_tpu_context",
        "ops.nn_ops": "_enclosing_tpu_context _flatten_outer_dims bias_add dropout_v2 "
        "softmax_cross_entropy_with_logits_v2_helper",
        "ops.random_ops": "_maybe_set_static_shape_helper",
        "ops.special_math_ops": "_enclosing_tpu_context",
        "training.tracking.tracking": "CapturableResourceDeleter.__init__",
    }.items()
    for name in names.split()
)
# It does nothing when eager, and only a name that needs a graph can read what it collected.
_ADD_LOSS = f"{ROOT}python.ops.losses.util.add_loss"
# Elsewhere, as in Keras and Estimator, what a function can reach says little about a call.
_BUILDERS = tuple(
    ROOT + name
    for name in """
        contrib python.data python.feature_column python.keras.backend python.layers python.ops
        python.summary python.training
    """.split()  # noqa: SIM905
)
_OF_OP = {"pure": Effect.TENSORS, "dataset": Effect.DATASET, "random": Effect.RANDOM}


def observe(baseline_python: Path, old: ApiListing) -> dict[str, Any]:
    """Reads and traces each function in the baseline."""
    chiefs = {name for name in subjects.aliases(old).values() if old.shape(name) != MODULE}
    with tempfile.TemporaryDirectory() as folder:
        names, output = Path(folder, "names.json"), Path(folder, "facts.json")
        names.write_text(json.dumps(sorted({*chiefs, *subjects.members(old)})))
        command = [str(baseline_python), "-Em", "tracing", str(names), str(output)]
        done = subprocess.run(command, cwd=_HERE, capture_output=True, text=True, timeout=600)
        if done.returncode:
            raise RuntimeError(f"{baseline_python} could not trace its TensorFlow:\n{done.stderr}")
        seen: dict[str, Any] = json.loads(output.read_text(encoding="utf-8"))
        return seen


def effect_tables(old: ApiListing, seen: Mapping[str, Any]) -> dict[str, Table]:
    """The effect of each object by its chief name, and the chief name for its other names."""
    effects = {}
    for name, facts in seen["facts"].items():
        home = old.home(name if name in old else name.rpartition(".")[0])
        effect = _effect(home, facts, seen["kinds"])
        if effect is not Effect.UNKNOWN:
            effects[name.removeprefix(ROOT)] = effect.name
    chiefs = {
        name.removeprefix(ROOT): chief.removeprefix(ROOT)
        for name, chief in subjects.aliases(old).items()
        if name != chief and (chief.removeprefix(ROOT) in effects or subjects.is_api(chief))
    }
    return {"effects": effects, "chiefs": chiefs}


def _effect(home: str, facts: list[str], kinds: Mapping[str, str]) -> Effect:
    pairs = [fact.partition(":")[::2] for fact in facts]
    ops = {kinds.get(what, "state") for mark, what in pairs if mark in ("op", "built")}
    if "is:constant" in facts:
        return Effect.NONE
    if "is:op" in facts:
        return _OF_OP.get(ops.pop(), Effect.GRAPH)
    is_loss = f"collection:{_ADD_LOSS}" in facts
    excused = _SHORTCUTS | ({_ADD_LOSS, "losses"} if is_loss else set())
    marks = {mark for mark, what in pairs if what not in excused}
    if is_under(home, *_PLAIN_HOMES) and marks <= {"file", "global", "unread"}:
        return Effect.NONE
    if "state" in ops or marks & {"variable", "collection", "collected", "graph", "session"}:
        return Effect.GRAPH if is_under(home, *_BUILDERS) else Effect.UNKNOWN
    if "returns:other" in facts and "built" in marks:
        return Effect.GRAPH  # An op, or an object whose methods are out of sight.
    is_understood = marks <= {"op", "built", "tensor", "seed", "returns"}
    if not is_understood or not {"returns:tensors", "returns:dataset"} & set(facts):
        return Effect.UNKNOWN
    if "random" in ops or "seed" in marks:
        return Effect.UNKNOWN if is_loss or "returns:dataset" in facts else Effect.RANDOM
    if is_loss:
        return Effect.CHECK
    return Effect.DATASET if "returns:dataset" in facts else Effect.TENSORS
