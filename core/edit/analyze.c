/* From a model and its edits to an analysis. */
#include "edit/carry.h"
#include "edit/draft.h"

typedef gboolean (*Apply) (DsDraft *draft, const DsClause *clause, GError **error);

/* The edits that have clauses. */
static const Apply appliers[DS_N_EDIT_KINDS] = {
  [DS_EDIT_SET] = ds_apply_set,     [DS_EDIT_SHAPE] = ds_apply_shape,
  [DS_EDIT_VALUE] = ds_apply_value, [DS_EDIT_DYNAMIC] = ds_apply_dynamic,
  [DS_EDIT_NAME] = ds_apply_name,   [DS_EDIT_DECLARE] = ds_apply_declare,
};

static gboolean
apply (DsDraft *draft, DsEditKind kind, const char *text, GError **error)
{
  g_autoptr (GArray) clauses = ds_edit_parse (draft->arena, kind, text, draft->model->graphs[0], error);

  if (clauses == NULL)
    return FALSE;
  if (kind == DS_EDIT_FREEZE_DEFAULTS)
    draft->premises->freeze_defaults = TRUE;
  if (kind == DS_EDIT_ASSUME)
    g_ptr_array_add (draft->premises->assumptions, g_strdup (text));
  else if (kind != DS_EDIT_SET && kind != DS_EDIT_SHAPE)
    g_string_append_printf (draft->history, "%s %s\n", ds_edit_kind_get_flag (kind), text);
  for (guint i = 0; i < clauses->len && appliers[kind] != NULL; i++)
    if (!appliers[kind](draft, &g_array_index (clauses, DsClause, i), error))
      return FALSE;
  return TRUE;
}

/* Axes that share a symbol keep the sizes that --shape gave them, even if those differ. */
static void
state_input (DsDraft *draft, const DsDraftInput *input)
{
  DsStatedDim *dims = ds_arena_array (draft->arena, DsStatedDim, MAX (input->type.rank, 0));
  DsStatedType *type = ds_arena_copy (draft->arena, &input->type, sizeof input->type);
  gboolean is_restated = input->is_restated;

  type->dims = dims;
  for (int i = 0; i < type->rank; i++)
    {
      const DsDraftAxis *axis = &input->axes[i];
      gboolean is_apart = axis->asked >= 0 && axis->asked != ds_draft_get_pin (draft, axis->symbol);

      dims[i] = is_apart ? (DsStatedDim){ axis->asked, NULL } : axis->stated;
      is_restated |= is_apart;
    }
  if (is_restated || g_hash_table_contains (draft->premises->tensors, input->tensor))
    ds_premises_ensure (draft->premises, input->tensor)->type = is_restated ? type : NULL;
}

/* Some checks must wait for the last edit, which may settle them. */
static DsAnalysis *
analyze (DsDraft *draft, gboolean is_final, GError **error)
{
  g_autoptr (DsDynamic) dynamic = NULL;

  if (!ds_draft_free_axes (draft, &dynamic, error))
    return NULL;
  for (guint i = 0; i < draft->n_inputs; i++)
    state_input (draft, &draft->inputs[i]);

  DsModel *model = dynamic != NULL && dynamic->model != NULL ? dynamic->model : draft->model;
  DsPremises *premises = ds_premises_carry (draft->premises, model);

  for (guint i = 0; dynamic != NULL && i < dynamic->sentences->len; i++)
    g_ptr_array_add (premises->rewrites, g_strdup (dynamic->sentences->pdata[i]));

  g_autoptr (DsAnalysis) analysis = ds_infer (model, premises, draft->cancellable, error);

  if (analysis == NULL
      || (is_final && dynamic != NULL && !ds_dynamic_check_periods (dynamic, analysis, error))
      || (is_final && !ds_draft_check_names (analysis, error)))
    return NULL;
  if (dynamic != NULL)
    ds_dynamic_report_warnings (dynamic, analysis);
  return g_steal_pointer (&analysis);
}

DsAnalysis *
ds_draft_analyze (DsDraft *draft, GError **error)
{
  return analyze (draft, FALSE, error);
}

DsAnalysis *
ds_analysis_new (DsModel *model, const DsEdits *edits, GCancellable *cancellable, GError **error)
{
  if (edits == NULL || ds_edits_get_count (edits) == 0)
    return ds_infer (model, ds_premises_new (), cancellable, error);

  g_autoptr (DsDraft) draft = ds_draft_new (model, cancellable);

  for (guint i = 0; i < ds_edits_get_count (edits); i++)
    {
      DsEditKind kind;
      const char *text = ds_edits_get (edits, i, &kind);

      if (!apply (draft, kind, text, error))
        {
          ds_edit_prefix_error (error, kind, text);
          return NULL;
        }
    }
  return analyze (draft, TRUE, error);
}
