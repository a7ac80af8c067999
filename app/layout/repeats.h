/* A repeat that is looked at one block at a time, and how its blocks compare. */
#pragma once

#include "view.h"

typedef struct
{
  const DsGroup *repeat;
  guint block;           /* the one that is shown */
  DsGroup before, after; /* each stands for the blocks on one side, and may hold none */
} DsStepping;

/* Of the open repeats that the view steps through, outer ones first. The array frees them. */
GPtrArray *ds_view_list_steppings (const DsView *view, const DsOutline *outline);

typedef struct
{
  DsStatus status;  /* the worst in it */
  gboolean differs; /* in that or in its shapes, from most of the others */
} DsBlockSummary;

DsBlockSummary *ds_repeat_compare_blocks (const DsGroup *repeat, const DsOutline *outline,
                                          const DsAnalysis *analysis);
