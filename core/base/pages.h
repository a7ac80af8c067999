/* Memory in huge pages, which all arenas share. Touching fresh memory in small pages would take a third of
 * the time on a large model. */
#pragma once

#include <glib.h>

typedef struct DsPages DsPages;

/* Whether a page is begun, so that a block from it costs next to nothing. */
gboolean ds_pages_are_begun (void);

/* A zeroed block, which lasts until `*pages` is released. NULL if the system has no memory to map. */
gpointer ds_pages_take (gsize size, DsPages **pages);
void ds_pages_release (DsPages *pages);
