/* One problem for each cause, with its place, its reach and its way out. */
#include "check.h"

#include <string.h>

static const DsProblem *
only_problem (const DsAnalysis *analysis)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, ==, 1);
  return problems[0];
}

/* `advice` is a part of the advice. */
static void
reports (const char *model, DsCause cause, DsSeverity severity, const char *message, const char *advice)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, NULL);
  const DsProblem *problem = only_problem (analysis);

  g_assert_cmpint (ds_problem_get_cause (problem), ==, cause);
  g_assert_cmpint (ds_problem_get_severity (problem), ==, severity);
  g_assert_cmpstr (ds_problem_get_message (problem), ==, message);
  if (strstr (ds_problem_get_advice (problem), advice) == NULL)
    g_test_fail_printf ("'%s' lacks '%s'", ds_problem_get_advice (problem), advice);
}

static void
is_cleared (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  guint count;

  ds_analysis_get_problems (analysis, &count);
  g_assert_cmpuint (count, ==, 0);
  check_edited (model, edits, expected);
}

TEST (operator_without_a_rule)
{
  const char *model = "input x: float[N,3]; a = com.acme::Mine(x); b = Relu(a); c = Concat<axis=0>(b, b);";

  reports (model, DS_CAUSE_NO_RULE, DS_SEVERITY_WARNING,
           "/a has no shape rule (operator com.acme::Mine), so 3 tensors are unknown.",
           "--declare 'a=TYPE[...]'");
  is_cleared (model, "--declare a=float[N,7]", "float[2*N, 7]");
}

TEST (input_without_a_shape)
{
  const char *model = "input x: float; y = Flatten(Relu(x));";

  reports (model, DS_CAUSE_UNSHAPED_INPUT, DS_SEVERITY_WARNING,
           "The input x has no shape, so 3 tensors are unknown.", "--shape 'x:");
  is_cleared (model, "--shape x:Nx3x4", "float[N,12]");
}

TEST (size_that_depends_on_data)
{
  reports ("a = NonZero(float[N,3]); b = Transpose(a);", DS_CAUSE_DATA, DS_SEVERITY_NOTE,
           "/a (NonZero) gives a size that depends on the data, so 2 tensors are data-dependent.",
           "--name 'a:1=count'");
}

TEST (size_from_an_input)
{
  const char *model = "input s: int64[2]; a = Reshape(float[N,6], s);";

  reports (model, DS_CAUSE_DATA, DS_SEVERITY_NOTE,
           "/a takes a size from the values of the input s, so 1 tensor is data-dependent.", "--value 's=");
  is_cleared (model, "--value s=[-1,3]", "float[2*N, 3]");
}

TEST (size_from_a_default)
{
  const char *model = "input s: int64[2] = {-1,3}; a = Reshape(float[N,6], s);";

  reports (
      model, DS_CAUSE_DATA, DS_SEVERITY_NOTE,
      "/a takes a size from s, an input whose initializer is only a default, so 1 tensor is data-dependent.",
      "--freeze-defaults");
  is_cleared (model, "--freeze-defaults", "float[2*N, 3]");
}

TEST (missing_data_file)
{
  reports (
      "const s: int64[2] = external \"gone.bin\"; a = Reshape(float[N,3], s);", DS_CAUSE_MISSING_DATA,
      DS_SEVERITY_WARNING,
      "/a needs a constant from the data file gone.bin, which is missing or too short, so 1 tensor is unknown.",
      "beside the model");
}

TEST (budget)
{
  reports (
      "s = Slice(CumSum(Range(0, 5000, 1), 0), {7}, {9}); a = ConstantOfShape(s);", DS_CAUSE_BUDGET,
      DS_SEVERITY_WARNING,
      "/a needs the values of s, which are past the budget of what Dimscope follows, so 1 tensor is unknown.",
      "--declare");
}

TEST (conflict_shows_both_origins)
{
  const char *model = "input x: float[N,3]; const w: float[4,5]; a = MatMul(Relu(x), w); b = Relu(a);";
  g_autoptr (DsAnalysis) analysis = analyze (model, NULL);

  g_assert_cmpint (ds_problem_get_cause (only_problem (analysis)), ==, DS_CAUSE_CONFLICT);
  check_conflict (model, "/a cannot run: the inner dims differ: 3 and 4.\n"
                         "3 is axis 1 of the input x.\n4 is axis 0 of the constant w.");
}

TEST (analysis_goes_on_past_a_conflict)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("input x: float[N,3]; a = MatMul(x, float[4,5]); b = Transpose(x);", NULL);

  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_CONFLICT), ==, 1);
  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_SYMBOLIC), ==, 2);
}

TEST (stale_declaration)
{
  reports ("a = Relu(float[N,3]); declare a: float[N,4]; b = Relu(a);", DS_CAUSE_STALE_DECLARATION,
           DS_SEVERITY_WARNING, "The file declares a as float[N, 4], but it is float[N, 3].", "Exporting");
}

TEST (broken_graphs)
{
  check_conflict ("a = Add(float[3], nowhere);", "/a uses nowhere, which is undefined");
  check_conflict ("input x: float[3]; a = Relu(x); a = Neg(x);", "cannot have two producers");
  check_conflict ("p = Relu(q); q = Relu(p);", "is in a cycle");
  check_conflict ("t = Add(float[3], int64[3]);", "its inputs must have one type");
  check_conflict ("v = Flatten<axis=\"a\">(float[3]);", "its attribute axis must be an integer");
}

TEST (places_without_a_name_or_in_a_subgraph)
{
  check_conflict ("\"\": u = Softmax<axis=7>(float[3]);", "Softmax#0 cannot run");
  check_conflict ("input x: float[2,3]; y = If<then_branch=graph { a = MatMul(x, x); output a; },"
                  "else_branch=graph { b = Relu(x); output b; }>(true);",
                  "/a in /y/then_branch cannot run");
}

TEST (newer_opset_gets_a_note)
{
  g_autoptr (DsAnalysis) analysis = analyze ("opset 40; y = Relu(float[N]);", NULL);

  g_assert_cmpint (ds_problem_get_severity (only_problem (analysis)), ==, DS_SEVERITY_NOTE);
  check ("opset 40; y = Relu(float[N]);", "float[N]");
}

TEST (worst_comes_first)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("input x: float[2,3]; a = NonZero(x); b = com.acme::Mine(x); c = MatMul(x, x);", NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, ==, 3);
  g_assert_cmpint (ds_problem_get_severity (problems[0]), ==, DS_SEVERITY_ERROR);
  g_assert_cmpint (ds_problem_get_severity (problems[1]), ==, DS_SEVERITY_WARNING);
  g_assert_cmpint (ds_problem_get_severity (problems[2]), ==, DS_SEVERITY_NOTE);
}

TEST (no_assumption_is_offered_on_a_name_that_formulas_cannot_hold)
{
  const char *model = "input x: float[\"a;b\",8]; y = Squeeze(x);";

  reports (model, DS_CAUSE_VARYING, DS_SEVERITY_WARNING,
           "/y (Squeeze) gives a rank that depends on whether dim__0 == 1, so 1 tensor is unknown.",
           "Name that size with --name");
  is_cleared (model, "--name x:0=n --assume 'n != 1'", "float[n,8]");
}

TEST (rank_that_depends_on_a_size)
{
  const char *model = "input x: float[batch,8,1]; a = Squeeze(x); y = Relu(a);";

  reports (model, DS_CAUSE_VARYING, DS_SEVERITY_WARNING,
           "/a (Squeeze) gives a rank that depends on whether batch == 1, so 2 tensors are unknown.",
           "--set 'batch=1', or rule the case out with --assume 'batch != 1'");
  is_cleared (model, "--set batch=1", "float[8]");
  is_cleared (model, "--assume 'batch != 1'", "float[batch,8]");
  reports ("y = Squeeze(float[N,M]);", DS_CAUSE_VARYING, DS_SEVERITY_WARNING,
           "/y (Squeeze) gives a rank that depends on whether N == 1 or M == 1, so 1 tensor is unknown.",
           "--assume 'N != 1 and M != 1'");
  is_cleared ("y = Squeeze(float[N,M]);", "--assume 'N != 1 and M != 1'", "float[N,M]");
}

TEST (later_node_settles_the_ranks_of_nested_ifs)
{
  is_cleared ("input x: float[N,4,?];"
              "a = If<then_branch=graph { p = Squeeze(x, {2}); output p; },"
              "       else_branch=graph { q = Identity(x); output q; }>(Equal(Gather(Shape(x), 2), 1));"
              "b = If<then_branch=graph { r = Relu(a); output r; },"
              "       else_branch=graph { s = Unsqueeze(a, {0}); output s; }>(Equal(Size(Shape(a)), 2));"
              "y = Gemm(a, float[4,5]); output b;",
              NULL, "float[N,4]");
}

TEST (name_on_an_axis_with_one_size)
{
  const char *model = "input x: float[batch,4]; y = Reshape(x, {1,4});";

  reports (model, DS_CAUSE_ONE_SIZE, DS_SEVERITY_WARNING,
           "Axis 0 of x looks dynamic, but /y runs only when batch is 1.", "--dynamic 'x:0=batch'");
  is_cleared (model, "--dynamic x:0=batch", "float[batch,4]");
  is_cleared (model, "--assume 'batch == 1'", "float[1,4]");
  is_cleared ("input x: float[?,4]; y = Reshape(x, {1,4});", NULL, "float[1,4]");
}

TEST (numeral_as_a_name)
{
  reports ("input x: float[\"1\",4]; y = Relu(x);", DS_CAUSE_STALE_DECLARATION, DS_SEVERITY_NOTE,
           "Axis 0 of x has the name “1” and not that size, so it is open. It is called x_dim0 here.",
           "--set 'x_dim0=1'");
}

TEST (advice_gives_two_sizes_two_names)
{
  g_autoptr (DsAnalysis) analysis = analyze ("a = NonZero(float[count]); b = NonZero(float[N]);", NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpstr (ds_problem_get_fix (problems[0], NULL, NULL), ==, "a:1=count2");
  g_assert_cmpstr (ds_problem_get_fix (problems[1], NULL, NULL), ==, "b:1=count3");
}
