/* Resize and Upsample. */
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

/* The input, the output so far, and the axes that the scales or the sizes speak of. */
typedef struct
{
  DsShape in, out;
  int n_axes;
  int axes[DS_MAX_RANK];
} Resizing;

/* `length` is that of the scales or the sizes, or -1. The resized dims of `out` start unknown.
 * FALSE if there is no more to find out. */
static gboolean
start_resizing (DsRule *rule, int length, Resizing *self)
{
  DsList axes = ds_rule_numbers (rule, "axes");

  self->in = ds_rule_input_shape (rule, 0);
  if (self->in.rank < 0 && axes.length <= 0)
    self->in = ds_rule_new_shape (rule, length);
  self->out = ds_rule_new_shape (rule, self->in.rank);
  self->n_axes = axes.length > 0 ? axes.length : self->in.rank;
  if (self->in.rank < 0)
    return FALSE;

  if (self->n_axes > self->in.rank || (length >= 0 && length != self->n_axes))
    {
      ds_rule_conflict (rule, _ ("the list of scales or sizes has length %d, and needs length %d"),
                        length >= 0 ? length : self->n_axes, MIN (self->n_axes, self->in.rank));
      return FALSE;
    }

  for (int i = 0; i < self->n_axes; i++)
    {
      self->axes[i] = axes.length > 0 ? ds_rule_check_axis (rule, axes.items[i].constant, self->in.rank) : i;
      if (self->axes[i] < 0)
        return FALSE;
    }

  self->out = ds_rule_copy_shape (rule, self->in);
  for (int i = 0; i < self->n_axes; i++)
    self->out.dims[self->axes[i]] = DS_UNKNOWN;
  return length >= 0;
}

/* ONNX Runtime multiplies in float32, where 10 * 0.7 is 7; exactly, the stored 0.7 gives 6.99999988. */
static DsExpr
scaled_size (DsRule *rule, DsExpr size, DsExpr scale)
{
  double number;
  gboolean is_constant = ds_to_double (scale, &number);

  if (ds_is (scale, 1))
    return size;
  if (is_constant && !(number > 0))
    {
      ds_rule_conflict (rule, _ ("a scale is %g, and must be above 0"), number);
      return DS_UNKNOWN;
    }

  ds_rule_require (rule, ds_lt (ds_int (0), scale), N_ ("a scale must be above 0"));

  DsExpr scaled = ds_floor (ds_rule_unround (rule, ds_real_mul (size, scale, DS_FLOAT32)));
  if (is_constant && !ds_is_whole (scale) && !ds_is_unknown (scaled)
      && !ds_proves_equal (scaled, ds_floor (ds_real_mul (size, scale, DS_FLOAT64))))
    return ds_rule_unportable_size (
        rule, scaled,
        N_ ("the size is multiplied by its scale in float32, and an exact product can "
            "round down to one less"));
  return scaled;
}

static DsShape
resize_by_scales (DsRule *rule, DsList scales)
{
  Resizing self;

  if (start_resizing (rule, scales.length, &self))
    for (int i = 0; i < self.n_axes; i++)
      self.out.dims[self.axes[i]] = scaled_size (rule, self.in.dims[self.axes[i]], scales.items[i]);
  return self.out;
}

/* One scale serves all axes: the least or the greatest of those that the sizes ask for. */
static void
keep_aspect_ratio (DsRule *rule, const Resizing *self, DsExpr (*choose) (DsExpr, DsExpr))
{
  DsExpr common = DS_UNKNOWN;

  for (int i = 0; i < self->n_axes; i++)
    {
      DsExpr size = self->in.dims[self->axes[i]];
      gboolean is_empty = !ds_is_unknown (size) && !ds_rule_assume (rule, ds_le (ds_int (1), size));
      DsExpr scale = is_empty ? ds_int (1) : ds_real_div (self->out.dims[self->axes[i]], size, DS_FLOAT32);

      common = i == 0 ? scale : choose (common, scale);
    }

  for (int i = 0; i < self->n_axes; i++)
    {
      DsExpr scaled = ds_real_mul (common, self->in.dims[self->axes[i]], DS_FLOAT32);
      self->out.dims[self->axes[i]] = ds_floor (ds_real_add (scaled, ds_real (0.5), DS_FLOAT64));
    }
}

static DsShape
resize_to_sizes (DsRule *rule, DsList sizes)
{
  const char *policy = ds_rule_string (rule, "keep_aspect_ratio_policy", "stretch");
  Resizing self;

  if (!start_resizing (rule, sizes.length, &self))
    return self.out;

  gboolean stretches = g_str_equal (policy, "stretch");
  for (int i = 0; i < self.n_axes; i++)
    {
      DsExpr is_empty = ds_eq (sizes.items[i], ds_int (0));

      ds_rule_require (rule, ds_or (ds_le (ds_int (1), self.in.dims[self.axes[i]]), is_empty),
                       N_ ("an empty axis cannot grow"));
      self.out.dims[self.axes[i]] = stretches ? ds_need_size (rule, sizes.items[i]) : sizes.items[i];
    }

  if (g_str_equal (policy, "not_larger"))
    keep_aspect_ratio (rule, &self, ds_min);
  else if (g_str_equal (policy, "not_smaller"))
    keep_aspect_ratio (rule, &self, ds_max);
  else if (!stretches)
    ds_rule_invalid (rule,
                     _ ("keep_aspect_ratio_policy is \"%s\", and must be stretch, not_larger or not_smaller"),
                     policy);
  return self.out;
}

/* The roi lists the starts and then the ends, as fractions of each axis. */
static void
note_ignored_roi (DsRule *rule)
{
  if (!g_str_equal (ds_rule_string (rule, "coordinate_transformation_mode", ""), "tf_crop_and_resize"))
    return;

  DsList roi = ds_rule_input_items (rule, 1);
  gboolean crops = roi.length < 0 && ds_rule_has_input (rule, 1);

  for (int i = 0; i < roi.length; i++)
    crops |= !ds_is (roi.items[i], i < roi.length / 2 ? 0 : 1);
  if (crops)
    ds_rule_portability (rule,
                         N_ ("the scales apply to the whole input, and the specification applies them to "
                             "the part that roi crops"));
}

/* Exporters often pass an empty tensor in place of an omitted input. */
static gboolean
may_hold_items (DsRule *rule, int index)
{
  return ds_rule_has_input (rule, index) && ds_shape_count_items (ds_rule_input_shape (rule, index)) != 0;
}

static gboolean
holds_items (DsRule *rule, int index)
{
  return ds_shape_count_items (ds_rule_input_shape (rule, index)) > 0;
}

static DsShape
resized_shape (DsRule *rule)
{
  enum
  {
    SCALES = 2,
    SIZES = 3,
  };

  if (holds_items (rule, SCALES) && holds_items (rule, SIZES))
    ds_rule_invalid (rule, _ ("it has both scales and sizes, and takes only one of them"));
  else if (holds_items (rule, SCALES) || (may_hold_items (rule, SCALES) && !may_hold_items (rule, SIZES)))
    {
      note_ignored_roi (rule);
      return resize_by_scales (rule, ds_rule_input_items (rule, SCALES));
    }
  else if (may_hold_items (rule, SIZES))
    return resize_to_sizes (rule, ds_rule_input_items (rule, SIZES));
  else
    ds_rule_invalid (rule, _ ("it has neither scales nor sizes"));
  return ds_rule_new_shape (rule, ds_rule_input_shape (rule, 0).rank);
}

static void
infer_resize (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), resized_shape (rule));
}

/* Upsample from opset 7, and Resize in opset 10. */
static void
infer_upsample (DsRule *rule)
{
  DsList scales = { -1, NULL };

  if (!ds_rule_list (rule, "scales", 1, &scales))
    ds_rule_need_attribute (rule, "scales");
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), resize_by_scales (rule, scales));
}

static void
infer_upsample_1 (DsRule *rule)
{
  const DsExpr scales[] = {
    ds_int (1),
    ds_int (1),
    ds_real (ds_rule_float (rule, "height_scale", 1)),
    ds_real (ds_rule_float (rule, "width_scale", 1)),
  };

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  resize_by_scales (rule, (DsList){ G_N_ELEMENTS (scales), scales }));
}

/* Whether the roi may leave out a part of the axis that stands at `item` in the lists. */
static gboolean
may_crop (DsStart start, int item)
{
  const Onnx__AttributeProto *mode =
      ds_node_find_attribute (start.operation->node, "coordinate_transformation_mode");
  DsList roi = ds_operation_items (start.operation, 1);
  const char *crops = "tf_crop_and_resize";

  return mode && mode->s.len == strlen (crops) && memcmp (mode->s.data, crops, mode->s.len) == 0
         && !(ds_is (ds_list_item (roi, item), 0) && ds_is (ds_list_item (roi, roi.length / 2 + item), 1));
}

static DsRoute
route_resize (DsStart start)
{
  int item = ds_operation_find_item (start.operation, start.axis);
  int scales = ds_node_find_input (start.operation->node, "scales");

  if (item >= 0 && may_crop (start, item))
    return ds_along (start, TRUE, DS_ROUTE_COMBINED);
  return ds_along (start,
                   item >= 0 && !ds_is (ds_operation_item (start.operation, "scales", scales, item), 1),
                   DS_ROUTE_RESIZED);
}

static const DsOperator rows[] = {
  { "Resize", 10, "TF", "X scales -> Y", infer_upsample, DS_FAMILY_POOLING, route_resize, DS_TRAIT_REAL_SIZES,
    N_ ("Resamples a tensor by scales, or to given sizes."), "mode=nearest" },
  { "Resize", 11, "T|FGl", "X roi scales sizes -> Y", infer_resize,
    .defaults = "coordinate_transformation_mode=half_pixel cubic_coeff_a=-0.75 exclude_outside=0 "
                "extrapolation_value=0 mode=nearest nearest_mode=round_prefer_floor" },
  { "Resize", 18,
    .defaults = "antialias=0 coordinate_transformation_mode=half_pixel cubic_coeff_a=-0.75 "
                "exclude_outside=0 extrapolation_value=0 keep_aspect_ratio_policy=stretch "
                "mode=nearest nearest_mode=round_prefer_floor" },
  { "Upsample", 1, "T", "X -> Y", infer_upsample_1, DS_FAMILY_POOLING, route_resize, DS_TRAIT_REAL_SIZES,
    N_ ("Enlarges a tensor by scales."), "mode=nearest" },
  { "Upsample", 7, .infer = infer_upsample },
  { "Upsample", 9, "TF", "X scales -> Y" },
  { NULL },
};

const DsOperatorTable ds_resize_rules = { "", rows };
