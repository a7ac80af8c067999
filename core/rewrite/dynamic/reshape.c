/* Corrects the target of a Reshape by following the elements.
 *
 * A Reshape keeps its elements in order. Multiply the old sizes from the outside in, and each factor of the
 * input and each axis of the output covers a stretch between two such running products. A live factor belongs
 * to the axis whose stretch holds its own. One that was 1 covers only a point, where several axes may meet:
 * that is a fork. */
#include "rewrite/dynamic/rules.h"

enum
{
  MOST_READERS = 64, /* that are looked at after a Squeeze */
};

typedef struct
{
  DsVisit *visit;
  const DsLiveSizes *sizes;
  int rank;
  int open_axis;                  /* has the -1; or is -1 */
  DsExpr given[DS_MAX_RANK];      /* the target with its 0 resolved; DS_UNKNOWN for its -1 */
  DsExpr old[DS_MAX_RANK];        /* the output's dims as they were */
  DsExpr before[DS_MAX_RANK + 1]; /* their running products */
  DsFactors *factors;             /* by axis, so far */
  int cursor;                     /* no later factor lies in an axis before this one */
  gboolean is_guess;              /* a factor that was 1 may belong elsewhere */
} Reshape;

/* How likely an axis was meant for a factor that was 1, from the best down. */
typedef enum
{
  FIT_STATED,    /* the model computes it from the factor */
  FIT_SAME_AXIS, /* it is 1, and has the input axis's number */
  FIT_UNIT,      /* it is 1 */
  FIT_OPEN,      /* it has the -1 */
  FIT_RETURNING, /* it had the factor before that was merged away, as around a Gemm */
  FIT_OUTER,     /* the factor would be its outermost */
  FIT_INNER,
  FIT_NONE,
} Fit;

static gboolean
divides (DsExpr a, DsExpr b)
{
  return !ds_is_unknown (ds_exact_quotient (b, a));
}

static gboolean
read_target (Reshape *reshape, DsVisit *visit, DsList target, gboolean zero_copies)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsExpr rest = ds_int (1);

  *reshape = (Reshape){ visit, visit->sizes, target.length, -1, .before = { ds_int (1) } };
  if (target.length < 0 || target.length > DS_MAX_RANK)
    return FALSE;
  reshape->factors = ds_arena_array (visit->arena, DsFactors, DS_MAX_RANK);
  for (int axis = 0; axis < reshape->rank; axis++)
    {
      DsExpr item = ds_simplify (target.items[axis]);

      reshape->given[axis] = ds_is (item, -1)                 ? DS_UNKNOWN
                             : ds_is (item, 0) && zero_copies ? ds_shape_dim (input, axis)
                                                              : item;
      reshape->old[axis] = ds_old (reshape->given[axis]);
      if (ds_is (item, -1))
        reshape->open_axis = axis;
      else
        rest = ds_mul (rest, reshape->old[axis]);
    }
  if (reshape->open_axis >= 0)
    reshape->old[reshape->open_axis] = ds_floordiv (ds_old (ds_shape_product (input, 0, input.rank)), rest);
  for (int axis = 0; axis < reshape->rank; axis++)
    reshape->before[axis + 1] = ds_mul (reshape->before[axis], reshape->old[axis]);
  return !ds_is_unknown (reshape->before[reshape->rank]);
}

/* Fills `axis` with a fixed factor up to the running product `outer`, and then puts `factor` there. */
static gboolean
place (Reshape *reshape, int axis, DsExpr outer, DsExpr factor)
{
  DsFactors *factors = &reshape->factors[axis];
  DsExpr gap = ds_exact_quotient (outer, ds_mul (reshape->before[axis], ds_old (ds_factors_size (*factors))));

  *factors = ds_factors_tidy (reshape->sizes, ds_factors_join (reshape->sizes, *factors,
                                                               (DsFactors){ 2, (DsExpr[]){ gap, factor } }));
  reshape->cursor = axis;
  return !ds_is_unknown (gap);
}

static Fit
find_fit (const Reshape *reshape, int axis, DsExpr factor, DsExpr outer, int input_axis)
{
  const DsKnownSize *merged = ds_find_known (ds_mul (reshape->old[axis], factor));

  if (!divides (reshape->before[axis], outer) || !divides (outer, reshape->before[axis + 1]))
    return FIT_NONE;
  if (ds_freed_is_in (ds_find_freed (factor), reshape->given[axis])
      && !ds_is (ds_list_item (ds_visit_items (reshape->visit, 1), axis), 0))
    return FIT_STATED;
  if (ds_is (reshape->old[axis], 1) && reshape->factors[axis].length == 0)
    return axis == input_axis ? FIT_SAME_AXIS : FIT_UNIT;
  if (axis == reshape->open_axis)
    return FIT_OPEN;
  if (!ds_same (ds_visit_shape (reshape->visit, 0).dims[input_axis], factor)
      && ds_same (reshape->before[axis + 1], outer) && merged != NULL
      && ds_same (ds_list_item (merged->factors, merged->factors.length - 1), factor))
    return FIT_RETURNING;
  return ds_same (reshape->before[axis], outer) && axis < reshape->rank - 1 ? FIT_OUTER : FIT_INNER;
}

/* Any place that keeps its samples apart will do for a batch. */
static gboolean
place_unit (Reshape *reshape, DsExpr factor, DsExpr outer, int input_axis)
{
  DsVisit *visit = reshape->visit;
  Fit fits[DS_MAX_RANK], last = FIT_INNER;
  int options[DS_MAX_RANK], open = reshape->open_axis;
  guint count = 0;

  for (int axis = 0; axis < reshape->rank; axis++)
    fits[axis] = axis < reshape->cursor ? FIT_NONE : find_fit (reshape, axis, factor, outer, input_axis);
  for (Fit fit = FIT_STATED; fit <= last; fit++)
    for (int axis = 0; axis < reshape->rank; axis++)
      if (fits[axis] == fit)
        {
          options[count++] = axis;
          last = MIN (last, fit == FIT_STATED                             ? FIT_STATED
                            : fit <= FIT_UNIT && !visit->search->regroups ? FIT_OPEN
                                                                          : FIT_INNER);
        }
  if (count == 0)
    return FALSE;

  int axis = options[ds_pick (visit, ds_text (reshape->visit, factor), count, DS_FORK_READING, NULL)];

  if (ds_is_batch (factor) || fits[axis] == FIT_STATED)
    return place (reshape, axis, outer, factor);
  if (open >= 0 && open != axis && fits[open] != FIT_NONE
      && !ds_decide (visit, "shape", DS_ODDS_LIKELY | DS_ALTERS_SIZES, _ ("its %s may stand for %s"),
                     ds_text (reshape->visit, reshape->old[axis]),
                     ds_text (reshape->visit, ds_mul (reshape->old[axis], factor))))
    axis = open;
  else if (count > 1 && fits[axis] != FIT_SAME_AXIS && axis != open)
    reshape->is_guess = TRUE;
  return place (reshape, axis, outer, factor);
}

/* A factor that spans the axes from `first` on is cut into windows: either their number or their length
 * grows. */
static gboolean
place_windows (Reshape *reshape, int first, DsExpr factor, DsExpr outer)
{
  DsExpr old = ds_old (factor), end = ds_mul (outer, old);
  DsExpr length = ds_exact_quotient (end, reshape->before[first + 1]);
  int last = first + 1;

  while (last < reshape->rank && !divides (end, reshape->before[last + 1]))
    last++;
  if (!ds_is_int (length) || last == reshape->rank || !divides (outer, reshape->before[first + 1]))
    return FALSE;
  if (reshape->open_axis == first || ds_is_live (reshape->given[first])
      || (!ds_is_live (reshape->given[last])
          && ds_decide (reshape->visit, "windows",
                        (reshape->open_axis == last ? DS_ODDS_UNLIKELY : DS_ODDS_LIKELY) | DS_ALTERS_SIZES
                            | DS_NO_FALLBACK,
                        _ ("the number of windows along %s may grow, and not their length"),
                        ds_text (reshape->visit, factor))))
    return place (reshape, first, outer, ds_floordiv (factor, length));
  return place (reshape, last, reshape->before[last],
                ds_floordiv (factor, ds_exact_quotient (reshape->before[last], outer)));
}

static gboolean
place_factor (Reshape *reshape, DsExpr factor, DsExpr outer, int input_axis)
{
  DsExpr old = ds_old (factor);

  if (ds_is (old, 1))
    return place_unit (reshape, factor, outer, input_axis);
  while (reshape->cursor < reshape->rank - 1 && divides (reshape->before[reshape->cursor + 1], outer))
    reshape->cursor++;
  if (reshape->rank > 0 && divides (ds_mul (outer, old), reshape->before[reshape->cursor + 1]))
    return place (reshape, reshape->cursor, outer, factor);
  return reshape->rank > 0 && place_windows (reshape, reshape->cursor, factor, outer);
}

/* On failure the cursor is where the elements were lost. */
static gboolean
lay_out (Reshape *reshape)
{
  DsExpr outer = ds_int (1);

  for (int axis = 0; axis < ds_visit_shape (reshape->visit, 0).rank; axis++)
    {
      DsFactors factors = ds_factors_tidy (reshape->sizes, ds_visit_factors (reshape->visit, 0, axis));

      for (int i = 0; i < factors.length; i++)
        {
          if (ds_is_live (factors.items[i]) && !place_factor (reshape, factors.items[i], outer, axis))
            return FALSE;
          outer = ds_mul (outer, ds_old (factors.items[i]));
        }
    }
  for (int axis = 0; axis < reshape->rank; axis++)
    if (!place (reshape, axis, reshape->before[axis + 1], ds_int (1)))
      return FALSE;
  return TRUE;
}

static gboolean
is_changed (const Reshape *reshape, int axis)
{
  return axis != reshape->open_axis
         && !ds_proves_equal (ds_factors_size (reshape->factors[axis]), reshape->given[axis]);
}

/* With a -1, the node also runs as it is. */
static void
correct_target (Reshape *reshape)
{
  DsVisit *visit = reshape->visit;
  DsList target = ds_visit_items (visit, 1);
  gboolean is_followed = TRUE;

  for (int axis = 0; axis < reshape->rank; axis++)
    if (is_changed (reshape, axis) && !ds_is_int (ds_simplify (target.items[axis])))
      return;
  for (int axis = 0; axis < reshape->rank; axis++)
    {
      DsExpr size = ds_factors_size (reshape->factors[axis]);
      gboolean may_stay = reshape->open_axis >= 0 && !ds_takes_for_batch (visit, size);

      if (is_changed (reshape, axis))
        is_followed &= ds_decide_item (visit, 1, axis, size,
                                       reshape->is_guess ? DS_ODDS_SOMEHOW
                                       : may_stay        ? DS_ODDS_LIKELY | DS_ALTERS_SIZES | DS_NO_FALLBACK
                                                         : DS_ODDS_PROVED);
    }
  if (is_followed)
    visit->output_factors = reshape->factors;
}

/* Moves the input's axis `from` to `to`. TRUE if that gives the old output's shape. */
static gboolean
try_move (const Reshape *reshape, int from, int to, gint64 *order)
{
  DsShape input = ds_visit_shape (reshape->visit, 0);
  int place = -1;

  for (int axis = 0; axis < input.rank; axis++)
    {
      int rest = axis - (axis > to);

      order[axis] = axis == to ? from : rest + (rest >= from);
      if (!ds_same (ds_old (input.dims[order[axis]]), reshape->old[axis]))
        return FALSE;
      if (!ds_is (reshape->old[axis], 1) && order[axis] < place)
        return FALSE;
      place = ds_is (reshape->old[axis], 1) ? place : (int) order[axis];
    }
  return TRUE;
}

/* A Transpose that moves only axes of size 1 equals a Reshape, and converters write it as one. The likeliest
 * moves are those between channels first and last, and then those that leave the first axis. */
static gboolean
find_transposition (const Reshape *reshape, gint64 *order)
{
  int rank = reshape->rank;

  if (rank != ds_visit_shape (reshape->visit, 0).rank || rank < 2 || try_move (reshape, 0, 0, order))
    return FALSE;
  if (try_move (reshape, 1, rank - 1, order) || try_move (reshape, rank - 1, 1, order))
    return TRUE;
  for (int first = 1; first >= 0; first--)
    for (int from = first; from < rank; from++)
      for (int to = first; to < rank; to++)
        if (try_move (reshape, from, to, order))
          return TRUE;
  return FALSE;
}

static gboolean
free_as_transpose (Reshape *reshape)
{
  DsVisit *visit = reshape->visit;
  DsShape input = ds_visit_shape (visit, 0);
  gint64 order[DS_MAX_RANK] = { 0 };
  gboolean differs = FALSE;

  if (!ds_list_is_ints (ds_visit_items (visit, 1)) || !find_transposition (reshape, order))
    return FALSE;
  for (int a = 0; a < input.rank; a++)
    for (int b = a + 1; b < input.rank; b++)
      differs |= order[a] > order[b] && !ds_is (input.dims[order[a]], 1) && !ds_is (input.dims[order[b]], 1)
                 && (ds_is_live (input.dims[order[a]]) || ds_is_live (input.dims[order[b]]));
  if (!differs
      || !ds_decide (visit, "transpose", DS_ODDS_LIKELY | DS_ALTERS_SIZES,
                     _ ("it may stand for a Transpose")))
    return FALSE;
  for (int axis = 0; axis < input.rank; axis++)
    {
      reshape->factors[axis] = ds_visit_factors (visit, 0, (int) order[axis]);
      ds_change_output_dim (visit, 0, input.rank, axis, input.dims[order[axis]]);
    }
  visit->output_factors = reshape->factors;
  ds_replace_output (visit, 0, ds_emit_transpose (visit, ds_get_input (visit, 0), input.rank, order));
  ds_say_change (visit, _ ("it becomes a Transpose"));
  return TRUE;
}

static gboolean
has_lost_dim (DsShape shape)
{
  for (int axis = 0; axis < shape.rank; axis++)
    if ((ds_symbol_kinds (shape.dims[axis]) & DS_SYMBOL_LOST) != 0)
      return TRUE;
  return shape.rank < 0;
}

static void
keep_target (DsVisit *visit)
{
  ds_decide (visit, "shape", DS_ODDS_NO_FORM, _ ("its target may have been made for the old size"));
}

void
ds_free_reshape (DsVisit *visit)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsList target = ds_visit_items (visit, 1);
  Reshape reshape;

  if (!ds_has_live_item (input.dims, input.rank))
    {
      if (ds_trace_of (visit, ds_visit_tensor (visit, 0)).is_tainted && has_lost_dim (input))
        keep_target (visit);
      return;
    }

  /* Where there are no elements, none can be followed. */
  if (!read_target (&reshape, visit, target, ds_operation_int (&visit->operation, "allowzero") == 0)
      || ds_is (reshape.before[reshape.rank], 0))
    {
      keep_target (visit);
      return;
    }
  if (free_as_transpose (&reshape))
    return;
  if (lay_out (&reshape))
    correct_target (&reshape);
  else if (reshape.open_axis < 0 && reshape.rank > 0 && ds_list_is_ints (target))
    ds_decide_item (visit, 1, reshape.cursor, ds_int (-1), DS_ODDS_SOMEHOW);
  else if (!ds_has_live_item (target.items, target.length))
    keep_target (visit);
}

/* Whether an axis more at the front means nothing to the nodes that read `tensor`. */
static gboolean
may_gain_axis (const DsTensor *tensor, int *budget)
{
  for (guint i = 0; tensor != NULL && i < tensor->n_consumers; i++)
    {
      const DsNode *reader = tensor->consumers[i];
      DsOperation operation = ds_operation (reader, NULL);
      const Onnx__AttributeProto *axes = ds_node_find_attribute (reader, "axes");
      gboolean passes = ds_node_has_trait (reader, DS_TRAIT_ELEMENTWISE)
                        || ds_operation_int (&operation, "axis") < 0
                        || (axes != NULL && axes->n_ints == 1 && axes->ints[0] < 0)
                        || (ds_node_acts_as (reader, "MatMul") && reader->inputs[0] == tensor);

      if (!ds_node_acts_as (reader, "Reshape")
          && (!passes || --*budget < 0 || reader->n_outputs == 0
              || !may_gain_axis (reader->outputs[0], budget)))
        return FALSE;
    }
  return TRUE;
}

/* The live axes that it would drop stay. */
static void
squeeze_fixed_axes (DsVisit *visit, guint64 dropped)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsFactors *factors = ds_arena_array (visit->arena, DsFactors, input.rank);
  gint64 axes[DS_MAX_RANK];
  int count = 0, rank = 0;

  for (int axis = 0; axis < input.rank; axis++)
    if ((dropped >> axis & 1) != 0 && ds_is_int (input.dims[axis]))
      axes[count++] = axis;
    else
      factors[rank++] = ds_visit_factors (visit, 0, axis);
  for (int axis = 0; axis < rank; axis++)
    ds_change_output_dim (visit, 0, rank, axis, ds_factors_size (factors[axis]));
  visit->output_factors = factors;
  if (count > 0)
    ds_rebuild_set_list (visit->rebuild, visit->node, "axes", 1, count, axes);
  else
    ds_replace_output (visit, 0, DS_EMIT (visit, "Identity", ds_get_input (visit, 0)));
  ds_say_change (visit, _ ("it drops only the fixed axes"));
}

/* They become factors of the axes that are left, as in a Reshape. */
static void
squeeze_by_reshaping (DsVisit *visit, DsList target)
{
  Reshape reshape;

  if (!read_target (&reshape, visit, target, FALSE) || !lay_out (&reshape))
    return;

  DsShape shape = ds_shape_along (visit, target.length, 0, ds_int (1));

  for (int axis = 0; axis < shape.rank; axis++)
    {
      shape.dims[axis] = ds_factors_size (reshape.factors[axis]);
      ds_change_output_dim (visit, 0, shape.rank, axis, shape.dims[axis]);
    }
  visit->output_factors = reshape.factors;
  ds_replace_output (visit, 0, ds_emit_reshape (visit, ds_get_input (visit, 0), shape));
  ds_say_change (visit, _ ("it becomes a Reshape to %s"),
                 ds_list_text (visit, (DsList){ shape.rank, shape.dims }));
}

void
ds_free_squeeze (DsVisit *visit)
{
  DsShape input = ds_visit_shape (visit, 0);
  DsExpr left[DS_MAX_RANK], live = DS_UNKNOWN;
  guint64 dropped;
  gboolean names_axes = ds_operation_axes (&visit->operation, 1, input.rank, &dropped);
  int rank = 0;

  for (int axis = 0; axis < input.rank; axis++)
    {
      DsExpr old = ds_old (input.dims[axis]);

      if (!names_axes && !ds_is_int (old))
        return;
      dropped |= (guint64) (!names_axes && old.constant == 1) << axis;
      if ((dropped >> axis & 1) == 0)
        left[rank++] = old;
      else if (ds_is_live (input.dims[axis]))
        live = input.dims[axis];
    }
  if (ds_is_unknown (live) || dropped == G_MAXUINT64 || visit->node->n_outputs == 0)
    return;

  gboolean may_stay = may_gain_axis (visit->node->outputs[0], &(int){ MOST_READERS });
  gboolean stays =
      may_stay && (rank == 0 || (ds_pick (visit, "stays", 2, DS_FORK_READING, NULL) == 1) == names_axes);
  DsOdds odds = !names_axes                    ? DS_ODDS_LIKELY
                : stays || !ds_is_batch (live) ? DS_ODDS_SOMEHOW
                                               : DS_ODDS_PROVED;

  if (!ds_decide (visit, "axes", stays || rank > 0 ? odds : DS_ODDS_NO_FORM,
                  odds == DS_ODDS_PROVED ? _ ("it drops %s only because that was 1")
                                         : _ ("it may drop %s only because that was 1"),
                  ds_text (visit, live)))
    return;
  if (stays)
    squeeze_fixed_axes (visit, dropped);
  else
    squeeze_by_reshaping (visit, (DsList){ rank, left });
}
