/* What a Slice, a Pad or a Transpose does to each axis, in whichever form its opset states that. */
#include "rewrite/simplify/arguments.h"

int
ds_find_listed_axis (DsList axes, int i, int rank)
{
  DsExpr axis = axes.length == 0 ? ds_int (i) : ds_list_item (axes, i);

  return ds_is_int (axis) ? ds_axis_normalize (axis.constant, rank) : -1;
}

/* Turns a bound into a number that means the same at every size. */
static gboolean
settle_bound (DsExpr bound, DsExpr size, gboolean is_forwards, gint64 *number)
{
  if (ds_is_int (bound) || ds_is_unknown (bound) || !is_forwards)
    {
      *number = bound.constant;
      return ds_is_int (bound);
    }

  DsExpr from_end = ds_sub (bound, size);

  if (ds_is_int (from_end) && from_end.constant < 0)
    {
      *number = from_end.constant;
      return ds_proves (ds_le (ds_int (0), bound));
    }
  *number = G_MAXINT64;
  return ds_proves (ds_le (ds_int (0), from_end));
}

gboolean
ds_read_cuts (DsRound *round, const DsNode *node, int rank, DsCut *cuts)
{
  DsList starts = ds_round_list (round, node, "starts", 1), ends = ds_round_list (round, node, "ends", 2);
  DsList axes = ds_round_list (round, node, "axes", 3), steps = ds_round_list (round, node, "steps", 4);
  DsShape shape = ds_round_shape (round, node->inputs[0]);
  guint64 seen = 0;

  for (int i = 0; i < rank; i++)
    cuts[i] = DS_WHOLE_CUT;
  for (int i = 0; i < starts.length; i++)
    {
      int axis = ds_find_listed_axis (axes, i, rank);
      DsExpr step = steps.length == 0 ? ds_int (1) : ds_list_item (steps, i);

      if (axis < 0 || (seen >> axis & 1) || !ds_is_int (step) || step.constant == 0
          || !settle_bound (starts.items[i], ds_shape_dim (shape, axis), step.constant > 0, &cuts[axis].start)
          || !settle_bound (ds_list_item (ends, i), ds_shape_dim (shape, axis), step.constant > 0,
                            &cuts[axis].end))
        return FALSE;
      cuts[axis].step = step.constant;
      seen |= G_GUINT64_CONSTANT (1) << axis;
    }
  return rank > 0 && starts.length >= 0;
}

gint64
ds_cut_get_first (DsCut cut, gint64 size)
{
  gint64 first = cut.start < 0 ? MAX (cut.start, -size) + size : cut.start;

  return MIN (first, cut.step < 0 ? size - 1 : size);
}

gboolean
ds_read_permutation (DsRound *round, const DsNode *node, int rank, int *axes)
{
  DsList list = ds_round_list (round, node, "perm", G_MAXUINT);

  for (int i = 0; i < rank; i++)
    if ((axes[i] = list.length == 0 ? rank - 1 - i : ds_find_listed_axis (list, i, rank)) < 0)
      return FALSE;
  return rank >= 0;
}

gboolean
ds_read_pads (DsRound *round, const DsNode *node, int rank, DsExpr *pads)
{
  DsList list = ds_round_list (round, node, node->opset == 1 ? "paddings" : "pads", 1);
  DsList axes = ds_round_list (round, node, "axes", 3);
  int count = axes.length == 0 ? rank : axes.length;

  if (rank < 0 || count < 0 || list.length != 2 * count)
    return FALSE;
  for (int i = 0; i < 2 * rank; i++)
    pads[i] = ds_int (0);
  for (int i = 0; i < count; i++)
    {
      int axis = ds_find_listed_axis (axes, i, rank);

      if (axis < 0)
        return FALSE;
      pads[axis] = list.items[i];
      pads[rank + axis] = list.items[count + i];
    }
  return TRUE;
}

gboolean
ds_has_computed_arguments (DsRound *round, const DsNode *node)
{
  for (guint i = 1; i < node->n_inputs; i++)
    if (node->inputs[i] != NULL && ds_round_notes (round, ds_round_input (round, node, i))->constant == NULL)
      return TRUE;
  return FALSE;
}
