/* A tensor's type and a button for each dim, in lines that wrap. The buttons activate win.edit-dim. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

#define DS_TYPE_SHAPE_VIEW (ds_shape_view_get_type ())
G_DECLARE_FINAL_TYPE (DsShapeView, ds_shape_view, DS, SHAPE_VIEW, GtkWidget)

GtkWidget *ds_shape_view_new (const DsAnalysis *analysis, const DsTensor *tensor);
