/* Kernels that move, pick or make elements, and compute nothing from them. */
#include "model/numbers.h"
#include "rewrite/simplify/arguments.h"
#include "rewrite/simplify/kernels.h"

static gboolean
run_view (const DsKernelCall *call)
{
  if (call->inputs[0].count != call->output->count || call->inputs[0].elem != call->output->elem)
    return FALSE;
  ds_block_copy (call->output, 0, &call->inputs[0], 0, call->output->count);
  return TRUE;
}

static gboolean
run_expand (const DsKernelCall *call)
{
  return ds_block_broadcast (call->output, &call->inputs[0]);
}

static gboolean
run_transpose (const DsKernelCall *call)
{
  int axes[DS_MAX_RANK];

  return ds_read_permutation (call->round, call->node, call->output->rank, axes)
         && ds_block_map (call->output, &call->inputs[0], axes, NULL, NULL);
}

static gint64
place_in_tile (int axis, gint64 i, gconstpointer block)
{
  return i % ((const DsBlock *) block)->dims[axis];
}

static gboolean
run_tile (const DsKernelCall *call)
{
  return ds_block_map (call->output, &call->inputs[0], NULL, place_in_tile, &call->inputs[0]);
}

static gint64
place_in_run (int axis, gint64 i, gconstpointer runs)
{
  const DsCut *cut = (const DsCut *) runs + axis;

  return cut->start + i * cut->step;
}

static gboolean
run_slice (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0];
  DsCut cuts[DS_MAX_RANK];

  if (!ds_read_cuts (call->round, call->node, data->rank, cuts))
    return FALSE;
  for (int i = 0; i < data->rank; i++)
    cuts[i].start = ds_cut_get_first (cuts[i], data->dims[i]);
  return ds_block_map (call->output, data, NULL, place_in_run, cuts);
}

static gboolean
run_split (const DsKernelCall *call)
{
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", 0), call->output->rank);
  DsCut cuts[DS_MAX_RANK];

  for (int i = 0; i < call->output->rank; i++)
    cuts[i] = (DsCut){ .step = 1 };
  for (guint i = 0; i < call->index && axis >= 0; i++)
    cuts[axis].start += ds_shape_dim (ds_round_shape (call->round, call->node->outputs[i]), axis).constant;
  return axis >= 0 && ds_block_map (call->output, &call->inputs[0], NULL, place_in_run, cuts);
}

static void
fill (DsBlock *block, const DsBlock *element)
{
  for (gint64 i = 0; i < block->count; i++)
    ds_block_copy (block, i, element, 0, 1);
}

typedef struct
{
  const DsBlock *data;
  DsExpr pads[2 * DS_MAX_RANK];
  gboolean is_constant, is_edge, is_wrap;
} Padding;

/* A place that a runtime would not take is put outside the data. */
static gint64
place_in_padding (int axis, gint64 i, gconstpointer data)
{
  const Padding *padding = data;
  gint64 size = padding->data->dims[axis], place = i - padding->pads[axis].constant;

  if (place >= 0 && place < size)
    return place;
  if (padding->is_constant)
    return -1;
  if (padding->is_edge)
    return CLAMP (place, 0, size - 1);
  place = padding->is_wrap ? place + (place < 0 ? size : -size) : place < 0 ? -place : 2 * (size - 1) - place;
  return place < 0 ? size : place;
}

static gboolean
run_pad (const DsKernelCall *call)
{
  const DsNode *node = call->node;
  const DsBlock *value = ds_kernel_input (call, 2);
  Padding padding = { &call->inputs[0], .is_constant = ds_attribute_is (node, "mode", "constant", TRUE),
                      ds_attribute_is (node, "mode", "edge", FALSE),
                      ds_attribute_is (node, "mode", "wrap", FALSE) };
  int rank = padding.data->rank;

  if (!ds_read_pads (call->round, node, rank, padding.pads)
      || !ds_list_is_ints ((DsList){ 2 * rank, padding.pads }))
    return FALSE;
  for (int i = 0; i < 2 * rank; i++)
    if (padding.pads[i].constant < (padding.is_constant ? -DS_MAX_BLOCK_BYTES : 0)
        || padding.pads[i].constant > DS_MAX_BLOCK_BYTES)
      return FALSE;
  if (value != NULL && (value->count != 1 || value->elem != call->output->elem))
    return FALSE;
  if (value != NULL)
    fill (call->output, value);
  else if (ds_attribute_real (node, "value", 0) != 0)
    return FALSE;
  return ds_block_map (call->output, padding.data, NULL, place_in_padding, &padding);
}

static gboolean
run_concat (const DsKernelCall *call)
{
  DsBlock *output = call->output;
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", 1), output->rank);

  if (axis < 0 || output->count == 0)
    return axis >= 0;

  gint64 n_rows = ds_block_count (output, 0, axis), row = output->count / n_rows, start = 0;

  for (guint i = 0; i < call->node->n_inputs; i++)
    {
      const DsBlock *part = &call->inputs[i];
      gint64 length = part->count / n_rows;

      if (start + length > row || part->elem != output->elem)
        return FALSE;
      for (gint64 k = 0; k < n_rows; k++)
        ds_block_copy (output, k * row + start, part, k * length, length);
      start += length;
    }
  return start == row;
}

/* Counts from the front. Negative if the index is out of range. */
static gint64
get_place (const DsBlock *indices, gint64 i, gint64 size)
{
  gint64 index = ds_block_get (indices, i).integer;

  return index >= size ? -1 : index < 0 ? MAX (index, -size - 1) + size : index;
}

static gboolean
run_gather (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0], *indices = &call->inputs[1];
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", 0), data->rank);
  gint64 n_rows = ds_block_count (data, 0, axis), length = ds_block_count (data, axis + 1, data->rank);

  for (gint64 i = 0; i < indices->count && axis >= 0; i++)
    {
      gint64 place = get_place (indices, i, data->dims[axis]);

      if (place < 0)
        return FALSE;
      for (gint64 row = 0; row < n_rows && length > 0; row++)
        ds_block_copy (call->output, (row * indices->count + i) * length, data,
                       (row * data->dims[axis] + place) * length, length);
    }
  return axis >= 0;
}

/* Gathers from the data or, if the kernel's variant is set, scatters updates into a copy of it. */
static gboolean
transfer (const DsKernelCall *call, gint64 item, gint64 place, gint64 length)
{
  const DsBlock *items = call->kernel->variant ? &call->inputs[2] : call->output;

  if (place < 0 || (item + 1) * length > items->count)
    return FALSE;
  if (call->kernel->variant)
    ds_block_copy (call->output, place * length, items, item * length, length);
  else
    ds_block_copy (call->output, item * length, &call->inputs[0], place * length, length);
  return TRUE;
}

static gboolean
start_transfer (const DsKernelCall *call)
{
  return !call->kernel->variant
         || (ds_attribute_is (call->node, "reduction", "none", TRUE) && run_view (call));
}

static gboolean
run_by_tuples (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0], *indices = &call->inputs[1];
  gint64 depth = indices->rank > 0 ? indices->dims[indices->rank - 1] : 0;

  if (depth < 1 || depth > data->rank || ds_attribute_int (call->node, "batch_dims", 0) != 0
      || !start_transfer (call))
    return FALSE;

  gint64 length = ds_block_count (data, (int) depth, data->rank);

  for (gint64 i = 0; i < indices->count / depth; i++)
    {
      gint64 place = 0;

      for (int axis = 0; axis < depth && place >= 0; axis++)
        {
          gint64 index = get_place (indices, i * depth + axis, data->dims[axis]);

          place = index < 0 ? -1 : place * data->dims[axis] + index;
        }
      if (!transfer (call, i, place, length))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run_by_elements (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0], *indices = &call->inputs[1];
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", 0), data->rank);

  if (axis < 0 || indices->rank != data->rank || !start_transfer (call))
    return FALSE;
  for (gint64 i = 0; i < indices->count; i++)
    {
      gint64 place = 0, stride = 1, rest = i;

      for (int k = data->rank; k-- > 0; rest /= indices->dims[k], stride *= data->dims[k])
        {
          gint64 index = k == axis ? get_place (indices, i, data->dims[k]) : rest % indices->dims[k];

          if (index < 0 || index >= data->dims[k])
            return FALSE;
          place += index * stride;
        }
      if (!transfer (call, i, place, 1))
        return FALSE;
    }
  return TRUE;
}

static gboolean
run_trilu (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0], *shift = ds_kernel_input (call, 1);
  gboolean is_upper = ds_attribute_int (call->node, "upper", 1) != 0;

  if (data->rank < 2 || (shift != NULL && shift->count != 1))
    return FALSE;

  gint64 k = shift != NULL ? ds_block_get (shift, 0).integer : 0;
  gint64 n_rows = data->dims[data->rank - 2], n_columns = data->dims[data->rank - 1];

  for (gint64 i = 0; i < data->count; i++)
    {
      gint64 diagonal = i % n_columns - i / n_columns % n_rows;

      if (is_upper ? diagonal >= k : diagonal <= k)
        ds_block_copy (call->output, i, data, i, 1);
    }
  return TRUE;
}

static gboolean
run_constant_of_shape (const DsKernelCall *call)
{
  const Onnx__AttributeProto *value = ds_node_find_attribute (call->node, "value");

  if (value == NULL)
    return TRUE;
  if (value->t == NULL || ds_tensor_proto_count (value->t) != 1
      || value->t->data_type != (int) call->output->elem)
    return FALSE;

  g_autoptr (GBytes) bytes = ds_model_read_payload (call->round->model, value->t, sizeof (DsNumber));

  if (bytes != NULL)
    fill (call->output, &(DsBlock){ call->output->elem, .raw = (guint8 *) g_bytes_get_data (bytes, NULL) });
  return bytes != NULL;
}

/* Reals are added up step by step, as ONNX Runtime does. */
static gboolean
run_range (const DsKernelCall *call)
{
  DsBlock *output = call->output;

  if (call->inputs[0].count != 1 || call->inputs[2].count != 1)
    return FALSE;

  DsNumber number = ds_block_get (&call->inputs[0], 0), step = ds_block_get (&call->inputs[2], 0);

  for (gint64 i = 0; i < output->count; i++)
    {
      ds_block_set (output, i, number);
      if (ds_elem_is_float (output->elem))
        number.real = ds_block_get (output, i).real + step.real;
      else
        number.integer = (gint64) ((guint64) number.integer + (guint64) step.integer);
    }
  return TRUE;
}

static gboolean
run_eye_like (const DsKernelCall *call)
{
  DsBlock *output = call->output;
  DsNumber one = ds_elem_is_float (output->elem) ? (DsNumber){ .real = 1 } : (DsNumber){ .integer = 1 };
  gint64 k = ds_attribute_int (call->node, "k", 0);

  for (gint64 i = 0; i < output->count && output->rank == 2; i++)
    if (i % output->dims[1] - i / output->dims[1] == k)
      ds_block_set (output, i, one);
  return output->rank == 2;
}

static gboolean
run_one_hot (const DsKernelCall *call)
{
  const DsBlock *indices = &call->inputs[0], *values = &call->inputs[2];
  DsBlock *output = call->output;
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", -1), output->rank);

  if (axis < 0 || values->count != 2 || !ds_elem_is_signed (indices->elem))
    return FALSE;

  gint64 depth = output->dims[axis], length = ds_block_count (output, axis + 1, output->rank);

  fill (output, values);
  for (gint64 i = 0; i < indices->count; i++)
    {
      gint64 place = get_place (indices, i, depth);

      if (place < 0)
        return FALSE;
      ds_block_copy (output, (i / length * depth + place) * length + i % length, values, 1, 1);
    }
  return TRUE;
}

const DsKernel ds_moving_kernels[] = {
  { "Concat", run_concat },
  { "ConstantOfShape", run_constant_of_shape },
  { "Expand", run_expand },
  { "EyeLike", run_eye_like },
  { "Flatten", run_view },
  { "Gather", run_gather },
  { "GatherElements", run_by_elements },
  { "GatherND", run_by_tuples },
  { "OneHot", run_one_hot },
  { "Pad", run_pad },
  { "Range", run_range },
  { "Reshape", run_view },
  { "Scatter", run_by_elements, TRUE },
  { "ScatterElements", run_by_elements, TRUE },
  { "ScatterND", run_by_tuples, TRUE },
  { "Slice", run_slice },
  { "Split", run_split },
  { "Squeeze", run_view },
  { "Tile", run_tile },
  { "Transpose", run_transpose },
  { "Trilu", run_trilu },
  { "Unsqueeze", run_view },
  { NULL },
};
