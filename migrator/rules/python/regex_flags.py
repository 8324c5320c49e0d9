"""Flags in the middle of a regular expression, which Python 3.11 refuses."""

import ast
import re
from collections.abc import Iterator

from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import replace

_HELPER = "_tf1_lib_flags_first("
_FLAGS = re.compile(r"\(\?(?<!\\\(\?)[aiLmsux]+\)")
_FUNCTIONS = (
    "compile",
    "findall",
    "finditer",
    "fullmatch",
    "match",
    "search",
    "split",
    "sub",
    "subn",
)
_TAKE_A_PATTERN = {f"re.{name}" for name in _FUNCTIONS}


class RegexFlags(Rule):
    name = "regex-flags"
    summary = "Moves flags such as (?i) to the start of a regular expression."
    why_safe = "They applied to the whole pattern wherever they stood."
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import re

TITLE = re.compile("|".join("(?i)" + each for each in ("mr", "ms")))
"""
    after = f"""\
import re


{example_of("lib_flags_first")}

TITLE = re.compile(_tf1_lib_flags_first("|".join("(?i)" + each for each in ("mr", "ms"))))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not source.mentions(_FLAGS):
            return
        calls = (module.call_of(r.node) for r in module.references if r.dotted in _TAKE_A_PATTERN)
        patterns = [call.args[0] for call in calls if call and call.args]
        whole = {module.value_of(each) for each in patterns}
        constants = module.nodes(ast.Constant)
        texts: dict[ast.expr, str] = {n: n.value for n in constants if isinstance(n.value, str)}
        has_pieces = any(_FLAGS.search(text) for node, text in texts.items() if node not in whole)
        for pattern in patterns:
            text = texts.get(module.value_of(pattern))
            is_at_risk = has_pieces if text is None else _FLAGS.search(text, 1)
            if is_at_risk and not source.code(pattern).startswith(_HELPER):
                parts = helper("lib_flags_first"), "(", source.span(pattern), ")"
                yield Rewrite.of(replace(source, pattern, *parts))
