/* A plane of an array as a grid. It reads only the cells in view, on a thread. Arrows, the paging keys and
 * clicks move a cursor, and Ctrl+C copies its value.
 *
 * Signals:
 *   changed ()   the cursor moved, or what is under it was read */
#pragma once

#include "document/tile.h"

#include <gtk/gtk.h>

#define DS_TYPE_VALUE_GRID (ds_value_grid_get_type ())
G_DECLARE_FINAL_TYPE (DsValueGrid, ds_value_grid, DS, VALUE_GRID, GtkWidget)

/* No length is 0. */
void ds_value_grid_show (DsValueGrid *self, DsArray *array, DsPlane plane);

/* Tints each cell by its sign and its share of `magnitude`. */
void ds_value_grid_set_magnitude (DsValueGrid *self, double magnitude);

/* The value under the cursor, or NULL until it is read. `index` is its place in the array. */
const char *ds_value_grid_get_cursor (DsValueGrid *self, gint64 *index);

/* Why the last read failed, or NULL. */
const GError *ds_value_grid_get_error (DsValueGrid *self);
