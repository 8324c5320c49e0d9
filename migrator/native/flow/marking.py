"""Finds the statements of a function or a module that depend on what is fed or trained."""

import ast
from collections.abc import Iterator

from migrator.native.flow.references import key_of, keys, outside_runs, uses_in, uses_of
from migrator.native.program import Program
from migrator.native.sessions import is_run, runs_in
from migrator.native.tree.names import (
    DEFINITIONS,
    Scope,
    blocks_of,
    last_word,
    own_parts,
    statements_in,
)
from migrator.native.tree.origins import is_compound
from migrator.recording.survey import OPTIMIZER, SAVER

_INPUTS = ("placeholder", "sparse_placeholder", "sparse.placeholder", "placeholder_with_default")
_SCOPES = ("tf.name_scope(", "tf.device(")


def flows(program: Program, node: ast.AST) -> bool:
    """Whether it is, or builds, something that each run computes anew."""
    if is_run(node) or node in program.put_off:
        return False
    own = program.flowing.get(node)
    if own is None:
        builds = program.note(node).builds_flow and _builds_by_itself(program, node)
        own = builds or any(each.flows for each in program.elements(node))
    return own or any(flows(program, child) for child in ast.iter_child_nodes(node))


def mark_as_plain(program: Program, node: ast.AST) -> None:
    """With all that is in it, whatever the survey saw."""
    program.flowing |= dict.fromkeys(ast.walk(node), False)


def _builds_by_itself(program: Program, node: ast.AST) -> bool:
    """The survey counts for a call what its arguments built."""
    is_a_builder = program.elements(node) or (isinstance(node, ast.Call) and program.callees(node))
    is_other = program.is_a(node, SAVER) or runs_in(node) or enters_a_home(program, node)
    return bool(is_a_builder) and not is_other and not _only_saves(program, node)


def _only_saves(program: Program, node: ast.AST) -> bool:
    """A saver builds ops of its own, in a function that may compute nothing."""
    callees = program.callees(node) if isinstance(node, ast.Call) else []
    savers = (c for f in callees for c in program.nodes(ast.Call, f) if program.is_a(c, SAVER))
    return any(savers) and not any(flows(program, s) for each in callees for s in each.body)


def enters_a_home(program: Program, node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and any(c in program.homes for c in program.callees(node))


def is_transparent(program: Program, statement: ast.AST) -> bool:
    """A scope that only names or places what is in it."""
    items = statement.items if isinstance(statement, ast.With) else []
    return bool(items) and all(program.text(i.context_expr).startswith(_SCOPES) for i in items)


def is_an_input(program: Program, node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and program.name(node.func) in _INPUTS


def anchors(program: Program, node: ast.AST) -> bool:
    """Whether it is an input, an update or a run: what makes a home of the function around it."""
    if not isinstance(node, ast.Call):
        return False
    function = node.func
    is_update = isinstance(function, ast.Attribute) and program.is_a(function.value, OPTIMIZER)
    is_update = is_update and last_word(function) in (
        "minimize",
        "apply",
        "apply_gradients",
        "compute_gradients",
    )
    return is_run(node) or is_update or is_an_input(program, node) or enters_a_home(program, node)


def leaves_of(program: Program, node: ast.AST, *, is_home: bool) -> Iterator[ast.stmt]:
    """The statements that stay or move as a whole."""
    for block in blocks_of(node):
        for statement in list(block):
            is_open = is_transparent(program, statement) or (
                is_home
                and is_compound(statement)
                and not isinstance(statement, DEFINITIONS)
                and statement not in program.bundles
                and any(anchors(program, each) for each in ast.walk(statement))
            )
            if is_open:
                yield from leaves_of(program, statement, is_home=is_home)
            else:
                yield statement


class Flow:
    """Beside what the survey saw, it follows plain values that come from tensors, such as sizes."""

    def __init__(self, program: Program, scope: Scope) -> None:
        self._program, self._scope = program, scope
        self._statements: set[ast.stmt] = set()
        self._tainted: set[str] = set()
        self._last_writes: dict[str, ast.stmt] = {}
        for statement in statements_in(scope):
            self._visit(statement)

    def moves(self, statement: ast.stmt) -> bool:
        inside = () if isinstance(statement, DEFINITIONS) else statements_in(statement)
        return any(each in self._statements for each in (statement, *inside))

    def is_own(self, statement: ast.stmt) -> bool:
        """For a compound statement, by its header."""
        return statement in self._statements

    def _visit(self, statement: ast.stmt) -> None:
        program, parts = self._program, list(own_parts(statement))
        reads, writes = uses_in(program, parts)
        for read in reads:
            if key_of(program, read) in self._tainted and read not in program.flowing:
                program.flowing[read] = True
        around = [
            each for each in program.ancestors(statement) if program.is_within(each, self._scope)
        ]
        tops = (e for e in outside_runs(program, parts) if isinstance(e, ast.expr))
        is_flow = any(
            flows(program, e) for e in tops if not isinstance(program.parent(e), ast.expr)
        )
        if is_flow or any(each in self._statements for each in around):
            self._statements.add(statement)
            for read in set(reads) & set(writes):
                self._pull(key_of(program, read), read)
            is_made = getattr(statement, "value", None) in program.makers
            self._tainted |= set() if is_made else keys(program, writes)
        elif all(e is self._scope or isinstance(e, ast.With) or runs_in(e) for e in around):
            self._tainted -= keys(program, (each for each in writes if each not in reads))
        self._last_writes |= dict.fromkeys(keys(program, writes), statement)

    def _pull(self, key: str, read: ast.expr) -> None:
        """What a flowing statement changes, such as an empty list, must be made anew with it."""
        program, start = self._program, self._last_writes.get(key)
        if (
            isinstance(start, ast.Assign)
            and not has_maker(program, start)
            and key not in self._tainted
        ):
            program.flowing[start.value] = program.flowing[read] = True
            self._statements.add(start)


def has_maker(program: Program, node: ast.AST) -> bool:
    return any(each in program.makers for each in ast.walk(node))


def pull_starts(program: Program, scope: Scope, *, is_home: bool) -> Flow:
    """A loop or a branch that goes on from a value which stays takes a name of its own for it."""
    flow, last = Flow(program, scope), dict[str, ast.stmt]()
    for leaf in leaves_of(program, scope, is_home=is_home):
        bound: set[str] = set()
        reads, writes = uses_of(program, leaf, bound)
        for key in _written_by_flow(program, flow, leaf) - bound:
            if isinstance(start := last.get(key), ast.Assign) and not has_maker(program, start):
                program.flowing[start.value] = True
        for read in reads if is_compound(leaf) and flow.moves(leaf) else ():
            start = last.get(key_of(program, read))
            is_carried = key_of(program, read) in _written_by_flow(program, flow, leaf)
            if is_carried and isinstance(start, ast.Assign) and not has_maker(program, start):
                program.flowing[start.value] = program.flowing[read] = True
        last |= dict.fromkeys(keys(program, writes), leaf)
    return Flow(program, scope)


def _written_by_flow(program: Program, flow: Flow, compound: ast.stmt) -> set[str]:
    own = (each for each in statements_in(compound) if flow.is_own(each))
    return keys(program, (w for each in own for w in uses_in(program, own_parts(each)).writes))
