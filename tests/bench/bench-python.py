"""Times inference from a ModelProto to a ModelProto, in Dimscope and in onnx, taking turns."""

import pathlib
import statistics
import time

import dimscope
import onnx
from dimscope.compat import SymbolicShapeInference

MODELS = pathlib.Path(__file__).resolve().parent.parent / "corpus/models"
RUNS = 21
WAYS = {
    "onnx, with data_prop": lambda model: onnx.shape_inference.infer_shapes(model, data_prop=True),
    "infer().to_proto()": lambda model: dimscope.infer(model).to_proto(),
    "compat's infer_shapes": SymbolicShapeInference.infer_shapes,
}


def measure(way, model):
    """Seconds on the clock, and of processor time in all threads."""
    start, work = time.perf_counter(), time.process_time()
    way(model)
    return time.perf_counter() - start, time.process_time() - work


def main():
    for name in ("llama-80", "dino-swin", "bert"):
        model = onnx.load(MODELS / f"{name}.onnx", load_external_data=False)
        rounds = [[measure(way, model) for way in WAYS.values()] for _ in range(RUNS)]
        medians = [
            [statistics.median(times) for times in zip(*samples, strict=True)]
            for samples in zip(*rounds, strict=True)
        ]
        print(name)
        for title, (clock, work) in zip(WAYS, medians, strict=True):
            share, work_share = clock / medians[0][0], work / medians[0][1]
            print(f"  {title:24}{clock * 1000:7.1f} ms, {share:.2f} of onnx's ({work_share:.2f} in CPU time)")


if __name__ == "__main__":
    main()
