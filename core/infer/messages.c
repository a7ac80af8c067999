/* Words each cause of an unknown: the place, the cause, how much it affects, and the way out. */
#include "base/quote.h"
#include "infer/state.h"

static gboolean
is_open_form (const DsForm *form)
{
  return ds_is_unknown (form->size) || ds_symbol_kinds (form->size) > DS_SYMBOL_INPUT;
}

/* The first axis that is not known, or -1. */
static int
find_open_axis (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsSlot *slot = ds_slot (analysis, tensor);

  for (int axis = 0; axis < slot->value->shape.rank; axis++)
    if (is_open_form (slot->forms[axis]))
      return axis;
  return -1;
}

/* A name that no symbol and no earlier advice has, since sizes with one name are equal. */
static const char *
suggest_name (DsAnalysis *analysis, const char *stem)
{
  const char *name = stem;

  while (g_hash_table_contains (analysis->names, name))
    name = ds_arena_printf (analysis->arena, "%s%u", stem, ++analysis->n_suggested + 1);
  return ds_name_find (analysis, name)->text;
}

/* All that is known of the tensor's type. The rest is left for the user, and is never guessed. */
static char *
outline_type (DsAnalysis *analysis, const DsTensor *tensor)
{
  DsElem elem = ds_value_innermost (ds_slot (analysis, tensor)->value)->elem;
  GString *text = g_string_new (elem ? ds_elem_name (elem) : "TYPE");
  int rank = ds_analysis_get_rank (analysis, tensor);

  g_string_append (text, rank < 0 ? "[..." : "[");
  for (int axis = 0; axis < rank; axis++)
    {
      const DsForm *form = ds_slot (analysis, tensor)->forms[axis];

      g_string_append (text, axis ? "," : "");
      g_string_append (text, is_open_form (form) ? suggest_name (analysis, "n") : form->text);
    }
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

static const char *
offer_declaration (DsAnalysis *analysis, DsProblem *problem)
{
  const DsTensor *tensor = problem->affected->pdata[0];
  g_autofree char *type = outline_type (analysis, tensor);
  g_autofree char *fix = g_strdup_printf ("%s=%s", tensor->name, type);

  return ds_problem_offer (analysis, problem, DS_EDIT_DECLARE, fix, FALSE);
}

static void
advise_declaration (DsAnalysis *analysis, DsProblem *problem)
{
  ds_problem_advise (analysis, problem, _ ("State the type that it really has, as in %s."),
                     offer_declaration (analysis, problem));
}

/* Sizes that no tool can know are only a note, and need no advice once they have a name. */
static void
advise_name (DsAnalysis *analysis, DsProblem *problem)
{
  const DsTensor *tensor = problem->affected->pdata[0];
  int axis = find_open_axis (analysis, tensor);
  g_autofree char *fix = NULL;

  /* No declaration is true of a rank that varies. */
  if (ds_slot (analysis, tensor)->value->container || (axis < 0 && problem->reason == DS_REASON_VARYING))
    return;
  if (axis < 0)
    {
      advise_declaration (analysis, problem);
      return;
    }
  if (ds_name_find (analysis, ds_slot (analysis, tensor)->forms[axis]->text)->kind == DS_NAME_AUTHORED)
    return;
  fix = g_strdup_printf ("%s:%d=%s", tensor->name, axis, suggest_name (analysis, "count"));
  ds_problem_advise (analysis, problem, _ ("Give the size a name, as in %s."),
                     ds_problem_offer (analysis, problem, DS_EDIT_NAME, fix, FALSE));
}

typedef struct
{
  const DsAnalysis *analysis;
  gboolean is_readable;
} Reading;

static DsExpr
look_up_bound (const char *text, gpointer data, GError **error)
{
  Reading *reading = data;
  const DsName *name = g_hash_table_lookup (reading->analysis->names, text);
  DsExpr size = name ? name->size : DS_UNKNOWN;

  reading->is_readable &= !ds_is_unknown (size);
  return size;
}

/* Printing makes up short names, for long formulas and for odd symbols, which no edit can use. */
static gboolean
can_be_assumed (DsAnalysis *analysis, DsExpr condition)
{
  Reading reading = { analysis, TRUE };

  ds_parse (ds_print_condition (analysis->algebra, condition), look_up_bound, &reading, NULL);
  return reading.is_readable;
}

/* Either edit narrows the sizes that the model is used at, so only the user can tell which one is true. */
static void
advise_settling (DsAnalysis *analysis, DsProblem *problem)
{
  DsExpr condition = ds_simplify (problem->condition);
  guint count;
  const guint *numbers = ds_symbols_in (condition, &count);
  g_autoptr (GString) pins = g_string_new (NULL);

  if (ds_symbol_kinds (condition) != DS_SYMBOL_INPUT || !can_be_assumed (analysis, ds_not (condition)))
    {
      problem->advice = _ ("Name that size with --name, and state what holds of it with --assume.");
      return;
    }
  for (guint i = 0; i < count; i++)
    {
      DsExpr symbol = ds_algebra_get_symbol (analysis->algebra, numbers[i]);
      gboolean one_does = ds_is (ds_substitute (condition, symbol, ds_int (1)), 1);

      g_string_append_printf (pins, "%s%s=%s", i ? "," : "", ds_print (analysis->algebra, symbol),
                              one_does ? "1" : "...");
    }

  g_autofree char *quoted = ds_quote_word (pins->str);

  ds_problem_advise (analysis, problem, _ ("Pin the size, as in --set %s, or rule the case out with %s."),
                     quoted,
                     ds_problem_offer (analysis, problem, DS_EDIT_ASSUME,
                                       ds_print_condition (analysis->algebra, ds_not (condition)), FALSE));
}

static gboolean
has_open_condition (const DsProblem *problem)
{
  return !ds_is_unknown (problem->condition) && !ds_is_int (ds_simplify (problem->condition));
}

static void
advise_shape (DsAnalysis *analysis, DsProblem *problem)
{
  g_autofree char *fix = g_strdup_printf ("%s:[...]", problem->tensor->name);
  const DsValue *value = ds_slot (analysis, problem->tensor)->value;

  if (!value->elem || value->container)
    advise_declaration (analysis, problem);
  else
    ds_problem_advise (analysis, problem, _ ("Give it the shape that it really has, as in %s."),
                       ds_problem_offer (analysis, problem, DS_EDIT_SHAPE, fix, FALSE));
}

static void
advise_value (DsAnalysis *analysis, DsProblem *problem)
{
  const DsValue *value = ds_slot (analysis, problem->tensor)->value;
  const char *item = value->elem == DS_ELEM_BOOL ? "true" : "1";
  g_autoptr (GString) fix = g_string_new (problem->tensor->name);

  g_string_append (fix, value->shape.rank ? "=[" : "=");
  for (int i = 0; i < ds_shape_count_items (value->shape); i++)
    g_string_append_printf (fix, "%s%s", i ? "," : "", item);
  g_string_append (fix, value->shape.rank ? "]" : "");
  ds_problem_advise (analysis, problem, _ ("If it always has one value, state that, as in %s."),
                     ds_problem_offer (analysis, problem, DS_EDIT_VALUE, fix->str, FALSE));
}

static void
advise_freezing (DsAnalysis *analysis, DsProblem *problem)
{
  ds_problem_offer (analysis, problem, DS_EDIT_FREEZE_DEFAULTS, "", TRUE);
  problem->advice = _ ("If nobody overrides it, make it a constant with --freeze-defaults.");
}

static const char *
operator_name (DsAnalysis *analysis, const char *domain, const char *op)
{
  return *domain ? ds_arena_printf (analysis->arena, "%s::%s", domain, op) : op;
}

/* A clause with the place and the cause. */
static char *
word_cause (DsAnalysis *analysis, DsProblem *problem)
{
  const char *place = problem->node ? ds_describe_place (analysis, problem->node) : "";
  const char *op = problem->node ? problem->node->op : "";
  const char *domain = problem->node ? problem->node->domain : "";
  const char *tensor = problem->tensor->name;

  switch (problem->reason)
    {
    case DS_REASON_NO_RULE:
      return g_strdup_printf (_ ("%s has no shape rule (operator %s)"), place,
                              operator_name (analysis, domain, op));
    case DS_REASON_UNSHAPED_INPUT:
      if (ds_analysis_get_rank (analysis, problem->tensor) < 0)
        return g_strdup_printf (_ ("The input %s has no shape"), tensor);
      return g_strdup_printf (_ ("The input %s has no element type that Dimscope knows"), tensor);
    case DS_REASON_INPUT_CONTENTS:
      return g_strdup_printf (_ ("%s takes a size from the values of the input %s"), place, tensor);
    case DS_REASON_DEFAULT_CONTENTS:
      return g_strdup_printf (_ ("%s takes a size from %s, an input whose initializer is only a default"),
                              place, tensor);
    case DS_REASON_DATA:
      return g_strdup_printf (_ ("%s (%s) gives a size that depends on the data"), place, op);
    case DS_REASON_MISSING_DATA:
      return g_strdup_printf (
          _ ("%s needs a constant from the data file %s, which is missing or too short"), place,
          ds_tensor_proto_location (analysis->plan->constants[problem->tensor->id].proto));
    case DS_REASON_UNFOLLOWED:
      return g_strdup_printf (
          _ ("%s needs the values of %s, which are past the budget of what Dimscope follows"), place, tensor);
    case DS_REASON_VARYING:
      if (!problem->node)
        return g_strdup_printf (_ ("The input %s holds tensors whose number or size is open"), tensor);
      if (has_open_condition (problem))
        return g_strdup_printf (_ ("%s (%s) gives a rank that depends on whether %s"), place, op,
                                ds_print_condition (analysis->algebra, ds_simplify (problem->condition)));
      return g_strdup_printf (_ ("%s (%s) has a shape that varies between its branches or trips"), place, op);
    default:
      return g_strdup_printf (_ ("%s (%s) has a shape that is past the budget of what Dimscope works out"),
                              place, op);
    }
}

static void
advise (DsAnalysis *analysis, DsProblem *problem)
{
  switch (problem->reason)
    {
    case DS_REASON_UNSHAPED_INPUT:
      advise_shape (analysis, problem);
      break;
    case DS_REASON_INPUT_CONTENTS:
      advise_value (analysis, problem);
      break;
    case DS_REASON_DEFAULT_CONTENTS:
      advise_freezing (analysis, problem);
      break;
    case DS_REASON_DATA:
    case DS_REASON_VARYING:
      if (has_open_condition (problem))
        advise_settling (analysis, problem);
      else
        advise_name (analysis, problem);
      break;
    case DS_REASON_MISSING_DATA:
      ds_problem_advise (analysis, problem,
                         _ ("Put that file beside the model, or state the type, as in %s."),
                         offer_declaration (analysis, problem));
      break;
    default:
      advise_declaration (analysis, problem);
    }
}

static gboolean
leaves_only_sizes_open (const DsAnalysis *analysis, const DsProblem *problem)
{
  for (guint i = 0; i < problem->affected->len; i++)
    {
      const DsSlot *slot = ds_slot (analysis, problem->affected->pdata[i]);

      if (slot->cause == problem && slot->status >= DS_STATUS_UNKNOWN)
        return FALSE;
    }
  return ds_problem_is_data (problem);
}

void
ds_word_problem (DsAnalysis *analysis, DsProblem *problem)
{
  guint count = problem->affected->len;
  g_autofree char *cause = NULL;

  /* The failure of a pass that was not kept, or one that has been overwritten since. */
  if (problem->clause)
    cause = g_strdup_printf (_ ("%s cannot run: %s"), ds_describe_place (analysis, problem->node),
                             problem->clause);
  else
    cause = word_cause (analysis, problem);

  problem->summary = ds_arena_printf (analysis->arena, "%s.", cause);
  problem->severity = leaves_only_sizes_open (analysis, problem) ? DS_SEVERITY_NOTE : DS_SEVERITY_WARNING;
  if (problem->severity == DS_SEVERITY_NOTE)
    /* Translators: the first is a clause that names a cause. */
    problem->message = ds_arena_printf (
        analysis->arena,
        ds_ngettext ("%s, so %u tensor is data-dependent.", "%s, so %u tensors are data-dependent.", count),
        cause, count);
  else
    /* Translators: the first is a clause that names a cause. */
    problem->message = ds_arena_printf (
        analysis->arena,
        ds_ngettext ("%s, so %u tensor is unknown.", "%s, so %u tensors are unknown.", count), cause, count);
  advise (analysis, problem);
}

/* One note serves all the nodes that differ from the specification in the same way. */
void
ds_report_portability (DsAnalysis *analysis, DsProblem *note)
{
  const DsNode *node = note->node;

  for (guint i = 0; i < analysis->problems->len && !note->same_as; i++)
    if (((DsProblem *) analysis->problems->pdata[i])->clause == note->clause)
      note->same_as = analysis->problems->pdata[i];
  if (!note->same_as)
    {
      note->severity = DS_SEVERITY_NOTE;
      note->message = ds_arena_printf (
          analysis->arena, _ ("%s follows ONNX Runtime, and other runtimes may give another shape: %s."),
          ds_describe_place (analysis, node), note->clause);
    }
  for (guint i = 0; i < node->n_outputs; i++)
    if (node->outputs[i])
      ds_problem_affect (analysis, note, node->outputs[i]);
}
