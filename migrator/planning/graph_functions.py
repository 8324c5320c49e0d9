"""Lists the public functions of a library that callers on TensorFlow 2 must run in a graph."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.call_graph import Closure
from migrator.analysis.calls.kinds import BUILDS
from migrator.analysis.calls.lineage import Definition, Lineage
from migrator.analysis.calls.summary import Effects, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions.process import main_guard
from migrator.knowledge.effects import Effect
from migrator.model.results import GraphFunction
from migrator.model.support import HELPER_PREFIX
from migrator.planning.causes import Obstacle
from migrator.planning.effect_causes import obstacle_in
from migrator.planning.modes.defaults import Defaults
from migrator.planning.modes.needs import GRAPH_ERA
from migrator.source.words import mentions

_NEEDS_A_GRAPH = GRAPH_ERA | Effect.ITERATOR | Effect.GRAPH
_EACH_NEED = tuple(_NEEDS_A_GRAPH)
_WEAK_SIGNS = (".initializer", ".name", ".value")  # Enums, files and settings have these too.
_PUBLIC_SPECIALS = ("__init__", "__call__")


def graph_functions(modes: Defaults) -> list[GraphFunction]:
    module = modes.module
    if not _may_have_some(modes):
        return []
    found = []
    for name, node, summary, owner in _public(modes):
        why = _obstacle(summary.effects, module.path)
        if why is None:
            closure = modes.reach.closure([(module.path, summary)], owner, until=_is_settled)
            why = _obstacle(_past_weak_signs(closure), module.path)
        if why:
            found.append(GraphFunction(name, node.lineno, why.cause.code, str(why)))
    return sorted(found, key=lambda function: function.line)


def _may_have_some(modes: Defaults) -> bool:
    module, text = modes.module, modes.module.source.text
    if modes.suite.is_for_testing or module.path.rpartition("/")[2].startswith(HELPER_PREFIX):
        return False
    if modes.uses_tensorflow and modes.is_eager_throughout:
        return modes.is_tensorflow_2 and mentions(text, "compat.v1")
    return modes.uses_tensorflow or bool(modes.project.imported_paths(module))


def _obstacle(effects: Effects, path: str) -> Obstacle | None:
    needs = _needs(effects)
    return obstacle_in(needs, _NEEDS_A_GRAPH, path) if needs else None


def _is_settled(closure: Closure) -> bool:
    return bool(_needs(closure.effects))


def _needs(effects: Effects) -> Effects:
    """An attribute such as `.run` or `.graph` proves nothing in code that has no tensors."""
    needs = {
        e: effects[e] for e in _EACH_NEED if e in effects and effects[e].name not in _WEAK_SIGNS
    }
    named = (e for e, site in effects.items() if site.name.startswith(("tensorflow.", "<")))
    return needs if needs and any(effect in BUILDS for effect in named if effect) else {}


def _past_weak_signs(closure: Closure) -> Effects:
    """A closure keeps one site for each effect, which may hide a better one."""
    first = closure.effects.get(Effect.GRAPH)
    if first is None or first.name not in _WEAK_SIGNS:
        return closure.effects
    sites = filter(None, (summary.effects.get(Effect.GRAPH) for summary in closure.reached))
    better = next((site for site in sites if site.name not in _WEAK_SIGNS), first)
    return closure.effects | {Effect.GRAPH: better}


def _public(modes: Defaults) -> Iterator[tuple[str, Function, Summary, Lineage | None]]:
    module = modes.module
    exported = _exported(module)
    for name, bindings in module.index.top.bindings.items():
        node = bindings[-1]
        if not isinstance(node, Function | ast.ClassDef):
            continue
        is_private = name.startswith("_") if exported is None else name not in exported
        if is_private or (name == "main" and main_guard(module)):
            continue
        if isinstance(node, Function):
            if summary := modes.reach.file(module.path).definitions.get(name):
                yield name, node, summary, None
        elif owner := modes.reach.class_at(Definition(module.path, name)):
            methods = {each.name: each for each in node.body if isinstance(each, Function)}
            for word, method in methods.items():
                is_public = not word.startswith("_") or word in _PUBLIC_SPECIALS
                if is_public and (summary := owner.own.members.get(word)):
                    yield f"{name}.{word}", method, summary, owner


def _exported(module: Module) -> set[object] | None:
    """What `__all__` lists, if it is given once and spelled out."""
    bindings = module.index.top.bindings.get("__all__", [])
    match [module.flow.statement_of(binding) for binding in bindings]:
        case [ast.Assign(_, ast.List(items) | ast.Tuple(items))]:
            return {item.value for item in items if isinstance(item, ast.Constant)}
    return None
