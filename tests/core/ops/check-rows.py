"""check-rows.py PRINT-ROWS: ports and defaults agree with the schemas of onnx and ONNX Runtime."""

import subprocess
import sys

import onnx
from onnxruntime.capi import _pybind_state as runtime

# The rows leave out defaults that only opsets before this one have.
OLDEST_FULL_OPSET = 7

# The schema calls all of these `inputs`.
OWN_PORTS = {"QLinearConcat"}


def name_ports(ports):
    return [port.name.rstrip(".") + "*" * ("Variadic" in str(port.option)) for port in ports]


def read_schemas():
    """(domain, name) -> {first opset: (ports, defaults)}, and the operators that onnx itself has."""
    schemas, standard = {}, set()
    for schema in [*runtime.get_all_operator_schema(), *onnx.defs.get_all_schemas_with_history()]:
        stated = {
            name: onnx.AttributeProto.FromString(a._default_value) for name, a in schema.attributes.items()
        }
        defaults = {
            name: onnx.helper.get_attribute_value(value) for name, value in stated.items() if value.type
        }
        ports = [*name_ports(schema.inputs), "->", *name_ports(schema.outputs)]
        schemas.setdefault((schema.domain, schema.name), {})[schema.since_version] = ports, defaults
        if isinstance(schema, onnx.defs.OpSchema):
            standard.add((schema.domain, schema.name))
    return schemas, standard


def read_rows(program):
    rows = {}
    for line in subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines():
        domain, name, since, ports, defaults, unlisted = line.split("\t")
        row = ports.split(), dict(word.split("=") for word in defaults.split()), unlisted == "1"
        rows.setdefault((domain, name), {})[int(since)] = row
    return rows


def agrees(text, value):
    if isinstance(value, list):
        parts = text.strip("[]").split(",")
        return len(parts) == len(value) and all(map(agrees, parts, value))
    if isinstance(value, bytes):
        return text == value.decode()
    return abs(float(text) - value) <= abs(value) * 1e-6


def in_opset(versions, opset):
    return versions[max((since for since in versions if since <= opset), default=min(versions))]


def compare(domain, name, rows, schemas):
    """Yield what differs, at each opset in which either side changes."""
    for opset in sorted({*rows, *schemas}):
        (ports, defaults, _), (true_ports, true_defaults) = in_opset(rows, opset), in_opset(schemas, opset)
        if ports != true_ports and name not in OWN_PORTS:
            yield f"{name} {opset} has the ports {' '.join(true_ports)}"
        for key, text in defaults.items():
            if key not in true_defaults or not agrees(text, true_defaults[key]):
                yield f"{name} {opset} has {key}={true_defaults.get(key)}, and not {text}"
        next_opset = min((since for since in schemas if since > opset), default=sys.maxsize)
        if domain or next_opset > OLDEST_FULL_OPSET:
            yield from (
                f"{name} {opset} has a default for {key}" for key in true_defaults.keys() - defaults.keys()
            )


def find_faults(rows, schemas, standard):
    # The rows are written for these opsets, and the libraries here may be newer or older.
    newest = {"": 26, "ai.onnx.ml": 5}
    for (domain, name), versions in rows.items():
        known = {k: v for k, v in schemas.get((domain, name), {}).items() if k <= newest.get(domain, 1)}
        is_unlisted = in_opset(versions, sys.maxsize)[2]
        if known:
            covered = {k: v for k, v in versions.items() if domain or k <= onnx.defs.onnx_opset_version()}
            yield from compare(domain, name, covered, known)
        if known and not domain and is_unlisted == ((domain, name) in standard):
            yield f"{name} is {'' if is_unlisted else 'not '}in the standard"


def main():
    rows, (schemas, standard) = read_rows(sys.argv[1]), read_schemas()
    faults = list(find_faults(rows, schemas, standard))
    print(*faults, f"{len(rows.keys() & schemas.keys())} of {len(rows)} operators have a schema", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
