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

  g_autoptr (DsNotation) notation = ds_notation_new (analysis);

  return ds_label_new (&(DsWording){ analysis, notation }, inputs, count, even_metrics (), room);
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

#define POOL "MaxPool<kernel_shape=[3,3], strides=[4,4]>"

static void
expect_written (const DsAnalysis *analysis, const char *name, const char *shape, const char *explained)
{
  g_autoptr (DsNotation) notation = ds_notation_new (analysis);
  g_autoptr (GPtrArray) key = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *text =
      ds_label_write_shape (&(DsWording){ analysis, notation },
                            ds_model_find_tensor (ds_analysis_get_model (analysis), name, NULL), key);
  g_autofree char *entries = g_strjoinv ("; ", (char **) key->pdata);

  g_assert_cmpstr (text, ==, shape);
  g_assert_cmpstr (entries, ==, explained);
}

TEST (a_long_formula_that_recurs_gets_a_name)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("a = " POOL "(float[1,3,height,width]); b = Relu(a); c = Flatten<axis=2>(b);", NULL);

  expect_written (analysis, "b", "[1, 3, h₁, w₁]", "h₁ = ⌊(height + 1)/4⌋; w₁ = ⌊(width + 1)/4⌋");
  expect_written (analysis, "c", "[3, h₁·w₁]", "h₁ = ⌊(height + 1)/4⌋; w₁ = ⌊(width + 1)/4⌋");
}

TEST (short_or_rare_formulas_stay_written_out)
{
  g_autoptr (DsAnalysis) analysis = analyze (
      "input x: float[1,3,height,width]; a = MaxPool<kernel_shape=[1,1], strides=[8,8]>(x); b = Relu(a);"
      "c = " POOL "(x); d = Concat<axis=0>(float[first_length], float[second_length]); e = Relu(d);"
      "output b; output c; output e;",
      NULL);

  expect_written (analysis, "b", "[1, 3, ⌈height/8⌉, ⌈width/8⌉]", "");
  expect_written (analysis, "c", "[1, 3, ⌊(height + 1)/4⌋, ⌊(width + 1)/4⌋]", "");
  expect_written (analysis, "e", "[fs₁]", "fs₁ = first_length + second_length");
}

TEST (a_short_name_is_never_that_of_a_symbol)
{
  g_autoptr (DsAnalysis) analysis = analyze ("b = Relu(" POOL "(float[h__1,3,height,9]));", NULL);

  expect_written (analysis, "b", "[h₁, 3, h₂, 2]", "h₂ = ⌊(height + 1)/4⌋");
}
