/* --set, --name and --declare: edits of symbols, and of tensors anywhere in the model. */
#include "base/nearest.h"
#include "edit/draft.h"

static void
name_inner_axis (DsDraft *draft, const DsTensor *tensor, int axis, DsStatedDim dim)
{
  DsTensorPremise *premise = ds_premises_ensure (draft->premises, tensor);
  int count = MAX (premise->n_names, axis + 1);
  DsStatedDim *names = ds_arena_array (draft->arena, DsStatedDim, count);

  for (int i = 0; i < count; i++)
    names[i] = i < premise->n_names ? premise->names[i] : (DsStatedDim){ -1, NULL };
  names[axis] = dim;
  premise->names = names;
  premise->n_names = count;
  if (dim.name != NULL)
    g_hash_table_add (draft->names, (gpointer) dim.name);
}

/* A symbol that only inference knows is stated at its origin, and is then like any other. */
static gboolean
state_generated_symbol (DsDraft *draft, const char *name, GError **error)
{
  const DsAnalysis *analysis = ds_draft_glimpse (draft, error);
  DsNearest nearest = { name };
  guint count;

  if (analysis == NULL)
    return FALSE;

  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  for (guint i = 0; i < count; i++)
    {
      ds_nearest_offer (&nearest, ds_symbol_get_name (symbols[i]));
      if (!g_str_equal (ds_symbol_get_name (symbols[i]), name))
        continue;

      int axis;
      const DsTensor *origin = ds_symbol_get_origin (symbols[i], &axis);

      origin = origin != NULL ? ds_model_map_tensor (draft->model, origin) : NULL;
      if (origin != NULL && axis >= 0)
        {
          name_inner_axis (draft, origin, axis, (DsStatedDim){ -1, name });
          return TRUE;
        }
      return ds_bad_edit (error, _ ("“%s” is not the size of an axis, so it cannot be set."), name);
    }
  if (nearest.best == NULL)
    return ds_bad_edit (error, _ ("The model has no symbol “%s”: all its dims are fixed."), name);
  return ds_bad_edit (error, _ ("The model has no symbol “%s”. Did you mean “%s”?"), name, nearest.best);
}

/* An axis that --shape pinned goes along with its symbol again. */
static void
forget_asked_sizes (DsDraft *draft, const char *name)
{
  const char *symbol = ds_draft_resolve (draft, name);
  GPtrArray *axes = ds_draft_get_edited_axes (draft, symbol);

  for (guint i = axes->len; i-- > 0;)
    {
      DsDraftAxis *axis = axes->pdata[i];

      if (axis->asked >= 0 && g_str_equal (ds_draft_resolve (draft, axis->symbol), symbol))
        axis->asked = -1;
      if (!axis->is_named)
        g_ptr_array_remove_index_fast (axes, i);
    }
}

static gboolean
set_symbol (DsDraft *draft, const char *name, DsStatedDim dim, GError **error)
{
  forget_asked_sizes (draft, name);
  if (dim.name != NULL)
    return ds_draft_check_dim (draft, dim, error) && ds_draft_rename (draft, name, dim.name, error);
  ds_draft_pin (draft, name, dim.size);
  return TRUE;
}

/* A placeholder such as "None" is no symbol, and stands for that of each input axis that bears it. */
gboolean
ds_apply_set (DsDraft *draft, const DsClause *clause, GError **error)
{
  gboolean is_placeholder = FALSE;

  if (ds_draft_is_retired (draft, clause->target))
    return ds_bad_edit (error, _ ("No input has the symbol “%s” after the cut. Set it before the cut."),
                        clause->target);
  if (g_hash_table_contains (draft->names, clause->target))
    return set_symbol (draft, clause->target, clause->dim, error);
  for (guint i = 0; i < draft->n_inputs; i++)
    for (int k = 0; k < draft->inputs[i].type.rank; k++)
      if (g_strcmp0 (draft->inputs[i].axes[k].stated.placeholder, clause->target) == 0)
        {
          is_placeholder = TRUE;
          if (!set_symbol (draft, draft->inputs[i].axes[k].symbol, clause->dim, error))
            return FALSE;
        }
  return is_placeholder
         || (state_generated_symbol (draft, clause->target, error)
             && set_symbol (draft, clause->target, clause->dim, error));
}

static int
get_rank (const DsAnalysis *analysis, const DsTensor *tensor)
{
  tensor = analysis != NULL ? ds_model_map_tensor (ds_analysis_get_model (analysis), tensor) : NULL;
  return tensor != NULL ? ds_analysis_get_rank (analysis, tensor) : -1;
}

/* Only an axis that counts from the end needs the rank now. Names and pins change no rank that is known. */
static gboolean
resolve_inner_axis (DsDraft *draft, const DsTensor *tensor, int *axis, GError **error)
{
  if (*axis >= 0)
    return TRUE;
  if (get_rank (draft->glimpse, tensor) < 0 && ds_draft_glimpse (draft, error) == NULL)
    return FALSE;
  return ds_check_axis (tensor, get_rank (draft->glimpse, tensor), axis, error);
}

static const DsTensor *
find_variable_tensor (DsDraft *draft, const char *name, GError **error)
{
  const DsTensor *tensor = ds_draft_find_tensor (draft, name, error);

  if (tensor == NULL || tensor->role != DS_ROLE_CONSTANT)
    return tensor;
  ds_bad_edit (error, _ ("“%s” is a constant, so its type and shape cannot change."), name);
  return NULL;
}

gboolean
ds_apply_name (DsDraft *draft, const DsClause *clause, GError **error)
{
  const DsTensor *tensor = find_variable_tensor (draft, clause->target, error);
  DsDraftInput *input = ds_draft_get_input (draft, tensor);
  int axis = clause->axis;

  if (tensor == NULL)
    return FALSE;
  if (input != NULL)
    return ds_check_axis (tensor, input->type.rank, &axis, error)
           && ds_draft_set_axis (draft, input, axis, clause->dim, error);
  if (!resolve_inner_axis (draft, tensor, &axis, error))
    return FALSE;
  name_inner_axis (draft, tensor, axis, clause->dim);
  return TRUE;
}

gboolean
ds_draft_check_names (const DsAnalysis *analysis, GError **error)
{
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, ds_analysis_get_premises (analysis)->tensors);
  while (g_hash_table_iter_next (&iter, &key, &value))
    {
      const DsTensor *tensor = key;
      int axis = ((const DsTensorPremise *) value)->n_names - 1;

      if (axis >= 0 && ds_analysis_is_live (analysis, tensor->graph)
          && ds_analysis_get_rank (analysis, tensor) >= 0
          && !ds_check_axis (tensor, ds_analysis_get_rank (analysis, tensor), &axis, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
ds_apply_declare (DsDraft *draft, const DsClause *clause, GError **error)
{
  const DsTensor *tensor = find_variable_tensor (draft, clause->target, error);
  DsDraftInput *input = ds_draft_get_input (draft, tensor);

  if (tensor == NULL)
    return FALSE;
  if (input != NULL)
    {
      ds_draft_set_input_type (draft, input, &clause->type);
      input->is_restated = input->is_declared = TRUE;
      return TRUE;
    }
  ds_draft_add_names (draft, &clause->type);
  ds_premises_ensure (draft->premises, tensor)->type =
      ds_arena_copy (draft->arena, &clause->type, sizeof clause->type);
  return TRUE;
}
