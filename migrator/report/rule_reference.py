"""The rules, described by themselves: for the terminal, and as the reference in the docs."""

import textwrap
from collections.abc import Iterable

from migrator.project.rule_names import RuleInfo
from migrator.rules.helpers import written_out

_WIDTH = 100
_INTRODUCTION = """\
# Rules

`python -m migrator rules --markdown > docs/rules.md` writes this page from the rules themselves.

`--only RULE` and `--skip RULE` choose among them. A rule of the level `--eager` runs only with that
flag. The HTML report folds away the changes of a mechanical rule.
"""


def rule_list(rules: Iterable[RuleInfo]) -> str:
    rules = list(rules)
    width = max(len(rule.name) for rule in rules) + 2
    return "\n".join(
        f"{rule.name:<{width}}{'(--eager) ' * rule.eager}{_one_line(rule.summary)}"
        for rule in rules
    )


def rule_text(rule: RuleInfo) -> str:
    return "\n\n".join(
        [
            f"{rule.name} ({_level(rule)})",
            _paragraph(rule.summary),
            _paragraph(f"Why it is safe: {rule.why_safe}"),
            f"Before:\n\n{textwrap.indent(_example(rule.before), '    ')}",
            f"After:\n\n{textwrap.indent(_example(written_out(rule.after)), '    ')}",
        ]
    )


def rule_markdown(rules: Iterable[RuleInfo]) -> str:
    rules = list(rules)
    table = ["| Rule | Level | What it does |", "|---|---|---|"]
    for rule in rules:
        summary = _one_line(rule.summary).replace("|", r"\|")
        table.append(f"| [{rule.name}](#{rule.name}) | {_level(rule)} | {summary} |")
    parts = [_INTRODUCTION.rstrip(), "\n".join(table)]
    for rule in rules:
        parts += [
            f"## {rule.name}",
            _paragraph(rule.summary),
            _paragraph(f"Why it is safe: {rule.why_safe}"),
            f"Before:\n\n```python\n{_example(rule.before)}\n```",
            f"After:\n\n```python\n{_example(written_out(rule.after))}\n```",
        ]
    return "\n\n".join(parts)


def _level(rule: RuleInfo) -> str:
    return ("--eager" if rule.eager else "default") + (", mechanical" if rule.mechanical else "")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _paragraph(text: str) -> str:
    return textwrap.fill(_one_line(text), _WIDTH, break_long_words=False, break_on_hyphens=False)


def _example(source: str) -> str:
    return textwrap.dedent(source).strip("\n")
