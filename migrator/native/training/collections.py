"""What a graph kept in its collections is named where it is used."""

import ast

from migrator.knowledge import store
from migrator.native.arguments import required
from migrator.native.flow.marking import flows
from migrator.native.models.owners import as_a_list, holding, owners_at
from migrator.native.models.variables import reached_calls, word_for
from migrator.native.names.losses import NAMES as LOSSES
from migrator.native.program import Form, Program
from migrator.native.tree.names import LOOPS, Scope, last_word, scope_of
from migrator.native.untangling import take_in
from migrator.recording.survey import VARIABLE

_OF_VARIABLES = ("trainable_variables", "global_variables", "all_variables", "get_collection")
_PENALTIES = ("losses.get_regularization_loss", "losses.get_regularization_losses")


def name_total_losses(program: Program) -> None:
    """`get_total_loss` is the sum of each loss that was made, and of the penalties."""
    for total in reached_calls(program, "losses.get_total_loss"):
        names = []
        for call in reached_calls(program, *LOSSES):
            statement = program.statement_of(call)
            if (
                scope_of(program, call) is not scope_of(program, total)
                or getattr(statement, "value", None) is not call
            ):
                program.decline(
                    total, "it sums losses that are made elsewhere; add those up by name"
                )
            if isinstance(statement, ast.Assign):
                names.append(program.text(statement.targets[0]))
            else:
                names.append(program.fresh_name(last_word(call.func), call))
                program.replace(statement, program.statements(f"{names[-1]} = $call", call=call))
        program.dotted[total.func] = store.COMPAT + _PENALTIES[1]
        program.rewrite(total, "tf.add_n([$names, *$penalties])", names=names, penalties=total)


def rewrite_lists_of_values(program: Program) -> None:
    """A collection becomes a list. Penalties that other functions add are kept as functions."""
    adding = reached_calls(program, "add_to_collection")
    for key in dict.fromkeys(program.text(required(program, call)["name"]) for call in adding):
        own = [c for c in adding if program.text(required(program, c)["name"]) == key]
        calls = reached_calls(program, "get_collection")
        reading = [
            c for c in calls if list(map(program.text, required(program, c).values())) == [key]
        ]
        scope = scope_of(program, (reading or own)[0])
        if any(
            scope_of(program, call) is not scope
            or program.file_of(call) is not program.file_of(own[0])
            for call in reading
        ):
            program.decline(
                own[0],
                f"the collection {key} is read in several places; return its values, and keep "
                "them in a list",
            )
        word = word_for(required(program, own[0])["name"], "collected")
        near = [call for call in own if scope_of(program, call) is scope]
        far = [call for call in own if call not in near]
        parts = [_gather(program, near, scope, word)] if near else []
        parts += [_gather_penalties(program, far, f"{word}_of_weights")] if far else []
        for call in reading:
            program.flowing[program.rewrite(call, " + ".join(parts))] = True


def _gather(program: Program, calls: list[ast.Call], scope: Scope, word: str) -> str:
    name = program.fresh_name(word, calls[0])
    top = next(each for each in scope.body if program.is_within(calls[0], each))
    program.insert_before(top, program.statements(f"{name} = []"))
    for call in calls:
        program.rewrite(call, f"{name}.append($value)", value=required(program, call)["value"])
    return name


def _gather_penalties(program: Program, calls: list[ast.Call], word: str) -> str:
    name = program.fresh_name(word, calls[0])
    top = next(e for e in program.file_of(calls[0]).tree.body if program.is_within(calls[0], e))
    program.insert_before(top, program.statements(f"{name} = []"))
    for call in calls:
        take_in(program, required(program, call)["value"])
        value = required(program, call)["value"]
        is_of_weights = not any(
            flows(program, n) for n in ast.walk(value) if isinstance(n, ast.Name)
        )
        if (
            not is_of_weights
            or program.enclosing(call, LOOPS)
            or program.file_of(call) is not program.file_of(top)
        ):
            program.decline(
                call,
                "another function reads this collection; return the value, and keep it in a list",
            )
        new = program.rewrite_as_plain(call, f"{name}.append(lambda: $value)", value=value)
        program.put_off.add(new.args[0])
    return f"[penalty() for penalty in {name}]"


def rewrite_lists_of_variables(program: Program) -> None:
    for node in program.nodes(ast.ListComp):
        names = (n for test in node.generators[0].ifs for n in ast.walk(test))
        if program.holds_only(node, VARIABLE) and any(
            getattr(n, "attr", "") == "name" for n in names
        ):
            source = node.generators[0].iter
            _list(program, node)  # Variables are no longer named for their scopes.
            _remove_if_unused(program, source, node)
    for call in reached_calls(program, *_OF_VARIABLES):
        around = program.enclosing(call, ast.Call)
        is_saved = around is not None and program.name(around.func) == "train.Saver"
        if program.holds_only(call, VARIABLE) and not is_saved:
            _list(program, call)
        elif "REGULARIZATION_LOSSES" in program.text(call):
            _penalties(program, call, "$losses")
    for call in reached_calls(program, *_PENALTIES):
        _penalties(
            program,
            call,
            "$losses" if program.name(call.func).endswith("es") else "sum($losses)",
        )


def _list(program: Program, node: ast.expr) -> None:
    slots = {slot.name for slot in program.survey.slots}
    wanted = {
        n for n in program.note(node).elements if program.survey.elements[n].name not in slots
    }
    owners = holding(program, node, wanted, exactly=True)
    if owners is None:
        program.decline(node, "no name in reach holds just these variables; list them by hand")
    program.flowing[program.rewrite(node, as_a_list(owners))] = any(each.is_lazy for each in owners)


def _remove_if_unused(program: Program, source: ast.expr, place: ast.AST) -> None:
    mentions = [n for n in program.nodes(ast.Name) if n.id == getattr(source, "id", "")]
    if len(mentions) == 1 and isinstance(program.parent(mentions[0]), ast.Assign):
        program.remove(program.statement_of(mentions[0]))


def _penalties(program: Program, call: ast.Call, template: str) -> None:
    layers = [
        each.text
        for each in owners_at(program, call)
        if each.form is Form.MODULE and each.text != "self"
    ]
    losses = f"[{', '.join(f'*{layer}.losses' for layer in layers)}]"
    program.flowing[program.rewrite(call, template, losses=losses)] = True
