"""What one file shows of the TensorFlow that it was written for."""

import ast
import re
from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct, field

from migrator.analysis.names.module import Module, Reference, is_within
from migrator.analysis.skips import skipped_lines
from migrator.analysis.versions.standalone import keras_imports, keras_references
from migrator.knowledge.dialect import (
    came_after_keras_2_3,
    keywords_of_one_version,
    left_with_keras_2,
    left_with_v1,
    only_in_keras_3,
    only_in_v1,
    only_in_v2,
)
from migrator.knowledge.effects import public_name
from migrator.knowledge.overrides.standalone import ONLY_BEFORE_2_4
from migrator.knowledge.standalone import keras_1_keywords, look_up_standalone
from migrator.knowledge.symbols import look_up
from migrator.model.support import HELPER_PREFIX

_V1, _V2 = "tensorflow.compat.v1", "tensorflow.compat.v2"
_LOST_METHODS = ("make_one_shot_iterator", "make_initializable_iterator")
_OLD_ADD_ONS = ("keras_applications", "keras_contrib")  # Their last releases were for Keras 2.2.
_OLD_KERAS_MEMBERS = (
    *("fit_generator", "evaluate_generator", "predict_generator", "predict_classes"),
    *("get_updates", "_keras_shape"),
)
_EAGER_STYLE = ("function", "GradientTape", "Module")
_ASKS_FOR_VERSION = re.compile(r"(?i)version|hasattr\(|\bdir\(|tf_?[12]|_v[12]\b")
_ABSENCE = re.compile(r"AttributeError|ImportError|ModuleNotFoundError|Exception|^$")
# TensorFlow 1 had eager execution too, and code that uses it says so.
_CHOOSES_EAGER = re.compile(r"enable_eager_ex|and_eager_modes|executing_eagerly|eager_mode|py_func")
_HAS_TESTS = re.compile(r"def test")
_CHOOSES_GRAPH = re.compile(r"disable_(eager_ex|v2_beh)|Graph\(\)|_v1(_only)?\b|graph_mode")


class Sign(Enum):
    """A kind of evidence. Hints are usual in one version, and possible in the other."""

    OLD = auto()  # It runs on TensorFlow 1 alone.
    LEFTOVER = auto()  # The same, but a migration leaves it, for want of a successor.
    OLD_HINT = auto()
    COMPAT = auto()  # Its author, or a tool, knew of TensorFlow 2.
    EAGER_STYLE = auto()  # A hint for 2, unless the project turns eager execution on.
    NEW_HINT = auto()
    NEW = auto()  # It runs on TensorFlow 2 alone.
    MIGRATED = auto()


class Clue(Struct, frozen=True):
    what: str
    line: int

    def __str__(self) -> str:
        return f"`{self.what}` (line {self.line})"


class Clues(Struct):
    """The first clue of each kind."""

    clues: dict[Sign, Clue] = field(default_factory=dict)

    def first(self, *signs: Sign) -> Clue | None:
        return next((self.clues[sign] for sign in signs if sign in self.clues), None)

    def without(self, sign: Sign) -> "Clues":
        return Clues({each: clue for each, clue in self.clues.items() if each is not sign})


def evidence_of(module: Module) -> Clues:
    evidence, skipped = Clues(), skipped_lines(module)
    for sign, node, what in _signs(module):
        line: int = node.lineno  # type: ignore[attr-defined]
        is_news = sign not in evidence.clues
        if is_news and (sign is Sign.MIGRATED or line not in skipped):
            if sign is Sign.MIGRATED or not _is_for_one_version(module, node):
                evidence.clues[sign] = Clue(what, line)
            elif sign in (Sign.OLD, Sign.LEFTOVER):
                evidence.clues.setdefault(Sign.OLD_HINT, Clue(what, line))
    return evidence


def _signs(module: Module) -> Iterator[tuple[Sign, ast.AST, str]]:
    for name, bindings in module.index.top.bindings.items():
        if name.startswith(HELPER_PREFIX):
            yield Sign.MIGRATED, bindings[0], name
    for alias in module.nodes(ast.alias):
        dotted = module.imported(alias)
        if sign := _sign_of_import(dotted):
            yield sign, alias, dotted
        if is_within(dotted, _V1) or is_within(dotted, "tf_slim"):
            yield Sign.COMPAT, alias, dotted
    for reference in module.tensorflow_references:
        yield from _signs_of_use(module, reference)
    for reference in module.references if module.source.mentions("keras") else ():
        if only_in_keras_3(reference.dotted):
            yield Sign.NEW, reference.node, reference.dotted.replace("tensorflow.", "tf.", 1)
    yield from _signs_of_methods(module)
    if module.source.mentions("keras"):
        yield from _signs_of_standalone_keras(module)


def _sign_of_import(dotted: str) -> Sign | None:
    if is_within(dotted, _V1):
        return Sign.OLD_HINT
    if only_in_keras_3(dotted):
        return Sign.NEW
    return Sign.NEW_HINT if is_within(dotted, _V2) else _sign_of_name(dotted)


def _sign_of_name(dotted: str) -> Sign | None:
    if is_within(dotted, "tensorflow.compat"):
        return Sign.OLD if is_within(dotted, f"{_V1}.contrib") else None
    if left_with_v1(dotted):
        symbol = look_up(dotted)
        return Sign.OLD if symbol and symbol.successors else Sign.LEFTOVER
    if only_in_v1(dotted):
        return Sign.OLD_HINT
    if is_within(dotted, "tensorflow.python"):
        # Private modules come and go with every release, so they prove nothing.
        is_old = left_with_v1(f"tensorflow.{public_name(dotted)}")
        return Sign.OLD_HINT if is_old else Sign.NEW_HINT if only_in_v2(dotted) else None
    return Sign.NEW if only_in_v2(dotted) else None


def _signs_of_use(module: Module, reference: Reference) -> Iterator[tuple[Sign, ast.AST, str]]:
    node, dotted = reference.node, reference.dotted
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    what = dotted.replace("tensorflow.", "tf.", 1)
    if sign := _sign_of_name(dotted):
        yield sign, node, what
    if is_within(dotted, _V1):
        yield Sign.COMPAT, node, what
    call, name = module.call_of(node), dotted.removeprefix("tensorflow.")
    if call and call.keywords:
        old, new = keywords_of_one_version(dotted)
        for word in call.keywords:
            if word.arg in old | new:
                yield Sign.OLD if word.arg in old else Sign.NEW, call, f"{what}({word.arg}=...)"
            elif word.arg == "lr" and name.startswith("keras."):
                yield Sign.OLD_HINT, call, f"{what}(lr=...)"
    if name in _EAGER_STYLE and not module.source.mentions(_CHOOSES_EAGER):
        yield Sign.EAGER_STYLE, node, what
    elif name == "where" and call and any(isinstance(a, ast.Constant) for a in call.args[1:]):
        yield Sign.NEW_HINT, call, "tf.where with a number to broadcast"
    elif name in ("compat.v1.placeholder", "compat.v1.Session") and _lacks_graph(module):
        yield Sign.OLD_HINT, node, what


def _signs_of_methods(module: Module) -> Iterator[tuple[Sign, ast.AST, str]]:
    own = {function.name for function in module.nodes(ast.FunctionDef)}
    for _, method in module.method_calls(*set(_LOST_METHODS) - own):
        if not module.resolve(method):
            yield Sign.OLD, method, f".{method.attr}()"
    for _, method in module.method_calls("test_session"):
        yield Sign.OLD_HINT, method, ".test_session()"
    if not module.tensorflow_references:
        return
    for _, method in module.method_calls("eval", "cached_session"):
        if _lacks_graph(module):
            yield Sign.OLD_HINT, method, f".{method.attr}()"
    for call, method in module.method_calls("numpy")[:1]:
        if not call.args and not module.source.mentions(_CHOOSES_EAGER):
            yield Sign.EAGER_STYLE, method, ".numpy()"


def _signs_of_standalone_keras(module: Module) -> Iterator[tuple[Sign, ast.AST, str]]:
    references = keras_references(module)
    imports = [(alias, module.imported_path(alias)) for alias in keras_imports(module)]
    names: list[tuple[ast.AST, str]] = [*imports, *((r.node, r.dotted) for r in references)]
    for node, dotted in names:
        if not isinstance(getattr(node, "ctx", None), ast.Store) and (sign := _of_keras(dotted)):
            yield sign, node, dotted
    for alias in module.nodes(ast.alias):
        if (package := module.imported(alias).partition(".")[0]) in _OLD_ADD_ONS:
            yield Sign.OLD_HINT, alias, package
    for reference in references:
        call = module.call_of(reference.node)
        for word in call.keywords if call else ():
            if word.arg in keras_1_keywords(reference.dotted) and word.arg != "bias":
                yield Sign.OLD, word, f"{reference.dotted}({word.arg}=...)"
            elif word.arg == "lr":
                yield Sign.OLD_HINT, word, f"{reference.dotted}(lr=...)"
    for method in module.attributes(*_OLD_KERAS_MEMBERS) if names else ():
        yield Sign.OLD_HINT, method, f".{method.attr}"
    for call, _ in module.method_calls("fit", "fit_generator") if names else ():
        if any(word.arg == "nb_epoch" for word in call.keywords):
            yield Sign.OLD_HINT, call, "nb_epoch=..."


def _of_keras(dotted: str) -> Sign | None:
    if any(is_within(dotted, name) for name in ONLY_BEFORE_2_4):
        return Sign.OLD if look_up_standalone(dotted).successors else Sign.LEFTOVER
    if left_with_keras_2(dotted):
        return Sign.OLD_HINT
    return Sign.NEW if came_after_keras_2_3(dotted) or only_in_keras_3(dotted) else None


def _lacks_graph(module: Module) -> bool:
    """Whether tests take a graph for granted, where those of TensorFlow 2 would ask for one."""
    return module.source.mentions(_HAS_TESTS) and not module.source.mentions(_CHOOSES_GRAPH)


def _is_for_one_version(module: Module, node: ast.AST) -> bool:
    """Whether `node` is only reached after asking for the version, or may be absent."""
    code = module.source.code
    for ancestor in module.ancestors(node):
        if isinstance(ancestor, ast.Try):
            caught = (code(each.type) if each.type else "" for each in ancestor.handlers)
            if any(map(_ABSENCE.search, caught)):
                return True
        elif isinstance(ancestor, ast.If | ast.IfExp | ast.BoolOp):
            test = ancestor.values[0] if isinstance(ancestor, ast.BoolOp) else ancestor.test
            if _ASKS_FOR_VERSION.search(code(module.value_of(test)) + " " + code(test)):
                return True
    return False
