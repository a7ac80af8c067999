/* The three fuzzers: of the reader, of the engine, and of typed text. */
#include "export/encode.h"
#include "expr/algebra.h"
#include "fuzz.h"
#include "sketch.h"

enum
{
  LARGEST_PAYLOAD = 1024 * 1024,
};

static DsModel *
load (GBytes *bytes)
{
  GError *error = NULL;
  DsModel *model = ds_model_new_from_bytes (bytes, &error);

  if (model == NULL)
    assert_error (&error);
  return model;
}

static GBytes *
encode (const DsModel *model)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (DsContent) content = ds_encode_model (arena, model, model->proto);
  g_autoptr (GFile) file = g_file_new_for_path (scratch_path ("encoded.onnx"));

  g_assert_true (ds_content_write (content, g_file_peek_path (file), NULL, NULL));
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

void
fuzz_reader (GBytes *bytes)
{
  g_autoptr (DsModel) model = load (bytes);

  if (model == NULL)
    return;
  assert_texts (ds_model_list_properties (model));
  for (guint i = 0; i < model->n_nodes; i++)
    {
      assert_text (model->nodes[i]->name);
      assert_texts (ds_node_list_attributes (model->nodes[i]));
    }
  for (guint i = 0; i < model->n_tensors; i++)
    if (model->tensors[i]->initializer != NULL)
      g_bytes_unref (ds_model_read_payload (model, model->tensors[i]->initializer, LARGEST_PAYLOAD));

  g_autoptr (GBytes) once = encode (model);
  g_autoptr (DsModel) again = load (once);
  g_assert_nonnull (again);
  g_assert_cmpuint (again->n_nodes, ==, model->n_nodes);
  g_assert_cmpuint (again->n_tensors, ==, model->n_tensors);

  g_autoptr (GBytes) twice = encode (again);
  g_assert_true (g_bytes_equal (once, twice));
}

/* The model's version seeds the choices, so that they stay the same while a finding is made smaller. */
void
fuzz_engine (GBytes *bytes)
{
  g_autoptr (DsModel) model = load (bytes);

  if (model == NULL)
    return;

  g_autoptr (GRand) random = g_rand_new_with_seed ((guint32) model->proto->model_version);
  g_autoptr (DsAnalysis) plain = exercise (model, NULL, random);
  g_assert_nonnull (plain);

  g_autoptr (DsEdits) edits = make_up_edits (plain, random);
  g_autofree char *arguments = ds_edits_to_arguments (edits);
  g_debug ("Edits: %s", arguments);
  g_autoptr (DsAnalysis) edited = exercise (model, edits, random);
  if (edited != NULL)
    count_differences (plain, edited);

  /* A copy that shares nothing, and a neighbour. */
  g_autoptr (DsModel) copy = load (bytes);
  g_autoptr (DsAnalysis) same = ds_analysis_new (copy, NULL, NULL, NULL);
  g_autoptr (GBytes) mutated = mutate_model (bytes, NULL, g_rand_int (random));
  g_autoptr (DsModel) mutant = mutated != NULL ? load (mutated) : NULL;
  g_autoptr (DsAnalysis) other = mutant != NULL ? ds_analysis_new (mutant, NULL, NULL, NULL) : NULL;

  g_assert_cmpuint (count_differences (plain, same), ==, 0);
  if (other != NULL)
    count_differences (plain, other);
}

static DsExpr
look_up_name (const char *name, gpointer algebra, GError **error)
{
  return ds_algebra_get_symbol (algebra, g_str_hash (name) % ds_algebra_count_symbols (algebra));
}

static void
try_formula (const char *text)
{
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  g_autoptr (GError) error = NULL;

  ds_symbol_new (algebra, DS_SYMBOL_INPUT, "a", NULL);
  ds_symbol_new (algebra, DS_SYMBOL_INPUT, "b", NULL);
  ds_symbol_new (algebra, DS_SYMBOL_INPUT, "no identifier", NULL);

  DsExpr formula = ds_parse (text, look_up_name, algebra, &error);
  assert_text (error != NULL ? error->message : ds_print (algebra, ds_simplify (formula)));
}

static void
try_edits (const DsEdits *edits)
{
  static DsModel *model;
  g_autoptr (GRand) random = g_rand_new_with_seed (0);

  if (model == NULL)
    model = sketch_model ("input x: float[N,3,H]; input \"input:0\": float[1,6]; input size: int64[2];"
                          "input flag: bool[]; input any: float; input scale: float[1] = {2.0};"
                          "a = Flatten(x); b = Reshape(\"input:0\", {1,2,3}); c = Reshape(x, size);"
                          "d = NonZero(x); e = com.acme::Mine(any, flag, scale); output a; output b;");
  g_free (ds_edits_to_arguments (edits));
  g_autoptr (DsAnalysis) analysis = exercise (model, edits, random);
}

/* What was read from a file must come back the same from a file that we wrote. */
static void
try_file (GBytes *bytes)
{
  const char *path = scratch_path ("edits.txt");
  g_autoptr (DsEdits) edits = ds_edits_new ();
  g_autoptr (DsEdits) again = ds_edits_new ();
  GError *error = NULL;
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  g_assert_true (g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  if (!ds_edits_load (edits, path, &error))
    {
      assert_error (&error);
      return;
    }
  path = scratch_path ("edits.txt");
  g_assert_true (ds_edits_save (edits, path, NULL) && ds_edits_load (again, path, NULL));
  g_assert_cmpuint (ds_edits_get_count (again), ==, ds_edits_get_count (edits));
  for (guint i = 0; i < ds_edits_get_count (edits); i++)
    g_assert_cmpstr (ds_edits_get (again, i, NULL), ==, ds_edits_get (edits, i, NULL));
  try_edits (edits);
}

void
fuzz_text (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *text = g_strndup (size > 0 ? data : "", size);

  try_file (bytes);
  if (g_utf8_validate (text, -1, NULL))
    try_formula (text);
  for (DsEditKind kind = DS_EDIT_SET; kind < ds_edit_count_kinds (); kind++)
    {
      g_autoptr (DsEdits) edits = ds_edits_new ();
      GError *error = NULL;

      if (ds_edits_add (edits, kind, text, &error))
        try_edits (edits);
      else
        assert_error (&error);
    }
}
