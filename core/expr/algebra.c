/* An algebra's life, and its symbols. */
#include "expr/terms.h"

DsAlgebra *
ds_algebra_new (void)
{
  DsAlgebra *algebra = g_new0 (DsAlgebra, 1);

  algebra->arena = ds_arena_new ();
  algebra->atoms = ds_atom_table_new ();
  algebra->terms = ds_terms_table_new ();
  algebra->symbols = g_array_new (FALSE, FALSE, sizeof (DsSymbolEntry));
  algebra->memo = g_new0 (DsMemo, DS_MEMO_SIZE);
  algebra->trail = g_array_new (FALSE, FALSE, sizeof (DsTrailEntry));
  algebra->epoch = algebra->last_epoch = 1;
  algebra->texts = g_hash_table_new (ds_size_hash, ds_size_equal);
  algebra->names = g_hash_table_new (g_str_hash, g_str_equal);
  algebra->stem_counts = g_hash_table_new (g_str_hash, g_str_equal);
  algebra->definitions = g_ptr_array_new ();
  return algebra;
}

void
ds_algebra_free (DsAlgebra *algebra)
{
  g_hash_table_unref (algebra->atoms);
  g_hash_table_unref (algebra->terms);
  g_array_unref (algebra->symbols);
  g_free (algebra->memo);
  g_array_unref (algebra->trail);
  g_hash_table_unref (algebra->texts);
  g_hash_table_unref (algebra->names);
  g_hash_table_unref (algebra->stem_counts);
  g_ptr_array_unref (algebra->definitions);
  ds_arena_free (algebra->arena);
  g_free (algebra);
}

const char *
ds_algebra_reserve_name (DsAlgebra *algebra, const char *name)
{
  char *copy = g_hash_table_lookup (algebra->names, name);

  if (copy == NULL)
    {
      copy = ds_arena_strdup (algebra->arena, name);
      g_hash_table_add (algebra->names, copy);
    }
  return copy;
}

const char *
ds_algebra_invent_name (DsAlgebra *algebra, const char *stem)
{
  guint *count = g_hash_table_lookup (algebra->stem_counts, stem);
  const char *name;

  if (count == NULL)
    {
      count = ds_arena_array (algebra->arena, guint, 1);
      g_hash_table_insert (algebra->stem_counts, ds_arena_strdup (algebra->arena, stem), count);
    }
  do
    name = ds_arena_printf (algebra->arena, "%s__%u", stem, (*count)++);
  while (g_hash_table_contains (algebra->names, name));
  g_hash_table_add (algebra->names, (gpointer) name);
  return name;
}

static DsExpr
add_symbol (DsAlgebra *algebra, DsSymbolKind kind, DsSymbolEntry entry)
{
  guint number = algebra->symbols->len;
  DsTraits traits = { .symbols = G_GUINT64_CONSTANT (1) << number % 64,
                      .echoes = G_GUINT64_CONSTANT (1) << number % 61,
                      .kinds = kind,
                      .size = 1 };

  entry.atom = ds_atom_new (algebra, DS_ATOM_SYMBOL, traits);
  entry.atom->number = number;
  g_array_append_val (algebra->symbols, entry);
  return ds_of_atom (entry.atom);
}

DsExpr
ds_symbol_new (DsAlgebra *algebra, DsSymbolKind kind, const char *name, gpointer origin)
{
  return add_symbol (algebra, kind,
                     (DsSymbolEntry){ .name = ds_algebra_reserve_name (algebra, name), .origin = origin });
}

DsExpr
ds_symbol_new_unnamed (DsAlgebra *algebra, DsSymbolKind kind, const char *stem, gpointer origin)
{
  return add_symbol (algebra, kind,
                     (DsSymbolEntry){ .stem = ds_arena_strdup (algebra->arena, stem), .origin = origin });
}

void
ds_symbol_rename (DsExpr symbol, const char *name)
{
  int number = ds_as_symbol (symbol);

  if (number >= 0)
    {
      DsAlgebra *algebra = symbol.terms->algebra;

      g_array_index (algebra->symbols, DsSymbolEntry, number).name = ds_algebra_reserve_name (algebra, name);
    }
}

const char *
ds_algebra_name_symbol (DsAlgebra *algebra, guint number)
{
  DsSymbolEntry *entry = &g_array_index (algebra->symbols, DsSymbolEntry, number);

  if (entry->name == NULL)
    entry->name = ds_algebra_invent_name (algebra, entry->stem);
  return entry->name;
}

guint64
ds_algebra_get_work (const DsAlgebra *algebra)
{
  return algebra->work;
}

void
ds_algebra_set_data (DsAlgebra *algebra, gpointer data)
{
  algebra->data = data;
}

gpointer
ds_expr_get_data (DsExpr e)
{
  return ds_is_symbolic (e) ? e.terms->algebra->data : NULL;
}

guint
ds_algebra_count_symbols (const DsAlgebra *algebra)
{
  return algebra->symbols->len;
}

DsExpr
ds_algebra_get_symbol (DsAlgebra *algebra, guint number)
{
  return ds_of_atom (g_array_index (algebra->symbols, DsSymbolEntry, number).atom);
}

gpointer
ds_algebra_get_origin (const DsAlgebra *algebra, guint number)
{
  return g_array_index (algebra->symbols, DsSymbolEntry, number).origin;
}

int
ds_as_symbol (DsExpr e)
{
  const DsAtom *atom = ds_count_terms (e) == 1 ? e.terms->items[0].atom : NULL;

  if (atom != NULL && atom->kind == DS_ATOM_QUOTIENT && ds_is (atom->args[1], e.terms->content)
      && ds_is (atom->args[2], e.constant))
    e = atom->args[0];
  atom = ds_as_atom (e);
  return atom != NULL && atom->kind == DS_ATOM_SYMBOL ? (int) atom->number : -1;
}

guint
ds_symbol_kinds (DsExpr e)
{
  return e.terms == NULL ? 0 : e.terms->traits.kinds;
}

static void
collect_symbols (DsExpr e, guint64 visit, GArray *numbers)
{
  for (guint i = 0; i < ds_count_terms (e); i++)
    {
      DsAtom *atom = e.terms->items[i].atom;

      if (atom->visit == visit)
        continue;
      atom->visit = visit;
      if (atom->kind == DS_ATOM_SYMBOL)
        g_array_append_val (numbers, atom->number);
      for (guint j = 0; j < atom->n_args; j++)
        collect_symbols (atom->args[j], visit, numbers);
    }
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const guint *) a > *(const guint *) b) - (*(const guint *) a < *(const guint *) b);
}

const guint *
ds_symbols_in (DsExpr e, guint *count)
{
  DsTerms *terms = (DsTerms *) e.terms;

  *count = 0;
  if (!ds_is_symbolic (e))
    return NULL;
  if (terms->symbols == NULL)
    {
      g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint));

      collect_symbols (e, ++terms->algebra->visit, numbers);
      g_array_sort (numbers, compare_numbers);
      terms->n_symbols = numbers->len;
      terms->symbols = ds_arena_copy (terms->algebra->arena, numbers->data, numbers->len * sizeof (guint));
    }
  *count = terms->n_symbols;
  return terms->symbols;
}
