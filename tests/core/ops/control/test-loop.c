#include "check.h"

/* A loop that carries v, from x: float[N,3]. `body` computes w from it, and `goes_on` the next condition. */
#define LOOP(body, goes_on, outputs, limit, starts)                                                          \
  "input x: float[N,3]; n = Gather(Shape(x), 0);" outputs " = Loop<body=graph {"                             \
  "input i: int64[]; input c: bool[]; input v: float;" body "; d = " goes_on ";"                             \
  "output d; output w; output each; }>(" limit ", " starts ", x);"
#define KEEP "w = Relu(v); each = Transpose(x)"
#define GROW "w = Concat<axis=1>(v, x); each = Identity(i)"

TEST (trip_count_stacks_the_scan_outputs)
{
  check (LOOP (KEEP, "Identity(c)", "y, all", "5", "true"), "float[N,3]; float[5,3,N]");
  check (LOOP (KEEP, "Identity(c)", "y, all", "n", ""), "float[N,3]; float[N,3,N]");
}

TEST (carried_tensor_grows_by_a_step)
{
  check (LOOP (GROW, "Identity(c)", "y, all", "n", "true"), "float[N, 3*N + 3]; int64[N]");
  check (LOOP (GROW, "Identity(c)", "y, all", "1000", "true"), "float[N, 3003]; int64[1000]");
}

TEST (a_quintillion_trips_are_not_made)
{
  check (LOOP (GROW, "Identity(c)", "y, all", "1000000000000000000", "true"),
         "float[N, 3000000000000000003]; int64[1000000000000000000]");
}

TEST (trip_count_and_condition_may_be_omitted)
{
  check (LOOP (GROW, "Less(i, 2)", "y, all", "", "true"), "float[N,12]; int64[3]");
  check (LOOP (GROW, "Less(i, 2)", "y, all", "", ""), "float[N,12]; int64[3]");
  check (LOOP (GROW, "Less(i, n)", "y, all", "", "true"), "float[N, 3*N + 6]; int64[N + 1]");
}

TEST (data_may_end_a_loop_early)
{
  check (LOOP (GROW, "Less(ReduceSum<keepdims=0>(v), 1.0)", "y, all", "5", "true"), "float[N,?]; int64[?]");
}

TEST (no_trip_leaves_the_carried_tensor)
{
  check (LOOP (GROW, "Identity(c)", "y, all", "0", "true"), "float[N,3]; int64[0]");
  check (LOOP (GROW, "Identity(c)", "y, all", "5", "false"), "float[N,3]; int64[0]");
}

TEST (few_trips_are_unrolled)
{
  check (LOOP ("w = Unsqueeze(v, {0}); each = Identity(i)", "Identity(c)", "y, all", "2", "true"),
         "float[1,1,N,3]; int64[2]");
  check (LOOP ("w = Concat<axis=1>(v, v); each = Identity(i)", "Identity(c)", "y, all", "4", "true"),
         "float[N,48]; int64[4]");
}

/* Takes x: float[N,3] in chunks of four rows, and carries them on in v. */
#define CHUNKS(type, append, initial)                                                                        \
  "input x: float[N,3]; trips = Div(Add(Gather(Shape(x), 0), 3), 4); y = Loop<body=graph {"                  \
  "input i: int64[]; input c: bool[]; input v: " type "; from = Mul(i, {4});"                                \
  "w = " append "(v, Slice(x, from, Add(from, {4}))); d = Identity(c); output d; output w; }>"               \
  "(trips, true, " initial ");"

TEST (the_last_chunk_may_be_shorter)
{
  check (CHUNKS ("float", "Concat<axis=0>", "x"), "float[2*N,3]");
  check (CHUNKS ("sequence(float)", "SequenceInsert", "SequenceEmpty()") "ConcatFromSequence<axis=0>(y);",
         "float[N,3]");
  check (CHUNKS ("sequence(float)", "SequenceInsert", "SequenceEmpty()") "SequenceAt(y, 0);",
         "float[min(N, 4),3]");
}

TEST (irregular_growth_is_given_up)
{
  check (LOOP ("w = Concat<axis=1>(v, v); each = Identity(i)", "Identity(c)", "y, all", "n", "true"),
         "float[N,?]; int64[N]");
}

TEST (conflict_in_a_certain_trip_is_an_error)
{
  check_conflict (
      LOOP ("w = MatMul(v, float[2,1]{0,0}); each = Identity(i)", "Identity(c)", "y, all", "2", "true"),
      "3 and 2");
}

TEST (a_body_needs_nothing_if_it_never_runs)
{
  check_requires (LOOP ("w = Relu(v); each = ReduceSum<keepdims=0>(Gather(x, 4))", "Identity(c)", "y, all",
                        "3", "Greater(n, 2)"),
                  "N <= 2 or N >= 5");
}

/* At M = 1 the target holds a -1, and the model runs. */
TEST (an_assumption_in_the_body_outlasts_the_requirement_that_rests_on_it)
{
  check_assumes ("input x: float[N,M]; input k: int64[1]; input one: float[];"
                 "a, b = Loop<body=graph { input i: int64[]; input go: bool[]; input s: float;"
                 "t = Reshape(one, Concat<axis=0>(k, Sub(Shape<start=1>(x), {2}))); r = Relu(x);"
                 "output go; output s; output r; }>(Sub(Gather(Shape(x), 0), 10), , x)",
                 "N >= 11; M >= 2");
}
