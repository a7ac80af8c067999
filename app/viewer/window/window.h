/* A window: one document, its graph, and the panels around it. */
#pragma once

#include "document/document.h"

#include <adwaita.h>

#define DS_TYPE_WINDOW (ds_window_get_type ())
G_DECLARE_FINAL_TYPE (DsWindow, ds_window, DS, WINDOW, AdwApplicationWindow)

/* Shows a new window on the model at `path`, or on the welcome page if that is NULL. */
DsWindow *ds_window_present_new (GtkApplication *application, const char *path);

DsDocument *ds_window_get_document (DsWindow *self);

/* Whether nothing that is on screen is still being loaded or laid out. */
gboolean ds_window_is_drawn (DsWindow *self);
