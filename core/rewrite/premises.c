/* Carries premises over to a model that was derived from theirs. */
#include "rewrite/premises.h"

static DsStatedDim *
copy_dims (DsArena *arena, const DsStatedDim *dims, int count)
{
  DsStatedDim *copy = ds_arena_array (arena, DsStatedDim, MAX (count, 0));

  for (int i = 0; i < count; i++)
    copy[i] =
        (DsStatedDim){ dims[i].size, dims[i].name != NULL ? ds_arena_strdup (arena, dims[i].name) : NULL };
  return copy;
}

static const DsStatedType *
copy_type (DsArena *arena, const DsStatedType *type)
{
  if (type == NULL)
    return NULL;

  DsStatedType *copy = ds_arena_copy (arena, type, sizeof *type);

  copy->dims = copy_dims (arena, type->dims, type->rank);
  copy->element = copy_type (arena, type->element);
  return copy;
}

/* Its dims and items are numbers, which belong to no algebra. */
static const DsValue *
copy_constant (DsArena *arena, const DsValue *value)
{
  if (value == NULL)
    return NULL;

  DsValue *copy = ds_arena_copy (arena, value, sizeof *value);

  copy->shape.dims = ds_arena_copy (arena, value->shape.dims, value->shape.rank * sizeof (DsExpr));
  copy->items = ds_arena_copy (arena, value->items, ds_shape_count_items (value->shape) * sizeof (DsExpr));
  return copy;
}

static DsTensorPremise *
copy_tensor_premise (DsArena *arena, const DsTensorPremise *premise)
{
  DsTensorPremise *copy = ds_arena_copy (arena, premise, sizeof *premise);

  copy->type = copy_type (arena, premise->type);
  copy->constant = copy_constant (arena, premise->constant);
  copy->names = copy_dims (arena, premise->names, premise->n_names);
  return copy;
}

static void
copy_strings (GPtrArray *to, const GPtrArray *from)
{
  for (guint i = 0; i < from->len; i++)
    g_ptr_array_add (to, g_strdup (from->pdata[i]));
}

/* A tensor that took the place of another inherits what is stated of that, unless it has a statement of its
 * own, as every input does. */
static gboolean
is_stated_for (const DsPremises *premises, const DsTensor *old, const DsTensor *tensor)
{
  const DsTensor *former = ds_model_map_tensor (old->graph->model, tensor);

  if (tensor->role == DS_ROLE_CONSTANT)
    return FALSE;
  return former == old || (tensor->producer != NULL && !g_hash_table_contains (premises->tensors, former));
}

DsPremises *
ds_premises_carry (const DsPremises *premises, const DsModel *model)
{
  DsPremises *copy = ds_premises_new ();
  GHashTableIter iter;
  gpointer key, value;

  if (premises == NULL)
    return copy;
  for (g_hash_table_iter_init (&iter, premises->tensors); g_hash_table_iter_next (&iter, &key, &value);)
    {
      const DsTensor *tensor = ds_model_map_tensor (model, key);

      if (tensor != NULL && is_stated_for (premises, key, tensor))
        g_hash_table_insert (copy->tensors, (gpointer) tensor, copy_tensor_premise (copy->arena, value));
    }
  for (g_hash_table_iter_init (&iter, premises->symbols); g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (copy->symbols, ds_arena_strdup (copy->arena, key),
                         copy_dims (copy->arena, value, 1));
  for (g_hash_table_iter_init (&iter, premises->choices); g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (copy->choices, ds_arena_strdup (copy->arena, key), value);
  copy_strings (copy->assumptions, premises->assumptions);
  copy_strings (copy->rewrites, premises->rewrites);
  copy->freeze_defaults = premises->freeze_defaults;
  return copy;
}

DsTensorPremise *
ds_premises_ensure (DsPremises *premises, const DsTensor *tensor)
{
  DsTensorPremise *premise = g_hash_table_lookup (premises->tensors, tensor);

  if (premise == NULL)
    {
      premise = ds_arena_array (premises->arena, DsTensorPremise, 1);
      g_hash_table_insert (premises->tensors, (gpointer) tensor, premise);
    }
  return premise;
}
