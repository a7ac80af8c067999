/* Merges runs of Transpose and of Concat, and gives Expand a constant shape. */
#include "rewrite/simplify/arguments.h"
#include "rewrite/simplify/constants.h"

static gboolean
merge_transposes (DsRound *round, const DsNode *node)
{
  const DsNode *inner = ds_round_producer (round, ds_round_input (round, node, 0), "Transpose");
  int rank =
      MAX (ds_round_shape (round, node->inputs[0]).rank, ds_round_shape (round, node->outputs[0]).rank);
  int first[DS_MAX_RANK], second[DS_MAX_RANK];
  gint64 both[DS_MAX_RANK];
  gboolean moves = FALSE;

  if (inner == NULL || !ds_read_permutation (round, inner, rank, first)
      || !ds_read_permutation (round, node, rank, second))
    return FALSE;
  for (int i = 0; i < rank; i++)
    {
      both[i] = first[second[i]];
      moves |= both[i] != i;
    }

  const DsTensor *data = ds_round_input (round, inner, 0);

  if (!moves)
    return ds_round_replace (round, node->outputs[0], data);
  ds_rebuild_set_list (round->rebuild, ds_round_replace_by_node (round, node, "Transpose", 1, &data), "perm",
                       1, rank, both);
  return TRUE;
}

/* An axis that the input already has at its full size needs no more than a 1. */
static gboolean
settle_expand (DsRound *round, const DsNode *node)
{
  DsShape in = ds_round_shape (round, node->inputs[0]), out = ds_round_shape (round, node->outputs[0]);
  gint64 dims[DS_MAX_RANK];

  if (in.rank < 0 || out.rank < 0 || !ds_has_computed_arguments (round, node))
    return FALSE;
  for (int i = 0; i < out.rank; i++)
    if (ds_is_int (out.dims[i]))
      dims[i] = out.dims[i].constant;
    else if (ds_dims_are_equal (out.dims[i], ds_shape_dim (in, i - out.rank)))
      dims[i] = 1;
    else
      return FALSE;
  ds_rebuild_set_input (round->rebuild, node, 1, ds_add_ints (round, node, 1, out.rank, dims));
  return TRUE;
}

/* Drops the parts that are empty, and takes in those of a Concat along the same axis. */
static gboolean
flatten_concat (DsRound *round, const DsNode *node)
{
  int rank = ds_round_shape (round, node->outputs[0]).rank;
  int axis = ds_axis_normalize (ds_attribute_int (node, "axis", 1), rank);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  gboolean is_changed = node->n_inputs == 1;

  for (guint i = 0; i < node->n_inputs && axis >= 0; i++)
    {
      const DsNode *inner = ds_round_sole_producer (round, node, i, "Concat");

      if (ds_is (ds_shape_dim (ds_round_shape (round, node->inputs[i]), axis), 0))
        is_changed = TRUE;
      else if (inner != NULL && ds_axis_normalize (ds_attribute_int (inner, "axis", 1), rank) == axis)
        {
          for (guint k = 0; k < inner->n_inputs; k++)
            g_ptr_array_add (parts, (gpointer) ds_round_input (round, inner, k));
          is_changed = TRUE;
        }
      else
        g_ptr_array_add (parts, (gpointer) ds_round_input (round, node, i));
    }
  if (!is_changed || parts->len == 0)
    return FALSE;
  if (parts->len == 1)
    return ds_round_replace (round, node->outputs[0], parts->pdata[0]);
  ds_rebuild_set_inputs (round->rebuild, node, parts->len, (const DsTensor *const *) parts->pdata);
  return TRUE;
}

const DsSimplificationRow ds_move_rewrites[] = {
  { "Concat", flatten_concat },
  { "Expand", settle_expand },
  { "Transpose", merge_transposes },
  { NULL },
};
