#include "check.h"

#define BODY                                                                                                 \
  "body=graph { input s: float; input e: float; t = Add(s, e); u = Concat<axis=0>(e, e); output t; output u; }"

TEST (scan_stacks_each_slice)
{
  check ("a, b = Scan<num_scan_inputs=1, " BODY ">(float[D], float[T,D]);", "float[D]; float[T, 2*D]");
}

TEST (scan_axes_move_the_steps)
{
  check ("a, b = Scan<num_scan_inputs=1, scan_input_axes=[-1], scan_output_axes=[1], " BODY
         ">(float[D], float[D,T]);",
         "float[D]; float[2*D, T]");
}

TEST (scan_of_opset_8_has_a_batch_axis)
{
  check ("opset 8; a, b = Scan<num_scan_inputs=1, " BODY ">(, float[B,D], float[B,T,D]);",
         "float[B,D]; float[B, T, 2*D]");
}

TEST (sequence_map_keeps_each_element)
{
  check ("s = SequenceMap<body=graph { input e: float; t = Transpose(e); output t; }>"
         "(SequenceConstruct(float[N,3], float[M,3])); y = ConcatFromSequence<axis=1>(s);",
         "float[3, N + M]");
}
