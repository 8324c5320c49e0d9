"""Code that asks standalone Keras for its name or its release."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.versions.standalone import keras_references, keras_version
from migrator.knowledge.standalone import USUAL, look_up_standalone
from migrator.rules.api.renaming.spelling import spell
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import replace

_CLASS = re.compile(r"<class '(keras(?:\.\w+)+)'>")
_SHOWS = ("print", "format", "info", "debug", "warning", "write")


class KerasIdentity(Rule):
    name = "keras-identity"
    summary = "Keeps the answers that standalone Keras gave about its name and its release."
    why_safe = (
        "The migrated code computes as that release did, so it has to take the same branches. "
        "A version that is only printed is that of tf-keras."
    )
    order = 10
    before = """\
import keras
from keras.engine import topology

KEY = "acc" if keras.__version__ < "2.3" else "accuracy"
"""
    after = """\
import keras
from keras.engine import topology

KEY = "acc" if "2.2.4" < "2.3" else "accuracy"
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not source.mentions("keras") or file.modes.is_tensorflow_2:
            return
        for reference in keras_references(module):
            asked = ".".join(reference.dotted.split(".")[:2])
            node = reference.node_for(asked)
            if node and asked == "keras.__name__":
                yield Rewrite.of(replace(source, node, '"keras"'))
            elif node and asked == "keras.__version__" and not _is_shown(module, node):
                release = (*(keras_version(file.project) or USUAL), 0)[:3]
                yield Rewrite.of(replace(source, node, f'"{".".join(map(str, release))}"'))
        for text in module.nodes(ast.Constant) if source.mentions("<class") else ():
            if isinstance(text.value, str) and (found := _CLASS.fullmatch(text.value)):
                symbol = look_up_standalone(found[1])
                if symbol.name == found[1] and symbol.successors:
                    new = spell(symbol.successors[0].name, text)
                    yield Rewrite.of(replace(source, text, "str(", new, ")"), requires=["tf-keras"])


def _is_shown(module: Module, node: ast.expr) -> bool:
    """Whether it goes into a message or a record, and decides nothing."""
    user = module.parent(node)
    if isinstance(user, ast.Call):
        return (getattr(user.func, "attr", "") or getattr(user.func, "id", "")) in _SHOWS
    return isinstance(user, ast.FormattedValue | ast.BinOp | ast.Dict | ast.Expr | ast.Tuple)
