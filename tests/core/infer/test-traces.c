/* "Why this shape". */
#include "check.h"

static void
traces (const char *model, int axis, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, NULL);
  g_autoptr (GPtrArray) steps =
      ds_analysis_trace (analysis, ds_model_find_tensor (ds_analysis_get_model (analysis), "y", NULL), axis);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < steps->len; i++)
    g_string_append_printf (text, "%*s%s\n", (int) ds_step_get_depth (steps->pdata[i]), "",
                            ds_step_get_text (steps->pdata[i]));
  g_assert_cmpstr (text->str, ==, expected);
}

TEST (nodes_that_pass_a_dim_on_are_skipped)
{
  traces ("input x: float[N,3]; y = Transpose(Relu(x));", 1, "N is axis 0 of the input x.\n");
}

TEST (computed_dim_leads_to_each_source)
{
  traces ("input p: float[past]; input s: float[seq]; j = Concat<axis=0>(p, s); y = Relu(j);", 0,
          "past + seq is computed by /j (Concat) from past, seq.\n"
          " past is axis 0 of the input p.\n"
          " seq is axis 0 of the input s.\n");
}

TEST (slice_past_the_end_has_the_size_of_its_table)
{
  traces ("const table: float[512]; y = Slice(table, {0}, {600});", 0,
          "512 is axis 0 of the constant table.\n");
}

TEST (dim_is_followed_through_shape_arithmetic)
{
  traces ("input x: float[N,3]; y = ConstantOfShape(Unsqueeze(Gather(Shape(x), 0), {0}));", 0,
          "N is axis 0 of the input x.\n");
}
