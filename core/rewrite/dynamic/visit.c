/* Reading a visited node's inputs and attributes, and patching its inputs. */
#include "rewrite/dynamic/trial.h"

#include <string.h>

gint64
ds_node_int (const DsNode *node, const char *name, gint64 fallback)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);

  return attribute != NULL ? attribute->i : fallback;
}

gboolean
ds_node_is_among (const DsNode *node, const char *ops)
{
  gsize length = strlen (node->op);

  for (const char *at = ops; length > 0 && (at = strstr (at, node->op)) != NULL; at += length)
    if ((at == ops || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return TRUE;
  return FALSE;
}

DsExpr
ds_trial_gathered_size (DsTrial *trial, const DsNode *node)
{
  if (!ds_node_is (node, "Gather") || node->n_inputs == 0)
    return DS_UNKNOWN;
  return ds_simplify (ds_shape_dim (ds_trial_value (trial, node->inputs[0])->shape,
                                    (int) CLAMP (ds_node_int (node, "axis", 0), -DS_MAX_RANK, DS_MAX_RANK)));
}

DsShape
ds_visit_shape (const DsVisit *visit, guint input)
{
  return input < visit->node->n_inputs ? visit->inputs[input]->shape : DS_UNRANKED;
}

DsList
ds_visit_items (const DsVisit *visit, guint input)
{
  if (input >= visit->node->n_inputs || visit->inputs[input]->items == NULL)
    return (DsList){ -1, NULL };
  return (DsList){ ds_shape_count_items (visit->inputs[input]->shape), visit->inputs[input]->items };
}

static guint64
axis_bit (gint64 axis, int rank)
{
  return axis >= -rank && axis < rank ? G_GUINT64_CONSTANT (1) << (axis < 0 ? axis + rank : axis) : 0;
}

gboolean
ds_visit_axes (const DsVisit *visit, const char *name, guint input, int rank, guint64 *axes)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (visit->node, name);
  DsList list = ds_visit_items (visit, input);

  *axes = 0;
  if (attribute != NULL)
    {
      for (gsize i = 0; i < attribute->n_ints; i++)
        *axes |= axis_bit (attribute->ints[i], rank);
      return attribute->n_ints > 0;
    }
  if (input >= visit->node->n_inputs || visit->node->inputs[input] == NULL)
    return FALSE;
  if (!ds_list_is_ints (list))
    *axes = G_MAXUINT64;
  for (int i = 0; i < list.length; i++)
    *axes |= axis_bit (list.items[i].constant, rank);
  return list.length != 0;
}

static DsPatch *
add_patch (DsTrial *trial, DsVisit *visit, DsChangeKind kind, guint input)
{
  DsPatch *patch = ds_arena_array (trial->arena, DsPatch, 1);

  *patch = (DsPatch){ kind, input, visit->inputs[input] };
  visit->patches = g_slist_append (visit->patches, patch);
  return patch;
}

static void
replace_input (DsTrial *trial, DsVisit *visit, DsPatch *patch, const DsValue *value)
{
  patch->after = ds_arena_copy (ds_rule_arena (trial->rule), value, sizeof *value);
  visit->inputs[patch->input] = patch->after;
  ds_rule_replace_input (trial->rule, (int) patch->input, patch->after);
}

void
ds_visit_set_item (DsTrial *trial, DsVisit *visit, guint input, int index, DsExpr item)
{
  DsList old = ds_visit_items (visit, input);
  DsPatch *patch = NULL;

  if (index < 0 || index >= old.length || ds_same (old.items[index], item))
    return;

  DsExpr *items = ds_arena_copy (ds_rule_arena (trial->rule), old.items, old.length * sizeof (DsExpr));
  DsValue value = *visit->inputs[input];

  items[index] = item;
  value.items = items;
  value.extremes = NULL;
  for (GSList *link = visit->patches; link != NULL; link = link->next)
    if (((DsPatch *) link->data)->input == input)
      patch = link->data;
  if (patch == NULL || patch->kind != DS_CHANGE_ITEM)
    patch = add_patch (trial, visit, DS_CHANGE_ITEM, input);
  replace_input (trial, visit, patch, &value);
}

DsPatch *
ds_visit_stretch (DsTrial *trial, DsVisit *visit, DsChangeKind kind, guint input, int axis, DsExpr size)
{
  const DsValue *old = visit->inputs[input];
  DsValue value = { old->kind, old->elem, ds_rule_copy_shape (trial->rule, old->shape) };
  DsPatch *patch = add_patch (trial, visit, kind, input);

  patch->axis = axis;
  patch->size = size;
  value.shape.dims[axis] = size;
  replace_input (trial, visit, patch, &value);
  return patch;
}

void
ds_visit_regroup (DsTrial *trial, DsVisit *visit, guint input, int rank, const DsFactors *layout)
{
  const DsValue *old = visit->inputs[input];
  DsValue value = { old->kind, old->elem, ds_rule_new_shape (trial->rule, rank) };
  DsPatch *patch = add_patch (trial, visit, DS_CHANGE_REGROUP, input);

  patch->layout = ds_arena_copy (trial->arena, layout, rank * sizeof *layout);
  for (int axis = 0; axis < rank; axis++)
    value.shape.dims[axis] = ds_factors_product (layout[axis], 0, layout[axis].count);
  replace_input (trial, visit, patch, &value);
}
