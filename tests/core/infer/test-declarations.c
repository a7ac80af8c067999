/* What the file declares, against what inference finds. */
#include "check.h"

static void
prints (const char *model, const char *tensor, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, NULL);
  g_autofree char *shape = ds_analysis_format_shape (
      analysis, ds_model_find_tensor (ds_analysis_get_model (analysis), tensor, NULL));

  g_assert_cmpstr (shape, ==, expected);
}

TEST (inference_overrules_a_number) { check ("y = Relu(float[N,3]); output y: float[1,4];", "float[N,3]"); }

TEST (declaration_fills_in_for_a_missing_rule)
{
  check ("a = com.acme::Mine(float[N,3]); declare a: float[N,8]; b = Flatten<axis=0>(a);", "float[1, 8*N]");
}

TEST (number_for_a_data_dim_is_that_of_one_run)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("a = NonZero(float[N]); b = Transpose(a); output b: int64[5,1];", NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpint (ds_problem_get_cause (problems[0]), ==, DS_CAUSE_STALE_DECLARATION);
  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_DATA_DEPENDENT), ==, 2);
  ds_analysis_get_assumptions (analysis, &count);
  g_assert_cmpuint (count, ==, 0);
  prints ("input x: float[6]; a = Reshape(x, int64[1]); b = Range(0, int64[], 1); declare b: int64[3];", "b",
          "[size__0]");
  check_edited ("a = NonZero(float[N]); b = Transpose(a);", "--declare a=int64[1,5]", "int64[5,1]");
}

TEST (rank_of_one_run_is_not_believed)
{
  prints ("a = Squeeze(NonZero(float[N])); declare a: int64[3]; b = Neg(a);", "b", "?");
}

TEST (placeholders_are_no_names)
{
  const char *model = "input a: float[None]; input b: float[None]; y = Concat<axis=0>(a, b);";

  check (model, "float[a_dim0 + b_dim0]");
  check_edited (model, "--set None=3", "float[6]");
  check_edited (model, "--set None=n", "float[2*n]");
  prints ("input x: float[unk,\"*\",\"1\",\"2*3\",UNKNOWN,unknown_count]; y = Relu(x);", "y",
          "[x_dim0, x_dim1, x_dim2, x_dim3, x_dim4, unknown_count]");
}

TEST (name_of_a_data_dim_flows_downstream)
{
  prints ("a = NonZero(float[N]); declare a: int64[1,NZ]; b = Concat<axis=1>(a, a);", "b", "[1, 2*NZ]");
}

TEST (name_of_a_formula_stays)
{
  const char *model = "a = Concat<axis=0>(float[past], float[seq]); declare a: float[total]; b = Relu(a);";

  prints (model, "b", "[total]");
  check (model, "float[past + seq]");
}

TEST (invented_names_avoid_those_of_the_file)
{
  prints ("a = NonZero(float[count__0]);", "a", "[1, count__1]");
}

TEST (name_that_is_no_identifier_is_one_symbol)
{
  prints ("a = Relu(float[\"past + 1\"]);", "a", "[past + 1]");
  prints ("input x: float[\"past + 1\"]; a = Concat<axis=0>(x, x);", "a", "[2*dim__0]");
}

TEST (nodes_may_be_out_of_order)
{
  check ("input x: float[N,3]; b = Transpose(a); a = Relu(x); output b;", "float[3,N]");
}
