/* Slice, Transpose, Concat and Expand: merges runs of them, and gives them constant arguments. */
#include "rewrite/simplify/slices.h"

#include "rewrite/simplify/constants.h"

static const DsCut whole = { 0, G_MAXINT64, 1 };

/* Reading. */

/* Where item `i` of a list applies, if `axes` may be empty. -1 if that is not known. */
static int
find_axis (DsList axes, int i, int rank)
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
    cuts[i] = whole;
  for (int i = 0; i < starts.length; i++)
    {
      int axis = find_axis (axes, i, rank);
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
    if ((axes[i] = list.length == 0 ? rank - 1 - i : find_axis (list, i, rank)) < 0)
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
      int axis = find_axis (axes, i, rank);

      if (axis < 0)
        return FALSE;
      pads[axis] = list.items[i];
      pads[rank + axis] = list.items[count + i];
    }
  return TRUE;
}

/* Slice. */

static gboolean
is_whole (DsCut cut)
{
  return cut.start == whole.start && cut.end == whole.end && cut.step == whole.step;
}

/* Also FALSE if the node's bounds are not numbers, nor proved to act as numbers. */
static gboolean
read_plain_cuts (DsRound *round, const DsNode *node, DsCut *cuts)
{
  DsShape in = ds_round_shape (round, node->inputs[0]), out = ds_round_shape (round, node->outputs[0]);

  if (in.rank != out.rank || !ds_read_cuts (round, node, in.rank, cuts))
    return FALSE;
  for (int i = 0; i < in.rank; i++)
    if (cuts[i].step > 0 && ds_dims_are_equal (in.dims[i], out.dims[i]))
      cuts[i] = whole;
    else if (ds_is_int (in.dims[i]) && ds_is_int (out.dims[i]) && cuts[i].step > 0
             && out.dims[i].constant > 0)
      {
        cuts[i].start = ds_cut_get_first (cuts[i], in.dims[i].constant);
        cuts[i].end = cuts[i].start + (out.dims[i].constant - 1) * cuts[i].step + 1;
      }
  return TRUE;
}

static gboolean
write_slice (DsRound *round, const DsNode *node, const DsTensor *data, int rank, const DsCut *cuts)
{
  static const char *const names[] = { "starts", "ends", "axes", "steps" };
  gint64 lists[G_N_ELEMENTS (names)][DS_MAX_RANK];
  guint count = 0, n_lists = G_N_ELEMENTS (names) - 1;

  for (int i = 0; i < rank; i++)
    if (!is_whole (cuts[i]))
      {
        lists[0][count] = cuts[i].start;
        lists[1][count] = cuts[i].end;
        lists[2][count] = i;
        lists[3][count++] = cuts[i].step;
        if (cuts[i].step != 1)
          n_lists = G_N_ELEMENTS (names);
      }
  if (count == 0)
    return ds_round_replace (round, node->outputs[0], data);

  const DsNode *slice = ds_round_replace_by_node (round, node, "Slice", 1, &data);

  for (guint i = 0; i < n_lists; i++)
    ds_rebuild_set_list (round->rebuild, slice, names[i], i + 1, count, lists[i]);
  return TRUE;
}

/* `place` of the inner cut's result, as a place of its input. */
static gint64
place_through (DsCut inner, gint64 place)
{
  gint64 result;

  if (__builtin_mul_overflow (place, inner.step, &result)
      || __builtin_add_overflow (result, inner.start, &result))
    return G_MAXINT64;
  return result;
}

static gboolean
compose_cuts (DsCut inner, DsCut *outer)
{
  if (is_whole (inner) || is_whole (*outer))
    {
      *outer = is_whole (inner) ? *outer : inner;
      return TRUE;
    }
  if (inner.step < 0 || outer->step < 0 || inner.start < 0 || outer->start < 0 || outer->end < 0
      || (inner.end < 0 && outer->end != G_MAXINT64) || inner.step > G_MAXINT16 || outer->step > G_MAXINT16)
    return FALSE;
  *outer = (DsCut){ place_through (inner, outer->start), MIN (inner.end, place_through (inner, outer->end)),
                    inner.step * outer->step };
  return TRUE;
}

static gboolean
merge_slices (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_producer (round, ds_round_input (round, node, 0), "Slice");
  int rank = ds_round_shape (round, node->inputs[0]).rank;
  DsCut cuts[DS_MAX_RANK], inner_cuts[DS_MAX_RANK];

  if (inner == NULL || ds_round_shape (round, inner->inputs[0]).rank != rank
      || !read_plain_cuts (round, node, cuts) || !read_plain_cuts (round, inner, inner_cuts))
    return FALSE;
  for (int i = 0; i < rank; i++)
    if (!compose_cuts (inner_cuts[i], &cuts[i]))
      return FALSE;
  return write_slice (round, node, ds_round_input (round, inner, 0), rank, cuts);
}

static gboolean
has_computed_arguments (DsRound *round, const DsNode *node)
{
  for (guint i = 1; i < node->n_inputs; i++)
    if (node->inputs[i] != NULL && ds_round_notes (round, ds_round_input (round, node, i))->constant == NULL)
      return TRUE;
  return FALSE;
}

static gboolean
settle_slice (DsRound *round, const DsNode *node)
{
  DsCut cuts[DS_MAX_RANK];

  return has_computed_arguments (round, node) && read_plain_cuts (round, node, cuts)
         && write_slice (round, node, ds_round_input (round, node, 0),
                         ds_round_shape (round, node->inputs[0]).rank, cuts);
}

typedef struct
{
  const DsNode *slice;
  DsCut cut;
} Piece;

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  gint64 one = ((const Piece *) a)->cut.start, other = ((const Piece *) b)->cut.start;

  return (one > other) - (one < other);
}

/* The only axis that the slice cuts, in one run and at a static size; or else -1. */
static int
read_piece (DsRound *round, Piece *piece)
{
  DsShape in = ds_round_shape (round, piece->slice->inputs[0]);
  DsCut cuts[DS_MAX_RANK];
  int axis = -1;

  if (!read_plain_cuts (round, piece->slice, cuts))
    return -1;
  for (int i = 0; i < in.rank; i++)
    if (!is_whole (cuts[i]))
      {
        DsExpr length = ds_shape_dim (ds_round_shape (round, piece->slice->outputs[0]), i);

        if (axis >= 0 || cuts[i].step != 1 || !ds_is_int (in.dims[i]) || !ds_is_int (length)
            || length.constant == 0)
          return -1;
        piece->cut = cuts[axis = i];
      }
  return axis;
}

/* All the slices of the node's input, in order along `axis`. NULL unless the node comes first among them. */
static GArray *
list_pieces (DsRound *round, const DsNode *node, int axis)
{
  const DsTensor *data = node->inputs[0];
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));

  for (guint i = 0; i < data->n_consumers; i++)
    {
      Piece piece = { data->consumers[i] };

      if (!ds_node_is (piece.slice, "Slice"))
        continue;
      if (piece.slice->id < node->id || piece.slice->graph != node->graph
          || !ds_round_understands (round, piece.slice) || piece.slice->inputs[0] != data
          || read_piece (round, &piece) != axis)
        return NULL;
      g_array_append_val (pieces, piece);
    }
  g_array_sort (pieces, compare_pieces);
  return g_steal_pointer (&pieces);
}

/* Slices that share out one axis among them are a Split. Runtimes have that for fewer types. */
static gboolean
split_instead (DsRound *round, const DsNode *node)
{
  const DsValue *value = ds_round_value (round, node->inputs[0]);
  int axis = node->inputs[0]->n_consumers > 1 ? read_piece (round, &(Piece){ node }) : -1;
  g_autoptr (GArray) pieces = axis >= 0 ? list_pieces (round, node, axis) : NULL;

  if (pieces == NULL || (value->elem != DS_ELEM_FLOAT && value->elem != DS_ELEM_FLOAT16))
    return FALSE;

  g_autofree gint64 *lengths = g_new (gint64, pieces->len);
  gint64 end = 0;

  for (guint i = 0; i < pieces->len; i++)
    {
      DsCut cut = g_array_index (pieces, Piece, i).cut;

      if (cut.start != end)
        return FALSE;
      lengths[i] = cut.end - cut.start;
      end = cut.end;
    }
  if (!ds_is (value->shape.dims[axis], end))
    return FALSE;

  const DsNode *split = ds_rebuild_add_wide_node (round->rebuild, node, "Split",
                                                  DS_TENSORS (ds_round_input (round, node, 0)), pieces->len);

  ds_build_set_int (ds_rebuild_arena (round->rebuild), ds_rebuild_edit_node (round->rebuild, split), "axis",
                    axis);
  ds_rebuild_set_list (round->rebuild, split, "split", 1, pieces->len, lengths);
  for (guint i = 0; i < pieces->len; i++)
    {
      const DsNode *slice = g_array_index (pieces, Piece, i).slice;

      ds_round_replace (round, slice->outputs[0], split->outputs[i]);
      round->is_touched[slice->id] = TRUE;
    }
  return TRUE;
}

/* Others. */

static gboolean
merge_transposes (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_producer (round, ds_round_input (round, node, 0), "Transpose");
  int rank =
      MAX (ds_round_shape (round, node->inputs[0]).rank, ds_round_shape (round, node->outputs[0]).rank);
  int first[DS_MAX_RANK], second[DS_MAX_RANK];
  gint64 both[DS_MAX_RANK];
  gboolean moves = FALSE;

  if (inner == NULL || !ds_read_permutation (round, inner, rank, first)
      || !ds_read_permutation (round, node, rank, second))
    return FALSE;
  for (int i = 0; i < rank; i++)
    {
      both[i] = first[second[i]];
      moves |= both[i] != i;
    }

  const DsTensor *data = ds_round_input (round, inner, 0);

  if (!moves)
    return ds_round_replace (round, node->outputs[0], data);
  ds_rebuild_set_list (round->rebuild, ds_round_replace_by_node (round, node, "Transpose", 1, &data), "perm",
                       1, rank, both);
  return TRUE;
}

/* An axis that the input already has at its full size needs no more than a 1. */
static gboolean
settle_expand (DsRound *round, const DsNode *node)
{
  DsShape in = ds_round_shape (round, node->inputs[0]), out = ds_round_shape (round, node->outputs[0]);
  gint64 dims[DS_MAX_RANK];

  if (in.rank < 0 || out.rank < 0 || !has_computed_arguments (round, node))
    return FALSE;
  for (int i = 0; i < out.rank; i++)
    if (ds_is_int (out.dims[i]))
      dims[i] = out.dims[i].constant;
    else if (ds_dims_are_equal (out.dims[i], ds_shape_dim (in, i - out.rank)))
      dims[i] = 1;
    else
      return FALSE;
  ds_rebuild_set_input (round->rebuild, node, 1, ds_add_ints (round, node, 1, out.rank, dims));
  return TRUE;
}

/* Drops the parts that are empty, and takes in those of a Concat along the same axis. */
static gboolean
flatten_concat (DsRound *round, const DsNode *node)
{
  int rank = ds_round_shape (round, node->outputs[0]).rank;
  int axis = ds_axis_normalize (ds_attribute_int (node, "axis", 1), rank);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  gboolean is_changed = node->n_inputs == 1;

  for (guint i = 0; i < node->n_inputs && axis >= 0; i++)
    {
      const DsNode *inner = ds_round_sole_producer (round, node, i, "Concat");

      if (ds_is (ds_shape_dim (ds_round_shape (round, node->inputs[i]), axis), 0))
        is_changed = TRUE;
      else if (inner != NULL && ds_axis_normalize (ds_attribute_int (inner, "axis", 1), rank) == axis)
        {
          for (guint k = 0; k < inner->n_inputs; k++)
            g_ptr_array_add (parts, (gpointer) ds_round_input (round, inner, k));
          is_changed = TRUE;
        }
      else
        g_ptr_array_add (parts, (gpointer) ds_round_input (round, node, i));
    }
  if (!is_changed || parts->len == 0)
    return FALSE;
  if (parts->len == 1)
    return ds_round_replace (round, node->outputs[0], parts->pdata[0]);
  ds_rebuild_set_inputs (round->rebuild, node, parts->len, (const DsTensor *const *) parts->pdata);
  return TRUE;
}

const DsSimplificationRow ds_slice_rewrites[] = {
  { "Concat", flatten_concat },
  { "Expand", settle_expand },
  { "Slice", merge_slices },
  { "Slice", settle_slice },
  { "Slice", split_instead },
  { "Transpose", merge_transposes },
  { NULL },
};
