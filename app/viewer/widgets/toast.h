#pragma once

#include <adwaita.h>

#define DS_TYPE_TOAST (ds_toast_get_type ())
G_DECLARE_FINAL_TYPE (DsToast, ds_toast, DS, TOAST, AdwBin)

/* Shows plain `text` for a few seconds, in place of what it shows now. */
void ds_toast_show (DsToast *self, const char *text, gboolean offer_undo);
void ds_toast_hide (DsToast *self);
gboolean ds_toast_is_shown (DsToast *self);
