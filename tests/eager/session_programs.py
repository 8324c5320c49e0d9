"""Generates small TensorFlow 1 tests, from state, feeds, control flow, helpers and errors."""

import random

HEADER = """\
import numpy as np
import tensorflow as tf


def scaled(x, factor):
    return x * 100.0 if factor == 1.0 else x * factor


def position(x, others):
    return tf.constant(float([*others, x].index(x))) + x


def popped(x, options):
    return x * options.pop("factor", 1.0)


def jittered(x, generator):
    return x + generator.rand()


def doubled(x):
    return tf.multiply(x, 2.0)


class Tally:
    def __init__(self):
        self.calls = 0.0

    def __call__(self, x):
        self.calls += 1.0
        return tf.add(x, self.calls)


class GeneratedTest(tf.test.TestCase):
"""


class Program:
    """Each tensor remembers the placeholders and the stateful ops that it depends on."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.tensors = {}
        self.variables = []
        self.prepare = []
        self.failing = []
        self.is_tame = seed % 2  # It keeps near to what is converted without a run.

    def name(self, prefix):
        return f"{prefix}{len(self.lines)}"

    def number(self):
        return float(self.random.randint(1, 9))

    def define(self, prefix, code, needs=()):
        name = self.name(prefix)
        self.lines.append(f"{name} = {code}")
        self.tensors[name] = frozenset(needs)
        return name

    def pick(self, beside=frozenset()):
        """A tensor that can be fetched with `beside` in one run without a race."""
        names = [name for name, needs in self.tensors.items() if not races(needs | beside)]
        return self.random.choice(names)

    def add_constant(self):
        self.define("c", f"tf.constant({self.number()})")

    def add_placeholder(self):
        self.define("x", "tf.placeholder(tf.float32, [])", {("feed", self.name("x"))})

    def add_variable(self):
        needs = {("read", self.name("v"))}
        self.variables.append(self.define("v", f"tf.Variable({self.number()})", needs))
        self.prepare.append(f"sess.run({self.variables[-1]}.initializer)")

    def add_assignment(self):
        if not self.variables:
            self.add_variable()
        variable = self.random.choice(self.variables)
        write = ("write", variable, self.name("u"))
        value = self.pick(frozenset({write}))
        op = self.random.choice(["tf.assign({}, {})", "tf.assign_add({}, {})", "{}.assign_sub({})"])
        self.define("u", op.format(variable, value), self.tensors[value] | {write})

    def add_operation(self):
        left = self.pick()
        right = self.pick(self.tensors[left])
        form = self.random.choice(["{} + {}", "{} - {} * 2.0", "tf.maximum({}, {})"])
        self.define("t", form.format(left, right), self.tensors[left] | self.tensors[right])

    def add_iterator(self):
        dataset = "tf.data.Dataset.range(1000).map(lambda n: tf.cast(n, tf.float32))"
        if self.random.random() < 0.5:
            self.define("e", f"{dataset}.make_one_shot_iterator().get_next()")
            return
        iterator = self.name("it")
        self.lines.append(f"{iterator} = {dataset}.make_initializable_iterator()")
        self.prepare.append(f"sess.run({iterator}.initializer)")
        self.define("e", f"{iterator}.get_next()")

    def add_draw(self):
        self.define("r", f"tf.random_uniform([], seed={self.random.randint(1, 2)})")

    def add_gradient(self):
        source = self.define("s", f"tf.constant({self.number()})")
        target = self.define("y", f"{source} * {source} * {self.number()}")
        self.define("g", f"tf.gradients({target}, {source})[0]")

    def plain(self, prefix, code):
        name = self.name(prefix)
        self.lines.append(f"{name} = {code}")
        return name

    def function(self):
        """Something to call with a tensor, which may have a side effect."""
        return self.plain("tally", "Tally()") if self.random.random() < 0.4 else "doubled"

    def add_helper_call(self):
        x = self.pick()
        code = self.random.choice(
            [
                lambda: f"popped({x}, {self.plain('options', {'factor': 3.0})})",
                lambda: f"jittered({x}, {self.plain('generator', 'np.random.RandomState(1)')})",
                lambda: f"{x} * sum({self.plain('sizes', 'map(float, [1, 2])')})",
                lambda: f"{self.function()}({x})",
                lambda: f"scaled({x}, {self.number()})",
            ]
        )()
        self.define("h", code, self.tensors[x])

    def add_comparison(self):
        x = self.pick()
        forms = ["scaled({0}, tf.constant(1.0))", "position({0}, [tf.identity({0})])"]
        forms += ["{0} + float({0} == tf.identity({0}))", "{0} + float({0} in [{0} + 0.0])"]
        self.define("q", self.random.choice(forms).format(x), self.tensors[x])

    def add_branch(self):
        x = self.pick()
        call = f"{self.function()}({x})"
        first, second = self.random.sample([call, self.random.choice([f"-{x}", "7.0"])], 2)
        code = f"tf.cond({x} > {self.number()}, lambda: {first}, lambda: {second})"
        self.define("b", code, self.tensors[x])

    def add_loop(self):
        x, steps = self.pick(), self.random.randint(0, 3)
        body = f"lambda i, total: (i + 1, {self.function()}(total))"
        code = f"tf.while_loop(lambda i, _: i < {steps}, {body}, [0, {x} + 0.0])[1]"
        self.define("w", code, self.tensors[x])

    def add_gradient_through_control(self):
        source = self.define("s", f"tf.constant({self.number()})")
        forms = [
            "tf.cond({0} > 5.0, lambda: {0} * {0}, lambda: tf.constant(1.0))",
            "tf.while_loop(lambda i, _: i < 0, lambda i, a: (i + 1, a * {0}), [0, 1.0])[1]",
            "doubled({0}) * {0}",
        ]
        target = self.define("y", self.random.choice(forms).format(source))
        self.define("g", f"tf.gradients({target}, {source})[0]")

    def add_failure(self):
        self.failing.append(self.name("bad"))
        self.lines.append(f'{self.failing[-1]} = tf.check_numerics(tf.log(-{self.number()}), "x")')

    def run(self, fed):
        first = self.random.choice([self.pick(), list(self.tensors)[-1]])
        first = self.pick() if races(self.tensors[first]) else first
        names = [first, self.pick(self.tensors[first])][: self.random.randint(1, 2)]
        feeds = sorted({need[1] for n in names for need in self.tensors[n] if need[0] == "feed"})
        feed = "{" + ", ".join(f"{name}: {fed or self.number()}" for name in feeds) + "}"
        if len(names) == 1 and not feeds and self.random.random() < 0.3:
            call = f"{first}.eval()"
        else:
            fetch = first if len(names) == 1 else f"[{', '.join(names)}]"
            call = f"sess.run({fetch}, {feed})" if feeds else f"sess.run({fetch})"
        # The checker compares what each side gives to the assertion.
        return f"self.assertAllLess({call}, 1e30)"

    def runs(self):
        for _ in range(self.random.randint(1, 4)):
            kind = self.random.random()
            if kind < 0.25:
                yield "for step in range(3):"
                yield "    " + self.run("step")
            elif kind < 0.35 and not self.is_tame:
                yield f"if {self.random.choice([True, False])}:"
                yield "    " + self.run(None)
            elif kind < 0.42 and self.prepare:
                yield self.random.choice(self.prepare)
            else:
                yield self.run(None)
        for name in self.failing:
            yield "with self.assertRaises(tf.errors.InvalidArgumentError):"
            yield f"    sess.run({name})"
        yield self.run(None)

    def body(self):
        self.add_constant()
        builders = [getattr(self, name) for name in sorted(dir(self)) if name.startswith("add_")]
        if self.is_tame:
            builders = [self.add_placeholder, self.add_variable, self.add_iterator]
            builders += [self.add_gradient, self.add_operation]
        for _ in range(self.random.randint(1, 4)):
            self.random.choice([*builders, self.add_operation, self.add_assignment])()
        block = [*self.prepare, *self.runs()]
        return [*self.lines, "with self.test_session() as sess:", *(f"    {s}" for s in block)]


def races(needs):
    writes = [need[1] for need in needs if need[0] == "write"]
    return len(writes) != len(set(writes)) or any(("read", name) in needs for name in writes)


def generate(seeds):
    tests = (
        f"    def test_{seed}(self):\n" + "".join(f"        {s}\n" for s in Program(seed).body())
        for seed in seeds
    )
    return HEADER + "\n".join(tests)
