/* The application's settings, and the list of recent files among them. */
#pragma once

#include <gio/gio.h>

/* Returns: (transfer none) */
GSettings *ds_settings_get (void);

/* Paths, latest first. */
char **ds_settings_list_recent (void);
void ds_settings_add_recent (const char *path);

gboolean ds_settings_is_section_open (const char *name);
void ds_settings_set_section_open (const char *name, gboolean open);
