/* Fourier transforms and their windows. The last axis holds a real number, or the two parts of a complex one.
 */
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

static DsExpr
count_bins (DsExpr length, gboolean one_sided)
{
  return one_sided ? ds_add (ds_floordiv (length, ds_int (2)), ds_int (1)) : length;
}

static void
need_real_or_complex (DsRule *rule, DsShape x)
{
  DsExpr parts = x.rank > 2 ? ds_shape_dim (x, -1) : ds_int (1);

  ds_rule_require (rule, ds_and (ds_le (ds_int (1), parts), ds_le (parts, ds_int (2))),
                   N_ ("the last dim must be 1 for real numbers, or 2 for complex ones"));
}

/* An attribute before opset 20, and an input from then on. -1 if it is unknown. */
static int
dft_axis (DsRule *rule, int rank)
{
  if (ds_rule_opset (rule) < 20)
    return ds_rule_axis (rule, "axis", 1, rank);

  DsExpr axis = ds_rule_input_scalar (rule, 2, ds_int (-2));
  return ds_is_int (axis) ? ds_rule_check_axis (rule, axis.constant, rank) : -1;
}

static void
infer_dft (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 2, DS_MAX_RANK);
  gboolean one_sided = ds_rule_int (rule, "onesided", 0) != 0;
  gboolean gives_reals = one_sided && ds_rule_int (rule, "inverse", 0) != 0;
  int axis = dft_axis (rule, x.rank);

  need_real_or_complex (rule, x);

  DsExpr given = axis >= 0 ? x.dims[axis] : DS_UNKNOWN;
  DsExpr length =
      ds_rule_input_scalar (rule, 1, gives_reals ? ds_mul (ds_sub (given, ds_int (1)), ds_int (2)) : given);
  DsExpr bins = count_bins (ds_need_size (rule, length), one_sided && !gives_reals);
  DsShape out = ds_rule_copy_shape (rule, x);

  if (x.rank == 2 && !gives_reals)
    {
      ds_rule_portability (rule,
                           N_ ("an input of rank 2 counts as a batch of real signals, and the output has one "
                               "more axis than the specification's"));
      out = ds_rule_copy_shape (rule, DS_SHAPE (x.dims[0], bins, DS_UNKNOWN));
    }

  /* With no length and both sides, every axis keeps its size, whichever is transformed. */
  for (int i = 0; i < out.rank - 1; i++)
    if (i == axis || (axis < 0 && (one_sided || ds_rule_has_input (rule, 1))))
      out.dims[i] = i == axis ? bins : DS_UNKNOWN;
  ds_shape_set (out, -1, ds_int (gives_reals ? 1 : 2));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* STFT: signals [batch, length, parts] give [batch, frames, bins, 2]. */
static void
infer_stft (DsRule *rule)
{
  DsShape signal = ds_input_of_rank (rule, 0, 2, 3);
  DsExpr length = ds_shape_dim (signal, 1);
  DsExpr step = ds_rule_input_scalar (rule, 1, DS_UNKNOWN);
  DsExpr frame = ds_rule_input_scalar (rule, 3, length);

  if (ds_rule_has_input (rule, 2))
    {
      DsExpr window = ds_rule_input_ranked (rule, 2, 1).dims[0];
      frame = ds_rule_has_input (rule, 3)
                  ? ds_rule_equal (rule, window, frame, N_ ("the window and frame_length"))
                  : window;
    }
  need_real_or_complex (rule, signal);
  ds_rule_at_most (rule, frame, length, N_ ("the frame and the signal"));

  DsExpr frames = ds_add (ds_floordiv (ds_sub (length, frame), step), ds_int (1));
  DsExpr bins = count_bins (frame, ds_rule_int (rule, "onesided", 1) != 0);

  /* onnx has another default than its specification. */
  if (ds_rule_int (rule, "onesided", -1) < 0)
    bins = ds_rule_unportable_size (rule, bins, NULL);
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  DS_SHAPE (ds_shape_dim (signal, 0), ds_need_size (rule, frames), ds_need_size (rule, bins),
                            ds_int (2)));
}

static DsExpr
size_input (DsRule *rule, int index)
{
  return ds_need_size (rule, ds_rule_input_scalar (rule, index, DS_UNKNOWN));
}

static void
infer_window (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "output_datatype", DS_ELEM_FLOAT),
                  DS_SHAPE (size_input (rule, 0)));
}

static void
infer_mel_weight_matrix (DsRule *rule)
{
  DsExpr mel_bins = size_input (rule, 0);

  ds_rule_output (rule, 0, ds_rule_type_attribute (rule, "output_datatype", DS_ELEM_FLOAT),
                  DS_SHAPE (count_bins (size_input (rule, 1), TRUE), mel_bins));
}

static DsRoute
route_dft (DsStart start)
{
  DsExpr axis = ds_int (start.operation->row->since < 20 ? ds_start_int (start, "axis") : -2);

  if (ds_operation_has (start.operation, 2))
    axis = ds_list_item (ds_operation_items (start.operation, 2), 0);
  return ds_along (start,
                   start.axis == start.rank - 1 || !ds_is_int (axis)
                       || start.axis == ds_axis_from_zero (axis.constant, start.rank),
                   DS_ROUTE_COMBINED);
}

static DsRoute
route_stft (DsStart start)
{
  return start.axis < 2 ? ds_along (start, start.axis == 1, DS_ROUTE_WINDOW) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "BlackmanWindow", 17, "i", "size -> output", infer_window, DS_FAMILY_ARITHMETIC, ds_route_combined, 0,
    N_ ("Makes a Blackman window, which tapers a frame of a signal."), "output_datatype=1 periodic=1" },
  { "DFT", 17, "F|i", "input dft_length -> output", infer_dft, DS_FAMILY_ARITHMETIC, route_dft, 0,
    N_ ("Gives the Fourier transform along one axis, or its inverse."), "axis=1 inverse=0 onesided=0" },
  { "DFT", 20, "F|il", "input dft_length axis -> output", .defaults = "inverse=0 onesided=0" },
  { "HammingWindow", 17, "i", "size -> output", infer_window, DS_FAMILY_ARITHMETIC, ds_route_combined, 0,
    N_ ("Makes a Hamming window, which tapers a frame of a signal."), "output_datatype=1 periodic=1" },
  { "HannWindow", 17, "i", "size -> output", infer_window, DS_FAMILY_ARITHMETIC, ds_route_combined, 0,
    N_ ("Makes a Hann window, which tapers a frame of a signal."), "output_datatype=1 periodic=1" },
  { "MelWeightMatrix", 17, "iiiFF",
    "num_mel_bins dft_length sample_rate lower_edge_hertz upper_edge_hertz -> output",
    infer_mel_weight_matrix, DS_FAMILY_ARITHMETIC, ds_route_combined, 0,
    N_ ("Makes the matrix that turns a spectrum into mel bands."), "output_datatype=1" },
  { "STFT", 17, "Fi|Fi", "signal frame_step window frame_length -> output", infer_stft, DS_FAMILY_ARITHMETIC,
    route_stft, 0, N_ ("Gives the Fourier transform of each frame of a signal."), "onesided=1" },
  { NULL },
};

const DsOperatorTable ds_signal_rules = { "", rows };
