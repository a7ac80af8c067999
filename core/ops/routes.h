/* The routes that several families share, and the words in which routes are written. */
#pragma once

#include "infer/operator.h"

#define DS_TRAITS_BROADCAST (DS_TRAIT_ELEMENTWISE | DS_TRAIT_ALIGNS)

/* Reasons to have no route. */
#define DS_NO_INPUTS "it has no inputs"
#define DS_PACKED_TOKENS "the tokens of all samples lie along one axis, in runs that the data decides"

/* Routes on which the axis ends. */
#define DS_COMBINED ((DsRoute){ DS_ROUTE_COMBINED, -1 })
#define DS_IGNORED ((DsRoute){ DS_ROUTE_IGNORED, -1 })
#define DS_PICKED ((DsRoute){ DS_ROUTE_PICKED, -1 })

static inline DsRoute
ds_kept (int to)
{
  return (DsRoute){ DS_ROUTE_KEPT, to };
}

static inline DsRoute
ds_stretched (int to)
{
  return (DsRoute){ DS_ROUTE_BROADCAST, to };
}

static inline int
ds_start_rank (DsStart start, int operand)
{
  return ds_operation_shape (start.operation, operand).rank;
}

static inline gint64
ds_start_int (DsStart start, const char *name)
{
  return ds_operation_int (start.operation, name);
}

static inline gboolean
ds_start_has_attribute (DsStart start, const char *name)
{
  return ds_node_find_attribute (start.operation->node, name) != NULL;
}

static inline gboolean
ds_has_bit (guint64 bits, int index)
{
  return index >= 0 && index < 64 && (bits >> index & 1) != 0;
}

/* An axis that may count from the end. One that lies outside the rank gives -1 or the rank. */
static inline int
ds_axis_from_zero (gint64 axis, int rank)
{
  return (int) CLAMP (axis < 0 ? axis + rank : axis, -1, rank);
}

/* The attribute `axis`, as an axis of the first operand. */
int ds_start_axis (DsStart start);

/* Of the first operand, which is an image. */
int ds_find_channel_axis (DsStart start);

/* Whether the input has one of these names, which spaces separate. */
gboolean ds_start_is (DsStart start, const char *names);

/* For operators that keep the rank of their first operand, and do `kind` to the axes where `is_special`.
 * Their other operands are parameters. */
DsRoute ds_along (DsStart start, gboolean is_special, DsRouteKind kind);

/* For operators that sum up or drop `axes` of their first operand. */
DsRoute ds_without_axes (DsStart start, guint64 axes, gboolean keeps_dims);

DsRoute ds_route_ignored (DsStart start);
DsRoute ds_route_combined (DsStart start);

/* Every axis of the first operand is kept. */
DsRoute ds_route_first (DsStart start);
DsRoute ds_route_broadcast (DsStart start);

/* The first operand gives the output its shape, and the others stretch to that. */
DsRoute ds_route_onto_first (DsStart start);

/* The first operand is combined along: its `axis`; that or, in old opsets, all from there on; its last axis;
 * its last two. */
DsRoute ds_route_one_axis (DsStart start);
DsRoute ds_route_softmax (DsStart start);
DsRoute ds_route_last_axis (DsStart start);
DsRoute ds_route_matrices (DsStart start);

/* Only the first axis is kept: of the first operand, or of each. */
DsRoute ds_route_samples (DsStart start);
DsRoute ds_route_all_samples (DsStart start);
