/* The inside of DsCosts. */
#pragma once

#include "measure/cost/tally.h"

#include <dimscope/costs.h>

typedef struct
{
  GPtrArray *nodes;
  DsTally macs; /* for every run of each node, and without what counts for the operators in its subgraphs */
} DsOperatorCost;

/* A step of a run: a tensor comes to life or dies, or a node runs. */
typedef struct
{
  enum
  {
    DS_EVENT_BIRTH,
    DS_EVENT_RUN,
    DS_EVENT_DEATH,
  } kind;
  guint id;
} DsEvent;

struct DsCosts
{
  gatomicrefcount refs;
  DsAnalysis *analysis;
  const DsModel *model;
  DsLedger *ledger;

  DsTally *macs;  /* by node, with its subgraphs, for one run */
  DsShare *bytes; /* by tensor */
  DsTally total_macs;
  GPtrArray *uncounted;
  GHashTable *operators;     /* name -> DsOperatorCost */
  GPtrArray *operator_names; /* ends with NULL */

  GArray *events; /* DsEvent */
  GArray *peaks;  /* DsTally: the peak is the largest of them. NULL if they are past the limits. */
  gboolean peak_is_partial;
};

/* macs.c */
void ds_count_macs (DsCosts *costs);

/* weights.c */
DsShare ds_weigh_value (DsLedger *ledger, const DsValue *value);

/* Adds the weights that `node` and its subgraphs use, but for those in `seen`, which it adds to. */
void ds_add_node_weights (const DsCosts *costs, DsMeasure measure, const DsNode *node, GHashTable *seen,
                          DsTally *sum);
void ds_add_model_weights (const DsCosts *costs, DsMeasure measure, DsTally *sum);

/* peak.c */
void ds_find_peaks (DsCosts *costs, GCancellable *cancellable);
gint64 ds_evaluate_peak (const DsCosts *costs, const DsSizes *sizes, gboolean *is_whole);
