"""The helpers that a file with pinned tests is given, so that it needs nothing from us."""

import re
from collections.abc import Callable

from migrator.analysis.names.project import Project
from migrator.analysis.tensors.data_order import has_fused_shuffle
from migrator.analysis.versions import process
from migrator.rules.base import File
from migrator.rules.old_behavior import old_behavior
from migrator.syntax.edits import HELPER_PREFIX, Helper, Part, Symbol

_FEATURES = ("control_flow_v2", "resource_variables", "tensor_equality", "v2_tensorshape")
# A graph entered with `as_default` cannot be reset, other threads do not see it, and it cannot be
# left while a later one is still entered.
_NEEDS_GLOBAL_GRAPH = re.compile(
    r"reset_default_graph|clear_session|in_graph_and_eager|self\.setUp\(|combinations\.generate"
    r"|Thread\b|ThreadPool|InteractiveSession\([^)]*graph|as_default\(\)\.__enter__"
)
_REPEATS = re.compile(r"\.repeat\b|shuffle_and_repeat|shuffle_seed")
# The strings that tf-keras looks up differently even with TensorFlow 2 switched off.
_CHANGED_NAMES = re.compile(r"""["'](?:(?i:adagrad)|cosine_proximity|cosine_similarity)["']""")
_KERAS = re.compile(r"\bkeras\b")
_CONTEXT = "tensorflow.python.eager.context"
_TF2 = "tensorflow.python.tf2"


def graph_mode(file: File, *, before_base_set_up: bool = False) -> Helper:
    """The context manager, and decorator, that gives a test the world of TensorFlow 1."""
    enabled = {
        name.removeprefix("enable_")
        for name, call in process.switches(file.module)
        if file.module.function_of(call) is None
    }
    features = [feature for feature in _FEATURES if feature not in enabled]
    queries = [f"v1.{feature}_enabled()" for feature in features if feature in _FEATURES[:2]]
    entry: list[Part] = ["        stack.enter_context(graph.as_default())\n"]
    if before_base_set_up or _reaches_text(file, _NEEDS_GLOBAL_GRAPH):
        entry = [
            *("        stack.enter_context(", Symbol(_CONTEXT, "graph_mode"), "())\n"),
            "        # New threads start in the default mode.\n",
            *("        stack.callback(setattr, ", Symbol(_CONTEXT), ', "default_execution_mode", '),
            *(Symbol(_CONTEXT, "default_execution_mode"), ")\n        "),
            *(Symbol(_CONTEXT, "default_execution_mode"), " = ", Symbol(_CONTEXT, "GRAPH_MODE")),
            "\n        # Otherwise a traced function would create its variables eagerly.\n",
            *("        switches = ", Symbol(_CONTEXT, "context"), "().context_switches\n"),
            '        stack.callback(setattr, switches, "stack", switches.stack)\n',
            "        switches.stack = []\n",
        ]
    name = f"{HELPER_PREFIX}graph_mode"
    return Helper(
        name,
        [
            *("@", Symbol("contextlib", "contextmanager"), f"\ndef {name}():\n"),
            '    """Runs a test as TensorFlow 1 did, and restores TensorFlow 2 after it."""\n',
            *("    v1 = ", Symbol("tensorflow", "compat.v1"), "\n"),
            *("    with ", Symbol("contextlib", "ExitStack"), "() as stack:\n"),
            *(part for patch in patches(file) for part in ("        ", patch, "(stack)\n")),
            f"        if not {[*queries, 'v1.executing_eagerly()'][0]}:  # Already switched.\n",
            "            yield\n",
            "            return\n",
            "        graph = v1.get_default_graph()\n",
            "        if graph.seed is None:\n",
            "            graph.seed = v1.get_seed(None)[0]  # The seed that setUp gave.\n",
            *entry,
            *("        ", Symbol(_TF2, "disable"), "()  # Keras and tf.data choose by this.\n"),
            *("        stack.callback(", Symbol(_TF2, "enable"), ")\n"),
            *(
                f"        v1.disable_{feature}()\n        stack.callback(v1.enable_{feature})\n"
                for feature in features
            ),
            "        yield\n",
        ],
    )


def graph_mode_for(manager: Helper) -> Helper:
    """The function with which `setUp` enters graph mode for the rest of a test."""
    name = f"{manager.name}_for"
    return Helper(
        name,
        [
            f"def {name}(test):\n",
            '    """Stays in graph mode until `test` has been torn down."""\n',
            *("    stack = ", Symbol("contextlib", "ExitStack"), "()\n"),
            "    test.addCleanup(stack.close)\n",
            *("    stack.enter_context(", manager, "())\n"),
        ],
    )


def patches(file: File) -> list[Helper]:
    """What no switch of TensorFlow brings back, and code under this pin or switch relies on."""
    is_seeded = has_fused_shuffle(file.module) or _reaches(file, _shuffles)
    needed = {
        "data_order": is_seeded and _reaches_text(file, _REPEATS),
        "keras_names": _reaches_text(file, _CHANGED_NAMES) and _reaches_text(file, _KERAS),
    }
    return [old_behavior(name) for name, is_needed in needed.items() if is_needed]


def _reaches_text(file: File, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(file.source.text)) or _reaches(file, _mentions, pattern)


def _reaches(file: File, holds: Callable[..., bool], *arguments: object) -> bool:
    """Whether `holds` is true of another file whose code may run under this file's pin."""
    project, module = file.project, file.module

    def holds_of(path: str) -> bool:
        return project.remember((holds, *arguments, path), lambda: holds(project, path, *arguments))

    classes = [case.node.name for case in file.modes.suite.cases]
    is_shared = module.path.endswith("conftest.py") or (classes and not file.modes.suite.tests)
    if is_shared:  # The tests that will run in it are in other files.
        return project.remember((holds, *arguments), lambda: any(map(holds_of, project.paths)))
    return any(map(holds_of, file.modes.reach.imported_files()))


def _mentions(project: Project, path: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(project.text(path)))


def _shuffles(project: Project, path: str) -> bool:
    module = project.module(path) if "shuffle" in project.text(path) else None
    return module is not None and has_fused_shuffle(module)
