/* Finds the name that a misspelt one most likely meant. */
#pragma once

#include <glib.h>

/* Start with { wanted }, offer every name, and read `best`, which stays NULL if none was offered. */
typedef struct
{
  const char *wanted;
  const char *best;
  guint distance;
} DsNearest;

/* Keeps `name`, without copying it, if it is nearer than all before it. */
void ds_nearest_offer (DsNearest *nearest, const char *name);
