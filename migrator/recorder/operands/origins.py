"""Reads from the source how an operand of a check was worked out.

Local names are followed to what they were bound to. What TensorFlow or the library under test
computes is left out, so that a test reads the same in a graph and eagerly.
"""

from __future__ import annotations

import ast
import builtins
import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...recording.events import Origin

_FETCHES = {"run", "evaluate", "eval", "numpy"}
_CLOCKS = {"time", "monotonic", "perf_counter", "process_time", "clock", "now", "default_timer"}
_NUMERIC_MODULES = {"np", "numpy", "math"}
_METHODS = {name for kind in (np.ndarray, str, bytes, list, dict, set) for name in dir(kind)}
_MUTATORS = {"append", "extend", "add", "update", "insert", "pop", "remove", "sort", "fill"}
# NumPy 2 has these only under their other names.
_RENAMED = {"product": "prod", "cumproduct": "cumprod", "alltrue": "all", "sometrue": "any"}
_RENAMED.update(asscalar="item", round_="round", in1d="isin", trapz="trapezoid", tostring="tobytes")
_RENAMED.update(row_stack="vstack", asfarray="asarray", fromstring="frombuffer")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_TENSOR_TESTS = {
    "less": "Lt",
    "less_equal": "LtE",
    "greater": "Gt",
    "greater_equal": "GtE",
    "equal": "Eq",
    "not_equal": "NotEq",
    "reduce_all": "all",
    "reduce_any": "any",
}
_LITERAL_FIELDS = {"Constant": "value", "NameConstant": "value", "Num": "n", "Str": "s"}
_LITERAL_FIELDS["Bytes"] = "s"


class _Reading(NamedTuple):
    steps: str
    literals: str = ""
    sources: frozenset[str] = frozenset()  # Of "fetch", "clock" and "unknown".
    calls: frozenset[str] = frozenset()  # The functions of Python and NumPy that it went through.


_UNKNOWN = _Reading("?", "", frozenset(["unknown"]))
_FETCHED = _Reading("fetch", "", frozenset(["fetch"]))
_CLOCK = _Reading("clock", "", frozenset(["clock"]))


class _Binding(NamedTuple):
    at: ast.AST
    value: ast.AST | None
    how: str  # "is", "part" (unpacked or looped over), "changes" or "defines".


def called_name(call: ast.AST) -> str:
    function = getattr(call, "func", None)
    return str(getattr(function, "attr", "") or getattr(function, "id", ""))


def _fetches_a_nest(call: ast.Call) -> bool:
    """Whether it is `map_structure(lambda t: t.numpy(), ...)`."""
    each = call.args[0] if called_name(call) == "map_structure" and call.args else None
    if not isinstance(each, ast.Lambda) or called_name(each.body) != "numpy":
        return False
    return isinstance(getattr(each.body.func, "value", None), ast.Name)  # type: ignore[attr-defined]


def _literal(node: ast.AST) -> str | None:
    if type(node).__name__ == "Ellipsis":  # A constant since Python 3.8.
        return repr(...)
    field = _LITERAL_FIELDS.get(type(node).__name__)
    if field is None:
        return None
    value = getattr(node, field)
    if isinstance(value, bytes):
        return repr(value.decode("latin-1"))
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)


def _root(node: ast.AST) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return str(getattr(node, "id", ""))


def _digest(parts: Iterable[str]) -> str:
    text = "\0".join(parts)
    return text and hashlib.sha1(text.encode("utf-8", "replace")).hexdigest()[:10]


def _combined(step: str, parts: list[_Reading], is_call: bool = False) -> _Reading:
    sources = frozenset().union(*(part.sources for part in parts))
    steps = _digest([step, *(part.steps for part in parts)]) if sources else "constant"
    literals = _digest(part.literals for part in parts if part.literals)
    calls = frozenset([step] if is_call else []).union(*(part.calls for part in parts))
    return _Reading(steps, literals, sources, calls if sources else frozenset())


class Provenance:
    """For one module."""

    def __init__(self, tree: ast.AST) -> None:
        self._tree = tree
        self._parents: dict[ast.AST, ast.AST] = {}
        self._bindings: dict[ast.AST, dict[str, list[_Binding]]] = {}
        self._calls: dict[int, list[ast.Call]] = {}  # By line.
        self._functions: dict[int, ast.AST] = {}
        self._handed_down: dict[int, str] = {}
        self._derived: dict[tuple[ast.AST, ast.AST], bool] = {}
        self._readings: dict[ast.AST, _Reading] = {}
        self._described: dict[tuple[ast.AST, bool], Origin] = {}

    def _index(self) -> None:
        if not self._parents:
            for parent in ast.walk(self._tree):
                self._parents.update(dict.fromkeys(ast.iter_child_nodes(parent), parent))
                if isinstance(parent, ast.Call):
                    for part in (parent, *parent.args, *(each.value for each in parent.keywords)):
                        self._calls.setdefault(part.lineno, []).append(parent)

    def is_fetched(self, node: ast.AST) -> bool:
        self._index()
        try:
            return "fetch" in self._read(node).sources
        except RecursionError:  # Too long a chain of names to say that it is not.
            return True

    def handed_down(self, line: int) -> str:
        """How the fetched values were worked out that the call on a line gives to a helper."""
        if line not in self._handed_down:
            given = map(self._read, self.given_on(line))
            self._handed_down[line] = _digest(r.steps for r in given if "fetch" in r.sources)
        return self._handed_down[line]

    def given_on(self, line: int) -> list[ast.AST]:
        """The arguments of the outermost call on a line."""
        self._index()
        if line not in self._calls:  # Python 3.7 names the last line.
            line = max((n for n in self._calls if n < line), default=1)
        calls = self._calls.get(line, [])[:1]
        calls += [n for call in calls for n in self.ancestors(call) if isinstance(n, ast.Call)]
        return [part for call in calls[-1:] for part in (*call.args, *call.keywords)]

    def calls_in_function_at(self, line: int) -> list[ast.Call]:
        """`line` is the first of its code object."""
        if not self._functions:
            for node in ast.walk(self._tree):
                if isinstance(node, ast.FunctionDef):
                    first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                    self._functions[first] = node
        nodes = ast.walk(self._functions.get(line, ast.Pass()))
        return [node for node in nodes if isinstance(node, ast.Call)]

    def describe(self, node: ast.AST, is_truth: bool) -> Origin:
        if (node, is_truth) not in self._described:
            self._index()
            reading = self._read(node)
            self._described[node, is_truth] = Origin(
                "clock" if reading.sources == _CLOCK.sources else reading.steps,
                reading.literals,
                " ".join(sorted(self._local_names(node))),
                " ".join(sorted(reading.calls)),
                " ".join(sorted(set(self._tests(node)))) if is_truth else "",
            )
        return self._described[node, is_truth]

    def _local_names(self, node: ast.AST) -> set[str]:
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        return {each.id for each in names if self.reaching(each)} - {"self", "sess", "session"}

    def comes_from(self, node: ast.AST, other: ast.AST) -> bool:
        """Whether one operand is worked out from the other."""
        if (node, other) not in self._derived:
            name = getattr(other, "id", None)
            behind = self._behind(node) if name else ()
            self._derived[node, other] = any(getattr(each, "id", "") == name for each in behind)
        return self._derived[node, other]

    def _behind(self, start: ast.AST) -> Iterator[ast.AST]:
        """An expression, and all that its names are bound to."""
        seen, waiting = {start}, [start]
        while waiting:
            for node in ast.walk(waiting.pop()):
                yield node
                for binding in self.reaching(node) if isinstance(node, ast.Name) else ():
                    sources = [each for each in self._sources(node, binding) if each not in seen]
                    seen.update(sources)
                    waiting += sources

    def _sources(self, name: Any, binding: _Binding) -> list[ast.AST]:
        """After `a, b = compute()`, `a` comes from what the local function returns first."""
        if binding.value is None:
            return []
        targets = getattr(getattr(binding.at, "targets", [None])[0], "elts", [])
        names = [getattr(each, "id", "") for each in targets]
        call = binding.value
        if getattr(call, "attr", "") == "structured_outputs":
            call = call.value  # type: ignore[attr-defined]
        callee = getattr(call, "func", None)
        if getattr(callee, "attr", "") == "get_concrete_function":
            callee = callee.value  # type: ignore[union-attr]
        found = self.reaching(callee) if isinstance(callee, ast.Name) else []
        if name.id in names and isinstance(call, ast.Call) and len(found) == 1:
            code = ast.walk(found[0].at) if found[0].how == "defines" else ()
            results = [getattr(n.value, "elts", []) for n in code if isinstance(n, ast.Return)]
            is_starred = any(isinstance(n, ast.Starred) for r in [targets, *results] for n in r)
            if results and not is_starred and all(len(each) == len(names) for each in results):
                return [*(r[names.index(name.id)] for r in results), *call.args, *call.keywords]
        return [binding.value]

    def _tests(self, start: ast.AST) -> Iterator[str]:
        """The comparisons behind a truth, with their bounds, those made by TensorFlow too."""
        for node in self._behind(start):
            if isinstance(node, ast.Compare):
                yield from (type(op).__name__ for op in node.ops)
                yield from self._bounds([node.left, *node.comparators])
            elif isinstance(node, ast.Call) and called_name(node) in _TENSOR_TESTS:
                yield _TENSOR_TESTS[called_name(node)]
                yield from self._bounds(node.args[:2])

    def _bounds(self, operands: list[ast.expr]) -> Iterator[str]:
        return (each.literals for each in map(self._read, operands) if not each.sources)

    def _read(self, node: ast.AST) -> _Reading:
        if node not in self._readings:
            self._readings[node] = _UNKNOWN  # What a loop finds when it comes back here.
            self._readings[node] = self._work_out(node)
        return self._readings[node]

    def _work_out(self, node: ast.AST) -> _Reading:
        literal = _literal(node)
        if literal is not None:
            return _Reading("constant", _digest([literal]))
        if isinstance(node, ast.Name):
            return self._name(node)
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.Attribute):
            if _root(node) in _NUMERIC_MODULES:
                return _Reading("constant")
            owner = self._read(node.value)
            is_step = node.attr in _METHODS or "fetch" in owner.sources
            return _combined(node.attr, [owner]) if is_step else _UNKNOWN
        if type(node).__name__ in ("Index", "keyword"):  # Python 3.7 wraps an index.
            return self._read(node.value)  # type: ignore[attr-defined]
        parts, step = [], type(node).__name__.replace("ExtSlice", "List").replace("Tuple", "List")
        for child in ast.iter_child_nodes(node):
            if isinstance(child, (ast.operator, ast.unaryop, ast.cmpop, ast.boolop)):
                step += type(child).__name__
            elif not isinstance(child, ast.expr_context):
                parts.append(self._read(child))
        if isinstance(node, ast.Slice):
            step += str([bool(part) for part in (node.lower, node.upper, node.step)])
        elif not parts and isinstance(self._parents.get(node), ast.Assign):
            return _UNKNOWN  # An empty collection is there to be filled.
        return _combined(step, parts)

    def _name(self, node: ast.Name) -> _Reading:
        bindings = self.reaching(node)
        if not bindings:
            is_known = hasattr(builtins, node.id) or node.id in _NUMERIC_MODULES
            return _Reading("constant") if is_known else _UNKNOWN
        readings = sorted(set(map(self._bound_value, bindings)), key=lambda each: each[:2])
        return readings[0] if len(readings) == 1 else _combined("one of", readings)

    def _bound_value(self, binding: _Binding) -> _Reading:
        if binding.value is None or binding.how == "defines":
            return _UNKNOWN
        reading = self._read(binding.value)
        if binding.how == "changes":
            return _combined("changed", [_UNKNOWN, reading])
        is_whole = binding.how == "is" or reading in (_UNKNOWN, _FETCHED)
        return reading if is_whole else _combined("part", [reading])

    def _call(self, node: ast.Call) -> _Reading:
        name, function = _RENAMED.get(called_name(node), called_name(node)), node.func
        is_method = isinstance(function, ast.Attribute)
        if (is_method and name in _FETCHES) or _fetches_a_nest(node):
            return _FETCHED
        if name in _CLOCKS and not node.args:
            return _CLOCK
        parts = [self._read(each) for each in (*node.args, *node.keywords)]
        if _root(function) in _NUMERIC_MODULES:
            is_random = getattr(getattr(function, "value", None), "attr", "") == "random"
            return _UNKNOWN if is_random else _combined(name, parts, True)
        if isinstance(function, ast.Attribute):
            parts.insert(0, self._read(function.value))
            is_known = name in _METHODS
        else:
            is_known = isinstance(function, ast.Name) and not self._read(function).sources
            is_known = is_known and hasattr(builtins, name) and bool(parts)
        if is_known:
            return _combined(name, parts, True)
        if any("fetch" in part.sources for part in parts):
            return _combined(name, [_UNKNOWN, *parts])
        return _UNKNOWN

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        self._index()
        found = []
        while node in self._parents:
            node = self._parents[node]
            found.append(node)
        return found

    def reaching(self, use: ast.Name) -> list[_Binding]:
        """The bindings that a name may have where it is used."""
        around = self.ancestors(use)
        scopes = [each for each in around if isinstance(each, (*_FUNCTIONS, ast.Module))]
        for node in around:
            if isinstance(node, _COMPREHENSIONS):
                for loop in node.generators:
                    if any(getattr(each, "id", "") == use.id for each in ast.walk(loop.target)):
                        return [_Binding(loop, loop.iter, "part")]
            elif node in scopes:
                bindings = self._bindings_in(node).get(use.id, [])
                if any(binding.how != "changes" for binding in bindings):
                    return self._live(bindings, use, around) if node is scopes[0] else bindings
        return []

    def _live(self, bindings: list[_Binding], use: Any, around: list[ast.AST]) -> list[_Binding]:
        loops = {node for node in around if isinstance(node, (ast.For, ast.While))}
        live: list[_Binding] = []
        for binding in bindings:
            encloses = binding.at in around
            is_before = getattr(binding.at, "lineno", 0) <= use.lineno
            if is_before and not (encloses and isinstance(binding.at, ast.Assign)):
                always_runs = encloses or self._parents[binding.at] in around
                live = [binding] if always_runs and binding.how != "changes" else [*live, binding]
            elif binding.how == "changes" or not loops.isdisjoint(self.ancestors(binding.at)):
                live.append(binding)
        return live

    def _bindings_in(self, scope: ast.AST) -> dict[str, list[_Binding]]:
        if scope not in self._bindings:
            found: dict[str, list[_Binding]] = {}
            waiting = [(child, False) for child in ast.iter_child_nodes(scope)][::-1]
            while waiting:
                node, is_nested = waiting.pop()
                for name, binding in _bound_by(node):
                    if not is_nested or binding.how == "changes":
                        found.setdefault(name, []).append(binding)
                is_nested = is_nested or isinstance(node, (*_FUNCTIONS, ast.ClassDef))
                if not isinstance(node, ast.expr):
                    waiting += [(child, is_nested) for child in ast.iter_child_nodes(node)][::-1]
            self._bindings[scope] = found
        return self._bindings[scope]


def _bound_by(node: ast.AST) -> Iterator[tuple[str, _Binding]]:
    if isinstance(node, ast.Assign):
        for target in node.targets:
            yield from _unpacked(node, target, node.value, "is")
    elif isinstance(node, ast.AugAssign):
        yield _root(node.target), _Binding(node, node.value, "changes")
    elif isinstance(node, ast.For):
        yield from _unpacked(node, node.target, node.iter, "part")
    elif isinstance(node, ast.With):
        for item in node.items:
            if item.optional_vars is not None:
                yield from _unpacked(node, item.optional_vars, None, "is")
    elif isinstance(node, ast.arg):
        yield node.arg, _Binding(node, None, "is")
    elif isinstance(node, ast.FunctionDef):
        yield node.name, _Binding(node, node, "defines")
    elif isinstance(node, ast.Expr) and called_name(node.value) in _MUTATORS:
        call: Any = node.value
        yield _root(call.func), _Binding(node, call.args[-1] if call.args else None, "changes")


def _unpacked(
    at: ast.AST, target: ast.AST, value: ast.AST | None, how: str
) -> Iterator[tuple[str, _Binding]]:
    if isinstance(target, ast.Name):
        yield target.id, _Binding(at, value, how)
    elif isinstance(target, (ast.Tuple, ast.List)):
        values = getattr(value, "elts", ()) if how == "is" else ()
        for position, part in enumerate(target.elts):
            if len(values) == len(target.elts):
                yield from _unpacked(at, part, values[position], how)
            else:
                yield from _unpacked(at, part, value, "part")
    elif _root(target) != "self":
        yield _root(target), _Binding(at, value, "changes")
