/* A size for each of some symbols, and its text. */
#include "measure/sizes.h"

#include "base/nearest.h"
#include "base/quote.h"
#include "edit/words.h"
#include "infer/state.h"

struct DsSizes
{
  GHashTable *table; /* name -> gint64 */
  GPtrArray *names;
};

G_DEFINE_BOXED_TYPE (DsSizes, ds_sizes, ds_sizes_copy, ds_sizes_free)

DsSizes *
ds_sizes_new (void)
{
  DsSizes *sizes = g_new (DsSizes, 1);

  sizes->table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sizes->names = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  return sizes;
}

DsSizes *
ds_sizes_copy (const DsSizes *sizes)
{
  DsSizes *copy;

  g_return_val_if_fail (sizes != NULL, NULL);
  copy = ds_sizes_new ();
  for (guint i = 0; i < sizes->names->len; i++)
    ds_sizes_set (copy, sizes->names->pdata[i], ds_sizes_get (sizes, sizes->names->pdata[i]));
  return copy;
}

void
ds_sizes_free (DsSizes *sizes)
{
  g_return_if_fail (sizes != NULL);
  g_ptr_array_unref (sizes->names);
  g_hash_table_unref (sizes->table);
  g_free (sizes);
}

void
ds_sizes_set (DsSizes *sizes, const char *name, gint64 size)
{
  gpointer key, value;

  g_return_if_fail (sizes != NULL && name != NULL && size >= -1);
  if (!g_hash_table_lookup_extended (sizes->table, name, &key, &value))
    {
      key = g_strdup (name);
      value = g_new (gint64, 1);
      g_hash_table_insert (sizes->table, key, value);
      g_ptr_array_add (sizes->names, key);
    }
  *(gint64 *) value = size;
  if (size < 0)
    {
      g_ptr_array_remove (sizes->names, key);
      g_hash_table_remove (sizes->table, key);
    }
}

gint64
ds_sizes_get (const DsSizes *sizes, const char *name)
{
  const gint64 *size;

  g_return_val_if_fail (sizes != NULL && name != NULL, -1);
  size = g_hash_table_lookup (sizes->table, name);
  return size ? *size : -1;
}

const char *const *
ds_sizes_get_names (const DsSizes *sizes)
{
  g_return_val_if_fail (sizes != NULL, NULL);
  return (const char *const *) sizes->names->pdata;
}

char *
ds_sizes_to_string (const DsSizes *sizes)
{
  GString *text;

  g_return_val_if_fail (sizes != NULL, NULL);
  text = g_string_new (NULL);
  for (guint i = 0; i < sizes->names->len; i++)
    {
      const char *name = sizes->names->pdata[i];
      g_autofree char *quoted = ds_quote_name (name);

      g_string_append_printf (text, "%s%s=%" G_GINT64_FORMAT, i ? "," : "", quoted,
                              ds_sizes_get (sizes, name));
    }
  return g_string_free (text, FALSE);
}

gboolean
ds_check_input_dim_name (const DsAnalysis *analysis, const char *name, GError **error)
{
  DsNearest nearest = { name };

  for (guint i = 0; i < analysis->symbols->len; i++)
    {
      const DsSymbol *symbol = analysis->symbols->pdata[i];

      if (symbol->status > DS_STATUS_SYMBOLIC)
        continue;
      if (g_str_equal (symbol->name, name))
        return TRUE;
      ds_nearest_offer (&nearest, symbol->name);
    }
  if (nearest.best)
    return ds_bad_edit (error, _ ("No input dim is called “%s”. The nearest is “%s”."), name, nearest.best);
  return ds_bad_edit (error, _ ("No input dim is called “%s”: they all have fixed sizes."), name);
}

static gboolean
parse_pair (DsSizes *sizes, const DsAnalysis *analysis, DsArena *arena, const char *pair, GError **error)
{
  const char *sign = strrchr (pair, '=');
  const char *name = sign ? ds_words_unquote (arena, pair, sign) : NULL;
  guint64 size;

  if (!sign
      || !g_ascii_string_to_unsigned (ds_words_cut (arena, sign + 1, strchr (sign, '\0')), 10, 0, G_MAXINT64,
                                      &size, NULL))
    return ds_bad_edit (error, _ ("“%s” is not a name and a size, such as seq=128."), pair);
  if (ds_sizes_get (sizes, name) >= 0)
    return ds_bad_edit (error, _ ("“%s” is given a size twice."), name);
  ds_sizes_set (sizes, name, (gint64) size);
  return ds_check_input_dim_name (analysis, name, error);
}

DsSizes *
ds_sizes_parse (const DsAnalysis *analysis, const char *text, GError **error)
{
  g_autoptr (DsSizes) sizes = NULL;
  g_autoptr (DsArena) arena = NULL;

  g_return_val_if_fail (analysis != NULL && text != NULL, NULL);
  sizes = ds_sizes_new ();
  arena = ds_arena_new ();
  for (const char *end; *text != '\0'; text = end + (*end == ','))
    {
      end = ds_words_find (text, ',');
      if (!parse_pair (sizes, analysis, arena, ds_words_cut (arena, text, end), error))
        return NULL;
    }
  return g_steal_pointer (&sizes);
}

static gboolean
evaluate_formula (const DsSizes *sizes, const DsAnalysis *analysis, DsExpr e, gint64 *result)
{
  guint count = 0;
  const guint *numbers = ds_symbols_in (e, &count);
  g_autofree gint64 *values = g_new (gint64, count ? numbers[count - 1] + 1 : 1);

  for (guint i = 0; i < count; i++)
    {
      const DsSymbol *symbol = ds_find_symbol (analysis, numbers[i]);

      values[numbers[i]] = symbol && symbol->name ? ds_sizes_get (sizes, symbol->name) : -1;
      if (values[numbers[i]] < 0)
        return FALSE;
    }
  return ds_evaluate (e, values, result);
}

gboolean
ds_sizes_evaluate (const DsSizes *sizes, const DsAnalysis *analysis, DsExpr e, gint64 *result)
{
  gboolean has_value;

  *result = e.constant;
  if (ds_is_int (e) || ds_is_unknown (e) || !ds_is_whole (e))
    return ds_is_int (e);
  ds_analysis_lock (analysis);
  has_value = evaluate_formula (sizes, analysis, e, result);
  ds_analysis_unlock (analysis);
  return has_value;
}
