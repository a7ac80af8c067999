/* What rewrites ask of a round: the tensors as they stand now, and what is known of them. */
#include "rewrite/simplify/round.h"

#include "rewrite/simplify/constants.h"

#include <math.h>

/* ONNX Runtime updates the mean and the variance of a BatchNormalization in place while it trains. */
static void
note_overwritten (DsRound *round, const DsNode *node)
{
  for (guint k = 3; k < node->n_inputs && node->n_outputs > 1; k++)
    if (node->inputs[k] != NULL && ds_node_is (node, "BatchNormalization"))
      ds_round_notes (round, node->inputs[k])->is_overwritten = TRUE;
}

DsRound *
ds_round_new (const DsAnalysis *analysis, gint64 *bytes_in_memory)
{
  DsModel *model = ds_analysis_get_model (analysis);
  DsArena *arena = ds_arena_new ();
  DsRound round = { analysis,
                    model,
                    ds_rebuild_new (model),
                    arena,
                    g_array_sized_new (FALSE, TRUE, sizeof (DsNotes), model->n_tensors),
                    ds_arena_alloc (arena, model->n_nodes + 1),
                    .undo = g_ptr_array_new (),
                    ds_twins_new (),
                    ds_constants_new (model, bytes_in_memory),
                    ds_shape_values_new () };

  for (guint i = 0; i < model->n_nodes; i++)
    note_overwritten (&round, model->nodes[i]);
  return ds_arena_copy (arena, &round, sizeof round);
}

void
ds_round_free (DsRound *round)
{
  ds_shape_values_free (round->shape_values);
  ds_constants_free (round->constants);
  g_hash_table_unref (round->twins);
  g_ptr_array_unref (round->undo);
  g_array_unref (round->notes);
  g_clear_error (&round->error);
  ds_rebuild_free (round->rebuild);
  ds_arena_free (round->arena);
}

DsNotes *
ds_round_notes (DsRound *round, const DsTensor *tensor)
{
  if (tensor->id >= round->notes->len)
    g_array_set_size (round->notes, tensor->id + 1);
  return &g_array_index (round->notes, DsNotes, tensor->id);
}

const DsTensor *
ds_round_resolve (DsRound *round, const DsTensor *tensor)
{
  tensor = ds_rebuild_resolve (round->rebuild, tensor);
  return tensor != NULL && ds_round_notes (round, tensor)->alias != NULL
             ? ds_round_notes (round, tensor)->alias
             : tensor;
}

const DsTensor *
ds_round_input (DsRound *round, const DsNode *node, guint index)
{
  return ds_round_resolve (round, ds_rebuild_get_input (round->rebuild, node, index));
}

const DsValue *
ds_round_value (DsRound *round, const DsTensor *tensor)
{
  if (tensor == NULL)
    return &ds_value_unknown;

  DsNotes *notes = ds_round_notes (round, tensor);

  if (notes->value == NULL && tensor->id < round->model->n_tensors)
    notes->value = ds_value_simplify (round->arena, ds_analysis_get_value (round->analysis, tensor));
  return notes->value != NULL ? notes->value : &ds_value_unknown;
}

DsShape
ds_round_shape (DsRound *round, const DsTensor *tensor)
{
  return ds_round_value (round, tensor)->shape;
}

DsList
ds_round_list (DsRound *round, const DsNode *node, const char *name, guint index)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);

  if (attribute != NULL)
    {
      DsExpr *items = ds_arena_array (round->arena, DsExpr, attribute->n_ints + 1);

      for (gsize i = 0; i < attribute->n_ints; i++)
        items[i] = ds_int (attribute->ints[i]);
      return (DsList){ (int) attribute->n_ints, items };
    }
  if (index >= node->n_inputs || node->inputs[index] == NULL)
    return (DsList){ 0 };

  const DsValue *value = ds_round_value (round, node->inputs[index]);

  return (DsList){ value->items != NULL ? ds_shape_count_items (value->shape) : -1, value->items };
}

gboolean
ds_round_understands (DsRound *round, const DsNode *node)
{
  return node->n_outputs > 0 && node->outputs[0] != NULL && ds_analysis_is_live (round->analysis, node->graph)
         && !ds_analysis_has_failed (round->analysis, node) && !ds_node_is_call (node)
         && ds_node_has_rule (node);
}

const DsNode *
ds_round_producer (DsRound *round, const DsTensor *tensor, const char *op)
{
  const DsNode *node = tensor != NULL ? tensor->producer : NULL;

  if (node == NULL || node->id >= round->model->n_nodes || round->is_touched[node->id])
    return NULL;
  if (!ds_node_is (node, op) || node->outputs[0] != tensor)
    return NULL;
  return ds_round_understands (round, node) ? node : NULL;
}

const DsNode *
ds_round_sole_producer (DsRound *round, const DsNode *node, guint index, const char *op)
{
  const DsTensor *tensor = ds_round_input (round, node, index);

  if (tensor == NULL || tensor != node->inputs[index] || tensor->n_consumers != 1 || tensor->is_output
      || tensor->is_mentioned || tensor->graph != node->graph)
    return NULL;
  return ds_round_producer (round, tensor, op);
}

static gboolean
must_keep_name (const DsTensor *tensor)
{
  return (tensor->is_output && tensor->graph->function == NULL) || tensor->is_mentioned;
}

gboolean
ds_round_replace (DsRound *round, const DsTensor *old, const DsTensor *tensor)
{
  if (tensor == NULL || tensor == old || ds_round_notes (round, old)->is_overwritten
      || ds_round_notes (round, tensor)->is_overwritten)
    return FALSE;
  if (must_keep_name (old))
    {
      DsNotes *heir = ds_round_notes (round, tensor);
      gboolean can_take_name = tensor->producer != NULL && tensor->graph == old->graph
                               && heir->constant == NULL && !must_keep_name (tensor) && !heir->is_name_given;

      /* Otherwise the builder writes an Identity. */
      if (!can_take_name && ds_node_is (old->producer, "Identity"))
        return FALSE;
      heir->is_name_given |= can_take_name;
    }
  if (ds_round_value (round, tensor) == &ds_value_unknown)
    {
      const DsValue *value = ds_round_value (round, old);

      ds_round_notes (round, tensor)->value = value;
    }
  ds_rebuild_replace (round->rebuild, old, tensor);
  return TRUE;
}

const DsNode *
ds_round_replace_by_node (DsRound *round, const DsNode *node, const char *op, guint n_inputs,
                          const DsTensor *const *inputs)
{
  const DsTensor *output = ds_rebuild_add_node (round->rebuild, node, op, n_inputs, inputs);

  ds_rebuild_succeed (round->rebuild, node, output->producer);
  ds_round_replace (round, node->outputs[0], output);
  return output->producer;
}

void
ds_round_remember (DsRound *round, GHashTable *table, gconstpointer key, gconstpointer value)
{
  g_hash_table_insert (table, (gpointer) key, (gpointer) value);
  g_ptr_array_add (round->undo, table);
  g_ptr_array_add (round->undo, (gpointer) key);
}

void
ds_round_forget (DsRound *round, guint length)
{
  for (guint i = length; i < round->undo->len; i += 2)
    g_hash_table_remove (round->undo->pdata[i], round->undo->pdata[i + 1]);
  g_ptr_array_set_size (round->undo, (int) length);
}

gint64
ds_attribute_int (const DsNode *node, const char *name, gint64 fallback)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);

  return attribute != NULL ? attribute->i : fallback;
}

double
ds_attribute_real (const DsNode *node, const char *name, double fallback)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);

  return attribute != NULL ? attribute->f : fallback;
}

gboolean
ds_attribute_is (const DsNode *node, const char *name, const char *text, gboolean fallback)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);

  if (attribute == NULL)
    return fallback;
  return attribute->s.len == strlen (text) && memcmp (attribute->s.data, text, attribute->s.len) == 0;
}

int
ds_axis_normalize (gint64 axis, int rank)
{
  if (rank <= 0 || axis < -rank || axis >= rank)
    return -1;
  return (int) (axis < 0 ? axis + rank : axis);
}

gboolean
ds_dims_are_equal (DsExpr a, DsExpr b)
{
  return ds_same (a, b) || (!(ds_is_int (a) && ds_is_int (b)) && ds_proves_equal (a, b));
}

gboolean
ds_shapes_are_equal (DsShape a, DsShape b)
{
  if (a.rank < 0 || a.rank != b.rank)
    return FALSE;

  /* Numbers settle most cases, and need no proof. */
  for (int i = 0; i < a.rank; i++)
    if (ds_is_int (a.dims[i]) && ds_is_int (b.dims[i]) && !ds_same (a.dims[i], b.dims[i]))
      return FALSE;
  for (int i = 0; i < a.rank; i++)
    if (!ds_dims_are_equal (a.dims[i], b.dims[i]))
      return FALSE;
  return TRUE;
}

gboolean
ds_value_is_spelled_out (const DsValue *value)
{
  double real;

  if (value->kind != DS_KIND_TENSOR || !ds_value_has_all_items (value))
    return FALSE;
  for (int i = ds_shape_count_items (value->shape); ds_elem_is_float (value->elem) && i-- > 0;)
    if (ds_to_double (value->items[i], &real) && (real == 0 || !isfinite (real)))
      return FALSE;
  return TRUE;
}
