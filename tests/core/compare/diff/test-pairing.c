/* Nodes find their partners although every name is another's. */
#include "differences.h"

enum
{
  N_LAYERS = 12,
  WIDTH = 9,
};

typedef struct
{
  int number; /* seeds its weights; 0 for a layer that is left out */
  const char *activation;
  gboolean is_padded; /* with one more node */
} Layer;

/* Residual layers, named by counting as exporters do. Without `with_values`, all weights are alike. */
static char *
sketch_layers (const Layer *layers, gboolean with_values)
{
  GString *out = g_string_new (NULL);
  int n = 0;

  g_string_printf (out, "input t0: float[N,%d]; ", WIDTH);
  for (int i = 0; i < N_LAYERS; i++)
    {
      int start = n;

      if (layers[i].number == 0)
        continue;
      g_string_append_printf (out, "const w%d: float[%d,%d] = {", n, WIDTH, WIDTH);
      for (int j = 0; j < WIDTH * WIDTH; j++)
        g_string_append_printf (out, "%s%d", j > 0 ? "," : "", with_values ? layers[i].number + j : 1);
      g_string_append_printf (out, "}; t%d = MatMul(t%d, w%d); ", n + 1, n, n);
      n++;
      if (layers[i].is_padded)
        {
          g_string_append_printf (out, "t%d = Abs(t%d); ", n + 1, n);
          n++;
        }
      g_string_append_printf (out, "t%d = %s(t%d); t%d = Add(t%d, t%d); ", n + 1, layers[i].activation, n,
                              n + 2, start, n + 1);
      n += 2;
    }
  g_string_append_printf (out, "y = Softmax(t%d);", n);
  return g_string_free (out, FALSE);
}

static DsDiff *
diff_layers (const Layer *changed, gboolean with_values)
{
  Layer layers[N_LAYERS];

  for (int i = 0; i < N_LAYERS; i++)
    layers[i] = (Layer){ i + 1, "Relu" };

  g_autofree char *model = sketch_layers (layers, with_values);
  g_autofree char *other = sketch_layers (changed, with_values);
  return diff_sketches (model, other);
}

TEST (each_change_is_one_entry)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (12);

  for (int trial = 0; trial < 60; trial++)
    {
      Layer layers[N_LAYERS];
      gboolean with_values = trial % 2;
      int first = g_rand_int_range (random, 0, 5), second = g_rand_int_range (random, 6, N_LAYERS);
      guint count, n_nodes;

      for (int i = 0; i < N_LAYERS; i++)
        layers[i] = (Layer){ i + 1, "Relu" };
      layers[first].is_padded = TRUE;
      layers[second].activation = "Tanh";

      g_autoptr (DsDiff) diff = diff_layers (layers, with_values);
      const DsDiffEntry *const *entries = ds_diff_get_entries (diff, &count);
      g_autofree char *activation = g_strdup_printf ("/t%d", 3 * second + 2);

      g_assert_cmpuint (count, ==, 2);
      g_assert_cmpint (ds_diff_entry_get_kind (entries[0]), ==, DS_DIFF_ADDED);
      g_assert_cmpstr (ds_node_get_name (ds_diff_entry_get_nodes (entries[1], DS_SIDE_MODEL, &n_nodes)[0]),
                       ==, activation);
    }
}

TEST (weights_tell_which_layer_went)
{
  Layer layers[N_LAYERS];

  for (int i = 0; i < N_LAYERS; i++)
    layers[i] = (Layer){ i == 4 ? 0 : i + 1, "Relu" };

  g_autoptr (DsDiff) diff = diff_layers (layers, TRUE);
  g_autofree char *text = format_diff (diff);
  g_assert_cmpstr (text, ==, "-MatMul /t13: 3 nodes (MatMul, Relu, Add); after /t12");
}

TEST (repeats_are_one_entry)
{
  Layer layers[N_LAYERS];
  guint count, n_nodes;

  for (int i = 0; i < N_LAYERS; i++)
    layers[i] = (Layer){ i + 1, "Tanh" };

  g_autoptr (DsDiff) diff = diff_layers (layers, TRUE);
  g_autofree char *text = format_diff (diff);
  const DsDiffEntry *entry = ds_diff_get_entries (diff, &count)[0];

  g_assert_cmpstr (text, ==, "~Relu /t2: Relu → Tanh; likewise in 11 more places, up to Relu /t35");
  g_assert_cmpuint (ds_diff_entry_get_repeats (entry), ==, N_LAYERS);
  ds_diff_entry_get_nodes (entry, DS_SIDE_OTHER, &n_nodes);
  g_assert_cmpuint (n_nodes, ==, N_LAYERS);
}

TEST (a_model_equals_itself)
{
  const char *const names[] = { "models/maskrcnn", "models/bert-dynamo", "models/greedy-lstm" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (DsModel) model = corpus_model (names[i]);
      g_autoptr (DsModel) copy = corpus_model (names[i]);
      g_autoptr (DsAnalysis) first = ds_analysis_new (model, NULL, NULL, NULL);
      g_autoptr (DsAnalysis) second = ds_analysis_new (copy, NULL, NULL, NULL);
      g_autoptr (DsDiff) diff = ds_diff_new (first, second, NULL, NULL);
      g_autofree char *text = format_diff (diff);

      g_assert_cmpstr (text, ==, "");
    }
}

TEST (edits_against_the_original)
{
  g_autoptr (DsModel) model = sketch_model ("input x: float[1,6]; y = Reshape(x, {1,2,3});");
  g_autoptr (DsEdits) edits = parse_edits ("--dynamic x:0=N");
  g_autoptr (DsAnalysis) original = ds_analysis_new (model, NULL, NULL, NULL);
  g_autoptr (DsAnalysis) edited = ds_analysis_new (model, edits, NULL, NULL);
  g_autoptr (DsDiff) diff = ds_diff_new (original, edited, NULL, NULL);
  g_autofree char *text = format_diff (diff);

  expect_text (text, "~Input x: float[1, 6] → float[N, 6]");
  expect_text (text, "~Reshape /y: shape: [1, 2, 3] → ");
  expect_text (text, "~Output y: float[1, 2, 3] → float[N, 2, 3]");
}
