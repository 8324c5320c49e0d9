"""What a traced function would not keep of a graph's checks."""

import ast
import re
from collections import Counter

from migrator.analysis.graph.draws import seed_of
from migrator.analysis.graph.expectations import is_op_error
from migrator.analysis.graph.fetch_forms import may_be_a_size
from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.bindings import start_of
from migrator.analysis.names.references import source_of
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.errors import guards_of
from migrator.planning.eager.steps import Origin
from migrator.planning.eager.traces.functions import Traced
from migrator.planning.eager.traces.pieces import Pieces
from migrator.planning.eager.traces.uses import leaves_of

_MOST_COPIES = 3


def check_limits(pieces: Pieces, functions: list[Traced]) -> None:
    _check_copies(pieces, functions)
    _check_draws(pieces, functions)
    for traced in functions:
        _check_errors(pieces, traced)
        _check_objects(pieces, traced)
        _check_sizes(pieces, traced)


def _check_sizes(pieces: Pieces, traced: Traced) -> None:
    """A function turns a number that it returns into a tensor."""
    for use in (each for each in traced.value_uses if each.run):
        if any(may_be_a_size(pieces.program.values, each) for each in leaves_of(pieces, use.node)):
            raise Refusal(Cause.UNTRACEABLE, use.at)


def _check_copies(pieces: Pieces, functions: list[Traced]) -> None:
    """A statement that many functions would repeat reads better in a graph."""
    module = pieces.program.module
    copies = Counter(p for each in functions for p in each.pieces if not pieces.is_placeholder(p))
    for piece, count in copies.items():
        names = (module.resolve(node) or "" for node in module.walk(piece))
        draws = any(name.startswith(("numpy.random.", "random.")) for name in names)
        if count > (1 if draws else _MOST_COPIES) and (draws or not pieces.is_constant(piece)):
            raise Refusal(Cause.IMMOVABLE, piece)


def _check_draws(pieces: Pieces, functions: list[Traced]) -> None:
    """Each function numbers its random ops from the start, so two alike draw the same."""
    program, module, seen = pieces.program, pieces.program.module, set()
    for traced in (each for each in functions if each.value_uses):
        nodes = [node for code in traced.code for node in module.walk(code)]
        draws = [node for node in nodes if _may_draw(pieces, node)]
        used = {each for code in traced.code for each in _behind(pieces, code)}
        loops = (block for block, _ in program.context(traced.anchor))
        repeats = any(
            isinstance(loop, ast.While)
            or (isinstance(loop, ast.For) and used.isdisjoint(module.walk(loop.target)))
            for loop in loops
        )
        for draw in draws:
            seed = seed_of(program.values, draw) if isinstance(draw, ast.Call) else None
            is_of_tensorflow = seed and program.values.tensorflow_name(draw)  # type: ignore[arg-type]
            is_given = seed and program.tensors.depends_on_parameter(seed)
            if not is_of_tensorflow and (repeats or is_given or ast.dump(draw) in seen):
                raise Refusal(Cause.SHARED_SEED, draw)
        seen |= set(map(ast.dump, draws))
        is_run = all(use.run for use in traced.value_uses)
        for node, check in pieces.checks_in(traced.code).items():
            if check is GraphCheck.SEED and not is_run:
                raise Refusal(Cause.SHARED_SEED, node)


def _may_draw(pieces: Pieces, node: ast.AST) -> bool:
    values = pieces.program.values
    if isinstance(node, ast.Call) and values.project_code.builds_unnamed(node):
        method = getattr(node.func, "attr", "")
        reached = values.method(method) if method and not values.own_method(node) else values.beyond
        return Effect.RANDOM in reached.effects
    return pieces.program.origins.get(node) is Origin.DRAW


def _behind(pieces: Pieces, code: ast.AST) -> set[ast.AST]:
    """The bindings that the code depends on, directly or not."""
    module, found, pending = pieces.program.module, set[ast.AST](), [code]
    while pending:
        names = pieces.reads(pending.pop())
        fresh = {each for name in names for each in module.flow.reaching(name)} - found
        found |= fresh
        pending += filter(None, (source_of(module, each) for each in fresh))
    return found


def _check_errors(pieces: Pieces, traced: Traced) -> None:
    program, values = pieces.program, pieces.program.values
    calls = [n for n, c in pieces.checks_in(traced.code).items() if c is GraphCheck.PROJECT_CODE]
    for use in traced.value_uses if calls else ():
        guards = guards_of(program, use.at)
        for guard in guards:
            # An error from building, which failed the test, would now be the one that it expects.
            inside = set(program.module.walk(guard.statement))
            if not is_op_error(values, guard.expected) and not inside.issuperset(calls):
                raise Refusal(Cause.IMMOVABLE, use.at)
        # A function runs every op with an effect, whether or not anything depends on it.
        is_of_run = any(is_op_error(values, guard.expected) for guard in guards)
        if guards or Effect.ASSIGN in values.beyond.effects:
            for module, nodes in values.code_reached():
                for node in nodes:
                    name = module.resolve(node) or ""
                    if name.endswith(_ORDERING) or (is_of_run and _ASSERTS.fullmatch(name)):
                        raise Refusal(Cause.CONTROL_DEPENDENCY, use.at)


_ASSERTS = re.compile(r"tensorflow\..*\b(Assert|assert_\w+)")
_ORDERING = (".control_dependencies", ".with_dependencies")


def _check_objects(pieces: Pieces, traced: Traced) -> None:
    """What building does to an object now happens at the first call, so nothing may look before."""
    program, module = pieces.program, pieces.program.module
    goal = start_of(traced.uses[0].at if traced.uses else traced.anchor)
    for piece in traced.pieces:
        if GraphCheck.PROJECT_CODE not in pieces.checks_in([piece]).values():
            continue
        names = (name for name in pieces.reads(piece) if not pieces.is_built(name))
        for binding in {each for name in names for each in module.flow.reaching(name)}:
            made_by = module.assigned_value(binding)
            is_data = not isinstance(made_by, ast.Call) or (
                module.resolve(made_by.func) or ""
            ).startswith(("numpy.", "tensorflow."))
            for read in [] if is_data else program.uses.get(binding, []):
                is_between = start_of(piece) < start_of(read) < goal
                if is_between and pieces.of(read) not in traced.pieces:
                    raise Refusal(Cause.IMMOVABLE, read)
