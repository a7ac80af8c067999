/* The one walk over every stored tensor, and what the tensors need of external data files. */
#include "model/weights.h"

#include "model/external.h"
#include "model/numbers.h"
#include "model/visit.h"

typedef struct
{
  DsWeightVisit visit;
  gpointer data;
} Visitor;

static gconstpointer
visit_message (gconstpointer message, gpointer data)
{
  const Visitor *visitor = data;

  return visitor->visit (message, visitor->data);
}

gconstpointer
ds_visit_weights (DsArena *arena, gconstpointer root, DsWeightVisit visit, gpointer data)
{
  return ds_visit_messages (arena, root, &onnx__tensor_proto__descriptor, visit_message,
                            &(Visitor){ visit, data });
}

void
ds_data_needs_add (GHashTable *needs, const Onnx__TensorProto *tensor)
{
  const char *location = ds_tensor_proto_location (tensor);
  gint64 offset, length;

  if (location == NULL)
    return;

  DsDataNeed *need = g_hash_table_lookup (needs, location);
  if (need == NULL)
    {
      need = g_memdup2 (&(DsDataNeed){ location }, sizeof *need);
      g_hash_table_insert (needs, (gpointer) location, need);
    }
  need->n_tensors++;
  if (!ds_tensor_proto_get_range (tensor, &offset, &length) || ds_tensor_proto_byte_size (tensor) <= 0)
    need->has_unsized = TRUE;
  if (ds_tensor_proto_get_range (tensor, &offset, &length))
    {
      gint64 size = MIN (ds_tensor_proto_byte_size (tensor), G_MAXINT64 - offset);

      need->size = MAX (need->size, offset + MAX (length, size));
    }
}

static const Onnx__TensorProto *
add_need (const Onnx__TensorProto *tensor, gpointer needs)
{
  ds_data_needs_add (needs, tensor);
  return tensor;
}

GHashTable *
ds_data_needs_new (gconstpointer root)
{
  GHashTable *needs = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  if (root != NULL)
    ds_visit_weights (NULL, root, add_need, needs);
  return needs;
}

GHashTable *
ds_model_list_data_needs (const DsModel *model, const Onnx__ModelProto *proto)
{
  const DsNodeSpan *span = ds_model_find_node_span (model, proto);
  Onnx__ModelProto rest = *proto;
  Onnx__GraphProto graph = *proto->graph;

  rest.graph = &graph;
  graph.n_value_info = 0;
  if (span != NULL && !span->names_data_file)
    graph.n_node = 0;
  return ds_data_needs_new (&rest);
}
