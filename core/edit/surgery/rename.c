/* --rename: gives tensors other names, wherever the model uses them. */
#include "edit/surgery/surgery.h"

/* name -> GPtrArray of the tensors that have it. Subgraphs may each have their own. */
static GHashTable *
index_names (const DsModel *model)
{
  GHashTable *names =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < model->n_tensors; i++)
    {
      const DsTensor *tensor = model->tensors[i];

      if (tensor->graph->in_function)
        continue;
      if (!g_hash_table_contains (names, tensor->name))
        g_hash_table_insert (names, (gpointer) tensor->name, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (names, tensor->name), (gpointer) tensor);
    }
  return names;
}

static gboolean
refuse_unknown (DsDraft *draft, const char *name, GError **error)
{
  const DsTensor *tensor = ds_draft_find_tensor (draft, name, error);

  if (tensor == NULL)
    return FALSE;
  if (tensor->graph->in_function)
    return ds_bad_edit (error, _ ("“%s” belongs to a function, whose names all its calls share."), name);
  return ds_bad_edit (error, _ ("“%s” has been renamed already. Use its new name."), name);
}

/* Nothing rewrites a training graph, or a graph that is handed to a function. */
static gboolean
is_named_out_of_reach (const DsTensor *tensor)
{
  for (guint i = 0; i < tensor->n_consumers; i++)
    if (tensor->consumers[i]->graph->in_function)
      return TRUE;
  return tensor->is_mentioned && tensor->graph->model->proto->n_training_info > 0;
}

static gboolean
rename_one (DsDraft *draft, DsRebuild *rebuild, GHashTable *names, const DsClause *clause, GError **error)
{
  const char *old = clause->target, *name = clause->dim.name;
  GPtrArray *tensors = g_hash_table_lookup (names, old);

  if (tensors == NULL)
    return refuse_unknown (draft, old, error);
  if (g_str_equal (old, name))
    return TRUE;
  if (g_hash_table_contains (names, name))
    return ds_bad_edit (error, _ ("“%s” cannot be renamed to “%s”: another tensor has that name."), old,
                        name);
  for (guint i = 0; i < tensors->len; i++)
    {
      if (is_named_out_of_reach (tensors->pdata[i]))
        return ds_bad_edit (
            error, _ ("“%s” cannot be renamed, since a training graph or a function uses it by name."), old);
      ds_rebuild_rename (rebuild, tensors->pdata[i], name);
    }
  g_hash_table_steal (names, old);
  g_hash_table_insert (names, (gpointer) name, tensors);
  return TRUE;
}

static gboolean
rename_all (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (draft->model);
  g_autoptr (GHashTable) names = index_names (draft->model);

  for (guint i = 0; i < draft->orders->len; i++)
    {
      const DsClause *clause = &ds_draft_get_order (draft, i)->clause;

      if (!rename_one (draft, rebuild, names, clause, error))
        return FALSE;
      g_ptr_array_add (rewrite->sentences,
                       g_strdup_printf (_ ("%s is renamed to %s."), clause->target, clause->dim.name));
    }
  rewrite->model = ds_rebuild_finish (rebuild, FALSE, NULL, error);
  return rewrite->model != NULL;
}

/* The new symbol takes over the pin or the name that edits gave to the old one. */
static void
hand_over (DsDraft *draft, DsDraftAxis *axis, const char *symbol)
{
  const char *resolved = ds_draft_resolve (draft, axis->symbol);
  gint64 pin = ds_draft_get_pin (draft, axis->symbol);

  g_hash_table_add (draft->names, (gpointer) symbol);
  if (g_str_equal (resolved, axis->symbol))
    {
      ds_draft_rename (draft, axis->symbol, symbol, NULL);
      ds_draft_pin (draft, symbol, pin);
    }
  else
    ds_draft_rename (draft, symbol, resolved, NULL);
  axis->symbol = symbol;
}

/* An axis without a name is called after its input. */
static void
rename_made_up_symbols (DsDraft *draft, const DsRewrite *rewrite, gboolean is_final)
{
  for (guint i = 0; i < draft->n_inputs; i++)
    {
      DsDraftInput *input = &draft->inputs[i];
      const DsTensor *tensor = ds_model_map_tensor (rewrite->model, input->tensor);

      for (int k = 0; tensor != NULL && k < input->type.rank; k++)
        {
          g_autofree char *symbol = ds_input_dim_name (tensor, k);
          DsDraftAxis *axis = &input->axes[k];

          if (axis->stated.name == NULL && axis->symbol != NULL && !g_str_equal (axis->symbol, symbol))
            hand_over (draft, axis, ds_arena_strdup (draft->arena, symbol));
        }
    }
}

const DsPass ds_rename_pass = { .run = rename_all, .update = rename_made_up_symbols };
