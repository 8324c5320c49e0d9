"""Says why a conversion is held back, in words and places that outlast the run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from migrator.model.conversions import Conversion
from migrator.project.memory.record_file import Objection
from migrator.source.places import Versions
from migrator.verify.model import Divergence, RefusedConversion, TestResult, Verdict
from migrator.verify.tracebacks import deepest_line
from migrator.workflow.try_conversions.evidence import NO_PROOF_OF_HARM, Outcomes, needed_a_graph

# What differs between two runs on the same input.
_PASSING = [
    (re.compile(r"(?<![\w.:)\]])(?:/|[A-Z]:\\)[\w.@+~-]+(?:[/\\][\w.@+~-]+)+"), "<path>"),
    (re.compile(r"\b0x[0-9a-f]{6,}"), "0x..."),
    (re.compile(r"\bid=(['\"]?)\d+\1"), "id=..."),
]
_LONGEST_VALUE = 80
_BUILT = "built a graph or read its collections"


class Refusals:
    """For one migration that was run. `root` is where the tests take the tree to be."""

    def __init__(self, outcomes: Outcomes, read: Callable[[str], bytes | None], root: Path) -> None:
        self._outcomes, self._read, self._root = outcomes, read, root

    def explain(
        self, conversion: Conversion, cause: Objection, witnesses: Sequence[TestResult]
    ) -> RefusedConversion:
        """`witnesses` are the runs that the objection rests on."""
        refusal = RefusedConversion(conversion.id, cause, "no run is known to be of it")
        if cause is Objection.STILL_A_GRAPH:
            run = next(filter(needed_a_graph, witnesses))
            used = "opened or ran a session" if run.new_used_session else _BUILT
            return self._at(replace(refusal, reason=f"it still {used}"), run.new_graph_at)
        faulty = [run for run in witnesses if run.verdict is not Verdict.EQUIVALENT]
        if not faulty:
            return refusal
        run = min(faulty, key=lambda each: each.verdict in NO_PROOF_OF_HARM)
        # The checker's reason may have the worst element already.
        reason = _lasting(
            run.reason + ("" if " became " in run.reason else _values(run.divergence))
        )
        if cause is Objection.OTHER_SEED:
            reason = f"under another seed, {reason}"
        elif cause is Objection.HARMS_OTHERS:
            reason = f"{run.id.partition('[')[0]} does better without it; with it, {reason}"
        seen = run.divergence and (run.divergence.new or run.divergence.old)
        refusal = replace(refusal, reason=reason, source=seen.source if seen else "")
        refusal = replace(refusal, detail=run.detail)
        # The traceback of a test that fails either way is that of its original.
        is_new = run.old_outcome == "passed"
        if place := deepest_line(run, self._outcomes, self._root):
            return self._at(refusal, place, is_new=is_new)
        is_new = bool(run.divergence and run.divergence.new)
        return self._at(refusal, (seen.path, seen.line) if seen else None, is_new=is_new)

    def _at(
        self, refusal: RefusedConversion, place: tuple[str, int] | None, *, is_new: bool = True
    ) -> RefusedConversion:
        if place is None or place[0] not in self._outcomes:
            return refusal
        path, line = place
        if is_new and (output := self._outcomes[path].output):
            line = Versions(self._read(path) or b"", output).old_line(line)
        return replace(refusal, path=path, line=line)


def _values(divergence: Divergence | None) -> str:
    if not (divergence and divergence.old and divergence.new):
        return ""
    old, new, where = divergence.old.value, divergence.new.value, ""
    if divergence.index is not None:
        old, new = divergence.old_element, divergence.new_element
        where = f" at {list(divergence.index)}" if divergence.index else ""
    old, new = (" ".join(each.split())[:_LONGEST_VALUE] for each in (old, new))
    return f": {old} became {new}{where}" if old and new and old != new else ""


def _lasting(text: str) -> str:
    for pattern, stand_in in _PASSING:
        text = pattern.sub(stand_in, text)
    return text
