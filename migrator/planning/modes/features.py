"""Decides what becomes of the switches that a file throws on import.

TensorFlow 2 has every feature on already, so a pin learns of an `enable_` switch only from its
`keep` argument, or because the switch is thrown under a pin.
"""

import ast

from msgspec import Struct, field

from migrator.analysis.calls.import_time import is_under_pin
from migrator.analysis.calls.switches import Switch, When
from migrator.planning.modes.defaults import Defaults


class Features(Struct):
    kept: list[str] = field(default_factory=list)  # On for the pins of this file alone.
    pinned: list[ast.stmt] = field(default_factory=list)
    removed: list[ast.stmt] = field(default_factory=list)


def plan_features(modes: Defaults) -> Features:
    module, plan = modes.module, Features()
    own = {call: s for call, s in modes.switches.items() if not is_under_pin(module, call)}
    for feature in sorted({s.feature for s in own.values() if not s.sets_mode}):
        calls = {call: s for call, s in own.items() if s.feature == feature}
        _plan_feature(modes, feature, calls, plan)
    for call, switch in own.items() if modes.suite.tests else ():
        function = module.function_of(call)
        in_set_up = getattr(function, "name", "").lower().startswith("setup")
        is_early = in_set_up if function else switch.when is When.ON_IMPORT
        if switch.sets_mode and not switch.turns_on and is_early:
            plan.removed += _statement(modes, call)
    return plan


def _plan_feature(
    modes: Defaults, feature: str, calls: dict[ast.Call, Switch], plan: Features
) -> None:
    module = modes.module
    on_import = [call for call, switch in calls.items() if switch.when is When.ON_IMPORT]
    is_on_elsewhere = any(s.feature == feature and s.turns_on for s in modes.loaded_switches)
    if not is_on_elsewhere and not any(switch.turns_on for switch in calls.values()):
        for call in on_import if modes.suite.tests else ():
            plan.removed += [] if module.function_of(call) else _statement(modes, call)
        return
    at_top = [call for call in calls if module.function_of(call) is None]
    # A test's own switches end with the test.
    others = [s for c, s in calls.items() if c in at_top or not _is_in_test(modes, c)]
    is_settled = all(s.turns_on and (s.is_sure or s.when is When.AS_PROGRAM) for s in others)
    is_unasked = any(s.when in (When.ON_IMPORT, When.AS_PROGRAM) for s in others)
    if is_settled and is_unasked and modes.suite.tests and not modes.is_imported:
        plan.kept.append(feature)
        return
    for call in on_import:
        plan.pinned += _thrown_by(modes, call, set())
    if modes.suite.tests and any(s.turns_on and s.when is When.AS_PROGRAM for s in others):
        plan.kept.append(feature)


def _is_in_test(modes: Defaults, call: ast.Call) -> bool:
    holders = set(modes.module.ancestors(call))
    return any(test.node in holders for test in modes.suite.tests)


def _thrown_by(modes: Defaults, call: ast.Call, seen: set[ast.AST]) -> list[ast.stmt]:
    """The statements outside functions that lead to `call`."""
    module = modes.module
    function = module.function_of(call)
    if function is None:
        return [] if is_under_pin(module, call) else [module.flow.statement_of(call)]
    name = getattr(function, "name", "")
    callers = map(module.call_of, [*module.names(name), *module.attributes(name)])
    return [
        statement
        for caller in (callers if function not in seen else ())
        if caller
        for statement in _thrown_by(modes, caller, seen | {function})
    ]


def _statement(modes: Defaults, call: ast.Call) -> list[ast.stmt]:
    statement = modes.module.parent(call)
    return [statement] if isinstance(statement, ast.Expr) else []
