"""What the code around a connected object gives it, and takes from it."""

import ast

from migrator.native.arguments import bind, defaults_of, positional_parameters
from migrator.native.connecting.objects import holds_inputs
from migrator.native.connecting.splitting import Splitter
from migrator.native.connecting.updates import reads_from
from migrator.native.flow.marking import flows, mark_as_plain
from migrator.native.flow.references import rename
from migrator.native.graph.specs import inputs_of, spec_for
from migrator.native.program import Program
from migrator.native.tree.names import last_word, parameters_of, scope_of, words_in
from migrator.recording.survey import Note


def return_results(program: Program, splitter: Splitter, makings: list[ast.Assign]) -> None:
    """The tensors that were read from an object are what its `connect` returns."""
    connected = [each for each in makings if each.value in splitter.connections]
    taken = {
        making: [n for n in reads_from(program, making) if flows(program, n)]
        for making in connected
    }
    done: set[ast.FunctionDef] = set()
    for making in connected:
        assert isinstance(making.value, ast.Call)
        group = program.alternatives_to(program.callees(making.value)[0])
        alike = (m for m in connected if set(program.callees(m.value)) & set(group))  # type: ignore[arg-type]
        nodes = sorted((n for m in alike for n in taken[m]), key=lambda n: program.time(n) or 0)
        words = list(dict.fromkeys(node.attr for node in nodes))
        if not words:
            continue
        for twin in {splitter.twins[each] for each in group} - done:
            returned = program.statement(f"return {', '.join(f'self.{word}' for word in words)}")
            twin.body.append(returned)
            program.adopt(twin)
            done.add(twin)
        _name_results(program, splitter.connections[making.value], making, words, taken[making])


def _name_results(
    program: Program,
    call: ast.expr,
    making: ast.Assign,
    words: list[str],
    reads: list[ast.Attribute],
) -> None:
    names, layouts, elements = [], [], []
    for word in words:
        own = [each for each in reads if each.attr == word]
        is_taken = word in words_in(program.file_of(making).tree)
        wanted = f"{last_word(making.targets[0])}_{word}" if is_taken else word
        names.append(program.fresh_name(wanted, making) if own else "_")
        layouts.append(program.note(own[0]).layout if own else None)
        elements += [number for each in own for number in program.note(each).elements]
        rename(program, own, names[-1])
    note = program.note(call)
    layout = layouts if len(words) > 1 else layouts[0]
    program.note_as(call, Note(note.time, 1, False, layout, elements, summaries=note.summaries))
    statement = program.statement_of(call)
    program.replace(statement, program.statements(f"{', '.join(names)} = $call", call=call))


def give_specs(program: Program, splitter: Splitter, makings: list[ast.Assign]) -> None:
    """What is done once takes specs in the place of placeholders, as far as it needs them."""
    while _drop_unused_copies(program, splitter) or _drop_unused_parameters(program, splitter):
        pass
    outermost = {each.value for each in makings}
    for call in splitter.connections:
        for value in _tensors_given(program, call).values():
            named = inputs_of(program) if call in outermost else []
            specs = (spec_for(program, value, each) for each in named)
            spec = next(filter(None, specs), None)
            if not holds_inputs(program, value) or (call in outermost and not spec):
                program.decline(
                    value, "a constructor needs this tensor before any step; give it its shape"
                )
            if spec:
                mark_as_plain(program, program.rewrite(value, "$spec", spec=spec))


def _tensors_given(program: Program, call: ast.Call) -> dict[str, ast.expr]:
    named = ast.Call(call.func, call.args, [word for word in call.keywords if word.arg])
    given = bind(named, positional_parameters(program, program.callees(call)[0], call)) or {}
    return {
        name: value
        for name, value in given.items()
        if any(each.flows for each in program.elements(value)) or holds_inputs(program, value)
    }


def _drop_unused_copies(program: Program, splitter: Splitter) -> bool:
    computing = set(splitter.twins.values())
    reads = [
        node
        for node in program.nodes(ast.expr)
        if isinstance(getattr(node, "ctx", None), ast.Load) and program.flowing.get(node) is False
        if scope_of(program, node) not in computing
    ]
    read = {last_word(node) for node in reads if isinstance(node, ast.Attribute)}
    unused = [
        each
        for each in splitter.copies
        if last_word(target := each.targets[0])
        not in (read if isinstance(target, ast.Attribute) else _loaded(scope_of(program, each)))
    ]
    for statement in unused:
        splitter.copies.remove(statement)
        program.remove(statement, with_its_comment=False)
    return bool(unused)


def _loaded(scope: ast.AST) -> set[str]:
    names = (node for node in ast.walk(scope) if isinstance(node, ast.Name))
    return {each.id for each in names if isinstance(each.ctx, ast.Load)}


def _drop_unused_parameters(program: Program, splitter: Splitter) -> bool:
    """Those that only the other half of a method has a use for."""
    for method, twin in splitter.twins.items():
        group = program.alternatives_to(method)
        used = set().union(*map(_loaded, group))
        calls = list(dict.fromkeys(call for each in group for call in program.callers(each)))
        given = {name for call in calls for name in _tensors_given(program, call)}
        for name in parameters_of(method)[1:]:
            if name not in used and name in (*given, *parameters_of(twin)):
                _drop(program, group, calls, name)
                return True
    return False


def _drop(program: Program, group: list[ast.FunctionDef], calls: list[ast.Call], name: str) -> None:
    for call in calls:
        positional = positional_parameters(program, group[0], call)
        call.args = [v for n, v in enumerate(call.args) if positional[n : n + 1] != [name]]
        call.keywords = [word for word in call.keywords if word.arg != name]
    for method in group:
        own, defaults = method.args, defaults_of(method)
        own.args = [each for each in own.args if each.arg != name]
        own.defaults = [defaults[each.arg] for each in own.args if each.arg in defaults]
