/* The edits that a wish for another shape stands for. */
#include "check.h"

static void
expect_resize (const char *sketch, const char *before, const char *shape, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (sketch, before);
  g_autoptr (DsEdits) edits = ds_edits_new ();
  g_autoptr (DsEdits) wanted = parse_edits (expected);
  guint count;
  const DsTensor *const *inputs =
      ds_graph_get_inputs (ds_model_get_graph (ds_analysis_get_model (analysis)), &count);

  g_assert_true (ds_edits_add_resize (edits, analysis, inputs, count, shape, NULL));

  g_autofree char *arguments = ds_edits_to_arguments (edits);
  g_autofree char *wanted_arguments = ds_edits_to_arguments (wanted);
  g_assert_cmpstr (arguments, ==, wanted_arguments);
}

TEST (fixed_axes_are_freed_and_numbers_pinned)
{
  expect_resize ("input x: float[1,3,8]; Relu(x)", NULL, "2x3xW", "--dynamic x:0=batch,x:2=W --set batch=2");
  expect_resize ("input \"0:a\": float[1,8]; Relu(\"0:a\")", NULL, "[?,9]",
                 "--dynamic 0:a:1=input_0_a_dim1 --set input_0_a_dim1=9");
  expect_resize ("input x: float[1,3]; Relu(x)", NULL, "1x3", NULL);
}

TEST (open_and_pinned_axes_need_no_rewrite)
{
  expect_resize ("input x: float[N,3]; Relu(x)", NULL, "2x3", "--shape x:2x3");
  expect_resize ("input x: float[N,3]; Relu(x)", "--set N=1", "2x3", "--shape x:2x3");
  expect_resize ("input x: float; Relu(x)", NULL, "2x3", "--shape x:2x3");
}

TEST (a_new_name_is_shared_by_the_inputs_and_by_nothing_else)
{
  expect_resize ("input a: float[1,batch]; input \"b,c\": float[1,batch]; Add(a, \"b,c\")", NULL, "[4,?]",
                 "--dynamic \"a:0=a_dim0,'b,c':0=a_dim0\" --set a_dim0=4");
}

TEST (a_model_that_cannot_run_gets_its_shape_corrected)
{
  expect_resize ("input x: float[1,5]; const w: float[4,2]; MatMul(x, w)", NULL, "1x4", "--shape x:1x4");
}
