/* What passes share: their cache, and the map between the models that they make. */
#include "editing.h"

#define FLATTENED "input x: float[1,3,4]; y = Reshape(x, {1,12});"

static const DsTensor *
find (const DsModel *model, const char *name)
{
  return ds_model_find_tensor (model, name, NULL);
}

TEST (one_rewrite_serves_every_size)
{
  g_autoptr (DsModel) model = sketch_model (FLATTENED);
  g_autoptr (DsEdits) open = parse_edits ("--dynamic x:0=N");
  g_autoptr (DsAnalysis) first = ds_analysis_new (model, open, NULL, NULL);
  g_autoptr (DsEdits) pinned = ds_edits_copy (open);

  g_assert_true (ds_edits_add (pinned, DS_EDIT_SET, "N=2", NULL));

  g_autoptr (DsAnalysis) second = ds_analysis_new (model, pinned, NULL, NULL);

  g_assert_true (ds_analysis_get_model (first) != model);
  g_assert_true (ds_analysis_get_model (first) == ds_analysis_get_model (second));
}

TEST (one_list_of_edits_serves_two_models)
{
  g_autoptr (DsEdits) edits = parse_edits ("--dynamic x:0=N");

  for (int width = 2; width < 6; width++)
    {
      g_autofree char *text =
          g_strdup_printf ("input x: float[1,3,%d]; y = Reshape(x, {1,%d});", width, 3 * width);
      g_autoptr (DsModel) model = sketch_model (text);
      g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, NULL);
      gint64 size;

      ds_analysis_get_dim (analysis, find (model, "y"), 1, &size);
      g_assert_cmpint (size, ==, 3 * width);
    }
}

TEST (an_analysis_answers_for_the_tensors_of_the_opened_model)
{
  g_autoptr (DsModel) model = corpus_model ("models/vit-static");
  g_autoptr (DsEdits) edits = parse_edits ("--dynamic image:0=batch");
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, NULL);
  guint count, n_moved = 0;
  const DsTensor *const *tensors = ds_model_get_tensors (model, &count);

  for (guint i = 0; i < count; i++)
    {
      const DsTensor *namesake = find (ds_analysis_get_model (analysis), ds_tensor_get_name (tensors[i]));
      g_autofree char *shape = ds_analysis_format_shape (analysis, tensors[i]);
      g_autofree char *expected =
          namesake != NULL ? ds_analysis_format_shape (analysis, namesake) : g_strdup ("?");

      g_assert_cmpstr (shape, ==, expected);
      n_moved += namesake != NULL && ds_tensor_get_id (namesake) != i;
    }
  g_assert_cmpuint (n_moved, >, 0);
}

TEST (an_analysis_knows_nothing_of_another_model)
{
  g_autoptr (DsAnalysis) analysis = analyze (FLATTENED, NULL);
  g_autoptr (DsModel) other = sketch_model ("input x: float[1,3,4]; y = Relu(Relu(Relu(Shape(x))));");
  const DsTensor *y = find (other, "y");
  g_autoptr (GPtrArray) steps = ds_analysis_trace (analysis, y, 0);
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, y, 0);
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (ds_analysis_get_status (analysis, y), ==, DS_STATUS_UNKNOWN);
  g_assert_cmpint (ds_analysis_get_rank (analysis, y), ==, -1);
  g_assert_cmpstr (ds_analysis_get_dim (analysis, y, 0, NULL), ==, "?");
  g_assert_cmpint (ds_analysis_get_byte_size (analysis, y), ==, -1);
  g_assert_null (ds_analysis_get_type_name (analysis, y));
  g_assert_null (ds_analysis_format_contents (analysis, y));
  g_assert_false (ds_analysis_is_live (analysis, ds_model_get_graph (other)));
  g_assert_false (ds_analysis_is_shape_arithmetic (analysis, ds_tensor_get_producer (y)));
  g_assert_cmpuint (steps->len + symbols->len, ==, 0);
  g_assert_null (ds_analysis_extract (analysis, ds_tensor_get_producer (y), "never.onnx", 0, &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "does not have the node");
}

TEST (the_map_leads_between_the_results_of_different_edits)
{
  g_autoptr (DsModel) model = sketch_model (FLATTENED);
  g_autoptr (DsEdits) by_batch = parse_edits ("--dynamic x:0=N");
  g_autoptr (DsEdits) by_rows = parse_edits ("--dynamic x:1=R");
  g_autoptr (DsAnalysis) one = ds_analysis_new (model, by_batch, NULL, NULL);
  g_autoptr (DsAnalysis) other = ds_analysis_new (model, by_rows, NULL, NULL);
  const DsTensor *y = find (ds_analysis_get_model (one), "y");

  g_assert_true (ds_model_map_tensor (model, y) == find (model, "y"));
  g_assert_true (ds_model_map_tensor (ds_analysis_get_model (other), y)
                 == find (ds_analysis_get_model (other), "y"));
}

TEST (a_null_argument_is_reported_and_does_no_harm)
{
  g_autoptr (DsAnalysis) analysis = analyze (FLATTENED, NULL);

  g_test_expect_message (G_LOG_DOMAIN, G_LOG_LEVEL_CRITICAL, "*tensor != NULL*");
  g_assert_cmpint (ds_analysis_get_rank (analysis, NULL), ==, -1);
  g_test_assert_expected_messages ();
}
