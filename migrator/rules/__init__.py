"""The rules, found by discovery."""

import importlib
import pkgutil
from functools import cache

from migrator.rules.base import Rule


@cache
def all_rules(*, eager: bool = True) -> list[Rule]:
    """The rules in the order in which they apply. Those of `--eager` are slow to import."""
    rules: list[Rule] = []
    for info in pkgutil.walk_packages(__path__, f"{__name__}."):
        if not eager and info.name.startswith(f"{__name__}.eager."):
            continue
        for value in vars(importlib.import_module(info.name)).values():
            is_rule = isinstance(value, type) and issubclass(value, Rule)
            if is_rule and value.__module__ == info.name and "name" in vars(value):
                rules.append(value())
    wanted = (rule for rule in rules if eager or not rule.eager)
    return sorted(wanted, key=lambda rule: (rule.order, rule.name))
