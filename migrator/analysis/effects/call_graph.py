"""Follows code through helpers, base classes and other files, and gathers its effects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import dirname

from migrator.analysis.effects.kinds import ATTRIBUTE_EFFECTS, PLAIN_PACKAGES, Effect, effect_of
from migrator.analysis.effects.lineage import Definition, Lineage
from migrator.analysis.effects.summaries import (
    ANY_ATTRIBUTE,
    Cause,
    ClassSummary,
    FileSummary,
    Summary,
    summarize_file,
)
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project

Effects = dict[Effect, Cause]
# Methods of the stock test case classes that do nothing with tensors, or are judged by name.
_STOCK_METHODS = ("assert", "fail", "skip", "subTest", "addCleanup", "create_temp", "get_temp_dir")


@dataclass
class Closure:
    """The sum of several summaries, and the classes that they name."""

    effects: Effects = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)
    own_calls: dict[str, Cause] = field(default_factory=dict)
    classes: dict[Definition | None, Lineage] = field(default_factory=dict)

    def methods_of(self, key: Definition | None) -> list[str]:
        """The methods of one of the classes that may be called. None is the test's own class."""
        methods = self.classes[key].methods.keys()
        return sorted(
            methods if key and ANY_ATTRIBUTE in self.attributes else methods & self.attributes
        )

    def add(self, other: "Closure | Summary") -> None:
        if not other.effects.keys() <= self.effects.keys():
            self.effects = other.effects | self.effects
        self.attributes |= other.attributes
        self.own_calls |= other.own_calls
        if isinstance(other, Closure):
            self.classes |= other.classes


def combined(effects: Effects) -> Effect:
    return Effect(sum(effects))


def first_cause(effects: Effects, wanted: Effect) -> Cause | None:
    """The cause of the gravest of the `wanted` effects."""
    found = [effect for effect in effects if effect & wanted]
    known = [effect for effect in found if effect < Effect.UNKNOWN and effect > Effect.TAPE]
    return effects[max(known or found)] if found else None


class Reach:
    """Answers for the code of one module."""

    def __init__(self, module: Module, project: Project) -> None:
        self._module = module
        self._project = project
        self._own: FileSummary | None = None
        self._found: dict[tuple[str, str], Definition | str] = {}
        self._builds: dict[Definition, bool] = {}
        self._lineages: dict[Definition, Lineage] = {}
        self._closures: dict[Summary, Closure] = {}

    def file(self, path: str) -> FileSummary:
        if path == self._module.path:
            self._own = self._own or summarize_file(self._module)
            return self._own

        def summarize() -> FileSummary:
            module = self._project.module(path)
            return summarize_file(module) if module else FileSummary()

        return self._project.remember(("summary", path), summarize)

    def find(self, path: str, name: str) -> Definition | str:
        """The definition behind a name of `Summary.names`; its dotted name if out of sight."""
        if (path, name) not in self._found:
            self._found[path, name] = name  # Ends cycles of imports.
            self._found[path, name] = self._find(path, name)
        return self._found[path, name]

    def _find(self, path: str, name: str) -> Definition | str:
        found = (path, [name[1:]]) if name[0] == ":" else self._project.locate(path, name)
        if found is None or not found[1]:
            return name
        path, (first, *rest) = found
        file = self.file(path)
        if first in file.definitions or first in file.classes:
            return Definition(path, first)
        if first in file.imports:
            return self.find(path, ".".join([file.imports[first], *rest]))
        starred = (self.find(path, star + ".".join([first, *rest])) for star in file.stars)
        return next((found for found in starred if isinstance(found, Definition)), name)

    def lineage(self, path: str, cls: ClassSummary) -> Lineage:
        lineage = Lineage([(path, cls)])
        for base in cls.bases:
            found = self.find(path, base)
            if isinstance(found, Definition) and found.name in self.file(found.path).classes:
                parent = self._lineage_of(found)
                known = {id(summary) for _, summary in lineage.classes}
                lineage.classes += [entry for entry in parent.classes if id(entry[1]) not in known]
                lineage.foreign += parent.foreign
            else:
                lineage.foreign.append(found if isinstance(found, str) else "?")
        return lineage

    def _lineage_of(self, definition: Definition) -> Lineage:
        if definition not in self._lineages:
            self._lineages[definition] = Lineage()  # Ends cycles of inheritance.
            cls = self.file(definition.path).classes[definition.name]
            self._lineages[definition] = self.lineage(definition.path, cls)
        return self._lineages[definition]

    def imported_files(self) -> Iterator[str]:
        """The project files that importing this one may load, and the `conftest.py` above it."""
        seen = {self._module.path}
        pending = sorted([*self._project.imported_paths(self._module), *self._conftests()])
        while pending:
            if (path := pending.pop()) not in seen:
                seen.add(path)
                yield path
                pending += self._project.scan_imports(path)

    def _conftests(self) -> list[str]:
        paths: list[str] = []
        folder = self._module.path
        while folder:
            folder = dirname(folder)
            paths += {f"{folder}/conftest.py".lstrip("/")} & self._project.paths
        return paths

    def fixtures(self, requested: list[str]) -> list[tuple[str, Summary]]:
        """The pytest fixtures among `requested`, and those that apply on their own."""
        found = [
            (path, self.file(path).definitions[name])
            for path in [self._module.path, *self._conftests()]
            for name, autouse in self.file(path).fixtures.items()
            if autouse or requested  # A fixture may ask for others in turn.
        ]
        own = self.file(self._module.path)
        imported = [self.find(self._module.path, f":{n}") for n in requested if n in own.imports]
        return found + [
            (
                definition.path,
                self.file(definition.path).definitions.get(definition.name, Summary()),
            )
            for definition in imported
            if isinstance(definition, Definition)
        ]

    def builds_when_run(self, path: str, summary: Summary) -> bool:
        """Whether running this code leaves something in the default graph, as far as is seen."""
        if summary.builds:
            return True
        for name in summary.names if summary.is_value else summary.calls:
            if isinstance(found := self.find(path, name), Definition):
                # What is computed from a tensor of another module is a tensor too.
                other = self.file(found.path).definitions.get(found.name)
                if (name in summary.calls or (other and other.is_value)) and self._call_builds(
                    found
                ):
                    return True
        return False

    def makes_tensor(self, path: str, makers: set[str]) -> bool:
        """Whether each of these functions gives what an op of TensorFlow gave."""
        pending, seen = [(path, name) for name in makers], set()
        while pending:
            if (found := self.find(*pending.pop())) in seen:
                continue
            seen.add(found)
            if isinstance(found, str):
                if not found.startswith("tensorflow."):
                    return False
            elif function := self.file(found.path).definitions.get(found.name):
                pending += [(found.path, name) for name in function.returns or {"?"}]
            else:
                return False
        return True

    def _call_builds(self, definition: Definition) -> bool:
        if definition not in self._builds:
            self._builds[definition] = False  # Ends recursion.
            file = self.file(definition.path)
            if definition.name in file.classes:
                lineage = self._lineage_of(definition)
                code = lineage.members("__init__")
                code += [m for _, s in code for name in s.own_calls for m in lineage.members(name)]
            else:
                code = [(definition.path, file.definitions[definition.name])]
            self._builds[definition] = any(self.builds_when_run(*piece) for piece in code)
        return self._builds[definition]

    def effects(
        self, roots: list[tuple[str, Summary]], case: Lineage | None, *, beyond: bool = False
    ) -> Effects:
        """Everything that `roots` may do, as methods of `case`; with `beyond`, only by callees."""
        return self.closure(roots, case, beyond=beyond).effects

    def closure(
        self, roots: list[tuple[str, Summary]], case: Lineage | None, *, beyond: bool = False
    ) -> Closure:
        """A method is taken to run if its class and its name both appear in code that runs."""
        total = Closure(classes={None: case} if case else {})
        for path, summary in roots:
            total.add(
                self._follow(path, summary, beyond=True) if beyond else self._closure(path, summary)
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
                for path, summary in total.classes[key].methods[name]:
                    total.add(self._closure(path, summary))
        for name, cause in total.own_calls.items():
            if not _is_explained(name, list(total.classes.values())):
                total.effects.setdefault(Effect.UNKNOWN, cause)
        total.effects.pop(Effect.NONE, None)
        return total

    def _closure(self, path: str, summary: Summary) -> Closure:
        if summary not in self._closures:
            self._closures[summary] = self._follow(path, summary)
        return self._closures[summary]

    def _follow(self, path: str, root: Summary, *, beyond: bool = False) -> Closure:
        """What `root` leads to by name alone, which leaves out ordinary methods."""
        own = {} if beyond else dict(root.effects)
        total = Closure(own, set(root.attributes), dict(root.own_calls))
        seen: set[Definition | str] = set()
        pending = [(path, root)]
        while pending:
            path, summary = pending.pop()
            for name, cause in summary.names.items():
                found = self.find(path, name)
                if found in seen:
                    continue
                seen.add(found)
                for code in self._enter(found, cause, total):
                    if beyond or code[1] in self._closures:
                        total.add(self._closure(*code))
                    else:
                        total.add(code[1])
                        pending.append(code)
        return total

    def _enter(
        self, found: Definition | str, cause: Cause, total: Closure
    ) -> list[tuple[str, Summary]]:
        """Notes what naming `found` does in itself, and gives the code that it may run."""
        if isinstance(found, str):
            total.effects.setdefault(_foreign_effect(found), cause)
            return []
        if found.name in self.file(found.path).classes:
            lineage = total.classes[found] = self._lineage_of(found)
            for base in lineage.foreign:
                total.effects.setdefault(_foreign_effect(base), cause)
            special = [name for name in lineage.methods if name.startswith("__")]
            return [code for name in special for code in lineage.methods[name]]
        code = found.path, self.file(found.path).definitions[found.name]
        if code[1].is_value and self.builds_when_run(*code):
            total.effects.setdefault(Effect.GRAPH, cause)
        return [code]


def _is_explained(method: str, classes: list[Lineage]) -> bool:
    if method.startswith(_STOCK_METHODS) or method in ATTRIBUTE_EFFECTS or method == "session":
        return True
    return any(method in lineage.methods or lineage.assigns(method) for lineage in classes)


def _foreign_effect(dotted: str) -> Effect:
    root = dotted.partition(".")[0]
    if root == "tensorflow":
        return effect_of(dotted)
    plain = root in PLAIN_PACKAGES or root in ("?", "abc", "collections", "enum", "unittest")
    return Effect.NONE if plain else Effect.UNKNOWN
