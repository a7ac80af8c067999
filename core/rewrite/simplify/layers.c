/* Folds what scales or shifts the channels of a layer into the layer itself. */
#include "rewrite/simplify/constants.h"

#include <math.h>

/* A Conv, a ConvTranspose or a Gemm, and what is to become of each channel of its output. */
typedef struct
{
  const DsNode *node;
  DsShape output;
  gint64 n_channels;
  double *scales, *shifts;
} Layer;

/* In 16 bits, rounding the new weights would cost accuracy. */
static gboolean
find_layer (DsRound *round, const DsNode *node, guint index, Layer *layer)
{
  static const char *const ops[] = { "Conv", "ConvTranspose", "Gemm" };
  const DsValue *value = ds_round_value (round, node->inputs[index]);
  DsExpr n_channels = ds_shape_dim (value->shape, 1);

  layer->node = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (ops) && layer->node == NULL; i++)
    layer->node = ds_round_sole_producer (round, node, index, ops[i]);
  if (layer->node == NULL || node->opset < DS_FIRST_OPSET_WITH_BROADCASTING
      || (value->elem != DS_ELEM_FLOAT && value->elem != DS_ELEM_DOUBLE) || !ds_is_int (n_channels)
      || n_channels.constant < 1 || n_channels.constant > DS_MAX_GROWTH
      || ds_round_notes (round, ds_round_input (round, layer->node, 1))->constant == NULL)
    return FALSE;
  layer->output = value->shape;
  layer->n_channels = n_channels.constant;
  return TRUE;
}

static gboolean
store_finite (DsBlock *block, gint64 index, double real)
{
  ds_block_set (block, index, (DsNumber){ .real = real });
  return isfinite (block->elem == DS_ELEM_FLOAT ? (float) real : real);
}

static gboolean
scale_weights (DsRound *round, const Layer *layer, DsBlock *weights)
{
  const DsNode *node = layer->node;
  int channel_axis = ds_node_is (node, "Gemm") ? ds_attribute_int (node, "transB", 0) == 0
                                               : ds_node_is (node, "ConvTranspose");

  if (!ds_read_constant (round, ds_round_input (round, node, 1), weights) || weights->rank < 2
      || weights->count == 0
      || ds_block_get_size (weights) - ds_count_freed_bytes (round, node, 1) > DS_MAX_GROWTH)
    return FALSE;

  gint64 kernel_size = ds_block_count (weights, 2, weights->rank);
  gint64 n_groups = layer->n_channels / weights->dims[channel_axis];

  if (n_groups * weights->dims[channel_axis] != layer->n_channels || weights->dims[0] % n_groups != 0)
    return FALSE;
  for (gint64 row = 0, i = 0; row < weights->dims[0]; row++)
    {
      /* A transposed convolution has the channels of one group after another in its rows. */
      gint64 first = channel_axis == 0 ? row : row / (weights->dims[0] / n_groups) * weights->dims[1];

      for (gint64 column = 0; column < weights->dims[1]; column++)
        for (gint64 end = i + kernel_size; i < end; i++)
          if (!store_finite (weights, i,
                             ds_block_get (weights, i).real * layer->scales[first + channel_axis * column]))
            return FALSE;
    }
  return TRUE;
}

/* Gemm's bias may be any matrix, but is taken only if it is one row. */
static gboolean
shift_bias (DsRound *round, const Layer *layer, DsBlock *bias)
{
  const DsTensor *old = ds_round_input (round, layer->node, 2);
  double beta = ds_attribute_real (layer->node, "beta", 1);
  g_auto (DsBlock) stored = { 0 };

  if (old != NULL
      && (!ds_read_constant (round, old, &stored)
          || (stored.count != 1
              && (stored.count != layer->n_channels || stored.dims[stored.rank - 1] != stored.count))))
    return FALSE;
  ds_block_init (bias, ds_round_value (round, layer->node->outputs[0])->elem, 1, &layer->n_channels);
  for (gint64 i = 0; i < layer->n_channels; i++)
    {
      double before = old != NULL ? beta * ds_block_get_real (&stored, i % stored.count) : 0;

      if (!store_finite (bias, i, before * layer->scales[i] + layer->shifts[i]))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fold_into_layer (DsRound *round, const DsNode *node, const Layer *layer)
{
  g_auto (DsBlock) weights = { 0 };
  g_auto (DsBlock) bias = { 0 };
  gboolean scales = FALSE, has_bias = ds_round_input (round, layer->node, 2) != NULL;

  for (gint64 i = 0; i < layer->n_channels; i++)
    {
      scales |= layer->scales[i] != 1;
      has_bias |= layer->shifts[i] != 0;
    }
  if (!shift_bias (round, layer, &bias) || (scales && !scale_weights (round, layer, &weights)))
    return FALSE;

  const DsTensor *new_weights =
      scales ? ds_add_block (round, node, &weights) : ds_round_input (round, layer->node, 1);
  const DsTensor *new_bias = has_bias ? ds_add_block (round, node, &bias) : NULL;
  const DsNode *twin = ds_rebuild_copy_node_to (round->rebuild, layer->node, node);

  ds_rebuild_set_inputs (
      round->rebuild, twin, has_bias ? 3 : 2,
      (const DsTensor *[]){ ds_round_input (round, layer->node, 0), new_weights, new_bias });
  ds_rebuild_remove_attribute (round->rebuild, twin, "beta");
  return ds_round_replace (round, node->outputs[0], twin->outputs[0]);
}

static double *
start_channels (Layer *layer)
{
  layer->scales = g_new0 (double, 2 * layer->n_channels);
  layer->shifts = layer->scales + layer->n_channels;
  return layer->scales;
}

static gboolean
fold_normalization (DsRound *round, const DsNode *node)
{
  DsBlock statistics[4] = { 0 }; /* scale, bias, mean and variance */
  double epsilon = ds_attribute_real (node, "epsilon", 1e-5F);
  Layer layer;

  if (node->n_outputs != 1 || ds_attribute_int (node, "training_mode", 0) != 0
      || ds_attribute_int (node, "spatial", 1) != 1 || !find_layer (round, node, 0, &layer))
    return FALSE;

  g_autofree double *channels = start_channels (&layer);
  gboolean is_read = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (statistics) && is_read; i++)
    is_read = ds_read_constant (round, ds_round_input (round, node, i + 1), &statistics[i])
              && statistics[i].count == layer.n_channels;
  for (gint64 i = 0; i < layer.n_channels && is_read; i++)
    {
      channels[i] =
          ds_block_get_real (&statistics[0], i) / sqrt (ds_block_get_real (&statistics[3], i) + epsilon);
      layer.shifts[i] =
          ds_block_get_real (&statistics[1], i) - ds_block_get_real (&statistics[2], i) * channels[i];
    }
  for (guint i = 0; i < G_N_ELEMENTS (statistics); i++)
    ds_block_clear (&statistics[i]);
  return is_read && fold_into_layer (round, node, &layer);
}

/* Whether broadcasting gives one number to each channel, or one to all. */
static gboolean
is_by_channel (const Layer *layer, DsShape shape)
{
  for (int i = 0; i < shape.rank; i++)
    if (!ds_is (shape.dims[i], 1)
        && !(i + layer->output.rank - shape.rank == 1 && ds_is (shape.dims[i], layer->n_channels)))
      return FALSE;
  return shape.rank >= 0 && shape.rank <= layer->output.rank;
}

static gboolean
fold_operand (DsRound *round, const DsNode *node, guint index)
{
  gboolean divides = ds_node_is (node, "Div"), subtracts = ds_node_is (node, "Sub");
  gboolean multiplies = divides || ds_node_is (node, "Mul");
  g_auto (DsBlock) operand = { 0 };
  Layer layer;

  if ((divides && index == 0) || !find_layer (round, node, 1 - index, &layer)
      || !is_by_channel (&layer, ds_round_shape (round, node->inputs[index]))
      || !ds_read_constant (round, ds_round_input (round, node, index), &operand))
    return FALSE;

  g_autofree double *scales = start_channels (&layer);

  for (gint64 i = 0; i < layer.n_channels; i++)
    {
      double number = ds_block_get_real (&operand, i % operand.count);

      if (multiplies)
        scales[i] = divides ? 1 / number : number;
      else
        {
          scales[i] = subtracts && index == 0 ? -1 : 1;
          layer.shifts[i] = subtracts && index == 1 ? -number : number;
        }
    }
  return fold_into_layer (round, node, &layer);
}

static gboolean
fold_arithmetic (DsRound *round, const DsNode *node)
{
  return fold_operand (round, node, 1) || fold_operand (round, node, 0);
}

const DsSimplificationRow ds_layer_rewrites[] = {
  { "Add", fold_arithmetic }, { "BatchNormalization", fold_normalization },
  { "Div", fold_arithmetic }, { "Mul", fold_arithmetic },
  { "Sub", fold_arithmetic }, { NULL },
};
