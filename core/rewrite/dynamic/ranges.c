/* The bounds and lengths that a Slice, a Split, a Resize or an Expand states for a live axis. */
#include "rewrite/dynamic/rules.h"

#include <math.h>

enum
{
  STARTS = 1,
  ENDS,
  AXES,
  STEPS,
};

/* `number` as a count of the blocks that the axis is made of, or as its first runs; or DS_UNKNOWN. */
static DsExpr
find_seam (DsLiveAxis live, gint64 number)
{
  DsExpr block = ds_factors_size (ds_factors_block (ds_visit_factors (live.visit, 0, live.axis)));
  DsRuns runs = ds_recall_runs (live.size);

  for (int i = 0; i <= runs.count; i++)
    if (ds_is (ds_old (ds_runs_sum (runs, 0, i)), number))
      return ds_runs_sum (runs, 0, i);
  return ds_mul (ds_exact_quotient (ds_int (number), ds_old (block)), block);
}

/* Slice. */

static DsExpr
get_bound (const DsVisit *visit, int input, int item)
{
  return ds_operation_item (&visit->operation, input == STARTS ? "starts" : "ends", input, item);
}

/* What a place in the axis may stand for: the start of its padding, a seam, the edge of one of several equal
 * chunks, the size of another tensor or, in the second half, a distance from the end. DS_UNKNOWN if it just
 * counts from the start. */
static DsExpr
read_place (DsLiveAxis live, gint64 place, gint64 chunk, DsOdds *odds)
{
  const DsTensor *data = live.visit->node->inputs[0];
  const DsKnownSize *known = ds_find_known (live.size);
  gboolean is_chunk = chunk > 1 && live.old % chunk == 0 && place % chunk == 0;
  DsExpr size = find_seam (live, place), other = ds_recall_size (live.visit->sizes, place, live.size);

  *odds = DS_ODDS_LIKELY;
  if (known != NULL && place > 1 && ds_is (ds_old (known->unfilled), place))
    return ds_simplify (known->unfilled);
  if (!ds_is_unknown (size))
    return size;
  if (is_chunk && data->n_consumers >= live.old / chunk)
    return ds_mul (ds_floordiv (live.size, ds_int (live.old / chunk)), ds_int (place / chunk));
  if (2 * place > live.old)
    return ds_is_unknown (other) ? ds_sub (live.size, ds_int (live.old - place)) : other;
  *odds = DS_ODDS_UNLIKELY;
  if (is_chunk && ds_is_unknown (other))
    return ds_mul (ds_floordiv (live.size, ds_int (live.old / chunk)), ds_int (place / chunk));
  return place > 1 && !ds_is_unknown (other) ? other
         : place == live.old / 2             ? ds_floordiv (live.size, ds_int (2))
                                             : DS_UNKNOWN;
}

/* The bound as the node is to have it. One at a fixed distance from the end stays a number. */
static DsExpr
free_bound (DsLiveAxis live, int input, int item)
{
  DsVisit *visit = live.visit;
  DsExpr bound = get_bound (visit, input, item);
  DsExpr chunk = ds_sub (ds_min (ds_old (get_bound (visit, ENDS, item)), ds_int (live.old)),
                         get_bound (visit, STARTS, item));
  gboolean is_listed = ds_visit_tensor (visit, input) != NULL;
  DsOdds odds = DS_ODDS_LIKELY;

  /* Backwards, the end of the axis is no end of the run. */
  if (input == ENDS && ds_is (bound, live.old)
      && ds_list_item (ds_visit_items (visit, STEPS), item).constant < 0)
    return bound;

  if (input == ENDS && is_listed && ds_is (bound, -live.old - 1)
      && ds_list_item (ds_visit_items (visit, STEPS), item).constant < 0)
    return ds_decide (visit, "ends", DS_ODDS_LIKELY | DS_ALTERS_SIZES, _ ("its %s may stand for %s"),
                      ds_text (visit, bound), ds_text (visit, ds_sub (ds_int (-1), live.size)))
               ? ds_sub (ds_int (-1), live.size)
               : bound;

  /* -1 is the last place, however long the axis. */
  if (!ds_is_int (bound) || bound.constant == 0 || bound.constant == -1 || bound.constant > live.old
      || bound.constant < -live.old)
    return bound;

  DsExpr size = bound.constant == -live.old ? ds_int (0)
                : bound.constant < 0
                    ? find_seam (live, live.old + bound.constant)
                    : read_place (live, bound.constant, ds_is_int (chunk) ? chunk.constant : 0, &odds);
  DsExpr from_end = ds_sub (size, live.size), result = size;

  if (ds_is (from_end, 0))
    result = ds_int (is_listed && visit->inputs[input]->elem == DS_ELEM_INT32 ? G_MAXINT32 : G_MAXINT64);
  else if (ds_is_int (from_end))
    result = from_end;
  if (ds_is_unknown (size) || ds_same (result, bound))
    return bound;

  /* A batch is taken to be cut between its samples. */
  gboolean is_proved = ds_is_batch (live.size) && ds_find_freed (live.size)->old == 1
                       && !ds_is_unknown (find_seam (live, ABS (bound.constant)));

  return ds_decide (visit, "ends",
                    !is_listed && !ds_is_int (result) ? DS_ODDS_NO_FORM
                    : is_proved                       ? DS_ODDS_PROVED
                                                      : odds | DS_ALTERS_SIZES,
                    is_proved ? _ ("its %s stands for %s") : _ ("its %s may stand for %s"),
                    ds_text (visit, bound), ds_text (visit, size))
             ? result
             : bound;
}

static DsExpr
clamp_bound (DsExpr bound, DsExpr size)
{
  if (bound.constant >= G_MAXINT32)
    return size;
  return bound.constant < 0 ? ds_max (ds_add (size, ds_int (MAX (bound.constant, -G_MAXINT32))), ds_int (0))
                            : ds_min (bound, size);
}

/* Before opset 10 the bounds are attributes. */
static void
write_bounds (DsVisit *visit, int count, DsExpr bounds[2][DS_MAX_RANK])
{
  DsShape shape = ds_visit_shape (visit, 0);
  gint64 numbers[DS_MAX_RANK];

  ds_pass_live_dims (visit);
  for (int axis = 0; axis < shape.rank; axis++)
    {
      int item = ds_operation_find_item (&visit->operation, axis);

      if (item >= 0 && item < count)
        ds_change_output_dim (visit, 0, shape.rank, axis,
                              ds_max (ds_sub (clamp_bound (bounds[1][item], shape.dims[axis]),
                                              clamp_bound (bounds[0][item], shape.dims[axis])),
                                      ds_int (0)));
    }
  for (int side = 0; side < 2; side++)
    {
      for (int i = 0; i < count; i++)
        numbers[i] = bounds[side][i].constant;
      ds_rebuild_set_list (visit->rebuild, visit->node, side == 0 ? "starts" : "ends", STARTS + side, count,
                           numbers);
    }
  ds_say_change (visit, _ ("its bounds become %s and %s"), ds_list_text (visit, (DsList){ count, bounds[0] }),
                 ds_list_text (visit, (DsList){ count, bounds[1] }));
}

void
ds_free_slice (DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);
  DsExpr bounds[2][DS_MAX_RANK];
  gboolean is_changed = FALSE;
  int count = 0;

  for (int item = 0; item < shape.rank; item++)
    for (int side = 0; side < 2; side++)
      {
        bounds[side][item] = get_bound (visit, STARTS + side, item);
        count += side == 0 && !ds_is_unknown (bounds[0][item]);
      }
  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsExpr old = ds_old (shape.dims[axis]);
      int item = ds_operation_find_item (&visit->operation, axis);

      for (int side = 0;
           side < 2 && item >= 0 && item < shape.rank && ds_is_int (old) && ds_is_live (shape.dims[axis]);
           side++)
        {
          DsExpr bound =
              free_bound ((DsLiveAxis){ visit, axis, shape.dims[axis], old.constant }, STARTS + side, item);

          is_changed |= !ds_is_unknown (bound) && !ds_same (bound, bounds[side][item]);
          bounds[side][item] = bound;
        }
    }
  if (is_changed && ds_visit_tensor (visit, STARTS) == NULL)
    write_bounds (visit, count, bounds);
  for (int i = 0; i < 2 * shape.rank && is_changed; i++)
    if (!ds_is_unknown (bounds[i % 2][i / 2]))
      ds_change_item (visit, STARTS + i % 2, i / 2, bounds[i % 2][i / 2]);
}

/* Split. */

/* Before opset 13 the lengths are an attribute, so the node becomes Slices unless they are equal. */
static void
write_split (DsLiveAxis live, const DsExpr *lengths)
{
  DsVisit *visit = live.visit;
  DsExpr start = ds_int (0);
  gboolean are_equal = TRUE;

  for (guint i = 0; i < visit->node->n_outputs; i++)
    are_equal &= ds_same (lengths[i], lengths[0]);
  ds_pass_live_dims (visit);
  if (are_equal)
    ds_rebuild_remove_attribute (visit->rebuild, visit->node, "split");
  for (guint i = 0; i < visit->node->n_outputs; i++)
    {
      ds_change_output_dim (visit, i, ds_visit_shape (visit, 0).rank, live.axis, lengths[i]);
      if (!are_equal)
        ds_replace_output (
            visit, i,
            ds_emit_slice (visit, ds_get_input (visit, 0), live.axis, start, ds_add (start, lengths[i])));
      start = ds_add (start, lengths[i]);
    }
  ds_say_change (visit, _ ("its lengths become %s"),
                 ds_list_text (visit, (DsList){ (int) visit->node->n_outputs, lengths }));
}

/* The lengths must add up to the axis. Unless they end at its seams, equal ones stay equal, and otherwise the
 * longest takes what is left. */
void
ds_free_split (DsLiveAxis live)
{
  DsVisit *visit = live.visit;
  guint count = visit->node->n_outputs, longest = 0;
  DsExpr *lengths = ds_arena_array (visit->arena, DsExpr, count),
         *seamed = ds_arena_array (visit->arena, DsExpr, count);
  gboolean are_equal = TRUE, are_seamed = TRUE;
  gint64 start = 0;

  for (guint i = 0; i < count; i++)
    {
      lengths[i] = ds_operation_item (&visit->operation, "split", 1, (int) i);
      if (!ds_is_int (lengths[i]) || lengths[i].constant < 0 || lengths[i].constant > live.old - start)
        return;
      seamed[i] = ds_sub (find_seam (live, start + lengths[i].constant), find_seam (live, start));
      start += lengths[i].constant;
      are_seamed &= !ds_is_unknown (seamed[i]) && lengths[i].constant > 0;
      are_equal &= ds_same (lengths[i], lengths[0]);
      longest = lengths[i].constant >= lengths[longest].constant ? i : longest;
    }
  if (count == 0 || ds_visit_route (visit, 0, live.axis).kind != DS_ROUTE_CUT)
    return;
  for (guint i = 0; i < count; i++)
    if (are_seamed || are_equal)
      lengths[i] = are_seamed ? seamed[i] : ds_floordiv (live.size, ds_int (count));
    else if (i == longest)
      lengths[i] = ds_sub (live.size, ds_int (live.old - lengths[i].constant));
  ds_decide (visit, "split", are_seamed ? DS_ODDS_PROVED : DS_ODDS_SOMEHOW,
             are_seamed ? _ ("its lengths stand for %s") : _ ("its lengths may stand for %s"),
             ds_list_text (visit, (DsList){ (int) count, lengths }));
  if (ds_visit_tensor (visit, 1) == NULL)
    write_split (live, lengths);
  for (guint i = 0; i < count; i++)
    ds_change_item (visit, 1, (int) i, lengths[i]);
}

/* Resize. */

/* A scale that is no multiple or fraction may be the quotient of two old sizes. */
static void
free_scale (DsLiveAxis live, int item)
{
  const DsNode *node = live.visit->node;
  DsExpr stated =
      ds_operation_item (&live.visit->operation, "scales", ds_node_find_input (node, "scales"), item);
  double scale;

  if (ds_to_double (stated, &scale) && scale > 0 && scale != floor (scale)
      && fabs (1 / scale - round (1 / scale)) > 1e-4
      && fabs (remainder (scale * (double) live.old, 1)) < 1e-3)
    ds_decide (live.visit, "scales", DS_ODDS_NO_FORM,
               _ ("its scale may have been worked out from the old size"));
}

/* The new size may be that of another tensor, or in a fixed ratio to the input's. */
void
ds_free_resize (DsLiveAxis live)
{
  DsVisit *visit = live.visit;
  int input = ds_node_find_input (visit->node, "sizes"),
      item = ds_operation_find_item (&visit->operation, live.axis);
  DsExpr stated = ds_list_item (ds_visit_items (visit, input), item);

  free_scale (live, item);
  if (!ds_is_int (stated) || stated.constant < 1 || live.old < 1)
    return;

  gboolean is_same = stated.constant == live.old;
  DsExpr other = is_same ? DS_UNKNOWN : ds_recall_size (visit->sizes, stated.constant, live.size);
  DsExpr scaled = ds_floordiv (ds_mul (live.size, stated), ds_int (live.old));
  gboolean is_likely =
      !ds_is_unknown (other) || stated.constant % live.old == 0 || live.old % stated.constant == 0;
  gboolean recalls = !ds_is_unknown (other)
                     && (ds_same (other, scaled) || ds_pick (visit, "scaled", 2, DS_FORK_READING, NULL) == 0);

  /* A batch of images is not resampled. */
  DsShape shape = ds_visit_shape (visit, 0);
  gboolean is_images = shape.rank > 2 && ds_visit_items (visit, input).length == shape.rank && live.axis == 0
                       && ds_same (ds_old (shape.dims[1]), ds_old (ds_visit_items (visit, input).items[1]));

  ds_decide_item (visit, input, item, recalls ? other : scaled,
                  is_same && (is_images ? ds_is_batch (live.size) : ds_takes_for_batch (visit, live.size))
                      ? DS_ODDS_PROVED
                      : (is_likely ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY) | DS_ALTERS_SIZES);
}

/* An Expand leaves an axis as it is where its target says 1. */
void
ds_free_expand (DsLiveAxis live)
{
  DsList target = ds_visit_items (live.visit, 1);
  int index = live.axis + target.length - ds_visit_shape (live.visit, 0).rank;
  DsExpr item = ds_list_item (target, index);

  if (!ds_is_int (item) || item.constant == 1)
    return;
  if (item.constant != live.old)
    ds_fail (live.visit, DS_FAILURE_FIXED, _ ("it stretches %s to a fixed size of %lld"),
             ds_text (live.visit, live.size), (long long) item.constant);
  else if (ds_decide_item (live.visit, 1, index, live.size, DS_ODDS_PROVED))
    ds_change_item (live.visit, 1, index, ds_int (1));
}
