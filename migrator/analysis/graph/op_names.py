"""Tells whether the name that an op gets by default can be seen by anything."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.source.words import mentions

# Each finds ops by a name that may be computed, or hands all names to someone out of sight.
_EXPOSES_NAMES = (
    *("get_tensor_by_name", "get_operation_by_name", "get_operations", "as_graph_def", "graph_def"),
    *("write_graph", "export_meta_graph", "import_meta_graph", "import_graph_def", "simple_save"),
    *("convert_variables_to_constants", "SavedModelBuilder"),
)


def are_seen(module: Module, project: Project, names: tuple[str, ...]) -> bool:
    """Whether this file reads a name, or any file spells one of `names` or exposes a graph."""
    reads = (each for each in module.attributes("name") if isinstance(each.ctx, ast.Load))
    if any(getattr(each.value, "id", "") not in ("self", "os") for each in reads):
        return True
    return module.source.mentions(_pattern(names)) or project.overall(_is_anywhere, names)


def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    spelled, exposing = "|".join(names), "|".join(_EXPOSES_NAMES)
    return re.compile(rf"""["'/^]({spelled})(_\d+)?["'/:]|\b({exposing})\b""")


def _is_anywhere(project: Project, names: tuple[str, ...]) -> bool:
    words, pattern = names + _EXPOSES_NAMES, _pattern(names)
    texts = map(project.text, project.paths)
    # `in` is many times as fast as the pattern.
    return any(any(word in text for word in words) and mentions(text, pattern) for text in texts)
