"""Every rule that a user can name: those of the codemod, and those that are no rewrite of code."""

from difflib import get_close_matches

from msgspec import Struct

from migrator.errors import ProjectError


class RuleInfo(Struct, frozen=True):
    name: str
    summary: str
    why_safe: str
    before: str
    after: str
    mechanical: bool = False
    eager: bool = False


VERSION_MAGIC = RuleInfo(
    name="version-magic",
    summary="Removes `%tensorflow_version 1.x` from notebooks.",
    why_safe="The magic chose TensorFlow 1 on Colab, which no longer offers it, and is an error "
    "anywhere else. The migrated notebook runs on the TensorFlow 2 that is installed.",
    before="%tensorflow_version 1.x\nimport tensorflow as tf\n",
    after="import tensorflow as tf\n",
    mechanical=True,
)
DEPENDENCIES = RuleInfo(
    name="dependencies",
    summary="Renews the TensorFlow pin in dependency files, and adds what the output needs.",
    why_safe="Only what the new TensorFlow rules out is changed, and only for code that moves from "
    "TensorFlow 1. A pin whose next release may change results, such as NumPy's, is reported.",
    before="tensorflow==1.15.5\n",
    after="tensorflow==2.22.*\ntf-keras>=2.16\n",
)
PYTHON_2 = RuleInfo(
    name="python-2",
    summary="Converts Python 2 to Python 3, ahead of all other rules.",
    why_safe="It runs once, and only on files that their evidence or `--python 2` shows to be "
    "Python 2. Division, rounding and lists keep their meaning; what cannot is reported.",
    before="rows = range(7)\nprint len(rows) / 2\n",
    after="rows = list(range(7))\nprint(len(rows) // 2)\n",
)
MISSING_NAME = RuleInfo(
    name="missing-name",
    summary="Reports a name of TensorFlow, Keras or NumPy that the result would not find.",
    why_safe="It changes nothing. The migrated code is held against lists of all that each "
    "supported release has.",
    before="from tensorflow.tools.quantization import quantize_graph\n",
    after="from tensorflow.tools.quantization import quantize_graph\n",
)
NATIVE = RuleInfo(
    name="native",
    summary="With `--native`, rewrites a model and its training without sessions and `compat.v1`.",
    why_safe="It is kept only if each command and test that runs it is equivalent, step by step "
    "from the original's weights. Code that no run reached is not rewritten.",
    before="x = tf.placeholder(tf.float32, [None])\ntotal = tf.reduce_sum(x)\n"
    "print(tf.Session().run(total, {x: values}))\n",
    after="x_spec = tf.TensorSpec([None], tf.float32)\n\n@tf.function(input_signature=[x_spec])\n"
    "def compute_total(x):\n    return tf.reduce_sum(x)\n\nprint(compute_total(values).numpy())\n",
)


# Settings may still name these. Skipping one of `--eager` switches conversion off, as any does.
RETIRED = {
    "changed-internals": "`--verify` reports each test that fails",
    "inferred-size": "`--verify` reports each test that fails",
    "eager-one-mode": "a test that runs in both modes is left as it is",
    "eager-metrics": "a test of `tf.metrics` stays in a graph",
    "eager-gradients": "`tf.gradients` stays, in a function of `eager-traces`",
}


def describe_rules() -> dict[str, RuleInfo]:
    from migrator.rules import all_rules

    rules = [
        RuleInfo(r.name, r.summary, r.why_safe, r.before, r.after, r.mechanical, r.eager)
        for r in all_rules()
    ]
    rules += [DEPENDENCIES, MISSING_NAME, NATIVE, PYTHON_2, VERSION_MAGIC]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}


def find_rule(name: str) -> RuleInfo:
    rules = describe_rules()
    if name in RETIRED:
        raise ProjectError(f"the rule {name!r} is gone: {RETIRED[name]}")
    if name not in rules:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, rules, 1))
        raise ProjectError(f"there is no rule {name!r}.{hint} `migrator rules` lists them all.")
    return rules[name]
