/* Merges slices, one after another or side by side, and gives them constant bounds. */
#include "rewrite/simplify/arguments.h"
#include "rewrite/simplify/constants.h"

static gboolean
is_whole (DsCut cut)
{
  return cut.start == 0 && cut.end == G_MAXINT64 && cut.step == 1;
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
      cuts[i] = DS_WHOLE_CUT;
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

/* The lists of one or more slices, of which the bounds may be formulas. */
typedef struct
{
  int count;
  DsExpr starts[DS_MAX_RANK], ends[DS_MAX_RANK];
  gint64 axes[DS_MAX_RANK], steps[DS_MAX_RANK];
  guint64 seen;
} Lists;

/* FALSE if the slice cuts an axis that the lists have. */
static gboolean
append_lists (DsRound *round, const DsNode *node, Lists *lists)
{
  DsList starts = ds_round_list (round, node, "starts", 1), ends = ds_round_list (round, node, "ends", 2);
  DsList axes = ds_round_list (round, node, "axes", 3), steps = ds_round_list (round, node, "steps", 4);

  for (int i = 0; i < starts.length; i++)
    {
      int axis = ds_find_listed_axis (axes, i, ds_round_shape (round, node->inputs[0]).rank);
      DsExpr step = steps.length == 0 ? ds_int (1) : ds_list_item (steps, i);

      if (axis < 0 || (lists->seen >> axis & 1) || !ds_is_int (step) || ds_is_unknown (starts.items[i])
          || ds_is_unknown (ds_list_item (ends, i)))
        return FALSE;
      lists->seen |= G_GUINT64_CONSTANT (1) << axis;
      lists->starts[lists->count] = starts.items[i];
      lists->ends[lists->count] = ends.items[i];
      lists->axes[lists->count] = axis;
      lists->steps[lists->count++] = step.constant;
    }
  return starts.length > 0;
}

/* Slices of different axes merge also where their bounds are computed. */
static gboolean
join_slices (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_sole_producer (round, node, 0, "Slice");
  Lists lists = { 0 };

  if (inner == NULL || node->n_inputs == 1 || node->graph->in_function || !append_lists (round, inner, &lists)
      || !append_lists (round, node, &lists))
    return FALSE;

  const DsTensor *starts = ds_compute_sizes (round, node, (DsList){ lists.count, lists.starts });
  const DsTensor *ends = ds_compute_sizes (round, node, (DsList){ lists.count, lists.ends });

  if (starts == NULL || ends == NULL)
    return FALSE;
  ds_rebuild_set_inputs (round->rebuild, node,
                         DS_TENSORS (ds_round_input (round, inner, 0), starts, ends,
                                     ds_add_ints (round, node, 1, lists.count, lists.axes),
                                     ds_add_ints (round, node, 1, lists.count, lists.steps)));
  return TRUE;
}

static gboolean
settle_slice (DsRound *round, const DsNode *node)
{
  DsCut cuts[DS_MAX_RANK];

  return ds_has_computed_arguments (round, node) && read_plain_cuts (round, node, cuts)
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

const DsSimplificationRow ds_slice_rewrites[] = {
  { "Slice", merge_slices },
  { "Slice", settle_slice },
  { "Slice", join_slices },
  { "Slice", split_instead },
  { NULL },
};
