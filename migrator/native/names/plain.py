"""Writes the TensorFlow 2 form of each call that has one, and that a run has reached."""

import ast
from collections.abc import Container

from migrator.knowledge import store
from migrator.knowledge.overrides.equivalents import EQUIVALENTS
from migrator.native.arguments import as_in_tensorflow_1
from migrator.native.names import initializers, losses
from migrator.native.names.operations import FORMS, SAFE_WITHOUT_A_RUN, Rewriter, equivalent
from migrator.native.program import Program

_SIGNATURES = {
    "_tf1_xavier_initializer": "uniform seed dtype",
    "python.framework.tensor_shape.as_shape": "shape",
}
_V2 = "compat.v2."


def rewrite_plain_names(
    program: Program, *, is_eager: bool, spared: Container[str] = ()
) -> set[str]:
    """Returns the names that it replaced. Unless `is_eager`, the code still builds a graph."""
    initializers.instantiate_classes(program)
    done = set()
    for call in program.nodes(ast.Call):
        name = program.name(call.func) or program.dotted.get(call.func, "").rpartition(".")[2]
        rewriter = _rewriter(program, call, is_eager)
        is_checked = program.is_reached(call) and (is_eager or not program.note(call).is_late)
        if rewriter is None or name in spared or not (is_checked or name in SAFE_WITHOUT_A_RUN):
            continue
        given = as_in_tensorflow_1(program, call, _SIGNATURES.get(name, ""))
        if given is not None and (form := rewriter(program, call, given)):
            program.rewrite_call(call, *form)
            done.add(name)
    for node in program.nodes(ast.Attribute):
        name = program.name(node)
        twin = store.twin(name) if store.v1().get(name, store.MODULE) != store.MODULE else None
        twin = twin or (_passed_on(program, node) if is_eager else None)
        is_old = program.dotted.get(node, "").startswith(store.COMPAT)
        twin = twin if is_old else _public_twin(name, program.is_reached(node))
        if twin and name not in spared:
            program.rewrite(node, f"tf.{twin}")  # The very same object.
            done.add(name)
    return done


def _public_twin(name: str, is_reached: bool) -> str | None:
    """Of a function or a dtype in one of TensorFlow's private modules."""
    public = store.chief(name) if name.startswith("python.") else ""
    if name.startswith("python.ops.") and public.startswith(_V2) and "initializer" not in public:
        return public.removeprefix(_V2) if is_reached else None  # A few have changed since.
    kind = store.v1().get(public, store.MODULE)
    is_a_dtype = name.startswith("python.framework.dtypes.")
    return (
        store.twin(public) if kind != store.MODULE and (is_a_dtype or kind != store.VALUE) else None
    )


def _passed_on(program: Program, node: ast.Attribute) -> str | None:
    """A function that is handed over, as an activation is, and has only other names for things."""
    known, whole = EQUIVALENTS.get(program.name(node)), program.parent(node)
    is_handed_over = (
        not isinstance(whole, ast.Attribute) and getattr(whole, "func", None) is not node
    )
    is_alike = known and not (known.condition or known.complemented or known.added)
    return (
        known.name if known and is_alike and is_handed_over and program.is_reached(node) else None
    )


def _rewriter(program: Program, call: ast.Call, is_eager: bool) -> Rewriter | None:
    name = program.name(call.func)
    is_ours = program.dotted.get(call.func, "").endswith("_tf1_xavier_initializer")
    if is_eager and (name or is_ours) and initializers.is_of_keras(program, call.func):
        return initializers.of_keras if "initializer" in name or is_ours else None
    if is_eager and name in losses.NAMES:
        return losses.as_a_mean
    return FORMS.get(name, equivalent) if name else None
