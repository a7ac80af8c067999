/* What the files that list routes share. */
#pragma once

#include "rewrite/dynamic/routes.h"

/* One axis of one input. */
typedef struct
{
  const DsVisit *visit;
  const DsNode *node;
  guint input;
  int axis, rank;
} Start;

static const DsRoute combined = { DS_ROUTE_COMBINED, -1 };

static inline DsRoute
kept (int to)
{
  return (DsRoute){ DS_ROUTE_KEPT, to };
}

static inline int
get_rank (Start start, guint input)
{
  return ds_visit_shape (start.visit, input).rank;
}

/* routes-products.c */
DsRoute ds_route_matmul (Start start);
DsRoute ds_route_gemm (Start start);
DsRoute ds_route_einsum (Start start);
