/* Recognises the files that people bring by mistake. */
#pragma once

#include "model/source.h"

/* Whether the bytes begin with one of a model's fields. */
gboolean ds_sniff_model (const guint8 *head, gsize length);

/* Fails with a message that names the file's real kind, unless it starts as a model does. */
gboolean ds_sniff_source (const DsSource *source, GError **error);

/* The error for a folder, which points to a model inside it if there is one. */
void ds_sniff_folder (const char *path, GError **error);
