"""`Saver` becomes `tf.train.Checkpoint`."""

import ast
import re

from migrator.native.arguments import call_of, is_literal, refuse_others, required
from migrator.native.flow.references import key_of
from migrator.native.models.owners import Owner, holding, owners_at
from migrator.native.models.variables import reached_calls
from migrator.native.program import Form, Program
from migrator.native.tree.forest import Hole
from migrator.native.tree.names import fresh, scopes_around, statements_in
from migrator.recording.survey import OPTIMIZER, SAVER

_FINDS_THE_LATEST = re.compile("latest_checkpoint|get_checkpoint_state")


def rewrite_savers(program: Program, *, is_latest_looked_for: bool) -> None:
    kept: dict[int, ast.expr | str] = {}
    for call in reached_calls(program, "train.Saver"):
        given = required(program, call)
        refuse_others(program, call, given, "var_list max_to_keep")
        count: ast.expr | str = given.get("max_to_keep", "5")
        if any(w.arg == "max_to_keep" and is_literal(w.value, None, 0) for w in call.keywords):
            count = "None"
        kept |= dict.fromkeys(program.note(call).elements, count)
        template, holes = call_of(
            "tf.train.Checkpoint", named=_members(program, call, given.get("var_list"))
        )
        program.rewrite_as_plain(call, template, **holes)
    for call, saver in program.method_calls(SAVER, "save"):
        given = required(program, call, "sess save_path global_step")
        refuse_others(program, call, given, "sess save_path global_step write_meta_graph")
        holes = {"saver": saver, "path": given["save_path"]}
        template = "$saver.save($path)" if is_latest_looked_for else "$saver.write($path)"
        if "global_step" in given:
            count = kept[program.note(saver).elements[0]]
            is_near = isinstance(count, str | ast.Constant) or program.text(count).startswith(
                "FLAGS."
            )
            template = f"{program.helper('save_numbered', call)}($saver, $path, $step, keep=$keep)"
            keep = program.copy(count) if isinstance(count, ast.AST) else count
            holes |= {"step": given["global_step"], "keep": keep if is_near else "None"}
        program.rewrite_as_plain(call, template, **holes)
    for call, saver in program.method_calls(SAVER, "restore"):
        path = required(program, call, "sess save_path")["save_path"]
        template = f"{program.helper('restore', call)}($saver, $path)"
        program.restores.append(program.rewrite_as_plain(call, template, saver=saver, path=path))


def looks_for_the_latest(text: str) -> bool:
    return bool(_FINDS_THE_LATEST.search(text))


def _members(program: Program, call: ast.Call, listed: ast.expr | None) -> dict[str, Hole | None]:
    slots = {slot.name for slot in program.survey.slots}
    is_a_dictionary = program.note(listed).types == ["dict"] or isinstance(listed, ast.Dict)
    if is_a_dictionary and slots.isdisjoint(each.name for each in program.elements(listed)):
        return {"variables": listed}
    numbers = program.note(listed).elements
    is_all = listed is None or program.name(getattr(listed, "func", None)).endswith(
        ("global_variables", "all_variables")
    )
    wanted = {n for n in numbers if program.survey.elements[n].name not in slots}
    owners = (
        _outermost(owners_at(program, call))
        if is_all
        else holding(program, call, wanted, exactly=True)
    )
    if not owners or any("[" in each.text for each in owners):
        program.decline(
            call,
            "no name in reach holds just the variables that it saves; make the "
            "tf.train.Checkpoint by hand",
        )
    members: dict[str, Hole | None] = {}
    modules = [each for each in owners if each.form is Form.MODULE]
    for owner in owners:
        word = "model" if modules == [owner] else owner.text.removeprefix("self.")
        members[fresh(word, {*members, "root", "save", "write", "read", "restore"})] = owner.text
    for scope in scopes_around(program, call) if is_all else ():
        for each in statements_in(scope):
            is_earlier = (program.time(each) or 0) < (program.time(call) or 0)
            if isinstance(each, ast.Assign) and program.is_a(each.value, OPTIMIZER) and is_earlier:
                key = key_of(program, each.targets[0])
                members |= (
                    {}
                    if "." in key and "self" in members.values()
                    else {key.removeprefix("self."): key}
                )
    return members


def _outermost(owners: list[Owner]) -> list[Owner]:
    chosen: list[Owner] = []
    for owner in sorted(owners, key=lambda each: len(each.variables))[::-1]:
        chosen += [owner] * (not any(owner.variables <= each.variables for each in chosen))
    return sorted(chosen, key=lambda owner: min(owner.variables))
