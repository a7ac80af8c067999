/* What gets a short name is, first, a rounded division that recurs: 7·⌈height/28⌉ is 7·h₁. Then it is a whole
 * formula that recurs and is still long. The name is the initials of its symbols, with an index. */
#include "notation.h"

enum
{
  LONGEST_UNNAMED = 14, /* characters */
  MOST_INITIALS = 3,
};

typedef struct
{
  char *text;
  char **names;            /* the symbols and the library's short names in its formula */
  GPtrArray *explanations; /* of the short names in its text */
  guint n_tensors;
} Entry;

typedef struct
{
  guint n_tensors;
  const char *name, *explanation; /* or NULL */
} Rounding;

struct DsNotation
{
  GHashTable *entries;     /* by dim */
  GHashTable *definitions; /* the library's short names, to their formulas */
  GHashTable *roundings;   /* by their text */
  GStringChunk *strings;
};

typedef struct
{
  DsNotation *notation;
  GHashTable *taken;                     /* names */
  GHashTable *indices;                   /* by pattern, so that h₂ is to height as w₂ is to width */
  guint last_indices[MOST_INITIALS + 1]; /* by the length of the stem */
} Namer;

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->text);
  g_strfreev (entry->names);
  g_ptr_array_unref (entry->explanations);
  g_free (entry);
}

static gboolean
is_long (const char *text)
{
  return g_utf8_strlen (text, -1) > LONGEST_UNNAMED;
}

/* The next outermost ⌊…⌋ or ⌈…⌉ from `*at` on, or NULL. Leaves `*at` behind it. */
static char *
take_rounding (const char **at)
{
  const char *start = NULL;

  for (int depth = 0; **at != '\0';)
    {
      const char *here = *at;

      *at = g_utf8_next_char (here);
      if (g_utf8_strchr ("⌊⌈", -1, g_utf8_get_char (here)) != NULL && depth++ == 0)
        start = here;
      else if (g_utf8_strchr ("⌋⌉", -1, g_utf8_get_char (here)) != NULL && depth > 0 && --depth == 0)
        return g_strndup (start, *at - start);
    }
  return NULL;
}

/* A short one that is all of a dim reads best as it is. */
static gboolean
stays_written_out (const Entry *entry, const char *rounding)
{
  return g_str_equal (entry->text, rounding) && !is_long (rounding);
}

static void
shorten_roundings (DsNotation *notation, Entry *entry)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *copied = entry->text;
  char *part;

  for (const char *at = entry->text; (part = take_rounding (&at)) != NULL; g_free (part))
    {
      const Rounding *rounding = g_hash_table_lookup (notation->roundings, part);

      if (rounding == NULL || rounding->name == NULL || stays_written_out (entry, part))
        continue;
      g_string_append_len (text, copied, at - strlen (part) - copied);
      g_string_append (text, rounding->name);
      g_ptr_array_add (entry->explanations, (gpointer) rounding->explanation);
      copied = at;
    }
  g_string_append (text, copied);
  g_free (entry->text);
  entry->text = g_strdup (text->str);
}

static char *
explain (DsNotation *notation, const char *name, const char *formula)
{
  g_autofree char *text = g_strconcat (name, " = ", formula, NULL);

  return g_string_chunk_insert (notation->strings, text);
}

static Entry *
find_entry (DsNotation *notation, const char *dim)
{
  Entry *entry = g_hash_table_lookup (notation->entries, dim);
  const char *definition = entry == NULL ? g_hash_table_lookup (notation->definitions, dim) : NULL;

  if (entry != NULL)
    return entry;
  entry = g_new0 (Entry, 1);
  entry->text = ds_formula_typeset (ds_name_limit (dim));
  entry->names = ds_formula_list_names (definition != NULL ? definition : dim);
  entry->explanations = g_ptr_array_new ();
  shorten_roundings (notation, entry);
  if (definition != NULL)
    {
      g_autofree char *formula = ds_formula_typeset (definition);

      g_ptr_array_add (entry->explanations, explain (notation, entry->text, formula));
    }
  g_hash_table_insert (notation->entries, g_strdup (dim), entry);
  return entry;
}

/* The dims that are formulas, in the order in which they first occur. */
static GPtrArray *
list_formulas (DsNotation *notation, const DsAnalysis *analysis)
{
  GPtrArray *formulas = g_ptr_array_new ();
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

          if (entry != NULL && entry->n_tensors++ == 0 && entry->explanations->len == 0
              && entry->names[0] != NULL
              && ds_analysis_get_dim_kind (analysis, tensors[i], axis) == DS_DIM_FORMULA)
            g_ptr_array_add (formulas, entry);
        }
    }
  return formulas;
}

/* One of the library's short names counts as the first symbol of its formula. */
static gunichar
find_initial (DsNotation *notation, const char *name)
{
  for (guint depth = 0; depth < g_hash_table_size (notation->definitions); depth++)
    {
      const char *first =
          g_hash_table_contains (notation->definitions, name) ? find_entry (notation, name)->names[0] : NULL;

      if (first == NULL)
        break;
      name = first;
    }
  return g_utf8_get_char (name + (name[strspn (name, "_")] != '\0' ? strspn (name, "_") : 0));
}

/* Of those of `names` that `text` holds; of all if it is NULL. */
static char *
join_initials (DsNotation *notation, const char *text, char **names)
{
  GString *stem = g_string_new (NULL);

  for (char **name = names; *name != NULL && g_utf8_strlen (stem->str, -1) < MOST_INITIALS; name++)
    {
      g_autofree char *written = ds_formula_typeset (*name);
      gunichar initial = find_initial (notation, *name);

      if ((text == NULL || strstr (text, written) != NULL) && g_utf8_strchr (stem->str, -1, initial) == NULL)
        g_string_append_unichar (stem, initial);
    }
  if (stem->len == 0)
    g_string_append_unichar (stem, names[0] != NULL ? find_initial (notation, names[0]) : 'd');
  return g_string_free (stem, FALSE);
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
invent_name (Namer *namer, const char *stem, const char *formula)
{
  char *pattern = strip_names (formula);

  for (guint index = GPOINTER_TO_UINT (g_hash_table_lookup (namer->indices, pattern));;
       index = ++namer->last_indices[g_utf8_strlen (stem, -1)])
    {
      g_autofree char *name = g_strdup_printf ("%s__%u", stem, index);

      if (index == 0 || g_hash_table_contains (namer->taken, name)
          || g_hash_table_contains (namer->notation->definitions, name))
        continue;
      g_hash_table_add (namer->taken, g_strdup (name));
      g_hash_table_insert (namer->indices, pattern, GUINT_TO_POINTER (index));
      return ds_formula_typeset (name);
    }
}

static void
name_roundings (Namer *namer, const Entry *entry)
{
  DsNotation *notation = namer->notation;
  char *part;

  for (const char *at = entry->text; (part = take_rounding (&at)) != NULL; g_free (part))
    {
      Rounding *rounding = g_hash_table_lookup (notation->roundings, part);

      if (rounding == NULL)
        g_hash_table_insert (notation->roundings, g_strdup (part), rounding = g_new0 (Rounding, 1));
      if (!stays_written_out (entry, part))
        rounding->n_tensors += entry->n_tensors;
      if (rounding->n_tensors > 1 && rounding->name == NULL)
        {
          g_autofree char *stem = join_initials (notation, part, entry->names);
          g_autofree char *name = invent_name (namer, stem, part);

          rounding->name = g_string_chunk_insert (notation->strings, name);
          rounding->explanation = explain (notation, name, part);
        }
    }
}

static void
shorten (Namer *namer, Entry *entry)
{
  shorten_roundings (namer->notation, entry);
  if (entry->n_tensors > 1 && is_long (entry->text))
    {
      g_autofree char *formula = entry->text;
      g_autofree char *stem = join_initials (namer->notation, NULL, entry->names);

      entry->text = invent_name (namer, stem, formula);
      g_ptr_array_insert (entry->explanations, 0, explain (namer->notation, entry->text, formula));
    }
}

static void
abbreviate (DsNotation *notation, const DsAnalysis *analysis)
{
  g_autoptr (GPtrArray) formulas = list_formulas (notation, analysis);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Namer namer = { notation, taken, indices };
  guint n_symbols;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &n_symbols);

  for (guint i = 0; i < n_symbols; i++)
    g_hash_table_add (taken, g_strdup (ds_symbol_get_name (symbols[i])));
  for (guint i = 0; i < formulas->len; i++)
    name_roundings (&namer, formulas->pdata[i]);
  for (guint i = 0; i < formulas->len; i++)
    shorten (&namer, formulas->pdata[i]);
}

DsNotation *
ds_notation_new (const DsAnalysis *analysis)
{
  DsNotation *notation = g_rc_box_new (DsNotation);
  g_autofree char **pairs = ds_analysis_list_definitions (analysis);

  notation->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  notation->definitions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  notation->roundings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  notation->strings = g_string_chunk_new (1024);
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

  g_string_chunk_free (notation->strings);
  g_hash_table_unref (notation->roundings);
  g_hash_table_unref (notation->definitions);
  g_hash_table_unref (notation->entries);
}

void
ds_notation_unref (DsNotation *notation)
{
  g_rc_box_release_full (notation, clear_notation);
}

const char *
ds_name_limit (const char *number)
{
  static const char *const limits[][2] = {
    { "9223372036854775807", "INT64_MAX" },
    { "-9223372036854775808", "INT64_MIN" },
    { "2147483647", "INT32_MAX" },
    { "-2147483648", "INT32_MIN" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (limits); i++)
    if (g_str_equal (number, limits[i][0]))
      return limits[i][1];
  return number;
}

const char *
ds_notation_write (DsNotation *notation, const char *dim)
{
  return find_entry (notation, dim)->text;
}

void
ds_notation_explain (DsNotation *notation, const char *dim, GPtrArray *key)
{
  const Entry *entry = find_entry (notation, dim);

  /* Definitions may use each other many times over. */
  if (g_hash_table_contains (notation->definitions, dim)
      && g_ptr_array_find (key, entry->explanations->pdata[0], NULL))
    return;
  for (guint i = 0; i < entry->explanations->len; i++)
    if (!g_ptr_array_find (key, entry->explanations->pdata[i], NULL))
      g_ptr_array_add (key, entry->explanations->pdata[i]);
  for (char **name = entry->names; *name != NULL; name++)
    if (g_hash_table_contains (notation->definitions, *name))
      ds_notation_explain (notation, *name, key);
}
