"""Boils a file down to what each definition does and what it refers to."""

import ast
import re
from collections.abc import Callable, Iterable

from migrator.analysis.calls.declared_fixtures import declared_by, marked_in
from migrator.analysis.calls.kinds import BUILDS, PIN, effect_of_attribute, is_plain_package
from migrator.analysis.calls.on_demand import OnDemand
from migrator.analysis.calls.summary import (
    ANY_ATTRIBUTE,
    CLASS_HEADER,
    ClassSummary,
    Code,
    FileSummary,
    Site,
    Summary,
)
from migrator.analysis.names.bindings import start_of
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_type_test, makers_of, name_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.names.shape_entries import is_dimension_value, is_listed_dimension
from migrator.knowledge.effects import Effect, effect_of
from migrator.knowledge.standalone import chief_name

# These run code that the call graph cannot find, or run it outside the test's mode.
_OUT_OF_SIGHT = ("threading", "concurrent", "multiprocessing", "_thread", "importlib", "runpy")
_DYNAMIC_BUILTINS = ("getattr", "eval", "exec", "globals", "__import__")
_THE_CPU = re.compile(r"(?i)/?(device:)?cpu:0")
# What Keras does is unknown, but a model belongs to the mode in which it was made.
_MAKES_A_MODEL = re.compile(
    r"(^|\.)keras\.(.+\.)?(Sequential|Model|Input|(load|clone)_model|model_from_\w+)$"
    r"|(^|\.)keras\.applications\.(\w+\.)?[A-Z]\w+$"
)
_BUILDS_IN_KERAS = re.compile(
    r"(layers|optimizers)\.|metrics\.[A-Z]"
    r"|backend\.(?!backend|epsilon|floatx|cast_to|common|(set_)?image_|set_(epsilon|floatx))"
)


def summarize_file(module: Module, again: Callable[[], Module | None]) -> FileSummary:
    """Each definition is summarized on first use. `again` parses the file anew, if need be."""
    definitions = OnDemand(module, again, _of_definition)
    classes = OnDemand(module, again, _of_class)
    summary = FileSummary(definitions, classes)
    for name, bindings in module.index.top.bindings.items():
        last = bindings[-1]
        if name == "*":
            summary.stars = [module.imported(b)[:-1] for b in bindings if isinstance(b, ast.alias)]
        elif name.startswith(PIN):
            definitions.offer(name)
        elif meaning := module.meaning(bindings):
            summary.imports[name] = meaning
        elif isinstance(last, ast.ClassDef):
            classes.offer(name)
        else:
            definitions.offer(name)
            if declared := declared_by(module, last):
                summary.fixtures[name] = declared
    return summary


def _of_definition(module: Module, name: str) -> Summary:
    bindings = module.index.top.bindings[name]
    return Summary() if name.startswith(PIN) else _summarize_bindings(module, bindings)


def _of_class(module: Module, name: str) -> ClassSummary:
    node = module.index.top.bindings[name][-1]
    assert isinstance(node, ast.ClassDef)
    return summarize_class(module, node)


def summarize_class(module: Module, node: ast.ClassDef) -> ClassSummary:
    bindings = module.index.scopes[node].bindings
    members = {name: _summarize_bindings(module, nodes) for name, nodes in bindings.items()}
    made = [base for base in node.bases if isinstance(base, ast.Call)]
    if header := [*node.decorator_list, *made, *node.keywords]:
        members[CLASS_HEADER] = summarize(module, (n for h in header for n in module.walk(h)), node)
        members[CLASS_HEADER].nodes = None
    bases = [base for base in node.bases if getattr(base, "id", "") != "object"]
    declared = {name: declared_by(module, nodes[-1]) for name, nodes in bindings.items()}
    fixtures = {name: each for name, each in declared.items() if each}
    names = [name_of(module, base) or "?" for base in bases]
    marks = [*node.decorator_list, *map(module.flow.statement_of, bindings.get("pytestmark", ()))]
    return ClassSummary(names, members, fixtures, tuple(marked_in(module, marks)))


def summarize(module: Module, nodes: Iterable[ast.AST], runs_in: ast.AST | None) -> Summary:
    """Summarizes `nodes`, which include their descendants, as code of the function `runs_in`."""
    return _Summarizer(module, runs_in).summarize(list(nodes))


def _summarize_bindings(module: Module, bindings: list[ast.AST]) -> Summary:
    last = bindings[-1]
    statements = dict.fromkeys(module.flow.statement_of(binding) for binding in bindings)
    nodes = [node for statement in statements for node in module.walk(statement)]
    summary = summarize(module, nodes, last if isinstance(last, Function) else None)
    summary.is_value = not isinstance(last, Function | ast.ClassDef)
    summary.nodes, summary.statements = None, tuple(map(start_of, statements))
    returns = [n for n in nodes if type(n) is ast.Return and module.function_of(n) is last]
    makers = {maker for node in returns for maker in makers_of(module, node.value)}
    summary.result = result_of(makers or {"?"})
    return summary


def result_of(makers: set[str]) -> Code:
    """The node of the call graph for a value that one of these functions gave."""
    nowhere = Site("", "", 0)
    names = {name: nowhere for name in makers if not name.startswith(("tensorflow.", "?"))}
    return Code({Effect.UNKNOWN: nowhere} if "?" in makers else {}, names)


class _Summarizer:
    def __init__(self, module: Module, runs_in: ast.AST | None) -> None:
        self._module = module
        self._summary = Summary()
        self._called: set[str] = set()
        self._runs_now: dict[ast.AST | None, bool] = {runs_in: True}

    def summarize(self, nodes: list[ast.AST]) -> Summary:
        module, summary = self._module, self._summary
        for node in nodes:
            if type(node) is ast.Name:
                self._add_name(node)
            elif type(node) is ast.Attribute:
                if not module.resolve(node):
                    self._add_attribute(node)
            elif type(node) is ast.Call and type(node.func) is not ast.Attribute:
                self._note_call_of_value(node.func)
        summary.nodes = nodes
        summary.now.uncalled = frozenset(summary.now.names.keys() - self._called)
        # Most functions have no nested ones, and need not hold everything twice.
        if summary.now.attributes == summary.attributes:
            summary.now.attributes = summary.attributes
        if len(summary.now.names) == len(summary.names):
            summary.now.names = summary.names
        return summary

    def _add(self, effect: Effect, node: ast.AST) -> None:
        if effect and effect not in self._summary.effects:
            self._summary.effects[effect] = Site.of(self._module, node)

    def _is_now(self, node: ast.AST) -> bool:
        """Whether `node` runs when the summarized code does, and not only in a later call."""
        function = self._module.function_of(node)
        if function not in self._runs_now:
            self._runs_now[function] = False  # Ends recursion.
            self._runs_now[function] = function is not None and self._is_called_now(function)
        return self._runs_now[function]

    def _is_called_now(self, function: Function | ast.Lambda) -> bool:
        module = self._module
        outer = module.function_of(function)
        if isinstance(function, ast.Lambda):
            user = module.parent(function)
            is_applied = isinstance(user, ast.Call) and (
                user.func is function or getattr(user.func, "id", "") == "map"
            )
            return is_applied and self._is_now(function)
        return outer is not None and any(
            getattr(node, "id", "") == function.name and module.call_of(node) and self._is_now(node)
            for node in module.walk(outer)
        )

    def _note_call_of_value(self, callee: ast.expr) -> None:
        """`model(x)` runs `__call__`, where `Model(x)` and `build(x)` do not."""
        bindings = self._module.flow.reaching(callee) if isinstance(callee, ast.Name) else [callee]
        is_named = all(isinstance(b, Function | ast.ClassDef | ast.alias) for b in bindings)
        if not is_named and self._is_now(callee):
            self._summary.now.attributes.add("__call__")

    def _add_name(self, first: ast.Name) -> None:
        module, summary = self._module, self._summary
        name = name_of(module, first)
        if name is None:
            if first.id in _DYNAMIC_BUILTINS:
                self._add_dynamic(first)
            return
        node: ast.AST = first
        while name[0] != ":" and type(module.index.parents[node]) is ast.Attribute:
            node = module.index.parents[node]
            name = module.resolve(node) or name
        root = name.partition(".")[0]
        if root in _OUT_OF_SIGHT:
            self._add(Effect.UNKNOWN, node)
        elif root == "tensorflow":
            effect = Effect.NONE if is_type_test(module, node) else effect_of(name)
            if name.endswith((".executing_eagerly", ".in_eager_mode")):
                effect = Effect.ASKS_FOR_MODE
            elif effect is Effect.DEVICE and _chooses_the_cpu(module.call_of(node)):
                effect = Effect.NONE
            self._add(effect, node)
            if effect & BUILDS and module.call_of(node) and self._is_now(first):
                summary.now.effects.setdefault(effect, summary.effects[effect])
            elif _MAKES_A_MODEL.search(name) and module.call_of(node) and self._is_now(first):
                summary.now.effects.setdefault(Effect.VARIABLE, Site.of(module, node))
        elif not is_plain_package(root):
            if root == "keras" and module.call_of(node) and self._is_now(first):
                self._add_standalone_keras(name, node)
            if name not in summary.names:
                summary.names[name] = Site.of(module, node)
            if name not in self._called and self._is_now(first):
                summary.now.names[name] = summary.names[name]
                if module.call_of(node):
                    self._called.add(name)

    def _add_standalone_keras(self, name: str, callee: ast.AST) -> None:
        """Its layers, optimizers and backend all built in the default graph."""
        if _MAKES_A_MODEL.search(name) or _BUILDS_IN_KERAS.match(chief_name(name)):
            self._summary.now.effects.setdefault(Effect.VARIABLE, Site.of(self._module, callee))

    def _add_dynamic(self, builtin: ast.Name) -> None:
        """A computed attribute of an object may be any method; of a module, anything at all."""
        module = self._module
        call = module.call_of(builtin)
        if call is None or module.flow.reaching(builtin):
            return
        match builtin.id, call.args:
            case "getattr", [_, ast.Constant(str(name)), *_]:
                self._summary.attributes.add(name)
                self._add(effect_of_attribute(name), call)
            case "getattr", [ast.Name(name) as owner, *_] if name != "self" and not name_of(
                module, owner
            ):
                self._summary.attributes.add(ANY_ATTRIBUTE)
            case _:
                self._add(Effect.UNKNOWN, builtin)

    def _add_attribute(self, node: ast.Attribute) -> None:
        module, summary = self._module, self._summary
        name, call = node.attr, module.call_of(node)
        summary.attributes.add(name)
        if name not in summary.now.attributes and self._is_now(node):
            summary.now.attributes.add(name)
        on_self = isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")
        if on_self and call and name not in summary.own_calls:
            summary.own_calls[name] = Site.of(module, node)
        if on_self and type(node.ctx) is ast.Store:
            summary.assigned += (name,)
        if name == "value":
            # May be a `Dimension` that no rule can see.
            is_plain = on_self or "FLAGS" in module.source.code(node)
            is_size = is_dimension_value(module, node) or is_listed_dimension(module, node.value)
            if not is_plain and not is_size:
                self._add(Effect.GRAPH, node)
        elif name != "session" or call:
            self._add(effect_of_attribute(name), node)


def _chooses_the_cpu(call: ast.Call | None) -> bool:
    """Whether this is `tf.device` of the one device that every machine has, or of none."""
    match call:
        case ast.Call(args=[ast.IfExp(_, first, second)]):
            names = [first, second]
        case ast.Call(args=[only]):
            names = [only]
        case _:
            return False
    values = [each.value if isinstance(each, ast.Constant) else "" for each in names]
    return all(value is None or _THE_CPU.fullmatch(str(value)) for value in values)
