/* Finds and sorts the nodes and tensors of an analysis. It is safe to run on any thread. */
#pragma once

#include <dimscope/dimscope.h>

typedef enum
{
  DS_COLUMN_NAME,
  DS_COLUMN_OPERATOR,
  DS_COLUMN_TYPE,
  DS_COLUMN_SHAPE,
  DS_COLUMN_STATUS,
  DS_COLUMN_SIZE,    /* this and those below are amounts */
  DS_COLUMN_MACS,    /* of the node whose first output it is */
  DS_COLUMN_WEIGHTS, /* likewise */
  DS_N_COLUMNS       /* as an order: best match first, then the model's own order */
} DsColumn;

typedef struct
{
  char *text; /* every word must occur in the name, the operator, the type, the shape or the status */
  gboolean include_nodes;
  DsColumn order;
  gboolean descending;
  DsCosts *costs;   /* for the amounts; may be NULL */
  DsSizes *example; /* likewise */
} DsQuery;

DsQuery ds_query_copy (const DsQuery *query);
void ds_query_clear (DsQuery *query);

/* One of the two is set. */
typedef struct
{
  const DsNode *node;
  const DsTensor *tensor;
} DsMatch;

/* Returns an array of DsMatch, which is incomplete if it was cancelled. */
GArray *ds_query_run (const DsQuery *query, const DsAnalysis *analysis, GCancellable *cancellable);

/* NULL if the cell is empty. */
DsAmount *ds_measure_cell (const DsQuery *query, const DsTensor *tensor, DsColumn column);
char *ds_format_cell (const DsAnalysis *analysis, const DsQuery *query, const DsTensor *tensor,
                      DsColumn column);
