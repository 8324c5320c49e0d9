"""Finds a helper by the name that migrated code has for it."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from migrator.knowledge.overrides.estimator import BRIDGE, EXTRAS
from migrator.model import Finding
from migrator.rules.api.lookups_by_path import QUOTED_PATH
from migrator.rules.api.renaming.bridge import bridge_helper
from migrator.rules.api.renaming.locating import locating_helper
from migrator.rules.api.renaming.spelling import stand_in
from migrator.rules.api.version_branches import version_helper
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.old_behavior import old_behavior
from migrator.runtime import definitions
from migrator.runtime import old_behavior as old_behaviors
from migrator.source.edits import HELPER_PREFIX, Helper, replace

FITTED_TO_PROJECT = frozenset({HELPER_PREFIX + "locate"})


def helper_named(name: str, project_texts: Iterable[str]) -> Helper | None:
    short = name.removeprefix(HELPER_PREFIX)
    if short == name or not short.isidentifier() or short.startswith("_"):
        return None
    if name in FITTED_TO_PROJECT:
        return locating_helper({p for text in project_texts for p in QUOTED_PATH.findall(text)})[0]
    if f"_{short}" in (BRIDGE, EXTRAS):
        return bridge_helper(f"_{short}")
    if name == version_helper().name:
        return version_helper()
    if Path(old_behaviors.__file__).with_name(f"{short}.py").is_file():
        return old_behavior(short)
    return stand_in(short) if definitions.exists(short) else None


class LostHelper(Rule):
    name = "lost-helper"
    summary = "Writes a `_tf1_` helper again that a file uses and no longer defines or imports."
    why_safe = "Only a name that is bound nowhere gets a definition, so the code could not run."
    mechanical = True
    tensorflow = False
    before = 'IS_OLD = _tf1_version < "2"\n'
    after = """\
_tf1_version = "1.15.5"  # The checks below still take their TensorFlow 1 path.


IS_OLD = _tf1_version < "2"
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, project = file.module, file.project
        if HELPER_PREFIX not in file.source.text or "*" in module.index.top.bindings:
            return
        for node in module.nodes(ast.Name):
            if node.id.startswith(HELPER_PREFIX) and not module.scope_of(node).owner(node.id):
                if helper := helper_named(node.id, map(project.text, sorted(project.paths))):
                    yield Rewrite.of(replace(file.source, node, helper))
                else:
                    yield self.finding(
                        node, f"{node.id} is not defined, and is none of our helpers"
                    )
