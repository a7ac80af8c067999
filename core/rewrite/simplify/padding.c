/* Folds a Pad that adds zeros into the convolution after it. */
#include "rewrite/simplify/arguments.h"

static gboolean
pads_with_zeros (DsRound *round, const DsNode *pad)
{
  DsList value = ds_round_list (round, pad, "constant_value", 2);

  return ds_attribute_is (pad, "mode", "constant", TRUE) && ds_attribute_real (pad, "value", 0) == 0
         && (value.length == 0 || (value.length == 1 && ds_is (value.items[0], 0)));
}

static gint64
get_item (DsList list, int index, gint64 fallback)
{
  return index < list.length ? list.items[index].constant : fallback;
}

/* Whether the padding is, at every size, what TensorFlow calls SAME. Runtimes lack that for dilated kernels,
 * and differ where a kernel is below its stride. */
static gboolean
is_same_padding (DsRound *round, const DsNode *conv, DsShape in, const DsExpr *pads)
{
  DsShape weights = ds_round_shape (round, conv->inputs[1]);
  DsList strides = ds_round_list (round, conv, "strides", G_MAXUINT);
  DsList dilations = ds_round_list (round, conv, "dilations", G_MAXUINT);

  for (int axis = 2; axis < in.rank; axis++)
    {
      DsExpr kernel = ds_shape_dim (weights, axis), stride = ds_int (get_item (strides, axis - 2, 1));
      DsExpr reach =
          ds_add (ds_mul (ds_sub (ds_ceildiv (in.dims[axis], stride), ds_int (1)), stride), kernel);
      DsExpr total = ds_sub (reach, in.dims[axis]), head = ds_floordiv (total, ds_int (2));

      if (get_item (dilations, axis - 2, 1) != 1 || !ds_proves (ds_le (stride, kernel))
          || !ds_proves (ds_le (ds_int (1), in.dims[axis])) || !ds_dims_are_equal (pads[axis], head)
          || !ds_dims_are_equal (pads[in.rank + axis], ds_sub (total, head)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fold_padding (DsRound *round, const DsNode *node)
{
  const DsNode *pad = ds_round_producer (round, ds_round_input (round, node, 0), "Pad");
  DsShape in = ds_round_shape (round, pad != NULL ? pad->inputs[0] : NULL);
  DsList own = ds_round_list (round, node, "pads", G_MAXUINT);
  DsExpr pads[2 * DS_MAX_RANK];
  gint64 numbers[2 * DS_MAX_RANK];
  guint count = 0;
  gboolean are_numbers = TRUE;

  if (in.rank < 3 || !pads_with_zeros (round, pad) || !ds_read_pads (round, pad, in.rank, pads)
      || !(ds_attribute_is (node, "auto_pad", "NOTSET", TRUE)
           || (ds_attribute_is (node, "auto_pad", "VALID", FALSE) && own.length == 0)))
    return FALSE;
  for (int i = 0; i < 2 * in.rank; i++)
    if (i % in.rank >= 2)
      {
        /* What a Pad cuts off would come back in the place of the convolution's own padding. */
        if (!ds_proves (ds_le (ds_int (0), pads[i])))
          return FALSE;
        pads[i] = ds_add (pads[i], ds_int (get_item (own, (int) count, 0)));
        are_numbers &= ds_is_int (pads[i]);
        numbers[count++] = pads[i].constant;
      }
    else if (!ds_is (pads[i], 0))
      return FALSE;
  if (!are_numbers && !is_same_padding (round, node, in, pads))
    return FALSE;

  DsArena *arena = ds_rebuild_arena (round->rebuild);

  ds_rebuild_set_input (round->rebuild, node, 0, ds_round_input (round, pad, 0));
  ds_rebuild_remove_attribute (round->rebuild, node, are_numbers ? "auto_pad" : "pads");
  if (are_numbers)
    ds_build_set_ints (arena, ds_rebuild_edit_node (round->rebuild, node), "pads", count, numbers);
  else
    ds_build_set_string (arena, ds_rebuild_edit_node (round->rebuild, node), "auto_pad", "SAME_UPPER");
  return TRUE;
}

const DsSimplificationRow ds_padding_rewrites[] = {
  { "Conv", fold_padding },
  { NULL },
};
