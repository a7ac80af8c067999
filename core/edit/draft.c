/* The state that the edits so far have led to, and its table of symbols. */
#include "edit/draft.h"

#include "edit/words.h"

void
ds_draft_add_names (DsDraft *draft, const DsStatedType *type)
{
  for (; type != NULL; type = type->element)
    for (int axis = 0; axis < type->rank; axis++)
      if (type->dims[axis].name != NULL)
        g_hash_table_add (draft->names, (gpointer) type->dims[axis].name);
}

void
ds_draft_set_input_type (DsDraft *draft, DsDraftInput *input, const DsStatedType *type)
{
  input->type = *type;
  input->axes = ds_arena_array (draft->arena, DsDraftAxis, MAX (type->rank, 0));
  ds_draft_add_names (draft, type);
  for (int axis = 0; axis < type->rank; axis++)
    {
      DsStatedDim dim = type->dims[axis];

      input->axes[axis] =
          (DsDraftAxis){ .stated = dim, .symbol = dim.name, .original = dim.size, .asked = -1 };
      if (dim.name == NULL && dim.size < 0)
        {
          g_autofree char *name = ds_input_dim_name (input->tensor, axis);

          input->axes[axis].symbol = ds_arena_strdup (draft->arena, name);
          g_hash_table_add (draft->names, (gpointer) input->axes[axis].symbol);
        }
    }
}

DsDraft *
ds_draft_new (DsModel *model, GCancellable *cancellable)
{
  static const DsStatedType untyped = { .rank = -1 };
  const DsGraph *graph = model->graphs[0];
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  DsDraft *draft = g_new0 (DsDraft, 1);

  draft->model = model;
  draft->cancellable = cancellable;
  draft->premises = ds_premises_new ();
  draft->arena = draft->premises->arena;
  draft->names = g_hash_table_new (g_str_hash, g_str_equal);
  draft->history = g_string_new (NULL);
  draft->inputs = ds_arena_array (draft->arena, DsDraftInput, graph->n_inputs);
  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *tensor = graph->inputs[i];

      /* A file may list an input twice. */
      if (!g_hash_table_add (listed, (gpointer) tensor))
        continue;

      DsDraftInput *input = &draft->inputs[draft->n_inputs++];

      input->tensor = tensor;
      ds_draft_set_input_type (draft, input, tensor->declared != NULL ? tensor->declared : &untyped);
    }
  for (guint i = 0; i < model->n_tensors; i++)
    ds_draft_add_names (draft, model->tensors[i]->declared);
  return draft;
}

void
ds_draft_free (DsDraft *draft)
{
  g_string_free (draft->history, TRUE);
  g_hash_table_unref (draft->names);
  ds_premises_free (draft->premises);
  g_free (draft);
}

DsDraftInput *
ds_draft_get_input (DsDraft *draft, const DsTensor *tensor)
{
  for (guint i = 0; i < draft->n_inputs; i++)
    if (draft->inputs[i].tensor == tensor)
      return &draft->inputs[i];
  return NULL;
}

/* NULL if `name` was not renamed. */
static const char *
get_new_name (const DsDraft *draft, const char *name)
{
  const DsStatedDim *dim = g_hash_table_lookup (draft->premises->symbols, name);

  return dim != NULL ? dim->name : NULL;
}

const char *
ds_draft_resolve (const DsDraft *draft, const char *name)
{
  while (get_new_name (draft, name) != NULL)
    name = get_new_name (draft, name);
  return name;
}

gint64
ds_draft_get_pin (const DsDraft *draft, const char *name)
{
  const DsStatedDim *dim = g_hash_table_lookup (draft->premises->symbols, ds_draft_resolve (draft, name));

  return dim != NULL ? dim->size : -1;
}

static void
bind (DsDraft *draft, const char *name, DsStatedDim dim)
{
  if (dim.name == NULL && dim.size < 0)
    g_hash_table_remove (draft->premises->symbols, name);
  else
    g_hash_table_insert (draft->premises->symbols, (gpointer) name,
                         ds_arena_copy (draft->arena, &dim, sizeof dim));
}

void
ds_draft_pin (DsDraft *draft, const char *name, gint64 size)
{
  bind (draft, ds_draft_resolve (draft, name), (DsStatedDim){ size, NULL });
}

gboolean
ds_draft_rename (DsDraft *draft, const char *name, const char *new_name, GError **error)
{
  const char *old_name = ds_draft_resolve (draft, name);
  const char *other = ds_draft_resolve (draft, new_name);

  if (g_str_equal (other, old_name))
    bind (draft, new_name, (DsStatedDim){ -1, NULL });
  else if (!g_str_equal (other, new_name))
    return ds_bad_edit (error, _ ("“%s” still stands for the symbol that is now “%s”. Choose another name."),
                        new_name, other);
  if (!g_str_equal (old_name, new_name))
    bind (draft, old_name, (DsStatedDim){ -1, new_name });
  g_hash_table_add (draft->names, (gpointer) new_name);
  g_string_append_printf (draft->history, "rename %s=%s\n", old_name, new_name);
  return TRUE;
}

gboolean
ds_draft_check_dim (const DsDraft *draft, DsStatedDim dim, GError **error)
{
  if (dim.name == NULL || !ds_words_is_formula (dim.name) || g_hash_table_contains (draft->names, dim.name))
    return TRUE;
  return ds_bad_edit (error, _ ("“%s” is a formula, not a name. State how symbols relate with --assume."),
                      dim.name);
}
