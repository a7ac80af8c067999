/* Sizes, dims at sizes, and the sizes that a model accepts. */
#include "check.h"
#include "expect.h"
#include "formula.h"

#define FREE "input a: float[A]; input b: float[B]; input c: float[C]; y = Concat<axis=0>(a, b, c);"

/* The space of three dims A, B and C, of which `condition` is stated. */
static DsSizeSpace *
space_where (const char *condition)
{
  g_autofree char *edits = g_strdup_printf ("--assume '%s'", condition);
  g_autoptr (DsAnalysis) analysis = analyze (FREE, edits);

  return ds_size_space_new (analysis);
}

static DsSizes *
parse (const char *text)
{
  g_autoptr (DsAnalysis) analysis = analyze (FREE, NULL);

  return text ? ds_sizes_parse (analysis, text, NULL) : NULL;
}

static void
expect_sizes (DsSizes *taken, const char *expected)
{
  g_autoptr (DsSizes) sizes = taken;
  g_autofree char *text = sizes ? ds_sizes_to_string (sizes) : NULL;

  g_assert_cmpstr (text, ==, expected);
}

static void
expect_range (const char *condition, const char *held, const char *expected)
{
  g_autoptr (DsSizeSpace) space = space_where (condition);
  g_autoptr (DsSizes) others = parse (held);
  g_autofree char *text = NULL;
  gint64 least, most, step;
  gboolean has_gaps;

  if (ds_size_space_get_range (space, others, "A", &least, &most, &step, &has_gaps))
    text = g_strdup_printf ("%d to %d by %d%s", (int) least, most == G_MAXINT64 ? -1 : (int) most, (int) step,
                            has_gaps ? " with gaps" : "");
  g_assert_cmpstr (text, ==, expected);
}

static void
expect_nearest (const char *condition, const char *text, const char *held, const char *expected)
{
  g_autoptr (DsSizeSpace) space = space_where (condition);
  g_autoptr (DsSizes) sizes = parse (text);

  expect_sizes (ds_size_space_find_nearest (space, sizes, held), expected);
}

TEST (sizes_are_read_as_people_type_them)
{
  g_autoptr (DsAnalysis) analysis = analyze ("Relu(float[batch, \"a, b\"])", NULL);
  g_autoptr (GError) error = NULL;

  expect_sizes (ds_sizes_parse (analysis, " batch = 2 , 'a, b'=0,", NULL), "batch=2,'a, b'=0");
  g_assert_null (ds_sizes_parse (analysis, "bacth=2", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "nearest is “batch”");
  g_assert_null (ds_sizes_parse (analysis, "batch=-2", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "batch=-2");
  g_assert_null (ds_sizes_parse (analysis, "batch=2,batch=3", &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, "twice");
}

TEST (dims_have_kinds_and_values)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("y = MaxPool<kernel_shape=[2], strides=[2]>(float[A,3,B]); z = NonZero(y);", NULL);
  const DsTensor *y = ds_model_find_tensor (ds_analysis_get_model (analysis), "y", NULL);
  const DsTensor *z = ds_model_find_tensor (ds_analysis_get_model (analysis), "z", NULL);
  g_autoptr (DsSizes) sizes = parse ("B=9");

  g_assert_cmpint (ds_analysis_get_dim_kind (analysis, y, 0), ==, DS_DIM_SYMBOL);
  g_assert_cmpint (ds_analysis_get_dim_kind (analysis, y, 1), ==, DS_DIM_NUMBER);
  g_assert_cmpint (ds_analysis_get_dim_kind (analysis, y, 2), ==, DS_DIM_FORMULA);
  g_assert_cmpint (ds_analysis_get_dim_kind (analysis, y, 3), ==, DS_DIM_VARYING);
  g_assert_cmpint (ds_analysis_evaluate_dim (analysis, y, 0, sizes), ==, -1);
  g_assert_cmpint (ds_analysis_evaluate_dim (analysis, y, 1, sizes), ==, 3);
  g_assert_cmpint (ds_analysis_evaluate_dim (analysis, y, 2, sizes), ==, 4);
  g_assert_cmpint (ds_analysis_evaluate_dim (analysis, z, 1, sizes), ==, -1);
  ds_sizes_set (sizes, ds_analysis_get_dim (analysis, z, 1, NULL), 17);
  g_assert_cmpint (ds_analysis_evaluate_dim (analysis, z, 1, sizes), ==, 17);
}

TEST (a_dim_lists_the_definitions_that_it_needs)
{
  g_autoptr (DsAnalysis) analysis =
      analyze ("input a: float[\"a b\"]; input b: float[\"c d\"]; y = Tile(a, {2}); z = Tile(b, {3});"
               "output y; output z;",
               NULL);
  const DsTensor *z = ds_model_find_tensor (ds_analysis_get_model (analysis), "z", NULL);
  g_auto (GStrv) pairs =
      ds_analysis_list_definitions_in (analysis, ds_analysis_get_dim (analysis, z, 0, NULL));

  g_assert_cmpuint (g_strv_length (pairs), ==, 2);
  g_assert_cmpstr (pairs[1], ==, "c d");
}

TEST (a_refusal_names_the_node)
{
  g_autoptr (DsAnalysis) analysis = analyze ("y = Reshape(float[A], {-1,8});", NULL);
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsSizes) sizes = parse ("A=12");
  g_autoptr (GError) error = NULL;
  const DsCondition *broken;
  gboolean assumed;

  g_assert_false (ds_size_space_check (space, sizes, &broken, &assumed, &error));
  g_assert_false (assumed);
  g_assert_cmpstr (ds_node_get_name (ds_condition_get_node (broken)), ==, "/y");
  expect_error (&error, DS_ERROR_REFUSED, "/y cannot run at A=12: it needs A % 8 == 0.");
  ds_sizes_set (sizes, "A", 16);
  g_assert_true (ds_size_space_check (space, sizes, NULL, NULL, NULL));
}

TEST (pins_can_be_set_aside)
{
  g_autoptr (DsAnalysis) analysis = analyze ("y = Reshape(float[A], {-1,8});", "--set A=16");
  g_autoptr (DsSizeSpace) pinned = ds_size_space_new (analysis);
  g_autoptr (DsSizeSpace) unpinned = ds_size_space_new_unpinned (analysis, NULL);
  g_autoptr (DsSizes) sizes = parse ("A=24");

  g_assert_false (ds_size_space_check (pinned, sizes, NULL, NULL, NULL));
  g_assert_true (ds_size_space_check (unpinned, sizes, NULL, NULL, NULL));
  g_assert_cmpint (ds_size_space_find_next (pinned, NULL, "A", 16, 1), ==, -1);
  g_assert_cmpint (ds_size_space_find_next (unpinned, NULL, "A", 16, 1), ==, 24);
  expect_sizes (ds_size_space_choose_example (pinned, sizes), "A=16");
}

TEST (ranges)
{
  expect_range ("B >= 1", NULL, "0 to -1 by 1");
  expect_range ("A % 8 == 0 and A >= 1", NULL, "8 to -1 by 8");
  expect_range ("A % 8 == 3 and A <= 100", NULL, "3 to 99 by 8");
  expect_range ("A % 8 < 3", NULL, "0 to -1 by 1 with gaps");
  expect_range ("A + B <= 1024 and B >= 1", NULL, "0 to 1023 by 1");
  expect_range ("A + B <= 1024 and B >= 1", "B=24", "0 to 1000 by 1");
  expect_range ("A + B <= 1024", "B=2000", NULL);
  expect_range ("A == B + C", "B=700000,C=5", "700005 to 700005 by 1");
  expect_range ("A >= B or A == 1", "B=90000", "1 to -1 by 1 with gaps");
}

TEST (steps_agree_with_trying_every_size)
{
  static const char *const conditions[] = {
    "(A + 3) // 4 == 2 * ((A + 7) // 8)",
    "A * B % 6 == 0",
    "A == B or A == 1 or A >= 300",
    "A * A <= 9000 + B",
    "B % max(A, 1) == 0",
    "A // 32 == B // 4",
    "min(A, 200) + B >= 150",
    "floor(A * 0.7) % 5 == 1",
  };

  for (guint i = 0; i < G_N_ELEMENTS (conditions); i++)
    {
      g_autoptr (DsSizeSpace) space = space_where (conditions[i]);
      g_autoptr (DsSizes) others = parse ("B=40");
      g_autoptr (Sizes) oracle = sizes_new_defined (NULL, 0);
      gint64 last = -1;

      g_test_message ("%s", conditions[i]);
      sizes_set (oracle, "B", 40);
      for (gint64 size = 0; size < 400; size++)
        {
          sizes_set (oracle, "A", size);
          if (sizes_evaluate (oracle, conditions[i]) == 0)
            continue;
          g_assert_cmpint (ds_size_space_find_next (space, others, "A", last, 1), ==, size);
          g_assert_cmpint (ds_size_space_find_next (space, others, "A", size, -1), ==, last);
          last = size;
        }
      g_assert_cmpint (last, >, 0);
    }
}

TEST (nearest_sizes)
{
  expect_nearest ("A % 8 == 0 and B % 8 == 0", "A=27,B=30", NULL, "A=24,B=32");
  expect_nearest ("A == B + C", "A=10,B=4,C=5", "C", "A=10,B=5,C=5");
  expect_nearest ("A >= B or A == 1", "A=2,B=9", "B", "A=9,B=9");
  expect_nearest ("A + B <= 1024", "A=2000,B=2000", NULL, "A=1023,B=1");
  expect_nearest ("A <= 512", "A=600", "A", NULL);
}

TEST (dims_follow_from_others)
{
  g_autoptr (DsSizeSpace) space = space_where ("A == B + C");
  DsSizes *two = parse ("B=4,C=5"), *one = parse ("B=4");

  ds_size_space_derive (space, two);
  expect_sizes (two, "B=4,C=5,A=9");
  ds_size_space_derive (space, one);
  expect_sizes (one, "B=4");
}

TEST (wishes_are_kept_where_they_can_be)
{
  g_autoptr (DsSizeSpace) space = space_where ("A % 8 == 0 and C == A + B");
  g_autoptr (DsSizes) wishes = parse ("A=30,B=100");

  expect_sizes (ds_size_space_choose_example (space, wishes), "A=32,B=100,C=132");
}

/* The requirements and the dims are evaluated from their text, by the tests' own evaluator. */
static guint
count_alike_in_example (const char *name)
{
  g_autoptr (DsModel) model = corpus_model (name);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  g_autoptr (DsSizeSpace) space = ds_size_space_new (analysis);
  g_autoptr (DsSizes) example = ds_size_space_choose_example (space, NULL);
  g_autoptr (Sizes) oracle = sizes_new (analysis);
  g_autoptr (GHashTable) texts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) values = g_hash_table_new (NULL, NULL);
  g_autofree char *text = ds_sizes_to_string (example);
  guint n_requirements, n_tensors;
  const DsCondition *const *requirements = ds_analysis_get_requirements (analysis, &n_requirements);
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);

  for (const char *const *symbol = ds_sizes_get_names (example); *symbol; symbol++)
    sizes_set (oracle, *symbol, ds_sizes_get (example, *symbol));
  for (guint i = 0; i < n_requirements; i++)
    g_assert_true (sizes_evaluate (oracle, ds_condition_get_expression (requirements[i])) == 1);
  for (guint i = 0; i < n_tensors; i++)
    for (int axis = 0; ds_analysis_get_status (analysis, tensors[i]) == DS_STATUS_SYMBOLIC
                       && axis < ds_analysis_get_rank (analysis, tensors[i]);
         axis++)
      {
        const char *dim = ds_analysis_get_dim (analysis, tensors[i], axis, NULL);
        gint64 size = ds_analysis_evaluate_dim (analysis, tensors[i], axis, example);

        if (!g_hash_table_add (texts, (gpointer) dim))
          continue;
        g_assert_cmpint (size, ==, (gint64) sizes_evaluate (oracle, dim));
        g_hash_table_add (values, GSIZE_TO_POINTER (size));
      }
  g_test_message ("%s at %s: %u dims, %u numbers", name, text, g_hash_table_size (texts),
                  g_hash_table_size (values));
  return g_hash_table_size (texts) - g_hash_table_size (values);
}

TEST (examples_tell_dims_apart)
{
  g_assert_cmpuint (count_alike_in_example ("models/bert"), ==, 0);
  g_assert_cmpuint (count_alike_in_example ("models/unet-diffusion"), ==, 0);
  g_assert_cmpuint (count_alike_in_example ("models/wav2vec2"), ==, 0);

  /* min(total, seq + past) is one of the two, whatever the sizes. */
  g_assert_cmpuint (count_alike_in_example ("models/gpt2-past"), ==, 1);
  g_assert_cmpuint (count_alike_in_example ("models/llama-32"), ==, 1);
}

TEST (examples_of_long_formulas_are_accepted_and_evaluated)
{
  count_alike_in_example ("models/maskrcnn");
  count_alike_in_example ("models/swin");
}

TEST (odd_names_are_read_back)
{
  static const char *const names[] = { " a", "a ", "a,b", "a[", "a]", "it's", "'a'", "a=b", "a;b" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *sketch = g_strdup_printf ("input x: float[\"%s\",\"n'\"]; y = Relu(x);", names[i]);
      g_autoptr (DsAnalysis) analysis = analyze (sketch, NULL);
      g_autoptr (DsSizes) sizes = ds_sizes_new ();

      ds_sizes_set (sizes, names[i], 2);
      ds_sizes_set (sizes, "n'", 3);

      g_autofree char *text = ds_sizes_to_string (sizes);
      g_autoptr (DsSizes) read = ds_sizes_parse (analysis, text, NULL);

      g_assert_nonnull (read);
      g_assert_cmpint (ds_sizes_get (read, names[i]), ==, 2);
      g_assert_cmpint (ds_sizes_get (read, "n'"), ==, 3);
    }
}
