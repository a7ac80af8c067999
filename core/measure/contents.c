/* The elements of a small tensor as text, as formulas or at given sizes. */
#include "measure/sizes.h"

#define MAX_SHOWN_ITEMS 64

static char *
format_item (DsAlgebra *algebra, DsElem elem, DsExpr item)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  if (elem == DS_ELEM_BOOL && ds_is_int (item))
    return g_strdup (item.constant ? "true" : "false");
  if (ds_elem_is_float (elem) && ds_to_double (item, &number))
    return g_strdup (g_ascii_formatd (digits, sizeof digits, "%.7g", number));
  return g_strdup (ds_print (algebra, item));
}

char **
ds_analysis_list_contents (const DsAnalysis *analysis, const DsTensor *tensor, const DsSizes *sizes)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  const DsValue *value = ds_analysis_get_value (analysis, tensor);
  int count = ds_shape_count_items (value->shape);
  gboolean any_known = count == 0;
  DsAlgebra *algebra;
  char **items;

  for (int i = 0; value->items && i < count; i++)
    any_known |= !ds_is_unknown (value->items[i]);
  if (!value->items || !any_known)
    return NULL;

  items = g_new0 (char *, MIN (count, MAX_SHOWN_ITEMS) + 2);
  algebra = ds_analysis_lock (analysis);
  for (int i = 0; i < MIN (count, MAX_SHOWN_ITEMS); i++)
    {
      DsExpr item = ds_simplify (value->items[i]);
      gint64 number;

      if (sizes && ds_sizes_evaluate (sizes, analysis, item, &number))
        item = ds_int (number);
      items[i] = format_item (algebra, value->elem, item);
    }
  ds_analysis_unlock (analysis);
  if (count > MAX_SHOWN_ITEMS)
    items[MAX_SHOWN_ITEMS] = g_strdup ("…");
  return items;
}

char *
ds_analysis_format_contents (const DsAnalysis *analysis, const DsTensor *tensor)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  g_auto (GStrv) items = ds_analysis_list_contents (analysis, tensor, NULL);
  g_autofree char *text = items ? g_strjoinv (", ", items) : NULL;

  if (!text || ds_analysis_get_value (analysis, tensor)->shape.rank == 0)
    return g_steal_pointer (&text);
  return g_strconcat ("[", text, "]", NULL);
}
