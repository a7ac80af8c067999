/* Which dims are one and the same. */
#include "check.h"

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
expect_same (const char *model, const char *edits, const char *name, int axis, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);
  g_autoptr (GArray) axes = NULL;
  g_autoptr (GPtrArray) tensors = ds_analysis_list_same_dims (
      analysis, ds_model_find_tensor (ds_analysis_get_model (analysis), name, NULL), axis, &axes);
  g_autoptr (GPtrArray) places = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *text = NULL;

  for (guint i = 0; i < tensors->len; i++)
    g_ptr_array_add (places, g_strdup_printf ("%s:%d", ds_tensor_get_name (tensors->pdata[i]),
                                              g_array_index (axes, int, i)));
  g_ptr_array_sort (places, compare_texts);
  text = g_strjoinv (" ", (char **) places->pdata);
  g_assert_cmpstr (text, ==, expected);
}

TEST (a_number_is_followed_through_operators)
{
  const char *model = "input x: float[32,32]; const w: float[32,32]; t = Transpose(x); y = MatMul(t, w);";

  expect_same (model, NULL, "x", 1, "t:0 x:1 y:0");
  expect_same (model, NULL, "x", 0, "t:1 w:0 x:0");
  expect_same (model, NULL, "y", 1, "w:1 y:1");
  expect_same (model, NULL, "y", 2, "");
}

TEST (a_reshape_keeps_only_the_axes_that_it_leaves_alone)
{
  const char *model = "input x: float[N,4,16]; y = Reshape(x, {0,4,4,4});";

  expect_same (model, NULL, "x", 1, "x:1 y:1");
  expect_same (model, NULL, "y", 2, "y:2");
}

TEST (a_shared_weight_joins_nothing)
{
  expect_same ("input a: float[8]; input b: float[8]; const w: float[8]; y = Add(a, w); z = Add(b, w);", NULL,
               "a", 0, "a:0 y:0");
}

TEST (a_symbol_is_the_same_everywhere_and_stays_so_when_pinned)
{
  const char *model = "input a: float[N,2]; input b: float[2,N]; y = Relu(a); z = Relu(b);";

  expect_same (model, NULL, "y", 0, "a:0 b:1 y:0 z:1");
  expect_same (model, "--set N=2", "y", 0, "a:0 b:1 y:0 z:1");
}
