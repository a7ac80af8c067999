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
  for (int axis = 0; axis < input->type.rank; axis++)
    input->axes[axis] = (DsDraftAxis){ .asked = -1 };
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

/* An input that stays keeps what was stated of it. */
static void
list_inputs (DsDraft *draft, DsModel *model)
{
  static const DsStatedType untyped = { .rank = -1 };
  const DsGraph *graph = model->graphs[0];
  DsDraftInput *inputs = ds_arena_array (draft->arena, DsDraftInput, graph->n_inputs);
  GHashTable *by_name = g_hash_table_new (ds_name_hash, g_str_equal);
  guint count = 0;

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *tensor = graph->inputs[i];

      /* A file may list an input twice. */
      if (g_hash_table_contains (by_name, tensor->name))
        continue;

      const DsDraftInput *old = draft->model != NULL
                                    ? ds_draft_get_input (draft, ds_model_map_tensor (draft->model, tensor))
                                    : NULL;
      DsDraftInput *input = &inputs[count++];

      if (old != NULL)
        *input = *old;
      input->tensor = tensor;
      if (old == NULL)
        ds_draft_set_input_type (draft, input, tensor->declared != NULL ? tensor->declared : &untyped);
      g_hash_table_insert (by_name, (gpointer) tensor->name, input);
    }
  g_clear_pointer (&draft->inputs_by_name, g_hash_table_unref);
  draft->inputs_by_name = by_name;
  draft->inputs = inputs;
  draft->n_inputs = count;
}

void
ds_draft_move (DsDraft *draft, DsModel *model)
{
  DsPremises *premises = ds_premises_carry (draft->premises, model);

  list_inputs (draft, model);
  for (guint i = 0; i < model->n_tensors; i++)
    ds_draft_add_names (draft, model->tensors[i]->declared);
  g_clear_pointer (&draft->tensors_by_name, g_hash_table_unref);
  g_clear_pointer (&draft->glimpse, ds_analysis_unref);
  g_clear_pointer (&draft->premises, ds_premises_free);
  draft->premises = premises;
  draft->model = model;
}

DsDraft *
ds_draft_new (DsModel *model, DsPassCache *cache, GCancellable *cancellable)
{
  DsDraft *draft = g_new0 (DsDraft, 1);

  draft->cancellable = cancellable;
  draft->arena = ds_arena_new ();
  draft->names = g_hash_table_new (g_str_hash, g_str_equal);
  draft->retired = g_hash_table_new (g_str_hash, g_str_equal);
  draft->edited_axes =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  draft->cache = cache;
  draft->history = g_string_new (NULL);
  draft->pins = g_string_new (NULL);
  draft->orders = g_array_new (FALSE, FALSE, sizeof (DsOrder));
  draft->rewrites = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_rewrite_unref);
  ds_draft_move (draft, model);
  return draft;
}

void
ds_draft_free (DsDraft *draft)
{
  g_ptr_array_unref (draft->rewrites);
  g_array_unref (draft->orders);
  g_string_free (draft->pins, TRUE);
  g_string_free (draft->history, TRUE);
  g_clear_pointer (&draft->glimpse, ds_analysis_unref);
  g_hash_table_unref (draft->edited_axes);
  g_hash_table_unref (draft->retired);
  g_hash_table_unref (draft->names);
  g_clear_pointer (&draft->tensors_by_name, g_hash_table_unref);
  g_hash_table_unref (draft->inputs_by_name);
  ds_premises_free (draft->premises);
  ds_arena_free (draft->arena);
  g_free (draft);
}

DsDraftInput *
ds_draft_get_input (DsDraft *draft, const DsTensor *tensor)
{
  DsDraftInput *input = tensor != NULL ? g_hash_table_lookup (draft->inputs_by_name, tensor->name) : NULL;

  return input != NULL && input->tensor == tensor ? input : NULL;
}

GHashTable *
ds_draft_get_tensors (DsDraft *draft)
{
  const DsModel *model = draft->model;

  if (draft->tensors_by_name == NULL)
    {
      draft->tensors_by_name = g_hash_table_new (ds_name_hash, g_str_equal);
      for (guint i = model->n_tensors; i-- > 0;)
        g_hash_table_insert (draft->tensors_by_name, (gpointer) model->tensors[i]->name,
                             (gpointer) model->tensors[i]);
    }
  return draft->tensors_by_name;
}

const DsTensor *
ds_draft_find_tensor (DsDraft *draft, const char *name, GError **error)
{
  const DsTensor *tensor = g_hash_table_lookup (ds_draft_get_tensors (draft), name);

  return tensor != NULL ? tensor : ds_model_find_tensor (draft->model, name, error);
}

/* Premises. */

/* Axes that share a symbol keep the sizes that --shape gave them, even if those differ. */
static void
state_input (DsDraft *draft, const DsDraftInput *input, DsPremises *premises)
{
  DsStatedDim *dims = ds_arena_array (premises->arena, DsStatedDim, MAX (input->type.rank, 0));
  DsStatedType *type = ds_arena_copy (premises->arena, &input->type, sizeof input->type);
  gboolean is_restated = input->is_restated;

  type->dims = dims;
  for (int i = 0; i < type->rank; i++)
    {
      const DsDraftAxis *axis = &input->axes[i];
      gboolean is_apart = axis->asked >= 0 && axis->asked != ds_draft_get_pin (draft, axis->symbol);

      dims[i] = is_apart ? (DsStatedDim){ axis->asked, NULL } : axis->stated;
      is_restated |= is_apart;
    }
  if (is_restated)
    ds_premises_ensure (premises, input->tensor)->type = type;
}

/* The result shares nothing with the draft. */
static DsPremises *
make_premises (DsDraft *draft, const DsModel *model,
               void (*state) (DsDraft *draft, const DsDraftInput *input, DsPremises *premises))
{
  DsPremises *stated = ds_premises_carry (draft->premises, draft->model);

  for (guint i = 0; i < draft->n_inputs; i++)
    state (draft, &draft->inputs[i], stated);

  DsPremises *premises = ds_premises_carry (stated, model);

  ds_premises_free (stated);
  return premises;
}

DsPremises *
ds_draft_make_premises (DsDraft *draft, const DsModel *model)
{
  return make_premises (draft, model, state_input);
}

static void
state_original_input (DsDraft *draft, const DsDraftInput *input, DsPremises *premises)
{
  DsStatedDim *dims = ds_arena_array (premises->arena, DsStatedDim, MAX (input->type.rank, 0));
  DsStatedType *type = ds_arena_copy (premises->arena, &input->type, sizeof input->type);

  type->dims = dims;
  for (int i = 0; i < type->rank; i++)
    {
      const DsDraftAxis *axis = &input->axes[i];

      dims[i].size = axis->original;
      dims[i].name =
          axis->original < 0 && axis->symbol != NULL ? ds_draft_resolve (draft, axis->symbol) : NULL;
    }
  if (type->rank >= 0 || input->is_restated)
    ds_premises_ensure (premises, input->tensor)->type = type;
}

DsPremises *
ds_draft_make_open_premises (DsDraft *draft)
{
  DsPremises *premises = make_premises (draft, draft->model, state_original_input);
  GHashTableIter iter;
  gpointer dim;

  g_ptr_array_set_size (premises->assumptions, 0);
  for (g_hash_table_iter_init (&iter, premises->symbols); g_hash_table_iter_next (&iter, NULL, &dim);)
    if (((DsStatedDim *) dim)->name == NULL)
      g_hash_table_iter_remove (&iter);
  return premises;
}

/* Symbols. */

/* NULL if `name` was not renamed. */
static DsStatedDim *
find_renaming (const DsDraft *draft, const char *name)
{
  DsStatedDim *dim = g_hash_table_lookup (draft->premises->symbols, name);

  return dim != NULL && dim->name != NULL ? dim : NULL;
}

/* Each renaming on the way then leads straight to the last name, so no chain is walked twice. */
const char *
ds_draft_resolve (const DsDraft *draft, const char *name)
{
  const char *last = name;

  for (const DsStatedDim *dim; (dim = find_renaming (draft, last)) != NULL;)
    last = dim->name;
  last = last != name ? g_hash_table_lookup (draft->names, last) : name;
  for (DsStatedDim *dim; (dim = find_renaming (draft, name)) != NULL; dim->name = last)
    name = dim->name;
  return last;
}

GPtrArray *
ds_draft_get_edited_axes (DsDraft *draft, const char *name)
{
  const char *symbol = ds_draft_resolve (draft, name);

  if (!g_hash_table_contains (draft->edited_axes, symbol))
    g_hash_table_insert (draft->edited_axes, (gpointer) symbol, g_ptr_array_new ());
  return g_hash_table_lookup (draft->edited_axes, symbol);
}

/* The shorter list joins the longer. */
static void
move_edited_axes (DsDraft *draft, const char *old_name, const char *new_name)
{
  gpointer one, other;

  if (!g_hash_table_steal_extended (draft->edited_axes, old_name, NULL, &one))
    return;
  if (g_hash_table_steal_extended (draft->edited_axes, new_name, NULL, &other))
    {
      gboolean is_longer = ((GPtrArray *) one)->len >= ((GPtrArray *) other)->len;

      g_ptr_array_extend_and_steal (is_longer ? one : other, is_longer ? other : one);
      one = is_longer ? one : other;
    }
  g_hash_table_insert (draft->edited_axes, (gpointer) new_name, one);
}

gboolean
ds_draft_is_retired (const DsDraft *draft, const char *name)
{
  const char *symbol = ds_draft_resolve (draft, name);

  if (!g_hash_table_contains (draft->retired, symbol))
    return FALSE;
  for (guint i = 0; i < draft->n_inputs; i++)
    for (int axis = 0; axis < draft->inputs[i].type.rank; axis++)
      if (draft->inputs[i].axes[axis].symbol != NULL
          && g_str_equal (ds_draft_resolve (draft, draft->inputs[i].axes[axis].symbol), symbol))
        return FALSE;
  return TRUE;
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
  move_edited_axes (draft, old_name, new_name);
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
