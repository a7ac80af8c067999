/* Where each axis of an operator's inputs goes, and what becomes of the elements along it. */
#pragma once

#include "rewrite/dynamic/trial.h"

typedef enum
{
  DS_ROUTE_UNKNOWN,   /* no route is listed for the operator */
  DS_ROUTE_IGNORED,   /* only the shape is read, or a subgraph gets the tensor as it is */
  DS_ROUTE_KEPT,      /* each place is worked on alone; inputs that meet here have equal sizes */
  DS_ROUTE_BROADCAST, /* likewise, but a size of 1 stretches */
  DS_ROUTE_BESIDE,    /* likewise, unless the input is a weight */
  DS_ROUTE_MERGED,    /* it becomes a factor of a larger axis */
  DS_ROUTE_RESIZED,   /* kept if its size stays, and otherwise combined */
  DS_ROUTE_CUT,       /* runs of it are taken, joined or repeated */
  DS_ROUTE_PICKED,    /* single places are taken */
  DS_ROUTE_COMBINED,  /* places interact */
} DsRouteKind;

typedef struct
{
  DsRouteKind kind;
  int to; /* an axis of the first output, or -1 */
} DsRoute;

DsRoute ds_route (const DsVisit *visit, guint input, int axis);

/* Whether the node matches its inputs' axes by their distance from the last. */
gboolean ds_node_aligns_inputs (const DsNode *node);

/* Whether inputs that take this route to one axis must agree in size. */
static inline gboolean
ds_route_is_tie (DsRoute route)
{
  return route.kind == DS_ROUTE_KEPT || route.kind == DS_ROUTE_BROADCAST || route.kind == DS_ROUTE_BESIDE;
}
