/* Tells people about a node's operator, from its row. */
#include "ops/ports.h"
#include "ops/registry.h"

#include <dimscope/operators.h>

static const Onnx__FunctionProto *
get_function (const DsNode *node)
{
  return ds_node_is_call (node) ? node->subgraphs[0]->function : NULL;
}

char *
ds_node_format_input_name (const DsNode *node, guint index)
{
  g_return_val_if_fail (node != NULL, NULL);

  const Onnx__FunctionProto *function = get_function (node);

  if (function && index < function->n_input)
    return g_utf8_make_valid (function->input[index], -1);
  return ds_ports_get_name (ds_ports_inputs (ds_find_operator (node)), index);
}

char *
ds_node_format_output_name (const DsNode *node, guint index)
{
  g_return_val_if_fail (node != NULL, NULL);

  const Onnx__FunctionProto *function = get_function (node);

  if (function && index < function->n_output)
    return g_utf8_make_valid (function->output[index], -1);
  return ds_ports_get_name (ds_ports_outputs (ds_find_operator (node)), index);
}

const char *
ds_node_get_summary (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  const DsOperator *row = ds_find_operator (node);

  return row ? _ (row->summary) : NULL;
}

char *
ds_node_format_specification_uri (const DsNode *node)
{
  static const struct
  {
    const char *domain, *before, *after;
  } sites[] = {
    { "", "https://onnx.ai/onnx/operators/onnx__", ".html" },
    { "ai.onnx.ml", "https://onnx.ai/onnx/operators/onnx_aionnxml_", ".html" },
    { "ai.onnx.preview.training", "https://onnx.ai/onnx/operators/onnx_aionnxpreviewtraining_", ".html" },
    { "com.microsoft",
      "https://github.com/microsoft/onnxruntime/blob/main/docs/ContribOperators.md#com.microsoft.", "" },
  };

  g_return_val_if_fail (node != NULL, NULL);

  const DsOperator *row = ds_find_operator (node);

  if (!row || !row->name || (row->traits & DS_TRAIT_UNLISTED))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (sites); i++)
    if (g_str_equal (node->domain, sites[i].domain))
      return g_strconcat (sites[i].before, row->name, sites[i].after, NULL);
  return NULL;
}

char **
ds_node_list_defaults (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  const DsOperator *row = ds_find_operator (node);
  g_auto (GStrv) words = g_strsplit_set (row && row->defaults ? row->defaults : "", " =", -1);
  g_autoptr (GStrvBuilder) absent = g_strv_builder_new ();

  for (char **pair = words; *pair; pair += 2)
    if (!ds_node_find_attribute (node, pair[0]))
      g_strv_builder_add_many (absent, pair[0], pair[1], NULL);
  return g_strv_builder_end (absent);
}

gboolean
ds_node_copies_input (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, FALSE);

  return ds_node_has_trait (node, DS_TRAIT_COPIES);
}
