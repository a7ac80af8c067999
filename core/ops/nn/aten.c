/* PyTorch's functions that stay in a model as ATen nodes. Each argument of the function is an input. */
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/tensor/needs.h"

/* The axis that an input names, or -1. */
static int
input_axis (DsRule *rule, int index, int fallback, int rank)
{
  DsExpr axis = ds_rule_input_scalar (rule, index, ds_int (fallback));

  return ds_is_int (axis) ? ds_rule_check_axis (rule, axis.constant, rank) : -1;
}

static DsShape
without_axis (DsRule *rule, DsShape shape, int axis)
{
  return ds_rule_concat_shapes (rule, ds_shape_slice (shape, 0, axis),
                                ds_shape_slice (shape, axis + 1, shape.rank));
}

static void
infer_embedding (DsRule *rule)
{
  DsShape table = ds_rule_input_ranked (rule, 0, 2);

  ds_need_indices (rule, ds_rule_input (rule, 1), table.dims[0]);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_rule_concat_shapes (rule, ds_rule_input_shape (rule, 1), DS_SHAPE (table.dims[1])));
}

/* PyTorch promotes two types that differ, so only one that both have is sure. */
static void
infer_broadcast (DsRule *rule)
{
  DsElem elem = ds_rule_input_type (rule, 0);

  ds_rule_output (rule, 0, elem == ds_rule_input_type (rule, 1) ? elem : DS_ELEM_UNKNOWN,
                  ds_rule_broadcast (rule, ds_rule_input_shape (rule, 0), ds_rule_input_shape (rule, 1)));
}

/* The two axes go, and the diagonal comes last. */
static void
infer_diagonal (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);
  DsExpr offset = ds_rule_input_scalar (rule, 1, ds_int (0));
  int rows = input_axis (rule, 2, 0, x.rank), columns = input_axis (rule, 3, 1, x.rank);
  DsShape out = ds_rule_new_shape (rule, x.rank - 1);

  if (rows >= 0 && rows == columns)
    ds_rule_conflict (rule, _ ("axis %d is named twice"), rows);
  else if (rows >= 0 && columns >= 0)
    {
      DsExpr length = ds_min (ds_add (x.dims[rows], ds_min (offset, ds_int (0))),
                              ds_sub (x.dims[columns], ds_max (offset, ds_int (0))));

      out = without_axis (rule, without_axis (rule, x, MAX (rows, columns)), MIN (rows, columns));
      out = ds_rule_concat_shapes (rule, out, DS_SHAPE (ds_max (length, ds_int (0))));
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* The arguments are the tensor, `dim` and `keepdim`. With no `dim`, all axes are reduced. */
static DsShape
reduced_shape (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  DsExpr keeps = ds_rule_input_scalar (rule, 2, ds_int (0));

  if (x.rank == 0 || (!ds_rule_has_input (rule, 1) && ds_is (keeps, 0)))
    return DS_SCALAR;
  if (!ds_is_int (keeps) || x.rank < 0)
    return DS_UNRANKED;

  int axis = ds_rule_has_input (rule, 1) ? input_axis (rule, 1, 0, x.rank) : -1;
  DsShape open = ds_rule_new_shape (rule, x.rank - !keeps.constant);

  for (int i = 0; i < open.rank && !ds_rule_has_input (rule, 1); i++)
    open.dims[i] = ds_int (1);
  if (axis < 0)
    return open;
  return keeps.constant ? ds_shape_with (rule, x, axis, ds_int (1)) : without_axis (rule, x, axis);
}

static void
infer_argmax (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_INT64, reduced_shape (rule));
}

/* max and min: of all elements, of two tensors, or along an axis with the indices. */
static void
infer_extreme (DsRule *rule)
{
  if (ds_rule_n_inputs (rule) == 2 && ds_rule_n_outputs (rule) == 1)
    {
      infer_broadcast (rule);
      return;
    }

  DsShape out = reduced_shape (rule);

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
  ds_rule_output (rule, 1, DS_ELEM_INT64, out);
}

static void
infer_multinomial (DsRule *rule)
{
  DsExpr count = ds_need_size (rule, ds_rule_input_scalar (rule, 1, DS_UNKNOWN));

  ds_rule_output (rule, 0, DS_ELEM_INT64, ds_shape_with (rule, ds_input_of_rank (rule, 0, 1, 2), -1, count));
}

/* The axis counts the windows, and a new last one holds each. */
static void
infer_unfold (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  int axis = x.rank > 0 ? input_axis (rule, 1, 0, x.rank) : -1;
  DsExpr size = ds_need_size (rule, ds_rule_input_scalar (rule, 2, DS_UNKNOWN));
  DsShape out = ds_rule_new_shape (rule, x.rank);

  if (axis >= 0 && ds_rule_at_most (rule, size, x.dims[axis], N_ ("the window and the axis")))
    out = ds_shape_with (
        rule, x, axis,
        ds_add (ds_floordiv (ds_sub (x.dims[axis], size), ds_rule_input_scalar (rule, 3, DS_UNKNOWN)),
                ds_int (1)));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), ds_rule_concat_shapes (rule, out, DS_SHAPE (size)));
}

/* An argument with a number for each spatial axis, or one for all. */
static DsExpr
along_axis (DsRule *rule, int index, int axis, DsExpr fallback)
{
  DsList list = ds_rule_input_items (rule, index);

  return !ds_rule_has_input (rule, index) || list.length == 0
             ? fallback
             : ds_list_item (list, list.length == 1 ? 0 : axis);
}

/* The kernel, the stride and the padding are the inputs 1 to 3. No window may start in the last padding. */
static void
infer_pool (DsRule *rule, int dilation, int ceil_mode)
{
  DsShape out = ds_rule_copy_shape (rule, ds_input_of_rank (rule, 0, 3, 4));
  DsExpr rounds_up = ds_rule_input_scalar (rule, ceil_mode, ds_int (0));

  for (int i = 0; i < 2; i++)
    {
      DsExpr kernel = along_axis (rule, 1, i, DS_UNKNOWN), stride = along_axis (rule, 2, i, kernel);
      DsExpr padding = along_axis (rule, 3, i, ds_int (0));
      DsExpr reach = ds_mul (ds_sub (kernel, ds_int (1)), along_axis (rule, dilation, i, ds_int (1)));
      DsExpr starts = ds_add (ds_shape_dim (out, i - 2), padding);
      DsExpr slack = ds_sub (ds_add (starts, padding), ds_add (reach, ds_int (1)));
      DsExpr count = ds_select (
          rounds_up, ds_min (ds_add (ds_ceildiv (slack, stride), ds_int (1)), ds_ceildiv (starts, stride)),
          ds_add (ds_floordiv (slack, stride), ds_int (1)));
      gboolean fits = ds_rule_require (rule, ds_le (ds_int (1), count),
                                       N_ ("the output must not be empty along a spatial axis"));

      ds_shape_set (out, i - 2, fits ? count : DS_UNKNOWN);
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
  ds_rule_output (rule, 1, DS_ELEM_INT64, out);
}

static void
infer_max_pool (DsRule *rule)
{
  infer_pool (rule, 4, 5);
}

static void
infer_average_pool (DsRule *rule)
{
  infer_pool (rule, -1, 4);
}

static void
infer_adaptive_pool (DsRule *rule)
{
  DsShape out = ds_rule_copy_shape (rule, ds_input_of_rank (rule, 0, 3, 4));

  for (int i = 0; i < 2; i++)
    ds_shape_set (out, i - 2, ds_need_size (rule, along_axis (rule, 1, i, DS_UNKNOWN)));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static void
infer_reverse_axes (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  DsShape out = ds_rule_new_shape (rule, x.rank);

  for (int i = 0; i < x.rank; i++)
    out.dims[i] = x.dims[x.rank - 1 - i];
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static void
infer_group_norm (DsRule *rule)
{
  DsExpr groups = ds_need_size (rule, ds_rule_input_scalar (rule, 6, DS_UNKNOWN));

  ds_infer_like_input (rule);
  for (int i = 1; i <= 2; i++)
    ds_rule_output (rule, i, ds_rule_input_type (rule, 0),
                    DS_SHAPE (ds_shape_dim (ds_rule_input_shape (rule, 0), 0), groups));
}

/* Without sizes, the last argument has the scales. */
static void
infer_upsample (DsRule *rule)
{
  DsShape out = ds_rule_copy_shape (rule, ds_input_of_rank (rule, 0, 3, 5));

  for (int i = 2; i < out.rank; i++)
    if (ds_rule_has_input (rule, 1))
      out.dims[i] = ds_need_size (rule, along_axis (rule, 1, i - 2, DS_UNKNOWN));
    else
      {
        DsExpr scale = along_axis (rule, MAX (ds_rule_n_inputs (rule) - 1, 1), i - 2, DS_UNKNOWN);

        out.dims[i] = ds_floor (ds_real_mul (out.dims[i], scale, DS_FLOAT64));
      }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

#define ATEN(name, signature, ports, infer, family, extra_traits, text)                                      \
  {                                                                                                          \
    name, 1, signature, ports, infer, family,                                                                \
        .traits = DS_TRAIT_UNLISTED | (extra_traits), .summary = (text),                                     \
        .unrouted = "only PyTorch runs it, so nothing could check a rewrite"                                 \
  }

#define NEAREST N_ ("Resizes by taking the nearest element.")
#define ALONG "self dim keepdim -> values indices"

static const DsOperator rows[] = {
  ATEN ("_adaptive_avg_pool2d", "F.", "self output_size -> result", infer_adaptive_pool, DS_FAMILY_POOLING, 0,
        N_ ("Averages over windows that give a fixed size.")),
  ATEN ("argmax", "T|..", "self dim keepdim -> result", infer_argmax, DS_FAMILY_POOLING, 0,
        N_ ("Finds the place of the greatest element.")),
  ATEN ("avg_pool2d", "T.|.....",
        "self kernel_size stride padding ceil_mode count_include_pad divisor_override -> result",
        infer_average_pool, DS_FAMILY_POOLING, 0, N_ ("Averages each window of an image.")),
  ATEN ("bitwise_or", "TU", "self other -> result", infer_broadcast, DS_FAMILY_ARITHMETIC, 0,
        N_ ("Joins the bits of two integers with OR.")),
  ATEN ("diagonal", "T|...", "self offset dim1 dim2 -> result", infer_diagonal, DS_FAMILY_SHAPE, 0,
        N_ ("Takes the diagonal of two axes.")),
  ATEN ("embedding", "Ti|...", "weight indices padding_idx scale_grad_by_freq sparse -> result",
        infer_embedding, DS_FAMILY_SHAPE, 0, N_ ("Looks up a row of a table for each index.")),
  ATEN ("max", "T|..", ALONG, infer_extreme, DS_FAMILY_POOLING, 0, N_ ("Takes the greatest elements.")),
  ATEN ("max_pool2d_with_indices", "T.|....",
        "self kernel_size stride padding dilation ceil_mode -> result indices", infer_max_pool,
        DS_FAMILY_POOLING, 0, N_ ("Takes the greatest element of each window, and its place.")),
  ATEN ("min", "T|..", ALONG, infer_extreme, DS_FAMILY_POOLING, 0, N_ ("Takes the least elements.")),
  ATEN ("multinomial", "F.|..", "self num_samples replacement generator -> result", infer_multinomial,
        DS_FAMILY_OTHER, DS_TRAIT_RANDOM, N_ ("Draws indices with given weights.")),
  ATEN ("native_group_norm", "F|.......", "input weight bias N C HxW group eps -> result mean rstd",
        infer_group_norm, DS_FAMILY_NORMALIZATION, 0,
        N_ ("Normalises groups of channels, and gives their statistics.")),
  ATEN ("numpy_T", "T", "self -> result", infer_reverse_axes, DS_FAMILY_SHAPE, 0,
        N_ ("Reverses the order of the axes.")),
  ATEN ("unfold", "T...", "self dimension size step -> result", infer_unfold, DS_FAMILY_SHAPE, 0,
        N_ ("Lists the windows along an axis.")),
  ATEN ("upsample_bicubic2d", "T|...*", "input output_size align_corners scales* -> result", infer_upsample,
        DS_FAMILY_POOLING, DS_TRAIT_REAL_SIZES, N_ ("Resizes by cubic interpolation.")),
  ATEN ("upsample_nearest1d", "T|..*", "input output_size scales* -> result", infer_upsample,
        DS_FAMILY_POOLING, DS_TRAIT_REAL_SIZES, NEAREST),
  ATEN ("upsample_nearest2d", "T|..*", "input output_size scales* -> result", infer_upsample,
        DS_FAMILY_POOLING, DS_TRAIT_REAL_SIZES, NEAREST),
  ATEN ("upsample_nearest3d", "T|..*", "input output_size scales* -> result", infer_upsample,
        DS_FAMILY_POOLING, DS_TRAIT_REAL_SIZES, NEAREST),
  { NULL },
};

const DsOperatorTable ds_aten_rules = { "org.pytorch.aten", rows };
