/* The bytes of tensors, and which of them are weights. */
#include "measure/cost/costs.h"

/* Elements of less than a byte are packed, and the last byte may be half full. */
static DsShare
pack (DsLedger *ledger, DsShare elements, DsShape shape, guint bits)
{
  gint64 per_byte = 8 / bits;

  if (elements.coefficient <= 0)
    return elements;
  if (elements.product == 0 || elements.coefficient % per_byte == 0)
    return (DsShare){ (elements.coefficient - 1) / per_byte + 1, elements.product };

  ds_analysis_lock (ledger->analysis);
  DsExpr bytes = ds_ceildiv (ds_shape_product (shape, 0, shape.rank), ds_int (per_byte));
  ds_analysis_unlock (ledger->analysis);
  return ds_share_of_size (ledger, bytes);
}

/* A sequence that was cut from one tensor weighs as much as that. */
DsShare
ds_weigh_value (DsLedger *ledger, const DsValue *value)
{
  const DsContainer *container = value->container;

  if (container && container->pieces && container->element)
    return ds_weigh_value (ledger,
                           &(DsValue){ DS_KIND_TENSOR, container->element->elem, container->pieces->whole });
  if (container)
    {
      DsShare each = ds_weigh_value (ledger, container->element ? container->element : &ds_value_unknown);

      return ds_share_multiply (ledger, each, ds_share_of_size (ledger, container->length));
    }

  DsShare elements = ds_share_of_shape (ledger, value->shape);
  guint bits = ds_elem_bits (value->elem);

  if (bits > 0 && bits < 8)
    return pack (ledger, elements, value->shape, bits);
  return ds_share_multiply (ledger, elements, (DsShare){ bits > 0 ? (gint64) bits / 8 : DS_SHARE_UNKNOWN });
}

/* Short lists of int64 are shapes, axes and indices. */
static gboolean
is_weight (const DsCosts *costs, const DsTensor *tensor)
{
  const DsValue *value = ds_analysis_get_value (costs->analysis, tensor);

  return (tensor->role == DS_ROLE_CONSTANT || tensor->role == DS_ROLE_DEFAULT)
         && !(value->elem == DS_ELEM_INT64 && ds_shape_count_items (value->shape) >= 0);
}

/* The calls of a function share its constants. */
static gconstpointer
find_storage (const DsTensor *tensor)
{
  const DsNode *producer = tensor->producer;

  if (producer && producer->n_attributes > 0)
    return producer->attributes[0];
  return tensor->initializer ? (gconstpointer) tensor->initializer : tensor;
}

static DsShare
count_parameters (const DsCosts *costs, const DsTensor *tensor)
{
  DsShape shape = ds_analysis_get_value (costs->analysis, tensor)->shape;
  gint64 count = shape.rank < 0 ? DS_SHARE_UNKNOWN : 1;

  for (int axis = 0; axis < shape.rank; axis++)
    count = ds_multiply_counts (count,
                                ds_is_int (shape.dims[axis]) ? shape.dims[axis].constant : DS_SHARE_UNKNOWN);
  return (DsShare){ ds_multiply_counts (
      count, tensor->n_consumers > 0 ? ds_node_count_packed (
                 tensor->consumers[0], tensor, ds_analysis_get_value (costs->analysis, tensor)->elem)
                                     : 1) };
}

static void
add_weight (const DsCosts *costs, DsMeasure measure, const DsTensor *tensor, GHashTable *seen, DsTally *sum)
{
  if (is_weight (costs, tensor) && g_hash_table_add (seen, (gpointer) find_storage (tensor)))
    ds_tally_add_share (sum, measure == DS_MEASURE_PARAMETERS ? count_parameters (costs, tensor)
                                                              : costs->bytes[tensor->id]);
}

/* Exporters share a weight through an Identity. One step is all they take, and a broken model has cycles. */
static const DsTensor *
see_through_copy (const DsTensor *tensor)
{
  const DsNode *producer = tensor->producer;

  return producer && producer->n_inputs > 0 && producer->inputs[0] && ds_node_copies_input (producer)
             ? producer->inputs[0]
             : tensor;
}

void
ds_add_node_weights (const DsCosts *costs, DsMeasure measure, const DsNode *node, GHashTable *seen,
                     DsTally *sum)
{
  for (guint i = 0; i < node->n_inputs; i++)
    if (node->inputs[i])
      add_weight (costs, measure, see_through_copy (node->inputs[i]), seen, sum);
  for (guint i = 0; i < node->n_subgraphs; i++)
    for (guint k = 0; k < node->subgraphs[i]->n_nodes; k++)
      ds_add_node_weights (costs, measure, node->subgraphs[i]->nodes[k], seen, sum);
}

void
ds_add_model_weights (const DsCosts *costs, DsMeasure measure, DsTally *sum)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < costs->model->n_tensors; i++)
    add_weight (costs, measure, costs->model->tensors[i], seen, sum);
}
