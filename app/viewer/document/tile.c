/* A rectangle of the values of an array, read on a thread. */
#include "document/tile.h"

typedef struct
{
  DsArray *array;
  DsTile wanted;
} Job;

static void
job_free (gpointer job)
{
  ds_array_unref (((Job *) job)->array);
  g_free (job);
}

void
ds_tile_free (DsTile *tile)
{
  g_ptr_array_unref (tile->texts);
  g_free (tile->numbers);
  g_free (tile);
}

static gboolean
read_run (DsTile *tile, const DsArray *array, gint64 index, gsize length, GError **error)
{
  g_autofree char **texts = NULL;

  if (ds_array_read (array, index, length, tile->numbers + tile->texts->len, error))
    texts = ds_array_format (array, index, length, error);
  for (gsize i = 0; texts != NULL && i < length; i++)
    g_ptr_array_add (tile->texts, texts[i]);
  return texts != NULL;
}

static void
read_tile (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  DsTile *tile = g_memdup2 (&job->wanted, sizeof *tile);
  const DsPlane *plane = &tile->plane;
  gint64 run = plane->strides[0] == 1 ? tile->count[0] : 1;
  GError *error = NULL;

  tile->texts = g_ptr_array_new_with_free_func (g_free);
  tile->numbers = g_new (double, tile->count[0] * tile->count[1]);
  for (gint64 i = 0; i < tile->count[0] * tile->count[1]; i += run)
    {
      gint64 column = tile->first[0] + i % tile->count[0], row = tile->first[1] + i / tile->count[0];

      if (!read_run (tile, job->array, plane->origin + column * plane->strides[0] + row * plane->strides[1],
                     run, &error))
        {
          ds_tile_free (tile);
          g_task_return_error (task, error);
          return;
        }
    }
  g_task_return_pointer (task, tile, (GDestroyNotify) ds_tile_free);
}

void
ds_tile_read_async (gpointer source, DsArray *array, DsTile wanted, GAsyncReadyCallback callback)
{
  g_autoptr (GTask) task = g_task_new (source, NULL, callback, NULL);

  g_task_set_task_data (task, g_memdup2 (&(Job){ ds_array_ref (array), wanted }, sizeof (Job)), job_free);
  g_task_run_in_thread (task, read_tile);
}

int
ds_tile_find (const DsTile *tile, const DsPlane *plane, gint64 column, gint64 row)
{
  if (tile == NULL || memcmp (&tile->plane, plane, sizeof *plane) != 0)
    return -1;
  column -= tile->first[0];
  row -= tile->first[1];
  return column >= 0 && column < tile->count[0] && row >= 0 && row < tile->count[1]
             ? (int) (row * tile->count[0] + column)
             : -1;
}
