"""Names by which code in one definition refers to another."""

import ast

from migrator.analysis.names.module import Module


def callee_name(module: Module, node: ast.expr) -> str:
    """What `node`, or the function that it calls, is imported as; empty if it is not."""
    return module.resolve(node.func if isinstance(node, ast.Call) else node) or ""


def operands_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(word.value for word in call.keywords)]


def name_of(module: Module, node: ast.AST) -> str | None:
    """The dotted name of an import, or `:name` for something of the file's own top level."""
    if dotted := module.resolve(node):
        return dotted
    if isinstance(node, ast.Name) and type(node.ctx) is ast.Load:
        owner = module.index.name_scopes[node].owner(node.id)
        return f":{node.id}" if owner is module.index.top else None
    return None


def is_builtin(module: Module, node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Name) and node.id in names and not module.flow.reaching(node)


def is_type_test(module: Module, node: ast.AST) -> bool:
    """Whether `node` is only a class that `isinstance` or `super` is asked about."""
    holder = module.parent(node)
    if isinstance(holder, ast.Tuple):
        holder = module.parent(holder)
    return isinstance(holder, ast.Call) and is_builtin(
        module, holder.func, "isinstance", "issubclass", "super"
    )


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


def source_of(module: Module, binding: ast.AST) -> ast.expr | None:
    """The expression from which a target takes its value, whole or in part."""
    for holder in module.ancestors(binding):
        if isinstance(holder, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr):
            return holder.value
        if isinstance(holder, ast.For | ast.comprehension):
            return holder.iter
        if isinstance(holder, ast.stmt | ast.withitem):
            break
    return None


def root_of(node: ast.expr) -> ast.expr:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node
