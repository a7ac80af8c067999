/* Holds a pane at the end of a window, with a grip on its inner side. The grip is dragged, or moved with the
 * arrow keys. Its properties are "child" and "width". The width is only a wish, which gives way in a narrow
 * window and comes back in a wide one. */
#pragma once

#include <gtk/gtk.h>

#define DS_TYPE_RESIZER (ds_resizer_get_type ())
G_DECLARE_FINAL_TYPE (DsResizer, ds_resizer, DS, RESIZER, GtkWidget)
