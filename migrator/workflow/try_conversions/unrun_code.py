"""Finds the code of a converted test that no run has shown to be right."""

import ast
import re
from collections.abc import Iterator, Set

from msgspec import Struct

from migrator.analysis.calls.kinds import is_plain_package
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import functions_of
from migrator.model.support import HELPER_PREFIX
from migrator.planning.modes.fixtures import EACH_TEST, OTHER_HOOKS
from migrator.recording.coverage import COPIED, optional_parts, place_of
from migrator.source.encoding import decode
from migrator.workflow.try_conversions.fixed_conditions import Place, Ran, Surroundings

_LIFTED_PIN = "<set-up>"  # After the name of a class.
_EVALUATES = re.compile(r"evaluate|numpy|eval|run")
_EXPECTS_AN_ERROR = re.compile(r"(?i).*raises.*")
_ONLY_CHECKS = re.compile(r"assert(?!.*Raises)[A-Z]\w*|fail\w*|assert_(allclose|\w*equal)")
_ONLY_LEAVES = re.compile(r"fail|skip|skipTest|xfail")
_ASKS_FOR_THE_MACHINE = re.compile(r"tensorflow\..*(test\.is_|test\.gpu_|test_util\.(Is|Gpu|Cuda))")
_OPERATORS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript)


class Gap(Struct, frozen=True):
    """A statement, or a part of an expression, that did not run."""

    node: ast.AST
    conditions: list[ast.expr]  # Those that may have kept it from running.
    is_uncalled: bool = False  # It is in a function that a graph may have called, as `cond` does.

    def __str__(self) -> str:
        return ast.unparse(self.node).partition("\n")[0]


def parse(path: str, text: bytes) -> Module:
    return Project([], lambda _: None).parse(path, decode(text).text)


def never_run(module: Module, name: str, ran: Set[Place], *, is_shared: bool) -> str:
    """The first piece of a converted function that none of its users ran."""
    functions = dict(_named_functions(module))
    if name.endswith(_LIFTED_PIN):
        hooks = (name.removesuffix(_LIFTED_PIN) + hook for hook in (*EACH_TEST, *OTHER_HOOKS))
        converted = [functions[hook] for hook in hooks if hook in functions]
        gaps = (gap for each in converted for gap in _gaps(module, each.body, ran, []))
        return next((str(gap) for gap in gaps if _has_call(gap.node, _EVALUATES)), "")
    if name not in functions:
        return f"def {name.rpartition('::')[2]}"
    for gap in _gaps(module, functions[name].body, ran, []):
        is_of_test = isinstance(gap.node, ast.stmt) and not (is_shared or gap.is_uncalled)
        if is_of_test or _may_build(module, gap.node) or (gap.is_uncalled and _computes(gap.node)):
            return str(gap)
    return ""


def left_out(ran: Ran) -> str:
    """The first piece that one test did not run here, and may run in other surroundings."""
    surroundings = Surroundings(ran)
    for module, places in ran.items():
        for function in functions_of(module):
            is_outer = module.function_of(function) is None
            if is_outer and _is_entered(function.body, places) and not _is_ours(module, function):
                for gap in _gaps(module, function.body, places, []):
                    counts = isinstance(gap.node, ast.stmt) or _computes(gap.node)
                    if counts and surroundings.decide(module, gap.conditions):
                        return str(gap)
    return ""


def _is_ours(module: Module, function: Function) -> bool:
    holders = [function, *module.ancestors(function)]
    return any(getattr(each, "name", "").startswith(HELPER_PREFIX) for each in holders)


def _named_functions(module: Module) -> Iterator[tuple[str, Function]]:
    for function in functions_of(module):
        if module.function_of(function) is None:
            owner = module.scope_of(function).node
            prefix = f"{owner.name}::" if isinstance(owner, ast.ClassDef) else ""
            yield prefix + function.name, function


def _gaps(
    module: Module,
    block: list[ast.stmt],
    ran: Set[Place],
    around: list[ast.expr],
    cut: bool = False,
) -> Iterator[Gap]:
    """`around` are the conditions over the block. With `cut`, an expected error may end it."""
    exits: list[ast.expr] = []
    for statement in block:
        if place_of(statement) in ran:
            yield from _gaps_within(module, statement, ran, around, cut)
            exits += _exits_taken(module, statement, ran)
        elif not _only_leaves(statement) and not (
            cut and _is_entered(block, ran) and not exits and _builds_no_op(statement)
        ):
            yield Gap(statement, around + exits)


def _gaps_within(
    module: Module, statement: ast.stmt, ran: Set[Place], around: list[ast.expr], cut: bool
) -> Iterator[Gap]:
    yield from _gaps_in_expressions(statement, ran, around)
    if isinstance(statement, Function):
        first_line = min(each.lineno for each in [statement, *statement.decorator_list])
        if _is_entered(statement.body, ran):
            yield from _gaps(module, statement.body, ran, around)
        elif (first_line, COPIED) in ran:
            yield from _gaps_of_copy(module, statement, around)
        else:
            yield from (
                Gap(each, around, True) for each in statement.body if not _only_leaves(each)
            )
        return
    inner = around + _conditions_of(statement)
    yield from _gaps(module, getattr(statement, "body", []), ran, inner, cut or _catches(statement))
    parts = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    others = [getattr(statement, field, []) for field in ("orelse", "finalbody")]
    for other in others + [part.body for part in parts]:
        yield from _gaps(module, other, ran, inner, cut)


def _gaps_in_expressions(node: ast.AST, ran: Set[Place], around: list[ast.expr]) -> Iterator[Gap]:
    pending = [(node, around)]
    while pending:
        node, around = pending.pop()
        if isinstance(node, ast.Lambda) and (node.lineno, COPIED) in ran:
            continue
        optional = optional_parts(node)
        for child in ast.iter_child_nodes(node):
            inner = around + _conditions_of(node) if isinstance(node, ast.expr) else around
            if child in optional and not _has_run(child, ran):
                others = [each for each in inner if each is not child]
                yield Gap(child, others, isinstance(node, ast.Lambda))
            elif not isinstance(child, ast.stmt):
                pending.append((child, inner))


def _has_run(part: ast.AST, ran: Set[Place]) -> bool:
    if isinstance(part, ast.IfExp):
        return _has_run(part.body, ran) or _has_run(part.orelse, ran)
    return place_of(part) in ran


def _gaps_of_copy(module: Module, function: Function, around: list[ast.expr]) -> Iterator[Gap]:
    """AutoGraph's copy has no marks, so only what stands under no condition is known to run."""
    for node in module.walk(function):
        if isinstance(node, ast.If | ast.IfExp) and not all(map(_only_leaves, _arms(node))):
            yield Gap(node, [*around, node.test])


def _arms(branch: ast.If | ast.IfExp) -> list[ast.AST]:
    return [*branch.body, *branch.orelse] if isinstance(branch, ast.If) else [branch]


def _conditions_of(node: ast.AST) -> list[ast.expr]:
    match node:
        case (
            ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Match(test) | ast.For(iter=test)
        ):
            return [test]
        case ast.BoolOp(_, operands):
            return operands[:-1]
    clauses = getattr(node, "generators", [])
    return [part for clause in clauses for part in [clause.iter, *clause.ifs]]


def _exits_taken(module: Module, statement: ast.stmt, ran: Set[Place]) -> list[ast.expr]:
    """The conditions under which `statement` left its block early."""
    inside = set(module.walk(statement))
    return [
        condition
        for node in inside
        if isinstance(node, ast.Return | ast.Break | ast.Continue) and place_of(node) in ran
        if module.function_of(node) is module.function_of(statement)
        for holder in inside.intersection(module.ancestors(node))
        for condition in _conditions_of(holder)
    ]


def _is_entered(block: list[ast.stmt], ran: Set[Place]) -> bool:
    return any(place_of(statement) in ran for statement in block)


def _calls(node: ast.AST, names: re.Pattern[str]) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(id=name)):
            return bool(names.fullmatch(name))
    return False


def _has_call(node: ast.AST, names: re.Pattern[str]) -> bool:
    return any(_calls(part, names) for part in ast.walk(node))


def _only_leaves(node: ast.AST) -> bool:
    match node:
        case ast.Pass() | ast.Break() | ast.Continue() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(None | ast.Constant()):
            return True
        case ast.Expr(value) if _calls(value, _ONLY_LEAVES):
            return not _has_call(node, _EVALUATES)
    return isinstance(node, ast.Raise) and not _has_call(node, _EVALUATES)


def _computes(node: ast.AST) -> bool:
    return any(isinstance(part, (ast.Call, *_OPERATORS)) for part in ast.walk(node))


def _may_build(module: Module, node: ast.AST) -> bool:
    """Whether it evaluates, or calls TensorFlow, the project's code or the test case."""
    for callee in (part.func for part in ast.walk(node) if isinstance(part, ast.Call)):
        if dotted := module.resolve(callee):
            if not (
                is_plain_package(dotted.partition(".")[0]) or _ASKS_FOR_THE_MACHINE.match(dotted)
            ):
                return True
        elif isinstance(callee, ast.Name):
            if module.flow.reaching(callee):
                return True
        elif getattr(getattr(callee, "value", None), "id", "") == "self":
            return True
    return _has_call(node, _EVALUATES)


def _catches(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With):
        return any(_calls(item.context_expr, _EXPECTS_AN_ERROR) for item in statement.items)
    return bool(getattr(statement, "handlers", ()))


def _builds_no_op(statement: ast.stmt) -> bool:
    """Eagerly an op raises where it is built, so the reading of its value is never reached."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.Assert | ast.Return):
        return False
    for node in ast.walk(statement):
        match node:
            case ast.UnaryOp(operand=ast.Constant()):
                continue
            case ast.Compare() if isinstance(statement, ast.Assert):
                continue
            case ast.Call() if _calls(node, _EVALUATES) or _calls(node, _ONLY_CHECKS):
                continue
        if isinstance(node, (ast.Call, *_OPERATORS)):
            return False
    return True
