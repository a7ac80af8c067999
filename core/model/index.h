/* The steps that build a model's index. Only for this folder. */
#pragma once

#include "model/graph.h"

/* A model without messages yet. Takes `source`. */
DsModel *ds_model_alloc (DsSource *source);

/* Builds the graphs from model->proto. */
gboolean ds_model_index (DsModel *model, GError **error);

/* Sorts the nodes of each graph, numbers and names everything, and lists consumers. Adds cycles to `flaws`.
 * Until then, a node's id is its place in its graph. */
gboolean ds_model_order (DsModel *model, DsGraph *main_graph, GArray *flaws, GError **error);

/* Returns FALSE. */
gboolean ds_fail_model_too_large (GError **error);

/* Fails once the model's arena has grown past its limit. */
gboolean ds_model_check_size (const DsModel *model, GError **error);
