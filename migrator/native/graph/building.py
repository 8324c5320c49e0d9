"""Layers and optimizers make their variables in a first call, which some code cannot wait for."""

import ast

from migrator.native.flow.references import key_of, uses_of
from migrator.native.graph.kinds import Kind
from migrator.native.graph.steps import Step
from migrator.native.program import Program
from migrator.native.tree.names import DEFINITIONS, LOOPS, class_of, scope_of, words_in


def build_in_time(program: Program, kinds: list[Kind], places: dict[Kind, ast.stmt]) -> None:
    """Before a restore, and before a function that lists variables without calling their layers.

    `places` has the statement of the first call of each function.
    """
    lazy = set().union(
        *(
            maker.variables
            for maker in program.makers.values()
            if maker.is_lazy and maker not in map(program.makers.get, program.instances)
        )
    )
    listing = [
        k
        for k in kinds
        if not k.trains and not k.inputs and any(_lists(program, step) for _, step in k.placed)
    ]
    others = [kind for kind in kinds if kind not in listing]
    for restore in program.restores:
        # Each program has its own variables, and its own functions for them.
        saved = {number for ran in program.note(restore).runs for number in ran.variables}
        own = [kind for kind in others if not saved or saved & _variables(program, kind)]
        _trace(program, program.statement_of(restore), _enough_for(program, own, lazy, True))
    for kind in listing:
        if all(places[kind] is not places[each] for each in others):
            _trace(
                program,
                places[kind],
                _enough_for(program, others, lazy & _variables(program, kind), False),
            )


def _lists(program: Program, step: Step) -> bool:
    return not step.reads and "trainable_variables" in program.text(step.node)


def _variables(program: Program, kind: Kind) -> set[int]:
    return {n for site in kind.sites for ran in program.note(site.call).runs for n in ran.variables}


def _enough_for(
    program: Program, kinds: list[Kind], wanted: set[int], with_optimizers: bool
) -> list[Kind]:
    chosen, left = [], set(wanted)
    for kind in sorted(kinds, key=lambda each: (not each.trains, -len(_variables(program, each)))):
        if left & _variables(program, kind) or (with_optimizers and kind.trains):
            chosen.append(kind)
            left -= _variables(program, kind)
    return chosen


def _trace(program: Program, statement: ast.stmt, kinds: list[Kind]) -> None:
    scope = scope_of(program, statement)
    for kind in kinds:
        loops = (
            e
            for e in program.ancestors(statement)
            if isinstance(e, LOOPS) and scope_of(program, e) is scope
        )
        before = [statement, *(e for e in loops if kind.time < (program.time(e) or 0))][-1]
        name = _as_seen_from(program, kind, before)
        if name and _define_before(program, kind, before):
            (tracing,) = program.statements(f"{name}.get_concrete_function()")
            program.comments_of(tracing).tail = "  # Makes the variables."
            program.insert_before(before, [tracing])
            program.hand_comments(before, tracing)


def _define_before(program: Program, kind: Kind, statement: ast.stmt) -> bool:
    """Moves the definition up if it comes later, unless it needs what stands in between."""
    definition = kind.definition
    assert definition is not None
    block = program.block_of(definition)
    holder = next((each for each in block if program.is_within(statement, each)), None)
    if holder is None or isinstance(holder, DEFINITIONS):
        return kind.time < (program.time(statement) or 0)
    between = block[block.index(holder) : block.index(definition)]
    written = {key_of(program, w) for each in between for w in uses_of(program, each).writes}
    if words_in(definition) & (written | {getattr(each, "name", "") for each in between}):
        return False
    if between:
        block.remove(definition)
        program.insert_before(holder, [definition])
    return True


def _as_seen_from(program: Program, kind: Kind, statement: ast.stmt) -> str:
    """Empty if it is out of reach."""
    if not isinstance(kind.home, ast.ClassDef):
        return kind.name * program.is_within(statement, kind.home)
    scope = scope_of(program, statement)
    if class_of(program, scope) is kind.home:
        return f"self.{kind.name}"
    for call in program.instances:
        holder = program.statement_of(call)
        is_there = isinstance(holder, ast.Assign) and program.is_within(
            statement, scope_of(program, holder)
        )
        if is_there and kind.home in program.classes(call) and isinstance(holder, ast.Assign):
            return f"{program.text(holder.targets[0])}.{kind.name}"
    return ""
