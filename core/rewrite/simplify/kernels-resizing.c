/* The kernel of Resize, as it is used on tables of positions: one axis at a time, with no crop or
 * antialiasing. */
#include "rewrite/simplify/kernels.h"

#include <math.h>

enum
{
  FIRST_OPSET_WITH_COORDINATES = 11,
  MOST_TAPS = 4,
};

typedef struct
{
  const DsNode *node;
  gint64 old_size, size;
  float scale;
} Axis;

/* What one place of the result is mixed from. */
typedef struct
{
  int count;
  gint64 places[MOST_TAPS];
  double weights[MOST_TAPS];
} Taps;

/* In float32, as ONNX Runtime has it, since the nearest place hangs on the last bit. NAN for other modes. */
static float
locate (const Axis *axis, gint64 place)
{
  static const char name[] = "coordinate_transformation_mode";
  float x = (float) place;

  if (ds_attribute_is (axis->node, name, "asymmetric", FALSE))
    return x / axis->scale;
  if (ds_attribute_is (axis->node, name, "align_corners", FALSE))
    return axis->size == 1 ? 0 : x * (float) (axis->old_size - 1) / (float) (axis->size - 1);
  if (ds_attribute_is (axis->node, name, "pytorch_half_pixel", FALSE))
    return axis->size == 1 ? 0 : (x + 0.5F) / axis->scale - 0.5F;
  return ds_attribute_is (axis->node, name, "half_pixel", TRUE) ? (x + 0.5F) / axis->scale - 0.5F : NAN;
}

static double
round_to_nearest (const DsNode *node, double x)
{
  if (ds_attribute_is (node, "nearest_mode", "floor", FALSE))
    return floor (x);
  if (ds_attribute_is (node, "nearest_mode", "ceil", FALSE))
    return ceil (x);
  return ds_attribute_is (node, "nearest_mode", "round_prefer_ceil", FALSE) ? floor (x + 0.5)
                                                                            : ceil (x - 0.5);
}

/* Keys' cubic convolution. */
static double
weigh_cubic (double distance, double a)
{
  if (distance <= 1)
    return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return a * (((distance - 5) * distance + 8) * distance - 4);
}

static gboolean
find_taps (const Axis *axis, gint64 place, Taps *taps)
{
  const DsNode *node = axis->node;
  double x = locate (axis, place);
  gboolean is_cubic = ds_attribute_is (node, "mode", "cubic", FALSE);

  if (!(fabs (x) <= DS_MAX_BLOCK_BYTES))
    return FALSE;
  taps->count = is_cubic ? 4 : ds_attribute_is (node, "mode", "linear", FALSE) ? 2 : 1;

  gint64 first = (gint64) (taps->count == 1 ? round_to_nearest (node, x) : floor (x) - is_cubic);

  for (int i = 0; i < taps->count; i++)
    {
      double distance = fabs (x - (double) (first + i));

      taps->places[i] = CLAMP (first + i, 0, axis->old_size - 1);
      taps->weights[i] = is_cubic ? weigh_cubic (distance, ds_attribute_real (node, "cubic_coeff_a", -0.75))
                         : taps->count == 2 ? 1 - distance
                                            : 1;
    }
  return TRUE;
}

static gboolean
resize_axis (const Axis *axis, int index, const DsBlock *from, DsBlock *to)
{
  gint64 n_rows = ds_block_count (from, 0, index), length = ds_block_count (from, index + 1, from->rank);
  Taps taps;

  for (gint64 place = 0; place < axis->size; place++)
    {
      if (!find_taps (axis, place, &taps))
        return FALSE;
      for (gint64 row = 0; row < n_rows; row++)
        for (gint64 i = 0; i < length; i++)
          {
            double sum = 0;

            for (int k = 0; k < taps.count; k++)
              sum += taps.weights[k]
                     * ds_block_get_real (from, (row * axis->old_size + taps.places[k]) * length + i);
            if (!isfinite (sum))
              return FALSE;
            ds_block_set (to, (row * axis->size + place) * length + i, (DsNumber){ .real = sum });
          }
    }
  return TRUE;
}

static gboolean
is_plain_resize (const DsKernelCall *call)
{
  const DsNode *node = call->node;

  return node->opset >= FIRST_OPSET_WITH_COORDINATES && call->output->elem == DS_ELEM_FLOAT
         && call->output->count > 0 && call->inputs[0].count > 0
         && ds_attribute_int (node, "antialias", 0) == 0 && ds_attribute_int (node, "exclude_outside", 0) == 0
         && ds_node_find_attribute (node, "axes") == NULL
         && ds_attribute_is (node, "keep_aspect_ratio_policy", "stretch", TRUE);
}

/* Runtimes differ in what they do with an axis whose size stays although its scale is not 1. */
static gboolean
run_resize (const DsKernelCall *call)
{
  const DsBlock *scales = ds_kernel_input (call, 2);
  DsBlock *output = call->output;
  g_auto (DsBlock) done = { 0 };

  if (!is_plain_resize (call))
    return FALSE;
  for (int i = 0; i < output->rank; i++)
    {
      const DsBlock *from = done.raw != NULL ? &done : &call->inputs[0];
      Axis axis = { call->node, from->dims[i], output->dims[i],
                    (float) output->dims[i] / (float) from->dims[i] };
      DsBlock sized = *from, next = { 0 };

      if (scales != NULL && scales->count == output->rank)
        axis.scale = (float) ds_block_get_real (scales, i);
      if (axis.scale == 1 && axis.size == axis.old_size)
        continue;
      sized.dims[i] = axis.size;

      gboolean is_done = axis.size != axis.old_size
                         && ds_block_init (&next, from->elem, from->rank, sized.dims)
                         && resize_axis (&axis, i, from, &next);

      ds_block_clear (&done);
      done = next;
      if (!is_done)
        return FALSE;
    }
  return ds_block_broadcast (output, done.raw != NULL ? &done : &call->inputs[0]);
}

const DsKernel ds_resizing_kernels[] = {
  { "Resize", run_resize },
  { NULL },
};
