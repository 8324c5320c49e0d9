"""Finds a helper by the name that migrated code has for it."""

import ast
from collections.abc import Iterable, Iterator

from migrator.model.results import Finding
from migrator.model.support import FITTED_TO_PROJECT, HELPER_PREFIX
from migrator.rules.api.lookups_by_path import QUOTED_PATH
from migrator.rules.api.renaming.locating import locating_helper
from migrator.rules.api.version_branches import version_helper
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.runtime import definitions
from migrator.source.edits import Helper, replace


def helper_named(name: str, project_texts: Iterable[str]) -> Helper | None:
    short = name.removeprefix(HELPER_PREFIX)
    if short == name or not short.isidentifier() or short.startswith("_"):
        return None
    if name in FITTED_TO_PROJECT:
        return locating_helper({p for text in project_texts for p in QUOTED_PATH.findall(text)})[0]
    if name == version_helper().name:
        return version_helper()
    return helper(short) if short in definitions.files() else None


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
        if not file.source.mentions(HELPER_PREFIX) or "*" in module.index.top.bindings:
            return
        for node in module.nodes(ast.Name):
            if node.id.startswith(HELPER_PREFIX) and not module.scope_of(node).owner(node.id):
                if lost := helper_named(node.id, map(project.text, sorted(project.paths))):
                    yield Rewrite.of(replace(file.source, node, lost))
                else:
                    yield self.finding(
                        node, f"{node.id} is not defined, and is none of our helpers"
                    )
