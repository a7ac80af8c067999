/* Looks up each node's rule and decodes the small constants, once for each model. */
#include "infer/plan.h"

#include "infer/infer.h"
#include "model/visit.h"

/* Floats steer shapes only as scales and bounds, one or two for each axis. Larger ones are weights. */
#define MAX_FLOAT_ITEMS DS_MAX_RANK

static DsValue *
new_constant (DsArena *arena, DsElem elem, const gint64 *dims, gsize rank)
{
  DsValue *value = ds_arena_array (arena, DsValue, 1);

  *value = (DsValue){ DS_KIND_TENSOR, elem, DS_UNRANKED };
  if (rank > DS_MAX_RANK)
    return value;
  value->shape = (DsShape){ (int) rank, ds_arena_array (arena, DsExpr, rank) };
  for (gsize i = 0; i < rank; i++)
    value->shape.dims[i] = dims[i] < 0 ? DS_UNKNOWN : ds_int (dims[i]);
  return value;
}

static DsExpr
number_to_item (DsNumber number, DsElem elem)
{
  if (ds_elem_is_float (elem))
    return ds_real (number.real);
  return elem == DS_ELEM_UINT64 && number.integer < 0 ? DS_UNKNOWN : ds_int (number.integer);
}

DsConstant
ds_constant_read (DsArena *arena, DsDataFiles *files, const Onnx__TensorProto *proto)
{
  DsValue *value = new_constant (arena, ds_elem_from_number (proto->data_type), proto->dims, proto->n_dims);
  DsNumber numbers[DS_MAX_ITEMS];
  guint count = 0;
  DsReadResult read = ds_model_read_numbers (files, proto, numbers, &count);
  DsExpr *items;

  if (read != DS_READ_OK)
    return (DsConstant){ value, proto, read };
  if (value->shape.rank < 0 || (ds_elem_is_float (value->elem) && count > MAX_FLOAT_ITEMS))
    return (DsConstant){ value, proto, DS_READ_SKIPPED };

  value->items = items = ds_arena_array (arena, DsExpr, MAX (count, 1));
  for (guint i = 0; i < count; i++)
    items[i] = number_to_item (numbers[i], value->elem);
  return (DsConstant){ value, proto, DS_READ_OK };
}

/* Runtimes turn a sparse constant into an ordinary tensor when they load it. */
DsConstant
ds_constant_read_sparse (DsArena *arena, const Onnx__SparseTensorProto *proto)
{
  DsElem elem = proto->values ? ds_elem_from_number (proto->values->data_type) : DS_ELEM_UNKNOWN;

  return (DsConstant){ new_constant (arena, elem, proto->dims, proto->n_dims), NULL, DS_READ_SKIPPED };
}

static DsConstant
describe_trained (DsArena *arena, const Onnx__TensorProto *proto)
{
  DsElem elem = ds_elem_from_number (proto->data_type);

  return (DsConstant){ new_constant (arena, elem, proto->dims, proto->n_dims), NULL, DS_READ_SKIPPED };
}

const DsValue *
ds_value_from_stated (DsArena *arena, const DsStatedType *type)
{
  DsValue *value;

  if (!type)
    return &ds_value_unknown;
  value = ds_arena_array (arena, DsValue, 1);
  *value = (DsValue){ type->kind, type->elem, DS_UNRANKED };
  if (type->kind == DS_KIND_SEQUENCE || type->kind == DS_KIND_OPTIONAL || type->kind == DS_KIND_MAP)
    {
      DsContainer container = { type->element ? ds_value_from_stated (arena, type->element) : NULL,
                                DS_UNKNOWN };

      value->container = ds_arena_copy (arena, &container, sizeof container);
    }
  else if (type->rank >= 0 && type->rank <= DS_MAX_RANK)
    {
      value->shape = (DsShape){ type->rank, ds_arena_array (arena, DsExpr, type->rank) };
      for (int i = 0; i < type->rank; i++)
        value->shape.dims[i] = type->dims[i].size < 0 ? DS_UNKNOWN : ds_int (type->dims[i].size);
    }
  return value;
}

static gboolean
is_off_opset (const DsNode *node, const DsOperator *entry)
{
  return entry && entry->name && node->opset
         && (node->opset < entry->since || node->opset > ds_find_newest_opset (node->domain));
}

static void
find_rules (DsPlan *plan, const DsModel *model)
{
  g_autoptr (GPtrArray) off_opset = g_ptr_array_sized_new (1);

  plan->rules = ds_arena_array (plan->arena, const DsOperator *, model->n_nodes);
  for (guint i = 0; i < model->n_nodes; i++)
    {
      plan->rules[i] = ds_find_operator (model->nodes[i]);
      if (is_off_opset (model->nodes[i], plan->rules[i]))
        g_ptr_array_add (off_opset, (gpointer) model->nodes[i]);
    }
  plan->n_off_opset = off_opset->len;
  plan->off_opset = ds_arena_copy (plan->arena, off_opset->pdata, off_opset->len * sizeof (gpointer));
}

static void
read_constants (DsPlan *plan, const DsModel *model)
{
  const Onnx__GraphProto *main_graph = model->proto->graph;
  g_auto (DsDataFiles) files = { model };

  plan->constants = ds_arena_array (plan->arena, DsConstant, model->n_tensors);
  for (guint i = 0; i < model->n_tensors; i++)
    {
      const DsTensor *tensor = model->tensors[i];

      if (tensor->initializer && tensor->is_trained)
        plan->constants[i] = describe_trained (plan->arena, tensor->initializer);
      else if (tensor->initializer)
        plan->constants[i] = ds_constant_read (plan->arena, &files, tensor->initializer);
      else if (tensor->sparse_initializer)
        plan->constants[i] = ds_constant_read_sparse (plan->arena, tensor->sparse_initializer);
    }
  for (guint i = 0; i < model->n_nodes; i++)
    {
      const DsNode *node = model->nodes[i];
      const DsTensor *output = node->n_outputs == 1 ? node->outputs[0] : NULL;
      const Onnx__AttributeProto *value =
          output && output->role == DS_ROLE_CONSTANT ? ds_node_find_attribute (node, "value") : NULL;

      /* Nodes mostly come in the file's order. */
      ds_messages_prefetch (main_graph->node, main_graph->n_node, i + DS_PREFETCH_DISTANCE);
      if (value && value->t)
        plan->constants[output->id] = ds_constant_read (plan->arena, &files, value->t);
    }
}

static DsPlan *
plan_new (const DsModel *model)
{
  DsArena *arena = ds_arena_new ();
  DsPlan *plan = ds_arena_array (arena, DsPlan, 1);

  plan->arena = arena;
  find_rules (plan, model);
  read_constants (plan, model);
  return plan;
}

static void
plan_free (gpointer plan)
{
  ds_arena_free (((DsPlan *) plan)->arena);
}

const DsPlan *
ds_plan_get (DsModel *model)
{
  const DsPlan *plan;

  g_mutex_lock (&model->cache_lock);
  if (!model->plan.data)
    model->plan = (DsModelCache){ plan_new (model), plan_free };
  plan = model->plan.data;
  g_mutex_unlock (&model->cache_lock);
  return plan;
}

gboolean
ds_node_has_rule (const DsNode *node)
{
  return ds_find_operator (node) != NULL;
}

DsFamily
ds_node_get_family (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, DS_FAMILY_OTHER);

  const DsOperator *entry = ds_find_operator (node);

  return entry ? entry->family : DS_FAMILY_OTHER;
}
