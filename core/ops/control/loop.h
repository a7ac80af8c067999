/* What the two ways of inferring a Loop share. */
#pragma once

#include "ops/control/control.h"

/* The node's inputs and the body's inputs start with the trip count or number, and the condition. */
enum
{
  DS_LOOP_FIRST_CARRIED = 2,
};

typedef struct
{
  DsRule *rule;
  const DsGraph *body;
  int n_carried, n_scanned;
  gboolean has_limit;
  DsExpr limit;  /* never negative */
  DsExpr starts; /* the condition before the first trip */
} DsLoop;

/* Sets the body's inputs. `blamed` has a tensor or NULL for each carried value. */
void ds_loop_bind (const DsLoop *loop, DsExpr trip, const DsValue *const *carried,
                   const DsTensor *const *blamed);

/* Whether another trip follows, as the body's last run gave it. */
DsExpr ds_loop_get_condition (const DsLoop *loop);

/* `each` has what all trips share of each scan output. */
void ds_loop_output_scanned (const DsLoop *loop, const DsValue *const *each, DsExpr trips);

/* Runs the body for all trips at once. */
void ds_loop_generalize (const DsLoop *loop);
