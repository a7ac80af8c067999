/* Pooling over windows and over whole images, and unpooling. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* ONNX Runtime rounds towards zero, which differs from the floor only if the window does not fit. */
static DsExpr
count_whole_windows (DsRule *rule, DsExpr padded, DsWindowAxis axis)
{
  DsExpr slack = ds_sub (padded, axis.span);

  if (ds_is (axis.stride, 1) || ds_is_unknown (slack)
      || ds_rule_assume_on (rule, DS_GROUND_SHORTCUT, ds_le (axis.span, padded)))
    return ds_add (ds_floordiv (slack, axis.stride), ds_int (1));

  DsExpr count = ds_add (ds_truncdiv (slack, axis.stride), ds_int (1));
  if (ds_is (count, 1))
    return ds_rule_unportable_size (
        rule, count,
        N_ ("the window is larger than the padded input, which gives one element where "
            "the specification gives none"));
  return count;
}

static DsExpr
count_begun_windows (DsExpr padded, DsWindowAxis axis)
{
  return ds_add (ds_ceildiv (ds_sub (padded, axis.span), axis.stride), ds_int (1));
}

/* ONNX Runtime chooses the padding as if there were no dilation. */
static DsExpr
pooled_size_same (DsRule *rule, DsExpr size, DsWindowAxis axis, gboolean ceil_mode)
{
  DsExpr target = ds_ceildiv (size, axis.stride);

  /* onnx finds a window in an empty axis. */
  if (ds_same (axis.span, axis.kernel))
    return ceil_mode || ds_is (size, 0) ? ds_rule_unportable_size (rule, target, NULL) : target;

  DsExpr padded = ds_add (ds_mul (ds_sub (target, ds_int (1)), axis.stride), axis.kernel);
  DsExpr count = ceil_mode ? count_begun_windows (padded, axis) : count_whole_windows (rule, padded, axis);
  if (!ds_is_unknown (count) && !ds_proves_equal (count, target))
    return ds_rule_unportable_size (
        rule, count,
        N_ ("SAME padding ignores the dilation, so the output is shorter than the "
            "specification's"));
  return count;
}

/* A last window that would start after the input is dropped. It can exist only if `overhang` is positive. */
static DsExpr
pooled_size_ceil (DsRule *rule, DsExpr padded, DsWindowAxis axis, DsPadding padding)
{
  DsExpr overhang = ds_max (ds_sub (ds_add (axis.tail, axis.stride), axis.span), ds_int (0));
  DsExpr count = count_begun_windows (ds_sub (padded, overhang), axis);

  if (ds_is_unknown (count))
    return count;

  if (padding == DS_PADDING_VALID)
    {
      if (!ds_proves_equal (count,
                            ds_add (ds_floordiv (ds_sub (padded, axis.span), axis.stride), ds_int (1))))
        return ds_rule_unportable_size (
            rule, count,
            N_ ("ceil_mode adds a partial window, although the specification ignores it "
                "with VALID padding"));
    }
  else if (ds_rule_opset (rule) < 22 && !ds_proves_equal (count, count_begun_windows (padded, axis)))
    return ds_rule_unportable_size (rule, count,
                                    N_ ("ceil_mode drops a last window that starts in the padding, which the "
                                        "specification counts before opset 22"));

  /* onnx rounds towards zero, and counts every begun window with VALID too. */
  gboolean is_disputed =
      ds_proves (ds_lt (padded, axis.span))
      || (padding == DS_PADDING_VALID && !ds_proves_equal (count, count_begun_windows (padded, axis)));

  return is_disputed ? ds_rule_unportable_size (rule, count, NULL) : count;
}

static DsExpr
pooled_size (DsRule *rule, DsExpr size, DsWindowAxis axis, DsPadding padding)
{
  gboolean ceil_mode = ds_rule_int (rule, "ceil_mode", 0) == 1;

  if (padding == DS_PADDING_SAME)
    return pooled_size_same (rule, size, axis, ceil_mode);

  DsExpr padded = ds_add (size, ds_add (axis.head, axis.tail));
  return ceil_mode ? pooled_size_ceil (rule, padded, axis, padding)
                   : count_whole_windows (rule, padded, axis);
}

/* The batch and the channels of `x`, with spatial dims for the caller to fill in. */
static DsShape
start_output (DsRule *rule, DsShape x, DsWindow *window)
{
  if (!ds_rule_need_attribute (rule, "kernel_shape") || !ds_window_read (rule, x.rank, window))
    return DS_UNRANKED;

  DsShape out = ds_rule_new_shape (rule, window->n_axes + 2);
  out.dims[0] = ds_shape_dim (x, 0);
  out.dims[1] = ds_shape_dim (x, 1);
  return out;
}

static void
need_filled_images (DsRule *rule, DsShape x)
{
  ds_need_elements (rule, x, 1, ds_eq (ds_shape_dim (x, 0), ds_int (0)), N_ ("only the batch can be empty"));
}

DsShape
ds_pool_shape (DsRule *rule, DsShape x)
{
  DsWindow window;
  DsShape out = start_output (rule, x, &window);

  need_filled_images (rule, x);
  for (int i = 2; i < out.rank; i++)
    {
      DsWindowAxis axis = ds_window_axis (&window, i - 2, DS_UNKNOWN);
      DsExpr size = pooled_size (rule, ds_shape_dim (x, i), axis, window.padding);

      if (ds_rule_require (rule, ds_le (ds_int (0), size),
                           N_ ("the input must not be much smaller than the window")))
        out.dims[i] = size;
    }
  return out;
}

/* MaxPool's second output has the index of each maximum. */
void
ds_infer_pool (DsRule *rule)
{
  DsShape out = ds_pool_shape (rule, ds_input_image (rule, 0));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
  ds_rule_output (rule, 1, DS_ELEM_INT64, out);
}

DsShape
ds_global_pool_shape (DsRule *rule, DsShape x)
{
  DsShape out = ds_rule_copy_shape (rule, x);

  for (int i = 2; i < out.rank; i++)
    out.dims[i] = ds_int (1);
  return out;
}

void
ds_infer_global_pool (DsRule *rule)
{
  need_filled_images (rule, ds_input_image (rule, 0));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_global_pool_shape (rule, ds_input_image (rule, 0)));
}

/* MaxUnpool: the extent that the windows cover, unless an input gives the whole shape. */
static void
infer_max_unpool (DsRule *rule)
{
  DsShape x = ds_input_image (rule, 0);
  DsWindow window;
  DsShape out = start_output (rule, x, &window);

  ds_need_shape (rule, 1, x, N_ ("the dims of the indices and of the input"));
  if (ds_rule_has_input (rule, 2))
    {
      DsShape given = ds_shape_from_input (rule, 2);
      out = given.rank >= 0 ? given : ds_rule_new_shape (rule, out.rank);
    }
  else
    for (int i = 2; i < out.rank; i++)
      out.dims[i] = ds_need_size (
          rule, ds_window_extent (ds_window_axis (&window, i - 2, DS_UNKNOWN), ds_shape_dim (x, i)));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* A second operand is a mask, which stretches over the batch and the channels. */
static DsRoute
route_pool (DsStart start)
{
  gboolean slides = ds_node_has_trait (start.operation->node, DS_TRAIT_SLIDES);

  if (start.axis == 0 || start.axis == ds_find_channel_axis (start))
    return start.operand == 0 ? ds_kept (start.axis) : ds_stretched (start.axis);
  return ds_along (start, TRUE, slides ? DS_ROUTE_WINDOW : DS_ROUTE_COMBINED);
}

/* The indices are taken to come from a MaxPool, so that each points into its own window. */
static DsRoute
route_max_unpool (DsStart start)
{
  if (start.operand > 1)
    return DS_COMBINED;
  return (DsRoute){ start.axis < 2 ? DS_ROUTE_KEPT : DS_ROUTE_WINDOW, start.axis };
}

static const DsOperator rows[] = {
  { "AveragePool", 1, "F", "X -> Y", ds_infer_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_SLIDES | DS_TRAIT_POOLS, N_ ("Averages each window of an image."), "auto_pad=NOTSET",
    .global = "GlobalAveragePool" },
  { "AveragePool", 7, .defaults = "auto_pad=NOTSET count_include_pad=0" },
  { "AveragePool", 10, .defaults = "auto_pad=NOTSET ceil_mode=0 count_include_pad=0" },
  { "GlobalAveragePool", 1, "F", "X -> Y", ds_infer_global_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_POOLS | DS_TRAIT_REDUCES, N_ ("Averages each channel over the whole image.") },
  { "GlobalLpPool", 1, "F", "X -> Y", ds_infer_global_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_POOLS | DS_TRAIT_REDUCES, N_ ("Gives the Lp norm of each channel over the whole image."),
    "p=2" },
  { "GlobalMaxPool", 1, "F", "X -> Y", ds_infer_global_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_POOLS | DS_TRAIT_REDUCES,
    N_ ("Takes the largest element of each channel over the whole image.") },
  { "LpPool", 1, "F", "X -> Y", ds_infer_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_SLIDES | DS_TRAIT_POOLS, N_ ("Gives the Lp norm of each window of an image."),
    "auto_pad=NOTSET p=2", .global = "GlobalLpPool" },
  { "LpPool", 18, .defaults = "auto_pad=NOTSET ceil_mode=0 p=2" },
  { "MaxPool", 1, "T", "X -> Y", ds_infer_pool, DS_FAMILY_POOLING, route_pool,
    DS_TRAIT_SLIDES | DS_TRAIT_POOLS, N_ ("Takes the largest element of each window of an image."),
    "auto_pad=NOTSET", .global = "GlobalMaxPool" },
  { "MaxPool", 8, .ports = "X -> Y Indices", .defaults = "auto_pad=NOTSET storage_order=0" },
  { "MaxPool", 10, .defaults = "auto_pad=NOTSET ceil_mode=0 storage_order=0" },
  { "MaxUnpool", 9, "Fl|l", "X I output_shape -> output", infer_max_unpool, DS_FAMILY_POOLING,
    route_max_unpool, DS_TRAIT_SLIDES | DS_TRAIT_TRANSPOSED,
    N_ ("Puts pooled elements back where MaxPool found them, with zeros between.") },
  { NULL },
};

const DsOperatorTable ds_pool_rules = { "", rows };
