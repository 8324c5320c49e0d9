"""Spells the pin, with the arguments for what a file needs beyond the switches."""

import ast
import re
from collections.abc import Callable

from msgspec import Struct

from migrator.analysis.calls.kinds import EXCEPTIONS, INHERITED
from migrator.analysis.graph.data_order import has_fused_shuffle
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions.process import IMPORTS_KERAS
from migrator.analysis.versions.standalone import keras_version
from migrator.knowledge.standalone import USUAL
from migrator.planning.modes.features import plan_features
from migrator.planning.modes.pins import first_under_pin
from migrator.rules.base import File
from migrator.rules.helpers import helper
from migrator.source.edits import Edit, Helper, Part, in_brackets, insert
from migrator.source.words import Wanted

_REPEATS = re.compile(r"\.repeat\b|shuffle_and_repeat|shuffle_seed")
# The strings that tf-keras looks up differently even with TensorFlow 2 switched off.
_CHANGED_NAMES = re.compile(r"""["'](?:(?i:adagrad)|cosine_proximity|cosine_similarity)["']""")
_KERAS = re.compile(r"\bkeras\b")
_TF_KERAS = re.compile(r"(?:tf|tensorflow)(?:\.python)?(?:\.| import )keras\b")
_STANDALONE_PATCH = re.compile(r"\b_tf1_(keras_2_[23])\b")


class Pin(Struct, frozen=True):
    """The calls that give code the world of TensorFlow 1. `arguments` say what a file adds."""

    arguments: list[list[Part]]

    def call(self, *, from_set_up: bool = False) -> list[Part]:
        """A decorator of functions, and a context manager unless it starts `from_set_up`."""
        return self._call("graph_mode_from_set_up" if from_set_up else "graph_mode")

    def around(self, file: File, node: Function | ast.expr, *, from_set_up: bool = False) -> Edit:
        """Pins a definition, or the function that an expression gives."""
        source, call = file.source, self.call(from_set_up=from_set_up)
        if isinstance(node, ast.expr):
            return Edit(source.span(node), [*call, "(", source.span(node), ")"])
        start = source.line_start(source.span(first_under_pin(file.modes, node)).start)
        return insert(start, source.indent_of(node), "@", *call, "\n")

    def of_class(self, exceptions: list[str]) -> list[Part]:
        names = ", ".join(f'"{name}"' for name in exceptions)
        listed: list[list[Part]] = [[f"{EXCEPTIONS}=[{names}]"]] if names else []
        return Pin([*self.arguments, *listed])._call("graph_mode_class")

    def of_heir(self) -> list[Part]:
        return Pin([*self.arguments, [f"{INHERITED}=True"]])._call("graph_mode_class")

    def of_test(self, *, skip_if_eager: bool) -> list[Part]:
        skip: list[list[Part]] = [["skip_if_eager=True"]] if skip_if_eager else []
        return Pin([*self.arguments, *skip])._call("graph_mode_of_test")

    def until_torn_down(self, test: str) -> list[Part]:
        return self._call("graph_mode_for", [test])

    def _call(self, name: str, *first: list[Part]) -> list[Part]:
        return [helper(name), *in_brackets([*first, *self.arguments])]


def pin_of(file: File) -> Pin:
    module = file.module
    own = module.index.top.bindings.get(helper("graph_mode").name, [None])[-1]
    if isinstance(own, ast.FunctionDef) and not own.args.vararg:
        return Pin([])  # An earlier release wrote it for this file, with all that it needed.
    arguments: list[list[Part]] = [[patch] for patch in patches(file)]
    if kept := [f'"{feature}"' for feature in plan_features(file.modes).kept]:
        arguments.append([f"keep=[{', '.join(kept)}]"])
    return Pin(arguments)


def patches(file: File) -> list[Helper]:
    """What no switch of TensorFlow brings back, and code under this pin or switch relies on."""
    is_test = file.modes.suite.is_for_testing  # The replay of a shuffle is too slow for others.
    is_seeded = is_test and (has_fused_shuffle(file.module) or _reaches(file, _shuffles))
    standalone = _standalone_keras(file)
    has_names = not standalone and _reaches_text(file, _CHANGED_NAMES)
    needed = {
        "data_order": is_seeded and _reaches_text(file, _REPEATS),
        "keras_names": has_names and _reaches_text(file, _KERAS),
        standalone: bool(standalone),
    }
    return [helper(name) for name, is_needed in needed.items() if is_needed]


def _standalone_keras(file: File) -> str:
    """The patch for the release that the code under the pin was written for, if it needs one."""
    if earlier := _STANDALONE_PATCH.findall(file.source.text):
        return str(max(earlier))
    if file.modes.is_tensorflow_2 or not reaches_standalone_keras(file):
        return ""
    if file.source.mentions(_TF_KERAS) and not file.source.mentions(IMPORTS_KERAS):
        return ""
    return "keras_2_3" if (keras_version(file.project) or USUAL) >= (2, 3) else "keras_2_2"


def reaches_standalone_keras(file: File) -> bool:
    is_imported = _reaches_text(file, "keras") and _reaches_text(file, IMPORTS_KERAS)
    return is_imported and not file.project.has_module("keras")


def reaches_tf_keras(file: File) -> bool:
    return _reaches_text(file, "keras") and _reaches_text(file, _TF_KERAS)


def _reaches_text(file: File, pattern: Wanted) -> bool:
    return file.source.mentions(pattern) or _reaches(file, Project.mentions, pattern)


def _reaches(file: File, holds: Callable[..., bool], *arguments: object) -> bool:
    """Whether `holds` is true of another file whose code may run under this file's pin."""
    project, module = file.project, file.module
    suite = file.modes.suite
    classes = [] if suite.tests else [case.node.name for case in suite.cases]
    has_heirs = any(project.is_named_elsewhere(module.path, name) for name in classes)
    if has_heirs or module.path.endswith("conftest.py"):  # Its tests are in other files.
        return project.overall(_of_any_file, holds, *arguments)
    return any(_of(project, path, holds, *arguments) for path in file.modes.reach.imported_files())


def _of_any_file(project: Project, holds: Callable[..., bool], *arguments: object) -> bool:
    return any(_of(project, path, holds, *arguments) for path in project.paths)


def _of(project: Project, path: str, holds: Callable[..., bool], *arguments: object) -> bool:
    return project.remember((holds, *arguments, path), lambda: holds(project, path, *arguments))


def _shuffles(project: Project, path: str) -> bool:
    module = project.module(path) if project.mentions(path, "shuffle") else None
    return module is not None and has_fused_shuffle(module)
