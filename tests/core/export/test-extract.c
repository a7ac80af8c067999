/* Reproducers: small, with the same problem, and with nothing that should stay private. */
#include "exporting.h"
#include "model/graph.h"

#include <glib/gstdio.h>

/* Writes r.onnx, and returns what it is said to hold. */
static const char *
extract_file (const char *path, const char *edits, const char *node, DsExtractFlags flags)
{
  g_autoptr (DsAnalysis) analysis = analyze_file (path, edits);
  g_autoptr (GError) error = NULL;
  GStrv contents = ds_analysis_extract (
      analysis, ds_model_find_node (ds_analysis_get_model (analysis), node, NULL), "r.onnx", flags, &error);

  g_assert_no_error (error);
  return join_sentences (contents);
}

static void
expect_problem (DsCause cause)
{
  g_autoptr (DsAnalysis) analysis = analyze_file ("r.onnx", NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, >, 0);
  g_assert_cmpint (ds_problem_get_cause (problems[0]), ==, cause);
}

/* Plain and anonymous, the reproducer at /y has that problem and so many nodes. */
static void
reproduce (const char *sketch, const char *edits, DsCause cause, guint n_nodes)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_sketch ("m.onnx", sketch);
  for (DsExtractFlags flags = DS_EXTRACT_DEFAULT; flags <= DS_EXTRACT_ANONYMIZE; flags++)
    {
      expect_no_text (extract_file ("m.onnx", edits, "/y", flags), "Not quite");
      expect_problem (cause);

      g_autoptr (DsModel) model = open_model ("r.onnx");
      g_assert_cmpuint (model->n_nodes, ==, n_nodes);
    }
}

TEST (bert_past_its_longest_sequence)
{
  g_autofree char *path = corpus_path ("models/bert");
  g_autoptr (Folder) folder = folder_enter ();
  GStatBuf status;

  extract_file (path, "--set seq=513", "/m/Expand", DS_EXTRACT_DEFAULT);
  g_assert_no_errno (g_stat ("r.onnx", &status));
  g_assert_cmpint (status.st_size, <, 20000);
  expect_problem (DS_CAUSE_CONFLICT);
}

TEST (conflicts)
{
  reproduce ("input x: float[N,K]; const w: float[4,2]; y = MatMul(Relu(Neg(x)), w); z = Neg(y);",
             "--set K=5", DS_CAUSE_CONFLICT, 1);
  reproduce ("input x: float[2,3]; y = Reshape(Relu(x), Concat<axis=0>({4}, {2}));", NULL, DS_CAUSE_CONFLICT,
             2);
  reproduce ("input s: int64[2]; y = Reshape(float[6], s);", "--value s=[4,2]", DS_CAUSE_CONFLICT, 1);
}

TEST (conflicts_that_depend_on_formulas)
{
  reproduce ("input x: float[N,2]; y = Concat<axis=1>(Relu(x), Pad(x, {0,0,1,0}));", NULL, DS_CAUSE_CONFLICT,
             2);
}

TEST (losses)
{
  reproduce ("y = com.acme::Mine(Relu(float[N,3])); z = Neg(y);", NULL, DS_CAUSE_NO_RULE, 1);
  reproduce ("y = NonZero(Relu(float[N,3]));", NULL, DS_CAUSE_DATA, 1);
  reproduce ("const s: int64[2] = external; y = Reshape(float[N], s);", NULL, DS_CAUSE_MISSING_DATA, 1);
  reproduce ("y = Relu(Neg(float[2])); declare y: float[3]; z = Neg(y);", NULL, DS_CAUSE_STALE_DECLARATION,
             1);
}

TEST (broken_graphs)
{
  reproduce ("y = Add(Relu(float[2]), nowhere);", NULL, DS_CAUSE_BROKEN_GRAPH, 1);
  reproduce ("y = Add(Relu(float[2]), int64[2]);", NULL, DS_CAUSE_BROKEN_GRAPH, 1);
  reproduce ("a = Neg(y); y = Neg(a);", NULL, DS_CAUSE_BROKEN_GRAPH, 2);
}

TEST (inside_functions_and_subgraphs)
{
  reproduce (
      "function f::F<k>(p) { r = Reshape(Flatten<axis=@k>(p), {7}); output r; } y = f::F<k=1>(float[2,3]);",
      NULL, DS_CAUSE_CONFLICT, 3);
  reproduce ("input x: float[2]; a = Relu(x); z = Loop<body=graph { input i: int64[]; input c: bool[];"
             "const w: float[3]; y = Add(a, w); output c; output y; }>(3, );",
             NULL, DS_CAUSE_CONFLICT, 2);
}

TEST (outputs_have_a_rank)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_sketch ("m.onnx", "y = Relu(float[N,3]); output y: float;");
  extract_file ("m.onnx", NULL, "/y", DS_EXTRACT_DEFAULT);

  g_autoptr (DsModel) model = open_model ("r.onnx");
  expect_stated (model, "y", "float[?,?]");
}

TEST (nothing_private)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_sketch ("m.onnx", "metadata \"owner\" = \"hidden note\"; input secret_x: uint8[secret_n];"
                          "const secret_w: uint8[6] = {104,105,100,100,101,110};"
                          "const secret_e: uint8[6] = external \"hidden.bin\";"
                          "secret_c = Constant<value=uint8[6]{104,105,100,100,101,110}>();"
                          "secret_y = com.secret::secret_op<secret_a=\"secret text\">"
                          "(secret_x, secret_w, secret_e, secret_c);");
  expect_text (extract_file ("m.onnx", NULL, "/secret_y", DS_EXTRACT_DEFAULT), "The names of its nodes");
  g_assert_false (file_holds ("r.onnx", "hidden"));
  g_assert_true (file_holds ("r.onnx", "secret"));

  expect_text (extract_file ("m.onnx", NULL, "/secret_y", DS_EXTRACT_ANONYMIZE), "/secret_y is now n");
  g_assert_false (file_holds ("r.onnx", "hidden"));
  g_assert_false (file_holds ("r.onnx", "secret"));
}

TEST (never_over_the_model)
{
  g_autoptr (Folder) folder = folder_enter ();
  GError *error = NULL;

  write_sketch ("m.onnx", "Relu(float[2])");

  g_autoptr (DsAnalysis) analysis = analyze_file ("m.onnx", NULL);
  g_assert_null (ds_analysis_extract (analysis, ds_analysis_get_model (analysis)->nodes[0], "./m.onnx",
                                      DS_EXTRACT_DEFAULT, &error));
  expect_error (&error, DS_ERROR_EXPORT, "the model itself");
}
