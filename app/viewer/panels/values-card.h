/* A constant's histogram and statistics, worked out on a thread, and the way to its values. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

#define DS_TYPE_VALUES_CARD (ds_values_card_get_type ())
G_DECLARE_FINAL_TYPE (DsValuesCard, ds_values_card, DS, VALUES_CARD, GtkBox)

/* It belongs inside a panel. */
GtkWidget *ds_values_card_new (const DsAnalysis *analysis, const DsTensor *tensor);
