/* The table of tensors as text for spreadsheets. */
#include "document/csv.h"

char *
ds_guard_cell (const char *text)
{
  const char *first = text + strspn (text, " ");

  return g_strconcat (*first != '\0' && strchr ("=+-@\t\r\n", *first) != NULL ? "'" : "", text, NULL);
}

static void
append_text (GString *out, const char *text)
{
  g_autofree char *guarded = ds_guard_cell (text);
  g_autoptr (GString) cell = g_string_new (guarded);

  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (out, "\"%s\"", cell->str);
}

/* Its number at the example sizes, if that is exact, and then its formula. */
static void
append_amount (GString *out, const DsAmount *amount, const DsSizes *example, gboolean has_formula)
{
  gboolean is_whole = FALSE;
  gint64 value = amount != NULL ? ds_amount_evaluate (amount, example, &is_whole) : -1;
  g_autofree char *formula =
      amount != NULL && !ds_amount_is_partial (amount) ? ds_amount_format (amount) : NULL;

  if (is_whole && value >= 0)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, value);
  if (has_formula)
    append_text (g_string_append_c (out, ','), formula != NULL ? formula : "");
}

char *
ds_format_csv (const DsAnalysis *analysis, const DsQuery *query, const GArray *matches)
{
  GString *out =
      g_string_new ("name,operator,type,shape,status,bytes,bytes_formula,macs,macs_formula,weight_bytes\r\n");

  for (guint i = 0; i < matches->len; i++)
    for (DsColumn column = 0; column < DS_N_COLUMNS; column++)
      {
        const DsTensor *tensor = g_array_index (matches, DsMatch, i).tensor;
        g_autofree char *text =
            column < DS_COLUMN_SIZE ? ds_format_cell (analysis, query, tensor, column) : NULL;
        g_autoptr (DsAmount) amount = text == NULL ? ds_measure_cell (query, tensor, column) : NULL;

        if (text != NULL)
          append_text (out, text);
        else
          append_amount (out, amount, query->example, column != DS_COLUMN_WEIGHTS);
        g_string_append (out, column + 1 < DS_N_COLUMNS ? "," : "\r\n");
      }
  return g_string_free (out, FALSE);
}
