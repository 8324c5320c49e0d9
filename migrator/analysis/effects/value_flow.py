"""Reads, within one definition, where each value may come from and where it goes."""

import ast

from msgspec.structs import replace

from migrator.analysis.effects.habits import habits_of
from migrator.analysis.effects.kinds import BUILDS, STATIC_ATTRIBUTES, is_plain_package
from migrator.analysis.effects.summary import (
    FALLBACK,
    HASHED,
    PLAIN_BRANCH,
    SIZE,
    TENSOR,
    UNLESS,
    Details,
    Site,
    Sources,
)
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import (
    is_builtin,
    is_type_test,
    name_of,
    root_of,
    source_of,
)
from migrator.analysis.names.scopes import COMPREHENSIONS, Function, children
from migrator.tables.effects import Effect, effect_of, public_name

_NONE: Sources = frozenset()
_TENSOR: Sources = frozenset({TENSOR})
_PLAIN_ATTRIBUTES = STATIC_ATTRIBUTES | {"name", "run", "eval", "evaluate", "numpy", "keys"}
_PLAIN_BUILTINS = (
    *("len", "range", "int", "float", "bool", "str", "repr", "type", "id"),
    *("isinstance", "issubclass", "hasattr", "callable", "super"),
)
_COLLECTORS = ("append", "extend", "insert", "add", "update", "setdefault")
_OF_CONTAINERS = ("get", "pop", "values", "items", "copy", "setdefault", "indices", "value")
_SEARCHES = ("index", "remove", "count")
_OF_TENSORS = {"name": Effect.GRAPH, "shape": Effect.SHAPE}


def details_of(module: Module, nodes: list[ast.AST]) -> Details:
    """`nodes` include their descendants."""
    details = _Reader(module, nodes).read()
    details.habits = habits_of(module, nodes)
    details.yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
    return details


class _Reader:
    def __init__(self, module: Module, nodes: list[ast.AST]) -> None:
        self._module = module
        self._nodes = nodes
        self._details = Details()
        self._function = nodes[0] if nodes and isinstance(nodes[0], Function) else None
        self._held: dict[ast.AST, Sources] = {}  # By binding.
        self._known: dict[ast.AST, Sources] = {}

    def read(self) -> Details:
        # A loop feeds later values to earlier code, so this repeats until nothing is added.
        while self._follow_bindings():
            self._known.clear()
        if self._function:
            signature = self._function.args
            names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
            self._details.parameters = tuple(name for name in names if name not in ("self", "cls"))
        for node in self._nodes:
            self._note(node)
        return self._details

    def _follow_bindings(self) -> bool:
        grew = False
        for node in self._nodes:
            for binding, value in self._given(node):
                if value and self._is_fallback(node):
                    value = frozenset(FALLBACK + each.removeprefix(FALLBACK) for each in value)
                held = self._held.get(binding, _NONE)
                if not value <= held:
                    self._held[binding], grew = held | value, True
        return grew

    def _is_fallback(self, node: ast.AST) -> bool:
        """Whether `node` is in a branch on a size being known, as eagerly it always is."""
        tests = (each.test for each in self._module.ancestors(node) if isinstance(each, ast.If))
        return any(map(self._asks_if_known, tests))

    def _asks_if_known(self, test: ast.expr) -> bool:
        match test:
            case ast.Compare(ast.Name() as name, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                # For a parameter, None says that the caller gave no value.
                return not any(isinstance(b, ast.arg) for b in self._module.flow.reaching(name))
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return True
        return any(getattr(n, "attr", "") == "is_fully_defined" for n in self._module.walk(test))

    def _given(self, node: ast.AST) -> list[tuple[ast.AST, Sources]]:
        """The local bindings that `node` puts something into."""
        module = self._module
        match node:
            case ast.Name(ctx=ast.Store()):
                before = self._name(node) if type(module.parent(node)) is ast.AugAssign else _NONE
                return [(node, self._assigned_to(node) | before)]
            case ast.Subscript(owner, ctx=ast.Store()) if value := source_of(module, node):
                return self._into(owner, self._of(value))
            case ast.Call(ast.Attribute(owner, method), arguments) if method in _COLLECTORS:
                return self._into(owner, self._of_all(arguments))
            case ast.Return(value) | ast.Yield(value) | ast.YieldFrom(value) if value:
                return [(module.function_of(node) or node, self._of(value))]
            case ast.Call(ast.Name() as callee):
                return self._into_local_function(node, callee)
            case ast.Name(ctx=ast.Load()) if not module.call_of(node):
                # A function that is passed on, to `map_fn` say, may be given anything.
                return [(p, _TENSOR) for f in self._local(node) for p in _parameters(f)]
            case ast.Lambda():
                return [(parameter, _TENSOR) for parameter in _parameters(node)]
        return []

    def _assigned_to(self, target: ast.AST) -> Sources:
        """In `a, b = x, y` and `a, b = f()`, each target takes only its own part."""
        module = self._module
        value, targets = source_of(module, target), module.parent(target)
        if isinstance(targets, ast.Tuple) and module.assigned_value(targets) and _is_flat(targets):
            position = targets.elts.index(target)  # type: ignore[arg-type]
            if isinstance(value, ast.Tuple) and _is_flat(value):
                return self._of_all(value.elts[position : position + 1])
            if isinstance(value, ast.Call):
                return (
                    frozenset(s.replace("()", f"({position})") for s in self._of(value))
                    if self._is_of_project(value)
                    else self._of(value)
                )
        return self._of(value) if value else _NONE

    def _is_of_project(self, call: ast.Call) -> bool:
        name = name_of(self._module, call.func)
        return name is not None and _is_followed(name)

    def _into(self, owner: ast.expr, value: Sources) -> list[tuple[ast.AST, Sources]]:
        while isinstance(owner, ast.Subscript):
            owner = owner.value
        is_name = isinstance(owner, ast.Name)
        return [(b, value) for b in self._module.flow.reaching(owner)] if is_name else []  # type: ignore[arg-type]

    def _local(self, name: ast.Name) -> list[Function]:
        module = self._module
        bindings = module.flow.reaching(name)
        return [b for b in bindings if isinstance(b, Function) and module.function_of(b)]

    def _into_local_function(self, call: ast.Call, name: ast.Name) -> list[tuple[ast.AST, Sources]]:
        functions = self._local(name)
        given = self._of_all([*call.args, *call.keywords]) if functions else _NONE
        return [(parameter, given) for function in functions for parameter in _parameters(function)]

    def _of_all(self, nodes: list[ast.expr] | list[ast.AST]) -> Sources:
        return _NONE.union(*map(self._of, nodes))

    def _of(self, node: ast.AST) -> Sources:
        if node not in self._known:
            self._known[node] = self._sources(node)
        return self._known[node]

    def _sources(self, node: ast.AST) -> Sources:
        if isinstance(node, ast.Name | ast.Attribute) and (name := name_of(self._module, node)):
            return _of_import(name)
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Attribute(owner, name):
                if name in _PLAIN_ATTRIBUTES:
                    return _NONE
                return _unless_defined(name, self._of(owner)) | {f"@{name}"}
            case ast.Subscript(owner) | ast.Lambda(body=owner):
                return self._of(owner)
            case ast.IfExp(_, body, orelse):
                return self._of(body) | self._of(orelse)
            case ast.Call():
                return self._of_call(node)
            case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
                return self._of_all(children(node))
            case ast.Compare() | ast.JoinedStr() | ast.UnaryOp(ast.Not()):
                return _NONE
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                return _NONE
        is_loop = isinstance(node, COMPREHENSIONS)
        return self._of_all([n for n in children(node) if not (is_loop and _is_clause(n))])

    def _name(self, name: ast.Name) -> Sources:
        found = _NONE
        for binding in self._module.flow.reaching(name):
            found |= self._held.get(binding, _NONE)
            if isinstance(binding, ast.arg) and binding.arg not in ("self", "cls"):
                signature = self._module.index.parents[binding]
                owner = self._module.index.parents[signature]
                if owner is self._function:
                    is_rest = binding in (signature.vararg, signature.kwarg)  # type: ignore[attr-defined]
                    found |= {"(" if is_rest else f"({binding.arg}"}
                elif getattr(owner, "decorator_list", None) or self._is_method(owner):
                    found |= _TENSOR  # Its callers are not in sight.
        return found

    def _is_method(self, function: ast.AST) -> bool:
        return isinstance(self._module.parent(function), ast.ClassDef)

    def _of_call(self, call: ast.Call) -> Sources:
        module = self._module
        name = name_of(module, call.func)
        method = "" if name else getattr(call.func, "attr", "")
        if method in _PLAIN_ATTRIBUTES or is_builtin(module, call.func, *_PLAIN_BUILTINS):
            return _NONE
        if name and name.partition(".")[0] in ("numpy", "math"):
            return _NONE
        given = self._of_all([*call.args, *call.keywords])
        if name and name.startswith("tensorflow."):
            return _of_import(name) or (given if "nest." in name else _NONE)
        # What a function of the project makes of its arguments is in its own details.
        if self._is_of_project(call):
            return frozenset({f"{name}()"})
        return self._of(call.func) | (_unless_defined(method, given) if method else given)

    def _note(self, node: ast.AST) -> None:
        module, details = self._module, self._details
        match node:
            case ast.Compare():
                self._note_comparison(node)
            case ast.Call():
                self._note_call(node)
            case ast.Dict(keys) | ast.Set(keys):
                self._note_hashing([key for key in keys if key], node)
            case ast.DictComp(key) | ast.SetComp(key):
                self._note_hashing([key], node)
            case ast.Subscript(_, key, ast.Store()):
                self._note_hashing([key], node)
        if isinstance(node, ast.Attribute) and node.attr in _OF_TENSORS:
            self._note_use([node.value], _OF_TENSORS[node.attr], node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            self._note_store(node)
        elif isinstance(node, ast.Name | ast.Attribute) and self._is_passed_on(node):
            callee = name_of(module, node) or f"@{getattr(node, 'attr', '')}"
            if callee != "@" and _is_followed(callee):
                details.passes.append((callee, None, _TENSOR))
        elif node is self._function:
            details.returns = self._held.get(node, _NONE)
            details.returned_parts = self._returned_parts()

    def _returned_parts(self) -> tuple[Sources, ...]:
        module = self._module
        returns = (node for node in self._nodes if isinstance(node, ast.Return))
        values = [each.value for each in returns if module.function_of(each) is self._function]
        tuples = [each.elts for each in values if isinstance(each, ast.Tuple) and _is_flat(each)]
        if len(tuples) < len(values) or len(set(map(len, tuples))) != 1:
            return ()
        return tuple(self._of_all(list(parts)) for parts in zip(*tuples, strict=True))

    def _is_passed_on(self, node: ast.expr) -> bool:
        module = self._module
        is_part = isinstance(module.parent(node), ast.Attribute | ast.ClassDef | ast.ExceptHandler)
        return not (is_part or module.call_of(node) or is_type_test(module, node))

    def _note_store(self, target: ast.AST) -> None:
        value = source_of(self._module, target)
        while isinstance(target, ast.Subscript):
            target = target.value
        if value and isinstance(target, ast.Attribute):
            self._details.stores.append((f"@{target.attr}", self._of(value)))
        elif value and self._function is None:
            self._details.returns |= self._of(value)

    def _note_use(self, values: list[ast.expr], effect: Effect, node: ast.AST) -> None:
        if sources := self._of_all(values):
            self._details.uses.append((sources, effect, Site.of(self._module, node)))

    def _note_hashing(self, keys: list[ast.expr], node: ast.AST) -> None:
        """An eager tensor has no hash."""
        if sources := self._of_all(keys):
            site = replace(Site.of(self._module, node), name=HASHED)
            self._details.uses.append((sources, Effect.GRAPH, site))

    def _note_comparison(self, node: ast.Compare) -> None:
        sides = [node.left, *node.comparators]
        for operator, left, right in zip(node.ops, sides, sides[1:], strict=False):
            if isinstance(operator, ast.Eq | ast.NotEq):
                if not any(map(self._is_no_number, (left, right))):
                    self._note_use([left, right], Effect.COMPARES, node)
            elif isinstance(operator, ast.In | ast.NotIn):
                # Looking up a plain key does not compare the tensors that a dict holds.
                is_number = isinstance(left, ast.Constant) and not self._is_no_number(left)
                self._note_use([right if is_number else left], Effect.COMPARES, node)

    def _is_no_number(self, node: ast.expr) -> bool:
        """Whether `node` is something that is never compared with a tensor: a dtype, a mode."""
        if isinstance(node, ast.Constant):
            return node.value is None or isinstance(node.value, str)
        return (self._module.resolve(node) or "").startswith("tensorflow.")

    def _note_call(self, call: ast.Call) -> None:
        module, details = self._module, self._details
        name = name_of(module, call.func)
        method = "" if name else getattr(call.func, "attr", "")
        if method in _SEARCHES and len(call.args) == 1:
            self._note_use(call.args, Effect.COMPARES, call)
        elif is_builtin(module, call.func, "set", "frozenset", "hash"):
            self._note_hashing(call.args, call)
        elif public_name(name or "") in ("cond", "case"):
            self._note_plain_branches(call)
        if method in _COLLECTORS and isinstance(call.func, ast.Attribute):
            owner = call.func.value
            if isinstance(owner, ast.Attribute) and isinstance(root_of(owner), ast.Name):
                details.stores.append((f"@{owner.attr}", self._of_all(call.args)))
        callee = name or f"@{method}"
        if callee == "@" or not _is_followed(callee):
            return
        is_counted = True
        given = [a for a in call.args if getattr(a, "id", "") != "self" or a is not call.args[0]]
        for position, argument in enumerate(given):
            is_counted &= not isinstance(argument, ast.Starred)
            if sources := self._of(argument):
                details.passes.append((callee, position if is_counted else None, sources))
        details.passes += [(callee, w.arg, s) for w in call.keywords if (s := self._of(w.value))]

    def _note_plain_branches(self, call: ast.Call) -> None:
        """A graph makes a tensor of a branch's Python number, and eager execution does not."""
        module = self._module
        for node in module.walk(call):
            is_branch = isinstance(node, ast.Lambda) or (
                isinstance(node, ast.Name) and self._local(node) and not module.call_of(node)
            )
            if is_branch and not self._of(node):
                site = replace(Site.of(module, node), name=PLAIN_BRANCH)
                self._details.uses.append((_TENSOR, Effect.GRAPH, site))


def _unless_defined(attribute: str, sources: Sources) -> Sources:
    """What an object holds comes out of any attribute, but for those that the project defines."""
    if attribute in _OF_CONTAINERS:
        return sources
    return frozenset(each if UNLESS in each else f"{each}{UNLESS}@{attribute}" for each in sources)


def _is_flat(node: ast.Tuple) -> bool:
    return not any(isinstance(each, ast.Starred) for each in node.elts)


def _is_clause(node: ast.AST) -> bool:
    return isinstance(node, ast.comprehension)


def _parameters(function: Function | ast.Lambda) -> list[ast.AST]:
    return [node for node in children(function.args) if isinstance(node, ast.arg)]


def _is_followed(name: str) -> bool:
    """Whether `name` may be of the project."""
    root = name.partition(".")[0]
    return root != "tensorflow" and not is_plain_package(root)


def _of_import(name: str) -> Sources:
    if public_name(name) in ("shape", "size", "rank"):
        return frozenset({SIZE})
    if name.startswith("tensorflow."):
        return _TENSOR if effect_of(name) & (BUILDS | Effect.UNKNOWN | Effect.TAPE) else _NONE
    return frozenset({name}) if _is_followed(name) else _NONE
