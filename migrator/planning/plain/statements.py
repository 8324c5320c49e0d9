"""Statements, runs and helpers, and the code around a test."""

import ast

from msgspec.structs import replace

from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.flow.values import Run, Values
from migrator.analysis.graph.expectations import expected_error
from migrator.analysis.names.references import callee_name, is_builtin, name_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.sessions import SessionBlock
from migrator.planning.causes import Cause, Refusal
from migrator.planning.plain import lists
from migrator.planning.plain.lists import Type, Value, require
from migrator.planning.plain.tensors import TensorReader
from migrator.source.calls import bind

_DATA = Value(Type.DATA)
_SKIPS = ("unittest.skip", "pytest.mark.skip")
_FED_AS_THEY_ARE = {
    "float32": (Type.INTEGERS, Type.NUMBERS, Type.ARRAY),
    "float64": (Type.INTEGERS, Type.NUMBERS, Type.ARRAY),
    "int32": (Type.INTEGERS, Type.ARRAY),
    "int64": (Type.INTEGERS, Type.ARRAY),
}


class StatementReader(TensorReader):
    def __init__(self, values: Values, *, follows_functions: bool) -> None:
        super().__init__(values)
        self._follows_functions = follows_functions
        self._function: ast.AST = values.test.node
        self._session: SessionBlock | None = None
        self._stateful_sessions: set[SessionBlock | None] = set()  # None is the cached one.
        self._has_updated = False

    def whole(self, hooks: list[Function]) -> None:
        test = self.values.test
        for function in [*hooks, test.node]:
            owners = [function, *([test.case.node] if test.case else [])]
            for decorator in (each for owner in owners for each in owner.decorator_list):
                is_skip = callee_name(self.module, decorator).startswith(_SKIPS)
                require(is_skip or is_pin(decorator), decorator)
            require(isinstance(function, ast.FunctionDef), function)
            self._function, self.names = function, {}
            self.is_at_top = function is test.node
            self._block(function.body)
        for op in self.unrun:
            raise Refusal(Cause.UNRUN_OP, op.node)

    def _block(self, block: list[ast.stmt], *, is_last: bool = False) -> Value:
        """Gives what it returns, which only the last statement of a helper may do."""
        result = _DATA
        for statement in block:
            if self._function is self.values.test.node:
                self.has_drawn = self.has_varied = False
            result = self._statement(statement, is_last and statement is block[-1]) or _DATA
            # What depends on a run is executed again for each, and would draw again.
            require(not (self.has_drawn and self.has_varied), statement)
        return result

    def _statement(self, statement: ast.stmt, is_last: bool) -> Value | None:
        match statement:
            case ast.Pass():
                pass
            case ast.Expr(value):
                if not self._is_set_up(value):
                    self.data(value)
            case ast.Assign([ast.Attribute(attr=name) as field], value) if (
                self.values.own_method(field) and getattr(self._function, "name", "") == "setUp"
            ):
                self.fields[name] = Value(self.data(value))
            case ast.Assign([ast.Name()], ast.Dict(keys)) if self._is_feed(statement.value, keys):
                pass  # It is read at its run.
            case ast.Assign([target], value):
                self._assign(target, value)
            case ast.Assert(test, message):
                self.data(test, message)
            case ast.For(target, source, body, []):
                self._loop(target, source, body)
            case ast.With(items, body):
                return self._with(items, body, is_last)
            case ast.FunctionDef(name):
                self.names[name] = Value(Type.FUNCTION)
            case ast.Return(value) if value and is_last:
                return self.read(value)
            case _:
                raise Refusal(Cause.NOT_PLAIN, statement)
        return None

    def _is_set_up(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "setUp" | "tearDown")):
                return True
        resets = self.op_name(node) == "reset_default_graph"
        return is_pin(node) or (resets and self._function is not self.values.test.node)

    def _is_feed(self, node: ast.expr, keys: list[ast.expr | None]) -> bool:
        feeds = (self.module.value_of(run.feed) for run in self.values.runs if run.feed)
        return all(keys) and node in feeds

    def _assign(self, target: ast.expr, node: ast.expr) -> None:
        value = self.read(node)
        # State is followed by its one name.
        is_state = value.kind in (Type.VARIABLE, Type.ITERATOR, Type.UPDATE, Type.FUNCTION)
        require(not is_state or isinstance(node, ast.Call), node)
        self.bind(target, value)

    def _loop(self, target: ast.expr, source: ast.expr, body: list[ast.stmt]) -> None:
        item, waiting, was_at_top = self.item_of(source), dict(self.unrun), self.is_at_top
        nodes = (node for statement in body for node in self.module.walk(statement))
        bound = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        # No value is carried from one round to the next, and no tensor out of the last.
        self.names = {name: value for name, value in self.names.items() if name not in bound}
        self.bind(target, item)
        self.is_at_top = False
        self._block(body)
        self.is_at_top = was_at_top
        for name in bound & self.names.keys():
            if self.names[name].kind > Type.DATA:
                del self.names[name]
        if not self._is_filled(source):
            self.unrun |= waiting

    def _is_filled(self, source: ast.expr) -> bool:
        match self.module.value_of(source):
            case ast.List([_, *_]) | ast.Tuple([_, *_]):
                return True
            case ast.Call(callee, [ast.Constant(int(count))]):
                return is_builtin(self.module, callee, "range") and count > 0
        return False

    def _with(self, items: list[ast.withitem], body: list[ast.stmt], is_last: bool) -> Value:
        outer = self._session
        for item in items:
            call = item.context_expr
            if block := self.values.sessions.blocks.get(item):
                require(not block.call.args, call)
                require({word.arg for word in block.call.keywords} <= {"use_gpu"}, call)
                self.arguments(block.call)
                self._session = block
            elif expected := expected_error(self.values, call):
                is_by_class = call.args == [expected] and not call.keywords  # type: ignore[attr-defined]
                require(is_by_class and len(items) == len(body) == 1, call)
                require(not item.optional_vars, call)
                self._error(self.values.tensorflow_name(expected), body[0])
                return _DATA
            else:
                require(self._is_new_graph(call) and not item.optional_vars, call)
        result, self._session = self._block(body, is_last=is_last), outer
        return result

    def _is_new_graph(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(ast.Call() as graph, "as_default")):
                return self.op_name(graph) == "Graph"
        return False

    def _error(self, expected: str, statement: ast.stmt) -> None:
        """The end of an iterator, or the error of one op that is built in its run."""
        call = statement.value if isinstance(statement, ast.Expr) else None
        run = self.values.run_of(call) if isinstance(call, ast.Call) else None
        if run is None or run.feed:
            raise Refusal(Cause.NOT_PLAIN, statement)
        fetch = self._fetched(run.fetch)
        self._check_session(run, fetch)
        if expected == "errors.OutOfRangeError":
            made_by = getattr(self.module.value_of(run.fetch), "func", None)
            require(getattr(made_by, "attr", "") == "get_next" or self._next(run.fetch), run.fetch)
        else:
            require(expected == "errors.InvalidArgumentError" and not fetch.varies, statement)
            require(self.op_name(run.fetch) in lists.FAILING_OPS, run.fetch)
            self.unrun = {op: None for op in self.unrun if op.node is not run.fetch}

    def call(self, call: ast.Call) -> Value:
        method, dotted = self.values.own_method(call), callee_name(self.module, call)
        if run := self.values.run_of(call):
            return self._run(run)
        if helper := self._helper(call.func):
            return self._call_helper(call, helper)
        case = self.values.test.case
        if method and case and not self.values.suite.overrides(case, method):
            if method in lists.TENSOR_ASSERTIONS:
                return self._assertion(call)
            if method == "getNext" and len(call.args) == 1 and self.is_at_top and not call.keywords:
                dataset = self.read(call.args[0])
                require(dataset.kind is Type.DATASET and not dataset.varies, call)
                return Value(Type.FUNCTION, dataset.ops, varies=True)
            require(method.startswith("assert") and not expected_error(self.values, call), call)
        elif not dotted.startswith("numpy.testing.assert_"):
            return super().call(call)
        self.arguments(call)
        return _DATA

    def _assertion(self, call: ast.Call) -> Value:
        operands = {
            each: self.read(each) for each in [*call.args, *(w.value for w in call.keywords)]
        }
        require(sum(each.varies for each in operands.values()) <= 1, call)
        for node, value in operands.items():
            require(value.kind < Type.GROUP, node)
            if value.kind > Type.DATA:
                self._execute(Run(call, "assertion", node), value)
        return _DATA

    def _run(self, run: Run) -> Value:
        fetch = self._fetched(run.fetch)
        if fetch.kind is Type.INITIALIZER:
            # Eager variables are born with their value, so nothing may have changed it yet.
            is_iterators = fetch.items and fetch.items[0].kind is Type.ITERATOR
            require(is_iterators or (self.is_at_top and not self._has_updated), run.call)
        else:
            require(fetch.kind is Type.UPDATE or _is_fetched(fetch), run.fetch)
        self._has_updated |= fetch.kind is Type.UPDATE
        if run.feed:
            self._feed(self.module.value_of(run.feed))
        self._execute(run, fetch)
        return _DATA

    def _fetched(self, fetch: ast.expr) -> Value:
        reader = self._next(fetch)
        return replace(self.read(reader), kind=Type.TENSOR) if reader else self.read(fetch)

    def _next(self, fetch: ast.expr) -> ast.expr | None:
        """`name`, if this is `name()` for what `self.getNext` gave."""
        match fetch:
            case ast.Call(name) if self.values.own_method(self.module.value_of(name)) == "getNext":
                return name if isinstance(name, ast.Name) else None
        return None

    def _execute(self, run: Run, fetch: Value) -> None:
        self._check_session(run, fetch)
        for op in fetch.ops:
            self.unrun.pop(op, None)

    def _check_session(self, run: Run, fetch: Value) -> None:
        block = self._session
        require(not run.session or self.values.sessions.block_of(run.session) is block, run.call)
        if fetch.varies:
            # State lives in a session, and eager execution has only one place for it.
            own = block if block and block.method in (None, "session") else None
            self._stateful_sessions.add(own)
            loops = (
                (a for a in self.module.ancestors(own.call) if type(a) is ast.For) if own else ()
            )
            require(len(self._stateful_sessions) == 1 and not any(loops), run.call)
            require(self._function is self.values.test.node, run.call)

    def _feed(self, feed: ast.expr) -> None:
        if not isinstance(feed, ast.Dict):
            raise Refusal(Cause.NOT_PLAIN, feed)
        for key, value in zip(feed.keys, feed.values, strict=True):
            made_by = self.module.value_of(key or feed)
            require(self.op_name(made_by) == "placeholder", key or feed)
            arguments = bind(made_by, ("dtype", "shape", "name")) or {}  # type: ignore[arg-type]
            dtype = self.values.tensorflow_name(arguments.get("dtype", feed)).rpartition(".")[2]
            require(self.data(value) in _FED_AS_THEY_ARE.get(dtype, ()), value)

    def _helper(self, callee: ast.expr) -> ast.FunctionDef | None:
        """The function of this file that `callee` is, in every class that runs the test."""
        module, case = self.module, self.values.test.case
        found: list[ast.AST | None] = []
        if isinstance(callee, ast.Name):
            found += module.flow.reaching(callee)
        elif case and (name := self.values.own_method(callee)):
            owners = (c for c in self.values.suite.cases if name in c.methods)
            code = {
                each for u in self.values.suite.users(case) for _, each in u.lineage.members(name)
            }
            found += (c.methods[name] for c in owners if {c.lineage.own.members[name]} == code)
        match found:
            case [ast.FunctionDef(decorator_list=[]) as helper]:
                return helper
        return None

    def _call_helper(self, call: ast.Call, helper: ast.FunctionDef) -> Value:
        names = _parameters(helper)[bool(self.values.own_method(call)) :]
        given = bind(call, names)
        require(given is not None, call)
        arguments = {name: self.read(node) for name, node in (given or {}).items()}
        for name, default in zip(names[::-1], helper.args.defaults[::-1], strict=False):
            require(isinstance(default, ast.Constant), default)
            arguments.setdefault(name, self.read(default))
        result = self._enter(helper, arguments)
        has_tensors = any(each.kind > Type.DATA for each in [result, *arguments.values()])
        if has_tensors and name_of(self.module, call.func) and not self._follows_functions:
            raise Refusal(Cause.PROJECT_CODE, call.func)
        return result

    def mapped(self, function: ast.expr) -> Value:
        code = function if isinstance(function, ast.Lambda) else self._helper(function)
        if code is None or code.args.defaults:
            raise Refusal(Cause.NOT_PLAIN, function)
        drew, self.has_drawn = self.has_drawn, False
        result = self._enter(code, dict.fromkeys(_parameters(code), Value(Type.TENSOR)))
        require(not self.has_drawn and _is_fetched(result), function)
        self.has_drawn = drew
        return result

    def _enter(self, function: ast.FunctionDef | ast.Lambda, arguments: dict[str, Value]) -> Value:
        signature, module = function.args, self.module
        require(not (signature.vararg or signature.kwarg or signature.kwonlyargs), function)
        require(all(each.kind <= Type.GROUP for each in arguments.values()), function)
        # An inner function may be called later than it was, so it sees only what stays as it is.
        is_inner = module.function_of(function) is self._function
        bindings = module.index.scopes[self._function].bindings
        seen = {
            name: value
            for name, value in self.names.items()
            if is_inner and not value.varies and len(bindings.get(name, ())) == 1
        }
        outer = self.names, self._function, self.is_at_top
        self.names, self._function, self.is_at_top = seen | arguments, function, False
        if isinstance(function, ast.Lambda):
            result = self.read(function.body)
        else:
            result = self._block(function.body, is_last=True)
        self.names, self._function, self.is_at_top = outer
        require(result.kind not in (Type.VARIABLE, Type.UPDATE, Type.FUNCTION), function)
        return result


def _parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [each.arg for each in (*function.args.posonlyargs, *function.args.args)]


def _is_fetched(value: Value) -> bool:
    """Whether it is tensors alone. A graph also took their names."""
    if value.kind is Type.GROUP:
        return all(map(_is_fetched, value.items))
    return value.kind in (Type.TENSOR, Type.VARIABLE)
