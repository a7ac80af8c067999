/* An overlay's tables, and what they come to on the boxes of one scene. */
#pragma once

#include "../overlay.h"

typedef struct
{
  guint8 changes; /* a bit for each DsChangeMark */
  guint8 is_faded, is_alarming;
  const char *note;
  double amount;
} DsOverlayEntry;

struct DsOverlay
{
  DsModel *model;
  char *title;
  DsOverlayEntry *nodes, *tensors; /* by id */
  GStringChunk *notes;
  guint n_changes[DS_N_CHANGES];
  gboolean fades;
  DsTotal total;
  DsAmountFormat format; /* NULL without shading */
};

typedef struct
{
  guint n_changes[DS_N_CHANGES];
  guint n_alarms; /* on the tensors that it hides */
  double amount;
} DsTally;
