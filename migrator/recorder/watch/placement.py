"""Runs a test's ops on the chosen device, in graphs and eagerly, and notes where they ran."""

from __future__ import annotations

import contextlib
import re
import sys
import weakref
from collections.abc import Container
from typing import Any

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import session
from tensorflow.python.eager import context
from tensorflow.python.framework import config, dtypes, func_graph, ops, test_util
from tensorflow.python.framework.device import DeviceSpec
from tensorflow.python.ops import gen_random_ops, gen_stateless_random_ops

from ...recording.job import Job
from ...recording.records import Placed
from ..basics.built_ops import CONCRETE_FUNCTION, is_of_tf_function
from ..basics.callers import Callers
from ..basics.hooks import Function, around
from .device_scopes import SCOPES

_CPU = "/device:CPU:0"
_HOST_DTYPES = (dtypes.string, dtypes.variant)
# XLA ignores seeds, so random ops stay on the CPU and the rest of the test sees the same draws.
_RANDOM_OPS = re.compile("Random|TruncatedNormal|Multinomial")
_VARIABLE_OPS = re.compile("Var|^Resource")
_ELSEWHERE = re.compile("gpu|xla", re.IGNORECASE)
_FUNCTIONS = "__inference_"  # How the name of a call begins. Its ops are noted one by one.
_PLUMBING = {"NoOp", "_Send", "_Recv", "_HostSend", "_HostRecv", "_Arg", "_Retval"}


def _kind(device: str) -> str:
    return device.split(":")[-2].rpartition("/")[2].lower()


class Placement:
    def __init__(self, job: Job, callers: Callers) -> None:
        self._device = device = job.device
        self._name = f"/device:{device.upper()}:0"
        self._ran_on: set[str] = set()
        self._has_computed = False  # On the device, where a run may also fetch only constants.
        self._ops_on_cpu: set[str] = set()
        self._lifted_a_pin = False
        self._placed: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._eager_scope = contextlib.ExitStack()
        self._may_leave_cpu = False
        # TensorFlow puts on a GPU whatever can go there. For `xla_cpu` we do that in its place.
        self._steers = device == "xla_cpu" or (device == "gpu" and not job.as_written)
        self._watch_sessions()
        if self._steers:
            self._steer_sessions()
        if self._steers and not job.as_written:
            self._lift_the_pin_of_test_sessions()
        if device == "xla_cpu":
            self._keep_eager_draws_on_cpu()
            self._steer_functions(callers)
            self._steer_open_scopes(callers)

    def start_test(self) -> None:
        self._ran_on = set()
        self._has_computed = False
        self._ops_on_cpu = set()
        self._lifted_a_pin = False
        if self._steers and context.executing_eagerly():
            config.set_soft_device_placement(True)
            config.set_optimizer_experimental_options({"constant_folding": False})
            current = context.context()
            # Unlike a device scope this starts no context, which the test may yet configure.
            self._eager_scope.callback(
                current._set_device, current.device_name, current.device_spec
            )
            name = "/job:localhost/replica:0/task:0" + self._name
            current._set_device(name, DeviceSpec.from_string(name))
            if hasattr(current, "remove_op_callback"):
                current.add_op_callback(self._note_op)
                self._eager_scope.callback(current.remove_op_callback, self._note_op)

    def end_test(self) -> Placed:
        with contextlib.suppress(KeyError):  # The test cleared the op callbacks.
            self._eager_scope.close()
        return Placed(sorted(self._ran_on), sorted(self._ops_on_cpu), self._lifted_a_pin)

    def note_tensor(self, tensor: Any) -> None:
        if self._device == "cpu" or self._device not in self._ran_on:
            self._ran_on.add(_kind(tensor.device))

    def _note_op(
        self, op_type: str, inputs: Any, attrs: Any, outputs: Any, *_: Any, **__: Any
    ) -> None:
        for tensor in outputs or ():
            if isinstance(tensor, ops.EagerTensor):
                self.note_tensor(tensor)
                if _kind(tensor.device) == "cpu" and not op_type.startswith(_FUNCTIONS):
                    self._ops_on_cpu.add(op_type)

    def _lift_the_pin_of_test_sessions(self) -> None:
        @around(test_util.TensorFlowTestCase, "_constrain_devices_and_set_default")
        def constrain(original: Function, case: Any, sess: Any, use: bool, force: bool) -> Any:
            self._lifted_a_pin |= not (use or force)
            return original(case, sess, True, force)

    def _steer_functions(self, callers: Callers) -> None:
        """Called on XLA's device, a function is compiled whole, and no op can stay behind."""
        steered: weakref.WeakSet[Any] = weakref.WeakSet()

        def is_on_device() -> bool:
            return bool(context.executing_eagerly()) and self._name in context.context().device_name

        @around(func_graph, "func_graph_from_py_func")
        def trace(original: Function, *args: Any, **kwargs: Any) -> Any:
            graph = original(*args, **kwargs)
            if is_on_device() and is_of_tf_function(callers.entry(sys._getframe())[1]):
                # Handing a value in or out is not computing on the device.
                self._place_new_ops(graph, {each.op for each in (*graph.inputs, *graph.outputs)})
                steered.add(graph)
            return graph

        @around(CONCRETE_FUNCTION, "_call_flat")
        def call(original: Function, function: Any, *args: Any, **kwargs: Any) -> Any:
            if function.graph not in steered or not is_on_device():
                return original(function, *args, **kwargs)
            context.enable_graph_collection()
            try:
                with ops.device(_CPU):
                    return original(function, *args, **kwargs)
            finally:
                for each in context.export_run_metadata().function_graphs:
                    self._note_partitions(each.partition_graphs)
                context.disable_graph_collection()

    def _steer_open_scopes(self, callers: Callers) -> None:
        """`tf.device(None)` leaves the choice to TensorFlow, which would take a GPU."""

        @around(context.Context, "device")
        def device(original: Function, current: Any, name: Any) -> Any:
            is_open = name is None and callers.entry(sys._getframe())[1].co_name in SCOPES
            return original(current, self._name if is_open else name)

    def _steer_sessions(self) -> None:
        @around(session.BaseSession, "__init__")
        def open_session(
            original: Function, sess: Any, target: Any = "", graph: Any = None, config: Any = None
        ) -> None:
            soft = config_pb2.ConfigProto()
            soft.CopyFrom(context.context().config if config is None else config)
            soft.allow_soft_placement = True
            if self._device == "xla_cpu":  # Or a variable could go where it cannot be assigned.
                soft.graph_options.place_pruned_graph = False
            # Folded constants would be computed on the CPU.
            soft.graph_options.optimizer_options.opt_level = config_pb2.OptimizerOptions.L0
            rewrites = soft.graph_options.rewrite_options
            rewrites.constant_folding = rewrites.OFF
            original(sess, target, graph, soft)

        @around(session.BaseSession, "_extend_graph")
        def extend(original: Function, sess: Any) -> None:
            self._place_new_ops(sess.graph)
            original(sess)

    def _watch_sessions(self) -> None:
        """Partition graphs cost time, so they are asked for only while they can tell us more."""

        @around(ops.Graph, "device")
        def choose_device(original: Function, graph: Any, *args: Any, **kwargs: Any) -> Any:
            self._may_leave_cpu |= bool(_ELSEWHERE.search(str((args, kwargs))))
            return original(graph, *args, **kwargs)

        @around(session.BaseSession, "__init__")
        def open_session(original: Function, sess: Any, *args: Any, **kwargs: Any) -> None:
            original(sess, *args, **kwargs)
            if not sess._target:  # Listing a remote session's devices would wait for its cluster.
                self._may_leave_cpu |= any(d.device_type == "GPU" for d in sess.list_devices())

        @around(session.BaseSession, "run")
        def run(
            original: Function,
            sess: Any,
            fetches: Any,
            feed_dict: Any = None,
            options: Any = None,
            run_metadata: Any = None,
        ) -> Any:
            strays = self._device == "cpu" and self._may_leave_cpu and len(self._ran_on) < 2
            is_known = self._has_computed if self._steers else self._device in self._ran_on
            is_known = is_known and not strays
            if is_known or options is not None or run_metadata is not None:
                return original(sess, fetches, feed_dict, options, run_metadata)
            metadata = config_pb2.RunMetadata()
            options = config_pb2.RunOptions(output_partition_graphs=True)
            results = original(sess, fetches, feed_dict, options, metadata)
            self._note_partitions(metadata.partition_graphs)
            return results

    def _note_partitions(self, graphs: Any) -> None:
        nodes = [node for graph in graphs for node in graph.node if node.op not in _PLUMBING]
        # Holding the constants of an op that fell back is not running it.
        computing = [node for node in nodes if node.op != "Const"]
        self._ran_on.update(_kind(node.device) for node in computing or nodes)
        self._has_computed |= any(_kind(node.device) == self._device for node in computing)
        if self._device != "cpu":
            self._ops_on_cpu.update(n.op for n in computing if _kind(n.device) == "cpu")

    def _place_new_ops(self, graph: Any, but: Container[Any] = ()) -> None:
        """Placing just before a run leaves `op.device` as the test built it until then."""
        with graph._lock:
            placed, self._placed[graph] = self._placed.get(graph, 0), graph.version
        if placed == graph.version:
            return
        new = [op for op in graph.get_operations() if op._id > placed and not op.device]
        # An op that must stay holds back those that it is colocated with.
        staying = {name for op in new if not self._can_move(op) for name in op.colocation_groups()}
        for op in new:
            if op not in but and staying.isdisjoint(op.colocation_groups()):
                op._set_device(self._name)

    def _can_move(self, op: Any) -> bool:
        if self._device == "xla_cpu" and _RANDOM_OPS.search(op.type):
            return False
        kinds = [tensor.dtype for tensor in (*op.inputs, *op.outputs)]
        if dtypes.resource in kinds and not _VARIABLE_OPS.search(op.type):
            return False
        return not any(kind in _HOST_DTYPES for kind in kinds)

    def _keep_eager_draws_on_cpu(self) -> None:
        def on_cpu(original: Function, *args: Any, **kwargs: Any) -> Any:
            if not context.executing_eagerly():
                return original(*args, **kwargs)
            with ops.device(_CPU):
                return original(*args, **kwargs)

        newer = sys.modules.get(f"{gen_stateless_random_ops.__name__}_v2")  # None in 1.15.
        for module in (gen_random_ops, gen_stateless_random_ops, newer):
            for name in dir(module):
                if re.fullmatch(r"[a-z_0-9]*(random|normal|multinomial)[a-z_0-9]*", name):
                    around(module, name)(on_cpu)
