/* The changes that one trial plans, and that the next ones make. */
#include "rewrite/dynamic/trial.h"

DsDemand
ds_demand_make (DsTrial *trial, const DsNode *node, DsChangeKind kind, guint input, int place, DsParts parts)
{
  DsArena *arena = trial->plan->arena;
  const char ***texts = ds_arena_array (arena, const char **, parts.count + 1);

  for (int i = 0; i < parts.count; i++)
    {
      texts[i] = ds_arena_array (arena, const char *, parts.parts[i].count + 1);
      for (int k = 0; k < parts.parts[i].count; k++)
        texts[i][k] =
            ds_arena_strdup (arena, ds_print (trial->algebra, ds_simplify (parts.parts[i].factors[k])));
    }
  return (DsDemand){ node, kind, input, place, texts };
}

void
ds_trial_plan_demand (DsTrial *trial, DsDemand demand)
{
  GArray *demands = g_hash_table_lookup (trial->plan->demands, demand.node);

  if (demands == NULL)
    {
      demands = g_array_new (FALSE, FALSE, sizeof (DsDemand));
      g_hash_table_insert (trial->plan->demands, (gpointer) demand.node, demands);
    }
  for (guint i = 0; i < demands->len; i++)
    if (g_array_index (demands, DsDemand, i).input == demand.input
        && g_array_index (demands, DsDemand, i).place == demand.place)
      return;
  g_array_append_val (demands, demand);
  trial->is_outdated = TRUE;
}

void
ds_trial_plan_axis (DsTrial *trial, DsFreedAxis axis)
{
  GArray *axes = trial->plan->axes;

  for (guint i = 0; i < axes->len; i++)
    if (g_array_index (axes, DsFreedAxis, i).input == axis.input
        && g_array_index (axes, DsFreedAxis, i).axis == axis.axis)
      return;
  g_array_append_val (axes, axis);
  trial->is_outdated = TRUE;
}

static DsExpr
look_up_input_dim (const char *name, gpointer data, GError **error)
{
  DsTrial *trial = data;

  for (guint i = 0; i < ds_algebra_count_symbols (trial->algebra); i++)
    {
      DsExpr symbol = ds_algebra_get_symbol (trial->algebra, i);

      if (ds_symbol_kinds (symbol) == DS_SYMBOL_INPUT
          && g_str_equal (ds_print (trial->algebra, symbol), name))
        return symbol;
    }
  g_set_error_literal (error, DS_ERROR, DS_ERROR_REFUSED, name);
  return DS_UNKNOWN;
}

static DsFactors
read_factors (DsTrial *trial, const DsNode *node, const char **texts)
{
  int count = (int) g_strv_length ((char **) texts);
  DsExpr *factors = ds_arena_array (trial->arena, DsExpr, count);

  for (int i = 0; i < count; i++)
    {
      factors[i] = look_up_input_dim (texts[i], trial, NULL);
      if (ds_is_unknown (factors[i]))
        factors[i] = ds_parse (texts[i], look_up_input_dim, trial, NULL);
      if (ds_is_unknown (factors[i]))
        ds_trial_fail_to_compute (trial, node, texts[i]);
    }
  return (DsFactors){ count, factors };
}

static DsParts
read_parts (DsTrial *trial, const DsDemand *demand)
{
  int count = 0;

  while (demand->parts[count] != NULL)
    count++;

  DsFactors *parts = ds_arena_array (trial->arena, DsFactors, count);

  for (int i = 0; i < count; i++)
    parts[i] = read_factors (trial, demand->node, demand->parts[i]);
  return (DsParts){ count, parts };
}

/* An axis that has grown since, such as that of a loop's state, is left alone. */
void
ds_trial_apply_demands (DsTrial *trial, DsVisit *visit)
{
  const GArray *demands = g_hash_table_lookup (trial->plan->demands, visit->node);

  for (guint i = 0; demands != NULL && i < demands->len; i++)
    {
      const DsDemand *demand = &g_array_index (demands, DsDemand, i);
      DsParts parts = read_parts (trial, demand);
      DsExpr size = ds_parts_sum (parts, 0, parts.count);

      if (trial->failure != NULL)
        return;
      if (demand->kind == DS_CHANGE_ITEM)
        ds_visit_set_item (trial, visit, demand->input, demand->place, size);
      else if (ds_is_int (ds_shape_dim (ds_visit_shape (visit, demand->input), demand->place)))
        ds_visit_stretch (trial, visit, demand->kind, demand->input, demand->place, size)->parts = parts;
    }
}
