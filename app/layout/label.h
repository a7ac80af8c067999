/* The text of an edge's label, with the place of each dim in it. */
#pragma once

#include "metrics.h"
#include "notation.h"

#define DS_LABEL_MOST_DIMS 10

typedef struct
{
  int axis;            /* -1 for the "?" of an unknown rank */
  int start, end;      /* bytes of the text */
  gboolean is_example; /* a formula that is given as a number */
} DsLabelDim;

typedef struct
{
  char *text;
  gsize shape_start; /* after the type or the count */
  GPtrArray *key;    /* what explains its short names */
  guint n_dims;
  DsLabelDim dims[DS_LABEL_MOST_DIMS];
} DsLabel;

/* Describes tensors that travel together. The longest dims are cut short until the text fits in `room`. */
DsLabel *ds_label_new (const DsWording *wording, const DsTensor *const *tensors, guint count,
                       const DsMetrics *metrics, double room);
void ds_label_free (DsLabel *label);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsLabel, ds_label_free)

/* The shape alone. Adds to `key`. */
char *ds_label_write_shape (const DsWording *wording, const DsTensor *tensor, GPtrArray *key);
