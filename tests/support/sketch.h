/* Small models from text, for tests.
 *
 *   opset 13; opset com.acme 2; ir 3;      defaults: ai.onnx 26, ai.onnx.ml 5, other domains 1, IR 13
 *   input x: float[N,3,?];                 "float" alone is unranked, "float[]" a scalar, "?" has no type
 *   input s: sequence(float[N]);           also optional(T), map(int64, T), sparse(float[2,3])
 *   input t: int64[2] = {-1,6};            an input with a default
 *   const w: float[4,3];                   an initializer of zeros; or "= {1,2,...}", or "= external"
 *   const k = {1,2};                       an initializer from a literal
 *   const e: float[9] = external "e.bin";  the location is "model.data" unless given
 *   const p: sparse(float[2,3]) = {5,7} at {0,4};
 *   a, b = Split<axis=1>(x, {1,2});        the node is named after its first output: "/a"
 *   y = com.acme::Mine(Relu(a), , w);      calls nest; an empty place is an omitted input or output
 *   "/head/Mul": z = Mul(y, y);            a node with a name of its own, or with "" none
 *   declare a: float[N,1,?];               value_info
 *   output y; output b: float[n,2,"a b"];  without any, the last node's outputs
 *   metadata "key" = "value";
 *   function local::F<k, m=2>(p, q) { r = Flatten<axis=@k>(p); output r; }
 *   local::F:fast(x)                       an overload; "opset com.acme 0" leaves a domain unimported
 *
 * An argument may be a type, which makes a new input, or a literal, which makes an initializer: 3, 0.5 and
 * true are scalars, {1,2} and {0.5,1.0} are 1-D int64 and float, int32[2,2]{1,2,3,4} is anything else.
 * INT64_MAX and INT64_MIN are numbers. An attribute is 1, 0.5, "text", [1,2], [0.5], ["a"], a typed literal,
 * uint8[4] external "e.bin", a type, or a graph: graph { input i: int64[]; ...; output o; }.
 * Names may be quoted. Made-up names are in0, const0, out0 and so on. A comment runs from # to the end of
 * the line. */
#pragma once

#include <dimscope/dimscope.h>

/* Each fails the test if `text` is malformed. A lone call is a whole model. */
GBytes *sketch_bytes (const char *text);
DsModel *sketch_model (const char *text);
