/* What one dim is, for callers that must not parse its text. */
#include "infer/state.h"
#include "measure/sizes.h"

DsExpr
ds_analysis_get_final_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  if (axis < 0 || axis >= ds_analysis_get_rank (analysis, tensor))
    return DS_UNKNOWN;
  return ds_slot (analysis, ds_model_map_tensor (analysis->model, tensor))->forms[axis]->size;
}

DsDimKind
ds_analysis_get_dim_kind (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_autoptr (GPtrArray) symbols = NULL;
  DsExpr size;

  g_return_val_if_fail (analysis != NULL && tensor != NULL, DS_DIM_VARYING);
  size = ds_analysis_get_final_dim (analysis, tensor, axis);
  if (ds_is_int (size) || ds_is_unknown (size))
    return ds_is_int (size) ? DS_DIM_NUMBER : DS_DIM_VARYING;

  /* A symbol that must be a multiple of 8 is held as 8 times a quotient, and still reads as itself. */
  symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);
  if (ds_as_symbol (size) >= 0
      || (symbols->len == 1
          && g_str_equal (ds_symbol_get_name (symbols->pdata[0]),
                          ds_analysis_get_dim (analysis, tensor, axis, NULL))))
    return DS_DIM_SYMBOL;
  return DS_DIM_FORMULA;
}

/* A short name is an identifier, so it stands out as a word in any text. */
static void
add_names (GHashTable *names, const char *text)
{
  while (*text != '\0')
    {
      const char *end = text;

      while (g_ascii_isalnum (*end) || *end == '_' || (guchar) *end >= 0x80)
        end++;
      if (end > text)
        g_hash_table_add (names, g_strndup (text, end - text));
      text = *end != '\0' ? end + 1 : end;
    }
}

char **
ds_analysis_list_definitions_in (const DsAnalysis *analysis, const char *text)
{
  g_autoptr (GStrvBuilder) pairs = NULL;
  g_autoptr (GHashTable) names = NULL;
  const GPtrArray *all;

  g_return_val_if_fail (analysis != NULL && text != NULL, NULL);
  pairs = g_strv_builder_new ();
  names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  add_names (names, text);
  all = ds_algebra_get_definitions (ds_analysis_lock (analysis));

  /* A definition uses only the names before it. */
  for (guint end = all->len; end > 0; end -= 2)
    if (g_hash_table_contains (names, all->pdata[end - 2]))
      {
        g_strv_builder_add_many (pairs, all->pdata[end - 2], all->pdata[end - 1], NULL);
        add_names (names, all->pdata[end - 1]);
      }
  ds_analysis_unlock (analysis);
  return g_strv_builder_end (pairs);
}

gint64
ds_analysis_evaluate_dim (const DsAnalysis *analysis, const DsTensor *tensor, int axis, const DsSizes *sizes)
{
  gint64 size;

  g_return_val_if_fail (analysis != NULL && tensor != NULL && sizes != NULL, -1);
  if (!ds_sizes_evaluate (sizes, analysis, ds_analysis_get_final_dim (analysis, tensor, axis), &size))
    return -1;
  return MAX (size, -1);
}
