"""peers.py onnx|script IN OUT: prints the median seconds that a peer takes to read, infer and write a model.

Python's start and its imports are not counted.
"""

import logging
import statistics
import sys
import time

import onnx
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference


def run_onnx(source: str, target: str) -> None:
    onnx.shape_inference.infer_shapes_path(source, target, data_prop=True)


def run_script(source: str, target: str) -> None:
    model = onnx.load(source, load_external_data=False)
    onnx.save(SymbolicShapeInference.infer_shapes(model, auto_merge=True), target)


def stand_in_for_weights(source: str) -> None:
    """The corpus has no data files, and the script reads a few weights from the current folder."""
    for tensor in onnx.load(source, load_external_data=False).graph.initializer:
        entry = {item.key: item.value for item in tensor.external_data}
        if entry:
            with open(entry["location"], "ab") as file:
                file.truncate(max(file.tell(), int(entry["offset"]) + int(entry["length"])))


def main() -> None:
    peer, source, target = sys.argv[1:]
    run, n_runs = {"onnx": (run_onnx, 11), "script": (run_script, 1)}[peer]
    stand_in_for_weights(source)
    logging.disable(logging.WARNING)
    samples = []
    for _ in range(n_runs):
        start = time.perf_counter()
        run(source, target)
        samples.append(time.perf_counter() - start)
    print(statistics.median(samples))


if __name__ == "__main__":
    main()
