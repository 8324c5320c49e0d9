"""Tells whether code uses standalone Keras, and for which release it was written."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module, Reference
from migrator.analysis.names.project import Project
from migrator.analysis.versions.declared import declared_keras
from migrator.analysis.versions.process import IMPORTS_KERAS
from migrator.knowledge.standalone import USUAL, Version, chief_name, is_standalone, minors_with

_LAST = (2, 3, 1)
# What each called its accuracy in a history, when asked for "accuracy".
_HISTORY_KEYS = {"val_acc": USUAL, "val_accuracy": _LAST}


def keras_references(module: Module) -> list[Reference]:
    return [each for each in module.references if is_standalone(each.dotted)]


def keras_imports(module: Module) -> list[ast.alias]:
    return [each for each in module.nodes(ast.alias) if is_standalone(module.imported(each))]


def keras_version(project: Project) -> Version | None:
    """The release that the project declares or that its code needs; None if nothing shows it."""
    return project.overall(_keras_version)


def _keras_version(project: Project) -> Version | None:
    if (declared := declared_keras(project)) and declared < (2, 4):
        return declared
    paths = []
    for path in sorted(project.paths):
        text = project.saved(path)
        if "_tf1_keras_2_3" in text:  # An earlier run knew, and has removed the requirement.
            return _LAST
        if "keras" in text and IMPORTS_KERAS.search(text):
            paths.append(path)
    modules = filter(None, map(project.module, paths))
    shown = {version for module in modules for version in _versions_shown(module)}
    return shown.pop() if len(shown) == 1 else None


def _versions_shown(module: Module) -> Iterator[Version]:
    for reference in keras_references(module):
        minors, call = minors_with(reference.dotted), module.call_of(reference.node)
        if minors == "3" or (minors and "3" not in minors):
            yield _LAST if minors == "3" else USUAL
        is_optimizer = chief_name(reference.dotted).startswith("optimizers.")
        if call and is_optimizer and any(word.arg == "learning_rate" for word in call.keywords):
            yield _LAST
    texts = {node.value for node in module.nodes(ast.Constant) if isinstance(node.value, str)}
    if "accuracy" in texts:
        yield from (version for key, version in _HISTORY_KEYS.items() if key in texts)
