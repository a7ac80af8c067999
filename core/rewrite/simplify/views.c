/* Views give the elements of a tensor another shape, in the same order. A run of them is one view, or none.
 */
#include "rewrite/simplify/arguments.h"

enum
{
  LONGEST_RUN = 32, /* that one round looks at */
};

static const DsTensor *find_viewed (DsRound *round, const DsTensor *tensor, int depth);

/* Whether it moves only axes of size 1. */
static gboolean
keeps_order (DsRound *round, const DsNode *transpose)
{
  DsShape shape = ds_round_shape (round, transpose->inputs[0]);
  int axes[DS_MAX_RANK], last = -1;

  if (!ds_read_permutation (round, transpose, shape.rank, axes))
    return FALSE;
  for (int i = 0; i < shape.rank; i++)
    if (!ds_is (shape.dims[axes[i]], 1))
      {
        if (axes[i] < last)
          return FALSE;
        last = axes[i];
      }
  return TRUE;
}

/* The outer tensor that a branch only gives another shape, or NULL. */
static const DsTensor *
find_viewed_by_branch (DsRound *round, const DsGraph *branch, int depth)
{
  const DsTensor *tensor = branch->n_outputs == 1 ? ds_round_resolve (round, branch->outputs[0]) : NULL;

  while (tensor != NULL && tensor->graph == branch)
    tensor = find_viewed (round, tensor, ++depth);
  return tensor;
}

/* A Gather or an Expand that keeps the number of elements only drops or adds axes of size 1. */
static gboolean
keeps_elements (DsRound *round, const DsNode *node)
{
  DsShape in = ds_round_shape (round, node->inputs[0]), out = ds_round_shape (round, node->outputs[0]);

  if (ds_node_is (node, "Gather"))
    return ds_shape_count_items (ds_round_shape (round, node->inputs[1])) == 1
           && ds_round_value (round, node->inputs[1])->items != NULL
           && ds_is (ds_shape_dim (in, ds_axis_normalize (ds_attribute_int (node, "axis", 0), in.rank)), 1);
  for (int i = 0; i < out.rank - in.rank; i++)
    if (!ds_is (out.dims[i], 1))
      return FALSE;
  return in.rank >= 0 && ds_shapes_are_equal (in, ds_shape_slice (out, out.rank - in.rank, out.rank));
}

/* The tensor of which the node's result is a view, or NULL. */
static const DsTensor *
find_input_if_view (DsRound *round, const DsNode *node, int depth)
{
  static const char *const plain[] = { "Reshape", "Squeeze", "Unsqueeze", "Flatten", "Identity" };
  gboolean is_view = FALSE;

  if (ds_node_is (node, "If") && node->n_subgraphs == 2 && node->n_outputs == 1)
    {
      const DsTensor *viewed = find_viewed_by_branch (round, node->subgraphs[0], depth);

      return viewed == find_viewed_by_branch (round, node->subgraphs[1], depth) ? viewed : NULL;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (plain); i++)
    is_view |= ds_node_is (node, plain[i]);
  if (ds_node_is (node, "Transpose"))
    is_view = keeps_order (round, node);
  else if (ds_node_is (node, "Gather") || ds_node_is (node, "Expand"))
    is_view = keeps_elements (round, node);
  return is_view ? ds_round_input (round, node, 0) : NULL;
}

static const DsTensor *
find_viewed (DsRound *round, const DsTensor *tensor, int depth)
{
  const DsNode *node =
      tensor->producer != NULL ? ds_round_producer (round, tensor, tensor->producer->op) : NULL;

  return node != NULL && depth < LONGEST_RUN ? find_input_if_view (round, node, depth) : NULL;
}

static gboolean
is_positive (DsExpr size)
{
  return ds_proves (ds_le (ds_int (1), size));
}

/* A 0 copies the input's dim. A -1 takes what is left, which needs all other dims to be positive. */
static gboolean
find_constant_target (DsShape in, DsShape out, gint64 *target)
{
  int open = -1;

  for (int i = 0; i < out.rank; i++)
    if (ds_is_int (out.dims[i]) && out.dims[i].constant > 0)
      target[i] = out.dims[i].constant;
    else if (ds_dims_are_equal (out.dims[i], ds_shape_dim (in, i)))
      target[i] = 0;
    else if (open < 0)
      target[open = i] = -1;
    else
      return FALSE;
  for (int i = 0; i < out.rank && open >= 0; i++)
    if (i != open && !is_positive (out.dims[i]))
      return FALSE;
  return out.rank >= 0;
}

static gboolean
reshape_by_constant (DsRound *round, const DsNode *node, const DsTensor *data)
{
  DsShape out = ds_round_shape (round, node->outputs[0]);
  gint64 target[DS_MAX_RANK];

  if (!find_constant_target (ds_round_shape (round, data), out, target))
    return FALSE;
  ds_rebuild_set_list (round->rebuild, ds_round_replace_by_node (round, node, "Reshape", 1, &data), "shape",
                       1, out.rank, target);
  return TRUE;
}

/* The axes of size 1 that `longer` has beyond `shorter`. Gives their number, or 0 if they differ otherwise.
 */
static guint
find_extra_axes (DsShape longer, DsShape shorter, gint64 *axes)
{
  int n_matched = 0;
  guint count = 0;

  for (int i = 0; i < longer.rank && shorter.rank < longer.rank; i++)
    if (n_matched < shorter.rank && ds_same (longer.dims[i], shorter.dims[n_matched]))
      n_matched++;
    else if (ds_is (longer.dims[i], 1))
      axes[count++] = i;
    else
      return 0;
  return n_matched == shorter.rank ? count : 0;
}

static gboolean
squeeze_or_unsqueeze (DsRound *round, const DsNode *node, const DsTensor *data)
{
  DsShape in = ds_round_shape (round, data), out = ds_round_shape (round, node->outputs[0]);
  gint64 axes[DS_MAX_RANK];
  guint count = in.rank > out.rank ? find_extra_axes (in, out, axes) : find_extra_axes (out, in, axes);

  if (count > 0)
    ds_rebuild_set_list (
        round->rebuild,
        ds_round_replace_by_node (round, node, in.rank > out.rank ? "Squeeze" : "Unsqueeze", 1, &data),
        "axes", 1, count, axes);
  return count > 0;
}

/* The target means the same for another input, unless it copies a dim in which the two differ. */
static gboolean
reshape_by_same_target (DsRound *round, const DsNode *node, const DsTensor *data)
{
  DsShape old = ds_round_shape (round, node->inputs[0]), in = ds_round_shape (round, data);
  DsList target = ds_round_list (round, node, "shape", 1);
  gboolean copies = ds_attribute_int (node, "allowzero", 0) == 0;

  for (int i = 0; i < target.length && copies; i++)
    if (!ds_proves (ds_ne (target.items[i], ds_int (0)))
        && !(i < MIN (old.rank, in.rank) && ds_dims_are_equal (old.dims[i], in.dims[i])))
      return FALSE;
  if (copies && target.length < 0)
    return FALSE;
  ds_rebuild_set_input (round->rebuild, node, 0, data);
  return TRUE;
}

static gboolean
view_directly (DsRound *round, const DsNode *node, const DsTensor *data)
{
  if (!ds_node_is (node, "Reshape"))
    return squeeze_or_unsqueeze (round, node, data) || reshape_by_constant (round, node, data);
  return reshape_by_constant (round, node, data) || squeeze_or_unsqueeze (round, node, data)
         || reshape_by_same_target (round, node, data);
}

static gboolean
has_computed_target (DsRound *round, const DsNode *node)
{
  const DsTensor *target = ds_node_is (node, "Reshape") ? ds_round_input (round, node, 1) : NULL;

  return target != NULL && ds_round_notes (round, target)->constant == NULL;
}

/* ONNX Runtime fuses attention only where it finds its mask, a matrix of whole numbers, unsqueezed twice. */
static gboolean
widens_mask (DsRound *round, const DsNode *node, const DsTensor *const *run, int length)
{
  const DsValue *value = ds_round_value (round, length == 2 ? run[1] : NULL);

  return value->shape.rank == 2 && !ds_elem_is_float (value->elem) && run[1]->role == DS_ROLE_INPUT
         && ds_round_shape (round, node->outputs[0]).rank == 4 && ds_node_is (node, "Unsqueeze")
         && ds_node_is (run[0]->producer, "Unsqueeze");
}

static gboolean
merge_views (DsRound *round, const DsNode *node)
{
  const DsTensor *run[LONGEST_RUN];
  DsShape out = ds_round_shape (round, node->outputs[0]);
  int length = 0;

  for (const DsTensor *data = find_input_if_view (round, node, 0); data != NULL && length < LONGEST_RUN;
       data = find_viewed (round, data, length))
    run[length++] = data;
  for (int i = length; i-- > 0;)
    if (ds_shapes_are_equal (ds_round_shape (round, run[i]), out))
      return ds_round_replace (round, node->outputs[0], run[i]);
  for (int i = length; i-- > 1 && !widens_mask (round, node, run, length);)
    if (view_directly (round, node, run[i]))
      return TRUE;
  if (length > 0 && (has_computed_target (round, node) || ds_node_is (node, "If")))
    return reshape_by_constant (round, node, run[0]) || squeeze_or_unsqueeze (round, node, run[0]);
  return FALSE;
}

const DsSimplificationRow ds_view_rewrites[] = {
  { "Expand", merge_views },    { "Flatten", merge_views },   { "Gather", merge_views },
  { "If", merge_views },        { "Reshape", merge_views },   { "Squeeze", merge_views },
  { "Transpose", merge_views }, { "Unsqueeze", merge_views }, { NULL },
};
