"""Initializers, with the defaults that they had."""

import ast

from migrator.native.arguments import Arguments, call_of
from migrator.native.names.operations import NewForm, form_for, without
from migrator.native.program import Program
from migrator.native.tree.forest import Hole

_OF_TENSORFLOW = {
    "zeros": ("zeros_initializer", {}),
    "ones": ("ones_initializer", {}),
    "constant": ("constant_initializer", {}),
    "random_normal": ("random_normal_initializer", {"mean": "0.0", "stddev": "1.0"}),
    "random_uniform": ("random_uniform_initializer", {"minval": "0.0", "maxval": "1.0"}),
}
_OF_KERAS = {
    "truncated_normal": ("TruncatedNormal", {"mean": "0.0", "stddev": "1.0"}),
    "glorot_uniform": ("GlorotUniform", {}),
    "glorot_normal": ("GlorotNormal", {}),
    "he_normal": ("HeNormal", {}),
    "he_uniform": ("HeUniform", {}),
    "orthogonal": ("Orthogonal", {}),
    "variance_scaling": ("VarianceScaling", {}),
    "_tf1_xavier": ("GlorotUniform", {}),
}


def _spellings(kinds: dict[str, tuple[str, dict[str, str]]]) -> str:
    return " ".join(f"{kind}_initializer initializers.{kind}" for kind in kinds)


def _kind(program: Program, node: ast.AST) -> str:
    name = program.name(node) or program.dotted.get(node, "").rpartition(".")[2]
    return name.removeprefix("initializers.").removesuffix("_initializer")


@form_for(_spellings(_OF_TENSORFLOW))
def _of_tensorflow(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    name, defaults = _OF_TENSORFLOW[_kind(program, call.func)]
    named: dict[str, Hole] = {**defaults, **without(given, "dtype verify_shape")}
    first = [named.pop(each) for each in (*defaults, "value") if each in named]
    return call_of(f"tf.{name}", *first, named=named)


def is_of_keras(program: Program, node: ast.AST) -> bool:
    return _kind(program, node) in _OF_KERAS


def of_keras(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """With a fixed seed, or none, one of Keras gives the same numbers each time that it is used."""
    name, defaults = _OF_KERAS[_kind(program, call.func)]
    named: dict[str, Hole] = {**defaults, **without(given, "dtype")}
    if "uniform" in named:
        return None
    is_used_once = isinstance(program.parent(call), ast.keyword) and any(
        program.name(each.func) for each in [program.enclosing(call, ast.Call)] if each
    )
    if "seed" not in named and not is_used_once:
        named["seed"] = "keras.random.SeedGenerator()"
    return call_of(f"keras.initializers.{name}", named=named)


def instantiate_classes(program: Program) -> None:
    """TensorFlow 1 took an initializer's class in place of an instance."""
    for node in program.nodes(ast.Attribute):
        is_known = _kind(program, node) in (*_OF_TENSORFLOW, *_OF_KERAS) and program.name(node)
        word = program.parent(node)
        if is_known and isinstance(word, ast.keyword) and "init" in (word.arg or ""):
            program.rewrite(node, "$kind()", kind=node)
