"""check-costs.py CLI FOLDER: each model's formulas equal the counts made from its recorded shapes."""

import gzip
import json
import math
import pathlib
import struct
import subprocess
import sys

import onnx

FUNCTIONS = {
    "broadcast": lambda a, b: b if a == 1 else a,
    "f32": lambda x: struct.unpack("f", struct.pack("f", x))[0],
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "min": min,
    "max": max,
    "abs": abs,
    "round": round,
}


class Names(dict):
    def __init__(self, sizes, definitions):
        super().__init__(FUNCTIONS | sizes)
        self.definitions = definitions

    def __missing__(self, name):
        return self.evaluate(self.definitions[name])

    def evaluate(self, formula):
        return eval(str(formula), {"__builtins__": {}}, self)


def count_macs(node, shapes):
    attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
    first, second = ([shapes.get(name) for name in node.input] + [None, None])[:2]
    out = shapes.get(node.output[0])
    match node.op_type:
        case "Conv":
            return math.prod(out) * math.prod(second[1:])
        case "ConvTranspose":
            return math.prod(first) * math.prod(second[1:])
        case "MatMul":
            return math.prod(out) * first[-1]
        case "Gemm":
            return math.prod(out) * first[0 if attributes.get("transA") else 1]
        case "Einsum":
            terms = attributes["equation"].decode().split("->")[0].split(",")
            return math.prod(dict(zip("".join(terms), first + second, strict=True)).values())
        case "LSTM":
            steps, directions, batch, hidden = out
            return steps * directions * batch * 4 * hidden * (first[2] + hidden)
        case "Attention":
            batch, length, width = out
            return batch * length * (first[2] * 3 * width + 2 * length * width)
    return 0


def find_peak(graph, sizes):
    """`sizes` has the bytes of all but the constants."""
    last = {name: index for index, node in enumerate(graph.node) for name in node.input}
    last |= {output.name: len(graph.node) for output in graph.output}
    live = sum(sizes.get(tensor.name, 0) for tensor in graph.input if tensor.name in last)
    peak = 0
    for index, node in enumerate(graph.node):
        live += sum(sizes.get(name, 0) for name in node.output)
        peak = max(peak, live)
        live -= sum(
            sizes.get(name, 0) for name in {*node.input, *node.output} if last.get(name, index) == index
        )
    return peak


def report(cli, *arguments):
    return json.loads(subprocess.run([cli, *arguments, "--json"], check=True, capture_output=True).stdout)


def record_run(graph, truth, run):
    """The element type and the shape of every tensor, and the names of the constants."""
    tensors = {t.name: (t.data_type, list(t.dims)) for t in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant":
            tensors[node.output[0]] = (node.attribute[0].t.data_type, list(node.attribute[0].t.dims))
    constants = set(tensors)
    for tensor in graph.input:
        declared = tensor.type.tensor_type
        dims = [truth["bindings"][run].get(d.dim_param, d.dim_value) for d in declared.shape.dim]
        tensors.setdefault(tensor.name, (declared.elem_type, dims))
    return tensors | {name: (entry[0], entry[1 + run]) for name, entry in truth["tensors"].items()}, constants


def bind_data_dims(analysis, shapes):
    """The sizes that the data gave in this run. Of a size that is capped, the capped value will do."""
    return {
        dim.removeprefix("min(").split(",")[0]: size
        for tensor in analysis["tensors"]
        if tensor["status"] == "data_dependent" and tensor["name"] in shapes
        for dim, size in zip(tensor["shape"], shapes[tensor["name"]], strict=True)
        if isinstance(dim, str)
    }


def check(cli, path):
    """Yield what differs."""
    graph = onnx.load(path, load_external_data=False).graph
    truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
    costs = report(cli, "cost", path)
    has_subgraphs = any(a.HasField("g") for node in graph.node for a in node.attribute)
    analysis = report(cli, "infer", path) if has_subgraphs else {"tensors": []}
    if costs["at_least"] or costs["too_large"]:
        yield "some costs are not known"
    for run, sizes in enumerate(truth["bindings"]):
        tensors, constants = record_run(graph, truth, run)
        shapes = {name: shape for name, (_, shape) in tensors.items()}
        names = Names(bind_data_dims(analysis, shapes) | sizes, costs["definitions"])
        expected = {"macs": sum(count_macs(node, shapes) for node in graph.node) + count_bodies(graph, sizes)}
        if not has_subgraphs:
            widths = {
                kind: onnx.helper.tensor_dtype_to_np_dtype(kind).itemsize for kind, _ in tensors.values()
            }
            weighed = {n: widths[k] * math.prod(s) for n, (k, s) in tensors.items() if n not in constants}
            expected["peak_bytes"] = find_peak(graph, weighed)
        for key, count in expected.items():
            if (found := names.evaluate(costs[key])) != count:
                yield f"{key} is {found} at {sizes}, and the record gives {count}"
        if sum(names.evaluate(entry["macs"]) for entry in costs["operators"]) != expected["macs"]:
            yield f"the operators do not add up at {sizes}"


def count_bodies(graph, sizes):
    """The one loop that multiplies makes a trip for each token, where each sample meets each matrix."""
    matrices = {t.name: math.prod(t.dims) for t in graph.initializer}
    return sum(
        sizes["batch"] * sizes["seq"] * matrices[name]
        for node in graph.node
        if node.op_type == "Loop"
        for inner in node.attribute[0].g.node
        for name in inner.input[1 : {"Gemm": 2, "LSTM": 3}.get(inner.op_type, 1)]
    )


def main():
    paths = sorted(pathlib.Path(sys.argv[2]).glob("*.onnx"))
    print(f"1..{len(paths)}")
    for number, path in enumerate(paths, 1):
        faults = list(check(sys.argv[1], path))
        print(
            *(f"# {fault}\n" for fault in faults), f"{'not ' * bool(faults)}ok {number} {path.stem}", sep=""
        )


if __name__ == "__main__":
    main()
