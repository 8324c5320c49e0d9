"""Splits a loop or a branch that both makes variables and computes into one of each."""

import ast
from collections.abc import Callable

from migrator.native.flow.marking import Flow, has_maker, is_transparent, leaves_of, pull_starts
from migrator.native.flow.references import key_of, keys, uses_in, uses_of
from migrator.native.models.hoisting import list_of
from migrator.native.program import Program
from migrator.native.tree.names import (
    DEFINITIONS,
    LOOPS,
    Scope,
    blocks_of,
    own_parts,
    statements_in,
)
from migrator.native.tree.origins import is_compound

_JUMPS = (ast.Break, ast.Continue, ast.Raise)


def split_compounds(program: Program, scope: Scope, *, is_home: bool) -> Flow:
    flow = pull_starts(program, scope, is_home=is_home)
    for leaf in list(leaves_of(program, scope, is_home=is_home)):
        if is_compound(leaf) and not isinstance(leaf, DEFINITIONS) and flow.moves(leaf):
            later = [
                s
                for s in statements_in(scope)
                if not (flow.is_own(s) or program.is_within(s, leaf))
            ]
            later = [s for s in later if (program.time(s) or 0) > (program.time(leaf) or 0)]
            bound: set[str] = set()
            simple = (s for s in later if not (is_compound(s) and flow.moves(s)))
            _split(
                program,
                flow,
                leaf,
                keys(program, (r for s in simple for r in uses_of(program, s, bound).reads)),
            )
    return Flow(program, scope)


def _simple(statement: ast.stmt) -> list[ast.stmt]:
    return [each for each in statements_in(statement) if not is_compound(each)]


def needed_for(
    program: Program, chosen: list[ast.stmt], others: list[ast.stmt], wanted: set[str]
) -> list[ast.stmt]:
    """`chosen`, and those of `others` that write what they read, or what is `wanted`."""
    found = list(chosen)
    while True:
        around = {e for s in found for e in (s, *program.ancestors(s)) if isinstance(e, ast.stmt)}
        heads = (s for s in around if s in found or not is_transparent(program, s))
        read = wanted | keys(program, (r for s in heads for r in _reads(program, s, s in found)))
        more = [
            s for s in others if s not in found and read & keys(program, uses_of(program, s).writes)
        ]
        if not more:
            return found
        found += more


def _reads(program: Program, statement: ast.stmt, is_whole: bool) -> list[ast.expr]:
    return (
        uses_of(program, statement) if is_whole else uses_in(program, own_parts(statement))
    ).reads


def _split(program: Program, flow: Flow, compound: ast.stmt, wanted: set[str]) -> None:
    simple = _simple(compound)
    static = [each for each in simple if not flow.is_own(each)]
    makers = [each for each in static if has_maker(program, each)]
    stored = {k for s in static for k in keys(program, uses_of(program, s).writes) if "." in k}
    staying = needed_for(program, makers, static, wanted | stored)
    if not staying:
        return
    plain = [each for each in static if each not in makers]
    moving = needed_for(program, [s for s in simple if s not in staying], plain, set())
    staying += [each for each in static if isinstance(each, _JUMPS)]
    twin = program.copy(compound)
    pairs = dict(zip(statements_in(compound), statements_in(twin), strict=True)) | {compound: twin}
    for statement in makers:
        program.hand_comments(statement, pairs[statement])
    program.insert_before(compound, [twin])
    prune(program, twin, {pairs[each] for each in staying}.__contains__)
    prune(program, compound, moving.__contains__)
    loops = [
        each for each in (*list(statements_in(compound))[::-1], compound) if isinstance(each, LOOPS)
    ]
    for loop in loops:
        if program.is_attached(pairs[loop]):
            _carry_in_lists(program, pairs[loop], loop)


def prune(program: Program, node: ast.AST, is_kept: Callable[[ast.stmt], bool]) -> None:
    for block in blocks_of(node):
        for statement in list(block):
            if is_compound(statement) and not is_kept(statement):
                prune(program, statement, is_kept)
            if not (is_kept(statement) or any(blocks_of(statement))):
                program.remove(statement, with_its_comment=False)


def _carry_in_lists(program: Program, making: ast.stmt, using: ast.stmt) -> None:
    """What each round of the first loop makes, the same round of the second takes."""
    read = keys(program, uses_of(program, using).reads)
    holders = {
        key_of(program, each.targets[0]): each
        for each in statements_in(making)
        if isinstance(each, ast.Assign) and each.value in program.makers
        if key_of(program, each.targets[0]) in read and program.enclosing(each, LOOPS) is making
    }
    if not holders:
        return
    if not (isinstance(making, ast.For) and isinstance(using, ast.For)) or any(
        "." in k for k in holders
    ):
        program.decline(using, "it makes variables in each round; keep them in a list")
    lists = []
    for name, holder in holders.items():
        listed = program.fresh_name(f"{name}_list", using)
        start = program.statement(f"{listed} = []")
        program.makers[start.value] = list_of(program.makers[holder.value])
        program.insert_before(making, [start])
        inside = [each for each in program.ancestors(holder) if program.is_within(each, making)]
        is_read = name in keys(
            program, (r for s in _simple(making) for r in uses_of(program, s).reads)
        )
        if any(isinstance(each, ast.If) for each in inside):
            program.insert_before(making.body[0], program.statements(f"{name} = None"))
            is_read = True
        if is_read:
            program.insert_after(making.body[-1], program.statements(f"{listed}.append({name})"))
        else:
            program.replace(
                holder, program.statements(f"{listed}.append($maker)", maker=holder.value)
            )
        del program.makers[holder.value]
        lists.append(listed)
    own = keys(program, ast.walk(using.target)) & keys(
        program, (r for s in using.body for r in uses_of(program, s).reads)
    )
    targets: list[ast.AST | str] = [*[using.target] * bool(own), *holders]
    sources: list[ast.AST | str] = [*[using.iter] * bool(own), *lists]
    items = "zip($sources)" if len(sources) > 1 else "$sources"
    header = program.statement(f"for $targets in {items}: pass", targets=targets, sources=sources)
    using.target, using.iter = header.target, header.iter
    program.adopt(using)
