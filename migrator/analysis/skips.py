"""The parts of a file that rules must leave alone."""

import ast
import re
from bisect import bisect_right

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.model.support import HELPER_PREFIX
from migrator.source.source import Span
from migrator.source.statements import comments_in

_SKIP = re.compile(r"#\s*migrator:\s*skip\b")


def skipped_lines(module: Module) -> set[int]:
    """Lines under a `# migrator: skip` comment, and those of helpers that an earlier run wrote.

    The comment covers its statement, or the whole definition whose header it is on. On a line of
    its own it covers what follows it.
    """
    source = module.source
    statements: list[ast.stmt] = [
        node
        for node in module.tree.body
        if isinstance(node, Function | ast.ClassDef) and node.name.startswith(HELPER_PREFIX)
    ]
    spans = [source.statement_span(statement) for statement in statements]
    if _SKIP.search(source.text):
        statements = [node for node in module.index.order if isinstance(node, ast.stmt)]
        starts = [source.statement_span(statement).start for statement in statements]
        for comment in comments_in(source, Span(0, len(source.text))):
            if _SKIP.search(source.text, *comment):
                position = bisect_right(starts, comment.start) - 1
                if not source.text[source.line_start(comment.start) : comment.start].strip():
                    position += 1
                spans += [_covered(module, s) for s in statements[position : position + 1]]
    return {
        line
        for start, end in spans
        for line in range(source.line_of(start), source.line_of(end) + 1)
    }


def _covered(module: Module, statement: ast.stmt) -> Span:
    source = module.source
    span = source.statement_span(statement)
    body = getattr(statement, "body", None)
    if body and not isinstance(statement, Function | ast.ClassDef):
        return Span(span.start, max(span.start, source.line_start(source.span(body[0]).start) - 1))
    return span
