/* Changes the inputs and outputs of a visited node, and says so. */
#include "rewrite/dynamic/change.h"

void
ds_say_change (DsVisit *visit, const char *format, ...)
{
  DsArena *arena = visit->arena;
  va_list arguments;

  va_start (arguments, format);
  const char *clause = ds_arena_vprintf (arena, format, arguments);
  va_end (arguments);

  GSList link = { ds_arena_printf (arena, _ ("%s (%s): %s."), visit->node->name, visit->node->op, clause),
                  visit->sentences };

  visit->sentences = ds_arena_copy (arena, &link, sizeof link);
}

const char *
ds_list_text (const DsVisit *visit, DsList list)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < list.length; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                            ds_is (list.items[i], G_MAXINT64) || ds_is (list.items[i], G_MAXINT32)
                                ? _ ("end")
                                : ds_text (visit, list.items[i]));
  return ds_arena_printf (visit->arena, "[%s]", text->str);
}

const DsTensor *
ds_get_input (const DsVisit *visit, int input)
{
  return ds_rebuild_get_input (visit->rebuild, visit->node, input);
}

static void
set_value (DsVisit *visit, int input, DsValue value)
{
  visit->inputs[input] = ds_arena_copy (visit->arena, &value, sizeof value);
}

static void
write_input (DsVisit *visit, int input, const DsTensor *tensor)
{
  if (tensor != NULL)
    ds_rebuild_set_input (visit->rebuild, visit->node, input, tensor);
  visit->written[input] = visit->inputs[input];
}

void
ds_change_input (DsVisit *visit, int input, const DsTensor *tensor, DsShape shape, const DsFactors *factors)
{
  DsArena *arena = visit->arena;
  const DsValue *old = visit->inputs[input];

  shape.dims = ds_arena_copy (arena, shape.dims, shape.rank * sizeof (DsExpr));
  set_value (visit, input, (DsValue){ old->kind, old->elem, shape });
  write_input (visit, input, tensor);
  visit->input_factors[input] =
      factors != NULL ? ds_arena_copy (arena, factors, shape.rank * sizeof *factors) : NULL;
}

void
ds_change_axis (DsVisit *visit, int input, const DsTensor *tensor, int axis, DsFactors factors)
{
  DsShape old = ds_visit_shape (visit, input);
  DsExpr dims[DS_MAX_RANK];
  DsFactors all[DS_MAX_RANK] = { 0 };

  for (int i = 0; i < old.rank; i++)
    {
      dims[i] = i == axis ? ds_factors_size (factors) : old.dims[i];
      if (i == axis || visit->input_factors[input] != NULL)
        all[i] = i == axis ? factors : visit->input_factors[input][i];
    }
  ds_change_input (visit, input, tensor, (DsShape){ old.rank, dims }, all);
  ds_say_change (visit, _ ("“%s” grows from %s to %s"), visit->node->inputs[input]->name,
                 ds_list_text (visit, (DsList){ old.rank, old.dims }),
                 ds_list_text (visit, (DsList){ old.rank, dims }));
}

void
ds_change_item (DsVisit *visit, int input, int index, DsExpr item)
{
  DsList old = ds_visit_items (visit, input);

  if (index < 0 || index >= old.length || ds_same (old.items[index], item))
    return;

  DsExpr *items = ds_arena_copy (visit->arena, old.items, old.length * sizeof (DsExpr));
  const DsValue *value = visit->inputs[input];

  items[index] = item;
  set_value (visit, input, (DsValue){ value->kind, value->elem, value->shape, items });
}

gboolean
ds_decide_item (DsVisit *visit, int input, int index, DsExpr size, DsOdds odds)
{
  const char *number = ds_text (visit, ds_list_item (ds_visit_items (visit, input), index));

  if (!ds_decide (visit, ds_input_topic (visit, input), odds,
                  odds == DS_ODDS_PROVED ? _ ("its %s stands for %s") : _ ("its %s may stand for %s"), number,
                  ds_text (visit, size)))
    return FALSE;
  ds_change_item (visit, input, index, size);
  return TRUE;
}

/* A Reshape needs no nodes for a size that it can copy with 0, nor for one that it can work out with -1. */
static void
use_reshape_shorthands (const DsVisit *visit, DsExpr *items, int count)
{
  gboolean zero_copies = ds_operation_int (&visit->operation, "allowzero") == 0;
  int open_axis = -1, n_open = 0;

  for (int axis = 0; axis < count; axis++)
    {
      if (zero_copies && !ds_is_int (items[axis])
          && ds_proves_equal (items[axis], ds_shape_dim (ds_visit_shape (visit, 0), axis)))
        items[axis] = ds_int (0);
      if (!ds_is_int (items[axis]) || items[axis].constant == -1
          || (items[axis].constant == 0 && !zero_copies))
        {
          open_axis = axis;
          n_open++;
        }
    }
  if (n_open == 1 && !ds_is_int (items[open_axis]) && !ds_is_unknown (items[open_axis]))
    items[open_axis] = ds_int (-1);
}

static void
write_list (DsVisit *visit, int input)
{
  const DsValue *value = visit->inputs[input];
  DsList after = ds_visit_items (visit, input), before = { after.length, visit->written[input]->items };
  DsExpr *items = ds_arena_array (visit->arena, DsExpr, after.length);
  const DsTensor *old = ds_get_input (visit, input), *list;
  double real;

  /* What the model computes, it goes on computing. */
  for (int i = 0; i < after.length; i++)
    items[i] = ds_to_double (before.items[i], &real) || ds_is_int (after.items[i])
                   ? ds_simplify (after.items[i])
                   : DS_UNKNOWN;
  if (ds_node_acts_as (visit->node, "Reshape"))
    use_reshape_shorthands (visit, items, after.length);
  if (value->shape.rank == 0)
    list = ds_emit_scalar (visit, value->elem, items[0]);
  else if (value->shape.rank == 1)
    list = ds_emit_list (visit, value->elem, (DsList){ after.length, items }, old);
  else
    list = ds_emit_reshape (visit, ds_emit_list (visit, value->elem, after, NULL), value->shape);
  write_input (visit, input, list);
  ds_say_change (visit, _ ("%s becomes %s"), ds_list_text (visit, before), ds_list_text (visit, after));
}

void
ds_write_lists (DsVisit *visit)
{
  for (guint input = 0; input < visit->node->n_inputs; input++)
    if (visit->inputs[input] != visit->written[input])
      write_list (visit, (int) input);
}

void
ds_change_output_dim (DsVisit *visit, guint output, int rank, int axis, DsExpr size)
{
  if (visit->outputs == NULL)
    visit->outputs = ds_arena_array (visit->arena, DsShape, visit->node->n_outputs);
  if (output >= visit->node->n_outputs)
    return;
  if (visit->outputs[output].dims == NULL)
    {
      DsExpr *dims = ds_arena_array (visit->arena, DsExpr, rank);

      for (int i = 0; i < rank; i++)
        dims[i] = DS_UNKNOWN;
      visit->outputs[output] = (DsShape){ rank, dims };
    }
  ds_shape_set (visit->outputs[output], axis, size);
}

void
ds_pass_live_dims (DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);

  for (guint output = 0; output < visit->node->n_outputs; output++)
    for (int axis = 0; axis < shape.rank; axis++)
      if (ds_is_live (shape.dims[axis]))
        ds_change_output_dim (visit, output, shape.rank, axis, shape.dims[axis]);
}

void
ds_replace_output (DsVisit *visit, guint output, const DsTensor *tensor)
{
  if (tensor != NULL && output < visit->node->n_outputs && visit->node->outputs[output] != NULL)
    ds_rebuild_replace (visit->rebuild, visit->node->outputs[output], tensor);
}
