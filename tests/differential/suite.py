"""Grades dimscope-cli on the operator tests that are installed with the onnx package."""

import collections
import pathlib

import onnx
from formula import Scope
from judge import Fault, Run, analyze, bind_new_symbols, check_shape, check_type
from onnx import numpy_helper

TESTS = pathlib.Path(onnx.__file__).parent / "backend/test/data/node"


class OperatorTest:
    """One test, with its outputs' types erased and the inputs that steer shapes made constant."""

    def __init__(self, folder, symbolic):
        self.proto, self.sizes = onnx.load(folder / "model.onnx"), {}
        self.proto.ir_version = max(self.proto.ir_version, 4)
        graph = self.proto.graph
        resizes = graph.node[0].op_type in ("Resize", "Upsample")
        for position, value, data in self.recorded(folder, "input"):
            is_list = len(data.dims) == 1 and (data.data_type == data.INT64 or (resizes and position > 0))
            if is_list or not data.dims:
                data.name = value.name
                graph.initializer.append(data)
                graph.input.remove(value)
                continue
            names = [f"x{position}_{axis}" for axis in range(len(data.dims))]
            self.sizes.update(zip(names, data.dims, strict=True))
            value.type.CopyFrom(
                onnx.helper.make_tensor_type_proto(data.data_type, names if symbolic else data.dims)
            )

        self.outputs = {}
        for _, value, data in self.recorded(folder, "output"):
            self.outputs[value.name] = numpy_helper.to_array(data)
            value.ClearField("type")
        graph.ClearField("value_info")

    def recorded(self, folder, role):
        return [
            (position, value, onnx.load_tensor(folder / f"test_data_set_0/{role}_{position}.pb"))
            for position, value in enumerate(getattr(self.proto.graph, role))
            if value.type.HasField("tensor_type")
        ]

    def model(self):
        return self.proto.SerializeToString()


def statuses(cli, test):
    """The status of each output. Raises Fault if one is wrong."""
    report = analyze(cli, test, [])
    claims = {tensor["name"]: tensor for tensor in report["tensors"] if not tensor["graph"]}
    observed = [(claims[name], value) for name, value in test.outputs.items()]
    scope = Scope(test.sizes, report.get("definitions", {}))
    bind_new_symbols(observed, scope)
    for claim, value in observed:
        check_type(claim, value)
        check_shape(claim, value, scope, Run(test.sizes, 0, test.outputs))
    return [
        "exact" if claim["status"] in ("static", "symbolic") else claim["status"] for claim, _ in observed
    ]


def grade_suite(cli):
    """Print the counts, and return whether nothing is wrong."""
    all_right = True
    for kind in ("static", "symbolic"):
        counts = collections.Counter(exact=0, wrong=0)
        for folder in sorted(TESTS.iterdir()):
            try:
                counts.update(statuses(cli, OperatorTest(folder, kind == "symbolic")))
            except Fault as fault:
                print(f"{folder.name}, {kind}: {fault}")
                counts["wrong"] += 1
        print(f"{kind}: {', '.join(f'{count} {grade}' for grade, count in counts.items())}", flush=True)
        all_right &= counts["wrong"] == 0
    return all_right
