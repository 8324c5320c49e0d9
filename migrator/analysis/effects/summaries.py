"""Boils a file down to what each definition does and what it refers to, without its tree."""

import ast
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from migrator.analysis.effects.kinds import (
    ATTRIBUTE_EFFECTS,
    BUILDS,
    PLAIN_PACKAGES,
    Effect,
    effect_of,
)
from migrator.analysis.names.module import Module, is_within
from migrator.analysis.names.scopes import Function, Scope
from migrator.syntax.edits import HELPER_PREFIX

ANY_ATTRIBUTE = "*"
_THREADS = ("threading", "concurrent", "multiprocessing", "_thread")
_KEYED = frozenset({ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.Subscript})
_SHAPE_WORDS = ("shape", "len(", "ndim", "rank", "dtype", "size")


@dataclass(frozen=True, slots=True)
class Cause:
    """The construct that has an effect."""

    what: str
    path: str
    line: int

    def describe(self, seen_from: str) -> str:
        place = f"line {self.line}" if self.path == seen_from else f"{self.path}:{self.line}"
        return f"`{self.what}` ({place})"


@dataclass(eq=False, slots=True)
class Summary:
    """A piece of code. `names` are dotted imports, or `:name` for the file's own top level."""

    effects: dict[Effect, Cause] = field(default_factory=dict)
    names: dict[str, Cause] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    own_calls: dict[str, Cause] = field(default_factory=dict)  # `self.name(...)`
    assigned: tuple[str, ...] = ()  # `self.name = ...`
    # What happens as soon as it runs, leaving out nested functions and bare references.
    builds: bool = False
    calls: set[str] = field(default_factory=set)
    returns: set[str] = field(default_factory=set)  # The callees whose result it is, or "?".
    is_value: bool = False  # It is computed on import, not when it is called.


@dataclass
class ClassSummary:
    bases: list[str]
    members: dict[str, Summary]


@dataclass
class FileSummary:
    """`imports` maps a top-level name to what it was imported from."""

    definitions: dict[str, Summary] = field(default_factory=dict)
    classes: dict[str, ClassSummary] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    fixtures: dict[str, bool] = field(default_factory=dict)  # Whether each is `autouse`.


def summarize_file(module: Module) -> FileSummary:
    summary = FileSummary()
    for name, bindings in module.index.top.bindings.items():
        last = bindings[-1]
        if name == "*":
            summary.stars = [module.imported(b)[:-1] for b in bindings if isinstance(b, ast.alias)]
        elif meaning := module.meaning(bindings):
            summary.imports[name] = meaning
        elif name.startswith(HELPER_PREFIX):
            summary.definitions[name] = Summary()
        elif isinstance(last, ast.ClassDef):
            summary.classes[name] = summarize_class(module, last)
        else:
            summary.definitions[name] = _summarize_bindings(module, bindings)
            if isinstance(last, Function) and (fixture := fixture_decorator(module, last)):
                summary.fixtures[name] = "autouse" in module.source.code(fixture)
    return summary


def fixture_decorator(module: Module, function: Function) -> ast.expr | None:
    fixtures = ("pytest.fixture", "pytest.yield_fixture")
    return next((d for d in function.decorator_list if callee_name(module, d) in fixtures), None)


def callee_name(module: Module, node: ast.expr) -> str:
    """What `node`, or the function that it calls, is imported as; empty if it is not."""
    return module.resolve(node.func if isinstance(node, ast.Call) else node) or ""


def summarize_class(module: Module, node: ast.ClassDef) -> ClassSummary:
    scope = module.index.scopes[node]
    return ClassSummary(
        [name_of(module, base) or "?" for base in node.bases if not _is_object(base)],
        {name: _summarize_bindings(module, nodes) for name, nodes in scope.bindings.items()},
    )


def name_of(module: Module, node: ast.AST) -> str | None:
    """`node` as it stands in `Summary.names`, if it is imported or of the top level."""
    if dotted := module.resolve(node):
        return dotted
    if isinstance(node, ast.Name) and _owner(module, node) is module.index.top:
        return f":{node.id}"
    return None


def summarize(module: Module, nodes: Iterable[ast.AST], runs_in: ast.AST | None) -> Summary:
    """Summarizes `nodes`, which include their descendants, as code of the function `runs_in`."""
    summary = Summary()
    parents = module.index.parents
    for node in nodes:
        kind = type(node)
        if kind is ast.Name:
            if name := name_of(module, node):
                while name[0] != ":" and type(parents[node]) is ast.Attribute:
                    node = parents[node]
                    name = module.resolve(node) or name
                _add_name(module, summary, name, node, runs_in)
            elif node.id in ("getattr", "eval", "exec") and _is_dynamic(module, node):  # type: ignore[attr-defined]
                _add_dynamic(module, summary, node)
        elif kind is ast.Raise:
            if getattr(getattr(node.exc, "func", None), "id", "") == "ValueError":  # type: ignore[attr-defined]
                _add(module, summary, Effect.VALIDATES, node)
        elif kind is ast.Attribute:
            if not module.resolve(node):
                _add_attribute(module, summary, node)  # type: ignore[arg-type]
        elif kind is ast.Compare and _may_compare_tensors(module, node):  # type: ignore[arg-type]
            _add(module, summary, Effect.COMPARES, node)
        elif kind in _KEYED:
            for key in _keys(node):
                if _looks_like_tensor(module, key):
                    _add(module, summary, Effect.GRAPH, key)  # An eager tensor has no hash.
    return summary


def _summarize_bindings(module: Module, bindings: list[ast.AST]) -> Summary:
    last = bindings[-1]
    statements = dict.fromkeys(module.flow.statement_of(binding) for binding in bindings)
    nodes = [node for statement in statements for node in module.walk(statement)]
    summary = summarize(module, nodes, last if isinstance(last, Function) else None)
    summary.is_value = not isinstance(last, Function | ast.ClassDef)
    for node in nodes:
        if isinstance(node, ast.Return) and module.function_of(node) is last:
            summary.returns |= makers_of(module, node.value)
    return summary


def makers_of(module: Module, node: ast.expr | None) -> set[str]:
    """The names of the functions that may have given `node` its value; "?" for anything else."""
    makers: set[str] = set()
    pending, seen = [node], set()
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        if isinstance(value, ast.Name) and (bindings := module.flow.reaching(value)):
            pending += map(module.assigned_value, bindings)
        elif isinstance(value, ast.BinOp):
            pending += [x for x in (value.left, value.right) if not isinstance(x, ast.Constant)]
        elif isinstance(value, ast.Subscript):
            pending.append(value.value)
        else:
            makers.add((isinstance(value, ast.Call) and name_of(module, value.func)) or "?")
    return makers


def _owner(module: Module, name: ast.Name) -> Scope | None:
    return module.index.name_scopes[name].owner(name.id) if type(name.ctx) is ast.Load else None


def _is_object(base: ast.expr) -> bool:
    return isinstance(base, ast.Name) and base.id == "object"


def _is_dynamic(module: Module, builtin: ast.AST) -> bool:
    call = module.call_of(builtin)
    return call is not None and not any(isinstance(a, ast.Constant) for a in call.args[1:2])


def _add_dynamic(module: Module, summary: Summary, builtin: ast.AST) -> None:
    """A computed attribute of an object may be any method; of a module, anything at all."""
    call = module.call_of(builtin)
    owner = call.args[0] if call and len(call.args) > 1 else None
    if getattr(builtin, "id", "") == "getattr" and owner and _is_object_name(module, owner):
        summary.attributes.add(ANY_ATTRIBUTE)
    else:
        _add(module, summary, Effect.UNKNOWN, builtin)


def _is_object_name(module: Module, node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id != "self" and not name_of(module, node)


def _cause(module: Module, node: ast.AST) -> Cause:
    what = "".join(module.source.code(node).split())
    if len(what) > 50:
        what = "." + node.attr if isinstance(node, ast.Attribute) else what[:47] + "..."
    return Cause(what, module.path, node.lineno)  # type: ignore[attr-defined]


def _add(module: Module, summary: Summary, effect: Effect, node: ast.AST) -> None:
    if effect and effect not in summary.effects:
        summary.effects[effect] = _cause(module, node)


def _add_name(
    module: Module, summary: Summary, name: str, node: ast.AST, runs_in: ast.AST | None
) -> None:
    root = name.partition(".")[0]
    if root in _THREADS:
        _add(module, summary, Effect.UNKNOWN, node)
    elif root == "tensorflow":
        effect = Effect.NONE if _is_type_test(module, node) else effect_of(name)
        _add(module, summary, effect, node)
        if effect & BUILDS and not summary.builds and _is_called_in(module, node, runs_in):
            summary.builds = True
    elif root not in PLAIN_PACKAGES and (root == "test" or root not in sys.stdlib_module_names):
        if name not in summary.names:
            summary.names[name] = _cause(module, node)
        if name not in summary.calls and _is_called_in(module, node, runs_in):
            summary.calls.add(name)


def _is_type_test(module: Module, node: ast.AST) -> bool:
    """Whether `node` is only a class that `isinstance` is asked about."""
    holder = module.parent(node)
    if isinstance(holder, ast.Tuple):
        holder = module.parent(holder)
    return isinstance(holder, ast.Call) and getattr(holder.func, "id", "") == "isinstance"


def _is_called_in(module: Module, node: ast.AST, function: ast.AST | None) -> bool:
    return module.call_of(node) is not None and module.function_of(node) is function


def _add_attribute(module: Module, summary: Summary, node: ast.Attribute) -> None:
    name, call = node.attr, module.call_of(node)
    summary.attributes.add(name)
    on_self = isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")
    if on_self and call and name not in summary.own_calls:
        summary.own_calls[name] = _cause(module, node)
    if on_self and type(node.ctx) is ast.Store:
        summary.assigned += (name,)
    effect = ATTRIBUTE_EFFECTS.get(name, Effect.NONE)
    if name == "run" or (name == "session" and call):
        effect = Effect.SESSION
    elif name == "shuffle" and call:
        effect = Effect.RANDOM
    elif name.startswith("assertRaises"):
        effect = Effect.RAISES
    elif name.startswith(("assertAll", "assertNotAll")):
        effect = Effect.EVALUATE
    elif name == "shape":
        effect = Effect.SHAPE
    elif name == "name" and not on_self and not _is_dtype(node.value):
        effect = Effect.GRAPH  # An eager tensor has no name.
    elif name == "value" and not on_self and not _is_shape_entry(module, node.value):
        # May be a `Dimension` that no rule can see.
        effect = Effect.NONE if "FLAGS" in module.source.code(node) else Effect.GRAPH
    _add(module, summary, effect, node)


def _is_dtype(node: ast.expr) -> bool:
    return "dtype" in (getattr(node, "attr", None) or getattr(node, "id", ""))


def _is_shape_entry(module: Module, node: ast.expr) -> bool:
    """Whether `node` is `x.shape[i]` or the like, whose `.value` the rules rewrite."""
    if not isinstance(node, ast.Subscript):
        return False
    shape = module.value_of(node.value)
    shape = shape.func if isinstance(shape, ast.Call) else shape
    return isinstance(shape, ast.Attribute) and shape.attr in ("shape", "get_shape", "dims")


def _may_compare_tensors(module: Module, node: ast.Compare) -> bool:
    if not any(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops):
        return False
    for side in (node.left, *node.comparators):
        if isinstance(side, ast.Constant) and isinstance(side.value, str):
            return False
        if is_within(module.resolve(side) or "", "tensorflow"):
            return False
    return not any(word in module.source.code(node) for word in _SHAPE_WORDS)


def _keys(node: ast.AST) -> list[ast.expr]:
    """What `node` hashes."""
    match node:
        case ast.Dict(keys=keys) | ast.Set(elts=keys):
            return [key for key in keys if key]
        case ast.DictComp(key=key) | ast.SetComp(elt=key):
            return [key]
        case ast.Subscript(slice=ast.Call() as key, ctx=ast.Store()):
            return [key]
    return []


def _looks_like_tensor(module: Module, key: ast.expr) -> bool:
    """Whether `key` is an op or a comparison, as the conditions of a `tf.case` are."""
    value = module.value_of(key)
    if isinstance(value, ast.Call):
        return effect_of(callee_name(module, value)) is Effect.TENSORS
    return isinstance(value, ast.Compare)
