"""Chooses graph or eager execution for each test of a file."""

import ast
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Test
from migrator.knowledge.effects import Effect
from migrator.model.results import Mode, Rung, SharedConversion, TestMode
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.effect_causes import obstacle_in
from migrator.planning.modes.defaults import Choice, Defaults, decorated_in
from migrator.planning.modes.file_plan import FilePlan
from migrator.planning.modes.hooks import graph_hooks

if TYPE_CHECKING:
    from migrator.planning.eager.conversion import Conversion
    from migrator.planning.modes.fixture_plan import FixturePlan

_DIFFERS_EAGERLY = (
    Effect.GRAPH | Effect.SESSION | Effect.PLACEHOLDER | Effect.GRADIENT | Effect.INITIALIZER
    | Effect.ITERATOR | Effect.VARIABLE | Effect.ASSIGN | Effect.RANDOM | Effect.ASKS_FOR_MODE
    | Effect.UNKNOWN
)  # fmt: skip


class Modes(Defaults):
    """The choice for each test, with the conversions that were asked for and can be made."""

    @cached_property
    def plan(self) -> FilePlan:
        if not (self.options.eager and self.suite.tests):
            return FilePlan()
        from migrator.planning.modes.file_planner import plan_file

        return plan_file(self)

    @cached_property
    def choices(self) -> dict[Test, Choice]:
        choices = dict(self._own_choices)
        for test in choices:
            users = self.suite.users(test.case) if test.case else []
            if (pinned := [u for u in users if u in self.set_up_pins]) and len(pinned) == len(
                users
            ):
                # What would keep it in a graph anyway comes before the pin of its class.
                own, of_class = choices[test], self.set_up_pins[pinned[0]]
                is_own = test in self.plan.refused or of_class.cause is Cause.PINNED_CLASS
                choices[test] = Choice(own.why if is_own and own.mode is Mode.GRAPH else of_class)
        return choices

    @cached_property
    def _own_choices(self) -> dict[Test, Choice]:
        return {
            test: self.plan.choice(test, default) for test, default in self.default_choices.items()
        }

    @cached_property
    def set_up_pins(self) -> dict[Case, Obstacle]:
        """The classes whose tests are all in graph mode from `setUp` on, and why."""
        return self.class_pins(decorated_in(self._own_choices), self.plan.freed)

    @cached_property
    def graph_hooks(self) -> list[Function]:
        """The hooks and pytest fixtures that must run in graph mode themselves."""
        freed = {case.node for case in self.plan.freed}
        hooks = graph_hooks(self.module, self.suite, self.fixtures)
        if not self.options.eager:
            return hooks
        fated = {each.function for each in self.fixture_plan.fates}
        kept = {each.function for each in self.surroundings.own()} if freed else set()
        return [
            h for h in hooks if h not in fated and (h in kept or self.module.parent(h) not in freed)
        ]

    @cached_property
    def fixture_plan(self) -> "FixturePlan":
        """Only with `--eager`."""
        from migrator.planning.modes.fixture_plan import plan_fixtures

        return plan_fixtures(self, self.plan.converted)

    @property
    def has_eager_edits(self) -> bool:
        return self.options.eager and bool(self.conversions or self.fixture_plan.fates)

    @cached_property
    def helpers(self) -> dict[Function, list[ast.Call]]:
        """The helpers that keep their session block, with their `.eval()` calls to rewrite."""
        return {f: evals for f, evals in self.evaluators.items() if f not in self._converted}

    @cached_property
    def conversions(self) -> "list[Conversion]":
        shared = (each.conversion for each in self.plan.shared)
        return [*self.plan.converted.values(), *filter(None, shared)]

    def is_converted(self, node: ast.AST) -> bool:
        """Whether `node` is in a function that the eager rules rewrite."""
        converted = self._converted
        return bool(converted) and any(a in converted for a in self.module.ancestors(node))

    @cached_property
    def _converted(self) -> set[ast.AST]:
        return {conversion.program.function for conversion in self.conversions}

    def runs_eagerly(self, node: ast.AST) -> bool:
        if self.is_eager_throughout:
            return self.uses_tensorflow
        return bool(self._eager) and any(a in self._eager for a in self.module.ancestors(node))

    @cached_property
    def _eager(self) -> set[ast.AST]:
        tests = {test for test, choice in self.choices.items() if choice.mode is Mode.EAGER}
        helpers = (
            each.node
            for each in self.plan.shared
            if each.conversion and not each.has_other_users and tests.issuperset(each.users)
        )
        return {*(test.node for test in tests), *helpers}

    @cached_property
    def tests(self) -> list[TestMode]:
        return [self._report(test, choice) for test, choice in self.choices.items()]

    def _report(self, test: Test, choice: Choice) -> TestMode:
        why, node = choice.why, test.node
        report = TestMode(test.name, node.lineno, choice.mode, str(why), self.policy.digest(node))
        report = replace(report, end_line=node.end_lineno or node.lineno)
        if test in self.in_both_modes:
            pinned = f", with the behaviour of TensorFlow 1 since {why}" * isinstance(why, Obstacle)
            return replace(report, both_modes=True, reason=f"it runs in both modes already{pinned}")
        if test in self.plan.bold:
            reach = self.policy.reach(node, self.plan.converted[test].form)
            return replace(report, converted=True, rung=Rung.BOLD, reach=reach)
        if choice.conversion:
            return replace(report, converted=True, rung=Rung.PROVED)
        if not isinstance(why, Obstacle):
            return report
        is_own = not why.path and node.lineno <= why.line <= (node.end_lineno or 0)
        return replace(
            report,
            cause=why.cause.code,
            refusal=why.kind if self.options.eager else "",
            cause_place=(why.path or self.module.path, why.line),
            cause_function="" if is_own else why.function,
            held_as=why.held_as,
            suspect=self._suspect(test) if why.held_as else "",
        )

    def _suspect(self, test: Test) -> str:
        """A wrong value has no traceback that would lead into the library."""
        here, effects = self.module.path, self.values(test).beyond.effects
        elsewhere = {
            effect: site
            for effect, site in effects.items()
            if site.path != here and (effect is not Effect.UNKNOWN or "tensorflow" in site.name)
        }
        if (found := obstacle_in(elsewhere, _DIFFERS_EAGERLY, here)) is None:
            return ""
        return f"line {found.line} of {found.path} {found.cause.what}: `{found.construct}`"

    @cached_property
    def shared(self) -> list[SharedConversion]:
        return [
            SharedConversion(
                each.name,
                each.node.lineno,
                self.policy.digest(each.node),
                Rung.BOLD if each in self.plan.bold else Rung.PROVED,
                self.policy.reach(each.node, each.form) if each in self.plan.bold else "",
                tuple(test.name for test in each.users),
            )
            for each in self.plan.shared
        ]
