"""Reads what is there only for the graph: session blocks, fresh graphs, placeholders and feeds."""

import ast

from msgspec import Struct, field

from migrator.analysis.arrays.open_shapes import may_be_open
from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.flow.values import Run
from migrator.analysis.tests.sessions import SESSION_PARAMETERS, SessionBlock
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.handles import check_handles, dropped_statements
from migrator.planning.eager.steps import Origin, Program
from migrator.source.calls import bind
from migrator.source.statements import starts_line


class Placeholder(Struct, eq=False):
    call: ast.Call
    name: ast.Name
    dtype: ast.expr
    shape: ast.expr | None
    is_open: bool  # Its shape may leave something unknown.


class DeviceChoice(Struct):
    """A session's choice of device. Without `use_gpu` it took the CPU."""

    use_gpu: ast.expr | None
    force_gpu: ast.expr | None


class Scaffolding(Struct):
    items: dict[ast.With, list[ast.withitem]] = field(default_factory=dict)
    sessions: list[SessionBlock] = field(default_factory=list)
    placeholders: dict[ast.AST, Placeholder] = field(default_factory=dict)  # By binding.
    feeds: dict[ast.Call, dict[Placeholder, ast.expr]] = field(default_factory=dict)
    feed_statements: set[ast.stmt] = field(default_factory=set)
    graph_statements: list[ast.stmt] = field(default_factory=list)  # They make or reset one.
    graphs: set[ast.AST] = field(default_factory=set)  # The bindings of their names.
    tries: list[ast.Try] = field(default_factory=list)  # They only close a session in the end.
    placements: dict[ast.withitem, DeviceChoice] = field(default_factory=dict)


def read_scaffolding(program: Program) -> Scaffolding:
    found = Scaffolding()
    for node in program.values.nodes:
        if isinstance(node, ast.Assign | ast.Expr):
            _read_graph_statement(program, node, found)
        elif isinstance(node, ast.With):
            _read_with(program, node, found)
        elif isinstance(node, ast.Call) and program.values.tensorflow_name(node) == "placeholder":
            placeholder = _read_placeholder(program, node)
            found.placeholders[placeholder.name] = placeholder
    for run in program.values.runs:
        if run.kind != "assertion":
            program.understood.add(run.call.func)
        if run.feed:
            found.feeds[run.call] = _read_feed(program, run, found)
    program.removed |= found.feed_statements
    _read_handles(program, found)
    _check_sessions(program, found)
    return found


def _read_handles(program: Program, found: Scaffolding) -> None:
    statements = dropped_statements(program)
    found.graph_statements += statements
    program.removed.update(statements)
    for node in program.values.nodes:
        match node:
            case ast.Try(body, [], [], last) if program.removed.issuperset(last):
                if not starts_line(program.module.source, body[0]):
                    raise Refusal(Cause.ONE_LINE_BLOCK, node)
                found.graph_statements = [s for s in found.graph_statements if s not in last]
                found.tries.append(node)
                program.unwrapped[node] = body
    items = [item for each in found.items.values() for item in each]
    check_handles(program, statements, items, found.graphs)


def _read_graph_statement(
    program: Program, statement: ast.Assign | ast.Expr, found: Scaffolding
) -> None:
    call = statement.value
    name = program.values.tensorflow_name(call) if isinstance(call, ast.Call) else ""
    target = program.target_of(call)
    if name == "Graph" and target:
        found.graphs.add(target)
    elif name != "reset_default_graph" or isinstance(statement, ast.Assign):
        return
    program.understood.update(program.module.walk(call))
    program.removed.add(statement)
    found.graph_statements.append(statement)


def _read_with(program: Program, statement: ast.With, found: Scaffolding) -> None:
    for item in statement.items:
        call = item.context_expr
        if block := program.values.sessions.blocks.get(item):
            found.sessions.append(block)
            program.understood.add(block.call.func)
            if placement := _placement(program, block):
                found.placements[item] = placement
                continue
        elif _enters_own_graph(program, call, found) or program.values.sessions.is_handle(call):
            program.understood.update(program.module.walk(call))
        else:
            continue
        found.items.setdefault(statement, []).append(item)
    if found.items.get(statement) == statement.items:
        if not starts_line(program.module.source, statement.body[0]):
            raise Refusal(Cause.ONE_LINE_BLOCK, statement)
        program.unwrapped[statement] = statement.body


def _placement(program: Program, block: SessionBlock) -> DeviceChoice | None:
    arguments = (block.method and bind(block.call, SESSION_PARAMETERS)) or {}
    use_gpu, force_gpu = arguments.get("use_gpu"), arguments.get("force_gpu")
    if force_gpu and getattr(force_gpu, "value", True) is not False:
        return DeviceChoice(use_gpu, force_gpu)
    # Beside a pin, `use_gpu=False` may only spell out the old default.
    is_spelled_out = getattr(use_gpu, "value", True) is False and any(
        map(is_pin, program.module.nodes(ast.Call))
    )
    if use_gpu and not is_spelled_out:
        is_open = isinstance(use_gpu, ast.Constant) and use_gpu.value
        return None if is_open else DeviceChoice(use_gpu, None)
    return DeviceChoice(None, None) if block.method and _has_twin_on_gpu(program) else None


def _has_twin_on_gpu(program: Program) -> bool:
    """Most sessions took the CPU only because it was the default. This tells the others."""
    values = program.values
    is_helper = values.test.case and all(t.node is not program.function for t in values.suite.tests)
    helpers = values.test.case.methods.values() if is_helper and values.test.case else []
    functions = [program.function, *(each for each in helpers if not each.name.startswith("test"))]
    nodes = (node for each in functions for node in program.module.walk(each))
    calls = (values.sessions.blocks[n].call for n in nodes if n in values.sessions.blocks)
    chosen = (
        word for call in calls for word in call.keywords if word.arg in ("use_gpu", "force_gpu")
    )
    return "cpu" in program.function.name.lower() or any(
        getattr(word.value, "value", True) is not False for word in chosen
    )


def _enters_own_graph(program: Program, call: ast.expr, found: Scaffolding) -> bool:
    """Whether `call` is `tf.Graph().as_default()`, or the same through a name."""
    method = call.func if isinstance(call, ast.Call) else None
    if not isinstance(method, ast.Attribute) or method.attr != "as_default":
        return False
    return _is_new_graph(program, method.value) or program.binding_of(method.value) in found.graphs


def _is_new_graph(program: Program, node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and program.values.tensorflow_name(node) == "Graph"


def _check_sessions(program: Program, found: Scaffolding) -> None:
    spent: set[ast.AST | None] = {run.session for run in program.values.runs}
    spent |= program.values.passed.arguments
    dropped = [item for items in found.items.values() for item in items]
    for block in found.sessions:
        arguments = bind(block.call, SESSION_PARAMETERS if block.method else ("target", "graph"))
        if arguments is None or set(arguments) - {"use_gpu", "graph", "force_gpu"}:
            raise Refusal(Cause.SESSION_OPTIONS, block.call)
        if graph := arguments.get("graph"):
            binding = program.binding_of(graph) or graph
            is_own = binding in found.graphs or program.module.parent(binding) in dropped
            if not (
                is_own or _is_new_graph(program, graph) or program.values.sessions.is_handle(graph)
            ):
                raise Refusal(Cause.EXPLICIT_GRAPH, block.call)
            program.understood.update(program.module.walk(graph))
    if passed := program.values.passed_session:
        uses = program.uses.get(passed.parameter, [])
        if (
            found.sessions
            or not spent.issuperset(uses)
            or (passed.becomes_a_case and not program.values.evaluator(program.function.body[0]))
        ):
            raise Refusal(Cause.SESSION, passed.parameter)
    names = [item.optional_vars for item in [*dropped, *found.placements] if item.optional_vars]
    for name in [*names, *found.graphs]:
        if not isinstance(name, ast.Name):
            raise Refusal(Cause.SESSION, name)
        is_session = program.module.parent(name) in program.values.sessions.blocks
        for use in program.uses.get(name, []):
            if use not in spent and use not in program.understood:
                raise Refusal(Cause.SESSION if is_session else Cause.EXPLICIT_GRAPH, use)


def _read_placeholder(program: Program, call: ast.Call) -> Placeholder:
    name, arguments = program.target_of(call), bind(call, ("dtype", "shape", "name"))
    if name is None or arguments is None or "dtype" not in arguments:
        raise Refusal(Cause.PLACEHOLDER, call)
    program.understood.add(call.func)
    program.origins[call] = Origin.FEED
    shape = arguments.get("shape")
    return Placeholder(call, name, arguments["dtype"], shape, _may_be_open(program, shape))


def _may_be_open(program: Program, shape: ast.expr | None) -> bool:
    values, module = program.values, program.module
    nodes = module.walk(module.value_of(shape)) if shape else []
    return may_be_open(values.project, module, shape) or any(
        values.is_graph(node) or (isinstance(node, ast.Call) and values.tensorflow_name(node))
        for node in nodes
    )


def _read_feed(program: Program, run: Run, found: Scaffolding) -> dict[Placeholder, ast.expr]:
    assert run.feed
    feed = program.module.value_of(run.feed)
    if not isinstance(feed, ast.Dict):
        raise Refusal(Cause.FEED, run.call)
    if feed is not run.feed:
        name = program.target_of(feed)
        feeds = {other.feed for other in program.values.runs}
        if name is None or not feeds.issuperset(program.uses[name]):
            raise Refusal(Cause.FEED, feed)
        found.feed_statements.add(program.statement_of(feed))
    fed = {}
    for key, value in zip(feed.keys, feed.values, strict=True):
        placeholder = found.placeholders.get(program.binding_of(key)) if key else None  # type: ignore[arg-type]
        if key is None or placeholder is None or placeholder in fed:
            raise Refusal(Cause.FEED, key or value)
        if any(
            isinstance(n, ast.Call) and program.values.run_of(n) for n in program.module.walk(value)
        ):
            raise Refusal(Cause.FEED, value)
        fed[placeholder] = value
        program.spent.add(key)
    return fed
