/* A Pad whose amounts may have been worked out from the old size: for a window, or to fill up the axis. */
#include "rewrite/dynamic/rules.h"

typedef struct
{
  DsLiveAxis live;
  int head_item, tail_item;
  gint64 head, tail;
} Padding;

static const DsNode *
find_only_reader (const DsNode *node)
{
  const DsTensor *output = node->n_outputs > 0 ? node->outputs[0] : NULL;

  return output != NULL && output->n_consumers == 1 && output->consumers[0]->inputs[0] == output
             ? output->consumers[0]
             : NULL;
}

/* Before opset 11 the amounts are an attribute, and cannot be computed. */
static void
decide_padding (Padding padding, DsOdds odds, const char *clause, gint64 modulus, DsExpr head, DsExpr tail)
{
  DsVisit *visit = padding.live.visit;
  gboolean follows =
      ds_decide (visit, "pads", ds_visit_tensor (visit, 1) != NULL ? odds : DS_ODDS_NO_FORM, "%s", clause);

  ds_decide_residue (visit,
                     (DsResidue){ padding.live.axis, modulus, modulus > 0 ? padding.live.old % modulus : 0 });
  if (!follows)
    return;
  ds_change_item (visit, 1, padding.head_item, head);
  ds_change_item (visit, 1, padding.tail_item, tail);

  DsKnownSize *filled = ds_note_size (visit->sizes, ds_simplify (ds_add (padding.live.size, tail)));

  if (filled != NULL && ds_is (head, 0))
    filled->unfilled = padding.live.size;
}

/* A reader as far as it is known before the Pad's rule runs: with the Pad's input for its output. */
static DsOperation
foresee (const DsVisit *visit, const DsNode *reader)
{
  const DsValue **inputs = ds_arena_array (visit->arena, const DsValue *, reader->n_inputs);

  for (guint i = 0; i < reader->n_inputs; i++)
    inputs[i] = i == 0 ? visit->inputs[0] : ds_value_of (visit, reader->inputs[i]);
  return ds_operation (reader, inputs);
}

/* FALSE unless the only reader slides a window along the axis, with no padding of its own. */
static gboolean
pad_for_window (Padding padding)
{
  DsLiveAxis live = padding.live;
  const DsNode *reader = find_only_reader (live.visit->node);

  if (reader == NULL)
    return FALSE;

  DsOperation operation = foresee (live.visit, reader);
  DsSlide slide;

  if (!ds_operation_slide (&operation, live.axis, &slide) || slide.head != 0 || slide.tail != 0)
    return FALSE;

  /* What SAME padding adds in all. */
  DsExpr span = ds_add (ds_mul (ds_sub (slide.kernel, ds_int (1)), ds_int (slide.dilation)), ds_int (1));
  DsExpr last = ds_mod (ds_sub (live.size, ds_int (1)), ds_int (slide.stride));
  DsExpr total = ds_max (ds_sub (ds_sub (span, ds_int (1)), last), ds_int (0));
  DsExpr head =
      padding.head == (padding.head + padding.tail) / 2 ? ds_floordiv (total, ds_int (2)) : ds_int (0);
  gboolean is_telling = padding.head != padding.tail || live.visit->search->pads_same;

  if (ds_is_live (total) && ds_is (ds_old (total), padding.head + padding.tail)
      && ds_is (ds_old (head), padding.head))
    decide_padding (padding, is_telling ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY,
                    _ ("its padding may be SAME padding, worked out for the old size"), slide.stride, head,
                    ds_sub (total, head));
  return TRUE;
}

static int
count_padded_axes (const DsVisit *visit)
{
  return ds_operation_has (&visit->operation, 3) ? ds_operation_items (&visit->operation, 3).length
                                                 : ds_visit_shape (visit, 0).rank;
}

/* What the Pad adds at the head of an axis, or at its tail. */
static DsExpr
get_amount (const DsVisit *visit, int axis, gboolean at_tail)
{
  int item = ds_operation_find_item (&visit->operation, axis);

  return item < 0
             ? ds_int (0)
             : ds_operation_item (&visit->operation, "pads", 1, item + at_tail * count_padded_axes (visit));
}

/* The length of the windows that a Reshape cuts the axis into, once it is `size`. Of several pairs that
 * multiply to that, it is the one with as many elements behind it as the axis has. */
static gint64
find_reshaped_length (DsLiveAxis live, DsList target, gint64 size, gint64 least)
{
  DsShape shape = ds_visit_shape (live.visit, 0);
  DsExpr behind = ds_int (1);
  gint64 length = 0;

  for (int axis = live.axis + 1; axis < shape.rank; axis++)
    behind =
        ds_mul (behind, ds_add (ds_old (shape.dims[axis]), ds_add (get_amount (live.visit, axis, FALSE),
                                                                   get_amount (live.visit, axis, TRUE))));
  for (int i = 1; i < target.length; i++)
    if (ds_is (ds_mul (target.items[i - 1], target.items[i]), size) && target.items[i].constant > least
        && (length == 0 || ds_same (ds_factors_product (target, i + 1, target.length), behind)))
      length = target.items[i].constant;
  return length;
}

/* The length of the windows that the first readers cut the axis into, once it is `size`, by reshaping it or
 * by stepping along it. 0 unless that is more than `least`. They may slice and join first, as a roll does. */
static gint64
find_window_length (DsLiveAxis live, gint64 size, gint64 least)
{
  const DsNode *node = live.visit->node;

  for (int i = 0; i < DS_MAX_RANK && node->n_outputs > 0 && node->outputs[0] != NULL
                  && node->outputs[0]->n_consumers > 0;
       i++)
    {
      node = node->outputs[0]->consumers[0];

      DsOperation reader = foresee (live.visit, node);
      DsExpr step =
          ds_list_item (ds_operation_items (&reader, 4), ds_operation_find_item (&reader, live.axis));

      if (ds_node_acts_as (node, "Reshape"))
        return find_reshaped_length (live, ds_operation_items (&reader, 1), size, MAX (least, 1));
      if (ds_node_acts_as (node, "Slice") && ds_is_int (step) && step.constant > 1)
        return step.constant > least && size % step.constant == 0 ? step.constant : 0;
      if (!ds_node_acts_as (node, "Slice") && !ds_node_acts_as (node, "Split")
          && !ds_node_acts_as (node, "Concat"))
        break;
    }
  return 0;
}

/* Whether it adds to no axis, or to the end alone of a live one. */
static gboolean
may_pad_live_axes (const DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);
  gboolean adds = FALSE;

  for (int axis = 0; axis < shape.rank; axis++)
    {
      gboolean has_head = !ds_is (get_amount (visit, axis, FALSE), 0);
      gboolean has_tail = !ds_is (get_amount (visit, axis, TRUE), 0);

      if (ds_is_live (shape.dims[axis]) && has_tail && !has_head)
        return TRUE;
      adds |= has_head || has_tail;
    }
  return !adds;
}

/* An amount at the end alone may fill the axis up to a multiple, or to a fixed length. */
static void
pad_to_fill (Padding padding)
{
  DsLiveAxis live = padding.live;
  gint64 filled = live.old + padding.tail, multiple = find_window_length (live, filled, padding.tail);
  DsOdds odds = multiple > 0 ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY;

  for (gint64 i = MAX (padding.tail + 1, 2); multiple == 0 && padding.tail > 0 && i <= filled / i; i++)
    multiple = filled % i == 0 ? i : 0;
  if (multiple > 0 && (odds == DS_ODDS_LIKELY || ds_pick (live.visit, "fill", 2, DS_FORK_READING, NULL) == 0))
    decide_padding (padding, odds | DS_ALTERS_SIZES | (odds == DS_ODDS_LIKELY ? DS_NO_FALLBACK : 0),
                    ds_arena_printf (live.visit->arena, _ ("it may fill %s up to a multiple of %lld"),
                                     ds_text (live.visit, live.size), (long long) multiple),
                    multiple, ds_int (0), ds_mod (ds_neg (live.size), ds_int (multiple)));
  else
    decide_padding (padding, padding.tail > 0 ? odds | DS_ALTERS_SIZES : DS_ODDS_NO_FORM,
                    ds_arena_printf (live.visit->arena, _ ("it may fill %s up to %lld"),
                                     ds_text (live.visit, live.size), (long long) filled),
                    0, ds_int (0), ds_sub (ds_int (filled), live.size));
}

void
ds_free_pad (DsLiveAxis live)
{
  int item = ds_operation_find_item (&live.visit->operation, live.axis);
  DsExpr head = get_amount (live.visit, live.axis, FALSE), tail = get_amount (live.visit, live.axis, TRUE);
  Padding padding = { live, item, count_padded_axes (live.visit) + item, head.constant, tail.constant };

  if (item < 0 || !ds_is_int (head) || !ds_is_int (tail) || live.old > G_MAXINT32
      || MAX (padding.head, padding.tail) > G_MAXINT32 || MIN (padding.head, padding.tail) < -G_MAXINT32
      || pad_for_window (padding))
    return;

  /* A Pad that works on other axes does not meet this one. */
  if (padding.head == 0 && padding.tail == 0
      && (ds_is_batch (live.size)
          || (!may_pad_live_axes (live.visit) && find_window_length (live, live.old, 0) == 0)))
    return;
  if (padding.head == 0 && padding.tail >= 0)
    pad_to_fill (padding);
  else if (padding.head != padding.tail || padding.head == live.old)
    decide_padding (padding, DS_ODDS_NO_FORM, _ ("its padding may have been worked out from the old size"), 0,
                    head, tail);
}
