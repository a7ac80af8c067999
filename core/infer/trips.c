/* Joins what the tensors of an unrolled body were on each trip. */
#include "infer/state.h"

typedef struct
{
  const DsGraph *graph;
  DsReach reach;     /* the most certain over the trips */
  DsOutput *tensors; /* joined over the trips on which it ran */
} Record;

struct DsTrips
{
  DsRule *rule;
  GArray *records;
};

static void
add_records (DsTrips *trips, const DsGraph *graph)
{
  Record record = { graph, DS_REACH_UNVISITED, g_new0 (DsOutput, graph->n_tensors) };

  g_array_append_val (trips->records, record);
  for (guint i = 0; i < graph->n_nodes; i++)
    for (guint k = 0; k < graph->nodes[i]->n_subgraphs; k++)
      add_records (trips, graph->nodes[i]->subgraphs[k]);
}

DsTrips *
ds_trips_new (DsRule *rule, const DsGraph *body)
{
  DsTrips *trips = g_new (DsTrips, 1);

  *trips = (DsTrips){ rule, g_array_new (FALSE, FALSE, sizeof (Record)) };
  add_records (trips, body);
  return trips;
}

void
ds_trips_free (DsTrips *trips)
{
  for (guint i = 0; i < trips->records->len; i++)
    g_free (g_array_index (trips->records, Record, i).tensors);
  g_array_unref (trips->records);
  g_free (trips);
}

static void
join_tensor (DsAnalysis *analysis, DsOutput *joined, const DsTensor *tensor)
{
  const DsValue *value = ds_analysis_get_value (analysis, tensor);

  joined->value = joined->value ? ds_value_join (analysis->arena, joined->value, value) : value;
  if (!joined->cause)
    joined->cause = ds_find_loss (analysis, tensor);
}

/* Whether `graph` ran on this trip of `body`. */
static gboolean
has_run (const DsAnalysis *analysis, const DsGraph *graph, const DsGraph *body)
{
  for (; graph != body; graph = graph->owner->graph)
    if (analysis->reaches[graph->id] < DS_REACH_MAYBE)
      return FALSE;
  return TRUE;
}

void
ds_trips_record (DsTrips *trips)
{
  DsAnalysis *analysis = trips->rule->analysis;
  const DsGraph *body = g_array_index (trips->records, Record, 0).graph;

  for (guint i = 0; i < trips->records->len; i++)
    {
      Record *record = &g_array_index (trips->records, Record, i);
      const DsGraph *graph = record->graph;

      record->reach = MAX (record->reach, analysis->reaches[graph->id]);
      if (has_run (analysis, graph, body))
        for (guint k = 0; k < graph->n_tensors; k++)
          join_tensor (analysis, &record->tensors[k], graph->tensors[k]);
    }
}

void
ds_trips_apply (DsTrips *trips)
{
  DsRule *rule = trips->rule;
  DsProblem *varying = ds_problem_at (rule->analysis, DS_REASON_VARYING, rule->node, NULL);

  for (guint i = 0; i < trips->records->len; i++)
    {
      const Record *record = &g_array_index (trips->records, Record, i);

      ds_rule_set_reach (rule, record->graph, record->reach);
      for (guint k = 0; k < record->graph->n_tensors; k++)
        {
          const DsTensor *tensor = record->graph->tensors[k];
          const DsOutput *joined = &record->tensors[k];

          if (joined->value && joined->value != ds_slot (rule->analysis, tensor)->value)
            ds_settle (rule, tensor, (DsOutput){ joined->value, joined->cause ? joined->cause : varying });
        }
    }
}

void
ds_rule_note_runs (DsRule *rule, const DsGraph *graph, DsExpr runs)
{
  DsAnalysis *analysis = rule->analysis;
  DsExpr *earlier = g_hash_table_lookup (analysis->runs, graph);

  if (earlier == NULL)
    g_hash_table_insert (analysis->runs, (gpointer) graph,
                         ds_arena_copy (analysis->arena, &runs, sizeof runs));
  else if (!ds_same (*earlier, runs))
    *earlier = DS_UNKNOWN;
}

DsExpr
ds_analysis_get_runs (const DsAnalysis *analysis, const DsGraph *graph)
{
  const DsExpr *runs = g_hash_table_lookup (analysis->runs, graph);

  return runs != NULL ? *runs : DS_UNKNOWN;
}
