/* Reading: where a model comes from, what stays on disk, and the odd ways in which it may be encoded. */
#include "check.h"
#include "expect.h"
#include "folder.h"
#include "model/graph.h"
#include "onnx-fields.h"
#include "wire.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define MODEL "input x: float[N,3]; y = Relu(x);"

static DsModel *
load (GBytes *taken)
{
  g_autoptr (GBytes) bytes = taken;
  g_autoptr (GError) error = NULL;
  DsModel *model = ds_model_new_from_bytes (bytes, &error);

  g_assert_no_error (error);
  return model;
}

/* Takes `pairs`. */
static void
expect_pairs (GStrv pairs, const char *fragment)
{
  g_autofree char *text = g_strjoinv ("|", pairs);

  expect_text (text, fragment);
  g_strfreev (pairs);
}

TEST (paths_in_any_script)
{
  static const char *const paths[] = { "my models/模型 (1).onnx", "-.onnx", "caf\xe9.onnx", "no suffix" };
  g_autoptr (Folder) folder = folder_enter ();

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      write_sketch (paths[i], MODEL);
      g_autoptr (DsModel) model = open_model (paths[i]);
      expect_stated (model, "x", "float[N,3]");
    }
}

TEST (pipe)
{
  g_autoptr (GBytes) bytes = sketch_bytes ("const w: float[5000]; Relu(w)");
  int ends[2];

  g_assert_no_errno (pipe (ends));
  g_assert_true (ds_write_all (ends[1], g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));
  close (ends[1]);

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[0]);
  g_autoptr (DsModel) model = open_model (path);
  close (ends[0]);

  g_autoptr (GBytes) weights = ds_model_read_payload (model, model->tensors[0]->initializer, G_MAXSIZE);
  g_assert_cmpuint (g_bytes_get_size (weights), ==, 20000);
}

TEST (weights_stay_on_disk)
{
  g_autoptr (DsModel) model = sketch_model ("const w: float[1000,1000]; Relu(w)");

  g_assert_cmpuint (ds_arena_get_size (model->arena), <, 100000);
  expect_pairs (ds_model_list_properties (model), "Weights|3.8");
}

TEST (a_file_that_shrinks_while_open)
{
  g_autoptr (Folder) folder = folder_enter ();

  write_sketch ("m.onnx", "const w: float[100,100]; y = Relu(w);");
  g_autoptr (DsModel) model = open_model ("m.onnx");
  g_assert_no_errno (truncate ("m.onnx", 10));

  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_STATIC), ==, 1);
  g_assert_null (ds_model_read_payload (model, model->tensors[0]->initializer, G_MAXSIZE));
}

TEST (a_graph_in_two_parts)
{
  Message *part = message_new ();
  Message *node = message_open (message_open (part, MODEL_GRAPH), GRAPH_NODE);

  message_add_text (node, NODE_INPUT, "y");
  message_add_text (node, NODE_OUTPUT, "z");
  message_add_text (node, NODE_OP, "Neg");

  g_autoptr (DsModel) model = load (join_bytes (sketch_bytes (MODEL), message_finish (part)));
  g_assert_cmpuint (model->n_nodes, ==, 2);
  g_assert_cmpuint (model->n_flaws, ==, 0);
  expect_stated (model, "x", "float[N,3]");
}

TEST (names_that_are_not_text_stay_apart)
{
  static const char names[][4] = { "a\0b", "a\0c", "a\xff\xfe", "a\xff\xfd" };
  Message *part = message_new ();
  Message *graph = message_open (part, MODEL_GRAPH);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    message_add_bytes (message_open (graph, GRAPH_INPUT), VALUE_INFO_NAME, names[i], 3);

  g_autoptr (DsModel) model = load (join_bytes (sketch_bytes (MODEL), message_finish (part)));
  g_assert_cmpuint (model->n_tensors, ==, 2 + G_N_ELEMENTS (names));
  for (guint i = 0; i < model->n_tensors; i++)
    g_assert_true (g_utf8_validate (model->tensors[i]->name, -1, NULL));
}

TEST (ways_to_say_unknown)
{
  g_autoptr (DsModel) model = sketch_model ("input x: float[-1,\"?\",\"\",?,0,\"a b\"]; Relu(x)");

  expect_stated (model, "x", "float[?,?,?,?,0,a b]");
}

TEST (properties)
{
  g_autoptr (DsModel) model = sketch_model ("ir 9; opset 17; metadata \"task\" = \"detect\";"
                                            "const w: float[256] = external \"w.bin\"; Relu(w)");

  expect_pairs (ds_model_list_properties (model), "IR version|9|Opsets|ai.onnx 17");
  expect_pairs (ds_model_list_properties (model), "External data|w.bin|task|detect");
}

TEST (attributes)
{
  g_autoptr (DsModel) model = sketch_model (
      "com.acme::Mine<a=3, b=0.1, c=\"text\", d=[1,2], e=int32[2]{5,6}, f=sequence(float[N,2])>(float[1])");

  expect_pairs (ds_node_list_attributes (model->nodes[0]),
                "a|3|b|0.1|c|text|d|[1, 2]|e|int32[2] = [5, 6]|f|sequence(float[N, 2])");
}
