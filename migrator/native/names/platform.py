"""Flags, logging and `app.run`, which TensorFlow had from absl."""

import ast
import re
from collections.abc import Container

from migrator.native.arguments import bind, call_of
from migrator.native.program import Program
from migrator.native.tree.forest import File
from migrator.native.tree.names import bound_in, words_in

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}
_METHODS = {"warn": "warning", "fatal": "critical"}
_PLAIN_METHODS = ("debug", "info", "warning", "error", *_METHODS)
_LEVELS = {"DEBUG": "DEBUG", "INFO": "INFO", "WARN": "WARNING", "ERROR": "ERROR", "FATAL": "FATAL"}


def _outermost(program: Program, pattern: str) -> list[ast.Attribute]:
    """Those that start at `tf`, and not at a name of the file's own for a part of it."""
    found = []
    for node in program.nodes(ast.Attribute):
        is_whole = re.fullmatch(pattern, program.name(node))
        found += [node] * bool(is_whole and not re.fullmatch(pattern, program.name(node.value)))
    return found


def through_the_logger(program: Program, spared: Container[str] = ()) -> set[str]:
    """`tf.logging` wrote to this very logger, so it takes no run to show that nothing changes."""
    done = set()
    for call in program.nodes(ast.Call):
        name = program.name(call.func)
        package, _, last = name.rpartition(".")
        if package != "logging" or name in spared or not isinstance(call.func, ast.Attribute):
            continue
        level = program.name(call.args[0]).removeprefix("logging.") if call.args else ""
        if last in _PLAIN_METHODS:
            program.rewrite(call.func, f"tf.get_logger().{_METHODS.get(last, last)}")
            done.add(name)
        elif last == "set_verbosity" and level in _LEVELS:
            program.rewrite(call, f'tf.get_logger().setLevel("{_LEVELS[level]}")')
            done.add(name)
    return done


def define_flags_in_absl(program: Program, spared: Container[str]) -> set[str]:
    """TensorFlow's functions only passed them on, so this too takes no run."""
    done = set()
    for file in program.files.values():
        if "flags" in words_in(file.tree) or "*" in bound_in(program, file.tree):
            continue
        for call in program.nodes(ast.Call, file.tree):
            found = re.fullmatch(r"(?:app\.)?flags\.(DEFINE\w*)", program.name(call.func))
            if found and found[0] not in spared and all(word.arg for word in call.keywords):
                _rename_keywords(call)
                program.rewrite(call.func, f"flags.{found[1]}")
                done.add(found[0])
    return done


def _rename_keywords(call: ast.Call) -> None:
    for word in call.keywords:
        word.arg = _OLD_KEYWORDS.get(word.arg or "", word.arg)


def to_absl(program: Program) -> None:
    _logging(program)
    starts = [call for call in program.calls("app.run") if program.is_reached(call.func)]
    for call in starts:
        given = bind(call, ["main", "argv"]) or {}
        # TensorFlow left alone the flags that it did not know.
        has_others = program.file_of(call).source.mentions(re.compile(r"argparse|sys\.argv"))
        parser = "lambda argv: flags.FLAGS(argv, known_only=True)" if has_others else None
        named = {"argv": given.get("argv"), "flags_parser": parser}
        template, holes = call_of("app.run", given.get("main", "main"), named=named)
        program.flowing[program.rewrite(call, template, **holes)] = False
    started = min(
        (program.time(call) or 0 for call in starts if program.parent(call)), default=None
    )
    for file in program.files.values():
        _parse_in_time(program, file, started)
    for call in program.nodes(ast.Call):
        if ".DEFINE" in program.name(call.func):
            _rename_keywords(call)
    for node in _outermost(program, r"(app\.)?flags"):
        statement = program.statement_of(node)
        if program.text(statement) == f"flags = {program.text(node)}":
            program.remove(statement, with_its_comment=False)
            program.file_of(statement).helpers.add("flags")
        else:
            program.rewrite(node, "flags")


def _parse_in_time(program: Program, file: File, started: float | None) -> None:
    """TensorFlow parsed the flags when one was first read, and absl must be told to."""
    reads = [
        time
        for node in program.nodes(ast.Attribute)
        if re.fullmatch(r"(app\.)?flags\.FLAGS", program.name(node.value))
        if (time := program.time(node)) is not None
    ]
    definitions = [
        statement
        for statement in file.tree.body
        if isinstance(statement, ast.Expr)
        if ".DEFINE" in program.name(getattr(statement.value, "func", None))
    ]
    if definitions and reads and (started is None or min(reads) < started):
        program.insert_after(
            definitions[-1], program.statements("flags.FLAGS(sys.argv, known_only=True)")
        )


def _logging(program: Program) -> None:
    nodes = [n for n in program.nodes(ast.Attribute) if program.name(n.value) == "logging"]
    is_free = all("logging" not in bound_in(program, f.tree) for f in program.files.values())
    is_known = all(n.attr in (*_PLAIN_METHODS, *_LEVELS, "set_verbosity") for n in nodes)
    if not (is_free and is_known and all(map(program.is_reached, nodes))):
        through_the_logger(program)
        return
    for node in nodes:  # absl's `fatal` ends the process.
        name = {"warn": "warning", "fatal": "error", **_LEVELS}.get(node.attr, node.attr)
        program.rewrite(node, f"logging.{name}")
