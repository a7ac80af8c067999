#include "check.h"

#define FLATTEN "function local::F<k=1>(p) { r = Flatten<axis=@k>(p); output r; }"

TEST (each_call_has_its_own_shapes)
{
  check (FLATTEN "a = local::F<k=2>(float[N,3,H]); b = local::F(float[M,3,H]); output a; output b;",
         "float[3*N, H]; float[M, 3*H]");
}

TEST (attributes_pass_through_nested_calls)
{
  check (FLATTEN
         "function local::G<j>(q) { s = local::F<k=@j>(q); output s; } y = local::G<j=2>(float[N,3,H]);",
         "float[3*N, H]");
}

TEST (overloads_are_told_apart)
{
  check (FLATTEN "function local::F:turn(p) { r = Transpose(p); output r; } y = local::F:turn(float[N,3,H]);",
         "float[H,3,N]");
}

TEST (omitted_argument_is_omitted_inside)
{
  const char *function = "function local::S(p, axes) { r = ReduceSum(p, axes); output r; }";
  g_autofree char *with = g_strconcat (function, "y = local::S(float[N,3], {1});", NULL);
  g_autofree char *without = g_strconcat (function, "y = local::S(float[N,3]);", NULL);

  check (with, "float[N,1]");
  check (without, "float[1,1]");
}

TEST (values_flow_through_a_call)
{
  check (
      "function local::Sizes(p) { r = Shape(p); output r; } y = ConstantOfShape(local::Sizes(float[N,3]));",
      "float[N,3]");
}

TEST (conflict_names_the_node_inside)
{
  check_conflict ("function local::Square(p) { r = MatMul(p, p); output r; } y = local::Square(float[2,3]);",
                  "/r");
}
