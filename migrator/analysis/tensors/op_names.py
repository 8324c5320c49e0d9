"""Tells whether the name that an op gets by default can be seen by anything."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project

# Each finds ops by a name that may be computed, or hands all names to someone out of sight.
_EXPOSES_NAMES = re.compile(
    r"\b(get_(tensor|operation)_by_name|get_operations|as_graph_def|graph_def|write_graph"
    r"|export_meta_graph|import_meta_graph|import_graph_def|convert_variables_to_constants"
    r"|simple_save|SavedModelBuilder)\b"
)


def are_seen(module: Module, project: Project, names: tuple[str, ...]) -> bool:
    """Whether this file reads a name, or any file spells one of `names` or exposes a graph."""
    reads = (each for each in module.attributes("name") if isinstance(each.ctx, ast.Load))
    if any(getattr(each.value, "id", "") not in ("self", "os") for each in reads):
        return True
    pattern = re.compile(rf"""["'/^]({"|".join(names)})(_\d+)?["'/:]|{_EXPOSES_NAMES.pattern}""")
    return module.source.mentions(pattern) or project.overall(_is_anywhere, pattern)


def _is_anywhere(project: Project, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(project.text(path)) for path in project.paths)
