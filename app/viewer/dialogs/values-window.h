/* The values of a constant in a grid, with the choice of a slice, and a way to save them. */
#pragma once

#include "widgets/value-grid.h"

#include <adwaita.h>

#define DS_TYPE_VALUES_WINDOW (ds_values_window_get_type ())
G_DECLARE_FINAL_TYPE (DsValuesWindow, ds_values_window, DS, VALUES_WINDOW, AdwWindow)

/* `array` is not empty. `type` is such as "float[3, 4]". `beside` is a file in whose folder to save, or NULL.
 */
DsValuesWindow *ds_values_window_present (GtkWindow *parent, DsArray *array, const char *name,
                                          const char *type, const char *beside);

/* Tints the cells by the range of the values. */
void ds_values_window_set_statistics (DsValuesWindow *self, const DsStatistics *statistics);
