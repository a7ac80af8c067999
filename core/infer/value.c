/* Questions about shapes, lists and values. */
#include "infer/value.h"

#include "base/limits.h"

const DsValue ds_value_unknown = { .shape = { -1, NULL } };

DsShape
ds_shape_slice (DsShape shape, int start, int end)
{
  if (shape.rank < 0)
    return DS_UNRANKED;
  start = CLAMP (start, 0, shape.rank);
  end = CLAMP (end, start, shape.rank);
  return start == end ? DS_SCALAR : (DsShape){ end - start, shape.dims + start };
}

DsExpr
ds_shape_product (DsShape shape, int start, int end)
{
  DsShape factors = ds_shape_slice (shape, start, end);
  DsExpr product = factors.rank < 0 ? DS_UNKNOWN : ds_int (1);

  for (int i = 0; i < factors.rank; i++)
    {
      if (ds_is (factors.dims[i], 0))
        return ds_int (0);
      product = ds_mul (product, factors.dims[i]);
    }
  return product;
}

int
ds_shape_count_items (DsShape shape)
{
  const gint64 too_many = DS_MAX_ITEMS + 1;
  gint64 count = 1;

  if (shape.rank < 0)
    return -1;
  for (int i = 0; i < shape.rank; i++)
    {
      if (!ds_is_int (shape.dims[i]) || shape.dims[i].constant < 0)
        return -1;
      count = MIN (count * MIN (shape.dims[i].constant, too_many), too_many);
    }
  return count < too_many ? (int) count : -1;
}

gboolean
ds_list_is_ints (DsList list)
{
  for (int i = 0; i < list.length; i++)
    if (!ds_is_int (list.items[i]))
      return FALSE;
  return list.length >= 0;
}

const DsValue *
ds_value_innermost (const DsValue *value)
{
  while (value && value->container)
    value = value->container->element;
  return value ? value : &ds_value_unknown;
}

gboolean
ds_value_has_all_items (const DsValue *value)
{
  if (!value->items)
    return FALSE;
  for (int i = ds_shape_count_items (value->shape) - 1; i >= 0; i--)
    if (ds_is_unknown (value->items[i]))
      return FALSE;
  return TRUE;
}

static gboolean
same_cells (const DsExpr *a, const DsExpr *b, int count)
{
  for (int i = 0; i < count; i++)
    if (a[i].terms != b[i].terms || a[i].constant != b[i].constant)
      return FALSE;
  return TRUE;
}

static gboolean
same_containers (const DsContainer *a, const DsContainer *b)
{
  if (!same_cells (&a->length, &b->length, 1) || a->pieces != b->pieces || !a->members != !b->members)
    return FALSE;
  for (gint64 i = 0; a->members && i < a->length.constant; i++)
    if (!ds_value_same (a->members[i], b->members[i]))
      return FALSE;
  return a->element && b->element ? ds_value_same (a->element, b->element) : a->element == b->element;
}

gboolean
ds_value_same (const DsValue *a, const DsValue *b)
{
  if (a == b)
    return TRUE;
  if (a->kind != b->kind || a->elem != b->elem || a->shape.rank != b->shape.rank || a->choice != b->choice
      || a->extremes != b->extremes || !a->items != !b->items)
    return FALSE;
  if (a->container && b->container)
    return same_containers (a->container, b->container);
  return same_cells (a->shape.dims, b->shape.dims, a->shape.rank)
         && (!a->items || same_cells (a->items, b->items, ds_shape_count_items (a->shape)));
}
