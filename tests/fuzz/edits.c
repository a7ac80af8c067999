/* Makes up edits that name things in a model, so that most get past the first checks. */
#include "fuzz.h"

enum
{
  MOST_EDITS = 3,
};

static const char *
pick_symbol (const DsAnalysis *analysis, GRand *random)
{
  guint count;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &count);

  return count > 0 && pick (random, 8) > 0 ? ds_symbol_get_name (symbols[pick (random, count)]) : "fresh";
}

static void
append_dim (GString *text, const DsAnalysis *analysis, GRand *random)
{
  if (pick (random, 3) == 0)
    g_string_append (text, pick_symbol (analysis, random));
  else
    g_string_append_printf (text, "%" G_GINT64_FORMAT, pick_number (random));
}

static void
append_dims (GString *text, const DsAnalysis *analysis, int count, GRand *random)
{
  g_string_append_c (text, '[');
  for (int i = 0; i < count; i++)
    {
      g_string_append (text, i > 0 ? "," : "");
      append_dim (text, analysis, random);
    }
  g_string_append_c (text, ']');
}

static void
append_condition (GString *text, const DsAnalysis *analysis, GRand *random)
{
  static const char *const operators[] = { " + ", " - ", " * ", " // ", " % " };
  static const char *const relations[] = { " == ", " <= ", " >= ", " != " };

  g_string_append (text, pick_symbol (analysis, random));
  for (guint i = pick (random, 3); i > 0; i--)
    {
      g_string_append (text, PICK (random, operators));
      append_dim (text, analysis, random);
    }
  g_string_append (text, PICK (random, relations));
  append_dim (text, analysis, random);
}

static void
append_tensor_edit (GString *text, const DsAnalysis *analysis, DsEditKind kind, GRand *random)
{
  static const char *const types[] = { "=float", "=int64", "=bool" };
  const DsModel *model = ds_analysis_get_model (analysis);
  guint count;
  const DsTensor *const *tensors = kind == DS_EDIT_NAME || kind == DS_EDIT_DECLARE
                                       ? ds_model_get_tensors (model, &count)
                                       : ds_graph_get_inputs (ds_model_get_graph (model), &count);

  if (count == 0)
    return;

  const DsTensor *tensor = tensors[pick (random, count)];
  int rank = ds_analysis_get_rank (analysis, tensor);

  if (rank < 0 || pick (random, 8) == 0)
    rank = (int) pick (random, 5);
  g_string_append (text, ds_tensor_get_name (tensor));
  if (kind == DS_EDIT_DYNAMIC || kind == DS_EDIT_NAME)
    g_string_append_printf (text, ":%u=%s", pick (random, MAX (rank, 1)), pick_symbol (analysis, random));
  else if (kind == DS_EDIT_VALUE && rank == 0)
    g_string_append_printf (text, "=%u", pick (random, 3));
  else
    {
      g_string_append (text, kind == DS_EDIT_SHAPE   ? ":"
                             : kind == DS_EDIT_VALUE ? "="
                                                     : PICK (random, types));
      append_dims (text, analysis, kind == DS_EDIT_VALUE ? (int) pick (random, 5) : rank, random);
    }
}

static void
append_surgery (GString *text, const DsModel *model, DsEditKind kind, GRand *random)
{
  guint n_tensors, n_nodes;
  const DsTensor *const *tensors = ds_model_get_tensors (model, &n_tensors);
  const DsNode *const *nodes = ds_model_get_nodes (model, &n_nodes);

  if (n_tensors == 0 || n_nodes == 0)
    return;
  g_string_append (text, kind == DS_EDIT_BYPASS ? ds_node_get_name (nodes[pick (random, n_nodes)])
                                                : ds_tensor_get_name (tensors[pick (random, n_tensors)]));
  if (kind == DS_EDIT_RENAME)
    g_string_append_printf (text, "=%s",
                            pick (random, 4) > 0 ? "renamed"
                                                 : ds_tensor_get_name (tensors[pick (random, n_tensors)]));
}

/* Frees several fixed axes together, as height and width are. Equal sizes share a name. */
static void
free_axes (DsEdits *edits, const DsAnalysis *analysis, GRand *random)
{
  guint count;
  const DsTensor *const *inputs =
      ds_graph_get_inputs (ds_model_get_graph (ds_analysis_get_model (analysis)), &count);

  for (guint i = 0; i < count; i++)
    for (int axis = 0; axis < ds_analysis_get_rank (analysis, inputs[i]); axis++)
      {
        gint64 size = -1;

        ds_analysis_get_dim (analysis, inputs[i], axis, &size);

        g_autofree char *text =
            g_strdup_printf ("%s:%d=was%" G_GINT64_FORMAT, ds_tensor_get_name (inputs[i]), axis, size);

        if (size > 0 && pick (random, 2) == 0)
          ds_edits_add (edits, DS_EDIT_DYNAMIC, text, NULL);
      }
}

DsEdits *
make_up_edits (const DsAnalysis *analysis, GRand *random)
{
  DsEdits *edits = ds_edits_new ();

  if (pick (random, 3) == 0)
    free_axes (edits, analysis, random);
  for (guint i = pick (random, MOST_EDITS) + (ds_edits_get_count (edits) == 0); i > 0; i--)
    {
      DsEditKind kind = pick (random, DS_EDIT_BYPASS + 1);
      g_autoptr (GString) text = g_string_new (NULL);

      if (kind == DS_EDIT_SET)
        {
          g_string_printf (text, "%s=", pick_symbol (analysis, random));
          append_dim (text, analysis, random);
        }
      else if (kind == DS_EDIT_ASSUME)
        append_condition (text, analysis, random);
      else if (kind == DS_EDIT_DECIDE)
        g_string_append (text, pick (random, 2) == 0 ? "*=follow" : "*=keep");
      else if (kind >= DS_EDIT_FROM)
        append_surgery (text, ds_analysis_get_model (analysis), kind, random);
      else if (kind != DS_EDIT_FREEZE_DEFAULTS)
        append_tensor_edit (text, analysis, kind, random);
      ds_edits_add (edits, kind, text->str, NULL);
    }
  return edits;
}
