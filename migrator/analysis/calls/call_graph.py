"""The one walk through functions, methods and files that every question about callees takes."""

import ast
from collections.abc import Callable, Sequence
from enum import Enum, auto

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.analysis.calls.definitions import Definitions
from migrator.analysis.calls.kinds import BUILDS, PIN, effect_of_attribute, is_plain_package
from migrator.analysis.calls.lineage import Definition, Lineage
from migrator.analysis.calls.summaries import result_of
from migrator.analysis.calls.summary import ANY_ATTRIBUTE, IMPORT_TIME, Code, Effects, Site, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.knowledge.effects import Effect, effect_of

Roots = Sequence[tuple[str, Summary]]
# Methods of the stock test case classes that do nothing with tensors, or are judged by name.
_STOCK_METHODS = ("assert", "fail", "skip", "subTest", "addCleanup", "create_temp", "get_temp_dir")


class View(Enum):
    """Which edges a walk takes."""

    EVER = auto()  # To whatever may run, at any time.
    NOW = auto()  # To what runs before the code has ended.
    RESULT = auto()  # To the functions that make its result.

    def of(self, summary: Summary) -> Code:
        return summary if self is View.EVER else summary.now if self is View.NOW else summary.result


class Closure(Struct):
    """The sum of several summaries, and the classes that they name."""

    effects: Effects = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    own_calls: dict[str, Site] = field(default_factory=dict)
    classes: dict[Definition | None, Lineage] = field(default_factory=dict)
    reached: dict[Summary, str] = field(default_factory=dict)  # With the path of each.
    foreign: Effects = field(default_factory=dict)  # Those of no summary: code out of sight.

    def note(self, effect: Effect, site: Site) -> None:
        if effect:
            self.effects.setdefault(effect, site)
            self.foreign.setdefault(effect, site)

    def methods_of(self, key: Definition | None) -> list[str]:
        """The methods of one of the classes that may be called. None is the test's own class."""
        methods = self.classes[key].methods.keys()
        return sorted(
            methods if key and ANY_ATTRIBUTE in self.attributes else methods & self.attributes
        )

    def add(self, other: "Closure | Code") -> None:
        if not other.effects.keys() <= self.effects.keys():
            self.effects = other.effects | self.effects
        self.attributes |= other.attributes
        self.own_calls |= other.own_calls
        if isinstance(other, Closure):
            self.classes |= other.classes
            self.reached |= other.reached
            self.foreign = other.foreign | self.foreign


def combined(effects: Effects) -> Effect:
    total = Effect.NONE
    for effect in effects:
        total |= effect
    return total


def gravest(effects: Effects, wanted: Effect) -> Effect | None:
    """Of the `wanted` effects, the one that best explains why a graph is needed."""
    found = [effect for effect in effects if effect & wanted]
    known = [effect for effect in found if Effect.TAPE < effect < Effect.UNKNOWN]
    return max(known or found, default=None)


def first_cause(effects: Effects, wanted: Effect) -> Site | None:
    """Where the gravest of the `wanted` effects comes from."""
    effect = gravest(effects, wanted)
    return effects[effect] if effect else None


class CallGraph(Definitions):
    def __init__(self, module: Module, project: Project) -> None:
        super().__init__(module, project)
        self._closures: dict[tuple[View, Summary], Closure] = {}
        self._builds: dict[Summary, bool] = {}

    def effects(self, roots: Roots, case: Lineage | None, *, beyond: bool = False) -> Effects:
        """Everything that `roots` may do, as methods of `case`; with `beyond`, only by callees."""
        return self.closure(roots, case, beyond=beyond).effects

    def builds_when_run(self, path: str, summary: Summary) -> bool:
        """Whether running this code leaves something in the default graph, as far as is seen."""
        if summary not in self._builds:
            effects = self.closure([(path, summary)], None, View.NOW).effects
            self._builds[summary] = bool(combined(effects) & BUILDS)
        return self._builds[summary]

    def makes_tensor(self, path: str, makers: set[str]) -> bool:
        """Whether each of these functions gives what an op of TensorFlow gave."""
        found = self.closure([(path, Summary(result=result_of(makers)))], None, View.RESULT)
        return not found.classes and Effect.UNKNOWN not in found.effects

    def code_of(self, path: str, summary: Summary) -> tuple[Module, list[ast.AST]]:
        module = self._module if path == self._module.path else self.project.module(path)
        assert module, "it was parsed for its summary"
        statements = map(module.statement_at, summary.statements)
        return module, summary.nodes or [node for each in statements for node in module.walk(each)]

    def closure(
        self,
        roots: Roots,
        case: Lineage | None,
        view: View = View.EVER,
        *,
        beyond: bool = False,
        until: Callable[[Closure], object] | None = None,
    ) -> Closure:
        """A method is taken to run if its class and its name both appear in code that runs.

        The walk ends early, with a part of the closure, once `until` holds for that part.
        """
        total = Closure(classes={None: case} if case else {})
        for path, summary in roots:
            total.add(
                self._follow(view, path, summary, True)
                if beyond
                else self._by_name(view, path, summary)
            )
        entered: set[tuple[Definition | None, str]] = set()
        while methods := [
            (key, name)
            for key in total.classes
            for name in total.methods_of(key)
            if (key, name) not in entered
        ]:
            entered.update(methods)
            for key, name in methods:
                if until and until(total):
                    return total
                for path, summary in total.classes[key].methods[name]:
                    total.add(self._by_name(view, path, summary))
        for name, site in total.own_calls.items():
            if not _is_explained(name, list(total.classes.values())):
                total.note(Effect.UNKNOWN, site)
        return total

    def _by_name(self, view: View, path: str, summary: Summary) -> Closure:
        if (view, summary) not in self._closures:
            self._closures[view, summary] = self._follow(view, path, summary, False)
        return self._closures[view, summary]

    def _follow(self, view: View, path: str, root: Summary, beyond: bool) -> Closure:
        """What `root` leads to by name alone, which leaves out ordinary methods."""
        total = Closure(reached={} if beyond else {root: path})
        total.add(view.of(root))
        total.effects = {} if beyond else dict(total.effects)
        pending = [(path, view.of(root))]
        while pending:
            path, code = pending.pop()
            for name, site in code.names.items():
                found, rest = self.look_up(path, name)
                total.attributes.update(rest)
                is_called = name not in code.uncalled and not rest
                for there, summary in self._enter(view, found, site, is_called, total):
                    if summary in total.reached:
                        continue
                    if beyond or (view, summary) in self._closures:
                        total.add(self._by_name(view, there, summary))
                    else:
                        total.reached[summary] = there
                        total.add(view.of(summary))
                        pending.append((there, view.of(summary)))
        return total

    def _enter(
        self, view: View, found: Definition | str, site: Site, is_called: bool, total: Closure
    ) -> Roots:
        """Notes what naming `found` does in itself, and gives the code that it may run."""
        if isinstance(found, str):
            if view is not View.NOW:
                effect = _foreign_effect(found) if view is View.EVER else Effect.UNKNOWN
                total.note(effect, site)
            return []
        if lineage := self.class_at(found):
            total.classes[found] = lineage
            if view is not View.EVER:
                return lineage.members("__init__") if is_called else []
            for base in lineage.foreign:
                total.note(_foreign_effect(base), site)
            special = [name for name in lineage.methods if name.startswith("__")]
            return [code for name in special for code in lineage.methods[name]]
        summary = self.file(found.path).definitions[found.name]
        if view is View.EVER and summary.is_value and self.builds_when_run(found.path, summary):
            total.note(Effect.GRAPH, replace(site, name=IMPORT_TIME))
        # What is computed from a tensor that was made on import is a tensor too.
        runs = view is not View.NOW or is_called or summary.is_value
        return [(found.path, summary)] if runs else []


def _is_explained(method: str, classes: list[Lineage]) -> bool:
    if method.startswith(_STOCK_METHODS) or effect_of_attribute(method):
        return True
    return any(method in lineage.methods or lineage.assigns(method) for lineage in classes)


def _foreign_effect(dotted: str) -> Effect:
    root = dotted.partition(".")[0]
    if PIN in dotted:
        return Effect.NONE
    if root == "tensorflow":
        return effect_of(dotted)
    return Effect.NONE if root == "?" or is_plain_package(root) else Effect.UNKNOWN
