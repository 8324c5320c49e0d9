"""Marks each run of a session, and removes what only a session or a graph needed."""

import ast
import re
from collections.abc import Iterator

from migrator.native.arguments import bind, drop_parameter, given_to, is_literal, required
from migrator.native.program import Program
from migrator.native.tree.names import blocks_of, own_parts
from migrator.recording.survey import CONFIG, GRAPH, SCOPE, SESSION, THREADS, VARIABLE, VOID

RUN = "_run_"  # Stands for a run, with its fetches and its feeds, until its function is written.
_NEEDLESS = (SESSION, GRAPH, CONFIG, VOID, THREADS, SCOPE)
_SWITCHES = re.compile(
    r"reset_default_graph|disable_(v2|eager)|_tf1_(disable_v2|graph_mode)|train\.start_queue"
)
_IDLE_METHODS = ("close", "finalize", "reuse_variables", "request_stop", "join")
# TensorFlow 2 does these by itself.
_USUAL = ("allow_soft_placement", "log_device_placement", "gpu_options")
_GROWTH = """\
for gpu in tf.config.list_physical_devices("GPU"):
    tf.config.experimental.set_memory_growth(gpu, $value)"""


def is_run(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == RUN


def runs_in(node: ast.AST) -> list[ast.Call]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call) and is_run(each)]


def mark_runs(program: Program) -> None:
    for call in program.nodes(ast.Call):
        function = call.func
        if not (program.note(call).runs and isinstance(function, ast.Attribute)):
            continue
        owner = function.value
        if program.name(function) == "train.global_step":
            step = required(program, call)["global_step_tensor"]
            program.rewrite_as_plain(call, "int($step)", step=step)
        elif function.attr == "load" and program.is_a(owner, VARIABLE):
            program.rewrite_as_plain(
                call, "$variable.assign($value)", variable=owner, value=call.args[0]
            )
        elif function.attr in ("run", "eval", "evaluate"):
            is_given = program.is_a(owner, SESSION) or function.attr == "evaluate"
            names = ["fetches", "feed_dict"] if is_given else ["feed_dict", "session"]
            given = bind(call, names)
            if given is None or given.keys() - set(names):
                program.decline(call, "a run with options has no native form")
            fetches, feeds = given.get("fetches", owner), given.get("feed_dict", "{}")
            program.rewrite(call, f"{RUN}($fetches, $feeds)", fetches=fetches, feeds=feeds)


def remove_sessions(program: Program) -> None:
    _configure(program)
    _remove_guards(program)
    for function in program.nodes(ast.FunctionDef):
        function.decorator_list = [
            each
            for each in function.decorator_list
            if not _SWITCHES.match(program.name(getattr(each, "func", each)))
        ]
        calls = program.callers(function)
        needless = [
            a
            for c in calls
            for a in (*c.args, *(w.value for w in c.keywords))
            if program.holds_only(a, *_NEEDLESS)
        ]
        for name in {
            n
            for c in calls * bool(needless)
            for n, a in given_to(program, function, c).items()
            if a in needless
        }:
            drop_parameter(program, function, name)
    for owner in program.nodes(ast.ClassDef):
        owner.decorator_list = [
            e
            for e in owner.decorator_list
            if not _SWITCHES.match(program.name(getattr(e, "func", e)))
        ]
    for block in program.nodes(ast.With):
        _without_sessions(program, block)
    for statement in program.nodes(ast.stmt):
        if _only_makes_an_initializer(program, statement) or (
            program.is_reached(statement) and _is_needless(program, statement)
        ):
            program.remove(statement)
    for call, _ in program.method_calls(THREADS, "should_stop"):
        program.rewrite(call, "False")
    remove_empty_blocks(program)


def _remove_guards(program: Program) -> None:
    """What is only done when no session was given."""
    for guard in program.nodes(ast.If):
        match guard:
            case ast.If(
                ast.UnaryOp(ast.Not(), session)
                | ast.Compare(session, [ast.Is()], [ast.Constant(None)]),
                [ast.Raise()],
                [],
            ) if program.is_a(session, SESSION):
                program.remove(guard)


def _without_sessions(program: Program, block: ast.With) -> None:
    def is_needless(manager: ast.expr) -> bool:
        function = getattr(manager, "func", None)
        name = getattr(function, "attr", "")
        if program.dotted.get(function or manager, "").endswith(".control_dependencies"):
            return all(_is_void(program, each) for each in manager.args)  # type: ignore[attr-defined]
        is_default = name == "as_default" and program.is_a(function.value, SESSION, GRAPH)  # type: ignore[union-attr]
        return (
            is_default
            or name in ("test_session", "cached_session", "session")
            or program.is_a(manager, SESSION)
        )

    if program.is_reached(block):
        block.items = [item for item in block.items if not is_needless(item.context_expr)]
        if not block.items:
            program.unwrap(block)


def _is_void(program: Program, node: ast.expr) -> bool:
    """Also the updates of batch normalization, which a Keras layer makes as it is called."""
    asks = (program.name(each) == "GraphKeys.UPDATE_OPS" for each in ast.walk(node))
    is_asked_for = program.name(getattr(node, "func", None)) == "get_collection" and any(asks)
    return (
        is_asked_for
        or program.holds_only(node, VOID)
        or (program.note(node).types == ["list"] and not program.elements(node))
    )


def _only_makes_an_initializer(program: Program, statement: ast.stmt) -> bool:
    """It has no effect, so it needs no run."""
    function = getattr(statement.value, "func", None) if isinstance(statement, ast.Assign) else None
    return program.name(function) in ("initialize_all_variables", "global_variables_initializer")


def _is_needless(program: Program, statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        value, target = statement.value, statement.targets[0]
        sets_an_option = any(program.is_a(each, CONFIG) for each in ast.walk(target))
        is_switch = _SWITCHES.match(program.name(getattr(value, "func", None)))
        is_updates = isinstance(value, ast.Call) and program.name(value.func) == "get_collection"
        is_held = program.holds_only(value, *_NEEDLESS) and not runs_in(value)
        return bool(
            sets_an_option or is_switch or is_held or (is_updates and _is_void(program, value))
        )
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call):
        return False
    if is_run(call):
        return program.holds_only(call.args[0], VOID)
    function = call.func
    is_idle = getattr(function, "attr", "") in _IDLE_METHODS
    is_idle = is_idle and program.is_a(function.value, *_NEEDLESS)  # type: ignore[attr-defined]
    return is_idle or program.is_a(call, SESSION) or bool(_SWITCHES.match(program.name(function)))


def _options(program: Program) -> Iterator[tuple[str, ast.expr]]:
    for call in program.calls("ConfigProto", "GPUOptions"):
        yield from ((word.arg or "**", word.value) for word in call.keywords)
    for statement in program.nodes(ast.Assign):
        target = statement.targets[0]
        if isinstance(target, ast.Attribute) and program.is_a(target.value, CONFIG):
            yield target.attr, statement.value


def _configure(program: Program) -> None:
    """Memory and threads are set before TensorFlow does anything else."""
    for name, value in list(_options(program)):
        if name == "allow_growth" and is_literal(value, True):
            new = program.statements(_GROWTH, value="True")
        elif name.endswith("_parallelism_threads") and isinstance(value, ast.Constant):
            new = program.statements(f"tf.config.threading.set_{name}($count)", count=value)
        elif name in _USUAL:
            continue
        else:
            program.decline(
                value,
                f"the session's option `{name}` has no native form here; set it with tf.config",
            )
        tree = program.file_of(value).tree
        imports = [
            s
            for s in tree.body
            if any(
                isinstance(n, ast.Import | ast.ImportFrom) for n in [s, *getattr(s, "orelse", ())]
            )
        ]
        program.insert_after(imports[-1], new)


def remove_empty_blocks(program: Program) -> None:
    for statement in program.nodes(ast.stmt):
        if isinstance(statement, ast.Try) and not (statement.handlers or statement.finalbody):
            program.unwrap(statement)
        elif isinstance(statement, ast.If | ast.With | ast.For) and not any(blocks_of(statement)):
            calls = [each for each in own_parts(statement) if isinstance(each, ast.Call)]
            if isinstance(statement, ast.With) or not any(map(program.callees, calls)):
                program.remove(statement)
