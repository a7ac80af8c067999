/* Tells an edit that breaks a requirement which one, and the nearest sizes that work.
 *
 * Pinned dims are plain numbers to the walk, so the requirements come from a second walk without the pins. */
#include "infer/state.h"

#define MAX_DISTANCE 4096

typedef struct
{
  DsAnalysis *loose;
  guint n_symbols;
  gint64 *values; /* by symbol of `loose`; -1 unless pinned */
} Pins;

static const DsStatedType *
loosen_type (DsArena *arena, const DsStatedType *type, const DsStatedType *declared)
{
  DsStatedType *loose;
  DsStatedDim *dims;

  if (!type || !declared || type->rank != declared->rank || type->rank <= 0)
    return type;
  loose = ds_arena_copy (arena, type, sizeof *type);
  loose->dims = dims = ds_arena_copy (arena, type->dims, type->rank * sizeof *dims);
  for (int axis = 0; axis < type->rank; axis++)
    if (dims[axis].size >= 0 && declared->dims[axis].size < 0)
      dims[axis] = declared->dims[axis];
  return loose;
}

DsPremises *
ds_premises_loosen (const DsPremises *premises)
{
  DsPremises *loose = ds_premises_new ();
  GHashTableIter iter;
  gpointer key, value;

  loose->freeze_defaults = premises->freeze_defaults;
  loose->ignore_declarations = premises->ignore_declarations;
  g_hash_table_iter_init (&iter, premises->symbols);
  while (g_hash_table_iter_next (&iter, &key, &value))
    if (((DsStatedDim *) value)->name)
      g_hash_table_insert (loose->symbols, key, value);
  g_hash_table_iter_init (&iter, premises->tensors);
  while (g_hash_table_iter_next (&iter, &key, &value))
    {
      DsTensorPremise *premise = ds_arena_copy (loose->arena, value, sizeof *premise);

      if (ds_is_model_input (key))
        premise->type = loosen_type (loose->arena, premise->type, ((DsTensor *) key)->declared);
      g_hash_table_insert (loose->tensors, key, premise);
    }
  return loose;
}

static void
read_pins (const DsAnalysis *analysis, Pins *pins)
{
  for (guint number = 0; number < pins->n_symbols; number++)
    {
      const DsSymbol *symbol = ds_find_symbol (pins->loose, number);
      DsExpr size = DS_UNKNOWN;

      if (symbol && symbol->status == DS_STATUS_SYMBOLIC)
        size = ds_shape_dim (ds_analysis_get_value (analysis, symbol->tensor)->shape, symbol->axis);
      pins->values[number] = ds_is_int (size) ? size.constant : -1;
    }
}

/* Only conditions whose symbols are all pinned can be broken. With `symbol` >= 0, they must hold it too. */
static gboolean
is_broken (const Pins *pins, const DsCondition *condition, int symbol)
{
  gboolean holds_symbol = symbol < 0;
  guint count = 0;
  const guint *numbers;
  gint64 truth;

  if (ds_is_unknown (condition->condition))
    return FALSE;
  numbers = ds_symbols_in (condition->condition, &count);
  for (guint i = 0; i < count; i++)
    {
      if (numbers[i] >= pins->n_symbols || pins->values[numbers[i]] < 0)
        return FALSE;
      holds_symbol |= numbers[i] == (guint) symbol;
    }
  return holds_symbol && ds_evaluate (condition->condition, pins->values, &truth) && !truth;
}

static gboolean
breaks_any (const Pins *pins, const GPtrArray *conditions, int symbol)
{
  for (guint i = 0; i < conditions->len; i++)
    if (is_broken (pins, conditions->pdata[i], symbol))
      return TRUE;
  return FALSE;
}

/* The nearest size in one direction that works with the other pins as they are, or -1. */
static gint64
search (Pins *pins, guint symbol, int direction)
{
  const DsSymbol *bounds = ds_find_symbol (pins->loose, symbol);
  gint64 old = pins->values[symbol];
  gint64 size = direction > 0 ? MAX (old, bounds->least) : MIN (old, bounds->most);
  gint64 found = -1;

  for (int i = 0; i < MAX_DISTANCE && found < 0 && size >= 1 - (old == 0) && size < G_MAXINT64;
       i++, size += direction)
    {
      pins->values[symbol] = size;
      if (size && !breaks_any (pins, pins->loose->requirements, (int) symbol)
          && !breaks_any (pins, pins->loose->assumptions, (int) symbol))
        found = size;
    }
  pins->values[symbol] = old;
  return found;
}

/* Moves one pin to the nearest size that works, and adds that to the two lists. */
static void
repair (Pins *pins, guint symbol, GString *options, GString *fix)
{
  const char *name = ds_find_symbol (pins->loose, symbol)->name;
  gint64 old = pins->values[symbol];
  gint64 below = search (pins, symbol, -1);
  gint64 above = search (pins, symbol, 1);
  g_autofree char *lower = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, below);
  g_autofree char *upper = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, above);
  gboolean goes_down = below >= 0 && (above < 0 || old - below < above - old);

  if (below < 0 && above < 0)
    return;
  pins->values[symbol] = goes_down ? below : above;
  g_string_append_printf (fix, "%s%s", fix->len ? "," : "", goes_down ? lower : upper);
  g_string_append (options, options->len ? ", " : "");
  if (below >= 0 && above >= 0)
    /* Translators: two sizes that work, such as "height=24 or height=32". */
    g_string_append_printf (options, _ ("%s or %s"), lower, upper);
  else
    g_string_append (options, goes_down ? lower : upper);
}

static void
advise_nearest (DsAnalysis *analysis, Pins *pins, DsProblem *problem)
{
  g_autoptr (GString) options = g_string_new (NULL);
  g_autoptr (GString) fix = g_string_new (NULL);

  for (guint symbol = 0; symbol < pins->n_symbols; symbol++)
    if (breaks_any (pins, pins->loose->requirements, (int) symbol))
      repair (pins, symbol, options, fix);
  if (!fix->len || breaks_any (pins, pins->loose->requirements, -1))
    return;
  ds_problem_offer (analysis, problem, DS_EDIT_SET, fix->str, TRUE);
  ds_problem_advise (analysis, problem, _ ("The nearest that works is %s."), options->str);
}

static char *
word_requirement (const Pins *pins, const DsCondition *requirement)
{
  g_autoptr (GString) settings = g_string_new (NULL);
  guint count = 0;
  const guint *numbers = ds_symbols_in (requirement->condition, &count);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *size = g_strdup_printf ("%" G_GINT64_FORMAT, pins->values[numbers[i]]);

      g_string_append (settings, i ? ", " : "");
      g_string_append_printf (settings, _ ("%s is set to %s"), ds_find_symbol (pins->loose, numbers[i])->name,
                              size);
    }
  /* Translators: a condition such as "seq <= 512", then a clause such as "seq is set to 1024". */
  return g_strdup_printf (_ ("it needs %s, and %s"), requirement->text, settings->str);
}

static void
word_requirements (DsAnalysis *analysis, const Pins *pins, DsProblem *problem)
{
  const GPtrArray *requirements = pins->loose->requirements;

  for (guint i = 0; i < requirements->len; i++)
    {
      const DsCondition *requirement = requirements->pdata[i];
      g_autofree char *clause =
          is_broken (pins, requirement, -1) ? word_requirement (pins, requirement) : NULL;

      if (clause && !problem->message)
        problem->message = ds_arena_printf (analysis->arena, _ ("%s cannot run: %s."),
                                            ds_describe_place (analysis, problem->node), clause);
      else if (clause && requirement->node)
        ds_problem_add_detail (analysis, problem, _ ("%s cannot run either: %s."),
                               ds_describe_place (analysis, requirement->node), clause);
    }
}

void
ds_explain_broken_requirements (DsAnalysis *analysis, GPtrArray *failures)
{
  g_autoptr (DsAnalysis) loose = NULL;
  g_autofree gint64 *values = NULL;
  DsProblem *first = NULL;
  Pins pins;

  if (!g_hash_table_size (analysis->premises->symbols) && !g_hash_table_size (analysis->premises->tensors))
    return;
  loose =
      ds_infer_conditions (analysis->model, ds_premises_loosen (analysis->premises), analysis->cancellable);
  if (!loose)
    return;
  pins = (Pins){ loose, ds_algebra_count_symbols (loose->algebra) };
  pins.values = values = g_new (gint64, pins.n_symbols + 1);
  read_pins (analysis, &pins);
  if (!breaks_any (&pins, loose->requirements, -1))
    return;

  for (guint i = 0; i < failures->len; i++)
    {
      DsProblem *failure = failures->pdata[i];

      if (failure->reason != DS_REASON_CONFLICT || loose->failures[failure->node->id])
        continue;
      failure->same_as = first;
      first = first ? first : failure;
    }
  if (!first)
    return;
  word_requirements (analysis, &pins, first);
  advise_nearest (analysis, &pins, first);
}
