"""A generated graph, and its runs in ONNX Runtime."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

MOST_ELEMENTS = 200_000


class Rejected(Exception):
    """ONNX Runtime does not load or run the graph, or a generator has nothing to offer."""


class TooLarge(Rejected):
    """The graph runs, and gives more than is worth looking at."""


@dataclass(frozen=True)
class Input:
    dtype: np.dtype
    dims: tuple | None  # numbers, symbols and None; None as a whole is unranked
    fill: Callable  # (numpy generator, shape) -> contents


@dataclass
class Case:
    opset: int
    sizes: dict = field(default_factory=dict)  # the value of each symbol in the first run
    inputs: dict = field(default_factory=dict)
    constants: dict = field(default_factory=dict)
    nodes: list = field(default_factory=list)

    def symbols(self):
        return sorted({dim for i in self.inputs.values() for dim in i.dims if isinstance(dim, str)})

    def outputs(self):
        return [name for node in self.nodes for name in node.output if name]

    def opsets(self):
        others = {"ai.onnx.ml": 3, "com.microsoft": 1, "com.microsoft.nchwc": 1}
        used = {node.domain for node in walk(self.nodes)}
        return {"": self.opset} | {domain: version for domain, version in others.items() if domain in used}

    def model(self, outputs=None):
        """Every tensor is an output unless some are named, and none declares its type."""
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(i.dtype), i.dims)
            for name, i in self.inputs.items()
        ]
        outputs = [onnx.ValueInfoProto(name=name) for name in outputs or self.outputs()]
        constants = [numpy_helper.from_array(array, name) for name, array in self.constants.items()]
        graph = helper.make_graph(self.nodes, "case", inputs, outputs, constants)
        opsets = [helper.make_opsetid(*item) for item in self.opsets().items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()

    def contents(self, name, sizes, seed):
        source = self.inputs[name]
        shape = [sizes.get(dim, dim) for dim in source.dims]
        rng = np.random.default_rng([seed, *name.encode()])
        contents = np.asarray(source.fill(rng, shape))
        return (contents.astype(str) if source.dtype == object else contents).astype(source.dtype)

    def without(self, doomed):
        """A copy that lacks one node, all that depends on it, and what is then unused."""
        gone, nodes = set(), []
        for node in self.nodes:
            if node is doomed or gone & uses([node]):
                gone.update(name for name in node.output if name)
            else:
                nodes.append(node)
        used = uses(nodes)
        return replace(
            self,
            nodes=nodes,
            inputs={name: i for name, i in self.inputs.items() if name in used},
            constants={name: c for name, c in self.constants.items() if name in used},
        )


def walk(nodes):
    for node in nodes:
        yield node
        for attribute in node.attribute:
            yield from walk(attribute.g.node)


def uses(nodes):
    return {name for node in walk(nodes) for name in node.input}


def open_session(model):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    try:
        return onnxruntime.InferenceSession(model, options, enable_fallback=False)
    except Exception as error:
        raise Rejected(error) from None


class Session:
    """A case loaded into ONNX Runtime, with its optimiser off."""

    def __init__(self, case):
        self.case = case
        self.session = open_session(case.model())

    def run(self, sizes, seed):
        """Return the value of each input and output by name."""
        feed = {name: self.case.contents(name, sizes, seed) for name in self.case.inputs}
        try:
            values = self.session.run(None, feed)
        except Exception as error:
            raise Rejected(error) from None
        if any(isinstance(value, np.ndarray) and value.size > MOST_ELEMENTS for value in values):
            raise TooLarge
        return feed | dict(zip(self.case.outputs(), values, strict=True))
