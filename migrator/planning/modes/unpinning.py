"""Which pins of an earlier migration go, and which tests then need one of their own."""

import ast

from msgspec import Struct, field

from migrator.analysis.calls.import_time import is_pin, pins_test
from migrator.analysis.calls.kinds import EXCEPTIONS, PIN
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case
from migrator.model.fixtures import Fate
from migrator.planning.modes.choices import Modes


class Unpinning(Struct):
    decorators: list[ast.expr] = field(default_factory=list)
    statements: list[ast.stmt] = field(default_factory=list)  # In a `setUp`, or all of one.
    # Each with the arguments of the pin that it was under.
    repinned: dict[Function, list[ast.expr | ast.keyword]] = field(default_factory=dict)
    definitions: list[ast.stmt] = field(default_factory=list)  # Of pins that nothing uses now.


def plan_unpinning(modes: Modes) -> Unpinning:
    plan = Unpinning()
    for test in modes.plan.converted:
        plan.decorators += filter(is_pin, test.node.decorator_list)
    for case in modes.suite.cases:
        _lift_from_class(modes, case, plan)
        if case in modes.plan.freed:
            _lift_from_hooks(modes, case, plan)
    module = modes.module
    gone = {node for each in [*plan.decorators, *plan.statements] for node in module.walk(each)}
    definitions = [
        node
        for node in module.tree.body
        if isinstance(node, Function | ast.ClassDef) and node.name.startswith(PIN)
    ]
    fates = modes.fixture_plan.fates
    freed = (each.pin for each, fate in fates.items() if each.pin and fate is Fate.FREED)
    gone.update(node for pin in freed for node in module.walk(pin))
    gone.update(node for definition in definitions for node in module.walk(definition))
    if not plan.repinned and all(c in gone for c in module.nodes(ast.Call) if is_pin(c)):
        plan.definitions += definitions
    return plan


def _lift_from_class(modes: Modes, case: Case, plan: Unpinning) -> None:
    tests = [test for test in modes.choices if test.case is case]
    for pin in filter(is_pin, case.node.decorator_list):
        assert isinstance(pin, ast.Call)
        pinned = [test for test in tests if pins_test(pin, test.node.name)]
        staying = [test.node for test in pinned if test not in modes.plan.converted]
        if len(staying) < len(pinned):
            plan.decorators.append(pin)
            options = [word for word in pin.keywords if word.arg != EXCEPTIONS]
            plan.repinned |= {node: [*pin.args, *options] for node in staying}


def _lift_from_hooks(modes: Modes, case: Case, plan: Unpinning) -> None:
    hooks = (method for name, method in case.methods.items() if not name.startswith("test"))
    of_pytest = {each.function for each in modes.surroundings.own()}
    hooks = (hook for hook in hooks if hook not in of_pytest)
    plan.decorators += (each for hook in hooks for each in hook.decorator_list if is_pin(each))
    set_up = case.methods.get("setUp")
    for statement in set_up.body if set_up else ():
        pin = statement.value if isinstance(statement, ast.Expr) else None
        if set_up and isinstance(pin, ast.Call) and is_pin(pin):
            plan.statements.append(set_up if _was_added(modes.module, set_up) else statement)
            for test, choice in modes.choices.items():
                is_heir = test.case and set(modes.suite.users(test.case)) & {
                    *modes.suite.users(case)
                }
                if is_heir and choice.decorate and not any(map(is_pin, test.node.decorator_list)):
                    plan.repinned[test.node] = [*pin.args[1:], *pin.keywords]


def _was_added(module: Module, set_up: Function) -> bool:
    """Whether it is there only for the pin."""
    return len(set_up.body) == 2 and module.source.code(set_up.body[0]) == "super().setUp()"
