/* Interning: each form exists once, so equal forms are equal pointers. */
#include "expr/terms.h"

#include <string.h>

enum
{
  MAX_SIZE = 1 << 24,
  MAX_NESTING = 600,
};

const DsTerms ds_terms_unknown = { .hash = 1 };
const DsTerms ds_terms_real = { .hash = 2, .traits.is_real = TRUE };

static guint
mix (guint hash, guint64 value)
{
  return (guint) (((value + hash) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32) ^ (hash << 7);
}

guint
ds_size_hash (gconstpointer size)
{
  const DsExpr *e = size;

  return mix (e->terms == NULL ? 0 : e->terms->hash, (guint64) e->constant);
}

gboolean
ds_size_equal (gconstpointer a, gconstpointer b)
{
  const DsExpr *first = a, *second = b;

  return first->terms == second->terms && first->constant == second->constant;
}

static guint
hash_atom (gconstpointer atom)
{
  return ((const DsAtom *) atom)->hash;
}

static gboolean
atoms_equal (gconstpointer first, gconstpointer second)
{
  const DsAtom *a = first, *b = second;

  if (a->kind != b->kind || a->n_args != b->n_args)
    return FALSE;
  for (guint i = 0; i < a->n_args; i++)
    if (!ds_same (a->args[i], b->args[i]))
      return FALSE;
  return TRUE;
}

static guint
hash_terms (gconstpointer terms)
{
  return ((const DsTerms *) terms)->hash;
}

static gboolean
terms_equal (gconstpointer first, gconstpointer second)
{
  const DsTerms *a = first, *b = second;

  if (a->count != b->count)
    return FALSE;
  for (guint i = 0; i < a->count; i++)
    if (a->items[i].atom != b->items[i].atom || a->items[i].coefficient != b->items[i].coefficient)
      return FALSE;
  return TRUE;
}

GHashTable *
ds_atom_table_new (void)
{
  return g_hash_table_new (hash_atom, atoms_equal);
}

GHashTable *
ds_terms_table_new (void)
{
  return g_hash_table_new (hash_terms, terms_equal);
}

static void
absorb_traits (DsTraits *whole, const DsTraits *part)
{
  whole->symbols |= part->symbols;
  whole->echoes |= part->echoes;
  whole->kinds |= part->kinds;
  whole->depth = MAX (whole->depth, part->depth);
  whole->size = MIN (whole->size + part->size, (guint) MAX_SIZE);
}

static DsTraits
traits_of_sum (const DsTerm *items, guint count)
{
  DsTraits traits = items[0].atom->traits;

  for (guint i = 1; i < count; i++)
    {
      const DsTraits *part = &items[i].atom->traits;

      absorb_traits (&traits, part);
      if (traits.period == 0 || part->period == 0 || part->variable != traits.variable)
        traits.period = 0;
      else
        traits.period *= part->period / (guint) ds_gcd (traits.period, part->period);
      if (traits.period > DS_MAX_PERIOD)
        traits.period = 0;
    }
  return traits;
}

static DsTerms *
intern_terms (DsAlgebra *algebra, const DsTerm *items, guint count)
{
  DsTerms key, *terms;

  algebra->work += count;
  key.hash = count;
  key.count = count;
  key.items = (DsTerm *) items;
  for (guint i = 0; i < count; i++)
    key.hash = mix (mix (key.hash, items[i].atom->age), (guint64) items[i].coefficient);
  terms = g_hash_table_lookup (algebra->terms, &key);
  if (terms != NULL)
    return terms;

  terms = ds_arena_array (algebra->arena, DsTerms, 1);
  terms->algebra = algebra;
  terms->hash = key.hash;
  terms->age = g_hash_table_size (algebra->terms);
  terms->traits = traits_of_sum (items, count);
  terms->known.range = DS_ANY_RANGE;
  terms->count = count;
  terms->items = ds_arena_copy (algebra->arena, items, count * sizeof *items);
  terms->primitive = terms;
  g_hash_table_add (algebra->terms, terms);

  for (guint i = 0; i < count; i++)
    terms->content = ds_gcd (terms->content, items[i].coefficient);
  if (items[0].coefficient < 0)
    terms->content = -terms->content;
  if (terms->content != 1)
    {
      g_autofree DsTerm *reduced = g_memdup2 (items, count * sizeof *items);

      for (guint i = 0; i < count; i++)
        reduced[i].coefficient /= terms->content;
      terms->primitive = intern_terms (algebra, reduced, count);
    }
  return terms;
}

DsExpr
ds_make_sum (DsAlgebra *algebra, const DsTerm *items, guint count, gint64 constant)
{
  if (count == 0)
    return ds_int (constant);
  if (count == 1 && items[0].coefficient == 1)
    return (DsExpr){ constant, items[0].atom->alone };
  if (count > (ds_is_spent (algebra) ? DS_MAX_WHEN_SPENT : DS_MAX_TERMS))
    return DS_UNKNOWN;

  /* Every coefficient can be negated. */
  for (guint i = 0; i < count; i++)
    if (items[i].coefficient == G_MININT64)
      return DS_UNKNOWN;
  return (DsExpr){ constant, intern_terms (algebra, items, count) };
}

DsAtom *
ds_atom_new (DsAlgebra *algebra, DsAtomKind kind, DsTraits traits)
{
  DsAtom *atom = ds_arena_array (algebra->arena, DsAtom, 1);

  atom->kind = kind;
  atom->age = g_hash_table_size (algebra->terms);
  atom->traits = traits;
  if (ds_atom_is_variable (atom))
    {
      atom->traits.period = 1;
      atom->traits.variable = atom;
    }
  atom->replacement.expr = DS_UNKNOWN;
  atom->alone = intern_terms (algebra, &(DsTerm){ 1, atom }, 1);
  return atom;
}

static DsTraits
traits_of_atom (DsAtomKind kind, const DsExpr *args, guint n_args)
{
  DsTraits traits = { .size = 1, .is_real = kind >= DS_ATOM_REAL_ADD };

  for (guint i = 0; i < n_args; i++)
    if (args[i].terms != NULL)
      {
        absorb_traits (&traits, &args[i].terms->traits);
        if (kind == DS_ATOM_MIN || kind == DS_ATOM_MAX || kind == DS_ATOM_SELECT)
          traits.is_real |= args[i].terms->traits.is_real;
      }
  traits.depth++;
  if (kind == DS_ATOM_FLOORDIV && n_args == 2 && args[0].terms != NULL && ds_is_int (args[1])
      && args[1].constant > 0 && args[1].constant <= DS_MAX_PERIOD
      && args[1].constant * args[0].terms->traits.period <= DS_MAX_PERIOD)
    {
      traits.period = (guint) args[1].constant * args[0].terms->traits.period;
      traits.variable = args[0].terms->traits.variable;
    }
  return traits;
}

DsExpr
ds_make (DsAtomKind kind, const DsExpr *args, guint n_args)
{
  DsAlgebra *algebra = NULL;
  DsAtom key, *atom;
  DsTraits traits;

  key.kind = kind;
  key.hash = kind;
  key.n_args = n_args;
  key.args = (DsExpr *) args;
  for (guint i = 0; i < n_args; i++)
    {
      if (ds_is_unknown (args[i]))
        return DS_UNKNOWN;
      if (algebra == NULL && args[i].terms != NULL)
        algebra = args[i].terms->algebra;
      key.hash = mix (key.hash, ds_size_hash (&args[i]));
    }
  if (algebra == NULL)
    return DS_UNKNOWN;
  atom = g_hash_table_lookup (algebra->atoms, &key);
  if (atom != NULL)
    return ds_of_atom (atom);

  traits = traits_of_atom (kind, args, n_args);
  if (traits.depth > (ds_is_spent (algebra) ? DS_MAX_WHEN_SPENT : DS_MAX_DEPTH))
    return DS_UNKNOWN;
  atom = ds_atom_new (algebra, kind, traits);
  atom->hash = key.hash;
  atom->n_args = n_args;
  atom->args = ds_arena_copy (algebra->arena, args, n_args * sizeof *args);
  g_hash_table_add (algebra->atoms, atom);
  return ds_of_atom (atom);
}

static gboolean
search (DsExpr e, const DsAtom *wanted, guint64 visit)
{
  for (guint i = 0; i < ds_count_terms (e); i++)
    {
      DsAtom *atom = e.terms->items[i].atom;

      if (atom == wanted)
        return TRUE;
      if (atom->visit == visit || atom->age < wanted->age)
        continue;
      atom->visit = visit;
      for (guint j = 0; j < atom->n_args; j++)
        if (search (atom->args[j], wanted, visit))
          return TRUE;
    }
  return FALSE;
}

gboolean
ds_contains (DsExpr e, const DsAtom *atom)
{
  return ds_is_symbolic (e) && search (e, atom, ++e.terms->algebra->visit);
}

gboolean
ds_precedes (DsExpr a, DsExpr b)
{
  if (a.terms == b.terms)
    return a.constant < b.constant;
  if (ds_is_symbolic (a) && ds_is_symbolic (b))
    return a.terms->age < b.terms->age;
  return ds_is_symbolic (a) || (!ds_is_symbolic (b) && a.terms == NULL);
}

DsExpr
ds_remember (DsMemoKind kind, DsOperation operation, DsExpr a, DsExpr b)
{
  DsAlgebra *algebra = ds_algebra_of (a, b);
  guint epoch = algebra->epoch;
  DsMemo *memo =
      &algebra->memo[mix (mix (kind + 8 * epoch, ds_size_hash (&a)), ds_size_hash (&b)) % DS_MEMO_SIZE];
  DsExpr result;

  if (memo->kind == kind && memo->epoch == epoch && ds_same (memo->a, a) && ds_same (memo->b, b))
    return memo->result;
  if (algebra->nesting >= MAX_NESTING)
    return DS_UNKNOWN;
  algebra->nesting++;
  result = operation (a, b);
  algebra->nesting--;
  *memo = (DsMemo){ kind, epoch, a, b, result };
  return result;
}
