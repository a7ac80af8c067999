/* What an exported model holds: the new shapes, and all else as it was. */
#include "exporting.h"
#include "model/graph.h"
#include "model/stash.h"
#include "onnx-fields.h"
#include "wire.h"

#define PLAIN "input x: float[N,3,H]; a = Relu(x); y = Flatten(a);"

enum
{
  MODEL_DOC_STRING = 6,
  TYPE_DENOTATION = 6,
  DIM_DENOTATION = 3,
  FUTURE_FIELD = 1000,
};

TEST (shapes_and_edits)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch (PLAIN, "--set N=batch --set H=5");

  expect_stated (model, "x", "float[batch,3,5]");
  expect_stated (model, "a", "float[batch,3,5]");
  expect_stated (model, "y", "float[batch,15]");
  g_assert_cmpuint (model->proto->graph->n_value_info, ==, 1);
}

TEST (requirements_do_not_narrow_the_inputs)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model =
      export_sketch ("input x: float[N,K]; const w: float[4,2]; y = MatMul(x, w);", NULL);

  expect_stated (model, "x", "float[N,K]");
}

TEST (stale_and_unknown_shapes)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch ("input x: float[2,3]; a = Relu(x); b = com.acme::Mine(a);"
                                             "s = SplitToSequence(x); declare a: float[7,7]; y = Neg(a);",
                                             NULL);

  expect_stated (model, "a", "float[2,3]");
  expect_stated (model, "b", "");
  expect_stated (model, "s", "sequence float[1,3]");
}

TEST (subgraphs_get_shapes)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model =
      export_sketch ("input x: float[N,3]; y = If<then_branch=graph { t = Transpose(x); u = Transpose(t); },"
                     "else_branch=graph { e = Neg(x); }>(bool[]);",
                     NULL);

  expect_stated (model, "t", "float[3,N]");
  expect_stated (model, "e", "float[N,3]");
}

TEST (a_loop_with_no_trip_keeps_the_shapes_that_are_still_read)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch (
      "input x: float[N,3]; y, rows = Loop<body=graph { input i: int64[]; input c: bool[]; input sum: float[7,3];"
      "row = Gather(x, i); next = Add(sum, row); output c; output next; output row: float[3]; }>"
      "(Sub(Gather(Shape(x), 0), 1), , x);",
      "--set N=1");

  expect_stated (model, "i", "int64[]");
  expect_stated (model, "c", "bool[]");
  expect_stated (model, "row", "float[3]");
  expect_stated (model, "sum", "float");
}

TEST (nodes_are_sorted)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch ("function f::F(p) { r = Neg(q); q = Abs(p); output r; }"
                                             "y = f::F(a); a = Relu(float[2]); output y;",
                                             NULL);

  g_assert_cmpstr (model->proto->graph->node[0]->op_type, ==, "Relu");
  g_assert_cmpstr (model->proto->functions[0]->node[0]->op_type, ==, "Abs");
}

TEST (clear)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = analyze (PLAIN "declare a: float[N,3,H];", "--set H=5");

  expect_text (join_sentences (ds_analysis_list_export_changes (analysis, DS_EXPORT_CLEAR)),
               "1 declared shape is removed");
  g_assert_true (ds_analysis_export (analysis, "out.onnx", DS_EXPORT_CLEAR, NULL, NULL, NULL));

  g_autoptr (DsModel) model = open_model ("out.onnx");
  expect_stated (model, "a", "");
  expect_stated (model, "y", "float[N,15]");
}

TEST (changes_are_told_beforehand)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) before = analyze (PLAIN, "--set H=5");
  g_autoptr (DsModel) model = export_sketch (PLAIN, "--set H=5");
  g_autoptr (DsAnalysis) after = analyze_file ("out.onnx", NULL);

  expect_text (join_sentences (ds_analysis_list_export_changes (before, DS_EXPORT_DEFAULT)),
               "The input x gets the shape [N, 3, 5]. 1 tensor gets its inferred type");
  g_assert_cmpstr (join_sentences (ds_analysis_list_export_changes (after, DS_EXPORT_DEFAULT)), ==, "");
}

TEST (short_names_are_defined)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch ("input x: float[\"a b\"]; y = Concat<axis=0>(x, float[1]);"
                                             "metadata \"dimscope.define.gone\" = \"1\";",
                                             NULL);

  g_assert_cmpuint (model->proto->n_metadata_props, ==, 1);
  g_assert_true (g_str_has_prefix (model->proto->metadata_props[0]->key, "dimscope.define."));
  g_assert_cmpstr (model->proto->metadata_props[0]->value, ==, "a b");
}

/* Adds a field from a later version of the format. */
static Message *
open_marked (Message *parent, guint number)
{
  Message *message = message_open (parent, number);

  message_add_text (message, FUTURE_FIELD, "from the future");
  return message;
}

static void
add_value (Message *graph, guint number, const char *name, gint64 size)
{
  Message *info = open_marked (graph, number);
  Message *type = open_marked (info, VALUE_INFO_TYPE);
  Message *tensor = open_marked (type, TYPE_TENSOR);
  Message *dim = open_marked (open_marked (tensor, TENSOR_TYPE_SHAPE), SHAPE_DIM);

  message_add_text (info, VALUE_INFO_NAME, name);
  message_add_text (type, TYPE_DENOTATION, "AUDIO");
  message_add_int (tensor, TENSOR_TYPE_ELEM, DS_ELEM_FLOAT);
  message_add_int (dim, DIM_VALUE, size);
  message_add_text (dim, DIM_DENOTATION, "DATA_TIME");
}

static void
add_weight (Message *graph, const char *name, DsPayloadField field, GBytes *noise, gsize size)
{
  Message *tensor = open_marked (graph, GRAPH_INITIALIZER);

  message_add_int (tensor, TENSOR_DIMS, (gint64) size / 4);
  message_add_int (tensor, TENSOR_DATA_TYPE, DS_ELEM_FLOAT);
  message_add_text (tensor, TENSOR_NAME, name);
  message_add_bytes (tensor, field, g_bytes_get_data (noise, NULL), size);
}

/* y = Relu(x), with everything odd that a file may carry. */
static GBytes *
build_odd_model (gint64 input_size, gint64 output_size)
{
  g_autofree char *path = corpus_path ("models/llama-80");
  g_autoptr (GBytes) noise = read_bytes (path);
  Message *model = message_new ();
  Message *graph = open_marked (model, MODEL_GRAPH);
  Message *node = open_marked (graph, GRAPH_NODE);
  Message *attribute = open_marked (node, NODE_ATTRIBUTE);
  Message *pair = open_marked (model, MODEL_METADATA);

  message_add_int (model, MODEL_IR_VERSION, 99);
  message_add_bytes (model, MODEL_DOC_STRING,
                     "a\0b \xff \xef\xbf\xbd"
                     "00",
                     11);
  message_add_int (open_marked (model, MODEL_OPSET), OPSET_VERSION, 17);
  message_add_text (pair, PAIR_KEY, "licence");
  message_add_text (pair, PAIR_VALUE, "MIT");
  message_add_text (open_marked (model, MODEL_FUNCTION), FUNCTION_NAME, "Unused");
  message_add_int (model, FUTURE_FIELD, -1);
  message_add_float (model, FUTURE_FIELD + 1, 0.5F);
  message_add_bytes (model, FUTURE_FIELD + 2, g_bytes_get_data (noise, NULL), 1100000);
  message_add_text (model, DS_STASH_NUMBER, "the highest number");

  message_add_text (node, NODE_INPUT, "x");
  message_add_text (node, NODE_OUTPUT, "y\xfe");
  message_add_text (node, NODE_OP, "Relu");
  message_add_text (attribute, ATTRIBUTE_NAME, "engine");
  message_add_bytes (attribute, ATTRIBUTE_STRING, g_bytes_get_data (noise, NULL), 1100000);
  message_add_int (attribute, ATTRIBUTE_KIND, 77);
  add_weight (graph, "small", DS_PAYLOAD_RAW, noise, 16);
  add_weight (graph, "large", DS_PAYLOAD_RAW, noise, 600000);
  add_weight (graph, "small typed", DS_PAYLOAD_FLOATS, noise, 16);
  add_weight (graph, "large typed", DS_PAYLOAD_FLOATS, noise, 600000);
  add_value (graph, GRAPH_INPUT, "x", input_size);
  add_value (graph, GRAPH_OUTPUT, "y\xfe", output_size);
  return message_finish (model);
}

TEST (all_else_survives_byte_for_byte)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_bytes ("in.onnx", build_odd_model (-1, 2));
  write_bytes ("expected.onnx", build_odd_model (5, 5));
  export_file ("in.onnx", "--shape x:5", "out.onnx");
  g_assert_true (files_are_equal ("out.onnx", "expected.onnx"));
}

TEST (a_second_export_changes_nothing)
{
  static const char *const names[] = {
    "models/bert",           "models/maskrcnn",           "models/greedy-lstm",
    "models/swin",           "cases/dim-value-minus-one", "cases/unsorted-nodes",
    "cases/if-squeeze-rank", "cases/nonzero-named-output"
  };
  g_autoptr (Folder) folder = folder_enter ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = corpus_path (names[i]);

      export_file (path, NULL, "first.onnx");
      export_file (path, NULL, "again.onnx");
      export_file ("first.onnx", NULL, "second.onnx");
      if (!files_are_equal ("first.onnx", "again.onnx") || !files_are_equal ("first.onnx", "second.onnx"))
        g_test_fail_printf ("%s changes", names[i]);
    }
}
