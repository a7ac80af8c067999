/* Convolutions, forwards and transposed, and Col2Im. */
#include "ops/costs.h"
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* Reads the window of the input `x` and the weights `w`, either of which may give the rank. */
static gboolean
read_filter (DsRule *rule, DsShape x, DsShape w, DsWindow *window)
{
  if (x.rank >= 0 && w.rank >= 0 && x.rank != w.rank)
    {
      ds_rule_conflict (rule, _ ("the input has rank %d, and the weights have rank %d"), x.rank, w.rank);
      return FALSE;
    }
  if (!ds_window_read (rule, MAX (x.rank, w.rank), window))
    return FALSE;

  for (int i = 0; i < window->kernel.length; i++)
    ds_rule_equal (rule, window->kernel.items[i], ds_shape_dim (w, 2 + i),
                   N_ ("kernel_shape and the weights' kernel"));
  return TRUE;
}

static DsExpr
convolved_size (DsRule *rule, DsExpr size, DsWindowAxis axis, DsPadding padding)
{
  if (padding == DS_PADDING_SAME)
    {
      if (!ds_rule_assume (rule, ds_le (ds_int (1), axis.kernel)))
        return DS_UNKNOWN;
      ds_rule_require (rule, ds_le (ds_int (1), size),
                       N_ ("the input must not be empty along a spatial axis"));
      return ds_ceildiv (size, axis.stride);
    }

  DsExpr padded = ds_add (size, ds_add (axis.head, axis.tail));
  if (!ds_rule_at_most (rule, axis.span, padded, N_ ("the kernel and the padded input")))
    return DS_UNKNOWN;
  return ds_add (ds_floordiv (ds_sub (padded, axis.span), axis.stride), ds_int (1));
}

/* The weights are [M, C/group, k1, k2...]. ONNX Runtime never looks at the shape of the bias. */
DsShape
ds_conv_shape (DsRule *rule, DsShape x, DsShape w)
{
  DsExpr groups = ds_count_attribute (rule, "group", 1);
  DsWindow window;

  if (!read_filter (rule, x, w, &window))
    return DS_UNRANKED;

  ds_rule_equal (rule, ds_shape_dim (x, 1), ds_mul (ds_shape_dim (w, 1), groups),
                 N_ ("the input's channels and those that the weights take"));
  ds_need_quotient (rule, ds_shape_dim (w, 0), groups, N_ ("the filters must divide into the groups"));

  DsShape out = ds_rule_new_shape (rule, window.n_axes + 2);
  out.dims[0] = ds_shape_dim (x, 0);
  out.dims[1] = ds_shape_dim (w, 0);
  for (int i = 2; i < out.rank; i++)
    out.dims[i] = convolved_size (rule, ds_shape_dim (x, i),
                                  ds_window_axis (&window, i - 2, ds_shape_dim (w, i)), window.padding);
  return out;
}

static DsShape
convolve_inputs (DsRule *rule, int x, int w)
{
  return ds_conv_shape (rule, ds_input_image (rule, x), ds_input_image (rule, w));
}

void
ds_infer_conv (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), convolve_inputs (rule, 0, 1));
}

static void
infer_conv_integer (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_INT32, convolve_inputs (rule, 0, 1));
}

static void
infer_qlinear_conv (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 7), convolve_inputs (rule, 0, 3));
}

/* SAME aims at size * stride, but ONNX Runtime only ever crops to reach it. */
static DsExpr
transposed_size (DsRule *rule, DsExpr size, DsWindowAxis axis, DsPadding padding, DsExpr extra)
{
  if (padding != DS_PADDING_SAME)
    return ds_add (ds_window_extent (axis, size), extra);

  DsExpr shortfall = ds_max (ds_sub (axis.stride, ds_add (axis.span, extra)), ds_int (0));
  DsExpr reached = ds_sub (ds_mul (size, axis.stride), shortfall);

  if (ds_is_int (shortfall) && shortfall.constant > 0)
    return ds_rule_unportable_size (
        rule, reached,
        N_ ("with SAME padding and a kernel below the stride, the output is shorter than "
            "the specification's input times stride"));
  return ds_is (extra, 0) ? reached : ds_rule_unportable_size (rule, reached, NULL);
}

/* The weights are [C, M/group, k1, k2...]. */
DsShape
ds_conv_transpose_shape (DsRule *rule, DsShape x, DsShape w, const DsList *pads)
{
  DsExpr groups = ds_count_attribute (rule, "group", 1);
  DsList extra = ds_rule_numbers (rule, "output_padding");
  DsList given = ds_rule_numbers (rule, "output_shape");
  DsWindow window;

  if (!read_filter (rule, x, w, &window))
    return DS_UNRANKED;
  if (pads != NULL)
    window.pads = *pads;

  DsExpr channels = ds_rule_equal (rule, ds_shape_dim (x, 1), ds_shape_dim (w, 0),
                                   N_ ("the input's channels and those that the weights take"));
  ds_need_quotient (rule, channels, groups, N_ ("the channels must divide into the groups"));

  DsShape out = ds_rule_new_shape (rule, window.n_axes + 2);
  out.dims[0] = ds_shape_dim (x, 0);
  out.dims[1] = ds_mul (ds_shape_dim (w, 1), groups);
  for (int i = 2; i < out.rank; i++)
    {
      DsWindowAxis axis = ds_window_axis (&window, i - 2, ds_shape_dim (w, i));
      DsExpr size;

      /* output_shape may start with the batch and the channels, which are ignored. */
      if (given.length > 0)
        size = ds_list_item (given, given.length == window.n_axes ? i - 2 : i);
      else
        size = transposed_size (rule, ds_shape_dim (x, i), axis, window.padding,
                                extra.length > 0 ? ds_list_item (extra, i - 2) : ds_int (0));

      /* onnx drops this axis and the rest. */
      if (given.length > 0 && ds_is_int (ds_shape_dim (x, i)) && ds_shape_dim (x, i).constant > size.constant)
        ds_rule_portability (rule, NULL);
      if (ds_rule_require (rule, ds_le (ds_int (1), size),
                           N_ ("the output must not be empty along a spatial axis")))
        out.dims[i] = size;
    }
  return out;
}

static void
infer_conv_transpose (DsRule *rule)
{
  DsShape out = ds_conv_transpose_shape (rule, ds_input_image (rule, 0), ds_input_image (rule, 1), NULL);

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), out);
}

/* Col2Im: columns [N, C * block, L] are added back into images [N, C, image_shape...]. */
static void
infer_col2im (DsRule *rule)
{
  DsShape columns = ds_rule_input_ranked (rule, 0, 3);
  DsShape image = ds_shape_from_input (rule, 1);
  DsShape block = ds_shape_from_input (rule, 2);
  DsExpr channels = ds_floordiv (columns.dims[1], ds_shape_product (block, 0, block.rank));

  if (image.rank < 0)
    image = ds_rule_new_shape (rule, block.rank);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_rule_concat_shapes (rule, DS_SHAPE (columns.dims[0], channels), image));
}

/* Whether each place of the output reads just the same place of the input. */
static gboolean
is_pointwise (DsStart start)
{
  DsSlide slide;

  return ds_operation_slide (start.operation, start.axis, &slide) && ds_is (slide.kernel, 1)
         && slide.stride == 1 && slide.head == 0 && slide.tail == 0
         && !ds_start_has_attribute (start, "output_shape")
         && !ds_start_has_attribute (start, "output_padding")
         && ds_node_find_input (start.operation->node, "Pads") < 0;
}

/* After the input, the weights and the bias, a fused convolution has a tensor to add. */
static DsRoute
route_conv (DsStart start)
{
  int channels = ds_find_channel_axis (start);
  int filters = ds_node_has_trait (start.operation->node, DS_TRAIT_TRANSPOSED);

  switch (start.operand)
    {
    case 0:
      return start.axis == channels
                 ? DS_COMBINED
                 : ds_along (start, start.axis > 0 && !is_pointwise (start), DS_ROUTE_WINDOW);
    case 1:
      return start.axis == filters && ds_start_int (start, "group") == 1 ? ds_kept (channels) : DS_COMBINED;
    case 2:
      return ds_kept (channels);
    default:
      return ds_kept (start.axis);
    }
}

/* The offsets and the mask have an entry for each place of the output, and may reach anywhere. */
static DsRoute
route_deform_conv (DsStart start)
{
  if (ds_start_is (start, "offset mask"))
    return start.axis == 1 ? DS_COMBINED : ds_kept (start.axis);
  return ds_along (start, start.axis > 0, DS_ROUTE_COMBINED);
}

/* The weights hold, after their first axis, what meets each element: of the output or, if transposed, of the
 * input. */
static void
cost_conv (const DsOperation *operation, DsCounter *counter)
{
  gboolean is_transposed = operation->row->traits & DS_TRAIT_TRANSPOSED;

  ds_count (counter, is_transposed ? ds_operation_shape (operation, 0) : ds_operation_result (operation, 0),
            ds_shape_rest (ds_operation_shape (operation, 1)));
}

static const DsOperator rows[] = {
  { "Col2Im", 18, "Tll", "input image_shape block_shape -> output", infer_col2im, DS_FAMILY_SHAPE,
    ds_route_samples, 0, N_ ("Adds columns of patches back into images.") },
  { "Conv", 1, "FF|F", "X W B -> Y", ds_infer_conv, DS_FAMILY_LAYER, route_conv, DS_TRAIT_SLIDES,
    N_ ("Slides learned filters over an image or a signal."), "auto_pad=NOTSET group=1", .cost = cost_conv },
  { "ConvInteger", 10, "TU|TU", "x w x_zero_point w_zero_point -> y", infer_conv_integer, DS_FAMILY_LAYER,
    .twin = "Conv(x w)", .defaults = "auto_pad=NOTSET group=1" },
  { "ConvTranspose", 1, "FF|F", "X W B -> Y", infer_conv_transpose, DS_FAMILY_LAYER, route_conv,
    DS_TRAIT_SLIDES | DS_TRAIT_TRANSPOSED,
    N_ ("Spreads each pixel over a window through learned filters, which usually enlarges the image."),
    "auto_pad=NOTSET group=1", .cost = cost_conv },
  { "DeformConv", 19, "FFF|FF", "X W offset B mask -> Y", ds_infer_conv, DS_FAMILY_LAYER, route_deform_conv,
    DS_TRAIT_SLIDES, N_ ("Slides learned filters whose taps are moved by offsets."), "group=1 offset_group=1",
    .cost = cost_conv },
  { "QLinearConv", 10, "TFTUFUFV|i",
    "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B -> y", infer_qlinear_conv,
    DS_FAMILY_LAYER, .twin = "Conv(x w B)", .defaults = "auto_pad=NOTSET group=1" },
  { NULL },
};

const DsOperatorTable ds_conv_rules = { "", rows };
