"""What a generator sees: a graph that grows one node at a time.

Each new node is run at once, so generators know the real shape of every tensor in the first run, and need
no shape rules of their own. A node that ONNX Runtime refuses is taken back.
"""

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from case import Case, Input, Rejected, Session
from onnx import helper

GENERATORS = {}
SIZES = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12)


@dataclass(frozen=True)
class Generator:
    function: Callable
    opsets: range
    weight: float


def generator(since=1, until=99, weight=1):
    """Register a function that adds a node or a few to a Builder, in the opsets `since` to `until`."""

    def register(function):
        family = function.__module__.rpartition(".")[2]
        GENERATORS[f"{family}.{function.__name__}"] = Generator(function, range(since, until + 1), weight)
        return function

    return register


@dataclass(frozen=True, eq=False)
class Tensor:
    name: str
    value: object  # in the first run: an array, or a list for a sequence

    @property
    def shape(self):
        return list(self.value.shape)

    @property
    def rank(self):
        return self.value.ndim

    @property
    def dtype(self):
        return self.value.dtype


def random_contents(dtype, below):
    if np.issubdtype(dtype, np.floating):
        return lambda rng, shape: rng.integers(0, 5, shape) / 4
    if np.dtype(dtype) == object:
        return lambda rng, shape: rng.choice(["a", "b", "a b", "c a b"], shape)
    return lambda rng, shape: rng.integers(0, max(below, 1), shape)


def ones(rng, shape):
    return np.ones(shape)


class Builder:
    def __init__(self, rng, opset, generators):
        self.rng = rng
        self.opset = opset
        self.case = Case(opset)
        self.generators = {name: entry for name, entry in generators.items() if opset in entry.opsets}
        self.pool = []  # inputs and results, for later nodes to use
        self.counter = itertools.count()

    # Random choices.

    def chance(self, probability=0.5):
        return self.rng.random() < probability

    def choice(self, *options):
        return self.rng.choice(options)

    def between(self, least, most):
        if most < least:
            raise Rejected("empty range")
        return self.rng.randint(least, most)

    def several(self, count, least, most):
        return [self.between(least, most) for _ in range(count)]

    def maybe(self, value, probability=0.5, since=1):
        """`value` or None, which omits an attribute or an input."""
        return value if self.opset >= since and self.chance(probability) else None

    def size(self):
        return self.rng.choice(SIZES)

    def axis(self, rank):
        """An axis, which is negative half of the time."""
        return self.between(-rank, rank - 1)

    def broadcastable(self, shape):
        """A shape that broadcasts to `shape`."""
        return [1 if self.chance(0.3) else size for size in shape[self.between(0, len(shape)) :]]

    # Tensors.

    def name(self, prefix):
        return f"{prefix}{next(self.counter)}"

    def dim(self, size):
        """A number, or an old or new symbol, that is `size` in the first run."""
        if self.chance(0.35):
            return int(size)
        alike = [symbol for symbol, value in self.case.sizes.items() if value == size]
        if alike and self.chance(0.7):
            return self.rng.choice(alike)
        symbol = self.name("S")
        self.case.sizes[symbol] = int(size)
        return symbol

    def add_input(self, dims, dtype, fill):
        name = self.name("x")
        self.case.inputs[name] = Input(np.dtype(dtype), tuple(dims), fill)
        return Tensor(name, self.case.contents(name, self.case.sizes, 0))

    def input(self, shape, dtype=np.float32, below=2):
        """A new input with this shape in the first run. Integers are from 0 up to `below`."""
        tensor = self.add_input(map(self.dim, shape), dtype, random_contents(dtype, below))
        self.pool.append(tensor)
        return tensor

    def const(self, value, dtype=np.int64):
        name = self.name("c")
        self.case.constants[name] = np.array(
            np.array(value, str) if np.dtype(dtype).kind == "O" else value, dtype
        )
        return Tensor(name, self.case.constants[name])

    def weights(self, shape, dtype=np.float32):
        """Ones, as a constant or sometimes as an input."""
        if self.chance(0.7):
            return self.const(np.ones(shape), dtype)
        return self.add_input(map(self.dim, shape), dtype, ones)

    def pick(self, least=0, most=None, dtype=np.float32):
        """A tensor of rank `least` to `most`, mostly a recent one. A `dtype` of None is any."""
        most = max(least, 4) if most is None else most
        fitting = [
            t
            for t in self.pool
            if isinstance(t.value, np.ndarray)
            and least <= t.rank <= most
            and (dtype is None or t.dtype == dtype)
        ]
        if fitting and self.chance(0.85):
            return self.rng.choice(fitting[-3:] if self.chance(0.7) else fitting)
        return self.input([self.size() for _ in range(self.between(least, most))], dtype or np.float32)

    def scalar(self, value, dtype=np.int64):
        """A scalar that is `value` in the first run: a constant, a formula of some dim, or an input."""
        return self._holding(np.array(value, dtype))

    def ints(self, values, dtype=np.int64):
        """Likewise a vector, whose elements may each have another origin."""
        array = np.array(values, dtype).reshape(-1)
        if array.size == 0 or self.chance(0.45):
            return self.const(array, dtype)
        return self._emit("Concat", [self._holding(item) for item in array.reshape(-1, 1)], array, axis=0)

    def _holding(self, array):
        if self.chance(0.04):
            return self.add_input(array.shape, array.dtype, lambda rng, shape: array)
        sources = [t for t in self.pool if isinstance(t.value, np.ndarray) and t.rank > 0]
        if not sources or abs(array.item()) > 1000 or array.item() % 1 or self.chance(0.4):
            return self.const(array, array.dtype)

        dims = [(t, axis) for t in sources for axis in range(t.rank)]
        equal = [(t, axis) for t, axis in dims if t.shape[axis] == array.item()]
        source, axis = self.rng.choice(equal if equal and self.chance(0.8) else dims)
        shape = self._emit("Shape", [source], np.array(source.shape, np.int64))
        index = self.const(np.full(array.shape, axis))
        result = self._emit("Gather", [shape, index], shape.value[index.value])
        if offset := int(array.item()) - source.shape[axis]:
            result = self._emit("Add", [result, self.const(offset)], array.astype(np.int64))
        if array.dtype != np.int64:
            result = self._emit("Cast", [result], array, to=helper.np_dtype_to_tensor_dtype(array.dtype))
        return result

    # Nodes.

    def _emit(self, op, inputs, value, **attributes):
        """A node whose value is known without running it."""
        name = self.name("s")
        self.case.nodes.append(helper.make_node(op, [t.name for t in inputs], [name], **attributes))
        return Tensor(name, np.asarray(value))

    def node(self, op, inputs, outputs=1, domain="", **attributes):
        """Add a node and run it. Inputs and attributes that are None are omitted.

        `outputs` is a count, or a flag for each output. Returns the only output, or a list of them.
        """
        present = [True] * outputs if isinstance(outputs, int) else outputs
        names = [self.name("t") if flag else "" for flag in present]
        operands = [t.name if t else "" for t in inputs]
        while operands and not operands[-1]:
            operands.pop()
        attributes = {key: value for key, value in attributes.items() if value is not None and value != []}
        self.case.nodes.append(helper.make_node(op, operands, names, domain=domain, **attributes))

        values = Session(self.case).run(self.case.sizes, 0)
        results = [Tensor(name, values[name]) for name in names if name]
        self.pool += [t for t in results if t.value is not None]
        return results[0] if outputs == 1 else results

    def grow(self):
        """Apply one generator at random. Return its name, or None if the result does not run."""
        if not self.generators:
            return None
        (name,) = self.rng.choices(
            list(self.generators), [entry.weight for entry in self.generators.values()]
        )
        with self.attempt():
            self.generators[name].function(self)
            return name
        return None

    @contextlib.contextmanager
    def attempt(self):
        """Take back all that the block added, if it is rejected."""
        before = dict(self.case.inputs), dict(self.case.constants), list(self.case.nodes), list(self.pool)
        try:
            yield
        except Rejected:
            self.case.inputs, self.case.constants, self.case.nodes, self.pool = before

    @contextlib.contextmanager
    def lifted(self):
        """Take the nodes added inside the block out of the graph, and into the list that it yields."""
        nodes, n_nodes, pool = [], len(self.case.nodes), list(self.pool)
        yield nodes
        nodes += self.case.nodes[n_nodes:]
        del self.case.nodes[n_nodes:]
        self.pool = pool
