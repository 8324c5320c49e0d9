"""The files that are converted together, with what the survey saw at each of their nodes."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import takewhile
from typing import Any, NoReturn

from migrator.analysis.names.import_habits import importers
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.knowledge.native import short_name
from migrator.model.support import HELPER_PREFIX
from migrator.native.tree.forest import File, Forest, Hole
from migrator.native.tree.names import (
    Scope,
    attributes_in,
    bound_in,
    class_of,
    fresh,
    scope_of,
    scopes_around,
    words_in,
)
from migrator.recording.survey import DEFINITION, OBJECT, SAVER, Element, Making, Note, Surveyed

_NOTHING = Note(-1)
_STRIDE = 1 / 16  # Of the gap in time, so that many statements fit after one another.
# Of `tf.Module`, which a class of the project may come to inherit.
TAKEN_BY_MODULES = {"name", "name_scope", "variables", "trainable_variables", "submodules"}
TAKEN_BY_KERAS = {"weights", "layers", "losses", "dtype", "input", "output", "trainable", "built"}


class Declined(Exception):
    """The program cannot be converted. The message says why, and what would help."""

    def __init__(self, path: str, line: int, message: str) -> None:
        super().__init__(message)
        self.path, self.line, self.message = path, line, message


class Form(Enum):
    """How the variables of something are listed."""

    VARIABLE = auto()
    CONTAINER = auto()  # A list or a dictionary, or neither: a layout says.
    MODULE = auto()  # By its `trainable_variables`.
    LIST_OF_MODULES = auto()
    NONE = auto()  # They end up in `self`.


@dataclass(frozen=True)
class Maker:
    """An expression that makes variables or a layer, and so must run only once."""

    made: Sequence[Making]
    form: Form
    word: str = ""  # What to call it.
    is_keras: bool = False  # `tf.Module` does not see its variables, or some of them.
    is_lazy: bool = False  # Its variables come with its first call.
    is_mixed: bool = False  # It is no Keras layer itself, and may hold some.

    @property
    def variables(self) -> set[int]:
        return {number for each in self.made for number in each.variables}


@dataclass
class Table:
    """A dictionary of placeholders, or of lists of them. A list by itself is one entry."""

    entries: dict[str, list[int]]  # The elements of each.
    defaults: dict[str, str]
    is_a_list: bool


@dataclass
class Remark:
    """Something about the result that its reader should know."""

    path: str
    line: int
    message: str


@dataclass
class Changes:
    remarks: list[Remark] = field(default_factory=list)
    signatures: list[tuple[str, str]] = field(default_factory=list)  # Paths and public names.
    functions: list[tuple[str, int, str, str]] = field(default_factory=list)  # A run, and its new.
    dropped: list[tuple[str, int]] = field(default_factory=list)  # Lines whose findings go too.


class Program(Forest):
    def __init__(self, survey: Surveyed, modules: Iterable[Module]) -> None:
        super().__init__()
        self.survey, self.changes = survey, Changes()
        self.saves = any(each.kind == SAVER for each in survey.elements)
        self.dotted: dict[ast.AST, str] = {}
        self.makers: dict[ast.AST, Maker] = {}
        self.flowing: dict[ast.AST, bool] = {}  # It overrules the survey.
        self.homes: set[ast.AST] = set()  # Functions that hold inputs, updates or runs.
        self.changed_definitions: set[str] = set()
        self.bundles: set[ast.AST] = set()  # Blocks that hold the statements of one update.
        self.effects: set[ast.AST] = set()  # Statements that make a variable in their first call.
        self.stays: set[ast.AST] = set()  # Statements of ours that belong to a constructor.
        self.passed: dict[ast.AST, list[str]] = {}  # The parameters that each call still gives.
        self.given: dict[ast.Call, dict[str, ast.expr]] = {}
        self.instances: list[ast.Call] = []  # Of the project's classes that hold variables.
        self.schedules: set[ast.AST] = set()
        self.put_off: set[ast.AST] = set()  # Lambdas that compute only when they are called.
        self.of_normalizers: dict[ast.AST, dict[str, ast.expr]] = {}  # By the call of their layer.
        self.restores: list[ast.Call] = []
        self.wanted: dict[tuple[str, str], str] = {}  # By path and the name that it got instead.
        self.specs: dict[ast.AST, str] = {}  # By the statement of a placeholder.
        self.tables: dict[ast.Assign, Table] = {}
        self.entry_keys: set[ast.AST] = set()  # In feeds, the names of the entries of tables.
        self.connected: set[ast.FunctionDef] = set()  # Methods that build objects from tensors.
        self.fed_names: dict[int, str] = {}  # By element.
        self.taken_elsewhere: dict[str, set[str]] = {}  # By path, what other files may use.
        self.iterators: set[ast.Assign] = set()  # Those that start again.
        self._notes: dict[ast.AST, Note] = {}
        self._times: dict[ast.AST, float] = {}
        self._definitions: dict[str, ast.AST] = {}
        self._tables += [self.dotted, self.makers, self.flowing, self._notes, self._times]
        for module in modules:
            self._read(module)
        times = sorted(self._times.values()) or [0]
        self._moments = [times[0] - 1, *times, times[-1] + 1]

    def _read(self, module: Module) -> None:
        notes = self.survey.notes.get(module.path, {})
        inner: dict[ast.AST, list[Note]] = defaultdict(list)
        for number, node in enumerate(ast.walk(module.tree)):
            if (note := notes.get(str(number))) and note.made:
                for outer in takewhile(_is_an_expression, module.ancestors(node)):
                    inner[outer].append(note)
        for number, node in enumerate(ast.walk(module.tree)):
            if note := notes.get(str(number)):
                self._notes[node] = _without_its_arguments(note, inner.get(node, []))
                self._times[node] = note.time
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self._definitions[f"{module.path}:{number}"] = node
            if dotted := module.resolve(node) or _own_helper(module, node):
                self.dotted[node] = dotted
        self.add(module.path, module.source)

    def note_importers(self, project: Project, others: Mapping[str, str]) -> None:
        for path in self.files:
            texts = (others[each] for each in importers(project, path) if each in others)
            self.taken_elsewhere[path] = {
                word for text in texts for word in re.findall(r"\w+", text)
            }

    def name(self, node: ast.AST | None) -> str:
        """As TensorFlow 1 had it, without `tf.`, if it is one that native code has not."""
        return short_name(self.dotted.get(node, "")) if node else ""

    def calls(self, *names: str) -> Iterator[ast.Call]:
        return (call for call in self.nodes(ast.Call) if self.name(call.func) in names)

    def method_calls(self, kind: str, *names: str) -> Iterator[tuple[ast.Call, ast.expr]]:
        """Each with what it is called on."""
        for call in self.nodes(ast.Call):
            function = call.func
            if isinstance(function, ast.Attribute) and function.attr in names:
                yield from [(call, function.value)] * self.is_a(function.value, kind)

    def note(self, node: ast.AST | None) -> Note:
        return self._notes.get(node, _NOTHING) if node else _NOTHING

    def note_as(self, node: ast.AST, note: Note) -> None:
        self._notes[node] = note

    def elements(self, node: ast.AST | None) -> list[Element]:
        return [self.survey.elements[number] for number in self.note(node).elements]

    def is_a(self, node: ast.AST | None, *kinds: str) -> bool:
        """Whether it was one of these whenever it was anything, and in no container."""
        elements = self.elements(node)
        is_single = isinstance(self.note(node).layout, int)
        return is_single and all(element.kind in kinds for element in elements)

    def holds_only(self, node: ast.AST | None, *kinds: str) -> bool:
        return bool(self.elements(node)) and all(e.kind in kinds for e in self.elements(node))

    def definitions(self, node: ast.AST) -> list[Any]:
        """The functions or classes of the project that it was."""
        keys = (e.definitions[0] for e in self.elements(node) if e.kind == DEFINITION)
        return [self._definitions[key] for key in keys if key in self._definitions]

    def classes(self, node: ast.AST) -> list[Any]:
        """Those of the instance that it was, the nearest first."""
        return list(dict.fromkeys(each for line in self.lineages(node) for each in line))

    def lineages(self, node: ast.AST) -> list[list[Any]]:
        """The class and the bases of each kind of instance that it was."""
        lines = dict.fromkeys(tuple(e.definitions) for e in self.elements(node) if e.kind == OBJECT)
        found = ([self._definitions[k] for k in line if k in self._definitions] for line in lines)
        return list(filter(None, found))

    def callees(self, call: ast.Call) -> list[ast.FunctionDef]:
        """The functions of the project that a call entered."""
        defined = self.definitions(call.func)
        found = [each for each in defined if isinstance(each, ast.FunctionDef)]
        is_class = len(found) < len(defined)
        objects, name = (call, "__init__") if is_class else (call.func, "__call__")
        methods = (_method(line, name) for line in self.lineages(objects))
        return found or list(dict.fromkeys(filter(None, methods)))

    def callers(self, function: ast.FunctionDef) -> list[ast.Call]:
        return [call for call in self.nodes(ast.Call) if function in self.callees(call)]

    def alternatives_to(self, method: ast.FunctionDef) -> list[ast.FunctionDef]:
        """Itself, and those that one of its calls may enter in its place."""
        found = [method]
        for each in found:
            found += {f for call in self.callers(each) for f in self.callees(call)} - {*found}
        return sorted(found, key=self.line_of)

    def time(self, node: ast.AST) -> float | None:
        """Of the first execution of its statement; None if there was none."""
        return self._times.get(self.statement_of(node))

    def is_reached(self, node: ast.AST) -> bool:
        has_own = isinstance(node, ast.Call) and not self.is_ours(node)
        return node in self._notes if has_own else self.time(node) is not None

    def timed(
        self, new: Sequence[ast.stmt], like: ast.AST, after: bool = False
    ) -> Sequence[ast.stmt]:
        time = self.time(like)
        if time is None:
            return new
        position = bisect_left(self._moments, time) + after
        for statement in new:
            earlier, later = self._moments[position - 1 : position + 1]
            own = earlier + (later - earlier) * _STRIDE
            self._moments.insert(position, own)
            position += 1
            inside = (each for each in ast.walk(statement) if isinstance(each, ast.stmt))
            # One of the user's that has no time yet never ran, and moving it does not change that.
            untimed = (each for each in inside if each not in self._times)
            self._times.update({each: own for each in untimed if not self._is_users(each)})
        return new

    def retime(self, moved: Sequence[ast.stmt]) -> None:
        """They take the time of the place where they are put next."""
        for statement in moved:
            del self._times[statement]
            self._origins[statement] = replace(self._origins[statement], line=0)

    def _is_users(self, node: ast.AST) -> bool:
        return node in self._origins and not self.is_ours(node)

    def insert_before(self, anchor: ast.stmt, new: Sequence[ast.stmt]) -> None:
        super().insert_before(anchor, self.timed(new, anchor))

    def insert_after(self, anchor: ast.stmt, new: Sequence[ast.stmt]) -> None:
        super().insert_after(anchor, self.timed(new, anchor, after=True))

    def replace(self, old: ast.stmt, new: Sequence[ast.stmt]) -> None:
        if new and old in self._times:
            self._times.setdefault(new[0], self._times[old])
        super().replace(old, self.timed(new, old, after=True))

    def rewrite(self, old: ast.AST, template: str, **holes: Hole) -> Any:
        """The new expression stands for the same values."""
        new = super().rewrite(old, template, **holes)
        if old in self._notes and new not in self._notes:
            self._notes[new] = self._notes[old]
        return new

    def rewrite_call(self, call: ast.Call, template: str, holes: Mapping[str, Hole]) -> None:
        """Where only the name changes, the arguments keep their lines."""
        new = self.rewrite(call, template, **holes)
        is_call = isinstance(new, ast.Call) and new.args == call.args
        if is_call and _keywords(new) == _keywords(call):
            call.func = new.func
            self.rewrite(new, "$call", call=call)
            self.adopt(call)

    def rewrite_as_plain(self, old: ast.AST, template: str, **holes: Hole) -> Any:
        """For what built ops, and no longer does."""
        new = self.rewrite(old, template, **holes)
        self.flowing[new] = False
        return new

    def fresh_name(self, wanted: str, near: ast.AST) -> str:
        name = fresh(wanted, words_in(self.file_of(near).tree))
        self.wanted[self.file_of(near).path, name] = wanted
        return name

    def fresh_target(self, wanted: str, near: ast.AST) -> str:
        """An attribute in a method, since other methods may need it, and else a name."""
        owner = class_of(self, scope_of(self, near))
        return self.fresh_attribute(wanted, owner) if owner else self.fresh_name(wanted, near)

    def fresh_attribute(self, wanted: str, owner: ast.ClassDef) -> str:
        family = [owner, *(base for each in owner.bases for base in self.definitions(each))]
        of_keras = TAKEN_BY_KERAS if any(each.is_keras for each in self.makers.values()) else ()
        return "self." + fresh(
            wanted, TAKEN_BY_MODULES.union(of_keras, *map(attributes_in, family))
        )

    def helper(self, name: str, near: ast.AST) -> str:
        """The name of a definition of ours, which the file will then hold."""
        self.file_of(near).helpers.add(name)
        return name

    def is_nested(self, elements: list[int]) -> bool:
        """Whether they are the parts of one value, and not one placeholder of each instance."""
        return len({self.survey.elements[each].kind for each in elements} - {"placeholder"}) > 0

    def owner_near(self, name: ast.expr, place: ast.AST) -> Scope | None:
        """The scope that a name would belong to there."""
        word = getattr(name, "id", "")
        return next((s for s in scopes_around(self, place) if word in bound_in(self, s)), None)

    def why_unreached(self, node: ast.AST) -> str:
        """And what would reach it."""
        outer = next(
            (
                e
                for e in self.ancestors(node)
                if isinstance(e, ast.stmt) and self.time(e) is not None
            ),
            None,
        )
        how = "add a command that reaches it with --run, or a test"
        if ".restore(" in self.text(self.statement_of(node)):
            how = "it needs a checkpoint: add a second --run of this script, after the first"
        elif isinstance(outer, ast.If):
            is_first = any(self.is_within(node, each) for each in outer.body)
            how = (
                f"it runs only {'if' if is_first else 'unless'} `{self.text(outer.test)}`: add a "
                "--run for which that holds"
            )
            how += ", or raise --max-runs" * any(
                self.note(e).rounds is not None for e in self.ancestors(node)
            )
        elif isinstance(outer, ast.FunctionDef):
            owner = class_of(self, outer)
            name = f"{owner.name}.{outer.name}" if owner else outer.name
            how = f"nothing called {name}: add a --run or a test that does, or delete it"
        elif isinstance(outer, ast.Try):
            how = "it runs only after an error: delete it if that was for an older TensorFlow"
        return f"this would have to change, and no run reached it; {how}"

    def remark(self, node: ast.AST, message: str) -> None:
        self.changes.remarks.append(Remark(self.file_of(node).path, self.line_of(node), message))

    def decline(self, node: ast.AST, message: str) -> NoReturn:
        file: File = self.file_of(node)
        raise Declined(file.path, self.line_of(node), message)


def _keywords(call: ast.Call) -> list[tuple[str | None, ast.expr]]:
    return [(word.arg, word.value) for word in call.keywords]


def _method(classes: list[ast.ClassDef], name: str) -> ast.FunctionDef | None:
    methods = (m for owner in classes for m in owner.body if isinstance(m, ast.FunctionDef))
    return next((each for each in methods if each.name == name), None)


def _own_helper(module: Module, node: ast.AST) -> str:
    """A file that has no support module defines its helpers itself."""
    if isinstance(node, ast.Attribute):
        owner = _own_helper(module, node.value)
        return owner and f"{owner}.{node.attr}"
    if (
        not isinstance(node, ast.Name)
        or not isinstance(node.ctx, ast.Load)
        or HELPER_PREFIX not in module.source.text
    ):
        return ""
    word = getattr(module.value_of(node), "id", "")
    return word if word.startswith(HELPER_PREFIX) else ""


def _is_an_expression(node: ast.AST) -> bool:
    return not isinstance(node, ast.stmt)


def _without_its_arguments(note: Note, inner: list[Note]) -> Note:
    """The survey counts for a call what was made while its arguments were evaluated."""
    others = {number for each in inner for making in each.made for number in making.variables}
    made = [replace(each, variables=sorted(set(each.variables) - others)) for each in note.made]
    return replace(note, made=[each for each in made if each.variables]) if others else note
