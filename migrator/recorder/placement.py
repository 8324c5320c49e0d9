"""Runs a test's ops on the chosen device, in graphs and eagerly, and notes where they ran."""

from __future__ import annotations

import contextlib
import os
import re
import weakref
from typing import Any

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import device_lib, session
from tensorflow.python.eager import context
from tensorflow.python.framework import config, dtypes, ops, test_util, versions
from tensorflow.python.ops import gen_random_ops, gen_stateless_random_ops
from tensorflow.python.platform import test

from .hooks import Function, around
from .protocol import Job

_CPU = "/device:CPU:0"
_HOST_DTYPES = (dtypes.string, dtypes.variant)
# XLA ignores seeds, so random ops stay on the CPU and the rest of the test sees the same draws.
_RANDOM_OPS = re.compile("Random|TruncatedNormal|Multinomial")
_VARIABLE_OPS = re.compile("Var|^Resource")
_PLUMBING = {"NoOp", "_Send", "_Recv", "_HostSend", "_HostRecv", "_Arg", "_Retval"}


def prepare_environment(job: Job) -> None:
    """Sets what TensorFlow reads when it first looks for devices."""
    if job.device != "gpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    else:
        if job.card:
            os.environ["CUDA_VISIBLE_DEVICES"] = job.card
        os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
        os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
        # Unlike `enable_op_determinism`, this does not fail ops that have no such kernel.
        os.environ["TF_CUDNN_DETERMINISTIC"] = "1"
        if hasattr(config, "enable_tensor_float_32_execution"):
            config.enable_tensor_float_32_execution(False)
    if job.device == "xla_cpu" and not versions.VERSION.startswith("1."):
        flags = os.environ.get("TF_XLA_FLAGS", "")
        os.environ["TF_XLA_FLAGS"] = flags + " --tf_xla_enable_xla_devices"


def probe() -> dict[str, Any]:
    kinds = [device.device_type.lower() for device in device_lib.list_local_devices()]
    return {"kinds": kinds, "built_for_gpu": bool(test.is_built_with_gpu_support())}


def _kind(device: str) -> str:
    return device.split(":")[-2].rpartition("/")[2].lower()


class Placement:
    def __init__(self, job: Job) -> None:
        self._device = device = job.device
        self._name = f"/device:{device.upper()}:0"
        self._ran_on: set[str] = set()
        self.ops_on_cpu: set[str] = set()
        self._placed: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._eager_scope = contextlib.ExitStack()
        if device != "cpu":
            self._steer_sessions()
        if device == "xla_cpu":
            self._keep_eager_draws_on_cpu()

    def start_test(self) -> None:
        self._ran_on = {"cpu"} if self._device == "cpu" else set()
        self.ops_on_cpu = set()
        if self._device != "cpu" and context.executing_eagerly():
            config.set_soft_device_placement(True)
            self._eager_scope.enter_context(context.device(self._name))
            current = context.context()
            if hasattr(current, "remove_op_callback"):
                current.add_op_callback(self._note_op)
                self._eager_scope.callback(current.remove_op_callback, self._note_op)

    def end_test(self) -> list[str]:
        with contextlib.suppress(
            RuntimeError, KeyError
        ):  # The test left a device scope of its own open.
            self._eager_scope.close()
        return sorted(self._ran_on)

    def note_tensor(self, tensor: Any) -> None:
        if self._device not in self._ran_on:
            self._ran_on.add(_kind(tensor.device))

    def _note_op(
        self, op_type: str, inputs: Any, attrs: Any, outputs: Any, *_: Any, **__: Any
    ) -> None:
        for tensor in outputs or ():
            if isinstance(tensor, ops.EagerTensor):
                self.note_tensor(tensor)
                if _kind(tensor.device) == "cpu":
                    self.ops_on_cpu.add(op_type)

    def _steer_sessions(self) -> None:
        @around(test_util.TensorFlowTestCase, "_constrain_devices_and_set_default")
        def constrain(original: Function, case: Any, sess: Any, _: bool, force_gpu: bool) -> Any:
            return original(case, sess, True, force_gpu)  # `use_gpu=False` would pin to the CPU.

        @around(session.BaseSession, "__init__")
        def open_session(
            original: Function, sess: Any, target: Any = "", graph: Any = None, config: Any = None
        ) -> None:
            soft = config_pb2.ConfigProto()
            soft.CopyFrom(context.context().config if config is None else config)
            soft.allow_soft_placement = True
            # Folded constants would be computed on the CPU.
            soft.graph_options.optimizer_options.opt_level = config_pb2.OptimizerOptions.L0
            rewrites = soft.graph_options.rewrite_options
            rewrites.constant_folding = rewrites.OFF
            original(sess, target, graph, soft)

        @around(session.BaseSession, "_extend_graph")
        def extend(original: Function, sess: Any) -> None:
            self._place_new_ops(sess.graph)
            original(sess)

        @around(session.BaseSession, "run")
        def run(
            original: Function,
            sess: Any,
            fetches: Any,
            feed_dict: Any = None,
            options: Any = None,
            run_metadata: Any = None,
        ) -> Any:
            if self._device in self._ran_on or options is not None or run_metadata is not None:
                return original(sess, fetches, feed_dict, options, run_metadata)
            metadata = config_pb2.RunMetadata()
            options = config_pb2.RunOptions(output_partition_graphs=True)
            results = original(sess, fetches, feed_dict, options, metadata)
            nodes = [node for graph in metadata.partition_graphs for node in graph.node]
            nodes = [node for node in nodes if node.op not in _PLUMBING]
            # Holding the constants of an op that fell back is not running it.
            computing = [node for node in nodes if node.op != "Const"]
            self._ran_on.update(_kind(node.device) for node in computing or nodes)
            self.ops_on_cpu.update(node.op for node in computing if _kind(node.device) == "cpu")
            return results

    def _place_new_ops(self, graph: Any) -> None:
        """Placing just before a run leaves `op.device` as the test built it until then."""
        with graph._lock:
            placed, self._placed[graph] = self._placed.get(graph, 0), graph.version
        if placed == graph.version:
            return
        new = [op for op in graph.get_operations() if op._id > placed and not op.device]
        # An op that must stay holds back those that it is colocated with.
        staying = {name for op in new if not self._can_move(op) for name in op.colocation_groups()}
        for op in new:
            if staying.isdisjoint(op.colocation_groups()):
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

        for module in (gen_random_ops, gen_stateless_random_ops):
            for name in dir(module):
                if re.fullmatch(r"[a-z_0-9]*(random|normal|multinomial)[a-z_0-9]*", name):
                    around(module, name)(on_cpu)
