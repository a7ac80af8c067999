/* Points out input axes that are not what they look like: a name that is a numeral, and a name on an axis
 * that can have only one size. */
#include "base/quote.h"
#include "infer/state.h"

#include <string.h>

static void
report_numeral (DsAnalysis *analysis, const DsSymbol *symbol)
{
  const DsStatedType *declared = symbol->tensor->declared;
  const char *text =
      declared && symbol->axis < declared->rank ? declared->dims[symbol->axis].placeholder : NULL;

  if (!text || !*text || text[strspn (text, G_CSET_DIGITS)] != '\0')
    return;

  g_autofree char *fix = g_strdup_printf ("%s=%s", symbol->name, text);
  DsProblem *problem = ds_problem_say (
      analysis, DS_REASON_STALE, DS_SEVERITY_NOTE, NULL, symbol->tensor,
      _ ("Axis %d of %s has the name “%s” and not that size, so it is open. It is called %s here."),
      symbol->axis, symbol->tensor->name, text, symbol->name);

  ds_problem_affect (analysis, problem, symbol->tensor);
  ds_problem_advise (analysis, problem, _ ("If the size was meant, pin it with %s."),
                     ds_problem_offer (analysis, problem, DS_EDIT_SET, fix, TRUE));
}

/* By symbol number, the last requirement that speaks of it, which is the one that narrowed it last. */
static const DsCondition **
index_requirements (const DsAnalysis *analysis)
{
  const DsCondition **index = g_new0 (const DsCondition *, ds_algebra_count_symbols (analysis->algebra) + 1);

  for (guint i = 0; i < analysis->requirements->len; i++)
    {
      const DsCondition *requirement = analysis->requirements->pdata[i];
      guint count;
      const guint *numbers = ds_symbols_in (requirement->condition, &count);

      for (guint k = 0; k < count; k++)
        index[numbers[k]] = requirement;
    }
  return index;
}

/* Nobody chose a name that a tool or Dimscope made up, so it promises nothing. */
static gboolean
has_chosen_name (DsAnalysis *analysis, const DsSymbol *symbol)
{
  g_autofree char *made_up = ds_input_dim_name (symbol->tensor, symbol->axis);

  return ds_name_find (analysis, symbol->name)->kind != DS_NAME_GENERATED
         && !g_str_equal (symbol->name, made_up);
}

static void
report_one_size (DsAnalysis *analysis, const DsSymbol *symbol, const DsNode *node)
{
  g_autofree char *fix = g_strdup_printf ("%s:%d=%s", symbol->tensor->name, symbol->axis, symbol->name);
  g_autofree char *name = ds_quote_name (symbol->name);
  g_autofree char *pin = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, symbol->least);
  g_autofree char *quoted = ds_quote_word (pin);
  DsProblem *problem = ds_problem_say (
      analysis, DS_REASON_ONE_SIZE, DS_SEVERITY_WARNING, node, symbol->tensor,
      _ ("Axis %d of %s looks dynamic, but %s runs only when %s is %lld."), symbol->axis,
      symbol->tensor->name, ds_describe_place (analysis, node), symbol->name, (long long) symbol->least);

  ds_problem_affect (analysis, problem, symbol->tensor);
  ds_problem_advise (analysis, problem, _ ("Free it with %s, or state the size with --set %s."),
                     ds_problem_offer (analysis, problem, DS_EDIT_DYNAMIC, fix, TRUE), quoted);
}

void
ds_report_misleading_axes (DsAnalysis *analysis)
{
  g_autofree const DsCondition **requirements = index_requirements (analysis);

  for (guint i = 0; i < analysis->symbols->len; i++)
    {
      const DsSymbol *symbol = analysis->symbols->pdata[i];

      if (symbol->status != DS_STATUS_SYMBOLIC)
        continue;

      const DsCondition *requirement = requirements[ds_as_symbol (symbol->size)];

      if (symbol->least != symbol->most)
        report_numeral (analysis, symbol);
      else if (requirement && requirement->node && !analysis->n_conflicts
               && has_chosen_name (analysis, symbol))
        report_one_size (analysis, symbol, requirement->node);
    }
}
