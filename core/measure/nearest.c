/* Mends sizes that a model refuses, one broken condition at a time. */
#include "measure/space.h"

typedef struct
{
  const DsInputDim *dim;
  gint64 size;
  double cost;
} Move;

typedef struct
{
  const DsSizeSpace *space;
  gint64 *point;
  gboolean goes_up;     /* rather than down, however far */
  gboolean *is_settled; /* by number, so that two conditions cannot pull a dim to and fro */
} Mender;

/* Broadcasting and empty tensors make 1 and 0 fit nearly everywhere, but they are seldom what is meant. */
static void
consider (const Mender *mender, Move *best, const DsInputDim *dim, gint64 old, gint64 size)
{
  double cost = ABS ((double) size - (double) old)
                + (size < old && (size <= 1 || mender->goes_up) ? (double) G_MAXINT32 : 0);

  if (size >= 0 && (!best->dim || cost <= best->cost))
    *best = (Move){ dim, size, cost };
}

/* The smallest change of one dim that meets `broken` and, with `meets_all`, its other conditions too. */
static Move
find_move (const Mender *mender, const DsConstraint *broken, gboolean meets_all)
{
  guint count = 0;
  const guint *numbers = ds_symbols_in (broken->part, &count);
  Move best = { 0 };

  for (guint i = 0; i < count; i++)
    {
      const DsInputDim *dim = mender->space->dims_by_number[numbers[i]];
      gint64 old = mender->point[numbers[i]];
      g_auto (DsSizeLine) line = { 0 };

      if (mender->is_settled[numbers[i]])
        continue;
      ds_size_line_init (&line, dim, mender->point, meets_all ? NULL : broken);
      consider (mender, &best, dim, old, ds_size_line_search (&line, old, -1));
      consider (mender, &best, dim, old, ds_size_line_search (&line, old, 1));
    }
  return best;
}

/* Where no one dim can mend it, as when each is past a limit on their sum, one goes to its smallest size. */
static Move
find_retreat (const Mender *mender, const DsConstraint *broken)
{
  guint count = 0;
  const guint *numbers = ds_symbols_in (broken->part, &count);
  g_autofree gint64 *alone = ds_point_new (mender->space, NULL);
  Move best = { 0 };

  for (guint i = count; i-- > 0 && !best.dim;)
    if (!mender->is_settled[numbers[i]])
      {
        g_auto (DsSizeLine) line = { 0 };

        ds_size_line_init (&line, mender->space->dims_by_number[numbers[i]], alone, NULL);
        consider (mender, &best, mender->space->dims_by_number[numbers[i]], 0,
                  ds_size_line_search (&line, 1, 1));
      }
  return best;
}

gboolean
ds_point_repair (const DsSizeSpace *space, gint64 *point, const gint64 *held, gboolean goes_up)
{
  g_autofree gboolean *is_settled = g_new0 (gboolean, space->n_numbers + 1);
  Mender mender = { space, point, goes_up, is_settled };
  const DsConstraint *broken;

  for (guint number = 0; held && number < space->n_numbers; number++)
    is_settled[number] = held[number] >= 0;

  /* Each move either leaves fewer conditions broken, or settles a dim. */
  while ((broken = ds_point_find_broken (space, point)) != NULL)
    {
      Move move = find_move (&mender, broken, TRUE);

      if (!move.dim)
        {
          move = find_move (&mender, broken, FALSE);
          move = move.dim ? move : find_retreat (&mender, broken);
          if (!move.dim)
            return FALSE;
          is_settled[move.dim->number] = TRUE;
        }
      point[move.dim->number] = move.size;
    }
  return TRUE;
}

DsSizes *
ds_size_space_find_nearest (const DsSizeSpace *space, const DsSizes *sizes, const char *held)
{
  g_autoptr (DsSizes) nearest = NULL;
  g_autofree gint64 *point = NULL;
  g_autofree gint64 *kept = NULL;
  const DsInputDim *held_dim;
  gboolean is_found;

  g_return_val_if_fail (space != NULL && sizes != NULL, NULL);
  point = ds_point_new (space, sizes);
  kept = ds_point_new (space, NULL);
  held_dim = held ? g_hash_table_lookup (space->dims_by_name, held) : NULL;
  if (held_dim && held_dim->number >= 0)
    kept[held_dim->number] = point[held_dim->number];
  ds_analysis_lock (space->analysis);
  is_found = ds_point_repair (space, point, kept, FALSE);
  ds_analysis_unlock (space->analysis);

  nearest = ds_sizes_copy (sizes);
  for (const char *const *name = ds_sizes_get_names (sizes); *name; name++)
    {
      const DsInputDim *dim = g_hash_table_lookup (space->dims_by_name, *name);

      if (dim)
        ds_sizes_set (nearest, *name, dim->number < 0 ? dim->symbol->least : point[dim->number]);
    }
  is_found &= !held || ds_sizes_get (nearest, held) == ds_sizes_get (sizes, held);
  return is_found ? g_steal_pointer (&nearest) : NULL;
}
