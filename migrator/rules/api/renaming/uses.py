"""Decides what becomes of one use of a TensorFlow 1 name."""

import ast
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.graph.early_end import ends_in_a_map
from migrator.analysis.names.module import Module, Reference, is_within
from migrator.analysis.versions.fallbacks import expects_absence, reached_in
from migrator.analysis.versions.standalone import keras_version
from migrator.knowledge import homes
from migrator.knowledge.standalone import (
    USUAL,
    is_standalone,
    keras_1_keywords,
    look_up_standalone,
    standalone_advice,
)
from migrator.knowledge.store import COMPAT
from migrator.knowledge.successor import Area, OldName, Successor
from migrator.knowledge.symbols import advice, look_up
from migrator.rules.api.renaming import spelling
from migrator.rules.api.renaming.arguments import Misfit, fit, is_valid_call
from migrator.rules.base import File
from migrator.source.edits import Edit
from migrator.source.edits import replace as replace_node

_TYPE_CHECKS = {"isinstance", "issubclass", "assertIsInstance", "assertNotIsInstance"}
_OLD_KERAS = "tensorflow.python.keras"
_DATASETS = {
    "tensorflow.data.Dataset": COMPAT + "data.Dataset",
    "tensorflow.python.data.ops.dataset_ops.Dataset": (
        "tensorflow.python.data.ops.dataset_ops.DatasetV1"
    ),
}


class Use(Struct, frozen=True):
    """The outcome for one reference."""

    symbol: OldName | None = None
    edits: Sequence[Edit] = ()
    target: str = ""  # What it names afterwards, if that was looked up.
    problem: str = ""
    keeps_binding: bool = True  # Its first name is still there afterwards.
    is_renamed: bool = False
    is_public_keras: bool = False  # The same text would do under the public `tf_keras`.


def symbol_in(file: File, dotted: str) -> OldName | None:
    """Like `look_up`, but in a TensorFlow 2 file only for names that no longer resolve."""
    if is_standalone(dotted):
        if file.modes.is_tensorflow_2 or file.project.has_module("keras"):
            return None
        return look_up_standalone(dotted, keras_version(file.project) or USUAL)
    symbol = look_up(dotted)
    if symbol and symbol.area is Area.CONTRIB and _is_hidden_by_project(file, symbol):
        return replace(symbol, successors=())
    if symbol is None or not file.modes.is_tensorflow_2:
        return symbol
    if symbol.survives or symbol.is_unknown:
        return None
    if not symbol.name.startswith("tensorflow.keras."):
        return symbol
    # The rest of this file uses Keras 3, whose layers do not mix with those of tf-keras.
    successors = (
        replace(each, name=each.name.replace("tf_keras.layers", "tensorflow.keras.layers"))
        for each in symbol.successors
    )
    return replace(symbol, successors=tuple(successors))


def _is_hidden_by_project(file: File, symbol: OldName) -> bool:
    """Whether the successor's package cannot be imported, as the project has one of that name."""
    targets = [each.name for each in symbol.successors if homes.packages(each.name)]
    return any(f"{name.partition('.')[0]}/__init__.py" in file.project.paths for name in targets)


def drop_in(symbol: OldName) -> Successor | None:
    """The successor that can be used without seeing the call."""
    return next((each for each in symbol.successors if not each.calls_only), None)


def new_meaning(file: File, dotted: str) -> str | None:
    """What a name that was bound to `dotted` is bound to afterwards; None if that is gone."""
    symbol = symbol_in(file, dotted)
    if symbol is None or symbol.is_unknown:
        return dotted
    successor = drop_in(symbol)
    return successor.name + dotted[len(symbol.name) :] if successor else None


def is_ours(dotted: str) -> bool:
    """Whether `dotted` is in one of the packages that are migrated."""
    return is_within(dotted, "tensorflow") or is_standalone(dotted)


def gone(dotted: str) -> str:
    if is_standalone(dotted):
        return f"{dotted} is not in tf-keras: {standalone_advice(dotted)}"
    return f"{spelling.display(dotted)} is not in TensorFlow 2: {advice(dotted)}"


def decide(file: File, reference: Reference, is_rebound: bool) -> Use:
    """`is_rebound`: this file binds the first name, and will bind it to its successor."""
    module = file.module
    symbol = symbol_in(file, reference.dotted) or _old_dataset(file, reference)
    root = module.resolve(reference.chain[0]) or ""
    if symbol is None and is_within(root, _OLD_KERAS) and new_meaning(file, root) != root:
        # Only TensorFlow's frozen copy of Keras has it, and that does not mix with tf-keras.
        symbol = OldName(reference.dotted, Area.PRIVATE, ())
    if symbol is None:
        return Use()
    node = reference.node_for(symbol.name) or reference.chain[0]
    dotted = module.resolve(node) or symbol.name
    tail = dotted[len(symbol.name) :]
    if not symbol.successors:
        return _without_successor(file, reference, symbol, is_rebound)

    # What the unchanged text would mean once its first name has been rebound.
    base = new_meaning(file, root) if is_ours(root) else None
    stays = base == root or (base is not None and is_rebound)
    unchanged = f"{base}{dotted[len(root) :]}" if stays else ""
    call = module.call_of(node) if not tail else None
    is_ambiguous = unchanged == symbol.name == symbol.successors[0].name
    if call and is_ambiguous and not is_valid_call(call, symbol.signature):
        return Use()  # Already a TensorFlow 2 call.

    old_words = keras_1_keywords(dotted) if symbol.area is Area.STANDALONE else {}
    if call and any(word.arg in old_words for word in call.keywords):
        call = None  # Its arguments are those of Keras 1, which have a rule of their own.

    problem = ""
    for successor in _candidates(module, reference, node, symbol, unchanged):
        edits = fit(file, call, symbol.signature, successor) if call else []
        if isinstance(edits, Misfit):
            problem = _misfit(symbol, successor, edits)
            if successor is not symbol.successors[-1] or successor.calls_only:
                continue
            edits = []
        else:
            problem = ""
        target = successor.name + tail
        if _is_same(unchanged, target, base, symbol):
            is_public = target == homes.public_keras(unchanged)
            return Use(symbol, edits, target, problem, is_public_keras=is_public)
        renaming = spelling.rename(module, reference, node, target, symbol.is_module)
        keeps = renaming[0].span.start > file.source.span(node).start
        return Use(symbol, [*edits, *renaming], target, problem, keeps, is_renamed=True)
    return Use(symbol, problem=problem or _needs_a_call(symbol))


def _candidates(
    module: Module, reference: Reference, node: ast.expr, symbol: OldName, unchanged: str
) -> list[Successor]:
    successors = list(symbol.successors)
    if successors[0].name == "tensorflow.Variable" and _is_only_a_type(module, node):
        # Every variable is a `tf.Variable`; only some are a `tf.compat.v1.Variable`.
        return [Successor("tensorflow.Variable")]
    if isinstance(node, ast.Name) and unchanged == successors[-1].name:
        return successors[-1:]
    if COMPAT[:-1] in module.meanings(list(reference.bindings)):
        return successors[-1:]  # `tf` may be either, and this one works under both.
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return [patch_target(symbol)]
    is_called = module.call_of(node) is not None and module.resolve(node) == symbol.name
    return [each for each in successors if is_called or not each.calls_only]


def patch_target(symbol: OldName) -> Successor:
    """What ordinary calls go to, and so what has to be patched to intercept them."""
    first = symbol.successors[0]
    is_ordinary = not first.added and first.condition is None
    return first if is_ordinary else symbol.successors[-1]


def _is_same(unchanged: str, target: str, base: str | None, symbol: OldName) -> bool:
    if not unchanged or base is None:
        return False
    if unchanged == target:
        return target.startswith("_") or is_within(base, homes.split(target, symbol.is_module)[0])
    if symbol.area is Area.STANDALONE:
        return target == homes.public_keras(unchanged) and homes.is_in_v1_keras(unchanged)
    return target.startswith("tf_keras.") and homes.is_in_v1_keras(unchanged)


def _is_only_a_type(module: Module, node: ast.AST) -> bool:
    parent = module.parent(node)
    if isinstance(parent, ast.Tuple | ast.BinOp | ast.Subscript):
        return isinstance(parent, ast.Subscript) or _is_only_a_type(module, parent)
    if isinstance(parent, ast.Call):
        callee = getattr(parent.func, "id", None) or getattr(parent.func, "attr", None)
        return callee in _TYPE_CHECKS and node is not parent.func
    annotations = getattr(parent, "annotation", None), getattr(parent, "returns", None)
    return node in annotations


def _old_dataset(file: File, reference: Reference) -> OldName | None:
    """Only the V1 class uses the `_as_variant_tensor` of a subclass, and lets a map end early."""
    name = next((name for name in _DATASETS if is_within(reference.dotted, name)), None)
    if name is None or file.modes.is_tensorflow_2:
        return None
    is_base = isinstance(file.module.parent(reference.node), ast.ClassDef)
    if not is_base and not _may_end_in_a_map(file, reference.node):
        return None
    return OldName(name, Area.PUBLIC, (Successor(_DATASETS[name]),))


def _may_end_in_a_map(file: File, node: ast.expr) -> bool:
    """In converted code, what only some other test does is no reason for the old class."""
    lines = ends_in_a_map(file.module)
    if not (lines and file.modes.is_converted(node)):
        return bool(lines)
    spans = [range(test.line, test.end_line + 1) for test in file.modes.tests]
    own = [span for span in spans if node.lineno in span]
    others = [span for span in spans if span not in own] if own else []
    return not all(any(line in span for span in others) for line in lines)


def _without_successor(file: File, reference: Reference, symbol: OldName, is_rebound: bool) -> Use:
    module, node = file.module, reference.node
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return Use() if symbol.is_unknown else Use(symbol, problem=gone(reference.dotted))
    if symbol.is_unknown and not reached_in(module, node):
        return Use()
    if expects_absence(module, node):
        return Use(symbol, problem="" if symbol.is_unknown else gone(reference.dotted))
    if symbol.is_unknown:
        name = spelling.display(symbol.name)
        problem = f"{name} is neither in TensorFlow 1.15 nor in TensorFlow 2: {advice(name)}"
        return Use(symbol, problem=problem)
    root = module.resolve(reference.chain[0]) or ""
    base = new_meaning(file, root)
    is_called_later = bool(module.call_of(node) and module.function_of(node))
    # Before Python 3.12 an f-string cannot hold the quotes of the stand-in.
    in_string = any(isinstance(parent, ast.JoinedStr) for parent in module.ancestors(node))
    # A stand-in has no private attributes, since `abc` and test runners probe for those.
    is_private = any(getattr(step, "attr", "").startswith("_") for step in reference.chain)
    has_stand_in = base is None and is_rebound
    fails_in_time = is_called_later and (base == root or has_stand_in)
    if fails_in_time or in_string or (has_stand_in and not is_private):
        return Use(symbol, problem=gone(reference.dotted))
    edit = replace_node(file.source, node, *spelling.removed(reference.dotted, is_called_later))
    return Use(symbol, [edit], problem=gone(reference.dotted), keeps_binding=False)


def _misfit(symbol: OldName, successor: Successor, misfit: Misfit) -> str:
    old, new = spelling.display(symbol.name), spelling.display(successor.name)
    subject = f"{old} changed" if old == new else f"{old} became {new}"
    return f"{subject}, and {misfit.reason}: adapt this call to its new signature"


def _needs_a_call(symbol: OldName) -> str:
    successor = symbol.successors[0]
    extra = ", ".join(f"{name}={value}" for name, value in successor.added.items())
    old, new = spelling.display(symbol.name), spelling.display(successor.name)
    return f"{old} is not in TensorFlow 2: call {new} with {extra} instead"
