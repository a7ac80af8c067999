/* Runs the search, and turns the attempt that succeeds into a model, sentences and decisions. */
#include "rewrite/dynamic/rules.h"
#include "rewrite/dynamic/search.h"

void
ds_dynamic_free (DsDynamic *dynamic)
{
  g_clear_pointer (&dynamic->model, ds_model_unref);
  g_array_unref (dynamic->axes);
  g_ptr_array_unref (dynamic->sentences);
  g_array_unref (dynamic->decisions);
  g_ptr_array_unref (dynamic->moot);
  ds_arena_free (dynamic->arena);
  g_free (dynamic);
}

/* A declared number stays only where the attempt found it again, or the freed axes have no bearing on it. */
static void
forget_old_sizes (const DsAttempt *attempt, const DsTensor *tensor)
{
  const DsStatedType *declared = tensor->declared;
  DsShape shape = ds_value_innermost (ds_attempt_value (attempt, tensor))->shape;
  guint64 stale = 0;

  if (declared == NULL || !attempt->traces[tensor->id].is_tainted
      || (tensor->graph->owner == NULL && tensor->producer == NULL))
    return;
  while (declared->element != NULL)
    declared = declared->element;
  for (int axis = 0; axis < MIN (declared->rank, DS_MAX_RANK); axis++)
    if (declared->dims[axis].size >= 0
        && !ds_is (ds_simplify (ds_shape_dim (shape, axis)), declared->dims[axis].size))
      stale |= G_GUINT64_CONSTANT (1) << axis;
  if (shape.rank >= 0 && declared->rank >= 0 && shape.rank != declared->rank)
    stale = G_MAXUINT64;
  if (stale != 0)
    ds_rebuild_forget_dims (attempt->rebuild, tensor, stale);
}

static void
copy_record (gpointer data, gpointer user_data)
{
  DsDynamic *dynamic = user_data;
  DsDecisionRecord record = *(const DsDecisionRecord *) data;
  DsDecision *decision = &record.decision;

  decision->id = ds_arena_strdup (dynamic->arena, decision->id);
  decision->message = record.clause = ds_arena_strdup (dynamic->arena, decision->message);
  decision->axis = decision->axis != NULL ? ds_arena_strdup (dynamic->arena, decision->axis) : NULL;
  record.residues =
      ds_arena_copy (dynamic->arena, record.residues, MAX (record.n_residues, 0) * sizeof (DsResidue));
  g_array_append_val (dynamic->decisions, record);
  if (decision->axis != NULL && decision->state == DS_DECISION_PROVED)
    g_ptr_array_add (dynamic->sentences, g_strdup (decision->message));
}

static int
compare_visits (gconstpointer a, gconstpointer b)
{
  guint one = (*(DsVisit *const *) a)->order, other = (*(DsVisit *const *) b)->order;

  return (one > other) - (one < other);
}

static void
collect (DsDynamic *dynamic, const DsAttempt *attempt)
{
  const DsModel *model = attempt->search->model;
  g_autoptr (GPtrArray) visits = g_ptr_array_new ();

  for (guint i = 0; i <= model->n_nodes; i++)
    if (attempt->visits[i].decisions != NULL)
      g_ptr_array_add (visits, &attempt->visits[i]);
  g_ptr_array_sort (visits, compare_visits);
  for (guint i = 0; i < visits->len; i++)
    {
      const DsVisit *visit = visits->pdata[i];

      g_slist_foreach (g_slist_reverse (visit->decisions), copy_record, dynamic);
      for (const GSList *link = g_slist_reverse (visit->sentences); link != NULL; link = link->next)
        g_ptr_array_add (dynamic->sentences, g_strdup (link->data));
    }
  for (guint i = 0; i < model->n_tensors; i++)
    forget_old_sizes (attempt, model->tensors[i]);
}

static void
list_moot (DsDynamic *dynamic, const DsSearch *search)
{
  GHashTableIter iter;
  gpointer id;

  for (g_hash_table_iter_init (&iter, search->premises->choices); g_hash_table_iter_next (&iter, &id, NULL);)
    if (ds_is_possible_id (search, id))
      g_ptr_array_add (dynamic->moot, ds_arena_strdup (dynamic->arena, id));
}

/* Some exporters list every initializer as an input, weights and all. Nobody feeds those. */
static gboolean
lists_weights_as_inputs (const DsGraph *graph)
{
  gboolean has_weights = FALSE;

  for (guint i = 0; i < graph->n_tensors; i++)
    {
      const DsTensor *tensor = graph->tensors[i];

      has_weights |= tensor->role == DS_ROLE_DEFAULT && tensor->n_consumers > 0
                     && ds_node_get_family (tensor->consumers[0]) == DS_FAMILY_LAYER;
    }
  return has_weights;
}

static gboolean
run (DsDynamic *dynamic, DsSearch *search, GError **error)
{
  search->freezes_defaults =
      search->premises->freeze_defaults || lists_weights_as_inputs (search->model->graphs[0]);
  ds_name_nodes (search);
  ds_free_stated_inputs (search);
  list_moot (dynamic, search);

  g_autoptr (DsAttempt) attempt = ds_search_find (search, error);

  if (attempt == NULL)
    return FALSE;
  for (guint i = 0; i < search->axes->len; i++)
    {
      DsFreedAxis axis = g_array_index (search->axes, DsFreedAxis, i);

      axis.name = ds_arena_strdup (dynamic->arena, axis.name);
      g_array_append_val (dynamic->axes, axis);
    }
  collect (dynamic, attempt);
  dynamic->model = ds_rebuild_finish (attempt->rebuild, FALSE, NULL, error);
  return dynamic->model != NULL && ds_search_prove (search, dynamic->decisions, error);
}

DsDynamic *
ds_dynamic_new (DsModel *model, const DsPremises *premises, const GArray *axes, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (DsDynamic) dynamic = g_new0 (DsDynamic, 1);
  g_autoptr (DsCalculator) calculator = ds_calculator_new (model);
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GStringChunk) keys = g_string_chunk_new (4096);
  g_autoptr (GArray) all_axes = g_array_copy ((GArray *) axes);
  g_autoptr (GHashTable) picks = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) growth = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GHashTable) mixable = g_hash_table_new (g_str_hash, g_str_equal);
  DsSearch search = { model,    premises,  cancellable,    calculator, arena,  keys,
                      all_axes, axes->len, .picks = picks, growth,     mixable };

  *dynamic = (DsDynamic){ ds_arena_new (),
                          axes->len == 0 ? ds_model_ref (model) : NULL,
                          g_array_new (FALSE, FALSE, sizeof (DsFreedAxis)),
                          g_ptr_array_new_with_free_func (g_free),
                          g_array_new (FALSE, FALSE, sizeof (DsDecisionRecord)),
                          g_ptr_array_new () };
  return axes->len == 0 || run (dynamic, &search, error) ? g_steal_pointer (&dynamic) : NULL;
}

/* Whether the pins and assumptions leave only sizes at which both choices give the same. */
static gboolean
is_indifferent (const DsDecisionRecord *record, const DsAnalysis *analysis)
{
  const DsTensor *input = record->n_residues > 0 ? ds_model_map_tensor (ds_analysis_get_model (analysis),
                                                                        record->decision.node->inputs[0])
                                                 : NULL;

  for (int i = 0; input != NULL && i < record->n_residues; i++)
    {
      DsResidue residue = record->residues[i];
      DsExpr size = ds_simplify (ds_shape_dim (ds_analysis_get_value (analysis, input)->shape, residue.axis));

      if (!ds_proves_equal (ds_mod (size, ds_int (residue.modulus)), ds_int (residue.remainder)))
        return FALSE;
    }
  return input != NULL;
}

void
ds_dynamic_report (const DsDynamic *dynamic, DsAnalysis *analysis)
{
  for (guint i = 0; i < dynamic->decisions->len; i++)
    {
      DsDecisionRecord record = g_array_index (dynamic->decisions, DsDecisionRecord, i);

      if (record.decision.state == DS_DECISION_OPEN && is_indifferent (&record, analysis))
        record.decision.state = DS_DECISION_PROVED;
      ds_analysis_add_decision (analysis, &record.decision);
    }
  for (guint i = 0; i < dynamic->moot->len; i++)
    ds_analysis_excuse_decision (analysis, dynamic->moot->pdata[i]);
}
