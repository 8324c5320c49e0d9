"""Code that takes another path once `tf.__version__` starts with 2."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.calls.import_time import is_under_pin
from migrator.analysis.names.module import Module
from migrator.knowledge import store
from migrator.knowledge.symbols import look_up
from migrator.model.results import Finding
from migrator.model.support import HELPER_PREFIX
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Helper, replace

_VERSIONS = ("tensorflow.__version__", "tensorflow.VERSION", "tensorflow.version.VERSION")
_BEFORE_1_15 = re.compile(r"""["']1\.(1[0-4]|\d)(\.\w+)?["']""")
_PARSERS = ("Version", "parse", "parse_version", "match", "search", "split")


class VersionBranches(Rule):
    name = "version-branches"
    summary = "Keeps code that tests tf.__version__ on the path it took under 1.15."
    why_safe = (
        "That path is the one that the tests covered and that is migrated; the other was written "
        "for a preview of 2.0, or to refuse it. A branch that sets up compat.v1, or whose old "
        "side has no successor, is left to switch."
    )
    order = 40
    before = """\
import tensorflow as tf

if tf.__version__.startswith("2."):
    raise ImportError("needs TensorFlow 1")
"""
    after = """\
_tf1_version = "1.15.5"  # The checks below still take their TensorFlow 1 path.


if _tf1_version.startswith("2."):
    raise ImportError("needs TensorFlow 1")
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        for node, question in _checks(file):
            if _is_lower_bound(module, node) or _is_prepared(module, node):
                continue
            old = store.versions()["baseline"]
            yield Rewrite.of(replace(file.source, node, version_helper(), question))
            yield self.finding(
                node,
                f"this depends on TensorFlow's version, and is held on the path it took on {old}: "
                "once the tests pass, delete the check and the other path",
            )


def version_helper() -> Helper:
    name, old = HELPER_PREFIX + "version", store.versions()["baseline"]
    return Helper(
        name, [f'{name} = "{old}"  # The checks below still take their TensorFlow 1 path.']
    )


def _checks(file: File) -> Iterator[tuple[ast.expr, str]]:
    """Each expression that tells the versions apart, and what asks the same of a version text."""
    module = file.module
    for reference in module.tensorflow_references:
        version = next((v for v in _VERSIONS if f"{reference.dotted}.".startswith(v + ".")), "")
        node = reference.node_for(version) if version else None
        if node is not None and _is_examined(module, node):
            yield node, ""
        elif (call := module.call_of(reference.node)) and _asks_before_pin(file, call):
            yield call, '.startswith("2")'


def _asks_before_pin(file: File, call: ast.Call) -> bool:
    """Whether `call` asks on import, as a skip decorator does, what a pin answers only later."""
    module = file.module
    dotted = module.resolve(call.func) or ""
    if not dotted.endswith((".tf2.enabled", ".executing_eagerly")) or module.function_of(call):
        return False
    if file.modes.is_eager_throughout:
        return False
    is_in_test_file = bool(file.modes.suite.tests)
    return is_in_test_file and not is_under_pin(module, call)


def _is_examined(module: Module, node: ast.AST) -> bool:
    """Whether the version is compared or taken apart, and not just shown."""
    match module.parent(node):
        case ast.Compare() | ast.Subscript():
            return True
        case ast.Attribute(attr=name):
            return name in ("startswith", "split", "partition")
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name.endswith(_PARSERS)
    return False


def _is_lower_bound(module: Module, node: ast.AST) -> bool:
    """Whether it only asks for a TensorFlow that is new enough, as TensorFlow 2 is."""
    statement = module.flow.statement_of(node)
    compare = next((n for n in module.ancestors(node) if isinstance(n, ast.Compare)), None)
    if compare is None or node not in module.walk(compare.left):
        return False
    asks_older = isinstance(compare.ops[0], ast.Lt | ast.LtE)
    asks_newer = isinstance(compare.ops[0], ast.Gt | ast.GtE)
    match statement:
        case ast.If(test=test, body=[*_, ast.Raise()]) if test is compare and asks_older:
            return True
        case ast.Assert(test=test) if test is compare and asks_newer:
            return True
    # Only parsed versions are sure to agree: as plain text, "1.15" is less than "1.4".
    is_ordered = (asks_older or asks_newer) and isinstance(compare.left, ast.Call)
    return is_ordered and bool(_BEFORE_1_15.search(module.source.code(compare.comparators[0])))


def _is_prepared(module: Module, node: ast.AST) -> bool:
    """Whether the statement has a TensorFlow 2 side that is better than the migrated old one."""
    for inner in module.walk(module.flow.statement_of(node)):
        if isinstance(inner, ast.alias):
            dotted = inner.name if inner.asname and "." in inner.name else module.imported(inner)
        elif isinstance(inner, ast.Attribute) and not isinstance(
            module.parent(inner), ast.Attribute
        ):
            dotted = module.resolve(inner) or ""
        else:
            continue
        symbol = look_up(dotted)
        is_gone = symbol is not None and not symbol.successors and not symbol.is_unknown
        is_setup = dotted in ("tensorflow.compat.v1", "tensorflow.compat") or ".disable_" in dotted
        if is_gone or is_setup:
            return True
    return False
