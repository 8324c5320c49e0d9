"""Reports tests that expect an error message which TensorFlow has reworded."""

import ast
from collections.abc import Iterator
from itertools import chain

from migrator.analysis.names.module import Module
from migrator.knowledge import store
from migrator.knowledge.messages import is_lost, phrases_of_pattern, said_by
from migrator.model.results import Finding
from migrator.rules.base import File, Rule

# The position of the expected text.
_EXPECTING = {
    "assertRaisesOpError": 0,
    "assertRaisesRegex": 1,
    "assertRaisesRegexp": 1,
    "assertRaisesWithLiteralMatch": 1,
    "assertRaisesWithPredicateMatch": 1,
    "assertRaisesWithRegexpMatch": 1,
}
_KEYWORDS = ("expected_regex", "expected_regexp", "expected_err_re_or_predicate", "match")


class ChangedMessage(Rule):
    name = "changed-message"
    summary = "Reports an expected error message that TensorFlow 2 no longer has."
    why_safe = (
        "Nothing is changed. Only a person can tell whether the new error is the one that the "
        "test is about, and dropping the pattern would weaken the test."
    )
    before = after = """\
import tensorflow as tf


class PackTest(tf.test.TestCase):
    def test_needs_a_sequence(self):
        with self.assertRaisesRegex(TypeError, "flat_sequence must be a sequence"):
            tf.nest.pack_sequence_as([1, 2], "ab")
"""

    def apply(self, file: File) -> Iterator[Finding]:
        updated = {
            m.old
            for m in file.options.decided.messages
            if m.place.startswith(f"{file.module.path}::")
        }
        for call, pattern in _expected_texts(file.module):
            # A pattern with alternatives may have been written for both versions.
            called = _guarded_functions(file.module, call)
            lost = [_lost_phrase(file, branch, called) for branch in pattern.split("|")]
            if all(lost) and pattern not in updated and file.modes.uses_tensorflow:
                yield self.finding(
                    call,
                    f'this expects "{lost[0]}", which TensorFlow 1 said and TensorFlow 2 does '
                    "not; if the error is the same one, expect the wording that --verify proposes",
                )


def _expected_texts(module: Module) -> Iterator[tuple[ast.Call, str]]:
    for call, method in module.method_calls(*_EXPECTING, "raises"):
        position = _EXPECTING.get(method.attr, len(call.args))
        named = [word.value for word in call.keywords if word.arg in _KEYWORDS]
        for argument in call.args[position : position + 1] + named:
            value = module.value_of(argument)
            match module.value_of(value.left) if isinstance(value, ast.BinOp) else value:
                case ast.Constant(str(text)):
                    yield call, text


def _guarded_functions(module: Module, expectation: ast.Call) -> set[str]:
    """The last parts of the names of TensorFlow that the error is expected from."""
    item = module.parent(expectation)
    guarded = module.parent(item) if isinstance(item, ast.withitem) else expectation
    nodes = module.walk(guarded or expectation)
    names = (module.resolve(node) for node in nodes if isinstance(node, ast.Attribute | ast.Name))
    return {name.rpartition(".")[2] for name in names if name and name.startswith(store.ROOT)}


def _lost_phrase(file: File, pattern: str, called: set[str]) -> str | None:
    lost = [
        phrase
        for phrase in phrases_of_pattern(pattern)
        if is_lost(phrase) or any(is_lost(said_by(function, phrase)) for function in called)
    ]
    return lost[0].strip() if lost and not _is_projects_own(file, lost) else None


def _is_projects_own(file: File, words: list[str]) -> bool:
    """Whether the project's own code may raise the error, in words that TensorFlow had too."""
    raised = map(file.source.code, file.module.nodes(ast.Raise))
    others = (p for p in file.modes.reach.imported_files() if p != file.module.path)
    texts = chain(raised, map(file.project.text, others))
    parts = [max(phrase.split("#"), key=len).strip() for phrase in words]
    return any(part in text for text in texts for part in parts)
