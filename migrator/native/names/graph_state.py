"""Variables and scopes, in code that goes on building a graph, where they need nothing old."""

import ast
from collections.abc import Container

from migrator.knowledge import store
from migrator.knowledge.effects import Effect, effect_of
from migrator.native.arguments import as_in_tensorflow_1, call_of, is_literal
from migrator.native.names.operations import NewForm, same_call, without
from migrator.native.program import Program
from migrator.native.tree.names import last_word

_OF_NEW_VARIABLES = {"initial_value", "trainable", "name", "dtype", "constraint", "shape"}
_OF_NAME_SCOPES = {"name_or_scope", "default_name", "values"}
_NAMED_BY_DEFAULT = ("Conv", "BatchNorm", "LayerNorm", "fully_connected")  # By slim.
_IGNORE_SCOPES = (
    Effect.TENSORS | Effect.CHECK | Effect.SHAPE | Effect.RANDOM | Effect.ASSIGN | Effect.DEVICE
)
_BUILTINS = ("len", "range", "int", "float", "bool", "str", "list", "tuple", "isinstance", "zip")
_OF_VALUES = ("get_shape", "set_shape", "as_list", "assert_has_rank", "append", "assign", "format")


def rewrite_graph_state(program: Program, spared: Container[str]) -> set[str]:
    """Returns the names that it replaced."""
    scopes, done = _Scopes(program), set()
    for call in list(program.calls("Variable", "variable_scope"))[::-1]:  # Inner ones first.
        name = program.name(call.func)
        if name in spared or not program.is_reached(call) or program.note(call).is_late:
            continue
        form = _variable(program, call) if name == "Variable" else scopes.form(call)
        if form:
            program.rewrite_call(call, *form)
            done.add(name)
    return done


def _variable(program: Program, call: ast.Call) -> NewForm:
    """In a graph, the new one joins the same collections."""
    given = as_in_tensorflow_1(program, call) or {}
    if is_literal(given.get("use_resource"), True):
        given = without(given, "use_resource")
    if not given or given.keys() - _OF_NEW_VARIABLES:
        return None
    return same_call(call, given, "Variable")


def _is_a_function(program: Program, node: ast.AST) -> bool:
    """One that is handed over."""
    is_called = getattr(program.parent(node), "func", None) is node
    return not is_called and bool({"function", "method", "partial"} & {*program.note(node).types})


class _Scopes:
    """A variable scope under which nothing can look at it only names ops."""

    def __init__(self, program: Program) -> None:
        self._program = program
        scopes = (as_in_tensorflow_1(program, c) or {} for c in program.calls("variable_scope"))
        defaults = {getattr(given.get("default_name"), "value", None) for given in scopes}
        self._default_names = defaults | {*_NAMED_BY_DEFAULT}
        self._known: dict[ast.FunctionDef, bool] = {}

    def form(self, call: ast.Call) -> NewForm:
        program, item = self._program, self._program.parent(call)
        given, block = as_in_tensorflow_1(program, call), program.statement_of(call)
        if given is None or given.keys() - _OF_NAME_SCOPES or not isinstance(block, ast.With):
            return None
        if not isinstance(item, ast.withitem) or item.optional_vars or len(block.items) > 1:
            return None
        name = given.get("name_or_scope")
        if not isinstance(name, ast.Constant) or self._numbers_others(name.value):
            return None
        return call_of("tf.name_scope", name) if all(map(self._ignores_it, block.body)) else None

    def _numbers_others(self, name: object) -> bool:
        """After a scope called `dense`, one that has that name by default is `dense_1`."""
        return name in self._default_names or f"layers.{name}" in store.v1()

    def _ignores_it(self, code: ast.AST) -> bool:
        calls = (node for node in ast.walk(code) if isinstance(node, ast.Call))
        return all(map(self._is_known, calls))

    def _is_known(self, call: ast.Call) -> bool:
        """What a caller passes in may ask for variables, whatever the runs have passed."""
        program, function = self._program, call.func
        dotted = program.dotted.get(function, "")
        given = (each for value in (*call.args, *call.keywords) for each in ast.walk(value))
        if any(_is_a_function(program, each) for each in given):
            return False
        if program.is_ours(function):  # A plain name for what was known.
            return last_word(function) in ("Variable", "name_scope")
        if dotted.startswith("tensorflow."):
            return program.name(function) == "Variable" or effect_of(dotted) in _IGNORE_SCOPES
        if dotted.startswith(("numpy.", "math.")):
            return True
        if callees := program.callees(call):
            return all(self._is_known_function(call, each) for each in callees)
        return last_word(function) in (_BUILTINS if isinstance(function, ast.Name) else _OF_VALUES)

    def _is_known_function(self, call: ast.Call, function: ast.FunctionDef) -> bool:
        is_plain = isinstance(self._program.parent(function), ast.Module)
        is_by_its_name = last_word(call.func) == function.name and not function.decorator_list
        if not (is_plain and is_by_its_name):
            return False
        if function not in self._known:
            self._known[function] = False  # For its calls of itself.
            self._known[function] = self._ignores_it(function)
        return self._known[function]
