/* A short name is the initials of its formula's symbols, with an index: hw₂ is a formula of height and width.
 */
#include "notation.h"

enum
{
  LONGEST_UNNAMED = 14, /* characters */
  MOST_INITIALS = 3,
};

typedef struct
{
  char *text;
  char *explanation; /* of its short name, or NULL */
  char **names;      /* in its formula */
  guint n_tensors;
} Entry;

struct DsNotation
{
  GHashTable *entries;     /* by dim */
  GHashTable *definitions; /* the library's short names, to their formulas */
};

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->text);
  g_free (entry->explanation);
  g_strfreev (entry->names);
  g_free (entry);
}

static Entry *
find_entry (DsNotation *notation, const char *dim)
{
  Entry *entry = g_hash_table_lookup (notation->entries, dim);
  const char *definition = entry == NULL ? g_hash_table_lookup (notation->definitions, dim) : NULL;

  if (entry != NULL)
    return entry;
  entry = g_new0 (Entry, 1);
  entry->text = ds_formula_typeset (dim);
  entry->names = ds_formula_list_names (definition != NULL ? definition : dim);
  if (definition != NULL)
    {
      g_autofree char *formula = ds_formula_typeset (definition);

      entry->explanation = g_strconcat (entry->text, " = ", formula, NULL);
    }
  g_hash_table_insert (notation->entries, g_strdup (dim), entry);
  return entry;
}

/* The formulas that stand in more than one tensor, in the order in which they recur. */
static GPtrArray *
list_recurring (DsNotation *notation, const DsAnalysis *analysis)
{
  GPtrArray *recurring = g_ptr_array_new ();
  guint count;
  const DsTensor *const *tensors = ds_model_get_tensors (ds_analysis_get_model (analysis), &count);

  for (guint i = 0; i < count; i++)
    {
      int rank = ds_analysis_get_status (analysis, tensors[i]) != DS_STATUS_STATIC
                     ? ds_analysis_get_rank (analysis, tensors[i])
                     : 0;

      for (int axis = 0; axis < rank; axis++)
        {
          gint64 size;
          const char *dim = ds_analysis_get_dim (analysis, tensors[i], axis, &size);
          Entry *entry = size < 0 ? find_entry (notation, dim) : NULL;

          if (entry != NULL && ++entry->n_tensors == 2 && entry->explanation == NULL
              && entry->names[0] != NULL
              && ds_analysis_get_dim_kind (analysis, tensors[i], axis) == DS_DIM_FORMULA)
            g_ptr_array_add (recurring, entry);
        }
    }
  return recurring;
}

/* One of the library's short names counts as the first symbol of its formula. */
static gunichar
find_initial (DsNotation *notation, const char *name)
{
  for (guint depth = 0; depth < g_hash_table_size (notation->definitions); depth++)
    {
      const Entry *entry = find_entry (notation, name);

      if (entry->explanation == NULL || entry->names[0] == NULL)
        break;
      name = entry->names[0];
    }
  return g_utf8_get_char (name + (name[strspn (name, "_")] != '\0' ? strspn (name, "_") : 0));
}

/* What a formula does, whichever symbols it does it to. */
static char *
strip_names (const char *formula)
{
  GString *pattern = g_string_new (NULL);

  for (const char *c = formula; *c != '\0'; c = g_utf8_next_char (c))
    if (!g_unichar_isalpha (g_utf8_get_char (c))
        && g_unichar_type (g_utf8_get_char (c)) != G_UNICODE_OTHER_NUMBER)
      g_string_append_unichar (pattern, g_utf8_get_char (c));
  return g_string_free (pattern, FALSE);
}

static char *
join_initials (DsNotation *notation, const Entry *entry)
{
  GString *stem = g_string_new (NULL);

  for (guint i = 0; i < MOST_INITIALS && entry->names[i] != NULL; i++)
    {
      gunichar initial = find_initial (notation, entry->names[i]);

      if (g_utf8_strchr (stem->str, -1, initial) == NULL)
        g_string_append_unichar (stem, initial);
    }
  return g_string_free (stem, FALSE);
}

typedef struct
{
  GHashTable *taken;                     /* names */
  GHashTable *indices;                   /* by pattern, so that h₂ is to height as w₂ is to width */
  guint last_indices[MOST_INITIALS + 1]; /* by the length of the stem */
} Namer;

static char *
invent_name (DsNotation *notation, const Entry *entry, Namer *namer)
{
  g_autofree char *stem = join_initials (notation, entry);
  char *pattern = strip_names (entry->text);
  guint index = GPOINTER_TO_UINT (g_hash_table_lookup (namer->indices, pattern));

  for (;; index = ++namer->last_indices[g_utf8_strlen (stem, -1)])
    {
      g_autofree char *name = g_strdup_printf ("%s__%u", stem, index);

      if (index == 0 || g_hash_table_contains (namer->taken, name))
        continue;
      g_hash_table_add (namer->taken, g_strdup (name));
      g_hash_table_insert (namer->indices, pattern, GUINT_TO_POINTER (index));
      return ds_formula_typeset (name);
    }
}

static void
abbreviate (DsNotation *notation, const DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) recurring = list_recurring (notation, analysis);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Namer namer = { taken, indices };
  guint n_symbols;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &n_symbols);

  for (guint i = 0; i < n_symbols; i++)
    g_hash_table_add (taken, g_strdup (ds_symbol_get_name (symbols[i])));
  for (guint i = 0; i < recurring->len; i++)
    {
      Entry *entry = recurring->pdata[i];

      if (g_utf8_strlen (entry->text, -1) > LONGEST_UNNAMED)
        {
          g_autofree char *formula = entry->text;

          entry->text = invent_name (notation, entry, &namer);
          entry->explanation = g_strconcat (entry->text, " = ", formula, NULL);
        }
    }
}

DsNotation *
ds_notation_new (const DsAnalysis *analysis)
{
  DsNotation *notation = g_rc_box_new (DsNotation);
  g_autofree char **pairs = ds_analysis_list_definitions (analysis);

  notation->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  notation->definitions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (char **pair = pairs; *pair != NULL; pair += 2)
    g_hash_table_insert (notation->definitions, pair[0], pair[1]);
  abbreviate (notation, analysis);
  return notation;
}

DsNotation *
ds_notation_ref (DsNotation *notation)
{
  return g_rc_box_acquire (notation);
}

static void
clear_notation (gpointer data)
{
  DsNotation *notation = data;

  g_hash_table_unref (notation->definitions);
  g_hash_table_unref (notation->entries);
}

void
ds_notation_unref (DsNotation *notation)
{
  g_rc_box_release_full (notation, clear_notation);
}

const char *
ds_notation_write (DsNotation *notation, const char *dim)
{
  return g_ascii_isdigit (*dim) && dim[strspn (dim, "0123456789")] == '\0' ? dim
                                                                           : find_entry (notation, dim)->text;
}

void
ds_notation_explain (DsNotation *notation, const char *dim, GPtrArray *key)
{
  const Entry *entry = find_entry (notation, dim);

  if (entry->explanation != NULL && g_ptr_array_find (key, entry->explanation, NULL))
    return;
  if (entry->explanation != NULL)
    g_ptr_array_add (key, entry->explanation);
  for (char **name = entry->names; *name != NULL; name++)
    if (g_hash_table_contains (notation->definitions, *name))
      ds_notation_explain (notation, *name, key);
}
