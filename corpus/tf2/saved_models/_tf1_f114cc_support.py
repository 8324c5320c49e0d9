# migrator: support module, format 1, checksum 8cb25a09
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""

import contextlib
import copy
import re

import numpy as np
import tensorflow as tf


class _tf1_GraphEditor:
    """Each public method is a transform, and gets a list of texts for each of its options."""

    def __init__(self, graph, inputs, outputs):
        self.graph = graph
        self._inputs, self._outputs = [*map(self._owner, inputs)], [*map(self._owner, outputs)]

    @staticmethod
    def _owner(edge):
        return edge.lstrip("^").partition(":")[0]

    def _by_name(self):
        return {node.name: node for node in self.graph.node}

    def _keep(self, nodes):
        self.graph = type(self.graph)(
            node=list(nodes), library=self.graph.library, versions=self.graph.versions
        )

    def _prune(self, roots):
        nodes, needed = self._by_name(), set()
        while roots:
            needed.update(roots)
            roots = {self._owner(e) for name in roots for e in nodes[name].input} - needed
        self._keep(node for node in self.graph.node if node.name in needed)

    def _bypass(self, sources):
        """Whatever read one of these nodes reads its source."""
        for node in self.graph.node:
            for place, edge in enumerate(node.input):
                while self._owner(edge) in sources:
                    source, port = sources[self._owner(edge)], edge.partition(":")[2]
                    whole = source + f":{port}" * (port not in ("", "0"))
                    edge = "^" + self._owner(source) if edge[0] == "^" else whole
                node.input[place] = edge
            if "_class" in node.attr:
                del node.attr["_class"]
        self._keep(node for node in self.graph.node if node.name not in sources)

    def _become(self, node, op, **attributes):
        new = type(node)(name=node.name, op=op, device=node.device)
        for key, value in attributes.items():
            new.attr[key].CopyFrom(
                tf.compat.v1.AttrValue(**value) if type(value) is dict else value
            )
        node.CopyFrom(new)

    def _become_constant(self, node, value):
        tensor = tf.make_tensor_proto(value)
        self._become(node, "Const", dtype={"type": tensor.dtype}, value={"tensor": tensor})

    def strip_unused_nodes(
        self, type=("float",), shape=(None,), name=(), type_for_name=(), shape_for_name=()
    ):
        for node in self.graph.node:
            if node.name in self._inputs:
                kind = dict(zip(name, type_for_name)).get(node.name, type[0])
                sizes = dict(zip(name, shape_for_name)).get(node.name, shape[0])
                dims = None if sizes is None else [int(n) for n in sizes.split(",") if n.strip()]
                known = tf.TensorShape(dims and [None if size < 0 else size for size in dims])
                dtype = {"type": tf.as_dtype(kind).as_datatype_enum}
                node.device = ""
                self._become(node, "Placeholder", dtype=dtype, shape={"shape": known.as_proto()})
        self._prune(self._outputs)

    def remove_nodes(self, op, max_inputs=("1",)):
        named = {*self._inputs, *self._outputs}
        nodes = [
            n for n in self.graph.node if n.op in op and 0 < len(n.input) <= int(max_inputs[0])
        ]
        self._bypass({node.name: node.input[0] for node in nodes if node.name not in named})

    def fold_constants(self, **hints):
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(self.graph, name="")
        self.sort_by_execution_order()
        fixed, wanted = set(), {}
        for node in self.graph.node:
            op = graph.get_operation_by_name(node.name)
            is_flow = re.search("Enter|Exit|Switch|Merge|Iteration|Placeholder|Call", node.op)
            is_pure = not (is_flow or op.op_def.is_stateful or node.name in self._inputs)
            if is_pure and fixed.issuperset(map(self._owner, node.input)):
                fixed.add(node.name)
                if node.input and len(op.outputs) == 1 and op.outputs[0].dtype.is_numpy_compatible:
                    wanted[node.name] = op.outputs[0]
        read = {self._owner(e) for n in self.graph.node if n.name not in wanted for e in n.input}
        as_it_is = tf.compat.v1.ConfigProto()  # Its optimizers would fold everything twice.
        as_it_is.graph_options.rewrite_options.disable_meta_optimizer = True
        as_it_is.graph_options.optimizer_options.opt_level = -1
        with tf.compat.v1.Session(graph=graph, config=as_it_is) as session:
            values = session.run(
                {name: wanted[name] for name in {*read, *self._outputs} & {*wanted}}
            )
        for node in self.graph.node:
            if node.name in values:
                self._become_constant(node, values[node.name])
        self._prune([*self._inputs, *self._outputs])

    def fold_batch_norms(self):
        nodes = self._by_name()
        readers = [self._owner(edge) for node in nodes.values() for edge in node.input]
        for node in [each for each in nodes.values() if each.op == "Mul"]:
            product, factor = (nodes[self._owner(edge)] for edge in node.input[:2])
            if product.op not in ("Conv2D", "MatMul", "DepthwiseConv2dNative"):
                continue
            weights, settings = nodes[self._owner(product.input[1])], dict(product.attr)
            is_shared = any(readers.count(each.name) > 1 for each in (product, weights))
            is_turned = any(
                a.s == b"NCHW" or (k == "transpose_b" and a.b) for k, a in settings.items()
            )
            if {weights.op, factor.op} != {"Const"} or is_shared or is_turned:
                continue
            kernel, scale = (tf.make_ndarray(n.attr["value"].tensor) for n in (weights, factor))
            channels = kernel.shape[-2 if product.op.startswith("Depthwise") else -1 :]
            if scale.shape == (np.prod(channels),) and product.name not in self._outputs:
                self._become_constant(weights, kernel * scale.reshape(channels))
                self._become(node, product.op, **settings)
                node.input.extend(product.input)
        self._prune([*self._inputs, *self._outputs])

    def fold_old_batch_norms(self):
        from tensorflow.python.tools import optimize_for_inference_lib

        self._keep(optimize_for_inference_lib.fold_batch_norms(self.graph).node)

    def merge_duplicate_nodes(self):
        from tensorflow.python.framework import op_def_registry

        first, same = {}, {}
        self.sort_by_execution_order()
        for node in self.graph.node:
            definition = op_def_registry.get(node.op)
            is_pure = definition and not definition.is_stateful and "Placeholder" not in node.op
            if is_pure and node.name not in (*self._inputs, *self._outputs):
                edges = [
                    re.sub(r"[^^:]+", lambda m: same.get(m[0], m[0]), e, count=1)
                    for e in node.input
                ]
                twin = type(node)(op=node.op, input=edges, device=node.device, attr=node.attr)
                name = first.setdefault(twin.SerializeToString(deterministic=True), node.name)
                same.update({node.name: name} if name != node.name else {})
        self._bypass(same)

    def sort_by_execution_order(self):
        import graphlib

        nodes = self._by_name()
        loops = {name for name, node in nodes.items() if node.op.endswith("NextIteration")}
        needs = {name: [*map(self._owner, node.input)] for name, node in nodes.items()}
        forward = {name: [n for n in needed if n not in loops] for name, needed in needs.items()}
        self._keep(map(nodes.get, graphlib.TopologicalSorter(forward).static_order()))

    def add_default_attributes(self):
        from tensorflow.python.framework import op_def_registry

        for node in self.graph.node:
            for each in getattr(op_def_registry.get(node.op), "attr", ()):
                if each.HasField("default_value") and each.name not in node.attr:
                    node.attr[each.name].CopyFrom(each.default_value)

    def remove_control_dependencies(self):
        for node in self.graph.node:
            node.input[:] = [edge for edge in node.input if not edge.startswith("^")]

    def remove_device(self):
        self.set_device([""])

    def set_device(self, device, if_default=("false",)):
        for node in self.graph.node:
            if not (node.device and if_default[0] in ("true", "1")):
                node.device = device[0]

    def remove_attribute(self, attribute_name, op_name=("*",)):
        for node in self.graph.node:
            if op_name[0] in ("*", node.op) and attribute_name[0] in node.attr:
                del node.attr[attribute_name[0]]

    def rename_attribute(self, old_attribute_name, new_attribute_name, op_name=("*",)):
        for node in self.graph.node:
            if op_name[0] in ("*", node.op) and old_attribute_name[0] in node.attr:
                node.attr[new_attribute_name[0]].CopyFrom(node.attr[old_attribute_name[0]])
        self.remove_attribute(old_attribute_name, op_name)

    def rename_op(self, old_op_name, new_op_name):
        for node in self.graph.node:
            node.op = new_op_name[0] if node.op == old_op_name[0] else node.op


def _tf1_TransformGraph(input_graph_def, inputs, outputs, transforms):
    """Applies the transforms of the Graph Transform Tool that keep what a graph computes."""
    editor = _tf1_GraphEditor(copy.deepcopy(input_graph_def), inputs, outputs)
    for name, listed in re.findall(r"(\w+)(?:\(([^)]*)\))?", " ".join(transforms)):
        options = {}
        for key, quoted, plain in re.findall(r'(\w+)\s*=\s*(?:"([^"]*)"|([^,\s]*))', listed):
            options.setdefault(key, []).append(quoted or plain)
        options.pop("ignore_errors", None)
        if name.startswith("_") or not callable(getattr(editor, name, None)):
            raise NotImplementedError(f"TensorFlow 2 has no graph transform {name!r}")
        getattr(editor, name)(**options)
    return editor.graph


class _tf1_graph_mode:
    """Runs code as TensorFlow 1 did, and restores TensorFlow 2 after it.

    A decorator and a context manager. Each of `patches` brings back one more
    old behavior. If `lasting`, what the code switches on is on in later uses.
    """

    def __init__(self, *patches, keep=(), lasting=True):
        self._patches, self._keep, self._lasting = patches, keep, lasting
        self._entered = []

    def __enter__(self):
        self._entered.append(self._start(self._lasting))

    def __exit__(self, *error):
        self._entered.pop().close()

    def __call__(self, function):
        import functools
        import inspect

        name = getattr(function, "__name__", "").lower()
        lasting = self._lasting and not name.startswith(("test", "benchmark"))

        @contextlib.contextmanager
        def running(args, kwargs):
            with self._start(lasting), self._clean_ups(name, args, kwargs):
                yield

        def plain(*args, **kwargs):
            with running(args, kwargs):
                return function(*args, **kwargs)

        async def coroutine(*args, **kwargs):
            with running(args, kwargs):
                return await function(*args, **kwargs)

        # Other tests run while a fixture waits at its `yield`.
        def generator(*args, **kwargs):
            steps = function(*args, **kwargs)
            resume, sent = steps.send, None
            while True:
                try:
                    with running(args, kwargs):
                        value = resume(sent)
                except StopIteration as end:
                    return end.value
                try:
                    resume, sent = steps.send, (yield value)
                except BaseException as error:
                    resume, sent = steps.throw, error

        async def async_generator(*args, **kwargs):
            steps = function(*args, **kwargs)
            resume, sent = steps.asend, None
            while True:
                try:
                    with running(args, kwargs):
                        value = await resume(sent)
                except StopAsyncIteration:
                    return
                try:
                    resume, sent = steps.asend, (yield value)
                except BaseException as error:
                    resume, sent = steps.athrow, error

        # pytest counts the parameters of a hook from its code object.
        def takes_one(first=self, /, *args, **kwargs):
            return takes_two(first, self, *args, **kwargs)

        def takes_two(first=self, second=self, /, *args, **kwargs):
            given = [each for each in (first, second) if each is not self]
            return plain(*given, *args, **kwargs)

        wrapper = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif inspect.isasyncgenfunction(function):
            wrapper = async_generator
        elif inspect.iscoroutinefunction(function):
            wrapper = coroutine
        elif name.startswith(("setup", "teardown")):
            count = getattr(function, "__code__", plain.__code__).co_argcount
            wrapper = (plain, takes_one, takes_two)[min(count, 2)]
        return functools.wraps(function)(wrapper)

    @contextlib.contextmanager
    def _clean_ups(self, name, args, kwargs):
        """Has the clean-ups that a function leaves run in graph mode too."""
        import unittest

        request, owner = kwargs.get("request"), args[0] if args else None
        if hasattr(request, "addfinalizer"):
            stock = request.addfinalizer
            request.addfinalizer = lambda finalizer: stock(self(finalizer))
        if isinstance(owner, unittest.TestCase) and name != "__init__":
            add = owner.addCleanup
        elif isinstance(owner, type) and issubclass(owner, unittest.TestCase):
            add = owner.addClassCleanup
        elif name == "setupmodule":
            add = unittest.addModuleCleanup
        else:
            yield
            return
        later = contextlib.ExitStack()
        add(later.close)  # The last to be added runs first.
        try:
            yield
        finally:
            add(lambda: later.push(self._start(lasting=False)))

    def _start(self, lasting):
        import sys
        from importlib.util import find_spec

        with contextlib.ExitStack() as stack:
            # A command may have uses for which TensorFlow is optional.
            if sys.modules.get("tensorflow") or find_spec("tensorflow"):
                for patch in self._patches:
                    patch(stack)
                self._switch(stack, lasting)
            return stack.pop_all()

    def _switch(self, stack, lasting):
        import sys

        import tensorflow.compat.v1 as v1
        from tensorflow.python import tf2
        from tensorflow.python.eager import context

        def swap(owner, name, value):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

        features = self._features()
        was_eager = context.default_execution_mode == context.EAGER_MODE
        if not (tf2.enabled() or (was_eager and all(features.values()))):
            return  # An outer use, or the process, has switched already.
        stack.callback(self._set_features, features)
        stack.callback(tf2.enable if tf2.enabled() else tf2.disable)
        if was_eager:  # In case the code calls disable_v2_behavior().
            stack.callback(v1.enable_v2_behavior)
        tf2.disable()  # Keras and tf.data choose by this.

        # Kept on TensorFlow's objects, so that copies of this class share it.
        enabled = vars(tf2).setdefault("_tf1_enabled", {})
        wanted = {f: enabled.get(f) or f in self._keep for f in features}
        self._set_features(wanted)

        def remember():
            enabled.update(self._features().items() - wanted.items())

        if lasting:
            stack.callback(remember)

        if context.global_seed() is not None:
            graph = v1.get_default_graph
            if graph().seed is None and not hasattr(graph(), "_tf1_seen"):
                graph().seed = context.global_seed()  # What setUp gave.
            stack.callback(lambda: setattr(graph(), "_tf1_seen", True))

        # Unlike graph.as_default(), this lets code reset the default graph.
        stack.enter_context(context.graph_mode())
        # New threads start in this mode.
        swap(context, "default_execution_mode", context.GRAPH_MODE)
        # Otherwise a traced function would create its variables eagerly.
        switches = context.context().context_switches
        innermost = [each.enter_context_fn for each in switches.stack[-1:]]
        if innermost == [context.eager_mode]:
            entered = vars(switches).setdefault("_tf1_entered", [])
            swap(switches, "stack", entered)

        # A graph that is entered now may be left at any later time.
        @contextlib.contextmanager
        def as_default(graph, stock=v1.Graph.as_default):
            with contextlib.ExitStack() as late, stock(graph):
                try:
                    yield graph
                finally:
                    if not sys.is_finalizing() and tf2.enabled():
                        self._switch(late, lasting=False)

        swap(v1.Graph, "as_default", as_default)

    @staticmethod
    def _features():
        import tensorflow.compat.v1 as v1
        from tensorflow.python.ops import control_flow_util

        return {
            "control_flow_v2": control_flow_util.ENABLE_CONTROL_FLOW_V2,
            "resource_variables": v1.resource_variables_enabled(),
            "tensor_equality": v1.Tensor._USE_EQUALITY,
            "v2_tensorshape": isinstance(v1.TensorShape([1])[0], int),
        }

    @staticmethod
    def _set_features(features):
        import tensorflow.compat.v1 as v1

        for name, is_on in features.items():
            getattr(v1, ("enable_" if is_on else "disable_") + name)()


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))
