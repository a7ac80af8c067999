/* Cutting, adding outputs, renaming, bypassing, and tying a length to a dim. */
#include "editing.h"
#include "model/graph.h"

#include <string.h>

#define CHAIN                                                                                                \
  "input x: float[N,H]; const w: float[1]; a = Add(x, w); b = Concat<axis=1>(a, a); c = Relu(b); y = Neg(c);"
#define BRANCH                                                                                               \
  "input x: float[N]; input k: bool[]; a = Relu(x); y = If<then_branch=graph { p = Add(a, x); output p; },"  \
  "else_branch=graph { q = Neg(a); output q; }>(k);"

static void
append_ends (GString *text, const DsAnalysis *analysis, const DsTensor **tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *shape = ds_analysis_format_shape (analysis, tensors[i]);

      g_string_append_printf (text, "%s%s ", tensors[i]->name, shape);
    }
}

/* Such as "x[N] | Relu Neg | y[N]". */
static void
becomes (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  const DsGraph *graph = ds_analysis_get_model (analysis)->graphs[0];
  g_autoptr (GString) text = g_string_new (NULL);

  append_ends (text, analysis, graph->inputs, graph->n_inputs);
  g_string_append_printf (text, "| %s | ", list_operators (graph->model));
  append_ends (text, analysis, graph->outputs, graph->n_outputs);
  if (!g_str_equal (g_strchomp (text->str), expected) || graph->model->n_flaws > 0)
    g_test_fail_printf ("%s gives '%s', not '%s'", edits, text->str, expected);
}

static void
notes (const char *model, const char *edits, const char *fragment)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (strstr (ds_problem_get_message (problems[i]), fragment) != NULL)
      return;
  g_test_fail_printf ("%s does not say '%s'", edits, fragment);
}

TEST (ends_become_the_only_outputs)
{
  becomes (CHAIN, "--to a", "x[N, H] | Add | a[N, H]");
  becomes (CHAIN, "--to b,a --to b", "x[N, H] | Add Concat | b[N, 2*H] a[N, H]");
  becomes (CHAIN, "--to a --set H=2 --to c", "x[N, 2] | Add Concat Relu | a[N, 2] c[N, 4]");
  becomes (BRANCH, "--to a", "x[N] | Relu | a[N]");
  becomes ("input x: float[N]; \"a,b\" = Relu(x); y = Neg(\"a,b\");", "--to a,b", "x[N] | Relu | a,b[N]");
  check_bad_edit (BRANCH, "--to p", "only inside /y");
}

TEST (starts_carry_their_shapes)
{
  becomes (CHAIN, "--from a --to c", "a[N, H] | Concat Relu | c[N, 2*H]");
  becomes (CHAIN, "--from b", "b[N, b_dim1] | Relu Neg | y[N, b_dim1]");
  becomes (CHAIN, "--set H=3 --from b", "b[N, 6] | Relu Neg | y[N, 6]");
  becomes (CHAIN, "--from b --shape b:2x5", "b[2, 5] | Relu Neg | y[2, 5]");
  becomes (CHAIN, "--from a,c", "c[N, c_dim1] | Neg | y[N, c_dim1]");
  becomes (CHAIN, "--from w --to a", "x[N, H] w[1] | Add | a[N, H]");
  becomes (CHAIN, "--assume 'H >= 2' --from b", "b[N, b_dim1] | Relu Neg | y[N, b_dim1]");
  becomes ("a = NonZero(float[N]); b = Neg(a); y = Add(a, b);", "--from a,b",
           "a[1, a_dim1] b[1, a_dim1] | Add | y[1, a_dim1]");
  becomes ("input x: float[4]; a, b = Split<num_outputs=2>(x); y = Add(a, b);", "--from a",
           "x[4] a[2] | Split Add | y[2]");
  check_bad_edit (CHAIN, "--from b --set H=3", "Set it before the cut");
  check_bad_edit ("a = com.acme::Mine(float[N]); y = Neg(a);", "--from a", "--declare");
}

TEST (old_inputs_that_stay_are_explained)
{
  notes ("input x: float[N,4]; a = Relu(x); y = Reshape(a, Shape(Neg(x)));", "--from a",
         "The input x stays after the cut, since /y needs its shape.");
  notes (BRANCH, "--from a", "The input x stays after the cut, since /p in");
}

TEST (unused_weights_and_functions_go)
{
  g_autoptr (DsAnalysis) analysis = analyze (
      "function local::F(p) { r = Neg(p); output r; } const w: float[1]; a = local::F(Add(float[N], w)); y = Relu(a);",
      "--from a");
  const Onnx__ModelProto *proto = ds_analysis_get_model (analysis)->proto;

  g_assert_cmpuint (proto->graph->n_initializer, ==, 0);
  g_assert_cmpuint (proto->n_functions, ==, 0);
}

TEST (outputs_are_added_after_the_others)
{
  becomes (CHAIN, "--add-output a --add-output y", "x[N, H] | Add Concat Relu Neg | y[N, 2*H] a[N, H]");
}

TEST (renaming_reaches_subgraphs_and_later_edits)
{
  becomes (BRANCH, "--rename x=image,y=out --rename p=sum --shape image:3",
           "image[3] k[] | Relu If | out[3]");
  becomes (CHAIN, "--rename x=t,y=x,t=y --to x", "y[N, H] | Add Concat Relu Neg | x[N, 2*H]");
  becomes ("input x: float[?,?,?]; y = Neg(x);", "--set x_dim0=2,x_dim1=n --rename x=z",
           "z[2, n, z_dim2] | Neg | y[2, n, z_dim2]");
  check_bad_edit (BRANCH, "--rename x=p", "another tensor has that name");
}

TEST (bypassing_needs_the_same_type_and_shape)
{
  becomes (CHAIN, "--bypass /c,/y", "x[N, H] | Add Concat | y[N, 2*H]");
  becomes ("input x: float[N]; a, m = Dropout(x); y = Neg(a);", "--bypass /a", "x[N] | Neg | y[N]");
  becomes ("input x: float[N]; y = Neg(com.acme::Mine(x));", "--declare out0=float[N] --bypass /out0",
           "x[N] | Neg | y[N]");
  check_bad_edit (CHAIN, "--bypass /b", "turns float[N, H] into float[N, 2*H]");
  check_bad_edit ("y = Cast<to=7>(float[N]);", "--bypass /y", "into int64[N]");
  check_bad_edit ("a, m = Dropout(float[N]);", "--bypass /a", "its output m is used too");
}

TEST (a_length_is_tied_to_a_dim)
{
  const char *model = "input x: float[B,T]; input n: int64[1]; y = Slice(x, {0}, n, {1});";

  becomes (model, "--value n=[T]", "x[B, T] | Shape Gather Slice | y[B, T]");
  check_edited ("input x: float[B,T]; input n: int32[B]; y = Neg(n);", "--value n=[T] --set B=2,T=7",
                "int32[2] = [-7, -7]");
  check_edited ("input x: float[B,T]; input n: int64[3]; y = Neg(n);", "--value n=[T,5,B]",
                "int64[3] = [-T, -5, -B]");
  check_edited ("input x: float[1,4]; input n: int64[]; y = Neg(n);", "--dynamic x:1=T --value n=T",
                "int64[] = [-T]");
  check_bad_edit (model, "--value n=[U]", "the name of an input's dim");
  check_bad_edit ("input n: int64[K]; y = Neg(n);", "--value n=[K]", "no other input has that dim");
}
