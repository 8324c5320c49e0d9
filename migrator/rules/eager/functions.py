"""Writes the local functions through which steps are executed once for each run."""

import ast

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Replay, Way, function_key, returns_name
from migrator.planning.eager.steps import Program, Step
from migrator.rules.eager.writing import (
    at_margin,
    fed_tensor,
    fresh_name,
    moved_step,
)
from migrator.source.blocks import Compound, Line, Returned, Statement
from migrator.source.edits import Part


def function_names(conversion: Conversion) -> dict[Replay, str]:
    """The function that each replay calls. Replays that compute the same share one."""
    program = conversion.program
    calls = [replay for replay in conversion.replays if replay.way is Way.CALL]
    by_key: dict[str, str] = {}
    for replay in calls:
        key = function_key(program, replay)
        if key not in by_key:
            by_key[key] = _choose_name(conversion, replay, list(by_key.values()))
    return {replay: by_key[function_key(program, replay)] for replay in calls}


def _choose_name(conversion: Conversion, replay: Replay, taken: list[str]) -> str:
    program = conversion.program
    if replay.run.kind == "iterate":
        return fresh_name(program, "make_dataset", taken)
    if not returns_name(program, replay):
        return fresh_name(program, "compute", taken)
    name = replay.names[0].id
    bindings = program.module.index.scopes[program.function].bindings[name]
    only_fetched = all(
        any(use in other.names and len(other.names) == 1 for other in conversion.replays)
        for use in program.uses.get(bindings[0], [])
    )
    if len(bindings) == 1 and only_fetched and _returned_step(program, replay) and not replay.feed:
        return name if name not in taken else fresh_name(program, name, taken)
    return fresh_name(program, f"compute_{name}", taken)


def call_of(program: Program, replay: Replay, name: str) -> list[Part]:
    parts: list[Part] = [f"{name}("]
    for number, (placeholder, value) in enumerate(replay.feed.items()):
        parts += [", " if number else "", *fed_tensor(program.module, placeholder, value)]
    return [*parts, ")"]


def definition(conversion: Conversion, replay: Replay, name: str) -> Compound:
    """The function of a replay."""
    program = conversion.program
    source, fetch = program.module.source, replay.run.fetch
    fed = {program.statement_of(placeholder.call) for placeholder in replay.feed}
    parameters = ", ".join(placeholder.name.id for placeholder in replay.feed)
    header = [f"def {name}({parameters}):"]
    returned = _returned_step(program, replay)
    body: list[Statement] = []
    for step in replay.trace.steps:
        if step is returned:
            assert isinstance(step.first, ast.Assign)
            return Compound(header, body + moved_step(program, step, Returned(step.first)))
        if step.first not in fed:
            body += moved_step(program, step)
    result = [replay.names[0].id if returns_name(program, replay) else at_margin(source, fetch)]
    if fetch.lineno != fetch.end_lineno and not isinstance(fetch, ast.List | ast.Dict):
        result = result if returns_name(program, replay) else ["(", *result, ")"]
    return Compound(header, [*body, Line(["return ", *result])])


def _returned_step(program: Program, replay: Replay) -> Step | None:
    """The last step, if it only gives a name to the function's result."""
    last = replay.trace.steps[-1]
    value = getattr(last.first, "value", last.first)
    if not returns_name(program, replay) or len(last.statements) > 1:
        return None
    return last if program.target_of(value) is program.binding_of(replay.names[0]) else None
