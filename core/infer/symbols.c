/* The symbols of an analysis: where each one first stands, and its bounds. */
#include "infer/state.h"

DsSymbol *
ds_find_symbol (const DsAnalysis *analysis, guint number)
{
  return ds_algebra_get_origin (analysis->algebra, number);
}

/* An axis of -1 is a container's length, which is no dim for the user to name. */
void
ds_note_symbols (DsAnalysis *analysis, const DsTensor *tensor, int axis, DsExpr size)
{
  guint count = 0;
  const guint *numbers;

  if (ds_is_unknown (size) || ds_symbol_kinds (size) <= DS_SYMBOL_INPUT)
    return;
  numbers = ds_symbols_in (size, &count);
  for (guint i = 0; i < count; i++)
    {
      DsSymbol *symbol = ds_find_symbol (analysis, numbers[i]);

      if (symbol && symbol->cause)
        ds_problem_affect (analysis, symbol->cause, tensor);
      if (!symbol || axis < 0 || symbol->stands_alone || (symbol->tensor && !ds_same (size, symbol->size)))
        continue;
      if (!symbol->tensor)
        g_ptr_array_add (analysis->symbols, symbol);
      symbol->tensor = tensor;
      symbol->axis = axis;
      symbol->stands_alone = ds_same (size, symbol->size);
    }
}

void
ds_finish_symbols (DsAnalysis *analysis)
{
  for (guint i = 0; i < analysis->symbols->len; i++)
    {
      DsSymbol *symbol = analysis->symbols->pdata[i];

      if (!symbol->name)
        symbol->name = ds_print (analysis->algebra, symbol->size);
      ds_bounds (ds_simplify (symbol->size), &symbol->least, &symbol->most);
      symbol->least = MAX (symbol->least, 0);
    }
}

const DsSymbol *const *
ds_analysis_get_symbols (const DsAnalysis *analysis, guint *count)
{
  g_return_val_if_fail (analysis != NULL && count != NULL, NULL);

  *count = analysis->symbols->len;
  return (const DsSymbol *const *) analysis->symbols->pdata;
}

GPtrArray *
ds_analysis_list_dim_symbols (const DsAnalysis *analysis, const DsTensor *tensor, int axis)
{
  g_return_val_if_fail (analysis != NULL && tensor != NULL, NULL);

  tensor = ds_model_map_tensor (analysis->model, tensor);
  if (!tensor)
    return g_ptr_array_new ();

  DsSymbol **of_input = g_hash_table_lookup (analysis->input_symbols, tensor);
  GPtrArray *symbols = g_ptr_array_new ();
  const guint *numbers = NULL;
  guint count = 0;
  DsExpr size;

  if (axis < 0 || axis >= ds_analysis_get_rank (analysis, tensor))
    return symbols;
  if (of_input && of_input[axis])
    {
      g_ptr_array_add (symbols, of_input[axis]);
      return symbols;
    }

  ds_analysis_lock (analysis);
  size = ds_slot (analysis, tensor)->forms[axis]->size;
  if (!ds_is_int (size) && !ds_is_unknown (size))
    numbers = ds_symbols_in (size, &count);
  for (guint i = 0; i < count; i++)
    {
      DsSymbol *symbol = ds_find_symbol (analysis, numbers[i]);

      if (symbol && symbol->tensor)
        g_ptr_array_add (symbols, symbol);
    }
  ds_analysis_unlock (analysis);
  return symbols;
}

const char *
ds_symbol_get_name (const DsSymbol *symbol)
{
  g_return_val_if_fail (symbol != NULL, NULL);
  return symbol->name;
}

DsStatus
ds_symbol_get_status (const DsSymbol *symbol)
{
  g_return_val_if_fail (symbol != NULL, DS_STATUS_UNKNOWN);
  return symbol->status;
}

const DsTensor *
ds_symbol_get_origin (const DsSymbol *symbol, int *axis)
{
  g_return_val_if_fail (symbol != NULL, NULL);

  if (axis)
    *axis = symbol->axis;
  return symbol->tensor;
}

void
ds_symbol_get_bounds (const DsSymbol *symbol, gint64 *least, gint64 *most)
{
  g_return_if_fail (symbol != NULL && least != NULL && most != NULL);

  *least = symbol->least;
  *most = symbol->most;
}
