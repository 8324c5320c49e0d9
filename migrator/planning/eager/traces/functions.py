"""Whether some pieces, and the uses of their values, can be one traced function."""

import ast
from collections.abc import Container, Iterable

from msgspec import Struct, field

from migrator.analysis.calls.kinds import STATEFUL
from migrator.analysis.graph.expectations import expected_error
from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.bindings import LOOPS, end_of, start_of
from migrator.analysis.names.scopes import COMPREHENSIONS
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.errors import guards_of
from migrator.planning.eager.scaffolding import Placeholder, Scaffolding
from migrator.planning.eager.steps import Origin
from migrator.planning.eager.traces.pieces import Pieces
from migrator.planning.eager.traces.uses import TensorUse, leaves_of
from migrator.source.statements import owns_lines, starts_line

_EXITS = (ast.Return, ast.Continue, ast.Break)
_GIVE_AN_OP = ("minimize", "apply_gradients", "group", "no_op", "Assert")


class Traced(Struct, eq=False):
    """A function that is defined ahead of `anchor`. With no use of a value, it is only traced."""

    uses: list[TensorUse]
    ends: list[ast.stmt]  # The pieces in it whose values nothing else takes, such as assertions.
    pieces: list[ast.stmt]
    placeholders: list[Placeholder]
    anchor: ast.stmt
    results: list[ast.expr] = field(default_factory=list)
    is_called_once: bool = False  # There, and not at each use. Its results then get names.
    gives_op: bool = False  # Which a function runs, and cannot return.
    idle: list[ast.expr] = field(default_factory=list)  # Such ops among the parts of its result.
    arguments: list[ast.expr] = field(default_factory=list)  # Constants from around it.
    # The bindings in it that need another name, since it reads theirs from around it too.
    hiding: set[ast.AST] = field(default_factory=set)

    @property
    def value_uses(self) -> list[TensorUse]:
        return [use for use in self.uses if not use.is_static]

    @property
    def code(self) -> list[ast.AST]:
        return [*self.pieces, *self.results]


class Functions:
    def __init__(self, pieces: Pieces, scaffolding: Scaffolding, outside: set[ast.stmt]) -> None:
        """The constants in `outside` stay in their places."""
        self._pieces = pieces
        self._scaffolding = scaffolding
        self._outside = outside
        self._program = pieces.program
        self._module = pieces.program.module
        self._scope = self._module.index.scopes[self._program.function]

    def of(self, uses: list[TensorUse], ends: list[ast.stmt]) -> Traced:
        """Raises `Refusal` unless they can be one."""
        needed = self._pieces.needed_by_all([*(use.node for use in uses), *ends])
        pieces = sorted(needed.union(ends) - self._outside, key=start_of)
        by_call = {each.call: each for each in self._scaffolding.placeholders.values()}
        placeholders = [by_call[p.value] for p in pieces if self._pieces.is_placeholder(p)]  # type: ignore[attr-defined]
        if not uses:
            return self._checked(Traced([], ends, pieces, placeholders, ends[-1]))
        traced = Traced(uses, ends, pieces, placeholders, self._program.statement_of(uses[0].at))
        self._choose_results(traced)
        traced.anchor = self._anchor(traced)
        for use in traced.value_uses:
            if not self.feed(use).keys() >= set(placeholders):
                raise Refusal(Cause.FEED, use.at)
        return self._checked(traced)

    def feed(self, use: TensorUse) -> dict[Placeholder, ast.expr]:
        return self._scaffolding.feeds.get(use.run.call, {}) if use.run else {}

    def varies(self, code: ast.AST) -> bool:
        """Whether two runs with the same feed may differ."""
        origins = set(self._program.trace(code).origins.values()) - {Origin.FEED, Origin.ERROR}
        checks = self._pieces.checks_in([code, *self._pieces.needed_by(code)])
        has_state = any(effect & STATEFUL for effect in self._program.values.beyond.effects)
        return bool(origins) or (has_state and GraphCheck.PROJECT_CODE in checks.values())

    def has_effects(self, code: ast.AST) -> bool:
        """Whether running it may change something. A draw changes nothing."""
        origins = set(self._program.trace(code).origins.values())
        is_of_project = GraphCheck.PROJECT_CODE in self._pieces.checks_in([code]).values()
        has_state = Effect.ASSIGN in self._program.values.beyond.effects
        return bool(origins & {Origin.ASSIGN, Origin.NEXT}) or (is_of_project and has_state)

    def _choose_results(self, traced: Traced) -> None:
        values = traced.value_uses or traced.uses
        first = values[0]
        parts = [first.node, *getattr(first.node, "elts", ())]
        is_alike = len({ast.dump(use.node) for use in values}) == 1 and all(
            ast.dump(use.node) in map(ast.dump, parts) for use in traced.uses
        )
        leaves = {
            ast.dump(leaf): leaf
            for use in traced.uses
            for leaf in leaves_of(self._pieces, use.node)
        }
        is_named = any(not use.run and isinstance(use.node, ast.Name) for use in traced.value_uses)
        picks = isinstance(first.node, ast.Subscript) and self._pieces.reads(first.node.slice)
        can_be_once = self._gives_the_same(traced)
        if is_alike and not (can_be_once and (is_named or picks)):
            traced.results = [first.node]
            traced.gives_op = bool(first.run) and self._is_op(first)
            traced.idle = [
                e for e in parts[1:] if isinstance(e, ast.Name) and self._is_op(TensorUse(e))
            ]
        elif can_be_once:
            traced.results, traced.is_called_once = list(leaves.values()), True
        else:
            raise Refusal(Cause.IMMOVABLE, traced.uses[-1].at)

    def _gives_the_same(self, traced: Traced) -> bool:
        """Whether one call can serve every use."""
        uses = traced.value_uses
        feeds = {
            tuple(ast.dump(self.feed(use).get(each, use.node)) for each in traced.placeholders)
            for use in uses
        }
        runs = [use for use in uses if use.run]
        is_repeated = len(uses) > 1 or any(self._loops(use.at) for use in runs)
        return (
            len(feeds) <= 1
            and not any(guards_of(self._program, use.at) or self._is_op(use) for use in runs)
            and not any(
                self._is_op(TensorUse(e)) for use in runs for e in getattr(use.node, "elts", ())
            )
            and not any(use.run and use.run.kind == "iterate" for use in runs)
            and not (is_repeated and runs and any(self.varies(use.node) for use in uses))
        )

    def _is_op(self, use: TensorUse) -> bool:
        made_by = getattr(self._module.value_of(use.node), "func", None)
        name = getattr(made_by, "attr", "")
        is_run = use.run is not None and use.run.kind == "op"
        return is_run or name in _GIVE_AN_OP or name.startswith("assert_")

    def _anchor(self, traced: Traced) -> ast.stmt:
        """The statement of the first use, or one around it that the function need not be in."""
        module, program = self._module, self._program
        anchor = outer = traced.anchor
        free = {name.id for code in traced.results for name in self._pieces.reads(code)}
        free |= {name.id for each in traced.placeholders for name in self._pieces.reads(each.call)}
        is_lazy = not traced.is_called_once and traced.uses == traced.value_uses
        for holder in module.ancestors(anchor):
            if holder is program.function:
                break
            if not isinstance(holder, ast.stmt) or holder in program.unwrapped:
                continue
            inside = set(module.walk(holder))
            is_guard = self._is_guard(holder)
            own = {n for piece in traced.pieces for n in module.walk(piece)}
            rebinds = any(inside.intersection(self._scope.bindings[n]) - own for n in free)
            has_pieces = not inside.isdisjoint(traced.pieces) and not (is_guard and is_lazy)
            is_left = any(use.at not in inside for use in traced.uses)
            is_wanted = is_guard or isinstance(holder, LOOPS) or is_left
            is_elif = module.source.code(holder).startswith("elif")
            if rebinds or has_pieces:
                break
            outer = holder
            if (is_wanted or not self._can_precede(anchor)) and not is_elif:
                anchor = outer
        if not self._can_precede(anchor):
            raise Refusal(Cause.IMMOVABLE, anchor)
        while program.unwrapped.get(holder := module.index.parents[anchor], [None])[0] is anchor:
            anchor = program.statement_of(holder)
        return anchor

    def _can_precede(self, statement: ast.stmt) -> bool:
        source = self._module.source
        is_own = self._module.function_of(statement) is self._program.function
        return (
            is_own
            and owns_lines(source, statement)
            and starts_line(source, statement)
            and (not source.code(statement).startswith("elif"))
        )

    def _checked(self, traced: Traced) -> Traced:
        bound = self._bound(traced)
        for piece in traced.pieces:
            self._check_place(traced, piece)
        for use in traced.uses:
            self._check_use(traced, use)
        for code in traced.code:
            self._check_names(traced, code, bound)
        names = [each.name.id for each in traced.placeholders]
        if len(set(names)) < len(names):
            raise Refusal(Cause.IMMOVABLE, traced.placeholders[-1].call)
        return traced

    def _bound(self, traced: Traced) -> set[ast.AST]:
        own = {node for piece in traced.pieces for node in self._module.walk(piece)}
        return {
            each for bindings in self._scope.bindings.values() for each in bindings if each in own
        }

    def _check_place(self, traced: Traced, piece: ast.stmt) -> None:
        """The function must be traced if, and only if, the piece was reached."""
        there = self._context(piece)
        first = traced.uses[0].at if traced.uses else traced.anchor
        here = self._context(first)
        is_late = start_of(piece) > start_of(first)
        if piece in traced.ends or is_late:
            start, end = sorted([start_of(piece), start_of(self._program.statement_of(first))])
            exits = (n for n in self._program.values.nodes if isinstance(n, _EXITS))
            may_leave = any(start < start_of(n) < end and not self._pieces.of(n) for n in exits)
            if there != here or may_leave:
                raise Refusal(Cause.IMMOVABLE, piece)
        entered = (block for block, _ in here[len(there) :] if isinstance(block, ast.With))
        if there != here[: len(there)] or not all(map(self._is_neutral, entered)):
            raise Refusal(Cause.IMMOVABLE, piece)

    def _check_use(self, traced: Traced, use: TensorUse) -> None:
        module = self._module
        around = [each for each in self._context(traced.anchor) if type(each[0]) is not ast.With]
        here = [each for each in self._context(use.at) if type(each[0]) is not ast.With]
        if (
            here[: len(around)] != around
            or module.function_of(use.at) is not self._program.function
        ):
            raise Refusal(Cause.IMMOVABLE, use.at)
        if any(map(self._pieces.is_anchor, module.walk(use.node))):
            raise Refusal(Cause.IMMOVABLE, use.at)
        # Each use must mean by its names what the function's result does.
        parts = list(leaves_of(self._pieces, use.node)) if traced.is_called_once else [use.node]
        for part in parts:
            inside = set(module.walk(part))
            for name in (node for node in inside if isinstance(node, ast.Name)):
                owner = module.scope_of(name).owner(name.id)
                if owner and isinstance(owner.node, COMPREHENSIONS) and owner.node not in inside:
                    raise Refusal(Cause.IMMOVABLE, use.at)
            if not self._holds(traced, part, self._bound(traced), traced.anchor):
                raise Refusal(Cause.IMMOVABLE, use.at)
            for name in filter(self._pieces.is_built, self._pieces.reads(part)):
                later = self._scope.bindings[name.id]
                last = max(map(start_of, module.flow.reaching(name)))
                if any(start_of(b) > last and self._pieces.of(b) in traced.pieces for b in later):
                    raise Refusal(Cause.IMMOVABLE, use.at)
        for value in self.feed(use).values() if not use.is_static else ():
            goal = traced.anchor if traced.is_called_once else use.at
            is_there = goal in module.ancestors(value) and not traced.is_called_once
            if not is_there and not self._stay_the_same(self._pieces.reads(value), value, goal):
                raise Refusal(Cause.IMMOVABLE, value)

    def _check_names(self, traced: Traced, code: ast.AST, bound: set[ast.AST]) -> None:
        module, pieces = self._module, self._pieces
        local = {getattr(each, "id", None) or getattr(each, "name", "") for each in bound}
        inside = set(module.walk(code))
        for name in pieces.reads(code):
            bindings = module.flow.reaching(name)
            if name.id in local and bound.isdisjoint(bindings):
                traced.hiding.update(b for b in bound if getattr(b, "id", "") == name.id)
            elif name.id in local and not bound.issuperset(bindings):
                raise Refusal(Cause.IMMOVABLE, name)
            # A value that the round before left is no longer there.
            is_carried = any(start_of(b) > start_of(name) and b not in inside for b in bindings)
            is_own_start = isinstance(code, ast.Assign | ast.AugAssign) and inside & set(bindings)
            if not bound.isdisjoint(bindings) and (is_carried or is_own_start):
                raise Refusal(Cause.IMMOVABLE, name)
            if pieces.is_built(name) and not all(map(pieces.of, bindings)):
                raise Refusal(Cause.IMMOVABLE, name)
        if isinstance(code, ast.stmt) and not self._holds(traced, code, bound, code):
            raise Refusal(Cause.IMMOVABLE, code)

    def _holds(self, traced: Traced, code: ast.AST, bound: set[ast.AST], since: ast.AST) -> bool:
        """Whether what the code takes from around the function is the same when it is traced."""
        flow = self._module.flow
        names = [n for n in self._pieces.reads(code) if not bound.issuperset(flow.reaching(n))]
        is_at_once = traced.is_called_once or traced.uses != traced.value_uses or not traced.uses
        goals: list[ast.AST] = [traced.anchor] * is_at_once
        goals += [] if traced.is_called_once else [use.at for use in traced.value_uses]
        goals += [code] if since is not code else []
        own = set(traced.pieces)
        return all(self._stay_the_same(names, since, goal, own) for goal in goals)

    def _stay_the_same(
        self,
        names: Iterable[ast.Name],
        one: ast.AST,
        other: ast.AST,
        own: Container[ast.stmt | None] = (),
    ) -> bool:
        earlier, later = sorted([one, other], key=start_of)
        start = start_of(self._program.statement_of(earlier))
        # An assignment takes effect after its value, but a loop brings later code before it.
        last = self._program.statement_of(later)
        end = start_of(last if isinstance(last, ast.Assign) else later)
        end = max([end, *map(end_of, self._loops(other) - self._loops(one))])
        events = (e for n in names for e in [*self._scope.bindings[n.id], *self._pieces.changes(n)])
        return not any(start <= start_of(e) < end for e in events if self._pieces.of(e) not in own)

    def _loops(self, node: ast.AST) -> set[ast.AST]:
        context = self._program.context(node)
        return {block for block, _ in context if isinstance(block, (*LOOPS, *COMPREHENSIONS))}

    def _context(self, node: ast.AST) -> list[tuple[ast.AST, int]]:
        """Without the blocks of which only a device is left."""
        placements = self._scaffolding.placements
        return [
            (block, arm)
            for block, arm in self._program.context(node)
            if not any(item in placements for item in getattr(block, "items", ()))
        ]

    def _is_guard(self, block: ast.AST) -> bool:
        values, items = self._program.values, getattr(block, "items", ())
        return isinstance(block, ast.Try) or any(
            expected_error(values, item.context_expr) for item in items
        )

    def _is_neutral(self, block: ast.With) -> bool:
        """Whether code that was built before the block builds the same inside it."""
        values = self._program.values
        return all(
            expected_error(values, item.context_expr)
            or values.own_method(item.context_expr) == "subTest"
            or item in self._scaffolding.items.get(block, ())
            for item in block.items
        )
