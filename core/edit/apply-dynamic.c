/* --dynamic: marks an axis as freed and, once all edits are in, has the model rewritten for those axes. */
#include "edit/carry.h"
#include "edit/draft.h"

gboolean
ds_apply_dynamic (DsDraft *draft, const DsClause *clause, GError **error)
{
  DsDraftInput *input = ds_draft_find_input (draft, clause->target, error);
  int axis = clause->axis;

  if (input == NULL || !ds_check_axis (input->tensor, input->type.rank, &axis, error)
      || !ds_draft_set_axis (draft, input, axis, clause->dim, error))
    return FALSE;
  ds_draft_pin (draft, clause->dim.name, -1);
  input->axes[axis].is_freed = TRUE;
  return TRUE;
}

/* The input's type with the sizes that the model was made for, and under the names that the edits gave. */
static const DsStatedType *
get_original_type (DsDraft *draft, const DsDraftInput *input, GString *key)
{
  DsStatedType *type = ds_arena_copy (draft->arena, &input->type, sizeof input->type);
  DsStatedDim *dims = ds_arena_array (draft->arena, DsStatedDim, MAX (type->rank, 0));

  type->dims = dims;
  for (int i = 0; i < type->rank; i++)
    {
      const DsDraftAxis *axis = &input->axes[i];
      const char *name = axis->symbol != NULL ? ds_draft_resolve (draft, axis->symbol) : NULL;

      dims[i] = (DsStatedDim){ axis->original, axis->original < 0 ? name : NULL };
      g_string_append_printf (key, "%" G_GINT64_FORMAT " %s\n", axis->original, name != NULL ? name : "");
    }
  return type;
}

/* Without pins and assumptions, so that one rewrite serves every size. */
static DsPremises *
make_original_premises (DsDraft *draft, GString *key)
{
  DsPremises *premises = ds_premises_carry (draft->premises, draft->model);
  GHashTableIter iter;
  gpointer dim;

  g_ptr_array_set_size (premises->assumptions, 0);
  for (g_hash_table_iter_init (&iter, premises->symbols); g_hash_table_iter_next (&iter, NULL, &dim);)
    if (((DsStatedDim *) dim)->name == NULL)
      g_hash_table_iter_remove (&iter);
  for (guint i = 0; i < draft->n_inputs; i++)
    if (draft->inputs[i].tensor->role != DS_ROLE_CONSTANT && draft->inputs[i].type.rank >= 0)
      ds_premises_ensure (premises, draft->inputs[i].tensor)->type =
          get_original_type (draft, &draft->inputs[i], key);
  return premises;
}

static GArray *
list_freed_axes (DsDraft *draft)
{
  GArray *axes = g_array_new (FALSE, FALSE, sizeof (DsFreedAxis));

  for (guint i = 0; i < draft->n_inputs; i++)
    for (int k = 0; k < draft->inputs[i].type.rank; k++)
      {
        const DsDraftAxis *axis = &draft->inputs[i].axes[k];
        DsFreedAxis freed = { draft->inputs[i].tensor, k, NULL, axis->original };

        if (!axis->is_freed || axis->symbol == NULL)
          continue;
        freed.name = ds_draft_resolve (draft, axis->symbol);
        g_array_append_val (axes, freed);
      }
  return axes;
}

/* An axis may have a name in the file and still run at one size only, as other editors leave it. An axis that
 * is truly open needs no rewrite, and leaves the list. */
static gboolean
find_hidden_sizes (DsDraft *draft, const DsPremises *premises, GArray *axes, GError **error)
{
  g_autoptr (DsAnalysis) analysis = NULL;

  for (guint i = axes->len; i-- > 0;)
    {
      DsFreedAxis *axis = &g_array_index (axes, DsFreedAxis, i);

      if (axis->size >= 0)
        continue;
      if (analysis == NULL)
        analysis =
            ds_infer (draft->model, ds_premises_carry (premises, draft->model), draft->cancellable, error);
      if (analysis == NULL)
        return FALSE;

      DsExpr size =
          ds_simplify (ds_shape_dim (ds_analysis_get_value (analysis, axis->input)->shape, axis->axis));

      if (ds_is_int (size))
        axis->size = size.constant;
      else
        g_array_remove_index (axes, i);
    }
  return TRUE;
}

static gboolean
check_sizes_agree (const GArray *axes, GError **error)
{
  for (guint i = 0; i < axes->len; i++)
    for (guint k = 0; k < i; k++)
      {
        const DsFreedAxis *one = &g_array_index (axes, DsFreedAxis, k),
                          *other = &g_array_index (axes, DsFreedAxis, i);

        if (g_str_equal (one->name, other->name) && one->size != other->size)
          return ds_bad_edit (
              error,
              _ ("“%s” cannot stand for both axis %d of “%s”, which is %lld, and axis %d of “%s”, which is %lld."),
              one->name, one->axis, one->input->name, (long long) one->size, other->axis, other->input->name,
              (long long) other->size);
      }
  return TRUE;
}

/* An axis that must match a freed one takes its name, unless an edit has said otherwise. */
static void
name_matching_axes (DsDraft *draft, const DsDynamic *dynamic)
{
  for (guint i = 0; i < dynamic->axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (dynamic->axes, DsFreedAxis, i);
      DsDraftInput *input = ds_draft_get_input (draft, freed->input);
      const DsDraftAxis *axis = &input->axes[freed->axis];

      if (axis->symbol == NULL && axis->stated.size == freed->size)
        ds_draft_set_axis (draft, input, freed->axis,
                           (DsStatedDim){ -1, ds_arena_strdup (draft->arena, freed->name) }, NULL);
    }
}

gboolean
ds_draft_free_axes (DsDraft *draft, DsDynamic **dynamic, GError **error)
{
  g_autoptr (GArray) axes = list_freed_axes (draft);

  *dynamic = NULL;
  if (axes->len == 0)
    return TRUE;

  g_autoptr (GString) key = g_string_new (draft->history->str);
  DsPremises *premises = make_original_premises (draft, key);

  *dynamic = ds_dynamic_find (draft->model, key->str);
  if (*dynamic == NULL && find_hidden_sizes (draft, premises, axes, error) && check_sizes_agree (axes, error))
    *dynamic = ds_dynamic_new (draft->model, premises, axes, key->str, draft->cancellable, error);
  ds_premises_free (premises);
  if (*dynamic != NULL)
    name_matching_axes (draft, *dynamic);
  return *dynamic != NULL;
}
