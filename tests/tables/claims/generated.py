"""Seeded inputs for the cases, the same on every version of Python, NumPy and TensorFlow.

The first round has the smallest sizes, which are mostly 0, and the second has sizes of 1. Later
rounds take turns at ordinary numbers, ties, minus infinity, and both infinities.
"""

import numpy as np
import tensorflow.compat.v1 as v1
from inputs import CONFIG, within

ROUNDS = 18
_EDGES = ((), (0, 0, 1), (-np.inf,), (np.inf, -np.inf, 0))


class Rounds:
    """The value or the error of each round."""

    def __init__(self):
        self.outcomes = []


class Draws:
    """The inputs of one round."""

    def __init__(self, number):
        self.number, self._random = number, np.random.RandomState(number)

    def choice(self, *options):
        return options[self._random.randint(len(options))]

    def size(self, least=0):
        return max(least, self.number if self.number < 2 else self.choice(1, 2, 2, 3, 4, 5))

    def several(self, make, least=0):
        return [make() for _ in range(self.size(least))]

    def shape(self, least_rank=0):
        return [self.size() for _ in range(self.choice(*range(least_rank, 4)))]

    def below(self, limit, *shape):
        return self._random.randint(max(limit, 1), size=shape).astype(np.int32)

    def finite(self, *shape):
        return self._random.normal(size=shape).astype(np.float32)

    def scores(self, *shape):
        """Without plus infinity, where the NaN of its sum with minus infinity has no rank."""
        return self.floats(*shape, turns=len(_EDGES) - 1)

    def floats(self, *shape, turns=None):
        values, edges = self.finite(*shape), _EDGES[self.number % (turns or len(_EDGES))]
        if edges:
            is_edge = self._random.uniform(size=shape) < (0.15 if -np.inf in edges else 0.7)
            values = np.where(is_edge, self._random.choice(edges, shape), values)
        return values.astype(np.float32)

    def numbers(self, *shape):
        """An array of any numeric dtype, with integers near the ends of their range."""
        dtype = np.dtype(self.choice(*"?bBhHiIlefdF"))
        if dtype.kind not in "iu":
            return self.floats(*shape).astype(dtype)
        limits = np.iinfo(dtype)
        ends = np.array([0, 1, 3, limits.max // 2, limits.max, limits.min], dtype)
        return ends[self.below(len(ends), *shape)].reshape(shape)

    def operand(self, size):
        """A Python number, a NumPy scalar, or an array with no axis or with one."""
        plain = self.choice(
            True, 0, 2, -3, 127, 200, -200, 70000, 2**31, 0.1, 7e4, 1e39, np.inf, 2j
        )
        return self.choice(plain, plain, self.numbers()[()], self.numbers(), self.numbers(size))

    def kind(self):
        """Something that names a dtype, or does not."""
        name = self.choice("float32", "int64", "uint8", "f", "i4", "bool", "complex64", "S", "U2")
        dtype = np.dtype(name)
        others = self.choice(float, int, bool, str, object, np.floating, None, 1.5, "no", list)
        return self.choice(name, dtype, dtype.type, others)

    def text(self):
        words = "a", "b", "a", "HTTPServer", "it's", "x-1", "CamelCase", "é", "", "7"
        return self.choice(" ", ", ", "").join(self.several(lambda: self.choice(*words)))


def generated(call, rounds=ROUNDS):
    """Calls `call` with the draws of each round."""
    found = Rounds()
    for number in range(rounds):
        try:
            found.outcomes.append({"value": call(Draws(number))})
        except Exception as error:
            found.outcomes.append({"failed": f"{type(error).__name__}: {error}"[:200]})
    return found


def evaluated(build, rounds=ROUNDS):
    """Builds a graph from the draws of each round, and runs it."""

    def run(draws):
        with v1.Graph().as_default():
            fetches = build(draws)
            with _started_session() as session:
                return session.run(fetches)

    return generated(run, rounds)


def in_graphs(call, rounds=ROUNDS):
    """Calls `call` with the draws of each round, in a new graph."""
    return generated(lambda draws: within(v1.Graph().as_default(), lambda: call(draws)), rounds)


def elements(build, rounds=ROUNDS, most=60):
    """The cardinality and the first elements of the dataset that each round builds."""

    def run(draws):
        with v1.Graph().as_default(), v1.Session(config=CONFIG) as session:
            dataset = build(draws)
            iterator = v1.data.make_initializable_iterator(dataset)
            size, _ = session.run([v1.data.experimental.cardinality(dataset), iterator.initializer])
            element, found = iterator.get_next(), []
            try:
                while len(found) < most:
                    found.append(session.run(element))
            except v1.errors.OutOfRangeError:
                pass
            return size, v1.data.get_output_shapes(dataset), found

    return generated(run, rounds)


def fed(build, *inputs):
    """Feeds the rounds to the graph that `build` makes of one placeholder for each of `inputs`.

    An input is a kind and its axes, as in `"floats b t K"`. Small letters stand for sizes that
    the graph does not know, and capitals for those that it does. The kinds are `floats`, `scores`,
    `finite`, `<K` for integers below K, and `0..t` or `1..t` for lengths. The round with sizes of 1
    has a graph of its own, which knows them all.
    """
    inputs = [each.split() for each in inputs]
    letters = sorted({axis for _, *axes in inputs for axis in axes})
    known = {letter: 2 + at % 3 for at, letter in enumerate(filter(str.isupper, letters), 1)}
    graphs = [_Fed(build, inputs, sizes) for sizes in (known, dict.fromkeys(letters, 1))]

    def run(draws):
        graph = graphs[draws.number == 1]
        sizes = {**{letter: draws.size() for letter in letters}, **graph.sizes}
        if not draws.number:  # No examples, but room for them.
            sizes = {letter: size or int(letter != "b") for letter, size in sizes.items()}
        return graph.run([_drawn(draws, sizes, *each) for each in inputs])

    try:
        return generated(run)
    finally:
        for graph in graphs:
            graph.session.close()


def with_gradients(outputs, *sources):
    """The tensors of `outputs`, and the gradient of a mix of the first for each of `sources`."""
    outputs = [x.stack() if isinstance(x, v1.TensorArray) else x for x in v1.nest.flatten(outputs)]
    first = outputs[0]
    shares = v1.reshape(v1.cos(v1.cast(v1.range(v1.size(first)), first.dtype)), v1.shape(first))
    gradients = v1.gradients(first, sources, shares, unconnected_gradients="zero")
    return outputs + [v1.convert_to_tensor(each) for each in gradients]


class _Fed:
    def __init__(self, build, inputs, sizes):
        self.sizes = sizes
        with v1.Graph().as_default():
            self._places = [
                v1.placeholder(
                    v1.float32 if kind.isalpha() else v1.int32, [sizes.get(axis) for axis in axes]
                )
                for kind, *axes in inputs
            ]
            self._fetches = build(*self._places)
            self.session = _started_session()

    def run(self, values):
        return self.session.run(self._fetches, dict(zip(self._places, values)))


def _drawn(draws, sizes, kind, *axes):
    shape = [sizes[axis] for axis in axes]
    if kind.isalpha():
        return getattr(draws, kind)(*shape)
    if kind[0] == "<":
        return draws.below(sizes[kind[1]], *shape)
    least = int(kind[0])
    return least + draws.below(sizes[kind[-1]] + 1 - least, *shape)


def _started_session():
    session = v1.Session(config=CONFIG)
    starts = [each.initializer for each in v1.global_variables()]
    for group in starts, v1.get_collection(v1.GraphKeys.TABLE_INITIALIZERS):
        session.run(group)
    return session
