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

TEST (number_for_a_data_dim_is_an_assumption)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("a = NonZero(float[N]); declare a: int64[1,5]; b = Transpose(a);", NULL);
  guint count;

  ds_analysis_get_assumptions (analysis, &count);
  g_assert_cmpuint (count, ==, 1);
  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_STATIC), ==, 2);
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
