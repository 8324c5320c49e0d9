"""Cuts a method in two: what is done once keeps its name, and what computes gets a new one."""

import ast
import re
from dataclasses import replace

from migrator.native.arguments import (
    bind,
    call_of,
    defaults_of,
    note_new_signature,
    positional_parameters,
    set_parameters,
)
from migrator.native.connecting.objects import family_of, holds_inputs
from migrator.native.flow.marking import Flow, has_maker, leaves_of, mark_as_plain
from migrator.native.flow.references import keys, uses_of
from migrator.native.models.fission import prune, split_compounds
from migrator.native.models.hoisting import Hoister, keep_in_self, tell_versions_apart
from migrator.native.program import Form, Maker, Program
from migrator.native.tree.names import (
    LOOPS,
    attributes_in,
    class_of,
    fresh,
    last_word,
    parameters_of,
    scope_of,
    statements_in,
    words_in,
)
from migrator.native.tree.origins import Comments
from migrator.recording.survey import Note


class Splitter:
    def __init__(self, program: Program, hoister: Hoister) -> None:
        self._program, self._hoister = program, hoister
        self.twins: dict[ast.FunctionDef, ast.FunctionDef] = {}  # What computes, by what is left.
        self.connections: dict[ast.Call, ast.expr] = {}  # Likewise for their calls.
        self.copies: list[ast.Assign] = []  # They keep specs where their twins keep tensors.
        self._names: dict[tuple[frozenset[ast.ClassDef], str], str] = {}

    def split(self, method: ast.FunctionDef) -> list[ast.FunctionDef]:
        """Returns it with its alternatives, which must be cut alike."""
        program, group = self._program, self._program.alternatives_to(method)
        calls = list(dict.fromkeys(call for each in group for call in program.callers(each)))
        flows = {each: self._prepare(each) for each in group}
        if not any(flow.moves(s) for each, flow in flows.items() for s in each.body):
            for call in calls:
                self._note_as_static(call, group[0])
        elif group[0].name != "__init__" and not any(self._has_static(*e) for e in flows.items()):
            program.flowing |= dict.fromkeys(calls, True)
        else:
            twins = [self._cut(each, flow) for each, flow in flows.items()]
            names = self._set_parameters(group, twins)
            for call in calls:
                self._split_call(call, group[0], twins[0], names)
        return group

    def _prepare(self, method: ast.FunctionDef) -> Flow:
        program = self._program
        self._hoister.hoist(method)
        flow = split_compounds(program, method, is_home=False)
        for statement in filter(flow.is_own, statements_in(method)):
            if has_maker(program, statement):
                program.decline(
                    statement,
                    "the shape or the arguments of what it makes come from a tensor; move it "
                    "into a function of its own",
                )
        tell_versions_apart(program, method, flow, is_home=False)
        return Flow(program, method)

    def _static_leaves(self, method: ast.FunctionDef, flow: Flow) -> list[ast.stmt]:
        leaves = leaves_of(self._program, method, is_home=False)
        return [each for each in leaves if not flow.moves(each)]

    def _has_static(self, method: ast.FunctionDef, flow: Flow) -> bool:
        program = self._program
        return any(
            has_maker(program, each)
            or any("." in key for key in keys(program, uses_of(program, each).writes))
            for each in self._static_leaves(method, flow)
        )

    def _note_as_static(self, call: ast.Call, method: ast.FunctionDef) -> None:
        program = self._program
        mark_as_plain(program, call)
        if method.name != "__init__" or not program.elements(call):
            form = Form.CONTAINER if program.elements(call) else Form.NONE
            program.makers[call] = Maker(program.note(call).made, form, method.name)
        elif call not in program.makers:
            program.makers[call] = Maker([], Form.MODULE, program.classes(call)[0].name.lower())

    def _cut(self, method: ast.FunctionDef, flow: Flow) -> ast.FunctionDef:
        program, owner = self._program, class_of(self._program, method)
        assert owner is not None
        if method.decorator_list:
            program.decline(method, f"{method.name} has a decorator, so it cannot be cut in two")
        static = self._static_leaves(method, flow)
        moving = [s for s in leaves_of(program, method, is_home=False) if s not in static]
        program.passed[method] = [n for n in parameters_of(method) if n not in _stored(method)]
        moving += keep_in_self(program, method, moving, owner)
        static = [s for s in leaves_of(program, method, is_home=False) if s not in moving]
        carrying = [
            each
            for each in moving
            if isinstance(each, ast.Assign) and holds_inputs(program, each.value)
        ]
        twin = program.copy(method)
        pairs = dict(zip(statements_in(method), statements_in(twin), strict=True))
        for statement in (each for leaf in moving for each in (leaf, *statements_in(leaf))):
            comments = program.comments[pairs[statement]] = program.comments_of(statement)
            program.comments[statement] = Comments([""] * ("" in comments.lead))
        prune(program, twin, {pairs[each] for each in moving}.__contains__)
        prune(program, method, {*static, *carrying}.__contains__)
        for statement in carrying:
            mark_as_plain(program, statement)
        self.copies += carrying
        twin.name, twin.returns = self._name(method, owner), None
        program.insert_after(method, [twin])
        program.comments_of(twin).lead = [""]
        program.connected.add(twin)
        self.twins[method] = twin
        note_new_signature(program, method)
        program.changed_definitions.discard(owner.name)
        return twin

    def _name(self, method: ast.FunctionDef, owner: ast.ClassDef) -> str:
        family = frozenset(family_of(self._program, owner))
        if (family, method.name) not in self._names:
            word = "connect" if method.name == "__init__" else f"connect_{method.name.strip('_')}"
            prefix = "_" * (method.name.startswith("_") and not method.name.endswith("__"))
            attributes = {name for each in family for name in attributes_in(each)}
            taken = {name.removeprefix(prefix) for name in attributes}
            is_free = prefix + word not in attributes
            self._names[family, method.name] = prefix + (word if is_free else fresh(word, taken))
        return self._names[family, method.name]

    def _set_parameters(
        self, group: list[ast.FunctionDef], twins: list[ast.FunctionDef]
    ) -> list[str]:
        program, used = self._program, {n for t in twins for s in t.body for n in words_in(s)}
        names = [name for name in parameters_of(group[0])[1:] if name in used]
        for method, twin in zip(group, twins, strict=True):
            starred = {each.arg for each in (method.args.vararg, method.args.kwarg) if each}
            if starred & used or [n for n in parameters_of(method)[1:] if n in used] != names:
                program.decline(
                    method,
                    f"{method.name} takes its tensors with * or **, or under other names than "
                    "the methods that are called in its place; name them alike",
                )
            twin.args.vararg = twin.args.kwarg = None
            set_parameters(program, twin, ["self", *names], defaults_of(twin))
        return names

    def _split_call(
        self, call: ast.Call, method: ast.FunctionDef, twin: ast.FunctionDef, names: list[str]
    ) -> None:
        program, statement = self._program, self._program.statement_of(call)
        template, holes = self._arguments(call, method, twin, names)
        note = replace(program.note(call), made=[], elements=[], layout=None)
        is_a_construction = method.name == "__init__" and bool(program.elements(call))
        gives_flow = any(isinstance(each, ast.Return) for each in statements_in(twin))
        if is_a_construction:
            statement, receiver = self._held(call)
        else:
            is_bare = method.name == "__call__" and last_word(call.func) != "__call__"
            receiver = program.copy(call.func if is_bare else call.func.value)  # type: ignore[attr-defined]
        flowing = program.expression(template, receiver=receiver, **holes)
        if gives_flow:
            note = replace(program.note(call), made=[])
            program.rewrite(call, "$flowing", flowing=flowing)
            program.insert_before(statement, program.statements("$call", call=call))
            program.note_as(call, Note(note.time, made=program.note(call).made))
        else:
            program.insert_after(statement, program.statements("$flowing", flowing=flowing))
        program.note_as(flowing, note)
        program.flowing[flowing] = True
        self._note_as_static(call, method)
        self.connections[call] = flowing

    def _arguments(
        self, call: ast.Call, method: ast.FunctionDef, twin: ast.FunctionDef, names: list[str]
    ) -> tuple[str, dict]:  # type: ignore[type-arg]
        program = self._program
        positional = positional_parameters(program, method, call)
        named = ast.Call(call.func, call.args, [word for word in call.keywords if word.arg])
        given = dict(zip(positional, call.args, strict=False))
        given |= {word.arg or "": word.value for word in named.keywords}
        is_open = len(named.keywords) < len(call.keywords) and not given.keys() >= set(names)
        if names and (is_open or bind(named, positional) is None):
            program.decline(call, f"{method.name} is called with * or **; spell its arguments out")
        own = {name: program.copy(given[name]) for name in ("self", *names) if name in given}
        first = []
        for name in (each for each in parameters_of(twin) if each in positional):
            if name not in own or name in defaults_of(twin):
                break
            first.append(own.pop(name))
        return call_of(f"$receiver.{twin.name}", *first, named=own)

    def _held(self, call: ast.Call) -> tuple[ast.stmt, ast.expr]:
        """The statement that keeps a new object, which may be a new one, and the object's name."""
        program, statement = self._program, self._program.statement_of(call)
        match statement:
            case ast.Assign([ast.Name() | ast.Attribute() as target], value) if value is call:
                name = program.text(target)
            case _:
                if program.enclosing(call, (ast.ListComp, ast.Lambda, ast.IfExp)):
                    program.decline(call, "this object is given tensors; assign it to a name")
                loop = program.enclosing(call, LOOPS)
                is_local = loop and scope_of(program, loop) is scope_of(program, call)
                word = _in_snake_case(program.classes(call)[0].name)
                name = (program.fresh_name if is_local else program.fresh_target)(word, statement)
                standing = program.rewrite_as_plain(call, name)
                program.note_as(standing, program.note(call).of_its_value())
                holder = program.statement(f"{name} = $call", call=call)
                program.insert_before(statement, [holder])
                program.hand_comments(statement, holder)
                statement = holder
        receiver = program.expression(name)
        program.note_as(receiver, program.note(call).of_its_value())
        return statement, receiver


def _in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _stored(method: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(method) if isinstance(node, ast.Name))
    return {each.id for each in names if not isinstance(each.ctx, ast.Load)}
