/* Which models keep their weights in a file, so that no export takes its place unasked. */
#pragma once

#include "model/graph.h"

/* Whether the model, as it was read from its file, has external data at `path`. */
gboolean ds_model_keeps_data_at (const DsModel *model, const char *path);

/* The data files that may be replaced along with the model at `path`, since neither `other` nor any model
 * in its folder uses them: a set of paths as ds_path_follow() gives them. */
GHashTable *ds_list_sole_data_files (const char *path, const DsModel *other);
