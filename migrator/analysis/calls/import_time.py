"""Finds the statements that build a graph while their file is imported."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.call_graph import CallGraph
from migrator.analysis.calls.kinds import EXCEPTIONS, INHERITED, PIN
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions.process import main_guard


def is_pin(node: ast.AST) -> bool:
    """Whether `node` is a call of a graph-mode helper that an earlier run wrote."""
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
    return name.startswith(PIN)


def is_under_pin(module: Module, node: ast.AST) -> bool:
    """Whether `node` is in a `with` block of the pin."""
    blocks = (outer for outer in module.ancestors(node) if isinstance(outer, ast.With))
    return any(is_pin(block.items[0].context_expr) for block in blocks)


def pins_test(decorator: ast.expr, name: str) -> bool:
    """Whether a decorator of a class is a pin that does not leave out its test `name`."""
    words = getattr(decorator, "keywords", ())
    lists = [word.value for word in words if word.arg == EXCEPTIONS]
    left_out = [getattr(item, "value", "") for each in lists for item in getattr(each, "elts", ())]
    return is_pin(decorator) and name not in left_out and all(w.arg != INHERITED for w in words)


class ImportTime:
    def __init__(self, module: Module, reach: CallGraph) -> None:
        self._module = module
        self._reach = reach
        self._tensors: set[str] = set()
        self._guard = main_guard(module)

    def statements(self, block: list[ast.stmt] | None = None) -> list[ast.stmt]:
        """In source order. Those that are in graph mode already are left out."""
        return list(self._search(block or self._module.tree.body))

    def _search(self, block: list[ast.stmt]) -> Iterator[ast.stmt]:
        for statement in block:
            if statement is self._guard or isinstance(statement, ast.Import | ast.ImportFrom):
                continue
            if isinstance(statement, ast.With) and is_pin(statement.items[0].context_expr):
                continue
            nodes = self._evaluated(statement)
            if self._builds(nodes):
                self._tensors.update(
                    n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
                )
                yield statement
            elif isinstance(statement, ast.ClassDef):
                yield from self._search(statement.body)

    def _evaluated(self, statement: ast.stmt) -> list[ast.AST]:
        if not isinstance(statement, Function | ast.ClassDef):
            return self._module.walk(statement)
        parts = list(statement.decorator_list)
        if isinstance(statement, Function):
            parts += filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
        # A decorator's own code runs no ops; the arguments it is given may.
        arguments = [
            argument
            for part in parts
            for argument in (
                [*part.args, *part.keywords]
                if isinstance(part, ast.Call) and part in statement.decorator_list
                else [part]
            )
        ]
        return [node for argument in arguments for node in self._module.walk(argument)]

    def _builds(self, nodes: list[ast.AST]) -> bool:
        module = self._module
        operators = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Attribute, ast.Call)
        if self._tensors and any(
            getattr(node, "id", None) in self._tensors
            and isinstance(module.parent(node), operators)
            and module.function_of(node) is None
            for node in nodes
        ):
            return True
        if not any(isinstance(node, ast.Call | ast.BinOp | ast.Subscript) for node in nodes):
            return False
        return self._reach.builds_when_run(module.path, summarize(module, nodes, None))
