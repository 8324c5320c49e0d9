"""Refuses a result in which anything still counts on a graph, or on a name that is gone."""

import ast
import builtins
from functools import cache, partial

from migrator.knowledge import store
from migrator.knowledge.native import cause_of
from migrator.native.program import Program, Remark
from migrator.native.tree.names import DEFINITIONS, bound_in, is_inner, last_word
from migrator.recording.survey import SESSION

_OF_GRAPHS = ("eval", "add_summary", "minimize", "compute_gradients", "zero_state", "initializer")


def names_before(program: Program) -> tuple[set[str], set[str]]:
    """Those that are bound anywhere, and the attributes that are set."""
    nodes = [node for file in program.files.values() for node in ast.walk(file.tree)]
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {n.arg for n in nodes if isinstance(n, ast.arg)} | {
        n.name for n in nodes if isinstance(n, ast.FunctionDef)
    }
    return names, {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }


def refuse_old_names(program: Program) -> None:
    for node in program.nodes(ast.expr):
        name, whole = program.name(node), program.parent(node)
        is_defined_here = (
            isinstance(whole, ast.Assign)
            and isinstance(program.parent(whole), ast.Module)
            and program.text(whole.value) == program.text(node)
        )
        if (
            not name
            or isinstance(whole, ast.Attribute)
            or is_defined_here
            or _is_in_a_helper(program, node)
        ):
            continue
        cause = cause_of(name)
        if cause.needs_a_graph and not program.is_reached(node):
            program.decline(node, program.why_unreached(node))
        if cause.needs_a_graph:
            program.decline(
                node, f"no native form is known for this use of `{name}`. {cause.advice}"
            )


def unreached_graph_code(program: Program) -> list[Remark]:
    """One remark for each branch or function that counts on a graph, and that no run reached."""
    found: dict[str, Remark] = {}
    sessions = {last_word(owner) for _, owner in program.method_calls(SESSION, "run")}
    for node in program.nodes(ast.expr):
        name = program.name(node)
        is_run = isinstance(node, ast.Attribute) and last_word(node.value) in sessions
        is_old = is_run or (name and cause_of(name).needs_a_graph)
        if is_old and program.time(node) is None and not _is_in_a_helper(program, node):
            path, why = program.file_of(node).path, program.why_unreached(node)
            found.setdefault(path + why, Remark(path, program.line_of(node), why))
    return list(found.values())


def refuse_uncalled_functions(program: Program) -> None:
    """Early, since most libraries have one that needs a graph, and rewriting them takes long."""
    for file in program.files.values():
        for node in ast.walk(file.tree):
            name = program.name(node)
            is_old = name and cause_of(name).needs_a_graph and not store.twin(name)
            if not is_old or "initiali" in name or _is_in_a_helper(program, node):
                continue
            function = program.enclosing(program.statement_of(node), ast.FunctionDef)
            is_called = not function or any(map(program.is_reached, function.body))
            if not is_called and isinstance(program.parent(node), ast.Call):
                program.decline(node, program.why_unreached(node))


def _is_in_a_helper(program: Program, node: ast.AST) -> bool:
    return any(
        (getattr(each, "name", "") or "").startswith("_tf1_") for each in program.ancestors(node)
    )


def _is_foreign(program: Program, node: ast.AST) -> bool:
    """`pickle.load` is not the project's `load`."""
    packages = program.dotted.get(node, "").split(".")[:-1]
    own = {part for path in program.files for part in path.removesuffix(".py").split("/")}
    return bool(packages) and all(packages) and own.isdisjoint(packages)


def refuse_lost_names(program: Program, before: tuple[set[str], set[str]]) -> None:
    lost_attributes = (
        before[1] - names_before(program)[1] - {f.name for f in program.nodes(ast.FunctionDef)}
    )
    tops = set().union(*(bound_in(program, file.tree) for file in program.files.values()))
    bound = cache(partial(bound_in, program))
    for node in program.nodes(ast.expr):
        if not isinstance(getattr(node, "ctx", None), ast.Load) or _is_in_a_helper(program, node):
            continue
        word, is_unreached = (
            last_word(node),
            program.time(node) is None and not program.is_ours(node),
        )
        if (
            isinstance(node, ast.Name)
            and word in before[0]
            and not (is_inner(program, node) or hasattr(builtins, word))
        ):
            scopes = [
                e for e in program.ancestors(node) if isinstance(e, (*DEFINITIONS, ast.Module))
            ]
            has_star = "*" in bound(scopes[-1])
            is_lost = not any(word in bound(each) for each in scopes) and not (
                has_star and word in tops
            )
        else:
            is_lost = (
                isinstance(node, ast.Attribute)
                and is_unreached
                and (word in lost_attributes or word in _OF_GRAPHS)
            )
            is_lost = is_lost and not program.dotted.get(node)
        is_changed = word in program.changed_definitions and not _is_foreign(program, node)
        if is_unreached and (is_lost or is_changed):
            program.decline(node, program.why_unreached(node))
        if is_lost:
            program.decline(node, f"`{word}` is used in a way that has no native form here")
