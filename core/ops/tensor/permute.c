/* Operators that put the elements of a tensor in another order. */
#include "ops/routes.h"
#include "ops/tensor/contents.h"
#include "ops/tensor/needs.h"
#include "ops/tensor/tables.h"

static gboolean
need_permutation (DsRule *rule, DsList perm, int rank)
{
  DsAxisSet axes;

  for (int i = 0; i < perm.length; i++)
    if (perm.items[i].constant < 0)
      {
        ds_rule_invalid (rule, _ ("the attribute 'perm' cannot hold a negative axis"));
        return FALSE;
      }
  if (rank >= 0 && rank != perm.length)
    {
      ds_rule_conflict (rule, _ ("the attribute 'perm' is for rank %d, and the input has rank %d"),
                        perm.length, rank);
      return FALSE;
    }
  return ds_need_axes (rule, perm, rank, DS_AXES_DISTINCT, &axes);
}

static void
infer_transpose (DsRule *rule)
{
  const DsValue *data = ds_rule_input (rule, 0);
  DsShape in = ds_rule_input_shape (rule, 0);
  DsList perm = ds_rule_numbers (rule, "perm");
  DsShape out = ds_rule_new_shape (rule, perm.length >= 0 ? perm.length : in.rank);
  int sources[DS_MAX_RANK];

  if (perm.length >= 0 && !need_permutation (rule, perm, in.rank))
    {
      ds_rule_output (rule, 0, data->elem, out);
      return;
    }

  for (int i = 0; i < out.rank; i++)
    {
      sources[i] = perm.length >= 0 ? ds_axis_at (perm, i, in.rank) : in.rank - 1 - i;
      out.dims[i] = in.dims[sources[i]];
    }

  DsExpr *items = ds_output_rearranged (rule, data, out);
  DsIndexMap map;

  if (items == NULL)
    return;

  ds_index_map_init (&map);
  for (int i = 0; i < out.rank; i++)
    ds_index_map_add_axes (&map, in, sources[i], sources[i] + 1);
  ds_index_map_read (&map, data->items, DS_UNKNOWN, items);
}

static DsExpr
need_block_size (DsRule *rule)
{
  gint64 size = ds_rule_int (rule, "blocksize", 0);

  if (ds_rule_need_attribute (rule, "blocksize") && size < 1)
    ds_rule_invalid (rule, _ ("the attribute 'blocksize' must be positive"));
  return size < 1 ? DS_UNKNOWN : ds_int (size);
}

static DsExpr
divide_evenly (DsRule *rule, DsExpr dim, DsExpr divisor, const char *what)
{
  return ds_rule_require (rule, ds_eq (ds_mod (dim, divisor), ds_int (0)), what) ? ds_floordiv (dim, divisor)
                                                                                 : DS_UNKNOWN;
}

static void
infer_depth_to_space (DsRule *rule)
{
  const DsExpr *in = ds_rule_input_ranked (rule, 0, 4).dims;
  DsExpr block = need_block_size (rule);
  DsExpr channels = divide_evenly (rule, in[1], ds_mul (block, block),
                                   N_ ("the channels must divide by the square of the block size"));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  DS_SHAPE (in[0], channels, ds_mul (in[2], block), ds_mul (in[3], block)));
}

static void
infer_space_to_depth (DsRule *rule)
{
  const DsExpr *in = ds_rule_input_ranked (rule, 0, 4).dims;
  DsExpr block = need_block_size (rule);
  DsExpr height = divide_evenly (rule, in[2], block, N_ ("the height must divide by the block size"));
  DsExpr width = divide_evenly (rule, in[3], block, N_ ("the width must divide by the block size"));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  DS_SHAPE (in[0], ds_mul (in[1], ds_mul (block, block)), height, width));
}

static void
infer_reverse_sequence (DsRule *rule)
{
  DsShape in = ds_rule_input_shape (rule, 0);
  DsExpr n_lengths = ds_shape_dim (ds_rule_input_ranked (rule, 1, 1), 0);
  gint64 batch_axis = ds_rule_int (rule, "batch_axis", 1);
  gint64 time_axis = ds_rule_int (rule, "time_axis", 0);

  if (!(batch_axis == 0 && time_axis == 1) && !(batch_axis == 1 && time_axis == 0))
    ds_rule_invalid (rule, _ ("one of 'batch_axis' and 'time_axis' must be 0, and the other 1"));
  else if (ds_need_min_rank (rule, in, 2))
    ds_rule_equal (rule, in.dims[batch_axis], n_lengths, N_ ("the batch size and the number of lengths"));
  ds_infer_like_input (rule);
}

static DsRoute
route_transpose (DsStart start)
{
  const Onnx__AttributeProto *perm = ds_node_find_attribute (start.operation->node, "perm");

  for (gsize to = 0; perm && to < MIN (perm->n_ints, DS_MAX_RANK); to++)
    if (perm->ints[to] == start.axis)
      return ds_kept ((int) to);
  return ds_kept (start.rank - 1 - start.axis);
}

static DsRoute
route_depth_to_space (DsStart start)
{
  return ds_along (start, start.axis > 0, start.axis == 1 ? DS_ROUTE_COMBINED : DS_ROUTE_MERGED);
}

static DsRoute
route_space_to_depth (DsStart start)
{
  return ds_along (start, start.axis > 0, start.axis == 1 ? DS_ROUTE_MERGED : DS_ROUTE_WINDOW);
}

static DsRoute
route_reverse_sequence (DsStart start)
{
  int batch_axis = ds_start_int (start, "batch_axis") != 0;

  return start.operand > 0 ? ds_kept (batch_axis)
                           : ds_along (start, start.axis == 1 - batch_axis, DS_ROUTE_COMBINED);
}

static const DsOperator rows[] = {
  { "DepthToSpace", 1, "T", "input -> output", infer_depth_to_space, DS_FAMILY_SHAPE, route_depth_to_space, 0,
    N_ ("Spreads channels out into blocks of pixels, which enlarges the image.") },
  { "DepthToSpace", 11, .defaults = "mode=DCR" },
  { "ReverseSequence", 10, "Tl", "input sequence_lens -> Y", infer_reverse_sequence, DS_FAMILY_SHAPE,
    route_reverse_sequence, 0, N_ ("Reverses each sequence of a batch, up to its own length."),
    "batch_axis=1 time_axis=0" },
  { "SpaceToDepth", 1, "T", "input -> output", infer_space_to_depth, DS_FAMILY_SHAPE, route_space_to_depth, 0,
    N_ ("Packs blocks of pixels into channels, which shrinks the image.") },
  { "Transpose", 1, "T", "data -> transposed", infer_transpose, DS_FAMILY_SHAPE, route_transpose, 0,
    N_ ("Puts the axes in another order.") },
  { NULL },
};

const DsOperatorTable ds_permute_table = { "", rows };
