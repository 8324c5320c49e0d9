"""Has random ops give numbers that both versions can draw again, in any mode."""

from __future__ import annotations

import inspect
import sys
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from types import FrameType
from typing import Any

import numpy as np
import tensorflow
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.eager import context
from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.ops import control_flow_ops, gen_candidate_sampling_ops, gen_random_ops

from ...recording import lockstep
from ...recording.events import Place
from ...recording.lockstep import Drawn, Replay
from ..basics.hooks import Function, around
from ..basics.taps import computed_in_python
from ..trace import Trace
from .sessions import Proceed, Run

tf = tensorflow.compat.v1
_STATELESS = "tensorflow.python.ops.gen_stateless_random_ops"
# By what is left of an op's name without "stateless_" and "_v2".
_DISTRIBUTIONS = {
    "random_uniform": lockstep.UNIFORM,
    "random_standard_normal": lockstep.NORMAL,
    "random_normal": lockstep.NORMAL,
    "truncated_normal": lockstep.TRUNCATED,
    "random_uniform_int": lockstep.INTEGERS,
    "random_shuffle": lockstep.ORDER,
    "shuffle": lockstep.ORDER,
    "multinomial": lockstep.CATEGORIES,
}
_DROPOUTS = ("dropout_v2", "_dropout")
_NO_RATE = -1.0


class RandomNumbers:
    """With `seeded_too`, it also replaces what the user's code gave a seed."""

    def __init__(self, trace: Trace, *, seeded_too: bool) -> None:
        self._trace, self._seeded_too = trace, seeded_too
        self._lock = threading.Lock()
        self._sites = 0
        self.start(None)
        modules = [gen_random_ops, sys.modules.get(_STATELESS), sys.modules.get(_STATELESS + "_v2")]
        for name, distribution in _DISTRIBUTIONS.items():
            for spelling in (name, f"stateless_{name}", f"stateless_{name}_v2"):
                for module in modules:
                    self._replace(module, spelling, distribution)
        around(dataset_ops.DatasetV2, "shuffle")(self._shuffle)
        around(control_flow_ops.WhileContext, "__init__")(self._loop)
        for name in ("log_uniform", "uniform", "fixed_unigram"):
            around(gen_candidate_sampling_ops, f"{name}_candidate_sampler")(self._sample)

    def start(self, replay: Replay | None) -> None:
        self._replay = replay
        self._first_site = self._sites
        self._counts: Counter[str] = Counter()
        self._by_state: dict[tuple[str, bytes], int] = {}
        self._waiting: list[tuple[int, Drawn]] = []
        self.trains = False  # A tape is recording.

    def flush(self, clock: int = 0, trains: bool = False) -> None:
        """A graph runs its ops in any order, so they are told in the order of their making."""
        with self._lock:
            waiting, self._waiting = self._waiting, []
        for drawn in _in_order(waiting):
            drawn.clock, drawn.trains = clock, drawn.trains or trains
            self._trace.add(drawn)

    def watch(self, run: Run, proceed: Proceed) -> Any:
        try:
            return proceed(run)
        finally:
            self.flush()

    def _replace(self, module: Any, name: str, distribution: str) -> None:
        @around(module, name)
        def draw(original: Function, *args: Any, **kwargs: Any) -> Any:
            frame = sys._getframe(2)
            if not self._takes(frame):
                return original(*args, **kwargs)
            given = inspect.signature(original).bind(*args, **kwargs).arguments
            with ops.name_scope(given.get("name") or name):
                return self._drawn(distribution, given, name.startswith("stateless"), frame)

    def _takes(self, frame: FrameType) -> bool:
        if self._replay is None or not self._trace.active or _is_only_a_look(frame):
            return False
        return self._seeded_too or not self._is_seeded(frame)

    def _is_seeded(self, inner: FrameType) -> bool:
        """By the outermost function or object of the framework that takes a seed."""
        frame: FrameType | None = inner
        seed = None
        while frame is not None and not self._trace.callers.is_users_file(frame.f_code.co_filename):
            own = getattr(frame.f_locals.get("self"), "__dict__", {})
            seed = own.get("_init_seed", own.get("seed", frame.f_locals.get("seed", seed)))
            frame = frame.f_back
        return seed is not None

    def _drawn(self, distribution: str, given: Any, is_stateless: bool, frame: FrameType) -> Any:
        # A stateless op gives the same numbers again for the same seed, and so must we.
        state = [given[n] for n in ("seed", "key", "counter") if is_stateless and n in given]

        def draw(shape: Any, dtype: Any) -> Any:
            return self._numbers(distribution, shape, tf.as_dtype(dtype), state, frame)

        if distribution == lockstep.ORDER:
            rows = tf.convert_to_tensor(given["value"])
            if rows.shape.ndims == 0:
                return rows
            return tf.gather(rows, tf.argsort(draw(tf.shape(rows)[:1], tf.float64)))
        if distribution == lockstep.CATEGORIES:
            bounds = tf.cumsum(tf.nn.softmax(tf.cast(given["logits"], tf.float64)), 1)
            shape = tf.stack([tf.shape(bounds)[0], given["num_samples"]])
            chosen = tf.searchsorted(bounds / bounds[:, -1:], draw(shape, tf.float64), "right")
            chosen.set_shape([bounds.shape[0], tf.get_static_value(given["num_samples"])])
            return tf.cast(chosen, given.get("output_dtype") or tf.int64)
        if distribution == lockstep.INTEGERS:
            low = tf.convert_to_tensor(given["minval"])
            width = tf.cast(given["maxval"], tf.float64) - tf.cast(low, tf.float64)
            return low + tf.cast(draw(given["shape"], tf.float64) * width, low.dtype)
        return draw(given["shape"], given.get("dtype") or tf.float32)

    def _numbers(
        self, distribution: str, shape: Any, dtype: Any, state: list[Any], inner: FrameType
    ) -> Any:
        user = self._trace.callers.nearest_user(inner)[0]
        place = self._trace.callers.place_in_model(user) if user else Place("")
        self._sites += 1
        # A function runs its random ops in the order of the program, as eager code does.
        site = 0 if ops.executing_eagerly_outside_functions() else self._sites - self._first_site

        def compute(sizes: Any, rate: Any, *seeds: Any) -> Any:
            rate = None if np.ndim(rate) or rate == _NO_RATE else float(rate)
            drawn = Drawn(place, distribution, "", [int(n) for n in sizes], 0, rate, self.trains)
            self._note(drawn, site, b"".join(np.asarray(each).tobytes() for each in seeds))
            values = lockstep.numbers(distribution, int(np.prod(sizes)), drawn.seed)
            return values.reshape(drawn.shape).astype(dtype.as_numpy_dtype)

        shape = tf.convert_to_tensor(shape, preferred_dtype=tf.int32)
        result = computed_in_python(compute, [shape, _rate_around(inner), *state], dtype)
        if not context.executing_eagerly():
            result.set_shape(tensor_util.constant_value_as_shape(shape))
        return result

    def _note(self, drawn: Drawn, site: int, state: bytes) -> None:
        replay, kind = self._replay or Replay(), f"{site} {drawn.name} {np.prod(drawn.shape):.0f}"
        with self._lock:
            self._counts[kind] += 1
            drawn.key = f"{kind} {self._counts[kind]}"
            own = zlib.crc32(f"{replay.salt} {drawn.key}".encode())
            drawn.seed = replay.seeds.get(drawn.key, own)
            if state:
                drawn.seed = self._by_state.setdefault((kind, state), drawn.seed)
            self._waiting.append((site, drawn))

    def _loop(self, original: Function, *args: Any, **kwargs: Any) -> None:
        """Rounds that run side by side would draw in any order."""
        is_ours = self._replay is not None and "parallel_iterations" in kwargs
        original(*args, **{**kwargs, "parallel_iterations": 1} if is_ours else kwargs)

    def _sample(self, original: Function, *args: Any, **kwargs: Any) -> Any:
        """Of a sampled loss. For one seed, both versions have one sequence of candidates."""
        is_ours = self._seeded_too and self._replay is not None
        return original(*args, **{**kwargs, "seed": 1, "seed2": 1} if is_ours else kwargs)

    def _shuffle(self, original: Function, dataset: Any, *args: Any, **kwargs: Any) -> Any:
        """Each version has its own order for one seed. This one mixes a buffer at a time."""
        given = inspect.signature(original).bind(dataset, *args, **kwargs).arguments
        specs = tf.nest.flatten(dataset.element_spec)
        is_regular = all(type(s) is tf.TensorSpec and s.shape.is_fully_defined() for s in specs)
        is_ours = self._seeded_too or given.get("seed") is None
        if self._replay is None or not (is_regular and is_ours):
            return original(dataset, *args, **kwargs)
        if given.get("reshuffle_each_iteration") is False:
            return original(dataset, *args, **kwargs)

        def mixed(*parts: Any) -> Any:
            rows = tf.random.shuffle(tf.range(tf.shape(tf.nest.flatten(parts)[0])[0]))
            whole = parts if isinstance(dataset.element_spec, tuple) else parts[0]
            return tf.nest.map_structure(lambda part: tf.gather(part, rows), whole)

        converts_nothing = tensorflow.autograph.experimental.do_not_convert(mixed)
        return dataset.batch(given["buffer_size"]).map(converts_nothing).unbatch()


def _is_only_a_look(inner: FrameType) -> bool:
    """Keras calls a cell once before its loop, to learn the shape of its output."""
    frame: FrameType | None = inner
    below = ""
    while frame is not None:
        name, is_keras = frame.f_code.co_name, "keras" in frame.f_code.co_filename
        if is_keras and name in ("rnn", "_step", "_maybe_config_dropout_masks"):
            is_a_mask = "get_" in below and "mask" in below
            return (
                frame.f_locals.get("unroll") is False
                if name == "rnn"
                else name != "_step" and not is_a_mask
            )
        below = name
        frame = frame.f_back
    return False


def _in_order(waiting: list[tuple[int, Drawn]]) -> Iterator[Drawn]:
    """By their sites. Neighbours that drew equally often are in one loop, and take turns."""
    by_site: dict[int, list[Drawn]] = {}
    for site, drawn in sorted(waiting, key=lambda each: each[0]):
        by_site.setdefault(site, []).append(drawn)
    for _, neighbours in groupby(by_site.values(), len):
        yield from chain.from_iterable(zip(*neighbours))


def _rate_around(inner: FrameType) -> Any:
    frame: FrameType | None = inner
    for _ in range(10):
        if frame is not None and frame.f_code.co_name in _DROPOUTS and "rate" in frame.f_locals:
            return tf.cast(frame.f_locals["rate"], tf.float32)
        frame = frame and frame.f_back
    return _NO_RATE
