/* A verdict while it is being made. */
#pragma once

#include "model/graph.h"

#include <dimscope/dimscope.h>

enum
{
  DS_N_FIGURES = DS_FIGURE_INFINITIES + 1,
};

struct DsReading
{
  const DsTensor *tensors[2];
  const char *difference, *shape, *declaration;
  double figures[DS_N_FIGURES];
  double excess;           /* the largest error, in tolerances */
  gboolean is_interleaved; /* it holds the samples of a batch, but not one after another */
};

struct DsRun
{
  DsOutcome outcome;
  gboolean is_optimized;
  const char *title, *message;
  DsSizes *sizes;
  GPtrArray *outputs;
};

struct DsVerdict
{
  DsArena *arena;
  DsModel *models[2];
  DsOutcome outcome;
  const char *message; /* NULL until it is settled */
  const DsNode *node;
  GPtrArray *notes, *runs;
  GHashTable *readings; /* DsTensor -> DsReading */
  const DsReading *first_difference, *first_nonfinite;
};

/* `other` may be NULL. */
DsVerdict *ds_verdict_new (DsModel *first, DsModel *other);
void ds_verdict_settle (DsVerdict *verdict, DsOutcome outcome, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ds_verdict_add_detail (DsVerdict *verdict, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Each sentence is kept once. */
void ds_verdict_note (DsVerdict *verdict, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Names the first difference, once the verdict is settled. */
void ds_verdict_blame (DsVerdict *verdict, const DsReading *reading);

/* Takes `sizes`. */
DsRun *ds_verdict_add_run (DsVerdict *verdict, DsSizes *sizes, const char *title);
void ds_run_set_refused (DsVerdict *verdict, DsRun *run, DsOutcome outcome, const GError *refusal);
DsReading *ds_reading_new (DsVerdict *verdict, const DsTensor *first, const DsTensor *other);

/* For ds_verdict_find_reading(). */
void ds_verdict_keep (DsVerdict *verdict, const DsReading *reading);

/* "a, b and 7 more", of DsTensor. */
const char *ds_verdict_list_names (DsVerdict *verdict, const GPtrArray *tensors);
