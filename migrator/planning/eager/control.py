"""Branches and loops. A graph calls their Python once; eager execution, as often as it is taken."""

import ast

from migrator.analysis.effects.habits import habit_at
from migrator.analysis.effects.summary import Site
from migrator.planning.causes import Cause
from migrator.planning.eager.motion import side_effect_behind
from migrator.planning.eager.steps import Program
from migrator.planning.effect_causes import obstacle_at
from migrator.tables.effects import Effect


def check_control_flow(program: Program) -> None:
    values, module = program.values, program.module
    for call in values.calls:
        if not values.effect(call.func) & Effect.CONTROL:
            continue
        for node in module.walk(call):
            is_deferred = module.function_of(node) is not program.function
            own = is_deferred and habit_at(module, node)
            is_callee = node is call.func or is_deferred or not module.call_of(node)
            site = Site.of(module, node) if own else is_callee and side_effect_behind(program, node)
            if site:
                program.doubts.append(obstacle_at(Cause.REPEATED_PYTHON, site, module.path))
        if values.tensorflow_name(call) == "while_loop" and _may_have_one_variable(program, call):
            program.doubt(Cause.PLAIN_CONTROL_RESULT, call)


def _may_have_one_variable(program: Program, loop: ast.Call) -> bool:
    """A graph then gives the tensor. Eagerly a loop that is never entered gives the list."""
    named = [word.value for word in loop.keywords if word.arg == "loop_vars"]
    start = [program.module.value_of(each) for each in [*loop.args[2:3], *named]]
    return not any(len(getattr(each, "elts", ())) > 1 for each in start)
