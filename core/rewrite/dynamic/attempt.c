/* The state of an attempt: its visits, its forks and its failure. */
#include "rewrite/dynamic/attempt.h"

DsAttempt *
ds_attempt_new (DsSearch *search)
{
  DsAttempt *attempt = g_new0 (DsAttempt, 1);
  DsArena *arena = ds_arena_new ();

  attempt->search = search;
  attempt->n_axes = search->axes->len;
  attempt->sizes = (DsLiveSizes){ arena, NULL, g_array_sized_new (FALSE, FALSE, sizeof (DsFreed), 1),
                                  g_ptr_array_new (), g_hash_table_new (ds_size_hash, ds_size_equal) };
  attempt->rebuild = ds_rebuild_new (search->model);
  attempt->emitted = g_hash_table_new (ds_size_hash, ds_size_equal);
  attempt->stop = g_cancellable_new ();
  attempt->visits = ds_arena_array (arena, DsVisit, search->model->n_nodes + 1);
  attempt->traces = ds_arena_array (arena, DsTrace, search->model->n_tensors);
  attempt->forks = g_array_new (FALSE, FALSE, sizeof (DsFork));
  return attempt;
}

void
ds_attempt_free (DsAttempt *attempt)
{
  g_array_unref (attempt->forks);
  g_object_unref (attempt->stop);
  g_hash_table_unref (attempt->emitted);
  ds_rebuild_free (attempt->rebuild);
  g_hash_table_unref (attempt->sizes.by_size);
  g_ptr_array_unref (attempt->sizes.known);
  g_array_unref (attempt->sizes.freed);
  g_clear_pointer (&attempt->analysis, ds_analysis_unref);
  ds_arena_free (attempt->sizes.arena);
  g_free (attempt);
}

const DsValue *
ds_attempt_value (const DsAttempt *attempt, const DsTensor *tensor)
{
  if (tensor == NULL)
    return &ds_value_unknown;
  return attempt->rule != NULL ? ds_rule_tensor_value (attempt->rule, tensor)
                               : ds_analysis_get_value (attempt->analysis, tensor);
}

DsTrace
ds_trace_of (const DsVisit *visit, const DsTensor *tensor)
{
  return tensor != NULL ? visit->attempt->traces[tensor->id] : (DsTrace){ 0 };
}

gboolean
ds_attempt_is_constant (const DsAttempt *attempt, const DsTensor *tensor)
{
  return tensor->role == DS_ROLE_CONSTANT
         || (tensor->role == DS_ROLE_DEFAULT && attempt->search->freezes_defaults);
}

gboolean
ds_fail (const DsVisit *visit, DsFailureKind kind, const char *format, ...)
{
  DsAttempt *attempt = visit->attempt;
  DsArena *arena = attempt->search->arena;
  va_list arguments;

  if (attempt->failure.kind != DS_FAILURE_NONE)
    return FALSE;
  va_start (arguments, format);
  const char *clause = ds_arena_vprintf (visit->arena, format, arguments);
  va_end (arguments);

  attempt->failure = (DsFailure){
    kind, visit->node, visit->order,
    /* Translators: a node's name, its operator, and a clause such as "it only runs with width = 8". */
    ds_arena_printf (arena, _ ("%s (%s) stands in the way: %s."), visit->node->name, visit->node->op, clause)
  };
  g_cancellable_cancel (attempt->stop);
  return FALSE;
}

void
ds_fail_by_mixing (const DsVisit *visit, const DsFreed *freed)
{
  if (visit->attempt->failure.kind == DS_FAILURE_NONE)
    {
      ds_fail (visit, DS_FAILURE_MIXES, _ ("it would combine different samples along %s"), freed->name);
      visit->attempt->failure.symbol = freed->name;
    }
}

static void
append_sizes (const DsVisit *visit, GString *text, const DsExpr *sizes, int count)
{
  for (int i = 0; i < count; i++)
    g_string_append_printf (text, "%s,",
                            ds_symbol_kinds (sizes[i]) > DS_SYMBOL_INPUT ? "?" : ds_text (visit, sizes[i]));
  g_string_append_c (text, ';');
}

/* Nodes look alike if they have the same operator, input, list of sizes and readers. */
guint
ds_pick (const DsVisit *visit, const char *about, guint n_options, DsForkKind kind, const char **key)
{
  if (n_options < 2)
    return 0;

  const DsNode *node = visit->node;
  const DsTensor *output = node->n_outputs > 0 ? node->outputs[0] : NULL;
  g_autoptr (GString) text = g_string_new (node->op);
  DsList list = ds_visit_items (visit, (int) node->n_inputs - 1);
  GArray *forks = visit->attempt->forks;

  g_string_append_printf (text, " %s %u ", about, n_options);
  append_sizes (visit, text, ds_visit_shape (visit, 0).dims, ds_visit_shape (visit, 0).rank);
  append_sizes (visit, text, list.items, list.length);
  for (guint i = 0; output != NULL && i < output->n_consumers; i++)
    g_string_append (text, output->consumers[i]->op);

  DsFork fork = { g_string_chunk_insert_const (visit->search->keys, text->str), n_options, node, visit->order,
                  kind };

  g_array_append_val (forks, fork);
  if (key != NULL)
    *key = fork.key;
  return GPOINTER_TO_UINT (g_hash_table_lookup (visit->search->picks, fork.key));
}

DsVisit
ds_visit_make (DsAttempt *attempt)
{
  return (DsVisit){ attempt, attempt->search, &attempt->sizes, attempt->rebuild, attempt->sizes.arena };
}

const DsTensor *
ds_visit_tensor (const DsVisit *visit, int input)
{
  return input >= 0 && input < (int) visit->node->n_inputs ? visit->node->inputs[input] : NULL;
}

DsShape
ds_visit_shape (const DsVisit *visit, int input)
{
  return ds_visit_tensor (visit, input) != NULL ? visit->inputs[input]->shape : DS_UNRANKED;
}

DsList
ds_visit_items (const DsVisit *visit, int input)
{
  if (ds_visit_tensor (visit, input) == NULL || visit->inputs[input]->items == NULL)
    return (DsList){ -1, NULL };
  return (DsList){ ds_shape_count_items (visit->inputs[input]->shape), visit->inputs[input]->items };
}

DsShape
ds_visit_output_shape (const DsVisit *visit, guint output)
{
  return output < visit->node->n_outputs ? ds_value_of (visit, visit->node->outputs[output])->shape
                                         : DS_UNRANKED;
}

DsRoute
ds_visit_route (const DsVisit *visit, guint input, int axis)
{
  return ds_operation_route (&visit->operation, input, axis);
}
