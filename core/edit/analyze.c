/* From a model and its edits to an analysis: states what is stated, and runs the passes in order. */
#include "edit/draft.h"
#include "edit/edits.h"
#include "edit/kinds.h"
#include "infer/decision.h"

static void
append_axes (DsDraft *draft, const DsDraftInput *input, GString *key)
{
  g_string_append_printf (key, "input %d\n", input->type.rank);
  for (int i = 0; i < input->type.rank; i++)
    {
      const DsDraftAxis *axis = &input->axes[i];

      g_string_append_printf (key, "%" G_GINT64_FORMAT " %s\n", axis->original,
                              axis->symbol != NULL ? ds_draft_resolve (draft, axis->symbol) : "");
    }
}

/* The model stands for all that came before the last pass. A cached result keeps it, and so its address. */
static char *
make_key (DsDraft *draft)
{
  GString *key = g_string_new (NULL);

  g_string_printf (key, "%p\n%s", (gpointer) draft->model, draft->history->str);
  for (guint i = 0; i < draft->n_inputs; i++)
    append_axes (draft, &draft->inputs[i], key);
  if (draft->pending->sees_pins)
    g_string_append (key, draft->pins->str);
  return g_string_free (key, FALSE);
}

static DsRewrite *
run_pending (DsDraft *draft, gboolean is_final, GError **error)
{
  const DsPass *pass = draft->pending;
  g_autofree char *key = make_key (draft);
  g_autoptr (DsRewrite) rewrite = ds_pass_cache_find (draft->cache, key);

  if (rewrite == NULL)
    {
      rewrite = ds_rewrite_new (pass);
      if (!pass->run (draft, rewrite, error))
        return NULL;
      ds_pass_cache_keep (draft->cache, key, rewrite);
    }
  if (pass->update != NULL)
    pass->update (draft, rewrite, is_final);
  return g_steal_pointer (&rewrite);
}

/* Runs the pending pass, if there is one, and goes on with its result. */
static gboolean
finish_pending (DsDraft *draft, GError **error)
{
  if (draft->pending == NULL)
    return TRUE;

  DsRewrite *rewrite = run_pending (draft, TRUE, error);

  if (rewrite == NULL)
    return FALSE;
  g_ptr_array_add (draft->rewrites, rewrite);
  g_array_set_size (draft->orders, 0);
  draft->pending = NULL;
  if (rewrite->model != draft->model)
    {
      g_string_truncate (draft->history, 0);
      ds_draft_move (draft, rewrite->model);
    }
  return TRUE;
}

const DsAnalysis *
ds_draft_infer (DsDraft *draft, GError **error)
{
  g_clear_pointer (&draft->glimpse, ds_analysis_unref);
  draft->glimpse =
      ds_infer (draft->model, ds_draft_make_premises (draft, draft->model), draft->cancellable, error);
  return draft->glimpse;
}

gboolean
ds_draft_order (DsDraft *draft, const DsPass *pass, DsOrder order, GError **error)
{
  if (draft->pending != pass && !finish_pending (draft, error))
    return FALSE;
  g_string_append_printf (draft->history, "%s %s\n", ds_edit_rows[order.kind].flag, order.clause.text);
  g_array_append_val (draft->orders, order);
  draft->pending = pass;
  return TRUE;
}

const DsAnalysis *
ds_draft_glimpse (DsDraft *draft, GError **error)
{
  g_autoptr (DsRewrite) rewrite = draft->pending != NULL ? run_pending (draft, FALSE, error) : NULL;
  DsModel *model = rewrite != NULL ? rewrite->model : draft->model;

  g_clear_pointer (&draft->glimpse, ds_analysis_unref);
  if (draft->pending == NULL || rewrite != NULL)
    draft->glimpse = ds_infer (model, ds_draft_make_premises (draft, model), draft->cancellable, error);
  return draft->glimpse;
}

static gboolean
apply (DsDraft *draft, DsEditKind kind, const char *text, GError **error)
{
  const DsEditRow *row = &ds_edit_rows[kind];
  g_autoptr (GArray) clauses = ds_edit_parse (
      draft->arena, kind, text,
      row->syntax == DS_SYNTAX_NAME ? ds_draft_get_tensors (draft) : draft->inputs_by_name, error);

  if (clauses == NULL)
    return FALSE;
  if (row->syntax == DS_SYNTAX_SHAPE)
    ds_expand_shape_patterns (draft, clauses);
  g_string_append_printf (row->bearing == DS_BEARS_ON_PINNED ? draft->pins : draft->history, "%s %s\n",
                          row->flag, text);
  if (kind != DS_EDIT_SET && kind != DS_EDIT_NAME)
    g_clear_pointer (&draft->glimpse, ds_analysis_unref);
  if (row->pass != NULL)
    draft->pending = row->pass;
  for (guint i = 0; i < clauses->len; i++)
    {
      DsOrder order = { kind, g_array_index (clauses, DsClause, i) };

      if (row->state != NULL && !row->state (draft, &order.clause, error))
        return FALSE;
      if (row->pass != NULL)
        g_array_append_val (draft->orders, order);
    }
  return TRUE;
}

static gboolean
can_wait (const DsPass *pending, const DsEditRow *next)
{
  return pending == NULL || next->pass == pending || (next->pass == NULL && pending->waits_for_statements);
}

/* Applies the edit at `first`, and those that it gathers. Moves `*gathered` past the last of these. */
static gboolean
apply_from (DsDraft *draft, const DsEdits *edits, guint first, guint *gathered, GError **error)
{
  DsEditKind kind, other;

  ds_edits_get (edits, first, &kind);

  const DsEditRow *row = &ds_edit_rows[kind];

  for (guint i = first; i < (row->is_gathered ? ds_edits_get_count (edits) : first + 1); i++)
    {
      const char *text = ds_edits_get (edits, i, &other);

      if (ds_edit_rows[other].pass != NULL && ds_edit_rows[other].pass != row->pass)
        break;
      if (other == kind && !apply (draft, kind, text, error))
        {
          ds_edit_prefix_error (error, i, kind, text);
          return FALSE;
        }
      if (row->is_gathered)
        *gathered = i + 1;
    }
  return TRUE;
}

static gboolean
apply_all (DsDraft *draft, const DsEdits *edits, gboolean early_ones, GError **error)
{
  guint gathered = 0;

  for (guint i = 0; i < ds_edits_get_count (edits); i++)
    {
      DsEditKind kind;

      ds_edits_get (edits, i, &kind);
      if ((ds_edit_rows[kind].bearing == DS_BEARS_ON_ALL) != early_ones
          || (ds_edit_rows[kind].is_gathered && i < gathered))
        continue;
      if (!can_wait (draft->pending, &ds_edit_rows[kind]) && !finish_pending (draft, error))
        return FALSE;
      if (!apply_from (draft, edits, i, &gathered, error))
        return FALSE;
    }
  return finish_pending (draft, error);
}

static DsAnalysis *
analyze (DsDraft *draft, GError **error)
{
  DsPremises *premises = ds_draft_make_premises (draft, draft->model);

  for (guint i = 0; i < draft->rewrites->len; i++)
    {
      const GPtrArray *sentences = ((const DsRewrite *) draft->rewrites->pdata[i])->sentences;

      for (guint k = 0; k < sentences->len; k++)
        g_ptr_array_add (premises->rewrites, g_strdup (sentences->pdata[k]));
    }

  g_autoptr (DsAnalysis) analysis = ds_infer (draft->model, premises, draft->cancellable, error);

  if (analysis == NULL)
    return NULL;
  for (guint i = 0; i < draft->rewrites->len; i++)
    {
      const DsRewrite *rewrite = draft->rewrites->pdata[i];

      if (rewrite->pass->report != NULL && !rewrite->pass->report (rewrite, analysis, error))
        return NULL;
    }
  return ds_draft_check_names (analysis, error) && ds_analysis_finish_decisions (analysis, error)
             ? g_steal_pointer (&analysis)
             : NULL;
}

DsAnalysis *
ds_analysis_new (DsModel *model, const DsEdits *edits, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (model != NULL, NULL);

  if (edits != NULL)
    ds_pass_cache_age (ds_edits_get_cache (edits), model);
  if (edits == NULL || ds_edits_get_count (edits) == 0)
    {
      g_autoptr (DsAnalysis) analysis = ds_infer (model, ds_premises_new (), cancellable, error);

      return analysis != NULL && ds_analysis_finish_decisions (analysis, error) ? g_steal_pointer (&analysis)
                                                                                : NULL;
    }

  g_autoptr (DsDraft) draft = ds_draft_new (model, ds_edits_get_cache (edits), cancellable);

  if (!apply_all (draft, edits, TRUE, error) || !apply_all (draft, edits, FALSE, error))
    return NULL;
  return analyze (draft, error);
}
