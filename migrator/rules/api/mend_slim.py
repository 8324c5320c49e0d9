"""tf-slim functions that use private names which TensorFlow has since moved."""

import ast
import re
from collections.abc import Iterator

from migrator.rules.api.renaming.uses import new_meaning
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.source.edits import replace

# Whatever reaches, directly or not, one of the names that the stand-in puts back.
_BROKEN = re.compile(
    r"tf_slim\.(.*\.)?(batch_norm|legacy_\w+|optimize_loss|adaptive_clipping_fn|recompute_grad"
    r"|rev_block|RevBlock|constant_value|smart_cond|(global|local)_variable)$"
    r"|tf_slim\.(.*\.)?(learning|training|evaluation|metrics|tfexample_decoder|metric_learning"
    r"|nets\.\w+)\.\w+$"
)


class MendSlim(Rule):
    name = "mend-slim"
    summary = "Makes slim.batch_norm and other parts of tf-slim work on current TensorFlow."
    why_safe = (
        "The wrapper returns the very same function. It first adds back a few private names "
        "that tf-slim looks up, and replaces none that TensorFlow has."
    )
    order = 40  # It wraps the name that `contrib` writes.
    before = """\
import tf_slim as slim


def normalize(x):
    return slim.batch_norm(x)
"""
    after = f"""\
import tf_slim as slim


{example_of("mended")}

def normalize(x):
    return _tf1_mended(slim.batch_norm)(x)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, named = file.module, helper("mended")
        if "tf_slim/__init__.py" in file.project.paths:
            return  # A copy inside the project is migrated along with it.
        for reference in module.references:
            if not reference.dotted.startswith(("tensorflow.contrib.", "tf_slim.")):
                continue
            node, parent = reference.node, module.parent(reference.node)
            is_wrapped = isinstance(parent, ast.Call) and (
                getattr(parent.func, "id", "") == named.name
            )
            is_read = isinstance(getattr(node, "ctx", None), ast.Load)
            is_alias = isinstance(node, ast.Name) and any(
                isinstance(binding, ast.Name) for binding in reference.bindings
            )
            target = new_meaning(file, reference.dotted) or ""
            if _BROKEN.match(target) and is_read and not is_wrapped and not is_alias:
                edit = replace(file.source, node, named, "(", file.source.span(node), ")")
                yield Rewrite.of(edit, requires=["tf-keras"])
