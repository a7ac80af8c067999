/* Asks of an analysis all that changes nothing: details, constants, sizes, costs, profiles and differences.
 */
#include "fuzz.h"

enum
{
  MOST_ELEMENTS = 1 << 16, /* a sparse constant may claim far more than its file holds */
};

static void
read_node (const DsNode *node)
{
  guint count;

  ds_node_get_inputs (node, &count);
  for (guint i = 0; i < count; i++)
    assert_taken_text (ds_node_format_input_name (node, i));
  assert_taken_text (ds_node_format_output_name (node, 0));
  assert_taken_text (ds_node_format_specification_uri (node));
  assert_taken_text (ds_node_format_source (node));
  assert_texts (ds_node_list_defaults (node));
  assert_texts (ds_node_list_metadata (node));
}

static void
read_constant (DsModel *model, const DsTensor *tensor)
{
  g_autoptr (DsArray) array = ds_array_open (model, tensor, NULL);

  if (array == NULL || ds_array_get_count (array) > MOST_ELEMENTS)
    return;

  g_autoptr (DsStatistics) statistics = ds_array_measure (array, NULL, NULL);
  if (statistics != NULL)
    assert_texts (ds_statistics_list (statistics));
  assert_texts (ds_array_format (array, 0, MIN (ds_array_get_count (array), 9), NULL));
}

static void
read_costs (DsAnalysis *analysis, const DsSizes *sizes)
{
  g_autoptr (DsCosts) costs = ds_costs_new (analysis, NULL);
  g_autoptr (DsAmount) macs = ds_costs_sum (costs, DS_MEASURE_MACS);
  g_autoptr (DsAmount) peak = ds_costs_find_peak (costs);

  assert_taken_text (ds_amount_format (macs));
  assert_taken_text (ds_amount_describe (macs, sizes));
  assert_taken_text (ds_amount_format (peak));
  assert_taken_text (ds_amount_describe (peak, sizes));
  if (sizes != NULL)
    assert_texts (ds_costs_describe_growth (costs, sizes, NULL));
  assert_texts (ds_costs_list_definitions (costs));
}

static void
make_profile (DsModel *model, const DsSizes *sizes, GRand *random)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  GError *error = NULL;

  for (const char *const *name = ds_sizes_get_names (sizes); *name != NULL; name++)
    {
      gint64 size = ds_sizes_get (sizes, *name);
      g_autofree char *range =
          g_strdup_printf ("%s=%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT, *name, size,
                           size, MAX (size, pick_number (random)));

      g_strv_builder_add (builder, range);
    }

  g_auto (GStrv) ranges = g_strv_builder_end (builder);
  g_autoptr (DsProfile) profile = ds_profile_new (model, NULL, (const char *const *) ranges, NULL, &error);
  char **warnings = NULL;
  g_autofree char *flags =
      profile != NULL ? ds_profile_format (profile, pick (random, DS_PROFILE_ORT + 1), &warnings, &error)
                      : NULL;

  if (flags == NULL)
    assert_error (&error);
  assert_texts (warnings);
}

void
inspect (DsAnalysis *analysis, GRand *random)
{
  DsModel *model = ds_analysis_get_model (analysis);
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsSizes) example = ds_size_space_choose_example (space, NULL);
  guint n_nodes, n_tensors;
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);

  for (guint i = 0; i < n_nodes; i++)
    read_node (nodes[i]);
  for (guint i = 0; i < n_tensors; i++)
    {
      if (ds_tensor_get_role (tensors[i]) == DS_ROLE_CONSTANT)
        read_constant (model, tensors[i]);
      for (int axis = 0; example != NULL && axis < ds_analysis_get_rank (analysis, tensors[i]); axis++)
        {
          assert_taken_text (ds_formula_typeset (ds_analysis_get_dim (analysis, tensors[i], axis, NULL)));
          g_assert_cmpint (ds_analysis_evaluate_dim (analysis, tensors[i], axis, example), >=, -1);
        }
    }
  read_costs (analysis, example);
  if (example != NULL)
    make_profile (model, example, random);
}

guint
count_differences (DsAnalysis *analysis, DsAnalysis *other)
{
  g_autoptr (DsDiff) diff = ds_diff_new (analysis, other, NULL, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (DsMerge) merge = ds_merge_new (diff, NULL, &error);
  guint count, n_nodes;
  const DsDiffEntry *const *entries = ds_diff_get_entries (diff, &count);

  g_assert_no_error (error);
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *details = g_strjoinv ("; ", (char **) ds_diff_entry_get_details (entries[i]));

      g_debug ("Difference: %s: %s", ds_diff_entry_get_subject (entries[i]), details);
      assert_text (ds_diff_entry_get_subject (entries[i]));
      assert_text (details);
      for (DsSide side = DS_SIDE_MODEL; side <= DS_SIDE_OTHER; side++)
        {
          const DsNode *const *nodes = ds_diff_entry_get_nodes (entries[i], side, &n_nodes);

          for (guint j = 0; j < n_nodes; j++)
            g_assert_nonnull (ds_merge_find_node (merge, nodes[j], side));
        }
    }
  return count;
}
