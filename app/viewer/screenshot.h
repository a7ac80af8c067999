/* --screenshot: a picture of the real window, as soon as its first screenful is complete. */
#pragma once

#include "window/window.h"

/* Saves a PNG file and destroys the window. It sets `*status` to 0 if it succeeds, and prints why if not. */
void ds_screenshot_take (DsWindow *window, const char *path, int *status);

/* Saves the last frame that `picture`, a paintable of the window, has seen. */
gboolean ds_screenshot_save (DsWindow *window, GdkPaintable *picture, const char *path, GError **error);
