/* Tells why a model that starts at new inputs still has old ones: which node needs each, and by which way. */
#include "edit/surgery/surgery.h"
#include "infer/problem.h"

enum
{
  MOST_NOTES = 6,
};

typedef struct
{
  const DsTensor *input;
  const DsTensor *way; /* what the rest of the model takes from it, which may be the input itself */
  const DsNode *node;  /* the first that reads `way`; NULL if that is only an output */
  gboolean is_for_shape;
} Leftover;

struct DsLeftovers
{
  GArray *items;
};

typedef struct
{
  guint8 *is_fed;  /* by tensor: it depends on a new input */
  guint8 *is_seen; /* by tensor */
  GArray *items;
  gboolean passes_shapes; /* through nodes that read only a shape */
} Finder;

/* A node reads its inputs, and what its subgraphs capture. May be NULL. */
static const DsTensor *
get_read (const DsNode *node, guint index)
{
  return index < node->n_inputs ? node->inputs[index] : node->captures[index - node->n_inputs];
}

static guint
count_reads (const DsNode *node)
{
  return node->n_inputs + node->n_captures;
}

static gboolean
reads_fed (const Finder *finder, const DsNode *node)
{
  for (guint i = 0; i < count_reads (node); i++)
    if (get_read (node, i) != NULL && finder->is_fed[get_read (node, i)->id])
      return TRUE;
  return FALSE;
}

/* `node` itself, or the node inside it that reads the tensor. */
static const DsNode *
find_reader (const DsNode *node, const DsTensor *tensor)
{
  for (guint i = 0; i < node->n_inputs; i++)
    if (node->inputs[i] == tensor)
      return node;
  for (guint i = 0; i < node->n_subgraphs; i++)
    for (guint k = 0; k < node->subgraphs[i]->n_nodes; k++)
      {
        const DsNode *reader = find_reader (node->subgraphs[i]->nodes[k], tensor);

        if (reader != NULL)
          return reader;
      }
  return NULL;
}

/* Walks back from `way` to the old inputs that it rests on. */
static void
trace (Finder *finder, const DsTensor *way, const DsNode *node)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();

  g_ptr_array_add (waiting, (gpointer) way);
  while (waiting->len > 0)
    {
      const DsTensor *tensor = g_ptr_array_steal_index (waiting, waiting->len - 1);

      if (tensor == NULL || finder->is_fed[tensor->id] || finder->is_seen[tensor->id])
        continue;

      const DsNode *producer = tensor->producer;

      finder->is_seen[tensor->id] = TRUE;
      if (tensor->role == DS_ROLE_INPUT)
        {
          const DsNode *reader = node != NULL ? find_reader (node, way) : NULL;

          g_array_append_vals (
              finder->items,
              &(Leftover){ tensor, way, reader != NULL ? reader : node, finder->passes_shapes }, 1);
        }
      else if (producer != NULL
               && (finder->passes_shapes || !ds_node_has_trait (producer, DS_TRAIT_READS_SHAPE)))
        for (guint i = 0; i < count_reads (producer); i++)
          g_ptr_array_add (waiting, (gpointer) get_read (producer, i));
    }
}

static void
trace_all (Finder *finder, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    if (reads_fed (finder, graph->nodes[i]))
      for (guint k = 0; k < count_reads (graph->nodes[i]); k++)
        trace (finder, get_read (graph->nodes[i], k), graph->nodes[i]);
  for (guint i = 0; i < graph->n_outputs; i++)
    trace (finder, graph->outputs[i], NULL);
}

DsLeftovers *
ds_leftovers_new (const DsModel *model, GHashTable *starts)
{
  const DsGraph *graph = model->graphs[0];
  g_autofree guint8 *is_fed = g_malloc0 (model->n_tensors + 1), *is_seen = g_malloc0 (model->n_tensors + 1);
  Finder finder = { is_fed, is_seen, g_array_new (FALSE, FALSE, sizeof (Leftover)) };

  for (guint i = 0; i < graph->n_inputs; i++)
    is_fed[graph->inputs[i]->id] = g_hash_table_contains (starts, graph->inputs[i]);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      gboolean is_node_fed = reads_fed (&finder, graph->nodes[i]);

      for (guint k = 0; k < graph->nodes[i]->n_outputs; k++)
        if (graph->nodes[i]->outputs[k] != NULL)
          is_fed[graph->nodes[i]->outputs[k]->id] = is_node_fed;
    }

  /* An input that only the second round reaches is needed for its shape alone. */
  trace_all (&finder, graph);
  for (guint i = 0; i < model->n_tensors; i++)
    is_seen[i] &= model->tensors[i]->role == DS_ROLE_INPUT;
  finder.passes_shapes = TRUE;
  trace_all (&finder, graph);
  return g_memdup2 (&(DsLeftovers){ finder.items }, sizeof (DsLeftovers));
}

void
ds_leftovers_free (DsLeftovers *leftovers)
{
  g_array_unref (leftovers->items);
  g_free (leftovers);
}

static DsProblem *
report (const Leftover *leftover, DsAnalysis *analysis)
{
  const DsNode *node = leftover->node != NULL ? leftover->node : leftover->way->producer;
  const char *place = node != NULL ? ds_describe_place (analysis, node) : leftover->way->name;
  DsProblem *note = ds_problem_say (analysis, DS_REASON_LEFTOVER, DS_SEVERITY_NOTE, node, leftover->input,
                                    leftover->is_for_shape
                                        ? _ ("The input %s stays after the cut, since %s needs its shape.")
                                        : _ ("The input %s stays after the cut, since %s needs it."),
                                    leftover->input->name, place);

  if (leftover->way == leftover->input)
    return note;
  if (leftover->node == NULL)
    {
      ds_problem_add_detail (analysis, note, _ ("That node gives the output %s."), leftover->way->name);
      ds_problem_advise (analysis, note, "%s", _ ("Choose the outputs with --to."));
    }
  else
    ds_problem_advise (analysis, note, _ ("To do without it, cut there too with %s."),
                       ds_problem_offer (analysis, note, DS_EDIT_FROM, leftover->way->name, TRUE));
  return note;
}

/* Later edits may have renamed the parts, or removed them. */
void
ds_leftovers_report (const DsLeftovers *leftovers, DsAnalysis *analysis)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  GHashTable *premises = ds_analysis_get_premises (analysis)->tensors;
  DsProblem *note = NULL;
  guint count = 0;

  for (guint i = 0; i < leftovers->items->len; i++)
    {
      const Leftover *old = &g_array_index (leftovers->items, Leftover, i);
      Leftover now = { ds_model_map_tensor (model, old->input), ds_model_map_tensor (model, old->way),
                       old->node != NULL ? ds_model_map_node (model, old->node) : NULL, old->is_for_shape };
      const DsTensorPremise *premise = g_hash_table_lookup (premises, now.input);

      if (now.input == NULL || now.input->role != DS_ROLE_INPUT
          || (premise != NULL && premise->constant != NULL) || now.way == NULL
          || (now.way->producer == NULL && now.way != now.input) || (now.node == NULL) != (old->node == NULL))
        continue;
      if (count++ < MOST_NOTES)
        note = report (&now, analysis);
      ds_problem_affect (analysis, note, now.input);
    }
  if (count > MOST_NOTES)
    ds_problem_add_detail (analysis, note,
                           ds_ngettext ("%u more input stays.", "%u more inputs stay.", count - MOST_NOTES),
                           count - MOST_NOTES);
}
