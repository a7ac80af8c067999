/* Windows that were worked out for the old size: global and adaptive pools, SAME padding, and the stated
 * output of a ConvTranspose. */
#include "rewrite/dynamic/rules.h"

enum
{
  MOST_ADAPTIVE_WINDOWS = 64,
};

/* One spatial axis of the node. */
typedef struct
{
  DsSlide slide;
  int axis;
  DsExpr size;
  gint64 old, kernel, span;
  gboolean is_live;
} Window;

typedef struct
{
  DsVisit *visit;
  int count;
  Window axes[DS_MAX_RANK];
} Windows;

#define FOR_EACH_WINDOW(windows, name)                                                                       \
  for (const Window *name = (windows)->axes; name < (windows)->axes + (windows)->count; name++)

static gboolean
is_modest (gint64 number, gint64 least)
{
  return number >= least && number <= G_MAXINT32;
}

/* An axis that is open but not freed has an old size of -1. FALSE unless some axis is live. */
static gboolean
read_windows (Windows *windows, DsVisit *visit)
{
  DsShape shape = ds_visit_shape (visit, 0);
  gboolean has_live = FALSE;
  DsSlide slide;

  windows->visit = visit;
  windows->count = 0;
  for (int axis = 0; axis < shape.rank; axis++)
    {
      if (!ds_operation_slide (&visit->operation, axis, &slide))
        continue;

      DsExpr old = ds_old (shape.dims[axis]);
      Window window = { slide, axis, shape.dims[axis], ds_is_int (old) ? old.constant : -1,
                        slide.kernel.constant };

      if (!ds_is_int (slide.kernel) || !is_modest (window.kernel, 1) || !is_modest (slide.stride, 1)
          || !is_modest (slide.dilation, 1) || !is_modest (slide.head, 0) || !is_modest (slide.tail, 0)
          || !is_modest (window.old, -1))
        return FALSE;
      window.span = (window.kernel - 1) * slide.dilation + 1;
      window.is_live = window.old > 0 && ds_is_live (window.size);
      has_live |= window.is_live;
      windows->axes[windows->count++] = window;
    }
  return has_live;
}

static void
set_output_dims (DsVisit *visit, int axis, DsExpr size)
{
  for (guint output = 0; output < visit->node->n_outputs; output++)
    ds_change_output_dim (visit, output, ds_visit_shape (visit, 0).rank, axis, size);
}

/* Pools. */

/* How many windows share out the axis, if they do so in a way that a fixed pool hardly would; or else 0.
 * Halving is no such way. */
static gint64
count_adaptive_windows (const Window *window)
{
  if (window->slide.head != 0 || window->slide.tail != 0 || window->span != window->kernel || window->old < 1
      || (window->slide.padding == DS_PADDING_SAME && window->slide.stride != window->kernel))
    return 0;
  if (window->kernel == window->old)
    return 1;
  return window->kernel == window->slide.stride && window->kernel != 2 && window->old % window->kernel == 0
                 && window->old / window->kernel <= MOST_ADAPTIVE_WINDOWS
             ? window->old / window->kernel
             : 0;
}

static void
make_global (DsVisit *visit)
{
  DsRebuild *rebuild = visit->rebuild;
  const DsNode *node = visit->node;

  ds_rebuild_edit_node (rebuild, node)->op_type = (char *) visit->operation.row->global;
  for (guint i = 0; i < node->n_attributes; i++)
    if (g_strcmp0 (node->attributes[i]->name, "p") != 0
        && g_strcmp0 (node->attributes[i]->name, "channels_last") != 0)
      ds_rebuild_remove_attribute (rebuild, node, node->attributes[i]->name);
  ds_say_change (visit, _ ("it becomes a %s"), visit->operation.row->global);
}

/* Window i of n reaches from floor(i * size / n) to ceil((i + 1) * size / n), as adaptive pooling defines it.
 */
static const DsTensor *
emit_adaptive_axis (DsVisit *visit, const char *op, const DsTensor *tensor, const Window *window,
                    gint64 count)
{
  const DsTensor *pieces[MOST_ADAPTIVE_WINDOWS];

  for (gint64 i = 0; i < count; i++)
    {
      DsExpr start = ds_floordiv (ds_mul (window->size, ds_int (i)), ds_int (count));
      DsExpr end = ds_ceildiv (ds_mul (window->size, ds_int (i + 1)), ds_int (count));

      pieces[i] =
          DS_EMIT (visit, op, count == 1 ? tensor : ds_emit_slice (visit, tensor, window->axis, start, end));
      if (pieces[i] != NULL)
        ds_rebuild_set_list (visit->rebuild, pieces[i]->producer, "axes", 1, 1, &(gint64){ window->axis });
    }
  return count == 1 ? pieces[0]
                    : ds_emit_with (visit, ds_emit (visit, "Concat", count, pieces), "axis", window->axis);
}

/* The node goes on with the other axes, and gets a window of 1 on these. */
static void
make_adaptive (const Windows *windows, const char *op, guint64 adaptive)
{
  DsVisit *visit = windows->visit;
  const DsTensor *tensor = ds_get_input (visit, 0);
  gint64 kernels[DS_MAX_RANK], strides[DS_MAX_RANK];

  FOR_EACH_WINDOW (windows, window)
    {
      gboolean is_adaptive = (adaptive >> window->axis & 1) != 0;

      if (is_adaptive)
        tensor = emit_adaptive_axis (visit, op, tensor, window, count_adaptive_windows (window));
      kernels[window->slide.index] = is_adaptive ? 1 : window->kernel;
      strides[window->slide.index] = is_adaptive ? 1 : window->slide.stride;
    }
  if (tensor != NULL)
    ds_rebuild_set_input (visit->rebuild, visit->node, 0, tensor);
  ds_rebuild_set_list (visit->rebuild, visit->node, "kernel_shape", 1, windows->count, kernels);
  ds_rebuild_set_list (visit->rebuild, visit->node, "strides", 1, windows->count, strides);
  ds_say_change (visit, _ ("its windows grow with its input"));
}

/* The size that the node gives as it is, where that is simple. */
static DsExpr
count_windows (const Window *window)
{
  DsSlide slide = window->slide;

  if (slide.padding == DS_PADDING_SAME)
    return ds_ceildiv (window->size, ds_int (slide.stride));
  return ds_add (ds_floordiv (ds_add (window->size, ds_int (slide.head + slide.tail - window->span)),
                              ds_int (slide.stride)),
                 ds_int (1));
}

/* Global and adaptive pools are exported as the windows that they were for the size that they met. */
static gboolean
free_pool (const Windows *windows)
{
  DsVisit *visit = windows->visit;
  const DsNode *node = visit->node;
  gboolean is_global = TRUE, is_likely = TRUE, does_nothing = TRUE, is_simple = TRUE;
  guint64 adaptive = 0;

  FOR_EACH_WINDOW (windows, window)
    does_nothing &= window->kernel == 1;
  FOR_EACH_WINDOW (windows, window)
    is_global &= count_adaptive_windows (window) == 1;
  FOR_EACH_WINDOW (windows, window)
    {
      gint64 count = window->kernel > 1 || does_nothing || is_global ? count_adaptive_windows (window) : 0;

      adaptive |= (guint64) (window->is_live && count > 0) << window->axis;
      is_likely &=
          !window->is_live || (count > 0 ? window->kernel > count || does_nothing : window->kernel == 1);
      is_simple &= !window->is_live || count > 0 || ds_operation_int (&visit->operation, "ceil_mode") == 0;
    }
  if (adaptive == 0)
    return FALSE;

  const char *op = ds_node_is (node, "AveragePool") ? "ReduceMean"
                   : ds_node_is (node, "MaxPool")   ? "ReduceMax"
                                                    : NULL;
  gboolean has_global = is_global && visit->operation.row->global != NULL
                        && (op == NULL || ds_elem_is_float (visit->inputs[0]->elem));
  gboolean has_form =
      (has_global || op != NULL) && is_simple && (node->n_outputs < 2 || node->outputs[1] == NULL);

  if (!ds_decide (visit, "window",
                  has_form ? (is_likely || is_global ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY) | DS_ALTERS_SIZES
                           : DS_ODDS_NO_FORM,
                  is_global ? _ ("its window may stand for the whole input")
                            : _ ("it may be an adaptive pool, with a fixed number of windows")))
    return TRUE;
  ds_pass_live_dims (visit);
  FOR_EACH_WINDOW (windows, window)
    if (window->is_live)
      set_output_dims (visit, window->axis,
                       (adaptive >> window->axis & 1) != 0 ? DS_UNKNOWN : count_windows (window));
  if (has_global)
    make_global (visit);
  else
    make_adaptive (windows, op, adaptive);
  return TRUE;
}

/* SAME padding. */

/* Whether the padding is what SAME gives, with the odd place at the end or, for `is_lower`, at the start. */
static gboolean
is_same (const Window *window, gboolean is_lower)
{
  gint64 total = MAX (window->span - 1 - (window->old - 1) % window->slide.stride, 0);

  return (window->old > 0 || window->slide.stride == 1) && window->slide.head == (total + is_lower) / 2
         && window->slide.head + window->slide.tail == total;
}

/* SAME padding depends on the size modulo the stride. Where it came out even, it looks like any other
 * padding, so it counts only in a model that has it uneven elsewhere. */
static void
free_same_padding (const Windows *windows)
{
  DsVisit *visit = windows->visit;
  DsSearch *search = visit->search;
  gboolean is_upper = TRUE, is_lower = TRUE, varies = FALSE, is_uneven = FALSE, is_dilated = FALSE;

  FOR_EACH_WINDOW (windows, window)
    {
      gboolean may_vary = window->is_live && window->slide.stride > 1 && window->span > 1
                          && (is_same (window, FALSE) || is_same (window, TRUE));

      is_upper &= is_same (window, FALSE);
      is_lower &= is_same (window, TRUE);
      varies |= may_vary;
      is_uneven |= window->slide.head != window->slide.tail && window->slide.stride > 1;
      is_dilated |= window->slide.dilation > 1;
    }
  if (!varies || (!is_uneven && !(search->pads_same && is_upper)))
    return;
  visit->attempt->is_outdated |= !search->pads_same;
  search->pads_same = TRUE;

  /* ONNX Runtime has no SAME padding for a dilated window. */
  gboolean follows =
      ds_decide (visit, "pads", (is_upper || is_lower) && !is_dilated ? DS_ODDS_LIKELY : DS_ODDS_NO_FORM,
                 _ ("its padding may be SAME padding, worked out for the old size"));

  FOR_EACH_WINDOW (windows, window)
    if (window->is_live)
      ds_decide_residue (
          visit, (DsResidue){ window->axis, window->slide.stride, window->old % window->slide.stride });
  if (!follows)
    return;
  ds_pass_live_dims (visit);
  FOR_EACH_WINDOW (windows, window)
    if (window->is_live)
      set_output_dims (visit, window->axis, ds_ceildiv (window->size, ds_int (window->slide.stride)));

  DsRebuild *rebuild = visit->rebuild;
  const char *mode = is_upper ? "SAME_UPPER" : "SAME_LOWER";

  ds_rebuild_remove_attribute (rebuild, visit->node, "pads");
  ds_rebuild_remove_attribute (rebuild, visit->node, "ceil_mode");
  ds_build_set_string (ds_rebuild_arena (rebuild), ds_rebuild_edit_node (rebuild, visit->node), "auto_pad",
                       mode);
  ds_say_change (visit, _ ("its padding becomes %s"), mode);
}

/* ConvTranspose. */

/* It gets the padding that `output_shape` came to at the old size. */
static void
free_output_shape (const Windows *windows)
{
  DsVisit *visit = windows->visit;
  DsRebuild *rebuild = visit->rebuild;
  const Onnx__AttributeProto *stated = ds_node_find_attribute (visit->node, "output_shape");
  const Onnx__AttributeProto *mode = ds_node_find_attribute (visit->node, "auto_pad");
  gboolean is_upper = mode != NULL && mode->s.len == strlen ("SAME_UPPER")
                      && memcmp (mode->s.data, "SAME_UPPER", mode->s.len) == 0;
  gint64 pads[2 * DS_MAX_RANK], extras[DS_MAX_RANK];
  gboolean has_form = TRUE;

  if (stated == NULL || stated->n_ints < (gsize) windows->count)
    return;

  const gint64 *outputs = stated->ints + stated->n_ints - windows->count;

  FOR_EACH_WINDOW (windows, window)
    {
      int i = window->slide.index;
      DsExpr extra = ds_operation_item (&visit->operation, "output_padding", -1, i);

      extras[i] = ds_is_int (extra) ? CLAMP (extra.constant, 0, G_MAXINT32) : 0;

      gint64 total = (window->old - 1) * window->slide.stride + window->span + extras[i]
                     - CLAMP (outputs[i], 0, G_MAXINT32);

      extras[i] -= MIN (total, 0);
      pads[i] = (MAX (total, 0) + !is_upper) / 2;
      pads[windows->count + i] = MAX (total, 0) - pads[i];
      has_form &= window->old > 0 && extras[i] < MAX (window->slide.stride, window->slide.dilation);
    }
  if (!ds_decide (visit, "output_shape", has_form ? DS_ODDS_LIKELY | DS_ALTERS_SIZES : DS_ODDS_NO_FORM,
                  _ ("its output_shape may have been worked out from the old size")))
    return;
  ds_pass_live_dims (visit);
  FOR_EACH_WINDOW (windows, window)
    set_output_dims (
        visit, window->axis,
        ds_add (ds_mul (ds_sub (window->size, ds_int (window->old)), ds_int (window->slide.stride)),
                ds_int (outputs[window->slide.index])));
  ds_rebuild_remove_attribute (rebuild, visit->node, "output_shape");
  ds_rebuild_remove_attribute (rebuild, visit->node, "auto_pad");
  ds_rebuild_set_list (rebuild, visit->node, "pads", 1, 2 * windows->count, pads);
  ds_rebuild_set_list (rebuild, visit->node, "output_padding", 1, windows->count, extras);
  ds_say_change (visit, _ ("its output_shape becomes padding"));
}

void
ds_free_window (DsVisit *visit)
{
  Windows windows;

  if (!read_windows (&windows, visit))
    return;
  if (ds_node_has_trait (visit->node, DS_TRAIT_TRANSPOSED))
    free_output_shape (&windows);
  else if (!(ds_node_has_trait (visit->node, DS_TRAIT_POOLS) && free_pool (&windows))
           && windows.axes[0].slide.padding == DS_PADDING_EXPLICIT)
    free_same_padding (&windows);
}
