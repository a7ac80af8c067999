/* Branches, loops and functions. */
#include "simplifying.h"

#define X "input x: float[N,T]; "
#define SQUEEZED                                                                                               \
  "If<then_branch=graph { a = Squeeze(x, {1}); output a; }, else_branch=graph { b = Identity(x); output b; }>" \
  "(Equal(Gather(Shape(x), 1), 1))"
#define BODY "input i: int64[]; input go: bool[]; input v: float[N,T]; "

TEST (a_decided_branch_is_inlined)
{
  check_left_edited (X "Relu(" SQUEEZED ")", "--set T=1", "Squeeze Relu");
  check_left_edited (X "Relu(" SQUEEZED ")", "--set T=2", "Relu");
  check_left (X "Reshape(" SQUEEZED ", {-1})", "Reshape");
}

TEST (a_non_zero_of_ones_is_a_range)
{
  check_left ("Squeeze(Transpose(NonZero(ConstantOfShape<value=int64[1]{1}>(Shape(float[N])))), {1})",
              "Shape Gather Range");
  check_left ("opset 10; NonZero(ConstantOfShape<value=int64[1]{1}>(Shape(float[N])))",
              "Shape ConstantOfShape NonZero");
}

TEST (few_trips_are_unrolled)
{
  check_left (X "y, rows = Loop<body=graph { " BODY
                "g = Identity(go); w = Tanh(v); s = Neg(w); output g; output w; output s; }>(2, , x);",
              "Tanh Neg Tanh Neg Unsqueeze Unsqueeze Concat");
  check_left (X "Loop<body=graph { " BODY "w = Tanh(v); output go; output w; }>(100, , x)", "Loop Tanh");
  check_left (X "Loop<body=graph { " BODY
                "g = Less(ReduceSum<keepdims=0>(v), 2.0); w = Tanh(v); output g; output w; }>(2, true, x)",
              "Loop ReduceSum Less Tanh");
}

TEST (rows_of_differing_shapes_stay_in_their_loop)
{
  check_left (
      "input x: float[2,3]; y, rows = Loop<body=graph { input i: int64[]; input go: bool[]; input v: float;"
      "w = Transpose(v); s = Neg(v); output go; output w; output s; }>(2, , x);",
      "Loop Transpose Neg");
}

TEST (the_copies_of_a_node_have_names_of_their_own)
{
  g_autoptr (DsAnalysis) analysis =
      simplify (X "Loop<body=graph { " BODY "\"\": w = Tanh(v); output go; output w; }>(2, , x)", NULL);
  guint count;
  const DsNode *const *nodes = ds_model_get_nodes (ds_analysis_get_model (analysis), &count);

  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpstr (ds_node_get_name (nodes[0]), !=, ds_node_get_name (nodes[1]));
}

TEST (a_random_body_is_not_copied)
{
  check_left (X "Loop<body=graph { " BODY
                "w = RandomUniformLike<seed=1.0>(v); output go; output w; }>(2, , x)",
              "Loop RandomUniformLike");
}

TEST (a_sequence_goes_with_its_loop)
{
  check_left (
      X
      "ConcatFromSequence<axis=0>(Loop<body=graph { input i: int64[]; input go: bool[]; input s: sequence(float);"
      "t = SequenceInsert(s, Gather(x, i)); output go; output t; }>(2, , SequenceEmpty()))",
      "Gather Gather Concat");
}

TEST (a_condition_that_counts_becomes_a_limit)
{
  check_left (X "n = Gather(Shape(x), 0); Loop<body=graph { " BODY
                "g = Less(Add(i, 1), n); w = Tanh(v); output g; output w; }>(, Less(0, n), x)",
              "Shape Gather Loop Tanh");
}

TEST (a_body_that_cannot_run_is_left_as_it_is)
{
  check_left ("input x: float[4]; input z: float[3]; Loop<body=graph { " BODY
              "w = Reshape(x, Shape(z)); output go; output w; }>(int64[], bool[], x)",
              "Loop Shape Reshape");
}

TEST (subgraphs_and_functions_are_simplified)
{
  check_left (X "Loop<body=graph { " BODY
                "w = Tanh(Reshape(v, Shape(x))); output go; output w; }>(int64[], , x)",
              "Loop Tanh");
  check_left ("function local::F(p) { r = Tanh(Cast<to=1>(p)); output r; }" X "local::F(x)", "Tanh");
  check_left ("function local::F(p) { r = Tanh(p); output r; }" X "local::F(x)", "F Tanh");
  check_left (
      "function local::F(p, w) { r = Mul(Conv(p, w), Constant<value_float=2.0>()); output r; } local::F(float[N,1,H], float[1,1,1]{3})",
      "Conv");
}
