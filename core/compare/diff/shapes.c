/* A shape that differs is mostly the consequence of an entry, and is counted there. */
#include "compare/diff/entries.h"

#include "base/i18n.h"
#include "infer/operator.h"

typedef struct
{
  DsDiffEntry *entry; /* the nearest before the tensor */
  gboolean differs;
} Cause;

char *
ds_diff_format_type (const DsDiff *diff, DsSide side, const DsTensor *tensor)
{
  const DsAnalysis *analysis = diff->analyses[side];
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);

  return g_strconcat (type != NULL ? type : "?", ds_analysis_get_rank (analysis, tensor) >= 0 ? shape : "",
                      NULL);
}

gboolean
ds_diff_have_same_type (const DsDiff *diff, const DsTensor *tensor, const DsTensor *other)
{
  const DsAnalysis *a = diff->analyses[0], *b = diff->analyses[1];
  int rank = ds_analysis_get_rank (a, tensor);
  gboolean has_formulas =
      MIN (ds_analysis_get_status (a, tensor), ds_analysis_get_status (b, other)) <= DS_STATUS_SYMBOLIC;

  if (g_strcmp0 (ds_analysis_get_type_name (a, tensor), ds_analysis_get_type_name (b, other)) != 0
      || rank != ds_analysis_get_rank (b, other))
    return FALSE;
  for (int axis = 0; axis < rank; axis++)
    {
      gint64 size, other_size;
      const char *text = ds_analysis_get_dim (a, tensor, axis, &size);
      const char *other_text = ds_analysis_get_dim (b, other, axis, &other_size);

      if (size != other_size || (has_formulas && !g_str_equal (text, other_text)))
        return FALSE;
    }
  return TRUE;
}

static void
consider (Cause *cause, const Cause *causes, const DsTensor *const *tensors, guint count)
{
  for (guint i = 0; i < count; i++)
    if (tensors[i] != NULL && causes[tensors[i]->id].entry != NULL
        && (cause->entry == NULL || causes[tensors[i]->id].differs > cause->differs))
      *cause = causes[tensors[i]->id];
}

static void
tell_output (const DsDiff *diff, DsDiffEntry *entry, const DsTensor *tensor, const DsTensor *other)
{
  g_autofree char *before = ds_diff_format_type (diff, 0, tensor);
  g_autofree char *after = ds_diff_format_type (diff, 1, other);

  ds_entry_add (entry, "", g_strdup_printf ("%s: %s → %s", _ ("output"), before, after));
}

/* Where no rule gives the shape, the file does, and it may differ by itself. */
static DsDiffEntry *
add_declared (const DsDiff *diff, const DsTensor *tensor, const DsTensor *other)
{
  const DsNode *node = tensor->producer;
  DsDiffEntry *entry = ds_entry_new (DS_DIFF_CHANGED, node->id + 1, node->op, node->name);

  g_ptr_array_add (entry->nodes[0], (gpointer) node);
  g_ptr_array_add (entry->nodes[1], (gpointer) other->producer);
  g_ptr_array_add (entry->tensors[0], (gpointer) tensor);
  g_ptr_array_add (entry->tensors[1], (gpointer) other);
  g_ptr_array_add (diff->entries, entry);
  return entry;
}

static void follow_graph (DsComparison *comparison, Cause *causes, const DsGraph *graph);

static void
follow_node (DsComparison *comparison, Cause *causes, const DsNode *node)
{
  const DsDiff *diff = comparison->diff;
  DsDiffEntry *own = comparison->node_entries[node->id];
  Cause before = { 0 };

  consider (&before, causes, node->inputs, node->n_inputs);
  for (guint i = 0; i < node->n_subgraphs; i++)
    {
      const DsGraph *graph = node->subgraphs[i];

      for (guint j = 0; j < graph->n_inputs; j++)
        causes[graph->inputs[j]->id] = before;
      follow_graph (comparison, causes, graph);
      consider (&before, causes, graph->outputs, graph->n_outputs);
    }
  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsTensor *tensor = node->outputs[i];
      const DsTensor *other = tensor != NULL ? ds_pairing_get_tensor (diff->pairing, 0, tensor) : NULL;
      gboolean differs =
          other != NULL && !ds_tensor_is_stored (tensor) && !ds_diff_have_same_type (diff, tensor, other);

      if (tensor == NULL)
        continue;
      if (differs && own == NULL && before.entry == NULL && other->producer != NULL
          && ds_find_operator (node) == NULL)
        own = add_declared (diff, tensor, other);

      DsDiffEntry *entry = own == NULL || before.differs ? before.entry : own;
      causes[tensor->id] = (Cause){ entry, differs };
      if (differs && entry != NULL && entry == own && entry->nodes[0]->len == 1
          && entry->nodes[0]->pdata[0] == node)
        tell_output (diff, entry, tensor, other);
      else if (differs && entry != NULL)
        entry->n_reshaped++;
    }
}

static void
follow_graph (DsComparison *comparison, Cause *causes, const DsGraph *graph)
{
  for (guint i = 0; i < graph->n_nodes; i++)
    follow_node (comparison, causes, graph->nodes[i]);
}

void
ds_compare_shapes (DsComparison *comparison)
{
  const DsModel *model = comparison->diff->models[0];
  g_autofree Cause *causes = g_new0 (Cause, model->n_tensors);

  for (guint i = 0; i < model->n_tensors; i++)
    causes[i] = (Cause){ comparison->input_entries[i], comparison->input_entries[i] != NULL };
  follow_graph (comparison, causes, model->graphs[0]);
}
