"""A function that makes variables and computes with them becomes a class that does each apart."""

import ast
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from migrator.native.arguments import (
    Arguments,
    add_parameter,
    call_of,
    defaults_of,
    given_to,
    note_new_signature,
    set_parameters,
)
from migrator.native.flow.homes import as_seen_by
from migrator.native.flow.marking import Flow, flows, has_maker, is_transparent, leaves_of
from migrator.native.flow.references import keys, rename, uses_of
from migrator.native.models.classes import may_hide_layers
from migrator.native.models.fission import needed_for, prune, split_compounds
from migrator.native.models.hoisting import Hoister, keep_in_self, make_late, tell_versions_apart
from migrator.native.program import Form, Maker, Program
from migrator.native.tree.names import (
    class_of,
    fresh,
    last_word,
    parameters_of,
    statements_in,
    words_in,
)
from migrator.recording.survey import CELL, LAYER

# A parameter of such a name stays one of the call, though it could be the constructor's.
_OF_EACH_CALL = re.compile("train|test|phase|mode|drop|keep")


@dataclass
class _Split:
    making: ast.FunctionDef
    made_with: list[str]
    called_with: list[str]
    maker: Maker


def convert_functions(
    program: Program,
    hoister: Hoister,
    connect: Callable[[ast.FunctionDef], list[ast.FunctionDef]],
    *,
    with_keras_bases: bool,
) -> None:
    """Those that are called by others first. `connect` takes a method, and returns all it took."""
    waiting = [
        function
        for function in program.nodes(ast.FunctionDef)
        if function in program.connected or _makes_variables(program, function)
    ]
    waiting.sort(key=lambda function: min(program.time(c) or 0 for c in program.callers(function)))
    while waiting:
        ready = (f for f in waiting if not _calls_any(program, f, waiting))
        function = next(ready, None)
        if function is None:
            program.decline(
                waiting[0], "it makes variables and calls itself; write it as a module by hand"
            )
        if function in program.connected:
            taken = connect(function)
            waiting = [each for each in waiting if each not in taken]
            continue
        waiting.remove(function)
        if not any(flows(program, each) for each in function.body):
            _note_plain_maker(program, function)
        elif has_maker(program, function) and _is_one_per_instance(program, function):
            _split_method(program, hoister, function)
        elif has_maker(program, function):
            _make_class(program, hoister, function, with_keras_bases)


def _makes_variables(program: Program, function: ast.FunctionDef) -> bool:
    return (
        function not in program.homes
        and function.name != "__init__"
        and any(
            program.note(call).made or program.holds_only(call, CELL, LAYER)
            for call in program.callers(function)
        )
    )


def _calls_any(program: Program, function: ast.FunctionDef, others: list[ast.FunctionDef]) -> bool:
    group = program.alternatives_to(function) if function in program.connected else [function]
    calls = (call for each in group for call in program.nodes(ast.Call, each))
    return any(callee in others for call in calls for callee in program.callees(call))


def _inner(program: Program, function: ast.AST) -> list[Maker]:
    return [program.makers[node] for node in ast.walk(function) if node in program.makers]


def _note_plain_maker(program: Program, function: ast.FunctionDef) -> None:
    inner = _inner(program, function)
    for call in program.callers(function):
        form = Form.VARIABLE if program.is_a(call, "variable") else Form.CONTAINER
        made = program.note(call).made
        if program.is_a(call, CELL, LAYER):
            form, made = Form.MODULE, [each for maker in inner for each in maker.made]
        elif not program.elements(call):
            form = Form.NONE
        is_keras, program.flowing[call] = any(each.is_keras for each in inner), False
        program.makers[call] = Maker(
            made, form, function.name.rpartition("_")[2], is_keras, is_keras
        )


def _is_one_per_instance(program: Program, method: ast.FunctionDef) -> bool:
    sets = {
        (e.instance, tuple(e.variables))
        for maker in _inner(program, method)[:1]
        for e in maker.made
    }
    first = {
        (m.instance, m.invocation): tuple(m.variables)
        for maker in _inner(program, method)[:1]
        for m in maker.made[::-1]
    }
    return bool(class_of(program, method) and sets) and len(
        {(i, v) for (i, _), v in first.items()}
    ) == len({i for i, _ in sets})


def _split(
    program: Program,
    hoister: Hoister,
    function: ast.FunctionDef,
    owner: ast.ClassDef,
    is_method: bool,
) -> _Split:
    """`function` is left with what computes."""
    calls, names = program.callers(function), parameters_of(function)[1:]
    if function.args.vararg or function.args.kwarg or function.decorator_list:
        program.decline(
            function,
            f"{function.name} makes variables, and has *, ** or a decorator; write it as a "
            "module by hand",
        )
    flowing = {
        n
        for call, given in program.given.items()
        if call in calls
        for n, v in given.items()
        if flows(program, v)
    }
    hoister.hoist(function)
    flow = split_compounds(program, function, is_home=False)
    make_late(program, function, flow, owner)
    flow = Flow(program, function)
    tell_versions_apart(program, function, flow, is_home=False)
    flow = Flow(program, function)
    leaves = list(leaves_of(program, function, is_home=False))[bool(ast.get_docstring(function)) :]
    static = [each for each in leaves if not flow.moves(each) and not isinstance(each, ast.Return)]
    chosen = [each for each in static if has_maker(program, each) or each in program.stays]
    staying = needed_for(program, chosen, static, set())
    made_with = keys(program, (read for each in staying for read in uses_of(program, each).reads))
    if not is_method and not _has_reuse(program):
        made_with |= {name for name in names if not _OF_EACH_CALL.search(name)}
    program.passed[function] = [name for name in names if name not in made_with or name in flowing]
    moving = [each for each in leaves if each not in staying]
    moving += keep_in_self(program, function, moving, owner)
    inner, making = _inner(program, function), program.copy(function)
    pairs = dict(zip(statements_in(function), statements_in(making), strict=True))
    stays = [s for s in leaves_of(program, function, is_home=False) if s not in moving]
    for statement in stays:
        program.hand_comments(statement, pairs[statement])
        program.comments_of(pairs[statement]).tail = program.comments_of(statement).tail
    prune(program, making, {pairs[each] for each in stays}.__contains__)
    prune(program, function, moving.__contains__)
    for block in [each for each in statements_in(making) if is_transparent(program, each)]:
        if "tf.device(" not in program.text(block.items[0].context_expr):  # type: ignore[attr-defined]
            program.unwrap(block)  # type: ignore[arg-type]
    made, used = (
        {n.id for n in ast.walk(each) if isinstance(n, ast.Name)} for each in (making, function)
    )
    maker = Maker(
        [], Form.MODULE, "", any(e.is_keras for e in inner), any(e.is_lazy for e in inner)
    )
    called_with = [name for name in program.passed[function] if name in used]
    return _Split(
        making, [n for n in names if n in made and n not in called_with], called_with, maker
    )


def _has_reuse(program: Program) -> bool:
    """Whether any two calls have the same variables, and so may differ in their other arguments."""
    calls = (each for each in program.given if program.note(each).made)
    sets = Counter(
        (id(program.callees(c)[0]) if program.callees(c) else 0, *m.variables)
        for c in calls
        for m in program.note(c).made
    )
    return any(count > 1 for count in sets.values())


def _arguments(
    program: Program,
    function: str,
    given: Arguments,
    names: list[str],
    defaults: Arguments,
    only_tensors: bool = False,
) -> tuple[str, dict]:  # type: ignore[type-arg]
    """By position as far as may be."""
    named, first = {name: given[name] for name in names if name in given}, []
    for name in sorted(names, key=defaults.__contains__):
        if name not in named or name in defaults:
            break
        if only_tensors and (name in ("training", "mask") or not flows(program, named[name])):
            break
        first.append(named.pop(name))
    return call_of(function, *first, named=named)


def _note_arguments(program: Program, function: ast.FunctionDef) -> list[ast.Call]:
    calls = sorted(program.callers(function), key=lambda call: program.time(call) or 0)
    for call in program.nodes(ast.Call):
        if program.note(call).made and program.callees(call) and call not in calls:
            program.given.setdefault(call, {})
    program.given |= {call: given_to(program, function, call) for call in calls}
    note_new_signature(program, function)
    return calls


def _split_method(program: Program, hoister: Hoister, method: ast.FunctionDef) -> None:
    owner, calls, defaults = (
        class_of(program, method),
        _note_arguments(program, method),
        defaults_of(method),
    )
    assert owner is not None
    split = _split(program, hoister, method, owner, is_method=True)
    making, word = split.making, method.name.strip("_").removeprefix("build_")
    making.name = program.fresh_attribute(
        "build" if word == "call" else f"build_{word}", owner
    ).removeprefix("self.")
    set_parameters(program, making, ["self", *split.made_with], defaults)
    set_parameters(program, method, ["self", *split.called_with], defaults)
    if (
        has_any := has_maker(program, making)
        or any(each in program.stays for each in making.body)
        or bool(making.body)
    ):
        program.insert_before(method, [making])
    built: set[tuple[int, ...]] = set()
    for call in calls:
        given, made = program.given[call], program.note(call).made
        instance = call.func if method.name == "__call__" else call.func.value  # type: ignore[attr-defined]
        if has_any and not built.issuperset(tuple(each.variables) for each in made):
            template, holes = _arguments(
                program, f"$instance.{making.name}", given, split.made_with, defaults
            )
            first = program.statement(template, instance=program.copy(instance), **holes)
            program.makers[first.value] = replace(split.maker, made=made, form=Form.NONE)
            program.insert_before(program.statement_of(call), [first])
        built.update(tuple(each.variables) for each in made)
        template, holes = _arguments(program, "$method", given, split.called_with, defaults)
        program.rewrite(call, template, method=call.func, **holes)


def _make_class(
    program: Program, hoister: Hoister, function: ast.FunctionDef, with_keras_bases: bool
) -> None:
    outer = class_of(program, function)
    if outer:
        _pass_attributes(program, function)
    calls, defaults, old_name = (
        _note_arguments(program, function),
        defaults_of(function),
        function.name,
    )
    taken = set().union(*(words_in(file.tree) for file in program.files.values()))
    camel = "".join(word[:1].upper() + word[1:] for word in old_name.split("_"))
    name = fresh(camel, taken - {old_name} if camel == old_name else taken)
    owner = program.statement(f"class {name}: pass")
    if outer:
        program.remove(function, with_its_comment=False)
        program.insert_before(outer, [owner])
    else:
        program.replace(function, [owner])
        function.args.args.insert(0, ast.arg("self"))
    owner.body = [function]
    program.adopt(owner)
    split = _split(program, hoister, function, owner, is_method=False)
    inner = _inner(program, split.making) + _inner(program, function)
    is_layer = (
        with_keras_bases
        and all(e.is_keras and not e.is_mixed for e in inner)
        and not has_maker(program, function)
        and not may_hide_layers(program, split.making)
    )
    base = (
        "keras.Model"
        if is_layer
        else program.helper("KerasModule", owner)
        if split.maker.is_keras
        else "tf.Module"
    )
    _finish_class(program, owner, split, defaults, base)
    function.name = "call" if is_layer else "__call__"
    for call in calls:
        given = program.given[call]
        is_bare = outer or isinstance(call.func, ast.Name)
        prefix = "" if is_bare else program.text(call.func.value) + "."  # type: ignore[attr-defined]
        template, holes = _arguments(program, prefix + name, given, split.made_with, defaults)
        made = program.expression(template, **holes)
        label = getattr(given.get("name") or given.get("scope"), "value", None)
        word = (
            label
            if isinstance(label, str)
            else re.sub(r"(?<=[a-z])(?=[A-Z])|^(add|build|create|make)_", "_", old_name).lower()
        )
        program.makers[made] = replace(
            split.maker, made=program.note(call).made, word=word, is_mixed=not is_layer
        )
        program.flowing[made] = False
        template, holes = _arguments(program, "$made", given, split.called_with, defaults, is_layer)
        program.rewrite(call, template, made=made, **holes)
    program.changed_definitions.discard(old_name)
    for alias in program.nodes(ast.alias):
        if last_word(alias) == "" and alias.name == old_name and not alias.asname:
            alias.name = name


def _pass_attributes(program: Program, method: ast.FunctionDef) -> None:
    """It is to be a class of its own, in which `self` means another object."""
    given: dict[str, str] = {}
    for own in [node for node in ast.walk(method) if getattr(node, "id", "") == "self"]:
        whole = program.parent(own)
        if not (isinstance(whole, ast.Attribute) and isinstance(whole.ctx, ast.Load)):
            program.decline(
                own,
                f"{method.name} makes new variables at each call, and changes self; make it a "
                "function that returns its results",
            )
        if whole.attr not in given:
            given[whole.attr] = fresh(whole.attr, words_in(method))
            values = {call: as_seen_by(program, call, whole) for call in program.callers(method)}
            add_parameter(program, method, given[whole.attr], values)
        rename(program, [whole], given[whole.attr])


def _finish_class(
    program: Program, owner: ast.ClassDef, split: _Split, defaults: Arguments, base: str
) -> None:
    making, function = split.making, owner.body[0]
    assert isinstance(function, ast.FunctionDef)
    docstring = making.body[: bool(ast.get_docstring(making))]
    making.name, making.body = (
        "__init__",
        [*program.statements("super().__init__()"), *making.body[len(docstring) :]],
    )
    set_parameters(program, making, ["self", *split.made_with], defaults)
    set_parameters(program, function, ["self", *split.called_with], defaults)
    program.comments_of(function).lead = [""]
    program.comments_of(making).lead = [""] * len(docstring)
    owner.bases, owner.body = [program.expression(base)], [*docstring, making, function]
    program.adopt(owner)
