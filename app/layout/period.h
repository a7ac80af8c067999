/* Finds the block that repeats in a sequence, for models whose names tell nothing. */
#pragma once

#include <glib.h>

typedef struct
{
  guint first;
  guint length; /* of one block */
  guint blocks;
} DsPeriod;

/* Gives the back-to-back repetition that covers the most of `symbols`, or FALSE if there is none. */
gboolean ds_period_find (const guint *symbols, guint count, DsPeriod *period);
