/* Hashes of what a node is, apart from its names and its wiring. They only guide the pairing. */
#pragma once

#include "model/graph.h"

/* From the most telling to the least. */
typedef enum
{
  DS_LIKENESS_CONTENTS, /* the form, and the first elements of each constant */
  DS_LIKENESS_FORM,     /* the operator, its attributes, and the types and dims of its constants */
  DS_LIKENESS_OPERATOR,
  DS_N_LIKENESSES,
} DsLikeness;

typedef struct
{
  guint64 by[DS_N_LIKENESSES];

  /* The operator with the first elements of its weights, and the form with their names. 0 if there are none.
   */
  guint64 weights, weight_names;
} DsLabel;

/* One for each node, by id. */
DsLabel *ds_labels_new (DsModel *model);

static inline guint64
ds_hash_mix (guint64 hash, guint64 value)
{
  hash = (hash ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return (hash ^ (hash >> 29)) | 1;
}
