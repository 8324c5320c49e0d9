"""Reads what holds state between runs: variables, tables and iterators, and their initializers."""

import ast

from msgspec import Struct, field

from migrator.analysis.flow.values import Run
from migrator.analysis.names.bindings import start_of
from migrator.analysis.names.references import callee_name
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.descriptions import find_descriptions
from migrator.planning.eager.steps import Origin, Program
from migrator.source.calls import bind

_ASSIGNS = ("assign", "assign_add", "assign_sub")
_MAKERS = ("make_one_shot_iterator", "make_initializable_iterator")
_TABLES = ("lookup.StaticHashTable", "lookup.StaticHashTableV1", "lookup.HashTable")
_OF_SOME_VARIABLES = (
    "variables_initializer",
    "initialize_variables",
    "python.ops.resources.initialize_resources",
)
_QUEUES = ("FIFOQueue", "PaddingFIFOQueue", "PriorityQueue", "RandomShuffleQueue")
_QUEUE_METHODS = {
    **dict.fromkeys(("enqueue", "enqueue_many", "close"), Origin.ASSIGN),
    **dict.fromkeys(("dequeue", "dequeue_many", "dequeue_up_to", "size", "is_closed"), Origin.NEXT),
}
_OF_ITERATORS = ("output_shapes", "output_types", "output_classes", "element_spec")


class Resource(Struct, eq=False):
    """`kind` is `variable`, `table`, `queue` or `iterator`."""

    kind: str
    call: ast.Call
    name: ast.Name | None
    initializers: list[Run] = field(default_factory=list)
    dataset: ast.expr | None = None
    reads: list[ast.Call] = field(default_factory=list)  # An iterator's `get_next()`.
    descriptions: list[ast.Name] = field(default_factory=list)  # Its elements, for their types.
    is_described: bool = False  # The iterator itself is asked for them.


class Assignment(Struct, eq=False):
    call: ast.Call
    variable: ast.expr
    method: str
    is_kept: bool  # Whoever imports TensorFlow's own module may be testing it.


class Resources(Struct):
    all: list[Resource] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    # Each `minimize` that found its variables in the graph, with their names.
    unlisted: dict[ast.Call, list[str]] = field(default_factory=dict)
    initializer_runs: list[Run] = field(default_factory=list)
    initializer_statements: set[ast.stmt] = field(default_factory=set)  # Those that build one.

    @property
    def iterators(self) -> list[Resource]:
        return [resource for resource in self.all if resource.kind == "iterator"]


def read_resources(program: Program) -> Resources:
    found = Resources()
    for call in program.values.calls:
        if resource := _read_resource(program, call):
            found.all.append(resource)
    named: dict[ast.AST | None, Resource] = {r.name: r for r in found.all if r.name}
    for call in program.values.calls:
        _read_use(program, call, named, found)
        _read_queue_use(program, call, named)
    for call in program.values.calls:
        if getattr(call.func, "attr", "") in ("apply_gradients", "minimize") and not callee_name(
            program.module, call
        ):
            _read_training_step(program, call, found)
        elif getattr(call.func, "attr", "") == "compute_gradients" and len(call.args) > 1:
            program.understood.add(call.func)
    for run in program.values.runs:
        _read_initializer(program, run, named, found)
    for resource in found.all:
        _check_uses(program, resource, found)
    for statement in found.initializer_statements:
        _check_only_initializes(program, statement, found)
    return found


def _read_resource(program: Program, call: ast.Call) -> Resource | None:
    values = program.values
    name, target = values.tensorflow_name(call), program.target_of(call)
    maker = (name or getattr(call.func, "attr", "")).rpartition(".")[2]
    if maker in _MAKERS:
        if len(call.args) != bool(name) or call.keywords:
            raise Refusal(Cause.STATE_OPTIONS, call)
        dataset = call.args[0] if name else call.func.value  # type: ignore[attr-defined]
        resource = Resource("iterator", call, target, dataset=dataset)
        method = program.module.parent(call)
        if getattr(method, "attr", "") == "get_next" and maker == _MAKERS[0]:
            return _claim(program, resource)
    elif name in _TABLES:
        resource = Resource("table", call, target)
    elif name and maker in _QUEUES:
        resource = Resource("queue", call, target)
    elif name == "get_variable" or (name and values.effect(call.func) is Effect.VARIABLE):
        resource = Resource("variable", call, target)
    else:
        return None
    if target:
        program.opaque.add(target)
    elif resource.kind == "iterator":
        raise Refusal(Cause.ITERATOR, call)
    return _claim(program, resource)


def _claim(program: Program, resource: Resource) -> Resource:
    program.understood.add(resource.call.func)
    if resource.kind == "iterator":
        program.opaque.add(resource.call)
    return resource


def _read_use(
    program: Program, call: ast.Call, named: dict[ast.AST | None, Resource], found: Resources
) -> None:
    function = program.values.tensorflow_name(call)
    method = function or getattr(call.func, "attr", "")
    if method not in (*_ASSIGNS, "get_next") or (function and not call.args):
        return
    owner = call.args[0] if function else call.func.value  # type: ignore[attr-defined]
    resource = named.get(program.binding_of(owner))
    resource = resource or next((r for r in found.iterators if r.call is owner), None)
    if resource is None or program.module.function_of(call) is not program.function:
        if method == "get_next":
            raise Refusal(Cause.ITERATOR, call)
        resource = Resource("variable", call, None)
    if method == "get_next":
        resource.reads.append(call)
        program.origins[call] = Origin.NEXT
        resource.descriptions += find_descriptions(program, call)
        program.spent.update(resource.descriptions)
    else:
        plain = bind(call, ("ref", "value") if function else ("value",)) is not None
        if not plain and {word.arg for word in call.keywords} - {"use_locking", "name"}:
            raise Refusal(Cause.STATE_OPTIONS, call)
        if len(call.args) != (2 if function else 1) or resource.kind != "variable":
            raise Refusal(Cause.STATE_OPTIONS, call)
        is_kept = callee_name(program.module, call).startswith("tensorflow.python.")
        found.assignments.append(Assignment(call, owner, method, is_kept))
        program.origins[call] = Origin.ASSIGN
        reads = program.uses.get(resource.name, []) if resource.name else []
        program.origins |= dict.fromkeys(reads, Origin.READ)
    program.understood.add(call.func)


def _read_queue_use(
    program: Program, call: ast.Call, named: dict[ast.AST | None, Resource]
) -> None:
    if isinstance(call.func, ast.Attribute) and call.func.attr in _QUEUE_METHODS:
        resource = named.get(program.binding_of(call.func.value))
        if resource and resource.kind == "queue":
            program.origins[call] = _QUEUE_METHODS[call.func.attr]


def _read_training_step(program: Program, call: ast.Call, found: Resources) -> None:
    """It assigns to variables, and there is no telling to which."""
    program.understood.add(call.func)
    program.origins[call] = Origin.ASSIGN
    for variable in found.all:
        if variable.kind == "variable" and variable.name:
            for use in program.uses.get(variable.name, []):
                # A list of variables reads none of them.
                holder = program.module.index.parents[use]
                if not (isinstance(holder, ast.List | ast.Tuple) and program.target_of(holder)):
                    program.origins.setdefault(use, Origin.READ)
    is_listed = len(call.args) > 2 or any(word.arg in ("var_list", None) for word in call.keywords)
    if getattr(call.func, "attr", "") == "minimize" and not is_listed:
        found.unlisted[call] = _trainable(program, call, found)


def _trainable(program: Program, call: ast.Call, found: Resources) -> list[str]:
    """Eager variables are in no collection, so the test must have a name for each."""
    bindings, names = program.module.index.scopes[program.function].bindings, []
    for variable in found.all:
        if variable.kind == "variable" and start_of(variable.call) < start_of(call):
            given = [word.value for word in variable.call.keywords if word.arg == "trainable"]
            is_plain = all(isinstance(each, ast.Constant) for each in given)
            name = variable.name.id if variable.name else ""
            is_sure = len(bindings.get(name, ())) == 1 and program.always_precedes(
                variable.call, call
            )
            if not (is_plain and is_sure):
                raise Refusal(Cause.TRAINING_OP, call)
            names += [name] if all(getattr(each, "value", True) for each in given) else []
    if not names or Effect.VARIABLE in program.values.beyond.effects:
        raise Refusal(Cause.TRAINING_OP, call)
    return names


def _read_initializer(
    program: Program, run: Run, named: dict[ast.AST | None, Resource], found: Resources
) -> None:
    module = program.module
    fetch = module.value_of(run.fetch)
    parts = fetch.elts if isinstance(fetch, ast.List | ast.Tuple) else [fetch]
    ops = [module.value_of(part) for part in parts]
    covered = [_initialized_by(program, op, named, found) for op in ops]
    if not covered or any(resources is None for resources in covered):
        return
    statement = module.parent(run.call)
    if not isinstance(statement, ast.Expr) or module.function_of(run.call) is not program.function:
        raise Refusal(Cause.INITIALIZER, run.call)
    for op, resources in zip(ops, covered, strict=True):
        program.understood.add(op.func if isinstance(op, ast.Call) else op)
        for resource in resources or []:
            if resource.kind == "iterator" and len(ops) > 1:
                raise Refusal(Cause.ITERATOR, run.call)
            resource.initializers.append(run)
    found.initializer_runs.append(run)
    found.initializer_statements |= {program.statement_of(n) for n in (fetch, *ops)} - {statement}


def _initialized_by(
    program: Program, op: ast.expr, named: dict[ast.AST | None, Resource], found: Resources
) -> list[Resource] | None:
    if isinstance(op, ast.Attribute) and op.attr == "initializer":
        resource = named.get(program.binding_of(op.value))
        return [resource] if resource else []
    if program.values.tensorflow_name(op) in _OF_SOME_VARIABLES:
        return []
    if isinstance(op, ast.Call) and program.values.effect(op.func) is Effect.INITIALIZER:
        name = program.values.tensorflow_name(op)
        kind = "table" if "tables" in name else "" if "local" in name else "variable"
        if name:
            return [r for r in found.all if r.kind == kind and start_of(r.call) < start_of(op)]
    return None


def _check_uses(program: Program, resource: Resource, found: Resources) -> None:
    if resource.name is None:
        return
    for use in program.uses.get(resource.name, []):
        member = program.module.parent(use)
        if resource.kind == "iterator" and getattr(member, "attr", "") in _OF_ITERATORS:
            resource.is_described = True
        elif resource.kind == "iterator" and member not in program.understood:
            raise Refusal(Cause.ITERATOR, use)
    for assignment in found.assignments:
        program.origins.pop(assignment.variable, None)


def _check_only_initializes(program: Program, statement: ast.stmt, found: Resources) -> None:
    """An initializer that was given a name goes, so only other initializers may use the name."""
    gone = found.initializer_statements | {
        program.statement_of(run.call) for run in found.initializer_runs
    }
    name = program.target_of(getattr(statement, "value", statement))
    if name is None or any(program.statement_of(u) not in gone for u in program.uses.get(name, [])):
        raise Refusal(Cause.INITIALIZER, statement)
