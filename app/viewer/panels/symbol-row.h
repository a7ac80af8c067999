/* A symbol with its origin and the sizes that it may have. An input dim has a number to step, which is an
 * example until it is pinned. */
#pragma once

#include "document/document.h"

#include <gtk/gtk.h>

#define DS_TYPE_SYMBOL_ROW (ds_symbol_row_get_type ())
G_DECLARE_FINAL_TYPE (DsSymbolRow, ds_symbol_row, DS, SYMBOL_ROW, GtkListBoxRow)

GtkWidget *ds_symbol_row_new (DsDocument *document);
void ds_symbol_row_update (DsSymbolRow *self, const DsSymbol *symbol);

gboolean ds_symbol_is_input (const DsSymbol *symbol);
