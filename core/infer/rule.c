/* The rule context: the node, its inputs, its outputs and memory. */
#include "infer/state.h"

const char *
ds_rule_op (DsRule *rule)
{
  return rule->node->op;
}

/* A domain that the model does not import is taken at its newest version, as ONNX Runtime takes it. */
int
ds_rule_opset (DsRule *rule)
{
  if (!rule->entry)
    return rule->node->opset;
  return MAX (rule->entry->since,
              rule->node->opset ? rule->node->opset : ds_find_newest_opset (rule->node->domain));
}

int
ds_rule_n_inputs (DsRule *rule)
{
  return (int) rule->node->n_inputs;
}

int
ds_rule_n_outputs (DsRule *rule)
{
  return (int) rule->node->n_outputs;
}

gboolean
ds_rule_has_input (DsRule *rule, int index)
{
  return (guint) index < rule->node->n_inputs && rule->node->inputs[index];
}

gboolean
ds_rule_has_output (DsRule *rule, int index)
{
  return (guint) index < rule->node->n_outputs && rule->node->outputs[index];
}

const DsValue *
ds_rule_input (DsRule *rule, int index)
{
  return (guint) index < rule->node->n_inputs ? rule->inputs[index] : &ds_value_unknown;
}

void
ds_rule_replace_input (DsRule *rule, int index, const DsValue *value)
{
  if (ds_rule_has_input (rule, index))
    rule->inputs[index] = value;
}

void
ds_rule_replace_value (DsRule *rule, const DsTensor *tensor, const DsValue *value)
{
  ds_slot (rule->analysis, tensor)->value = value;
}

DsAlgebra *
ds_rule_algebra (DsRule *rule)
{
  return rule->analysis->algebra;
}

const DsValue *
ds_rule_tensor_value (DsRule *rule, const DsTensor *tensor)
{
  return ds_analysis_get_value (rule->analysis, tensor);
}

DsElem
ds_rule_input_type (DsRule *rule, int index)
{
  DsElem elem = ds_rule_input (rule, index)->elem;

  return elem || !ds_rule_has_input (rule, index) ? elem : ds_find_type_by_signature (rule, index);
}

DsShape
ds_rule_input_shape (DsRule *rule, int index)
{
  return ds_rule_input (rule, index)->shape;
}

DsShape
ds_rule_input_ranked (DsRule *rule, int index, int rank)
{
  DsShape shape = ds_rule_input_shape (rule, index);

  if (shape.rank == rank)
    return shape;
  if (shape.rank >= 0 && rank >= 0)
    ds_rule_conflict (rule, _ ("its input %s must have rank %d, but has rank %d"),
                      rule->node->inputs[index]->name, rank, shape.rank);
  return ds_rule_new_shape (rule, rank);
}

static DsExpr *
new_unknowns (DsRule *rule, int count)
{
  DsExpr *cells = ds_arena_array (rule->analysis->arena, DsExpr, MAX (count, 1));

  for (int i = 0; i < count; i++)
    cells[i] = DS_UNKNOWN;
  return cells;
}

DsList
ds_rule_input_items (DsRule *rule, int index)
{
  const DsValue *value = ds_rule_input (rule, index);
  int count = ds_shape_count_items (value->shape);

  if (!rule->unread && count != 0 && ds_rule_has_input (rule, index) && !ds_value_has_all_items (value))
    rule->unread = rule->node->inputs[index];
  if (count < 0)
    return (DsList){ -1, NULL };
  return (DsList){ count, value->items ? value->items : new_unknowns (rule, count) };
}

DsExpr
ds_rule_input_scalar (DsRule *rule, int index, DsExpr fallback)
{
  DsList list;

  if (!ds_rule_has_input (rule, index))
    return fallback;
  list = ds_rule_input_items (rule, index);
  return list.length == 1 ? list.items[0] : DS_UNKNOWN;
}

DsArena *
ds_rule_arena (DsRule *rule)
{
  return rule->analysis->arena;
}

DsShape
ds_rule_new_shape (DsRule *rule, gint64 rank)
{
  if (rank < 0 || rank > DS_MAX_RANK)
    return DS_UNRANKED;
  return (DsShape){ (int) rank, new_unknowns (rule, (int) rank) };
}

DsShape
ds_rule_copy_shape (DsRule *rule, DsShape shape)
{
  return ds_rule_concat_shapes (rule, shape, DS_SCALAR);
}

DsShape
ds_rule_concat_shapes (DsRule *rule, DsShape a, DsShape b)
{
  DsShape joined;

  if (a.rank < 0 || b.rank < 0 || a.rank + b.rank > DS_MAX_RANK)
    return DS_UNRANKED;
  joined = (DsShape){ a.rank + b.rank, ds_arena_array (rule->analysis->arena, DsExpr, a.rank + b.rank) };
  for (int i = 0; i < a.rank; i++)
    joined.dims[i] = a.dims[i];
  for (int i = 0; i < b.rank; i++)
    joined.dims[a.rank + i] = b.dims[i];
  return joined;
}

const char *
ds_rule_print (DsRule *rule, DsExpr e)
{
  return ds_print (rule->analysis->algebra, ds_simplify (e));
}

DsExpr
ds_rule_data_dim (DsRule *rule, DsExpr most)
{
  DsAnalysis *analysis = rule->analysis;
  DsExpr size;

  if (ds_is (most, 0))
    return most;
  size = ds_mint (analysis, ds_problem_at (analysis, DS_REASON_DATA, rule->node, NULL), "count");
  ds_rule_given (rule, ds_le (size, most));
  return size;
}

DsExpr
ds_rule_unknown_dim (DsRule *rule, DsExpr most)
{
  DsExpr size;

  if (ds_is (most, 0))
    return most;
  size = ds_mint (rule->analysis, ds_blame (rule), "size");
  ds_rule_given (rule, ds_le (size, most));
  return size;
}

void
ds_rule_blame_data (DsRule *rule)
{
  rule->blames_data = TRUE;
}

void
ds_rule_blame_condition (DsRule *rule, DsExpr condition)
{
  DsProblem *cause = ds_problem_at (rule->analysis, DS_REASON_VARYING, rule->node, NULL);

  if (ds_is_unknown (condition) || (ds_symbol_kinds (condition) & DS_SYMBOL_LOST))
    return;
  cause->condition = condition;
  rule->open_rank = cause;
  g_array_append_val (rule->analysis->undecided, condition);
}

static DsValue *
new_output (DsRule *rule, int index, DsElem elem, DsShape shape)
{
  DsValue *value = ds_arena_array (rule->analysis->arena, DsValue, 1);

  *value = (DsValue){ DS_KIND_TENSOR, elem, ds_rule_copy_shape (rule, shape) };
  for (int i = 0; i < value->shape.rank; i++)
    {
      DsExpr *dim = &value->shape.dims[i];

      if (ds_is_int (*dim) && dim->constant < 0)
        {
          ds_rule_conflict (rule, _ ("axis %d of its output would have the size %s"), i,
                            ds_rule_print (rule, *dim));
          *dim = DS_UNKNOWN;
        }
    }
  rule->outputs[index].value = value;
  return value;
}

void
ds_rule_output (DsRule *rule, int index, DsElem elem, DsShape shape)
{
  if (ds_rule_has_output (rule, index))
    new_output (rule, index, elem, shape);
}

DsExpr *
ds_rule_output_items (DsRule *rule, int index, DsElem elem, DsShape shape)
{
  DsValue *value;
  DsExpr *items;
  int count;

  if (!ds_rule_has_output (rule, index))
    return NULL;
  value = new_output (rule, index, elem, shape);
  count = ds_shape_count_items (value->shape);
  if (count > DS_MAX_RANK && ds_arena_get_size (rule->analysis->arena) > (gsize) DS_MAX_ANALYSIS_MIB << 19)
    count = -1;
  value->items = items = count < 0 ? NULL : new_unknowns (rule, count);
  return items;
}

void
ds_rule_output_value (DsRule *rule, int index, const DsValue *value)
{
  if (ds_rule_has_output (rule, index))
    rule->outputs[index].value = value;
}

void
ds_infer_like_input (DsRule *rule)
{
  const DsValue *input = ds_rule_input (rule, 0);

  if (input->kind == DS_KIND_TENSOR && input->elem)
    ds_rule_output_value (rule, 0, ds_value_without_contents (rule->analysis->arena, input));
  else
    ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), input->shape);
}
