"""A function of `tf.layers` or slim becomes a Keras layer, which is made and then called."""

import ast
import re
from dataclasses import replace

from migrator.native.arguments import Arguments, call_of, is_literal, refuse_others, required
from migrator.native.flow.marking import flows
from migrator.native.models.slim import normalizer_of, spell_out_scopes, unwrap_mended
from migrator.native.models.variables import reached_calls, scope_initializer, word_for
from migrator.native.names.operations import without
from migrator.native.program import Form, Maker, Program
from migrator.native.tree.forest import Hole
from migrator.recording.survey import LAYER, Making

_WITH_WEIGHTS = {
    "dense": "Dense",
    "batch_normalization": "BatchNormalization",
    **{f"conv{n}d": f"Conv{n}D" for n in (1, 2, 3)},
    **{f"conv{n}d_transpose": f"Conv{n}DTranspose" for n in (2, 3)},
    "separable_conv2d": "SeparableConv2D",
}
_WITHOUT = {
    "flatten": "Flatten",
    **{
        f"{k}_pooling{n}d": f"{k.title()}Pooling{n}D" for k in ("max", "average") for n in (1, 2, 3)
    },
}
_FIRST = ("units", "filters", "kernel_size", "pool_size")
_SAME = """units filters kernel_size pool_size strides padding data_format dilation_rate activation
    use_bias trainable depth_multiplier axis momentum epsilon center scale"""
_OF_WEIGHTS = re.compile(r"\w+_(initializer|regularizer|constraint)")
_OF_KERAS = re.compile(r"tf_keras\.(layers\.\w+|(models\.)?Sequential)")
_CONVOLUTION = "inputs num_outputs kernel_size stride padding"
# By slim's name: that of tf.layers, its first parameters, and the defaults that differ.
_SLIM = {
    "fully_connected": ("dense", "inputs num_outputs activation_fn", {"activation": "tf.nn.relu"}),
    "conv2d": ("conv2d", _CONVOLUTION, {"activation": "tf.nn.relu", "padding": '"same"'}),
    "conv2d_transpose": (
        "conv2d_transpose",
        _CONVOLUTION,
        {"activation": "tf.nn.relu", "padding": '"same"'},
    ),
    "max_pool2d": ("max_pooling2d", "inputs pool_size stride padding", {"strides": "2"}),
    "avg_pool2d": ("average_pooling2d", "inputs pool_size stride padding", {"strides": "2"}),
    "flatten": ("flatten", "inputs", {}),
    "dropout": ("dropout", "inputs keep_prob noise_shape is_training", {"training": "True"}),
    "batch_norm": (
        "batch_normalization",
        "inputs decay center scale epsilon",
        {"momentum": "0.999", "scale": "False", "training": "True"},
    ),
}
_SLIMS_WORDS = {
    "activation_fn": "activation",
    "weights_initializer": "kernel_initializer",
    "biases_initializer": "bias_initializer",
    "weights_regularizer": "kernel_regularizer",
    "stride": "strides",
    "rate": "dilation_rate",
    "scope": "name",
    "decay": "momentum",
    "is_training": "training",
}


def rewrite_layers(program: Program) -> None:
    unwrap_mended(program)
    spell_out_scopes(program)
    for call in reached_calls(program, "slim.l2_regularizer"):
        program.rewrite(
            call,
            "keras.regularizers.L2($scale / 2)",
            scale=required(program, call, "scale")["scale"],
        )
    for call in program.nodes(ast.Call):
        package, _, name = program.name(call.func).rpartition(".")
        if not program.is_reached(call):
            continue
        if package == "slim" and name in _SLIM:
            _rewrite_slim(program, call, name)
        elif _OF_KERAS.fullmatch(program.name(call.func)) and program.is_a(call, LAYER):
            made = [
                Making(each.variables, None, n) for n, each in enumerate(program.elements(call))
            ]
            program.rewrite(call.func, f"keras.{'layers.' * (name != 'Sequential')}{name}")
            if any(each.variables for each in made):
                register(program, call, made, name.lower())
        elif package == "layers" and name in (*_WITH_WEIGHTS, *_WITHOUT, "dropout"):
            _rewrite(program, call, name, required(program, call))
        elif package == "layers" and name in _WITH_WEIGHTS.values():
            made = [
                Making(each.variables, None, n) for n, each in enumerate(program.elements(call))
            ]
            layer = _layer(program, call, name, required(program, call))
            program.rewrite(call, "$layer", layer=register(program, layer, made, name.lower()))
    for call in reached_calls(program, "metrics.accuracy"):
        _accuracy(program, call)


def register(program: Program, layer: ast.expr, made: list[Making], word: str) -> ast.expr:
    program.makers[layer], program.flowing[layer] = (
        Maker(made, Form.MODULE, word, True, True),
        False,
    )
    return layer


def _rewrite_slim(program: Program, call: ast.Call, name: str) -> None:
    """With a normalizer it is a layer without a bias, the normalizer, and then the activation."""
    normalizer = normalizer_of(program, call)
    given, note = _from_slim(program, call, name), program.note(call)
    if normalizer is None:
        _rewrite(program, call, _SLIM[name][0], given)
        return
    activation = given.pop("activation", None)
    given = without(given, "bias_initializer") | {"use_bias": program.expression("False")}
    template, holes = call_of("batch_norm", call, named=normalizer)
    outer = program.rewrite(call, template, **holes)
    for node, part in ((call, slice(1)), (outer, slice(1, None))):
        made = [
            replace(each, variables=_as_made(program, each.variables)[part]) for each in note.made
        ]
        program.note_as(node, replace(note, made=made))
    if activation:
        program.rewrite(outer, "$activation($outer)", activation=activation, outer=outer)
    _rewrite(program, call, _SLIM[name][0], given)
    _rewrite(program, outer, "batch_normalization", _from_slim(program, outer, "batch_norm"))


def _as_made(program: Program, variables: list[int]) -> list[int]:
    """The kernel first."""
    return sorted(variables, key=lambda number: -len(program.survey.elements[number].shape or ()))


def _from_slim(program: Program, call: ast.Call, name: str) -> Arguments:
    kind, first, defaults = _SLIM[name]
    words = _SLIMS_WORDS | {"num_outputs": "units" if kind == "dense" else "filters"}
    words |= {"kernel_size": "pool_size"} if "pool" in kind else {}
    given = {words.get(n, n): value for n, value in required(program, call, first).items()}
    pairs = [
        *zip(first.split(), call.args, strict=False),
        *((w.arg or "", w.value) for w in call.keywords),
    ]
    unset = {words.get(n, n) for n, value in pairs if is_literal(value, None)}
    given = {n: program.expression(text) for n, text in defaults.items() if n not in unset} | given
    if "bias_initializer" in unset:
        given["use_bias"] = program.expression("False")
    if kind == "dropout":
        given["rate"] = program.expression("1 - $keep", keep=given.pop("keep_prob", "0.5"))
    return given


def _rewrite(program: Program, call: ast.Call, name: str, given: Arguments) -> None:
    inputs, training = given.pop("inputs"), given.pop("training", None)
    if name == "dropout":
        return _dropout(program, call, inputs, training, given)
    layer = _layer(program, call, _WITH_WEIGHTS.get(name) or _WITHOUT[name], given)
    if name in _WITH_WEIGHTS:
        register(program, layer, program.note(call).made, word_for(given.get("name"), name))
    if training is None:
        program.rewrite(call, "$layer($inputs)", layer=layer, inputs=inputs)
    elif flows(program, training):
        template = f"{program.helper('call_in_mode', call)}($layer, $inputs, $training)"
        program.rewrite(call, template, layer=layer, inputs=inputs, training=training)
    else:
        program.rewrite(
            call,
            "$layer($inputs, training=$training)",
            layer=layer,
            inputs=inputs,
            training=training,
        )
    return None


def _layer(program: Program, call: ast.Call, kind: str, given: Arguments) -> ast.expr:
    given = {name: value for name, value in given.items() if name not in ("reuse", "name")}
    is_fused = not is_literal(given.pop("fused", None), False)
    refuse_others(program, call, given, " ".join([_SAME, *filter(_OF_WEIGHTS.fullmatch, given)]))
    named: dict[str, Hole | None] = {**given}
    function = f"keras.layers.{kind}"
    if kind == "BatchNormalization":
        variables = [
            program.survey.elements[n] for m in program.note(call).made for n in m.variables
        ]
        if variables and not any(each.is_updated for each in variables if not each.is_trainable):
            named["momentum"] = "1.0"
            program.remark(
                call, "no run updated this layer's moving statistics, so its momentum is now 1"
            )
        elif is_fused and any(len(each.shape or ()) == 4 for each in program.elements(call)):
            function = program.helper("UnbiasedBatchNormalization", call)
    elif kind in _WITH_WEIGHTS.values() and "kernel_initializer" not in named:
        named["kernel_initializer"] = scope_initializer(program, call)
    first = [each for name in _FIRST if (each := named.pop(name, None))]
    template, holes = call_of(function, *first, named=named)
    return program.expression(template, **holes)


def _dropout(
    program: Program, call: ast.Call, inputs: ast.expr, training: ast.expr | None, given: Arguments
) -> None:
    refuse_others(program, call, given, "rate noise_shape seed name")
    rate = given.get("rate") or program.expression("0.5")
    if training is None or is_literal(training, False):
        program.rewrite(call, "$inputs", inputs=inputs)
        return
    if flows(program, training):
        rate = program.expression(
            "$rate * tf.cast($training, tf.float32)", rate=rate, training=training
        )
    elif not is_literal(training, True):
        rate = program.expression("$rate if $training else 0.0", rate=rate, training=training)
    named = {"rate": rate, "noise_shape": given.get("noise_shape"), "seed": given.get("seed")}
    template, holes = call_of("tf.nn.dropout", inputs, named=named)
    program.rewrite(call, template, **holes)


def _accuracy(program: Program, call: ast.Call) -> None:
    """Its update gives the accuracy so far, and so does a call of the Keras metric."""
    given, whole = required(program, call), program.parent(call)
    if isinstance(whole, ast.Subscript) and is_literal(whole.slice, 1):
        refuse_others(program, call, given, "labels predictions name")
        metric = program.expression("keras.metrics.Accuracy()")
        program.makers[metric] = Maker(program.note(call).made, Form.NONE, "accuracy_metric")
        program.flowing[metric] = False
        program.rewrite(
            whole,
            "$metric($labels, $predictions)",
            metric=metric,
            labels=given["labels"],
            predictions=given["predictions"],
        )
