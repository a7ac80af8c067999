/* Merges nodes that compute the same from the same inputs. */
#include "rewrite/simplify/round.h"

typedef struct
{
  guint hash;
  const char *op, *domain, *overload;
  guint n_inputs, n_attributes;
  const DsTensor **inputs;
  const Onnx__AttributeProto *const *attributes;
} Computation;

static guint
get_hash (gconstpointer computation)
{
  return ((const Computation *) computation)->hash;
}

/* What stayed in the file is written as its place there, so only what is surely equal comes out equal. */
static gboolean
attributes_are_equal (const Onnx__AttributeProto *a, const Onnx__AttributeProto *b)
{
  if (g_strcmp0 (a->name, b->name) != 0 || a->i != b->i)
    return FALSE;

  gsize size = protobuf_c_message_get_packed_size (&a->base);

  if (size != protobuf_c_message_get_packed_size (&b->base))
    return FALSE;

  g_autofree guint8 *bytes = g_malloc (2 * size + 1);

  protobuf_c_message_pack (&a->base, bytes);
  protobuf_c_message_pack (&b->base, bytes + size);
  return memcmp (bytes, bytes + size, size) == 0;
}

static gboolean
has_attribute (const Computation *computation, const Onnx__AttributeProto *attribute)
{
  for (guint i = 0; i < computation->n_attributes; i++)
    if (attributes_are_equal (computation->attributes[i], attribute))
      return TRUE;
  return FALSE;
}

static gboolean
are_equal (gconstpointer one, gconstpointer other)
{
  const Computation *a = one, *b = other;

  if (a == b)
    return TRUE;
  if (a->n_inputs != b->n_inputs || a->n_attributes != b->n_attributes || !g_str_equal (a->op, b->op)
      || !g_str_equal (a->domain, b->domain) || g_strcmp0 (a->overload, b->overload) != 0
      || memcmp (a->inputs, b->inputs, a->n_inputs * sizeof (gpointer)) != 0)
    return FALSE;
  for (guint i = 0; i < a->n_attributes; i++)
    if (!has_attribute (b, a->attributes[i]) || !has_attribute (a, b->attributes[i]))
      return FALSE;
  return TRUE;
}

GHashTable *
ds_twins_new (void)
{
  return g_hash_table_new (get_hash, are_equal);
}

static void
set_hash (Computation *computation)
{
  guint hash = g_str_hash (computation->op);

  for (guint i = 0; i < computation->n_inputs; i++)
    hash = hash * 1000003 + (computation->inputs[i] != NULL ? computation->inputs[i]->id : 0);
  for (guint i = 0; i < computation->n_attributes; i++)
    {
      const Onnx__AttributeProto *attribute = computation->attributes[i];

      hash += (guint) attribute->i;
      for (gsize k = 0; k < attribute->n_ints; k++)
        hash += (guint) attribute->ints[k] * (guint) (2 * k + 31);
    }
  computation->hash = hash;
}

/* Nothing is known of an operator without a row, which may be random or have a state. */
gboolean
ds_node_is_deterministic (const DsNode *node)
{
  if (!ds_node_has_rule (node) || ds_node_has_trait (node, DS_TRAIT_RANDOM))
    return FALSE;
  for (guint i = 0; i < node->n_subgraphs; i++)
    for (guint k = 0; k < node->subgraphs[i]->n_nodes; k++)
      if (!ds_node_is_deterministic (node->subgraphs[i]->nodes[k]))
        return FALSE;
  return TRUE;
}

/* Quantizers give each consumer a pair of its own on purpose, for runtimes to fuse. A subgraph reads tensors
 * by name, which may differ in meaning from one scope to another. */
static gboolean
may_merge (const DsNode *node)
{
  if (ds_node_acts_as (node, "QuantizeLinear") || ds_node_acts_as (node, "DequantizeLinear"))
    return FALSE;
  return (node->n_subgraphs == 0 || (ds_node_is_call (node) && node->n_captures == 0))
         && ds_node_is_deterministic (node);
}

/* The number of outputs can change their meaning, as for Split. */
static gboolean
has_outputs_of (const DsNode *twin, const DsNode *node)
{
  for (guint i = 0; i < node->n_outputs && twin->n_outputs == node->n_outputs; i++)
    if ((twin->outputs[i] == NULL) != (node->outputs[i] == NULL))
      return FALSE;
  return twin->n_outputs == node->n_outputs && twin->opset == node->opset;
}

gboolean
ds_merge_twins (DsRound *round, const DsNode *node)
{
  if (!may_merge (node))
    return FALSE;

  Computation *computation = ds_arena_array (round->arena, Computation, 1);

  *computation = (Computation){ 0,
                                node->op,
                                node->domain,
                                node->proto->overload,
                                node->n_inputs,
                                node->n_attributes,
                                ds_arena_array (round->arena, const DsTensor *, node->n_inputs + 1),
                                node->attributes };
  for (guint i = 0; i < node->n_inputs; i++)
    computation->inputs[i] = ds_round_input (round, node, i);
  set_hash (computation);

  const DsNode *twin = g_hash_table_lookup (round->twins, computation);
  gboolean is_merged = FALSE;

  if (twin == NULL)
    ds_round_remember (round, round->twins, computation, node);
  else if (twin != node && has_outputs_of (twin, node))
    for (guint i = 0; i < node->n_outputs; i++)
      if (ds_tensor_is_read (node->outputs[i]))
        is_merged |= ds_round_replace (round, node->outputs[i], ds_round_resolve (round, twin->outputs[i]));
  return is_merged;
}
