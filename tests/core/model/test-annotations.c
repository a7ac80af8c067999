/* A node's attributes by type, and the source line in its doc string or metadata. */
#include "check.h"
#include "onnx-fields.h"
#include "wire.h"

TEST (attributes_come_in_their_types)
{
  g_autoptr (DsModel) model =
      sketch_model ("y = com.acme::Mine<i=0, is=[2,-3], f=0.5, s=\"same\">(float[2]);");
  const DsNode *node = ds_model_find_node (model, "/y", NULL);
  g_auto (GStrv) strings = ds_node_list_strings (node, "s");
  guint count;

  g_assert_cmpint (ds_node_get_integers (node, "i", &count)[0], ==, 0);
  g_assert_cmpint (ds_node_get_integers (node, "is", &count)[1], ==, -3);
  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpfloat (ds_node_get_floats (node, "f", &count)[0], ==, 0.5);
  g_assert_cmpstr (strings[0], ==, "same");
  g_assert_null (ds_node_get_integers (node, "f", &count));
  g_assert_null (ds_node_list_strings (node, "absent"));
}

TEST (element_types_have_a_kind_and_a_size)
{
  g_autoptr (DsModel) model =
      sketch_model ("input a: bfloat16[2]; input b: uint4[2]; input s: sequence(float[2]); Identity(a)");
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  guint bits;

  g_assert_cmpint (ds_analysis_get_element_kind (analysis, ds_model_find_tensor (model, "a", NULL), &bits),
                   ==, DS_ELEMENTS_FLOAT);
  g_assert_cmpuint (bits, ==, 16);
  g_assert_cmpint (ds_analysis_get_element_kind (analysis, ds_model_find_tensor (model, "b", NULL), &bits),
                   ==, DS_ELEMENTS_INTEGER);
  g_assert_cmpuint (bits, ==, 4);
  g_assert_cmpint (ds_analysis_get_element_kind (analysis, ds_model_find_tensor (model, "s", NULL), NULL), ==,
                   DS_ELEMENTS_UNKNOWN);
}

static void
expect_source (const char *doc, const char *metadata, const char *expected)
{
  Message *message = message_new ();
  Message *node = message_open (message_open (message, MODEL_GRAPH), GRAPH_NODE);
  Message *entry = message_open (node, NODE_METADATA);

  message_add_text (node, NODE_NAME, "n");
  message_add_text (node, NODE_OP, "Relu");
  message_add_text (node, NODE_DOC, doc);
  message_add_text (entry, PAIR_KEY, "pkg.torch.onnx.stack_trace");
  message_add_text (entry, PAIR_VALUE, metadata);

  g_autoptr (GBytes) bytes = message_finish (message);
  g_autoptr (DsModel) model = ds_model_new_from_bytes (bytes, NULL);
  g_autofree char *source = ds_node_format_source (ds_model_find_node (model, "n", NULL));
  g_assert_cmpstr (source, ==, expected);
}

TEST (the_source_is_the_innermost_line_outside_pytorch)
{
  expect_source (
      "",
      "File \"/src/main.py\", line 3, in forward\n    return self.net(x)\n"
      "  File \"/src/net.py\", line 12, in forward\n    x = self.act(x)\n"
      "  File \"/lib/torch/nn/modules/activation.py\", line 133, in forward\n    return F.relu(input)",
      "net.py:12 in forward\nx = self.act(x)");
  expect_source (
      "/lib/torch/nn/functional.py(1704): relu\nC:\\src\\net.py(12): forward\n/src/main.py(3): <module>\n",
      "", "net.py:12 in forward");
  expect_source ("Only words.", "", NULL);
}
