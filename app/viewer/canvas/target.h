/* A thing in a graph that can be selected or aimed at, whichever scene shows it. */
#pragma once

#include "picture/hit.h"

/* At most one field is set. */
typedef struct
{
  const DsNode *node;
  const DsTensor *tensor;
  const char *group; /* its key, interned */
} DsTarget;

/* The same by interned names, for another model. */
typedef struct
{
  const char *node, *tensor, *group;
} DsTargetName;

gboolean ds_target_equal (DsTarget one, DsTarget other);
DsTargetName ds_target_get_name (DsTarget target);
DsTarget ds_target_from_name (DsTargetName name, const DsModel *model, const DsGraph *graph);
DsTarget ds_target_from_box (const DsScene *scene, guint index);
DsTarget ds_target_from_hit (const DsScene *scene, DsHit hit);

/* Where the scene shows the target or, failing that, the box that hides it. An open group gives its first
 * box. */
DsHit ds_target_locate (DsTarget target, const DsScene *scene);

/* Whether nothing hides it. */
gboolean ds_target_is_shown (DsTarget target, const DsScene *scene);

/* The node that has to be shown for the target to be, or NULL. */
const DsNode *ds_target_get_host (DsTarget target);
