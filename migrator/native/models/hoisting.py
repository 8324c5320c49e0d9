"""Takes what makes variables out of the statements that compute, so that it runs only once."""

import ast
from dataclasses import replace

from migrator.native.flow.marking import Flow, flows, has_maker, leaves_of
from migrator.native.flow.references import key_of, keys, rename, uses_in, uses_of
from migrator.native.program import Form, Maker, Program
from migrator.native.tree.names import (
    COMPREHENSIONS,
    LOOPS,
    Scope,
    class_of,
    last_word,
    own_parts,
    owner_of,
    parameters_of,
    scope_of,
    statements_in,
)
from migrator.native.tree.origins import is_compound


class Hoister:
    """It remembers who holds which variables, so that reuse becomes use of the same object."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._holders: dict[frozenset[int], ast.stmt] = {}

    def hoist(self, scope: Scope) -> None:
        self._put_off(scope)
        program, flow = self._program, Flow(self._program, scope)
        for statement in list(statements_in(scope)):
            for node in self._makers_in(statement):
                maker = program.makers[node]
                if self._share(node, maker, statement):
                    continue
                loops = self._loops_around(node, scope)
                is_repeated = bool(loops) and _is_the_same_each_round(maker)
                holder: ast.stmt | None
                is_alone = getattr(statement, "value", None) is node and not isinstance(
                    statement, ast.Return
                )
                if is_repeated or (flow.is_own(statement) and not is_alone):
                    holder = self._take_out(
                        node,
                        maker,
                        loops[-1] if is_repeated else statement,
                        bool(loops) and not is_repeated,
                    )
                else:
                    holder = statement if is_alone else None
                if holder and maker.variables:
                    self._holders.setdefault(frozenset(maker.variables), holder)

    def _put_off(self, scope: Scope) -> None:
        """A variable that a tensor gives its shape, where no attribute can hold it."""
        program = self._program
        Flow(program, scope)  # It marks the sizes that come from tensors.
        for node in [n for each in statements_in(scope) for n in self._makers_in(each)]:
            maker = program.makers[node]
            has_no_attribute = class_of(program, scope) is None or self._loops_around(node, scope)
            if has_no_attribute and not maker.is_keras and flows(program, node):
                statement = program.statement_of(node)
                word = last_word(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
                holder = program.expression(f"{program.helper('Lazy', node)}()")
                program.makers[holder] = Maker(
                    maker.made, Form.MODULE, f"lazy_{word or maker.word}", is_lazy=True
                )
                del program.makers[node]
                program.flowing[holder] = False
                program.flowing[
                    program.rewrite(node, "$holder(lambda: $make)", holder=holder, make=node)
                ] = True

    def _makers_in(self, statement: ast.stmt) -> list[ast.expr]:
        program = self._program
        found = [n for n in own_parts(statement) if n in program.makers and isinstance(n, ast.expr)]
        outer = [n for n in found if not any(each in found for each in program.ancestors(n))]
        return sorted(outer, key=lambda node: min(program.makers[node].variables, default=0))

    def _loops_around(self, node: ast.AST, scope: Scope) -> list[ast.stmt]:
        program = self._program
        inside = (
            e for e in program.ancestors(node) if e is not scope and program.is_within(e, scope)
        )
        return [program.statement_of(e) for e in inside if isinstance(e, (*LOOPS, *COMPREHENSIONS))]

    def _share(self, node: ast.expr, maker: Maker, statement: ast.stmt) -> bool:
        program, holder = self._program, self._holders.get(frozenset(maker.variables))
        is_wrapper = any(
            key_of(program, n) and program.elements(n) and program.is_a(n, "cell")
            for n in ast.walk(node)
        )
        if holder is None or (is_wrapper and not _is_loop(program, node, holder)):
            return False
        if not isinstance(holder, ast.Assign):
            return False
        if maker.form is Form.NONE or program.enclosing(node, ast.ClassDef) in program.classes(
            holder.value
        ):
            return False  # It is a part of the making of that object.
        owner = program.enclosing(holder, ast.ClassDef)
        if owner and last_word(getattr(node, "func", node)) == owner.name:
            del self._holders[frozenset(maker.variables)]  # It makes the object that holds them.
            return False
        target = holder.targets[0]
        is_visible = program.is_within(statement, scope_of(program, holder))
        if not is_visible and not (
            isinstance(target, ast.Attribute) and class_of(program, scope_of(program, statement))
        ):
            program.decline(
                node,
                f"it reuses variables that line {program.line_of(holder)} made in another "
                "function; hold them in one module, and call that",
            )
        program.flowing[program.rewrite(node, program.text(target))] = False
        return True

    def _take_out(self, node: ast.expr, maker: Maker, before: ast.stmt, is_local: bool) -> ast.stmt:
        program, statement = self._program, self._program.statement_of(node)
        inline = program.enclosing(node, (*COMPREHENSIONS, ast.Lambda))
        if inline and program.is_within(inline, statement) and not _is_the_same_each_round(maker):
            program.decline(node, "it makes new variables in a comprehension; write that as a loop")
        word = maker.word
        target = last_word(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
        if (
            maker.is_lazy
            and len(target) > 3
            and word.startswith(("dense", "conv", "add_"))
            and program.parent(node) is getattr(statement, "value", None)
        ):
            word = f"{target}_layer"
        name = (program.fresh_name if is_local else program.fresh_target)(word, statement)
        program.flowing[program.rewrite(node, name)] = False
        holder = program.statement(f"{name} = $maker", maker=node)
        program.insert_before(before, [holder])
        return holder  # type: ignore[no-any-return]


def _is_loop(program: Program, node: ast.expr, holder: ast.stmt) -> bool:
    """Two loops over one cell, and not a cell and what wraps it, which have the same variables."""
    return program.text(node) == program.text(getattr(holder, "value", holder))


def _is_the_same_each_round(maker: Maker) -> bool:
    distinct = {(each.invocation, tuple(each.variables)) for each in maker.made}
    return len(maker.made) > len(distinct) == len({each.invocation for each in maker.made})


def tell_versions_apart(program: Program, scope: Scope, flow: Flow, *, is_home: bool) -> None:
    """What moves is run later, by when a name that is bound again has its last value."""
    leaves = list(leaves_of(program, scope, is_home=is_home))
    is_kept_in_self = not is_home or class_of(program, scope) is not None
    for position, leaf in enumerate(leaves):
        if (
            flow.moves(leaf)
            or leaf in program.stays
            or not (has_maker(program, leaf) or is_kept_in_self)
        ):
            continue
        own = uses_of(program, leaf)
        for key in keys(program, own.writes) - keys(
            program, own.reads if is_compound(leaf) else ()
        ):
            later = leaves[position + 1 :]
            end = next((each for each in later if _binds(program, each, key)), None)
            users = later[: later.index(end) + 1] if end else []
            is_read = any(
                flow.moves(e) and key in keys(program, uses_of(program, e).reads) for e in users
            )
            if (
                end
                and is_read
                and (is_kept_in_self or flow.moves(end) or _is_needed_after(program, leaf, end))
            ):
                _rename_version(program, key, leaf, users, flow)


def _binds(program: Program, statement: ast.stmt, key: str) -> bool:
    writes = uses_of(program, statement).writes
    return key in keys(program, (w for w in writes if not isinstance(w.ctx, ast.Load)))  # type: ignore[attr-defined]


def _is_needed_after(program: Program, leaf: ast.stmt, end: ast.stmt) -> bool:
    own = {
        n
        for node in ast.walk(leaf)
        if node in program.makers
        for n in program.makers[node].variables
    }
    later = (
        c for c in program.nodes(ast.Call) if (program.time(c) or 0) > (program.time(end) or 0)
    )
    return any(own.intersection(ran.variables) for call in later for ran in program.note(call).runs)


def _rename_version(
    program: Program, key: str, leaf: ast.stmt, users: list[ast.stmt], flow: Flow
) -> None:
    word, end = key.removeprefix("self."), users[-1]
    is_numbered = (f"{word}_{number}" for number in range(1, 1000))
    naming = program.fresh_name if word == key else program.fresh_target
    new = next(name for each in is_numbered if (name := naming(each, leaf)).endswith(each))
    before = set(uses_of(program, leaf).reads)
    nodes = [n for n in ast.walk(leaf) if isinstance(n, ast.expr) and n not in before]
    nodes += [read for each in users[:-1] for read in uses_of(program, each).reads]
    at_the_end = [read for read in uses_of(program, end).reads if key_of(program, read) == key]
    if at_the_end and (is_compound(end) or isinstance(end, ast.AugAssign)):
        again = program.statement(f"{key} = {new}")
        program.flowing[again.value] = flow.moves(end)
        program.flowing |= dict.fromkeys(at_the_end, flow.moves(end))
        program.insert_before(end, [again])
    else:
        nodes += at_the_end
    rename(program, [node for node in nodes if key_of(program, node) == key], new)


def keep_in_self(
    program: Program, method: ast.FunctionDef, moving: list[ast.stmt], owner: ast.ClassDef
) -> list[ast.stmt]:
    """Its own values that moving statements read become attributes. Returns what now moves too."""
    bound: set[str] = set()
    reads = [
        r for each in moving for r in uses_of(program, each, bound).reads if isinstance(r, ast.Name)
    ]
    scopes = {each for m in moving for each in program.ancestors(m) if isinstance(each, ast.With)}
    reads += [
        r
        for each in scopes
        for r in uses_in(program, own_parts(each)).reads
        if isinstance(r, ast.Name) and r.id not in bound
    ]
    reads = [
        r
        for r in reads
        if r.id != "self" and not flows(program, r) and owner_of(program, r) is method
    ]
    added = []
    for name in dict.fromkeys(
        read.id for read in reads if read.id not in program.passed.get(method, ())
    ):
        own = [read for read in reads if read.id == name]
        first = min(
            (program.statement_of(read) for read in own),
            key=lambda s: list(statements_in(method)).index(s),
        )
        first = next((each for each in moving if program.is_within(first, each)), first)
        added += _keep(program, method, owner, own, first, name in bound)
    return added


def _keep(
    program: Program,
    method: ast.FunctionDef,
    owner: ast.ClassDef,
    reads: list[ast.Name],
    first: ast.stmt,
    is_rebound: bool,
) -> list[ast.stmt]:
    name = reads[0].id
    mentions = [
        n for n in ast.walk(method) if isinstance(n, ast.Name) and key_of(program, n) == name
    ]
    stores = [n for n in mentions if not isinstance(n.ctx, ast.Load)]
    copies = (s for s in method.body if isinstance(s, ast.Assign) and program.text(s.value) == name)
    known = next(
        (program.text(s.targets[0]) for s in copies if program.text(s).startswith("self.")), ""
    )
    order = list(statements_in(method)) + list(ast.walk(method))
    last = max(stores, key=lambda each: order.index(program.statement_of(each)), default=None)
    if last and not is_rebound and (twin := _assigned_with(program, last)):
        rename(program, reads, twin)
        return []
    wanted = "scope_name" if name == "name" else name
    attribute = known if known and not stores else program.fresh_attribute(wanted, owner)
    is_plain = all(isinstance(program.parent(n), ast.Assign | ast.Tuple) for n in stores)
    is_local = stores and name not in [each.arg for each in method.args.args]
    if is_local and is_plain and not is_rebound:
        rename(program, mentions, attribute)
        return []
    if attribute != known:
        copy = program.statement(f"{attribute} = {name}")
        is_given = name in parameters_of(method) and not stores
        program.insert_before(
            _first_after_docstring(program, method) if is_given else first, [copy]
        )
        program.stays.add(copy)
    if not is_rebound:
        rename(program, reads, attribute)
        return []
    again = program.statement(f"{name} = {attribute}")
    program.flowing[again.value] = True
    program.flowing |= dict.fromkeys(reads, True)
    program.insert_before(first, [again])
    return [again]


def _assigned_with(program: Program, name: ast.Name) -> str:
    """The attribute in `self.cell = cell = ...`, if nothing else sets it."""
    targets = getattr(program.parent(name), "targets", ())
    own = next((text for each in targets if (text := program.text(each)).startswith("self.")), "")
    stores = (n for n in program.nodes(ast.Attribute) if not isinstance(n.ctx, ast.Load))
    return own * (sum(program.text(each) == own for each in stores) == 1)


def _first_after_docstring(program: Program, method: ast.FunctionDef) -> ast.stmt:
    body = method.body[bool(ast.get_docstring(method)) :]
    return next(s for s in body if s not in program.stays and "__init__(" not in program.text(s))


def make_late(
    program: Program, method: ast.FunctionDef, flow: Flow, owner: ast.ClassDef | None
) -> None:
    """A variable whose shape is that of a tensor is made by the first call."""
    for statement in list(statements_in(method)):
        value = getattr(statement, "value", None)
        if not (
            isinstance(statement, ast.Assign) and value in program.makers and flow.is_own(statement)
        ):
            continue
        is_in_a_loop = any(
            isinstance(e, LOOPS)
            for e in program.ancestors(statement)
            if program.is_within(e, method)
        )
        key = key_of(program, statement.targets[0])
        if owner is None or is_in_a_loop or not key:
            program.decline(
                statement,
                "the shape or the arguments of what it makes come from a tensor; move it "
                "into a function of its own",
            )
        attribute = key if "." in key else program.fresh_attribute(key, owner)
        mentions = [n for n in ast.walk(method) if isinstance(n, ast.Name) and n.id == key]
        is_single = sum(not isinstance(n.ctx, ast.Load) for n in mentions) <= 1
        program.makers[value] = replace(program.makers[value], is_lazy=True)
        lazy = program.statement(f"if {attribute} is None:\n    {attribute} = $maker", maker=value)
        program.flowing[lazy.test] = True
        program.effects.add(lazy)
        named = program.statements(f"{key} = {attribute}" * (not is_single))
        program.flowing |= {each.value: True for each in named}  # type: ignore[attr-defined]
        program.replace(statement, [lazy, *named])
        rename(program, [n for n in mentions if is_single and program.is_attached(n)], attribute)
        start = program.statement(f"{attribute} = None")
        program.flowing[start.value] = False
        program.insert_before(_first_after_docstring(program, method), [start])
        program.stays.add(start)


def list_of(maker: Maker) -> Maker:
    forms = {
        Form.VARIABLE: Form.CONTAINER,
        Form.CONTAINER: Form.CONTAINER,
        Form.MODULE: Form.LIST_OF_MODULES,
    }
    return replace(maker, form=forms.get(maker.form, Form.NONE))
