/* --dynamic: marks an axis as freed. Its pass rewrites the model for all such axes at once. */
#include "edit/draft.h"
#include "rewrite/dynamic/dynamic.h"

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
        freed.is_leading = k == 0 || g_ascii_strncasecmp (freed.name, "batch", strlen ("batch")) == 0;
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
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < axes->len; i++)
    {
      const DsFreedAxis *other = &g_array_index (axes, DsFreedAxis, i);
      const DsFreedAxis *one = g_hash_table_lookup (firsts, other->name);

      if (one == NULL)
        g_hash_table_insert (firsts, (gpointer) other->name, (gpointer) other);
      else if (one->size != other->size)
        return ds_bad_edit (
            error,
            _ ("“%s” cannot stand for both axis %d of “%s”, which is %lld, and axis %d of “%s”, which is %lld."),
            one->name, one->axis, one->input->name, (long long) one->size, other->axis, other->input->name,
            (long long) other->size);
    }
  return TRUE;
}

static gboolean
free_axes (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  g_autoptr (GArray) axes = list_freed_axes (draft);
  DsPremises *premises = ds_draft_make_open_premises (draft);
  DsDynamic *dynamic = NULL;

  if (find_hidden_sizes (draft, premises, axes, error) && check_sizes_agree (axes, error))
    dynamic = ds_dynamic_new (draft->model, premises, axes, draft->cancellable, error);
  ds_premises_free (premises);
  if (dynamic == NULL)
    return FALSE;
  rewrite->model = ds_model_ref (dynamic->model);
  rewrite->details = dynamic;
  for (guint i = 0; i < dynamic->sentences->len; i++)
    g_ptr_array_add (rewrite->sentences, g_strdup (dynamic->sentences->pdata[i]));
  return TRUE;
}

/* An axis that must match a freed one takes its name, unless an edit has said otherwise. */
static void
name_matching_axes (DsDraft *draft, const DsRewrite *rewrite, gboolean is_final)
{
  const DsDynamic *dynamic = rewrite->details;

  for (guint i = 0; i < dynamic->axes->len; i++)
    {
      const DsFreedAxis *freed = &g_array_index (dynamic->axes, DsFreedAxis, i);
      DsDraftInput *input = ds_draft_get_input (draft, freed->input);
      DsDraftAxis *axis = &input->axes[freed->axis];

      if (axis->symbol == NULL && axis->stated.size == freed->size)
        ds_draft_set_axis (draft, input, freed->axis,
                           (DsStatedDim){ -1, ds_arena_strdup (draft->arena, freed->name) }, NULL);
      if (is_final)
        {
          axis->is_freed = FALSE;
          axis->original = -1;
        }
    }
}

static gboolean
report (const DsRewrite *rewrite, DsAnalysis *analysis, GError **error)
{
  ds_dynamic_report (rewrite->details, analysis);
  return TRUE;
}

const DsPass ds_dynamic_pass = {
  .run = free_axes,
  .waits_for_statements = TRUE,
  .update = name_matching_axes,
  .report = report,
  .free_details = (GDestroyNotify) ds_dynamic_free,
};
