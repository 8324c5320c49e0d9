"""The decorators of `test_util` that would skip a test, or fail, on TensorFlow 2."""

import ast
from collections.abc import Iterator

from migrator.knowledge.overrides.moves import TEST_DECORATORS
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Edit, Part, Symbol, insert, replace

_TEST_UTIL = "tensorflow.python.framework.test_util"
_NOW_CALLED = "assert_no_new_pyobjects_executing_eagerly"


class V1OnlyDecorators(Rule):
    name = "v1-only-decorators"
    summary = "Makes a test under run_v1_only run in a graph instead of being skipped."
    why_safe = (
        "run_v1_only skips on TensorFlow 2, which would leave the suite green with less in it. "
        "run_deprecated_v1 runs the test in graph mode, as 1.15 did."
    )
    before = """\
from tensorflow.python.framework import test_util


class QueueTest(test_util.TensorFlowTestCase):
    @test_util.run_v1_only("needs queue runners")
    def test_starts_in_a_graph(self):
        self.assertTrue(self.cached_session())
"""
    after = """\
from tensorflow.python.framework import test_util


class QueueTest(test_util.TensorFlowTestCase):
    @test_util.run_deprecated_v1  # needs queue runners
    def test_starts_in_a_graph(self):
        self.assertTrue(self.cached_session())
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, source = file.module, file.source
        for reference in module.tensorflow_references:
            node, call = reference.node, module.call_of(reference.node)
            if reference.dotted == f"{_TEST_UTIL}.run_v1_only":
                if call and len(call.args) + len(call.keywords) <= 1:
                    yield Rewrite.of(_run_in_graph(file, call))
                elif not isinstance(module.parent(node), ast.Assign):
                    advice = "use test_util.run_deprecated_v1, which runs the test in a graph"
                    message = f"run_v1_only skips on TensorFlow 2: {advice}"
                    yield self.finding(node, message, kind="run-v1-only")
            elif reference.dotted == f"{_TEST_UTIL}.{_NOW_CALLED}":
                if node in getattr(module.parent(node), "decorator_list", []):
                    yield Rewrite.of(insert(source.span(node).end, "()"))
            elif call and not call.args and not call.keywords and _is_now_bare(reference.dotted):
                yield Rewrite.of(replace(source, call, source.span(node)))
        for word in module.nodes(ast.keyword):
            if word.arg == "tf_api_version" and ast.unparse(word.value) in ("1", "[1]"):
                advice = 'remove tf_api_version and pass mode="graph"'
                message = f"this combination is skipped on TensorFlow 2: {advice}"
                yield self.finding(word, message, kind="combination")


def _is_now_bare(dotted: str) -> bool:
    return dotted.removeprefix("tensorflow.") in TEST_DECORATORS


def _run_in_graph(file: File, call: ast.Call) -> Edit:
    source = file.source
    parts: list[Part] = [Symbol(_TEST_UTIL, "run_deprecated_v1", call)]
    end = source.span(call).end
    is_decorator = call in getattr(file.module.parent(call), "decorator_list", [])
    reasons = [*call.args, *(word.value for word in call.keywords)]
    reason = getattr(reasons[0], "value", None) if reasons else None
    if is_decorator and isinstance(reason, str) and source.text[end : end + 1] != ")":
        parts.append(f"  # {' '.join(reason.split())}".rstrip(" #"))
    return replace(source, call, *parts)
