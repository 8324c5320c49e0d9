"""Keras optimizers, with the arguments that give the old numbers."""

import ast

from migrator.native.arguments import Arguments, call_of, is_literal, refuse_others, required
from migrator.native.flow.marking import flows
from migrator.native.models.variables import reached_calls
from migrator.native.program import Program
from migrator.native.tree.forest import Hole
from migrator.recording.survey import VARIABLE

# By its old name: its new one, the new names of its arguments, and the defaults that differ.
OPTIMIZERS: dict[str, tuple[str, dict[str, str], dict[str, str]]] = {
    "GradientDescent": ("SGD", {}, {}),
    "Momentum": ("SGD", {"use_nesterov": "nesterov"}, {}),
    "Adam": ("Adam", {"beta1": "beta_1", "beta2": "beta_2"}, {"epsilon": "1e-8"}),
    "Adagrad": ("Adagrad", {}, {"epsilon": "0.0"}),
    "Adadelta": ("Adadelta", {}, {"epsilon": "1e-8"}),
    "RMSProp": ("RMSprop", {"decay": "rho"}, {"epsilon": "1e-10"}),
}
# These leave the state of a row alone in a step that does not look it up.
_LAZY = ("Momentum", "Adadelta", "RMSProp")
_SCHEDULES = {
    "exponential_decay": ("ExponentialDecay", "learning_rate decay_steps decay_rate", "staircase"),
    "inverse_time_decay": ("InverseTimeDecay", "learning_rate decay_steps decay_rate", "staircase"),
    "polynomial_decay": (
        "PolynomialDecay",
        "learning_rate decay_steps",
        "end_learning_rate power cycle",
    ),
    "cosine_decay": ("CosineDecay", "learning_rate decay_steps", "alpha"),
    "piecewise_constant": ("PiecewiseConstantDecay", "boundaries values", ""),
}


def rewrite_schedules(program: Program) -> None:
    """One that only tells an optimizer its rate, by that optimizer's own step, is handed to it."""
    for call in reached_calls(program, *(f"train.{name}" for name in _SCHEDULES)):
        kind, first, more = _SCHEDULES[program.name(call.func).removeprefix("train.")]
        given = required(program, call)
        refuse_others(program, call, given, f"{first} {more} global_step x name")
        step = given.get("global_step") or given["x"]
        named = {name: given.get(name) for name in more.split()}
        template, holes = call_of(
            f"keras.optimizers.schedules.{kind}", *(given[n] for n in first.split()), named=named
        )
        users = _only_users(program, call, step)
        if users is None:
            program.rewrite(call, f"{template}($step)", step=step, **holes)
        else:
            program.flowing |= dict.fromkeys(
                [program.rewrite(call, template, **holes), *users], False
            )
            program.schedules.update(users)


def _only_users(program: Program, call: ast.Call, step: ast.expr) -> list[ast.expr] | None:
    own = program.note(call).elements
    users = [
        n for n in program.nodes(ast.expr) if n is not call and program.note(n).elements == own
    ]
    steps = [
        w.value
        for w in program.nodes(ast.keyword)
        if w.arg == "global_step" and not program.is_within(w, call)
    ]
    makers = [program.enclosing(each, ast.Call) for each in users]
    is_only_rate = (
        len(makers) == 1 and makers[0] and kind_of(program, makers[0]) not in ("", "Momentum")
    )
    is_own_step = [program.note(each).elements for each in steps] == [program.note(step).elements]
    return users if is_only_rate and is_own_step and program.is_a(step, VARIABLE) else None


def kind_of(program: Program, call: ast.Call) -> str:
    name = program.name(call.func)
    is_one = name.startswith("train.") and name.endswith("Optimizer")
    return name.removeprefix("train.").removesuffix("Optimizer") * is_one


def varies(program: Program, rate: ast.expr | None) -> bool:
    return rate is not None and (flows(program, rate) or program.is_a(rate, VARIABLE))


def why_kept(program: Program, call: ast.Call, is_sparse: bool) -> str:
    """Empty if Keras can give its numbers."""
    kind, given = kind_of(program, call), required(program, call)
    if kind not in OPTIMIZERS:
        return f"Keras has no optimizer that steps as {kind}Optimizer does"
    if kind in _LAZY and is_sparse:
        return (
            "for sparse gradients it updates only the rows that were looked up, and Keras "
            "updates all"
        )
    if kind == "Momentum" and varies(program, given["learning_rate"]):
        return (
            "it multiplies its whole momentum by the present rate, and Keras each gradient by "
            "the rate of its own step"
        )
    return ""


def of_keras(program: Program, call: ast.Call, given: Arguments) -> ast.expr:
    kind = kind_of(program, call)
    name, renamed, defaults = OPTIMIZERS[kind]
    named: dict[str, Hole | None] = {
        renamed.get(n, n): v for n, v in given.items() if n not in ("use_locking", "name")
    }
    named |= {word: value for word, value in defaults.items() if word not in named}
    rate = named.pop("learning_rate", None)
    first: list[Hole] = (
        ["0.0"] if varies(program, given.get("learning_rate")) else [rate] if rate else []
    )
    if (
        isinstance(rate, ast.Constant)
        and isinstance(rate.value, int)
        and not is_literal(rate, True)
    ):
        first = [f"{rate.value}.0"]
    elif (
        isinstance(rate, ast.expr)
        and first == [rate]
        and set(program.note(rate).types) - {"float"}
        and rate not in program.schedules
    ):
        first = [program.expression("float($rate)", rate=rate)]
    function = program.helper(name, call) if kind == "RMSProp" else f"keras.optimizers.{name}"
    template, holes = call_of(function, *first, named=named)
    return program.rewrite_as_plain(call, template, **holes)  # type: ignore[no-any-return]
