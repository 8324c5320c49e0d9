"""Groups all that has to be built as a graph into as few functions as keep its meaning."""

import ast
from contextlib import suppress

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.analysis.flow.values import Run
from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.bindings import end_of, start_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.errors import guards_of
from migrator.planning.eager.gradient_checks import GradientCheck
from migrator.planning.eager.resources import Resources
from migrator.planning.eager.scaffolding import Scaffolding
from migrator.planning.eager.steps import Program
from migrator.planning.eager.traces.constants import take_in_constants
from migrator.planning.eager.traces.functions import Functions, Traced
from migrator.planning.eager.traces.limits import check_limits
from migrator.planning.eager.traces.pieces import Pieces
from migrator.planning.eager.traces.uses import TensorUse, leaves_of, uses_in
from migrator.planning.effect_causes import obstacle_at
from migrator.source.statements import starts_line


class Traces(Struct):
    functions: list[Traced] = field(default_factory=list)
    leaving: set[ast.stmt] = field(default_factory=set)
    leaves: dict[TensorUse, list[ast.expr]] = field(default_factory=dict)
    wrapped: list[ast.expr] = field(default_factory=list)  # Functions that a helper is given.

    @property
    def has_any(self) -> bool:
        return bool(self.functions or self.wrapped)

    @property
    def runs(self) -> set[Run]:
        return {use.run for each in self.functions for use in each.uses if use.run}


def plan_traces(
    program: Program,
    scaffolding: Scaffolding,
    resources: Resources,
    gradient_checks: list[GradientCheck],
    runs: list[Run],
) -> Traces:
    checks = program.checks
    if site := program.values.built_by_fixtures:
        raise Refusal.of(obstacle_at(Cause.UNTRACEABLE, site, program.module.path))
    for call, check in checks.out_of_reach.items():
        raise Refusal(_cause(check), call)
    wrapped = _wrapped(program)
    if not checks.found and not any(each.is_open for each in scaffolding.placeholders.values()):
        return Traces(wrapped=wrapped)
    fixed = {step for each in gradient_checks for step in each.function.steps}
    # Each round fixes more of a finite set of statements, so the loop ends.
    while True:
        planner = _Planner(Pieces(program, resources, fixed), scaffolding, gradient_checks, runs)
        if traces := planner.plan():
            return replace(traces, wrapped=wrapped)
        fixed |= planner.staying


def _wrapped(program: Program) -> list[ast.expr]:
    for call in program.checks.handed:
        # A function raises for an assertion that nothing depends on.
        if guards_of(program, call) or program.module.function_of(call) is not program.function:
            raise Refusal(Cause.UNTRACEABLE, call)
        if not starts_line(program.module.source, program.function.body[0]):
            raise Refusal(Cause.ONE_LINE_BLOCK, call)
        program.doubt(Cause.PROJECT_CODE, call)
    return [function for functions in program.checks.handed.values() for function in functions]


def _cause(check: GraphCheck) -> Cause:
    return Cause.SHARED_SEED if check is GraphCheck.SEED else Cause.UNTRACEABLE


class _Planner:
    def __init__(
        self,
        pieces: Pieces,
        scaffolding: Scaffolding,
        gradient_checks: list[GradientCheck],
        runs: list[Run],
    ) -> None:
        self.staying: set[ast.stmt] = set()  # Pieces that turned out to be needed in their places.
        self._pieces = pieces
        self._program = pieces.program
        self._module = pieces.program.module
        self._scaffolding = scaffolding
        rewritten = [code for each in gradient_checks for code in each.rewritten]
        self._of_checker = {node for code in rewritten for node in self._module.walk(code)}
        self._uses = uses_in(pieces, runs, self._of_checker)
        for function in dict.fromkeys(each.function for each in gradient_checks):
            sources = {source.id for source in function.sources}
            names = (name for step in function.steps for name in pieces.reads(step))
            self._uses += (
                TensorUse(name)
                for name in names
                if name.id not in sources
                and any(map(pieces.of, self._module.flow.reaching(name)))
                and pieces.is_built(name)
            )
        self._uses.sort(key=lambda use: end_of(use.at))
        self._used: list[ast.AST] = [use.node for use in self._uses]
        needed = pieces.needed_by_all([*pieces.all, *self._used])
        self._ends = [
            piece
            for piece in pieces.all
            if piece not in needed
            and not pieces.is_placeholder(piece)
            and not pieces.is_closure(piece)
        ]

    def plan(self) -> Traces | None:
        pieces = self._pieces
        traced = self._what_is_traced()
        uses = [use for use in self._uses if use.node in traced]
        for use in uses:
            # What was only worked out from a tensor is no result of a function.
            if not use.run and not self._program.tensors.are_in(use.node):
                names = filter(pieces.is_built, pieces.reads(use.node))
                bindings = (each for name in names for each in self._module.flow.reaching(name))
                self.staying.update(filter(None, map(pieces.of, bindings)))
        if self.staying:
            return None
        ends = [each for each in self._ends if each in traced]
        others = [each for each in [*self._used, *self._ends] if each not in traced]
        wanted = pieces.needed_by_all(others)
        constants = set(filter(pieces.is_constant, pieces.needed_by_all(traced)))
        groups = self._group(Functions(pieces, self._scaffolding, constants), uses, ends)
        if self.staying:
            return None
        functions, outside = take_in_constants(pieces, self._scaffolding, groups, wanted)
        self._check_all_is_traced(functions)
        check_limits(pieces, functions)
        leaving = {piece for each in functions for piece in each.pieces} - wanted - outside
        self._check_new_names(functions, leaving)
        leaves = {use: list(leaves_of(pieces, use.node)) for use in uses}
        return Traces(sorted(functions, key=lambda f: start_of(f.anchor)), leaving, leaves)

    def _what_is_traced(self) -> set[ast.AST]:
        """The uses and ends that lead to a check, and all that share a piece with those."""
        pieces = self._pieces
        hidden = {each.call for each in self._scaffolding.placeholders.values() if each.is_open}
        behind = {each: pieces.needed_by(each) for each in [*self._used, *self._ends]}
        traced = {
            each
            for each, needed in behind.items()
            if pieces.checks_in([each, *needed])
            or any(getattr(piece, "value", None) in hidden for piece in needed)
        }
        size = 0
        while size < len(traced):
            size = len(traced)
            taken = {p for each in traced for p in behind[each] if not pieces.is_constant(p)}
            traced |= {each for each, needed in behind.items() if not taken.isdisjoint(needed)}
        return traced

    def _group(self, maker: Functions, uses: list[TensorUse], ends: list[ast.stmt]) -> list[Traced]:
        functions: list[Traced] = []
        for use in sorted(uses, key=lambda use: use.is_static):
            hosts = self._sharing(functions, use.node) or ([] if use.is_static else functions[-1:])
            if not self._join(maker, functions, hosts, [use], []):
                functions.append(maker.of([use], []))
        for end in ends:
            shared = [f for f in self._sharing(functions, end) if f.uses]
            # It is run with the function, so it may bring no effect along.
            is_idle = not maker.has_effects(end) or self._only_looks(end)
            hosts = [f for f in shared if is_idle and not self._is_guarded(f)]
            if self._join(maker, functions, hosts, [], [end]):
                continue
            if shared and self._only_looks(end) and self._looks_at_results(end, shared):
                self.staying.add(end)
            elif not self._join(
                maker, functions, [f for f in functions[-1:] if not f.uses], [], [end]
            ):
                functions.append(maker.of([], [end]))
        return functions

    def _join(
        self,
        maker: Functions,
        functions: list[Traced],
        hosts: list[Traced],
        uses: list[TensorUse],
        ends: list[ast.stmt],
    ) -> bool:
        for host in reversed(hosts):
            with suppress(Refusal):
                in_order = sorted([*host.uses, *uses], key=self._uses.index)
                functions[functions.index(host)] = maker.of(in_order, [*host.ends, *ends])
                return True
        return False

    def _sharing(self, functions: list[Traced], code: ast.AST) -> list[Traced]:
        needed = self._pieces.needed_by(code)
        return [each for each in functions if not needed.isdisjoint(each.pieces)]

    def _is_guarded(self, traced: Traced) -> bool:
        return any(guards_of(self._program, use.at) for use in traced.value_uses[:1])

    def _only_looks(self, piece: ast.stmt) -> bool:
        """Whether it takes no more than shapes and dtypes from what is built."""
        nodes = self._module.walk(piece)
        return not any(isinstance(n, ast.stmt) and self._program.tensors.are_in(n) for n in nodes)

    def _looks_at_results(self, piece: ast.stmt, functions: list[Traced]) -> bool:
        """Only of these is it known that they are tensors, which a function can return."""
        pieces = self._pieces
        leaves = (leaf for f in functions for r in f.results for leaf in leaves_of(pieces, r))
        known = {leaf.id for leaf in leaves if isinstance(leaf, ast.Name)}
        values = self._program.values
        return all(
            name.id in known or values.tensorflow_name(self._module.value_of(name))
            for name in pieces.reads(piece)
            if pieces.is_built(name)
        )

    def _check_all_is_traced(self, functions: list[Traced]) -> None:
        pieces = self._pieces
        inside = set(pieces.checks_in(code for each in functions for code in each.code))
        inside |= {n for f in functions for use in f.uses for n in self._module.walk(use.node)}
        for node, check in pieces.checks.items():
            is_optional = check is GraphCheck.BUILD_ERROR or node in self._of_checker
            if node not in inside and not is_optional:
                raise Refusal(_cause(check), node)

    def _check_new_names(self, functions: list[Traced], leaving: set[ast.stmt]) -> None:
        for binding in (each for traced in functions for each in traced.hiding):
            is_parameter = binding in self._scaffolding.placeholders
            reads = self._program.uses.get(binding, [])
            is_clear = all(self._program.binding_of(read) is binding for read in reads)
            if is_parameter or self._pieces.of(binding) not in leaving or not is_clear:
                raise Refusal(Cause.IMMOVABLE, binding)
