"""What the rules about names share: one plan for a file, of which each rule takes its part."""

from migrator.rules.api.renaming.plan import RenamingRule

__all__ = ["RenamingRule"]
