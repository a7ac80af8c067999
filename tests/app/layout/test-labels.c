/* The text on edges. */
#include "layout/label.h"
#include "scenes.h"

static DsLabel *
label_inputs (const char *sketch, double room)
{
  g_autoptr (DsAnalysis) analysis = analyze (sketch, NULL);
  guint count;
  const DsTensor *const *inputs =
      ds_graph_get_inputs (ds_model_get_graph (ds_analysis_get_model (analysis)), &count);

  return ds_label_new (analysis, inputs, count, even_metrics (), room);
}

static void
check_label (const char *sketch, const char *expected)
{
  g_autoptr (DsLabel) label = label_inputs (sketch, 1000);

  g_assert_cmpstr (label->text, ==, expected);
}

TEST (only_floats_go_without_saying)
{
  check_label ("Identity(float[N,3])", "[N, 3]");
  check_label ("Identity(int64[])", "int64 []");
  check_label ("Identity(sequence(float[N]))", "sequence [N]");
  check_label ("Identity(float)", "?");
}

TEST (tensors_that_travel_together)
{
  check_label ("Sum(float[N,3], float[N,3], float[N,3])", "3 × [N, 3]");
  check_label ("Sum(float[N,3], float[N,1])", "2 tensors");
}

TEST (each_dim_knows_its_place)
{
  g_autoptr (DsLabel) label = label_inputs ("Identity(int64[\"批\",768])", 1000);

  g_assert_cmpuint (label->n_dims, ==, 2);
  g_assert_true (g_str_has_prefix (label->text + label->dims[0].start, "批, "));
  g_assert_cmpstr (label->text + label->dims[1].start, ==, "768]");
  g_assert_cmpstr (label->text + label->dims[1].end, ==, "]");
}

TEST (long_names_give_way_before_numbers)
{
  g_autoptr (DsLabel) label = label_inputs ("Identity(float[a_very_long_name_of_an_axis,151936])", 140);

  g_assert_cmpfloat (ds_metrics_measure (even_metrics (), DS_FONT_TEXT, label->text), <=, 140);
  g_assert_true (g_str_has_prefix (label->text, "[a_"));
  g_assert_true (g_str_has_suffix (label->text, "is, 151936]"));
}

TEST (shortening_keeps_both_ends_and_whole_characters)
{
  g_autofree char *text = ds_text_shorten ("一二三四五六七八九", 5);
  g_autofree char *repaired = ds_text_shorten ("a\xff", 5);

  g_assert_cmpstr (text, ==, "一二…八九");
  g_assert_true (g_utf8_validate (repaired, -1, NULL));
}
