"""Every rule that a user can name: those of the codemod, and the one for notebooks."""

from dataclasses import dataclass
from difflib import get_close_matches

from migrator.project.errors import ProjectError


@dataclass(frozen=True)
class RuleInfo:
    name: str
    summary: str
    why_safe: str
    before: str
    after: str
    mechanical: bool = False
    eager: bool = False


VERSION_MAGIC = RuleInfo(
    name="version-magic",
    summary="Removes `%tensorflow_version 1.x` from notebooks.",
    why_safe="The magic chose TensorFlow 1 on Colab, which no longer offers it, and is an error "
    "anywhere else. The migrated notebook runs on the TensorFlow 2 that is installed.",
    before="%tensorflow_version 1.x\nimport tensorflow as tf\n",
    after="import tensorflow as tf\n",
    mechanical=True,
)


def describe_rules() -> dict[str, RuleInfo]:
    from migrator.rules import all_rules

    rules = [
        RuleInfo(r.name, r.summary, r.why_safe, r.before, r.after, r.mechanical, r.eager)
        for r in all_rules()
    ]
    return {rule.name: rule for rule in sorted([*rules, VERSION_MAGIC], key=lambda r: r.name)}


def find_rule(name: str) -> RuleInfo:
    rules = describe_rules()
    if name not in rules:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, rules, 1))
        raise ProjectError(f"there is no rule {name!r}.{hint} `migrator rules` lists them all.")
    return rules[name]
