"""Recurrent cells and their loops. Keras has an LSTM's state as `[h, c]`, any other in a list."""

import ast
from typing import Any

from migrator.native.arguments import Arguments, call_of, is_literal, refuse_others, required
from migrator.native.flow.marking import flows
from migrator.native.models.layers import register
from migrator.native.models.variables import reached_calls, scope_initializer
from migrator.native.program import Program
from migrator.native.tree.forest import File, Hole
from migrator.native.tree.names import last_word, nodes_in, scope_of
from migrator.recording.survey import CELL, LSTM_STATE, Making

_CELL = "nn.rnn_cell."
_CELLS = {
    "BasicRNNCell": "SimpleRNNCell",
    "BasicLSTMCell": "LSTMCell",
    "LSTMCell": "LSTMCell",
    "GRUCell": "GRUCell",
    "_tf1_NASCell": "NASCell",
}
_OF_A_CELL = "num_units activation forget_bias initializer reuse"
_DROPOUT = "cell input_keep_prob output_keep_prob"
_PARAMETERS = {"DropoutWrapper": _DROPOUT, "_tf1_NASCell": "num_units num_proj use_bias"}
_LOOPS = (
    "nn.dynamic_rnn",
    "nn.static_rnn",
    "nn.bidirectional_dynamic_rnn",
    "nn.static_bidirectional_rnn",
)


def rewrite_recurrent(program: Program) -> None:
    _turn_states(program)
    fed = _take_fed_rates(program)
    _rewrite_chosen_cells(program)
    for call in program.nodes(ast.Call):
        name = program.name(call.func)
        if (name.startswith(_CELL) or name in _CELLS) and program.is_a(call, CELL):
            template, holes = _cell(program, call, name.removeprefix(_CELL))
            _register_cell(program, program.rewrite(call, template, **holes))
    for call, cell in program.method_calls(CELL, "zero_state"):
        size = required(program, call, "batch_size dtype")["batch_size"]
        template = _as_it_was("$cell.get_initial_state($size)", program.note(call).layout)
        program.rewrite(call, template, cell=cell, size=size)
    for call in reached_calls(program, *_LOOPS):
        _loop(program, call, fed.get(program.file_of(call), {}))
    for call in reached_calls(program, "_tf1_rnn_decoder"):
        given = required(program, call, "decoder_inputs initial_state cell loop_function scope")
        template, holes = call_of(
            program.helper("decode", call),
            *(given[each] for each in ("cell", "decoder_inputs", "initial_state")),
            named={"next_input": given.get("loop_function")},
        )
        program.rewrite(call, template, **holes)


def _register_cell(program: Program, call: ast.expr) -> None:
    made = [Making(each.variables, None, n) for n, each in enumerate(program.elements(call))]
    register(program, call, made, "cell")


def _rewrite_chosen_cells(program: Program) -> None:
    """A class that is put in a name or a table, to be called later."""
    aliases: set[str] = set()
    for node in program.nodes(ast.expr):
        kind, holder = program.name(node).removeprefix(_CELL), program.parent(node)
        is_called = getattr(holder, "func", None) is node
        if kind in _CELLS and not is_called and program.is_reached(node):
            aliases.update(map(last_word, getattr(holder, "targets", ())))
            program.rewrite(node, program.helper(_CELLS[kind], node))
        elif kind == "RNNCell" and isinstance(holder, ast.Assign):
            program.rewrite(node, "keras.layers.Layer")  # Both are abstract, so no run can pass.
    for call in program.nodes(ast.Call):
        if last_word(call.func) in aliases:
            program.dotted.pop(call.func, None)
        is_known = call.func in program.dotted or program.callees(call)
        if program.is_a(call, CELL) and not is_known:
            given = required(program, call, "num_units")
            refuse_others(program, call, given, f"{_OF_A_CELL} state_is_tuple")
            call.keywords = [w for w in call.keywords if w.arg not in ("state_is_tuple", "reuse")]
            _register_cell(program, call)


def _take_fed_rates(program: Program) -> dict[File, Arguments]:
    """A cell is made once, so a rate that is a tensor is given to it with each call."""
    found: dict[File, Arguments] = {}
    for call in reached_calls(program, _CELL + "DropoutWrapper"):
        own = found.setdefault(program.file_of(call), {})
        for word, value in required(program, call, _DROPOUT).items():
            if word != "cell" and flows(program, value):
                if program.text(own.setdefault(word, value)) != program.text(value):
                    program.decline(
                        call, "its cells are fed several rates of dropout; make them by hand"
                    )
                program.flowing[program.rewrite(value, "None")] = False
    return found


def _is_lstm(layout: Any) -> bool:
    return isinstance(layout, dict) and LSTM_STATE in layout


def _as_it_was(state: str, layout: Any) -> str:
    """Takes each single tensor out of the list that Keras has it in."""
    if isinstance(layout, int):
        return f"{state}[0]"
    has_singles = isinstance(layout, list) and all(isinstance(each, int) for each in layout)
    return f"[each[0] for each in {state}]" if has_singles else state


def _turn_states(program: Program) -> None:
    for node in program.nodes(ast.expr):
        owner = getattr(node, "value", None)
        if isinstance(owner, ast.expr) and _is_lstm(program.note(owner).layout):
            place = getattr(node, "attr", None) or program.text(getattr(node, "slice", node))
            index = {"h": 0, "1": 0, "-1": 0, "c": 1, "0": 1}.get(place)
            if index is not None and isinstance(node, ast.Attribute | ast.Subscript):
                program.rewrite(node, f"$state[{index}]", state=owner)
    for statement in program.nodes(ast.Assign):
        _turn_targets(statement.targets[0], program.note(statement.value).layout)
    for call in reached_calls(program, _CELL + "LSTMStateTuple"):
        program.rewrite(call, "[$h, $c]", **required(program, call, "c h"))


def _turn_targets(target: ast.expr, layout: Any) -> None:
    parts = getattr(target, "elts", [])
    if _is_lstm(layout):
        parts.reverse()
    for part, inner in zip(parts, layout if isinstance(layout, list) else (), strict=False):
        _turn_targets(part, inner)


def _cell(program: Program, call: ast.Call, kind: str) -> tuple[str, dict[str, Hole]]:
    given = required(program, call, _PARAMETERS.get(kind, ""))
    if is_literal(given.get("state_is_tuple"), True):
        del given["state_is_tuple"]
    if kind == "MultiRNNCell":
        refuse_others(program, call, given, "cells")
        stack = program.saves and program.helper("StackedCells", call)
        return call_of(stack or "keras.layers.StackedRNNCells", given["cells"])
    if kind == "DropoutWrapper":
        refuse_others(program, call, given, _DROPOUT)
        return call_of(program.helper("DropoutCell", call), given.pop("cell"), named=given)
    if kind == "_tf1_NASCell":
        refuse_others(program, call, given, "num_units reuse name")
        return call_of(program.helper(_CELLS[kind], call), given["num_units"])
    if kind not in _CELLS:
        program.decline(call, f"{kind} has no native form; write it as a Keras cell")
    refuse_others(program, call, given, f"{_OF_A_CELL} name")
    named: dict[str, Hole | None] = {"activation": given.get("activation")}
    named["initializer"] = given.get("initializer") or scope_initializer(program, call)
    if not is_literal(given.get("forget_bias"), 1, 1.0):
        named["forget_bias"] = given.get("forget_bias")
    return call_of(program.helper(_CELLS[kind], call), given["num_units"], named=named)


def _targets(program: Program, call: ast.Call) -> tuple[ast.Assign, list[ast.expr]]:
    """The statement of a loop, with a name for its outputs and one for each state."""
    statement, whole = program.statement_of(call), program.parent(call)
    count = len(program.note(call).layout)
    if isinstance(statement, ast.Assign) and statement.value is call:
        targets = getattr(statement.targets[0], "elts", [])
        if len(targets) == count and all(isinstance(t, ast.Name | ast.Attribute) for t in targets):
            return statement, targets
    names = [
        program.fresh_name(w, statement) for w in ("outputs", "state", "backward_state")[:count]
    ]
    if isinstance(whole, ast.Subscript) and is_literal(whole.slice, 0):
        names[1:] = ["_"] * (count - 1)
        program.rewrite(whole, names[0])
    else:
        program.rewrite(call, f"({', '.join(names)})")
    own = program.statement(f"{', '.join(names)} = $call", call=call)
    program.insert_before(statement, [own])
    program.hand_comments(statement, own)
    return own, own.targets[0].elts


def _loop(program: Program, call: ast.Call, rates: Arguments) -> None:
    given, name, note = required(program, call), program.name(call.func), program.note(call)
    known = (
        "cell cell_fw cell_bw inputs sequence_length initial_state dtype time_major scope "
        "swap_memory"
    )
    refuse_others(program, call, given, known)
    statement, (outputs, *states) = _targets(program, call)
    is_static, is_double = "static" in name, "bidirectional" in name
    is_time_major = is_literal(given.get("time_major"), True)
    inputs = "tf.stack($inputs, axis=1)" if is_static else "$inputs"
    inputs = f"tf.transpose({inputs}, [1, 0, 2])" if is_time_major else inputs
    layer = register(program, _layer(program, call, given, is_static), note.made, "rnn")
    if rates:
        copies = {word: program.copy(value) for word, value in rates.items()}
        template, parts = call_of(program.helper("with_keep_prob", call), layer, named=copies)
        layer = program.expression(template, **parts)
    holes: dict[str, Hole] = {**given, "layer": layer, "outputs": outputs}
    arguments = [inputs, *["initial_state=$initial_state"] * ("initial_state" in given)]
    if "sequence_length" in given:
        steps = "len($inputs)" if is_static else f"tf.shape($inputs)[{int(not is_time_major)}]"
        arguments.append(f"mask=tf.sequence_mask($sequence_length, {steps})")
    read = {
        last_word(n)
        for n in nodes_in(scope_of(program, call))
        if isinstance(getattr(n, "ctx", None), ast.Load)
    }
    are_used = [isinstance(s, ast.Attribute) or last_word(s) in read for s in states]
    out, names = program.text(outputs), list(map(program.text, states))
    if is_double:
        lines = [
            "$outputs, " + ("(" + ", ".join(names) + ")" if is_static else names[0]) + " = $call"
        ]
        lines += [f"{out} = tf.concat({out}, axis=2)"] * is_static
    elif isinstance(note.layout[1], int):
        lines = [f"$outputs, {names[0]} = $call"]
    else:
        lines, tidy = [f"$outputs, *{names[0]} = $call"], _as_it_was(names[0], note.layout[1])
        lines += [f"{names[0]} = {tidy}"] * (are_used[0] and tidy != names[0])
    if is_static and last_word(outputs) != "_":
        lines.append(f"{out} = tf.unstack({out}, axis=1)")
    if is_time_major and last_word(outputs) != "_":
        turned = (
            "[tf.transpose(each, [1, 0, 2]) for each in {}]"
            if is_double
            else "tf.transpose({}, [1, 0, 2])"
        )
        lines.append(f"{out} = {turned.format(out)}")
    holes["call"] = program.expression(f"$layer({', '.join(arguments)})", **holes)
    new = program.statements("\n".join(lines), **holes)
    program.flowing |= {each.value: True for each in new if isinstance(each, ast.Assign)}
    program.replace(statement, new)


def _layer(program: Program, call: ast.Call, given: Arguments, is_static: bool) -> ast.expr:
    named: dict[str, Hole | None] = {"unroll": "True" if is_static else None}
    if "cell" in given:
        named = {"return_sequences": "True", "return_state": "True", **named}
        named["zero_output_for_mask"] = "True" if "sequence_length" in given else None
        template, holes = call_of("keras.layers.RNN", given["cell"], named=named)
    else:
        cells = given["cell_fw"], given["cell_bw"]
        template, holes = call_of(program.helper("BidirectionalRNN", call), *cells, named=named)
    return program.expression(template, **holes)
