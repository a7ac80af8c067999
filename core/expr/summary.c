/* The facts as a short list for people: each is judged by what the others alone would teach. */
#include "expr/terms.h"

enum
{
  MAX_COMPARED = 48, /* neighbours that a fact is held against */
  MAX_DISTANCE = 4,
  MAX_PROVED_SIZE = 24,
  MAX_SUMMARY_WORK = 300000,
  WORK_PER_FACT = 3000, /* on top of that */
};

typedef struct
{
  DsFact fact;
  gboolean is_congruence; /* sums up what several facts say of one symbol */
} Entry;

static void
swap_cell (DsTrailEntry *entry)
{
  DsCell value = *entry->cell;

  *entry->cell = entry->saved;
  entry->saved = value;
}

/* Sets every fact aside, and returns what resume() needs. */
static GArray *
suspend (DsAlgebra *algebra)
{
  GArray *trail = algebra->trail;

  for (guint i = trail->len; i-- > 0;)
    swap_cell (&g_array_index (trail, DsTrailEntry, i));
  algebra->trail = g_array_new (FALSE, FALSE, sizeof (DsTrailEntry));
  algebra->epoch = ++algebra->last_epoch;
  return trail;
}

static void
resume (DsAlgebra *algebra, GArray *trail, guint epoch)
{
  ds_facts_undo (algebra, 0);
  g_array_unref (algebra->trail);
  for (guint i = 0; i < trail->len; i++)
    swap_cell (&g_array_index (trail, DsTrailEntry, i));
  algebra->trail = trail;
  algebra->epoch = epoch;
}

static void
append_parts (GArray *entries, DsFact fact)
{
  const DsAtom *atom = ds_as_atom (fact.condition);
  Entry entry = { fact, FALSE };

  if (atom != NULL && atom->kind == DS_ATOM_AND)
    {
      append_parts (entries, (DsFact){ atom->args[0], fact.origin });
      append_parts (entries, (DsFact){ atom->args[1], fact.origin });
    }
  else
    g_array_append_val (entries, entry);
}

static GArray *
list_stated (const DsAlgebra *algebra, DsFactKind kind)
{
  g_autoptr (GPtrArray) links = g_ptr_array_new ();
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (const DsFactLink *link = algebra->stated.list; link != NULL; link = link->previous)
    if (link->kind == kind)
      g_ptr_array_add (links, (gpointer) link);
  for (guint i = links->len; i-- > 0;)
    append_parts (entries, ((const DsFactLink *) links->pdata[i])->fact);
  return entries;
}

/* The congruences that were learned since `mark`, written in the symbols themselves. */
static void
append_congruences (DsAlgebra *algebra, GArray *entries, DsFact cause, guint mark)
{
  guint count;
  const guint *symbols = ds_symbols_in (cause.condition, &count);

  for (guint i = 0; i < count && ds_facts_mark (algebra) != mark; i++)
    {
      DsExpr symbol = ds_algebra_get_symbol (algebra, symbols[i]), now = ds_simplify (symbol), multiple;
      const DsAtom *quotient = ds_count_terms (now) == 1 ? now.terms->items[0].atom : NULL;
      Entry entry = { cause, TRUE };

      if (quotient == NULL || quotient->kind != DS_ATOM_QUOTIENT || !ds_same (quotient->args[0], symbol))
        continue;
      multiple = ds_mul (quotient->args[1], ds_make2 (DS_ATOM_FLOORDIV, symbol, quotient->args[1]));
      entry.fact.condition = ds_make1 (DS_ATOM_ZERO, ds_sub (ds_sub (symbol, multiple), quotient->args[2]));
      g_array_append_val (entries, entry);
    }
}

/* As a fact, broadcast(a, b) == a takes the broadcast out of formulas. People read "b == a or b == 1". */
static DsExpr
spell_out_broadcast (DsExpr condition)
{
  const DsAtom *atom = ds_as_atom (condition);
  DsExpr e = atom != NULL && atom->kind == DS_ATOM_ZERO ? atom->args[0] : ds_int (0);

  for (guint i = 0; i < ds_count_terms (e); i++)
    for (int side = 0; side < 2 && e.terms->items[i].atom->kind == DS_ATOM_BROADCAST; side++)
      {
        DsTerm term = e.terms->items[i];
        DsExpr kept = term.atom->args[side], other = term.atom->args[1 - side];

        if (ds_is (ds_add_scaled (e, term.coefficient, ds_sub (kept, ds_of_atom (term.atom))), 0))
          {
            DsExpr is_same = ds_eq (other, kept), either = ds_or (is_same, ds_eq (other, ds_int (1)));

            return ds_is_unknown (either) ? condition : either;
          }
      }
  return condition;
}

/* Drops what follows at once from the facts before it, so that few are left for the closer look. */
static GArray *
replay (DsAlgebra *algebra, const GArray *stated, DsFactKind kind)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (guint i = 0; i < stated->len; i++)
    {
      Entry entry = g_array_index (stated, Entry, i);
      guint mark = ds_facts_mark (algebra);

      entry.fact.condition = spell_out_broadcast (entry.fact.condition);
      if (!ds_is_symbolic (entry.fact.condition)
          || (kind == DS_FACT_REQUIRED && ds_symbol_kinds (entry.fact.condition) != DS_SYMBOL_INPUT)
          || ds_is (ds_simplify (entry.fact.condition), 1))
        continue;
      g_array_append_val (entries, entry);
      if (ds_learn (algebra, entry.fact.condition))
        append_congruences (algebra, entries, entry.fact, mark);
      else
        ds_facts_undo (algebra, mark);
    }
  ds_facts_undo (algebra, 0);
  return entries;
}

/* A fact that brings in further symbols counts only if it was learned at about the same time. */
static gboolean
is_near (guint a, guint b)
{
  return MAX (a, b) - MIN (a, b) <= MAX_DISTANCE;
}

static void
learn_others (DsAlgebra *algebra, const GArray *entries, guint index)
{
  DsFocus own =
      ds_focus_add ((DsFocus){ 0 }, &g_array_index (entries, Entry, index).fact.condition.terms->traits);

  algebra->suppositions++;
  for (guint i = index > MAX_COMPARED ? index - MAX_COMPARED : 0;
       i < MIN (entries->len, index + MAX_COMPARED); i++)
    {
      DsExpr other = g_array_index (entries, Entry, i).fact.condition;
      guint mark = ds_facts_mark (algebra);

      if (i != index && ds_is_symbolic (other) && (other.terms->traits.symbols & own.symbols) != 0
          && (ds_focus_covers (own, &other.terms->traits) || is_near (i, index))
          && !ds_learn (algebra, other))
        ds_facts_undo (algebra, mark);
    }
  algebra->suppositions--;
}

static void
reduce (DsAlgebra *algebra, GArray *entries, guint index)
{
  Entry *entry = &g_array_index (entries, Entry, index);
  DsExpr simple;

  learn_others (algebra, entries, index);
  simple = ds_truth (ds_simplify (entry->fact.condition));
  if (ds_is_symbolic (simple) ? simple.terms->traits.size <= MAX_PROVED_SIZE && ds_proves (simple)
                              : ds_is (simple, 1))
    entry->fact.condition = ds_int (1);
  else if (!entry->is_congruence && ds_is_symbolic (simple)
           && simple.terms->traits.size < entry->fact.condition.terms->traits.size)
    entry->fact.condition = simple;
  ds_facts_undo (algebra, 0);
}

/* The equation of one symbol that a condition is, if it repeats with a period; else DS_UNKNOWN. */
static DsExpr
as_repeating (DsExpr condition)
{
  const DsAtom *atom = ds_as_atom (condition);
  DsZeros zeros;

  if (atom == NULL || atom->kind != DS_ATOM_ZERO || !ds_find_zeros (atom->args[0], &zeros))
    return DS_UNKNOWN;
  return atom->args[0];
}

static gboolean
all_zero_at (const GArray *equations, gint64 x)
{
  gint64 value = 0;

  for (guint i = 0; i < equations->len && value == 0; i++)
    if (!ds_evaluate_periodic (g_array_index (equations, DsExpr, i), x, &value))
      return FALSE;
  return value == 0;
}

/* (x + shift) % period < length, if the equations hold on one run of residues; else DS_UNKNOWN. */
static DsExpr
as_run_of_residues (const GArray *equations, DsExpr x, gint64 period)
{
  gint64 length = 0, n_runs = 0, shift = 0;

  for (gint64 residue = 1; residue <= period; residue++)
    if (all_zero_at (equations, residue))
      {
        length++;
        if (!all_zero_at (equations, residue - 1))
          {
            n_runs++;
            shift = period - residue;
          }
      }
  if (n_runs != 1)
    return DS_UNKNOWN;
  /* A run of remainders of a quotient is a longer one of its symbol. */
  if (ds_as_atom (x)->kind == DS_ATOM_QUOTIENT)
    {
      gint64 unit = ds_as_atom (x)->args[1].constant;

      if (unit > G_MAXINT32)
        return DS_UNKNOWN;
      x = ds_as_atom (x)->args[0];
      length *= unit;
      shift *= unit;
      period *= unit;
    }
  x = ds_add (x, ds_int (shift));
  x = ds_add_scaled (x, -period, ds_make2 (DS_ATOM_FLOORDIV, x, ds_int (period)));
  return length == 1 ? ds_make1 (DS_ATOM_ZERO, x)
                     : ds_not (ds_make1 (DS_ATOM_NONNEGATIVE, ds_sub (x, ds_int (length))));
}

/* Each level of a feature pyramid adds an equation of halvings. Together they say which remainders work. */
static void
join_repeating (GArray *facts, guint first)
{
  g_autoptr (GArray) equations = g_array_new (FALSE, FALSE, sizeof (DsExpr));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (guint));
  DsExpr equation = as_repeating (g_array_index (facts, DsFact, first).condition), joined;
  const DsAtom *symbol = ds_is_unknown (equation) ? NULL : equation.terms->traits.variable;
  gint64 period = 1;

  for (guint i = first; symbol != NULL && i < MIN (facts->len, first + MAX_COMPARED); i++)
    {
      equation = as_repeating (g_array_index (facts, DsFact, i).condition);
      if (ds_is_unknown (equation) || equation.terms->traits.variable != symbol)
        continue;
      period *= equation.terms->traits.period / ds_gcd (period, equation.terms->traits.period);
      if (period > DS_MAX_PERIOD)
        return;
      g_array_append_val (equations, equation);
      g_array_append_val (places, i);
    }
  joined = symbol == NULL ? DS_UNKNOWN : as_run_of_residues (equations, ds_of_atom (symbol), period);
  if (ds_is_unknown (joined))
    return;
  g_array_index (facts, DsFact, first).condition = joined;
  for (guint i = places->len; i-- > 1;)
    g_array_remove_index (facts, g_array_index (places, guint, i));
}

GArray *
ds_facts_summarize (DsAlgebra *algebra, DsFactKind kind)
{
  g_autoptr (GArray) stated = list_stated (algebra, kind);
  GArray *facts = g_array_new (FALSE, FALSE, sizeof (DsFact));
  guint epoch = algebra->epoch;
  guint64 work_limit =
      MIN (algebra->work + MAX_SUMMARY_WORK + (guint64) WORK_PER_FACT * stated->len, DS_MAX_WORK);
  GArray *trail = suspend (algebra);
  g_autoptr (GArray) entries = replay (algebra, stated, kind);

  /* Of two that say the same, the congruence stays, or else the earlier. */
  for (gboolean congruences = FALSE; congruences <= TRUE; congruences++)
    for (guint i = entries->len; i-- > 0;)
      if (g_array_index (entries, Entry, i).is_congruence == congruences && algebra->work < work_limit)
        reduce (algebra, entries, i);
  for (guint i = 0; i < entries->len; i++)
    if (ds_is_symbolic (g_array_index (entries, Entry, i).fact.condition))
      g_array_append_val (facts, g_array_index (entries, Entry, i).fact);
  for (guint i = 0; i < facts->len; i++)
    join_repeating (facts, i);
  resume (algebra, trail, epoch);
  return facts;
}
