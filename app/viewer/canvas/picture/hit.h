/* What lies at a point of a picture. */
#pragma once

#include "picture.h"

typedef enum
{
  DS_HIT_NOTHING,
  DS_HIT_BOX,
  DS_HIT_OPENER, /* of a box */
  DS_HIT_LINE,   /* of a box */
  DS_HIT_EDGE,   /* or its label */
  DS_HIT_DIM,
} DsHitKind;

typedef struct
{
  DsHitKind kind;
  guint box;   /* for an edge, the box that it leaves */
  guint index; /* of the line, or of the outlet */
  guint dim;   /* among those of the label */
} DsHit;

/* Only what is drawn at `zoom` can be hit. */
DsHit ds_picture_hit (DsPicture *picture, double x, double y, double zoom);

/* Plain text that says in full what the picture abbreviates, or NULL. */
char *ds_hit_describe (DsHit hit, DsPicture *picture);
