/* Numbers that may have been computed from the old size, and that leave no trace of it: a model would run
 * with them at other sizes, and give other results than its author's. */
#include "rewrite/dynamic/trial.h"

enum
{
  LONGEST_PERIOD = 4096,
  MOST_SAMPLED_PERIODS = 16,
  SHORTEST_TELLING_SIZE = 32, /* a smaller number equals a size by chance */
};

typedef struct
{
  gint64 head, tail;
} Padding;

gboolean
ds_trial_doubt (DsTrial *trial, const DsNode *node, gint64 number, DsExpr size)
{
  const char *name = ds_trial_find_freed (trial, size)->name;

  return ds_trial_fail (
      trial, node,
      _ ("it is unclear whether its %lld should change with %s. If nothing should, name the axis with --shape"),
      (long long) number, name);
}

static gint64
get_listed (const DsNode *node, const char *name, int index, gint64 fallback)
{
  const Onnx__AttributeProto *list = ds_node_find_attribute (node, name);

  return list != NULL && index >= 0 && (gsize) index < list->n_ints
             ? CLAMP (list->ints[index], -G_MAXINT32, G_MAXINT32)
             : fallback;
}

/* FALSE unless `visit` is of a Pad that adds fixed amounts. */
static gboolean
read_pad (const DsVisit *visit, int axis, Padding *padding)
{
  if (visit->node == NULL || !ds_node_is (visit->node, "Pad"))
    return FALSE;

  int rank = ds_visit_shape (visit, 0).rank;
  DsList pads = ds_visit_items (visit, 1);

  *padding = (Padding){ get_listed (visit->node, "pads", axis, 0),
                        get_listed (visit->node, "pads", rank + axis, 0) };
  if (visit->node->n_inputs < 2)
    return TRUE;
  if (pads.length != 2 * rank || !ds_is_int (pads.items[axis]) || !ds_is_int (pads.items[rank + axis]))
    return FALSE;
  *padding = (Padding){ CLAMP (pads.items[axis].constant, -G_MAXINT32, G_MAXINT32),
                        CLAMP (pads.items[rank + axis].constant, -G_MAXINT32, G_MAXINT32) };
  return TRUE;
}

static gboolean
is_period (DsLiveAxis live, const DsFreed *freed, gint64 period, gint64 stride)
{
  for (gint64 i = 1; i <= MIN (stride, MOST_SAMPLED_PERIODS); i++)
    {
      DsExpr other = ds_add (ds_int (freed->size), ds_int (i * period));
      DsExpr size = ds_trial_old (live.trial, ds_substitute (live.size, freed->symbol, other));

      if (!ds_is (ds_mod (ds_sub (size, ds_int (live.old_size)), ds_int (stride)), 0))
        return FALSE;
    }
  return TRUE;
}

/* Keeps the freed axis to the sizes at which this one leaves the same remainder. */
static void
keep_remainder (DsLiveAxis live, const DsNode *padder, gint64 stride)
{
  DsFreed *freed = ds_trial_find_freed (live.trial, live.size);
  gint64 period = freed->period;

  while (period <= LONGEST_PERIOD && !is_period (live, freed, period, stride))
    period += freed->period;
  if (period > LONGEST_PERIOD)
    ds_trial_fail (live.trial, padder, _ ("its padding may have been computed from %s"), freed->name);
  else if (period > freed->period)
    {
      freed->period = period;
      freed->padder = padder;
    }
}

static gboolean
is_unpadded_window (const DsNode *node, int axis)
{
  return ds_node_find_attribute (node, "kernel_shape") != NULL && get_listed (node, "pads", axis - 2, 0) == 0;
}

/* A Pad that adds to the end alone may fill the axis up to a multiple of anything that divides its result.
 * One that adds nothing may do so by chance. A window that follows tells more. */
void
ds_doubt_pad (DsLiveAxis live)
{
  const DsTensor *output = live.visit->node->n_outputs > 0 ? live.visit->node->outputs[0] : NULL;
  Padding padding;

  if (output == NULL || live.old_size > G_MAXINT32 || !read_pad (live.visit, live.axis, &padding)
      || (output->n_consumers == 1 && is_unpadded_window (output->consumers[0], live.axis)))
    return;
  if (padding.head == 0 && padding.tail > 0 && live.old_size > 1)
    keep_remainder (live, live.visit->node, live.old_size + padding.tail);
  else if ((padding.head != padding.tail || padding.head == 0)
           && !ds_trial_find_freed (live.trial, live.size)->is_leading)
    ds_warn_of_kept (live.trial, live.visit, 1, live.size);
}

/* TensorFlow's SAME padding depends on the size modulo the stride. It shows as uneven padding, or as a Pad
 * before the window. */
static void
doubt_same_padding (DsLiveAxis live, gint64 span, gint64 stride)
{
  const DsNode *node = live.visit->node, *producer = node->inputs[0]->producer;
  int n_spatial = ds_visit_shape (live.visit, 0).rank - 2;
  Padding own = { get_listed (node, "pads", live.axis - 2, 0),
                  get_listed (node, "pads", n_spatial + live.axis - 2, 0) };
  Padding before = { 0 };
  gboolean has_pad = producer != NULL && read_pad (&live.trial->visits[producer->id], live.axis, &before);
  gint64 size = live.old_size - before.head - before.tail;
  gint64 head = own.head + before.head;
  gint64 total = MAX (span - 1 - (size - 1) % stride, 0);

  if ((has_pad || own.head != own.tail) && head + own.tail + before.tail == total
      && (head == 0 || head == total / 2))
    keep_remainder (live, has_pad ? producer : node, stride);
}

void
ds_doubt_window (DsLiveAxis live)
{
  const DsNode *node = live.visit->node;

  if (live.axis < 2 || live.old_size > G_MAXINT32)
    return;

  gint64 kernel = get_listed (node, "kernel_shape", live.axis - 2,
                              ds_shape_dim (ds_visit_shape (live.visit, 1), live.axis).constant);
  gint64 span = (CLAMP (kernel, 1, G_MAXINT32) - 1) * get_listed (node, "dilations", live.axis - 2, 1) + 1;
  gint64 stride = get_listed (node, "strides", live.axis - 2, 1);
  gboolean is_global = kernel == live.old_size && kernel > 1;
  gboolean is_adaptive = kernel == stride && kernel > 2 && kernel > live.old_size / kernel;

  /* Global and adaptive pooling are exported as a window that was made for the size that they met. */
  if (!ds_node_is (node, "Conv") && (is_global || is_adaptive)
      && get_listed (node, "pads", live.axis - 2, 0) == 0)
    ds_trial_doubt (live.trial, node, kernel, live.size);
  else if (stride > 1 && stride <= LONGEST_PERIOD && span > 1)
    doubt_same_padding (live, span, stride);
}

void
ds_doubt_grid (DsLiveAxis live)
{
  if (live.axis >= 2 && ds_is (ds_shape_dim (ds_visit_shape (live.visit, 1), live.axis - 1), live.old_size))
    ds_trial_doubt (live.trial, live.visit->node, live.old_size, live.size);
}

/* A loop along an axis may leave out its first or its last place. */
static void
doubt_trips_along (DsTrial *trial, const DsNode *node, gint64 trips, DsShape shape)
{
  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsExpr spare = ds_sub (ds_trial_old (trial, shape.dims[axis]), ds_int (trips));
      const DsFreed *freed = ds_trial_find_freed (trial, shape.dims[axis]);

      if (freed != NULL && (ds_is (spare, 0) || (ds_is (spare, 1) && !freed->is_leading)))
        ds_trial_doubt (trial, node, trips, shape.dims[axis]);
    }
}

/* The live size that the body walks along with its counter, if that was `trips`; or DS_UNKNOWN. */
static DsExpr
find_walked_size (DsTrial *trial, const DsNode *loop, DsExpr trips)
{
  const DsGraph *body = ds_node_find_subgraph (loop, "body");
  const DsTensor *counter = body != NULL && body->n_inputs > 0 ? body->inputs[0] : NULL;

  for (guint i = 0; counter != NULL && i < counter->n_consumers; i++)
    {
      const DsNode *node = counter->consumers[i];
      DsExpr size = ds_trial_gathered_size (trial, node);

      if (ds_trial_is_live (trial, size) && ds_same (ds_trial_old (trial, size), trips)
          && !ds_graph_encloses (body, node->inputs[0]->graph))
        return size;
    }
  return DS_UNKNOWN;
}

static void
doubt_trip_count (DsTrial *trial, DsVisit *visit)
{
  DsExpr trips = ds_list_item (ds_visit_items (visit, 0), 0);
  const DsNode *node = visit->node;

  if (!ds_is_int (trips) || trips.constant < 2)
    return;

  DsExpr walked = find_walked_size (trial, node, trips);

  if (!ds_is_unknown (walked))
    {
      ds_visit_set_item (trial, visit, 0, 0, walked);
      return;
    }
  for (guint i = 0; i < node->n_inputs; i++)
    doubt_trips_along (trial, node, trips.constant, ds_visit_shape (visit, i));
  for (guint i = 0; i < node->n_captures; i++)
    doubt_trips_along (trial, node, trips.constant, ds_trial_value (trial, node->captures[i])->shape);
  for (guint i = 0; i < trial->freed->len; i++)
    if (!g_array_index (trial->freed, DsFreed, i).is_leading)
      doubt_trips_along (trial, node, trips.constant,
                         DS_SHAPE (g_array_index (trial->freed, DsFreed, i).symbol));
}

/* Such as the length that a sum is divided by, or the width that boxes are clipped to. */
static void
doubt_operands (DsTrial *trial, const DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (node->n_inputs < 2 || node->inputs[0] == NULL || !trial->tainted[node->inputs[0]->id]
      || ds_trial_is_live (trial, ds_list_item (ds_visit_items (visit, 0), 0)))
    return;
  for (guint input = 1; input < node->n_inputs; input++)
    for (guint i = 0; i < trial->freed->len; i++)
      {
        const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);
        DsList items = ds_visit_items (visit, input);

        if (!freed->is_leading && ds_trial_is_live (trial, freed->symbol)
            && freed->size >= SHORTEST_TELLING_SIZE && items.length == 1
            && ds_is (items.items[0], freed->size))
          ds_trial_doubt (trial, node, freed->size, freed->symbol);
      }
}

/* GroupQueryAttention is told the lengths of its query and its past as numbers. */
static void
doubt_total_length (DsTrial *trial, const DsVisit *visit)
{
  enum
  {
    PAST_KEY = 3,
    TOTAL_LENGTH = 6,
  };
  DsExpr total = ds_list_item (ds_visit_items (visit, TOTAL_LENGTH), 0);
  DsExpr lengths[] = { ds_shape_dim (ds_visit_shape (visit, 0), 1),
                       ds_shape_dim (ds_visit_shape (visit, PAST_KEY), 2) };

  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
    if (ds_is_int (total) && ds_trial_is_live (trial, lengths[i]))
      ds_trial_doubt (trial, visit->node, total.constant, lengths[i]);
}

void
ds_doubt_numbers (DsTrial *trial, DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (ds_node_is (node, "Loop"))
    doubt_trip_count (trial, visit);
  else if (ds_node_is (node, "Clip") || ds_node_is (node, "Div") || ds_node_is (node, "Min"))
    doubt_operands (trial, visit);
  else if (g_str_equal (node->op, "GroupQueryAttention"))
    doubt_total_length (trial, visit);
}
