/* Keeps the problems: one for each root cause, worst first. */
#include "base/quote.h"
#include "infer/state.h"

DsProblem *
ds_problem_new (DsAnalysis *analysis, DsReason reason, const DsNode *node, const DsTensor *tensor)
{
  DsProblem *problem = ds_arena_array (analysis->arena, DsProblem, 1);
  gboolean is_failure = reason == DS_REASON_CONFLICT || reason == DS_REASON_INVALID;

  *problem = (DsProblem){ reason,
                          is_failure ? DS_SEVERITY_ERROR : DS_SEVERITY_WARNING,
                          node,
                          tensor,
                          .sizes = { DS_UNKNOWN, DS_UNKNOWN },
                          .condition = DS_UNKNOWN };
  return problem;
}

DsProblem *
ds_problem_at (DsAnalysis *analysis, DsReason reason, const DsNode *node, const DsTensor *tensor)
{
  gconstpointer key = node ? (gconstpointer) node : tensor;
  DsProblem *problem;

  if (!analysis->causes[reason])
    analysis->causes[reason] = g_hash_table_new (NULL, NULL);
  problem = g_hash_table_lookup (analysis->causes[reason], key);
  if (!problem)
    {
      problem = ds_problem_new (analysis, reason, node, tensor);
      g_hash_table_insert (analysis->causes[reason], (gpointer) key, problem);
    }
  return problem;
}

void
ds_problem_report (DsAnalysis *analysis, DsProblem *problem)
{
  if (problem->affected)
    return;
  problem->affected = g_ptr_array_new ();
  g_ptr_array_add (analysis->problems, problem);
}

void
ds_problem_affect (DsAnalysis *analysis, DsProblem *problem, const DsTensor *tensor)
{
  GPtrArray *affected;

  while (problem->same_as)
    problem = problem->same_as;
  ds_problem_report (analysis, problem);
  affected = problem->affected;
  if (!affected->len || affected->pdata[affected->len - 1] != tensor)
    g_ptr_array_add (affected, (gpointer) tensor);
}

DsProblem *
ds_problem_say (DsAnalysis *analysis, DsReason reason, DsSeverity severity, const DsNode *node,
                const DsTensor *tensor, const char *format, ...)
{
  DsProblem *problem = ds_problem_new (analysis, reason, node, tensor);
  va_list arguments;

  va_start (arguments, format);
  problem->message = ds_arena_vprintf (analysis->arena, format, arguments);
  va_end (arguments);
  problem->severity = severity;
  ds_problem_report (analysis, problem);
  return problem;
}

void
ds_problem_add_detail (DsAnalysis *analysis, DsProblem *problem, const char *format, ...)
{
  const char *detail;
  va_list arguments;

  va_start (arguments, format);
  detail = ds_arena_vprintf (analysis->arena, format, arguments);
  va_end (arguments);
  if (!problem->has_details)
    problem->message = ds_quote_line (analysis->arena, problem->message);
  problem->message =
      ds_arena_printf (analysis->arena, "%s\n%s", problem->message, ds_quote_line (analysis->arena, detail));
  problem->has_details = TRUE;
}

void
ds_problem_advise (DsAnalysis *analysis, DsProblem *problem, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  problem->advice = ds_arena_vprintf (analysis->arena, format, arguments);
  va_end (arguments);
}

const char *
ds_problem_offer (DsAnalysis *analysis, DsProblem *problem, DsEditKind kind, const char *fix,
                  gboolean is_complete)
{
  g_autofree char *quoted = ds_quote_word (fix);

  problem->fix = ds_arena_strdup (analysis->arena, fix);
  problem->fix_kind = kind;
  problem->fix_is_complete = is_complete;
  return ds_arena_printf (analysis->arena, "--%s %s", ds_edit_kind_get_flag (kind), quoted);
}

gboolean
ds_problem_is_data (const DsProblem *problem)
{
  return problem->reason == DS_REASON_DATA || problem->reason == DS_REASON_INPUT_CONTENTS
         || problem->reason == DS_REASON_DEFAULT_CONTENTS || problem->reason == DS_REASON_VARYING;
}

static int
compare_problems (gconstpointer a, gconstpointer b)
{
  const DsProblem *first = *(const DsProblem *const *) a;
  const DsProblem *second = *(const DsProblem *const *) b;

  if (first->severity != second->severity)
    return (int) first->severity - (int) second->severity;
  return (int) second->affected->len - (int) first->affected->len;
}

void
ds_finish_problems (DsAnalysis *analysis)
{
  for (guint i = 0; i < analysis->problems->len; i++)
    {
      DsProblem *problem = analysis->problems->pdata[i];

      if (!problem->tensor && problem->affected->len)
        problem->tensor = problem->affected->pdata[0];
      if (!problem->message)
        ds_word_problem (analysis, problem);
      if (!problem->has_details)
        problem->message = ds_quote_line (analysis->arena, problem->message);
      problem->advice = ds_quote_line (analysis->arena, problem->advice);
    }
  g_ptr_array_sort (analysis->problems, compare_problems);
}

const DsProblem *const *
ds_analysis_get_problems (const DsAnalysis *analysis, guint *count)
{
  g_return_val_if_fail (analysis != NULL && count != NULL, NULL);

  *count = analysis->problems->len;
  return (const DsProblem *const *) analysis->problems->pdata;
}

DsSeverity
ds_problem_get_severity (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, DS_SEVERITY_NOTE);
  return problem->severity;
}

DsCause
ds_problem_get_cause (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, DS_CAUSE_NO_RULE);

  static const DsCause causes[DS_N_REASONS] = {
    [DS_REASON_NO_RULE] = DS_CAUSE_NO_RULE,
    [DS_REASON_UNSHAPED_INPUT] = DS_CAUSE_UNSHAPED_INPUT,
    [DS_REASON_INPUT_CONTENTS] = DS_CAUSE_DATA,
    [DS_REASON_DEFAULT_CONTENTS] = DS_CAUSE_DATA,
    [DS_REASON_DATA] = DS_CAUSE_DATA,
    [DS_REASON_MISSING_DATA] = DS_CAUSE_MISSING_DATA,
    [DS_REASON_UNFOLLOWED] = DS_CAUSE_BUDGET,
    [DS_REASON_UNWORKABLE] = DS_CAUSE_BUDGET,
    [DS_REASON_VARYING] = DS_CAUSE_VARYING,
    [DS_REASON_CONFLICT] = DS_CAUSE_CONFLICT,
    [DS_REASON_INVALID] = DS_CAUSE_BROKEN_GRAPH,
    [DS_REASON_FLAW] = DS_CAUSE_BROKEN_GRAPH,
    [DS_REASON_STALE] = DS_CAUSE_STALE_DECLARATION,
    [DS_REASON_PORTABILITY] = DS_CAUSE_PORTABILITY,
    [DS_REASON_OLD_SIZE] = DS_CAUSE_OLD_SIZE,
    [DS_REASON_ONE_SIZE] = DS_CAUSE_ONE_SIZE,
    [DS_REASON_LEFTOVER] = DS_CAUSE_LEFTOVER,
  };

  return causes[problem->reason];
}

const DsNode *
ds_problem_get_node (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);
  return problem->node;
}

const DsTensor *
ds_problem_get_tensor (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);
  return problem->tensor;
}

const char *
ds_problem_get_message (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);
  return problem->message;
}

char *
ds_problem_format_summary (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);

  const char *sentence = problem->summary ? problem->summary : problem->message;
  const DsNode *node = problem->node;
  g_autofree char *place = node ? ds_format_place (node) : NULL;
  g_autofree char *with_op = node ? g_strdup_printf ("%s (%s)", place, node->op) : NULL;
  const char *op = "";

  if (node && g_str_has_prefix (sentence, place) && sentence[strlen (place)] == ' ')
    {
      op = node->op;
      sentence += g_str_has_prefix (sentence, with_op) ? strlen (with_op) : strlen (place);
    }
  return g_strdup_printf ("%s%.*s", op, (int) strcspn (sentence, "\n"), sentence);
}

const char *
ds_problem_get_advice (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);
  return problem->advice;
}

const char *
ds_problem_get_fix (const DsProblem *problem, DsEditKind *kind, gboolean *complete)
{
  g_return_val_if_fail (problem != NULL, NULL);

  if (kind)
    *kind = problem->fix_kind;
  if (complete)
    *complete = problem->fix_is_complete;
  return problem->fix;
}

const DsTensor *const *
ds_problem_get_affected (const DsProblem *problem, guint *count)
{
  g_return_val_if_fail (problem != NULL && count != NULL, NULL);

  *count = problem->affected->len;
  return (const DsTensor *const *) problem->affected->pdata;
}
