/* Reports what is wrong with a model before any shape is inferred: its wiring and its opsets. */
#include "infer/state.h"

static const char *
place_of (DsAnalysis *analysis, const DsFlaw *flaw)
{
  return ds_describe_place (analysis, flaw->node);
}

static const char *
word_flaw (DsAnalysis *analysis, const DsFlaw *flaw)
{
  DsArena *arena = analysis->arena;

  switch (flaw->kind)
    {
    case DS_FLAW_UNDEFINED:
      if (!flaw->node)
        return ds_arena_printf (
            arena, _ ("The output %s is undefined: no node, input or initializer has that name."),
            flaw->tensor->name);
      return ds_arena_printf (
          arena, _ ("%s uses %s, which is undefined: no node, input or initializer has that name."),
          place_of (analysis, flaw), flaw->tensor->name);
    case DS_FLAW_TWO_PRODUCERS:
      return ds_arena_printf (
          arena, _ ("%s produces %s, which is already defined. A tensor cannot have two producers."),
          place_of (analysis, flaw), flaw->tensor->name);
    case DS_FLAW_CYCLE:
      return ds_arena_printf (arena, _ ("%s is in a cycle: its input %s is computed from its own output."),
                              place_of (analysis, flaw), flaw->tensor->name);
    case DS_FLAW_RECURSION:
      break;
    }
  return ds_arena_printf (
      arena, _ ("%s calls the function %s from within itself, and functions cannot be recursive."),
      place_of (analysis, flaw), flaw->node->op);
}

static void
report_flaw (DsAnalysis *analysis, const DsFlaw *flaw)
{
  gboolean leaves_unknown = flaw->kind == DS_FLAW_UNDEFINED || flaw->kind == DS_FLAW_CYCLE;
  DsProblem *problem;

  if (leaves_unknown && ds_slot (analysis, flaw->tensor)->cause)
    return;

  /* A recursive call has no rule, and this is then the cause that the walk finds for it. */
  problem = flaw->kind == DS_FLAW_RECURSION
                ? ds_problem_at (analysis, DS_REASON_NO_RULE, flaw->node, NULL)
                : ds_problem_new (analysis, DS_REASON_FLAW, flaw->node, flaw->tensor);
  problem->reason = DS_REASON_FLAW;
  problem->severity = DS_SEVERITY_ERROR;
  problem->message = word_flaw (analysis, flaw);
  problem->advice = _ ("No edit of dims can mend this. Export the model again from its source.");
  ds_problem_report (analysis, problem);
  if (leaves_unknown)
    *ds_slot (analysis, flaw->tensor) =
        (DsSlot){ &ds_value_unknown, problem, flaw->tensor, .obstacle = DS_OBSTACLE_LOST };
}

static const char *
domain_name (const DsNode *node)
{
  return *node->domain ? node->domain : "ai.onnx";
}

static void
report_opset (DsAnalysis *analysis, const DsNode *node, const DsOperator *entry, GHashTable *told)
{
  int newest = ds_find_newest_opset (node->domain);

  if (node->opset > newest && g_hash_table_add (told, (gpointer) node->domain))
    ds_problem_say (
        analysis, DS_REASON_PORTABILITY, DS_SEVERITY_NOTE, node, NULL,
        _ ("The model uses opset %d of %s, which is newer than Dimscope knows. The rules of opset %d are used."),
        node->opset, domain_name (node), newest);
  if (node->opset && node->opset < entry->since && g_hash_table_add (told, (gpointer) node->op))
    ds_problem_say (
        analysis, DS_REASON_FLAW, DS_SEVERITY_WARNING, node, NULL,
        _ ("%s uses the operator %s, which needs opset %d of %s, but the model imports opset %d."),
        ds_describe_place (analysis, node), node->op, entry->since, domain_name (node), node->opset);
}

void
ds_report_flaws (DsAnalysis *analysis)
{
  g_autoptr (GHashTable) told = g_hash_table_new (g_str_hash, g_str_equal);
  const DsModel *model = analysis->model;

  for (guint i = 0; i < model->n_flaws; i++)
    report_flaw (analysis, &model->flaws[i]);
  for (guint i = 0; i < analysis->plan->n_off_opset; i++)
    {
      const DsNode *node = analysis->plan->off_opset[i];

      report_opset (analysis, node, analysis->plan->rules[node->id], told);
    }
}
