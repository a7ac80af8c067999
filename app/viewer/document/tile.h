/* A rectangle of the values of an array, read on a thread. */
#pragma once

#include <dimscope/dimscope.h>

/* The element in a column and a row is at `origin` plus each times its stride. Columns come first. */
typedef struct
{
  gint64 origin;
  gint64 lengths[2];
  gint64 strides[2];
} DsPlane;

typedef struct
{
  DsPlane plane;
  gint64 first[2]; /* the column and row of its corner */
  gint64 count[2];
  GPtrArray *texts; /* row by row */
  double *numbers;
} DsTile;

/* Reads the part of a plane that `wanted` names. g_task_propagate_pointer() gives the tile. */
void ds_tile_read_async (gpointer source, DsArray *array, DsTile wanted, GAsyncReadyCallback callback);
void ds_tile_free (DsTile *tile);

/* Where the tile has a cell of `plane`, or -1. `tile` may be NULL. */
int ds_tile_find (const DsTile *tile, const DsPlane *plane, gint64 column, gint64 row);
