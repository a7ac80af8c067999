/* The files that a window's runs take their inputs from. */
#pragma once

#include <adwaita.h>

/* Their paths, which `window` keeps until they are forgotten. NULL if there are none. */
char **ds_get_feeds (GtkWindow *window);
void ds_forget_feeds (GtkWindow *window);

/* A row for a dialog, which shows and changes those of the dialog's parent. */
#define DS_TYPE_FEEDS_ROW (ds_feeds_row_get_type ())
G_DECLARE_FINAL_TYPE (DsFeedsRow, ds_feeds_row, DS, FEEDS_ROW, AdwActionRow)
