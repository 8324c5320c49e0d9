"""Arguments of Keras 1, which standalone Keras 2 still took with a warning."""

import ast
import re
from collections.abc import Iterator

from msgspec.structs import replace

from migrator.analysis.versions.standalone import keras_references, keras_version
from migrator.knowledge.overrides.standalone import KEYWORD_VALUES
from migrator.knowledge.standalone import chief_name, keras_1_keywords
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.calls import Argument, arguments_of, rewrite_call
from migrator.source.edits import Part

_CONVOLUTION = re.compile(r"layers\.(?:Separable)?Conv(?:olution|LSTM)?([23])D")
_OVER_STEPS = re.compile(r"layers\.(LSTM|GRU|SimpleRNN|Conv(olution)?1D)")
_SIZES = ("nb_row", "nb_col", "kernel_dim1", "kernel_dim2", "kernel_dim3")
# These had no effect, or none that Keras 2 lacks by default.
_IGNORED = {
    "layers.BatchNormalization": "mode",
    "layers.Embedding": "dropout",
    "layers.LSTM": "forget_bias_init",
}
_NEW_KEYWORDS = ("padding", "strides", "data_format")
_KERNEL_OR_STRIDE = (
    "Keras 2.3 and earlier read these numbers as the kernel's sizes, as they are now written, and "
    "later releases as a size and a stride. If that was meant, write strides="
)


class Keras1Arguments(Rule):
    name = "keras-1-arguments"
    summary = "Rewrites the arguments of Keras 1 that standalone Keras 2 still accepted."
    why_safe = "Keras 2 converted them in the same way whenever the call ran."
    order = 40
    before = """\
import keras


def block():
    return keras.layers.Conv2D(8, 3, 3, border_mode="same")
"""
    after = """\
import keras


def block():
    return keras.layers.Conv2D(8, (3, 3), padding="same")
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        if file.modes.is_tensorflow_2 or file.project.has_module("keras"):
            return
        for reference in keras_references(file.module):
            if call := file.module.call_of(reference.node):
                yield from self._rewrite(file, call, _of_layer(file, call, reference.dotted))

    def _rewrite(
        self, file: File, call: ast.Call, after: list[Argument]
    ) -> Iterator[Rewrite | Finding]:
        for argument in after:
            if argument.keyword in (*KEYWORD_VALUES, *_SIZES):
                message = f"`{argument.keyword}` of Keras 1 is gone: write this call as in Keras 2"
                yield self.finding(call, message, "unconverted")
        is_merged = sum(not each.keyword and each.star != "**" for each in after) < len(call.args)
        is_square = len({ast.dump(each) for each in call.args[1:]}) == 1
        if is_merged and not is_square and keras_version(file.project) is None:
            yield self.finding(call, _KERNEL_OR_STRIDE, "kernel-or-stride")
        if after != arguments_of(file.source, call):
            yield Rewrite.of(rewrite_call(file.source, call, after))


def _of_layer(file: File, call: ast.Call, dotted: str) -> list[Argument]:
    name, keywords = chief_name(dotted), keras_1_keywords(dotted)
    arguments = arguments_of(file.source, call)
    if convolution := _CONVOLUTION.fullmatch(name):
        arguments = _with_kernel_size(arguments, int(convolution[1]))
    if _OVER_STEPS.fullmatch(name):
        arguments = _with_input_shape(arguments)
    kept = (each for each in arguments if each.keyword != _IGNORED.get(name, ""))
    return [_renamed(each, keywords) for each in kept]


def _renamed(argument: Argument, keywords: dict[str, str]) -> Argument:
    if argument.keyword not in keywords:
        return argument
    if values := KEYWORD_VALUES.get(argument.keyword):
        old = getattr(argument.node, "value", None)
        if not isinstance(old, str) or old not in values:
            return argument
        text = repr(values[old]).replace("'", '"')
        return replace(argument, keyword=keywords[argument.keyword], value=[text])
    return replace(argument, keyword=keywords[argument.keyword])


def _with_kernel_size(arguments: list[Argument], rank: int) -> list[Argument]:
    """Keras 2 took no strides by position, so what follows the filters are the kernel's sizes."""
    positional = [each for each in arguments if not (each.keyword or each.star)]
    named = {each.keyword: each for each in arguments}
    sizes = positional[1:] + [named[word] for word in _SIZES if word in named]
    has_tuple = any(isinstance(each.node, ast.Tuple | ast.List) for each in sizes)
    # Keras 2 refused a call that had both kinds, so such a call is for a later one.
    is_later = len(positional) > rank and not named.keys().isdisjoint(_NEW_KEYWORDS)
    if len(sizes) != rank or has_tuple or is_later:
        return arguments
    parts: list[Part] = [part for each in sizes for part in (", ", *each.value)][1:]
    kernel = Argument(["(", *parts, ")"], "kernel_size" if sizes[0].keyword else None)
    return [kernel if a is sizes[0] else a for a in arguments if a is sizes[0] or a not in sizes]


def _with_input_shape(arguments: list[Argument]) -> list[Argument]:
    named = {each.keyword: each for each in arguments}
    if "input_dim" not in named:
        return arguments
    width, length = named["input_dim"], named.get("input_length")
    value = ["(", *(length.value if length else ["None"]), ", ", *width.value, ")"]
    shape = Argument(value, "input_shape")
    return [shape if each is width else each for each in arguments if each is not length]
