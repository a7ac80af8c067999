/* Sampling grids, regions of interest, box selection and image decoding. */
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"

/* GridSample: images [N, C, D...] read at the points [N, E..., number of Ds] give [N, C, E...]. */
void
ds_infer_grid_sample (DsRule *rule)
{
  int rank = MAX (ds_input_image (rule, 0).rank, ds_input_image (rule, 1).rank);
  DsShape out = ds_rule_new_shape (rule, rank);

  if (rank >= 0)
    {
      DsShape x = ds_rule_input_ranked (rule, 0, rank);
      DsShape grid = ds_rule_input_ranked (rule, 1, rank);

      ds_rule_equal (rule, grid.dims[rank - 1], ds_int (rank - 2),
                     N_ ("the grid's last dim and the number of spatial axes"));
      out.dims[0] =
          ds_rule_equal (rule, x.dims[0], grid.dims[0], N_ ("the batches of the input and the grid"));
      out.dims[1] = x.dims[1];
      for (int i = 2; i < rank; i++)
        out.dims[i] = grid.dims[i - 1];
    }
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

/* AffineGrid: a size [N, C, D...] gives the points [N, D..., number of Ds]. */
static void
infer_affine_grid (DsRule *rule)
{
  DsExpr n_axes = ds_rule_input_ranked (rule, 0, 3).dims[1];
  DsShape size = ds_shape_from_input (rule, 1);

  if (size.rank < 0 && (ds_is (n_axes, 2) || ds_is (n_axes, 3)))
    size = ds_rule_new_shape (rule, n_axes.constant + 2);
  if (size.rank >= 0 && size.rank != 4 && size.rank != 5)
    {
      ds_rule_conflict (rule, _ ("the size has length %d, and needs length 4 or 5"), size.rank);
      size = DS_UNRANKED;
    }

  DsShape out = ds_to_channels_last (rule, size);
  ds_shape_set (out, -1, ds_int (out.rank - 2));
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), out);
}

static void
infer_roi_align (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 4);
  DsShape boxes = ds_rule_input_ranked (rule, 1, 2);
  DsShape images = ds_rule_input_ranked (rule, 2, 1);
  DsExpr count =
      ds_rule_equal (rule, boxes.dims[0], images.dims[0], N_ ("the numbers of boxes and of batch indices"));

  ds_rule_equal (rule, boxes.dims[1], ds_int (4), N_ ("the length of a box and its 4 coordinates"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (count, x.dims[1],
                            ds_need_size (rule, ds_int (ds_rule_int (rule, "output_height", 1))),
                            ds_need_size (rule, ds_int (ds_rule_int (rule, "output_width", 1)))));
}

static void
infer_max_roi_pool (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 4);
  DsShape boxes = ds_rule_input_ranked (rule, 1, 2);
  DsList pooled = ds_rule_numbers (rule, "pooled_shape");

  if (pooled.length != 2)
    ds_rule_invalid (rule, _ ("attribute %s must have length %d"), "pooled_shape", 2);
  ds_rule_equal (rule, boxes.dims[1], ds_int (5),
                 N_ ("the length of a region and its index with 4 coordinates"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (boxes.dims[0], x.dims[1], ds_need_size (rule, ds_list_item (pooled, 0)),
                            ds_need_size (rule, ds_list_item (pooled, 1))));
}

/* NonMaxSuppression: a row (image, class, box) for each box that is kept. The default limit keeps none. */
static void
infer_non_max_suppression (DsRule *rule)
{
  DsShape boxes = ds_rule_input_ranked (rule, 0, 3);
  DsShape scores = ds_rule_input_ranked (rule, 1, 3);
  DsExpr batch =
      ds_rule_equal (rule, boxes.dims[0], scores.dims[0], N_ ("the batches of the boxes and the scores"));
  DsExpr count =
      ds_rule_equal (rule, boxes.dims[1], scores.dims[2], N_ ("the numbers of boxes and of scores"));
  DsExpr limit = ds_max (ds_rule_input_scalar (rule, 2, ds_int (0)), ds_int (0));

  ds_rule_equal (rule, boxes.dims[2], ds_int (4), N_ ("the length of a box and its 4 coordinates"));

  /* Exporters write "no limit" as a huge number. */
  gboolean is_limited = !ds_is_unknown (limit) && !(ds_is_int (limit) && limit.constant >= G_MAXINT32);
  DsExpr per_class = is_limited ? ds_either (ds_min (limit, count), limit) : count;
  DsExpr most = ds_is (per_class, 0) ? per_class : ds_mul (ds_mul (batch, scores.dims[1]), per_class);

  ds_rule_output (rule, 0, DS_ELEM_INT64,
                  DS_SHAPE (ds_is (most, 0) ? most : ds_rule_data_dim (rule, most), ds_int (3)));
}

static void
infer_image_decoder (DsRule *rule)
{
  gboolean is_grey = g_str_equal (ds_rule_string (rule, "pixel_format", "RGB"), "Grayscale");
  DsExpr height = ds_rule_data_dim (rule, DS_UNKNOWN);
  DsExpr width = ds_rule_data_dim (rule, DS_UNKNOWN);

  ds_rule_output (rule, 0, DS_ELEM_UINT8, DS_SHAPE (height, width, ds_int (is_grey ? 1 : 3)));
}

static const DsOperator rows[] = {
  { "AffineGrid", 20, "Fl", NULL, infer_affine_grid, DS_FAMILY_POOLING },
  { "GridSample", 16, "TF", NULL, ds_infer_grid_sample, DS_FAMILY_POOLING },
  { "ImageDecoder", 20, "T", NULL, infer_image_decoder, DS_FAMILY_OTHER },
  { "MaxRoiPool", 1, "FF", NULL, infer_max_roi_pool, DS_FAMILY_POOLING },
  { "NonMaxSuppression", 10, "FF|lFF", NULL, infer_non_max_suppression, DS_FAMILY_POOLING },
  { "RoiAlign", 10, "FFl", NULL, infer_roi_align, DS_FAMILY_POOLING },
  { NULL },
};

const DsOperatorTable ds_vision_rules = { "", rows };
