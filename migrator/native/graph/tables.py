"""A dictionary or a list of placeholders is one parameter, and is fed by its own keys."""

import ast
import json

from migrator.native.arguments import required
from migrator.native.flow.marking import is_an_input, mark_as_plain
from migrator.native.flow.references import key_of
from migrator.native.graph.specs import as_fed
from migrator.native.program import Program, Table
from migrator.native.sessions import is_run
from migrator.native.tree.names import last_word
from migrator.recording.survey import PLACEHOLDER, Note


def name_the_entries(program: Program) -> None:
    for statement in program.nodes(ast.Assign):
        if key_of(program, statement.targets[0]) and (table := _read(program, statement)):
            program.tables[statement] = table
    if not program.tables:
        return
    for node in program.nodes(ast.DictComp):
        _feed_list(program, node)
    for loop in program.nodes(ast.For):
        _feed_list_in_a_loop(program, loop)
    for feeds in program.nodes(ast.Dict):
        for key, value in zip(feeds.keys, feeds.values, strict=True):
            _feed_one(program, key, value)
    for statement in program.nodes(ast.Assign):
        _feed_one(program, getattr(statement.targets[0], "slice", None), statement.value)


def _read(program: Program, statement: ast.Assign) -> Table | None:
    whole = statement.value
    if _is_a_list(program, whole):
        return Table({last_word(statement.targets[0]): program.note(whole).elements}, {}, True)
    if not isinstance(whole, ast.Dict) or not program.elements(whole):
        return None
    table = Table({}, {}, False)
    for key, value in zip(whole.keys, whole.values, strict=True):
        name = getattr(key, "value", None) if isinstance(key, ast.Constant) else None
        if not isinstance(name, str):
            return None
        table.entries[name] = program.note(value).elements
        if isinstance(value, ast.Call) and is_an_input(program, value):
            default = required(program, value).get("input")
            if isinstance(default, ast.Constant):
                table.defaults[name] = program.text(default)
            elif default:
                return None
        elif not _is_a_list(program, value):
            return None
    return table


def _is_a_list(program: Program, node: ast.expr) -> bool:
    items = [node.elt] if isinstance(node, ast.ListComp) else getattr(node, "elts", ())
    are_inputs = bool(items) and all(is_an_input(program, each) for each in items)
    return are_inputs and program.holds_only(node, PLACEHOLDER)


def _entry(program: Program, node: ast.expr | None) -> str:
    """The name under which it is fed, if it is a whole entry."""
    own = program.note(node).elements
    entries = (each for table in program.tables.values() for each in table.entries.items())
    names = {number: name for name, numbers in entries for number in numbers}
    found = {names.get(number, "") for number in own}
    return found.pop() if len(found) == 1 else ""


def _fed(program: Program, value: ast.expr, key: ast.expr) -> ast.expr:
    own = program.note(key).elements
    runs = (ran for c in program.nodes(ast.Call) if is_run(c) for ran in program.note(c).runs)
    return as_fed(program, value, own, any(set(own) & set(ran.listed) for ran in runs))


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _name(program: Program, name: str) -> ast.expr:
    key = program.expression("$text", text=_quoted(name))
    program.entry_keys.add(key)
    return key


def _feed_one(program: Program, key: ast.expr | None, value: ast.expr) -> None:
    if key is None or not (name := _entry(program, key)):
        return
    if not isinstance(program.note(key).layout, int) or _is_an_item_of_a_list(program, key):
        program.decline(
            key, "it feeds a list of placeholders in parts; feed all in one loop over its range"
        )
    copy = program.copy(value)
    program.rewrite(value, "$value", value=_fed(program, copy, key))
    program.note_as(program.rewrite(key, "$name", name=_name(program, name)), Note(-1))


def _is_an_item_of_a_list(program: Program, key: ast.expr) -> bool:
    own = set(program.note(key).elements)
    values = (v for s in program.tables for v in getattr(s.value, "values", [s.value]))
    return any(_is_a_list(program, v) and own & set(program.note(v).elements) for v in values)


def _listed(
    program: Program, key: ast.expr, value: ast.expr, target: ast.expr, items: ast.expr
) -> tuple[ast.expr, ast.expr] | None:
    """The name of a list and its values, where a loop goes through its placeholders in order."""
    name, texts = _entry(program, key), [program.text(each) for each in (key, target)]
    match key, target, items:
        case ast.Subscript(_, index), ast.Name(), ast.Call(ast.Name("range"), [_]):
            is_whole = program.text(index) == texts[1]
        case ast.Name(), ast.Tuple([first, target]), ast.Call(ast.Name("zip"), [_, items]):
            is_whole = program.text(first) == texts[0]
        case _:
            is_whole = False
    if not (name and is_whole):
        return None
    holes = {"value": _fed(program, value, key), "target": target, "items": items}
    values = program.expression("[$value for $target in $items]", **holes)
    mark_as_plain(program, values)
    return _name(program, name), values


def _feed_list(program: Program, node: ast.DictComp) -> None:
    (loop, *others) = node.generators
    if not (others or loop.ifs):
        found = _listed(program, node.key, node.value, loop.target, loop.iter)
        if found:
            program.rewrite(node, "{$name: $values}", name=found[0], values=found[1])


def _feed_list_in_a_loop(program: Program, loop: ast.For) -> None:
    match loop.body, loop.orelse:
        case [ast.Assign([ast.Subscript(feeds, key)], value)], []:
            if found := _listed(program, key, value, loop.target, loop.iter):
                name, values = found
                program.replace(loop, program.statements("$a[$b] = $c", a=feeds, b=name, c=values))


def fed_keys(program: Program, table: Table, run: ast.Call) -> list[str]:
    """Those that each execution of a run gives a value, by a feed or by default."""
    return [
        name
        for name, own in table.entries.items()
        if name in table.defaults or _is_always_fed(program, own, run)
    ]


def _is_always_fed(program: Program, elements: list[int], run: ast.Call) -> bool:
    return all(set(elements) & set(ran.fed) for ran in program.note(run).runs)


def argument_for(program: Program, table: Table, run: ast.Call) -> ast.expr:
    """The feeds of the run are a display, or have a name."""
    feeds, keys = run.args[1], fed_keys(program, table, run)
    if isinstance(feeds, ast.Dict):
        pairs = zip(feeds.keys, feeds.values, strict=True)
        given = {
            ast.literal_eval(k): program.text(v) for k, v in pairs if k and k in program.entry_keys
        }
        values = table.defaults | given
    else:
        name, own = program.text(feeds), {n for each in table.entries.values() for n in each}
        values = {key: f"{name}[{_quoted(key)}]" for key in keys}
        runs = program.note(run).runs
        defaults = {
            key: default
            for key, default in table.defaults.items()
            if not _is_always_fed(program, table.entries[key], run)
        }
        if not table.is_a_list and all(own.issuperset(ran.fed) for ran in runs):
            return program.expression("$it", it=_display(defaults, name) if defaults else name)
        values |= {key: f"{name}.get({key!r}, {default})" for key, default in defaults.items()}
    values = {key: values[key] for key in keys}
    text = values[keys[0]] if table.is_a_list else _display(values)
    return program.expression("$text", text=text)


def _display(values: dict[str, str], rest: str = "") -> str:
    pairs = [f"{_quoted(key)}: {value}" for key, value in values.items()]
    return "{" + ", ".join(pairs + [f"**{rest}"] * bool(rest)) + "}"
