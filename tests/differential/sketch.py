"""Prints a case in the language of tests/support/sketch.h, ready to become a C test."""

import json

import numpy as np
from onnx import AttributeProto, TensorProto, helper, numpy_helper


def type_text(elem, dims):
    name = TensorProto.DataType.Name(elem).lower()
    return name if dims is None else f"{name}[{','.join('?' if dim is None else str(dim) for dim in dims)}]"


def number_text(value):
    return json.dumps(value.decode() if isinstance(value, bytes) else value)


def literal_text(array):
    items = ",".join(map(number_text, array.ravel().tolist()))
    if array.dtype in (np.int64, np.float32) and array.ndim <= 1 and array.size > 0:
        return f"{{{items}}}" if array.ndim else items
    return f"{type_text(helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)}{{{items}}}"


def graph_text(graph):
    types = {i.name: i.type.tensor_type for i in graph.input}
    inputs = [
        f"input {n}: {type_text(t.elem_type, [] if t.HasField('shape') else None)};" for n, t in types.items()
    ]
    outputs = [f"output {output.name};" for output in graph.output]
    return f"graph {{ {' '.join([*inputs, *map(node_text, graph.node), *outputs])} }}"


def attribute_text(attribute):
    value = helper.get_attribute_value(attribute)
    if attribute.type == AttributeProto.GRAPH:
        return graph_text(value)
    if attribute.type == AttributeProto.TENSOR:
        return literal_text(numpy_helper.to_array(value))
    return f"[{','.join(map(number_text, value))}]" if isinstance(value, list) else number_text(value)


def node_text(node):
    op = f"{node.domain}::{node.op_type}" if node.domain else node.op_type
    attributes = ", ".join(f"{attribute.name}={attribute_text(attribute)}" for attribute in node.attribute)
    return (
        f"{', '.join(node.output)} = {op}{f'<{attributes}>' if attributes else ''}({', '.join(node.input)});"
    )


def constant_text(name, array):
    declared = f"const {name}: {type_text(helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)}"
    if array.size == 0 or (array.ndim > 1 and np.all(array == 1)):
        return f"{declared};"
    return f"{declared} = {{{','.join(map(number_text, array.ravel().tolist()))}}};"


def case_text(case):
    lines = [
        " ".join(f"opset {domain} {version};".replace("  ", " ") for domain, version in case.opsets().items())
    ]
    for name, source in case.inputs.items():
        lines.append(
            f"input {name}: {type_text(helper.np_dtype_to_tensor_dtype(source.dtype), source.dims)};"
        )
    lines += [constant_text(*item) for item in case.constants.items()]
    return "\n".join([*lines, *map(node_text, case.nodes)])
