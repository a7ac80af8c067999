/* A window that draws two models as one graph, beside the list of their differences. */
#pragma once

#include "compare/comparison.h"

#include <adwaita.h>

#define DS_TYPE_COMPARISON_WINDOW (ds_comparison_window_get_type ())
G_DECLARE_FINAL_TYPE (DsComparisonWindow, ds_comparison_window, DS, COMPARISON_WINDOW, AdwWindow)

/* Shows what changes from the first of `sides` to the second. */
DsComparisonWindow *ds_comparison_window_present (GtkWindow *parent, const DsComparand *sides);

/* Whether it has no work in hand. */
gboolean ds_comparison_window_is_drawn (DsComparisonWindow *self);
