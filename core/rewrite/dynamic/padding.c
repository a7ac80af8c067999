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

/* The length of the windows that the first reader cuts the axis into, once it is `size`, by reshaping it or
 * by stepping along it. 0 unless that is more than `least`. */
static gint64
find_window_length (DsLiveAxis live, gint64 size, gint64 least)
{
  DsOperation reader = live.visit->operation;

  /* Slices along the other axes may come first. */
  for (int i = 0; i == 0
                  || (i < DS_MAX_RANK && ds_node_acts_as (reader.node, "Slice")
                      && ds_operation_find_item (&reader, live.axis) < 0);
       i++)
    {
      const DsTensor *output = reader.node->n_outputs > 0 ? reader.node->outputs[0] : NULL;

      if (output == NULL || output->n_consumers == 0)
        return 0;
      reader = foresee (live.visit, output->consumers[0]);
    }

  DsList target = ds_operation_items (&reader, 1);
  DsExpr step = ds_list_item (ds_operation_items (&reader, 4), ds_operation_find_item (&reader, live.axis));

  if (ds_node_acts_as (reader.node, "Slice") && ds_is_int (step) && step.constant > MAX (least, 1)
      && size % step.constant == 0)
    return step.constant;
  for (int i = 1; ds_node_acts_as (reader.node, "Reshape") && i < target.length; i++)
    if (ds_is (ds_mul (target.items[i - 1], target.items[i]), size)
        && target.items[i].constant > MAX (least, 1))
      return target.items[i].constant;
  return 0;
}

/* Whether it adds to no axis, or to the end alone of a live one. */
static gboolean
may_pad_live_axes (const DsVisit *visit, int n_axes)
{
  DsShape shape = ds_visit_shape (visit, 0);
  gboolean adds = FALSE;

  for (int axis = 0; axis < shape.rank; axis++)
    for (int item = ds_operation_find_item (&visit->operation, axis); item >= 0 && item < 2 * n_axes;
         item += n_axes)
      if (!ds_is (ds_operation_item (&visit->operation, "pads", 1, item), 0))
        {
          if (ds_is_live (shape.dims[axis]) && item >= n_axes
              && ds_is (ds_operation_item (&visit->operation, "pads", 1, item - n_axes), 0))
            return TRUE;
          adds = TRUE;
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
  const DsOperation *operation = &live.visit->operation;
  int n_axes = ds_operation_has (operation, 3) ? ds_operation_items (operation, 3).length
                                               : ds_visit_shape (live.visit, 0).rank;
  int item = ds_operation_find_item (operation, live.axis);
  DsExpr head = ds_operation_item (operation, "pads", 1, item),
         tail = ds_operation_item (operation, "pads", 1, n_axes + item);
  Padding padding = { live, item, n_axes + item, head.constant, tail.constant };

  if (item < 0 || !ds_is_int (head) || !ds_is_int (tail) || live.old > G_MAXINT32
      || MAX (padding.head, padding.tail) > G_MAXINT32 || MIN (padding.head, padding.tail) < -G_MAXINT32
      || pad_for_window (padding))
    return;

  /* A Pad that works on other axes does not meet this one. */
  if (padding.head == 0 && padding.tail == 0
      && (ds_is_batch (live.size)
          || (!may_pad_live_axes (live.visit, n_axes) && find_window_length (live, live.old, 0) == 0)))
    return;
  if (padding.head == 0 && padding.tail >= 0)
    pad_to_fill (padding);
  else if (padding.head != padding.tail || padding.head == live.old)
    decide_padding (padding, DS_ODDS_NO_FORM, _ ("its padding may have been worked out from the old size"), 0,
                    head, tail);
}
